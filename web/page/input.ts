// Turns keys, the mouse, fingers and dropped files into messages.
import type { Answer, Deed, Message } from "./protocol.ts";

type Tell = (message: Message, bytes?: Uint8Array) => Answer;

/** Where the browser's name for a key is not the player's. */
const keyNames: Record<string, string> = {
  " ": "Space",
  ArrowLeft: "LeftArrow",
  ArrowRight: "RightArrow",
  ArrowUp: "UpArrow",
  ArrowDown: "DownArrow",
  "/": "Slash",
  "?": "F1",
  ".": "Period",
  "=": "Equal",
  "+": "KeypadAdd",
  "-": "Minus",
};

export function listenToKeys(search: HTMLInputElement, tell: Tell): void {
  addEventListener("keydown", (event) => {
    const isCharacter = event.key.length === 1;
    if (event.altKey || event.isComposing || document.querySelector("dialog[open]")) return;
    if (isCharacter && event.target === search) return;
    const key = keyNames[event.key] ?? (isCharacter ? event.key.toUpperCase() : event.key);
    // Which characters need Shift depends on the keyboard.
    const modifier = event.ctrlKey || event.metaKey ? 2 : event.shiftKey && !isCharacter ? 1 : 0;
    if (tell({ type: "key", key, modifier, held: event.repeat }).handled) event.preventDefault();
  });
  // Only a real field brings up a tablet's keyboard, or takes Chinese.
  const passOn = () => {
    if (search.value !== "") tell({ type: "text", text: search.value });
    search.value = "";
  };
  search.addEventListener("compositionend", passOn);
  search.addEventListener("input", (event) => {
    if (!event.isComposing) passOn();
  });
}

export function listenToPointers(canvas: HTMLCanvasElement, tell: Tell): void {
  const down = new Map<number, PointerEvent>();
  const placeOf = ({ clientX, clientY }: { clientX: number; clientY: number }) => {
    const { left, top, width } = canvas.getBoundingClientRect();
    return { x: (clientX - left) / width, y: (clientY - top) / width };
  };
  const pass = (deed: Deed, event: PointerEvent) =>
    tell({ type: "pointer", deed, ...placeOf(event), finger: event.pointerType !== "mouse" });
  const spread = () => {
    const [a, b] = down.values();
    return a && b ? Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) : 0;
  };

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    down.set(event.pointerId, event);
    pass(down.size === 1 ? "press" : "leave", event);
  });
  canvas.addEventListener("pointermove", (event) => {
    const before = spread();
    if (down.has(event.pointerId)) down.set(event.pointerId, event);
    if (before === 0) {
      pass(down.size === 0 ? "hover" : "drag", event);
    } else {
      const notches = Math.log(spread() / before) / Math.log(1.3);
      tell({ type: "pointer", deed: "wheel", ...placeOf(event), finger: true, notches });
    }
  });
  canvas.addEventListener("pointerup", (event) => {
    if (down.delete(event.pointerId)) pass("release", event);
  });
  for (const type of ["pointercancel", "pointerleave"] as const) {
    canvas.addEventListener(type, (event) => {
      down.delete(event.pointerId);
      pass("leave", event);
    });
  }
  // The click that follows a tap would land on the dialog that the tap has opened.
  canvas.addEventListener("touchend", (event) => event.preventDefault());

  // A touchpad sends many small turns, which add up to notches.
  let turned = 0;
  const onWheel = (event: WheelEvent) => {
    event.preventDefault();
    turned -= event.deltaY / (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 100 : 3);
    if (Math.abs(turned) < 0.5) return;
    tell({ type: "pointer", deed: "wheel", ...placeOf(event), notches: turned });
    turned = 0;
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
}

export function listenForTraces(chooser: HTMLInputElement, tell: Tell): void {
  const open = async (file: File | undefined) => {
    if (file) tell({ type: "trace", name: file.name }, new Uint8Array(await file.arrayBuffer()));
    chooser.value = "";
  };
  chooser.addEventListener("change", () => void open(chooser.files?.[0]));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    void open(event.dataTransfer?.files[0]);
  });
}
