// The page carries the desktop's five faces. The browser has its own for Chinese.
import { base64Of, embedded } from "./dom.ts";

/** By viz::Face, as the SVG writer names them. */
const faces = [
  { family: "IBM Plex Sans", weight: "400" },
  { family: "IBM Plex Sans", weight: "600" },
  { family: "IBM Plex Sans", weight: "700" },
  { family: "Source Code Pro", weight: "500" },
  { family: "Source Code Pro", weight: "700" },
];
const fallbacks = '"Noto Sans CJK SC", "PingFang SC", "Microsoft YaHei", sans-serif';

export function fontOf(face: number, size: number): string {
  return `${faces[face]?.weight ?? "400"} ${size}px "${faces[face]?.family ?? ""}", ${fallbacks}`;
}

export async function loadFonts(): Promise<void> {
  await Promise.all(
    faces.map(async ({ family, weight }, face) => {
      const font = new FontFace(family, await embedded(`font-${face}`), { weight });
      document.fonts.add(await font.load());
    }),
  );
}

/** The player lays text out by advances alone. */
export function withoutKerning(context: CanvasRenderingContext2D): void {
  context.fontKerning = "none";
  context.textRendering = "geometricPrecision";
}

export function measurer(context: CanvasRenderingContext2D) {
  const size = 1000;
  withoutKerning(context);
  return (character: number, face: number): number => {
    context.font = fontOf(face, size);
    return context.measureText(String.fromCodePoint(Math.min(character, 0x10ffff))).width / size;
  };
}

/** Puts the faces into an SVG, so that it looks the same where they are not installed. */
export async function withFonts(svg: string): Promise<string> {
  const rules = await Promise.all(
    faces.map(async ({ family, weight }, face) => {
      const source = `url(data:font/ttf;base64,${base64Of(await embedded(`font-${face}`))})`;
      return `@font-face{font-family:"${family}";font-weight:${weight};src:${source}}`;
    }),
  );
  return svg.replace("<defs>", () => `<defs><style>${rules.join("")}</style>`);
}
