// Paints a drawing of host/drawing.cpp on a canvas.
import { contextOf } from "./dom.ts";
import { fontOf, withoutKerning } from "./fonts.ts";

type Rect = [x: number, y: number, width: number, height: number];

const decoder = new TextDecoder();

class Reader {
  private readonly view: DataView;
  private at = 0;

  constructor(bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  get done(): boolean {
    return this.at >= this.view.byteLength;
  }
  count(): number {
    return this.view.getUint32((this.at += 4) - 4, true);
  }
  number(): number {
    return this.view.getFloat32((this.at += 4) - 4, true);
  }
  color(): string {
    return `#${this.view
      .getUint32((this.at += 4) - 4)
      .toString(16)
      .padStart(8, "0")}`;
  }
  rect(): Rect {
    return [this.number(), this.number(), this.number(), this.number()];
  }
  text(): string {
    const size = this.count();
    const bytes = new Uint8Array(this.view.buffer, this.view.byteOffset + this.at, size);
    this.at += Math.ceil(size / 4) * 4;
    return decoder.decode(bytes);
  }
}

class Painter {
  private readonly context: CanvasRenderingContext2D;
  private readonly reader: Reader;
  private readonly scale: number;

  constructor(canvas: HTMLCanvasElement, drawing: Uint8Array) {
    this.context = contextOf(canvas);
    this.reader = new Reader(drawing);
    this.scale = canvas.width / this.reader.number();
  }

  paint(): void {
    const { context, reader, scale } = this;
    const height = reader.number();
    context.setTransform(scale, 0, 0, scale, 0, 0);
    context.lineCap = context.lineJoin = "round";
    withoutKerning(context);
    context.fillStyle = reader.color();
    context.fillRect(0, 0, context.canvas.width / scale, height + 1);
    context.save();
    while (!reader.done) {
      const kind = reader.count();
      if (kind === 0) this.box();
      else if (kind === 1) this.polygon();
      else if (kind === 2) this.path();
      else if (kind === 3) this.text();
      else this.clip();
    }
    context.restore();
  }

  /** On whole pixels, an edge is sharp and neighbours leave no seam. */
  private snapped([x, y, width, height]: Rect): Rect {
    const snap = (length: number) => Math.round(length * this.scale) / this.scale;
    return [snap(x), snap(y), snap(x + width) - snap(x), snap(y + height) - snap(y)];
  }

  private clip(): void {
    const { context } = this;
    context.restore();
    context.save();
    context.beginPath();
    context.rect(...this.snapped(this.reader.rect()));
    context.clip();
  }

  private outline([x, y, width, height]: Rect, radius: number, inset = 0): void {
    this.context.beginPath();
    const corner = Math.max(0, Math.min(radius, width / 2, height / 2) - inset);
    this.context.roundRect(x + inset, y + inset, width - 2 * inset, height - 2 * inset, corner);
  }

  private box(): void {
    const { context, reader } = this;
    const exact = reader.rect();
    const rect = Math.min(exact[2], exact[3]) * this.scale < 2 ? exact : this.snapped(exact);
    const radius = reader.number();
    const [fill, stroke] = [reader.color(), reader.color()];
    const [strokeWidth, hatchPitch] = [reader.number(), reader.number()];
    if (!fill.endsWith("00")) {
      context.fillStyle = fill;
      this.outline(rect, radius);
      context.fill();
    }
    if (strokeWidth === 0) return;
    context.strokeStyle = stroke;
    context.lineWidth = Math.min(strokeWidth, rect[2] / 2, rect[3] / 2);
    if (hatchPitch > 0) this.hatch(rect, radius, hatchPitch);
    this.outline(rect, radius, context.lineWidth / 2);
    context.stroke();
  }

  private hatch(rect: Rect, radius: number, pitch: number): void {
    const { context } = this;
    const [x, y, width, height] = rect;
    context.save();
    this.outline(rect, radius);
    context.clip();
    context.beginPath();
    // A zoomed timeline's box may reach far beyond the picture.
    const end = Math.min(x + width, context.canvas.width / this.scale);
    for (
      let foot = Math.floor((Math.max(x, 0) - height) / pitch) * pitch;
      foot < end;
      foot += pitch
    ) {
      context.moveTo(foot, y + height);
      context.lineTo(foot + height, y);
    }
    context.globalAlpha = 0.55;
    context.stroke();
    context.restore();
  }

  private points(): void {
    this.context.beginPath();
    for (let left = this.reader.count(); left > 0; --left) {
      this.context.lineTo(this.reader.number(), this.reader.number());
    }
  }

  private polygon(): void {
    this.context.fillStyle = this.reader.color();
    this.points();
    this.context.fill();
  }

  private path(): void {
    const { context, reader } = this;
    context.strokeStyle = reader.color();
    context.lineWidth = reader.number();
    const dash = reader.number();
    this.points();
    if (dash > 0) context.setLineDash([dash]);
    context.stroke();
    if (dash > 0) context.setLineDash([]);
  }

  private text(): void {
    const { context, reader } = this;
    context.fillStyle = reader.color();
    const [x, baseline, width, size] = reader.rect();
    context.font = fontOf(reader.count(), size);
    context.fillText(reader.text(), x, baseline, width + 1);
  }
}

export function paint(canvas: HTMLCanvasElement, drawing: Uint8Array): void {
  new Painter(canvas, drawing).paint();
}
