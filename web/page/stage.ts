// The player on its canvas: draws a frame whenever something has happened, and keeps the title,
// the address and a screen reader's words in step with it.
import { showExport, showMenu } from "./dialogs.ts";
import { contextOf, element, embedded } from "./dom.ts";
import { loadFonts, measurer } from "./fonts.ts";
import { listenForTraces, listenToKeys, listenToPointers } from "./input.ts";
import { type Send, startModule } from "./module.ts";
import { paint } from "./painter.ts";
import type { Address, Answer, Errand, Message, State } from "./protocol.ts";

/** What `warpwatch serve` adds. */
export interface Server {
  edit(lessonText?: string): void;
  keepUp(errands: Errand[]): void;
}

const longestFrame = 0.1;

function addressIn(text: string): Address {
  return Object.fromEntries(new URLSearchParams(text.replace(/^#/, "")));
}

function setText(node: Node, text: string): void {
  // A screen reader would say it again.
  if (node.textContent !== text) node.textContent = text;
}

export class Stage {
  server?: Server;

  private readonly send: Send;
  private readonly canvas = element("canvas", { role: "img", tabIndex: 0 });
  private readonly search = element("input", {
    className: "unseen",
    tabIndex: -1,
    autocapitalize: "off",
  });
  private readonly chooser = element("input", { type: "file", accept: ".wwt", hidden: true });
  private readonly spoken = {
    caption: element("p", { id: "caption" }),
    verdict: element("p", { id: "verdict" }),
    message: element("p", { id: "message" }),
  };
  private words: Record<string, string> = {};
  private state?: State;
  private drawing = new Uint8Array();
  private isFrameDue = false;
  private lastFrame?: number;

  static async start(served: boolean): Promise<Stage> {
    const advance = measurer(contextOf(element("canvas")));
    const [send, files] = await Promise.all([
      embedded("player").then((code) => startModule(code, advance)),
      embedded("files"),
      loadFonts(),
    ]);
    const linked = addressIn(location.hash);
    const packed = addressIn(document.body.dataset.start ?? "");
    const languages = [linked.lang, packed.lang, ...navigator.languages];
    const message: Message = {
      type: "start",
      served,
      theme: linked.theme ?? packed.theme ?? "dark",
      languages: languages.flatMap((language) => language?.split("-", 1) ?? []),
      reducedMotion: matchMedia("(prefers-reduced-motion: reduce)").matches,
    };
    send(message, new Uint8Array(files));
    return new Stage(send, location.hash === "" ? packed : linked);
  }

  private constructor(send: Send, address: Address) {
    this.send = send;
    const live = element(
      "div",
      { className: "unseen", ariaLive: "polite" },
      ...Object.values(this.spoken),
    );
    document.body.replaceChildren(this.canvas, this.search, this.chooser, live);
    const tell = this.tell.bind(this);
    listenToKeys(this.search, tell);
    listenToPointers(this.canvas, tell);
    listenForTraces(this.chooser, tell);
    addEventListener("resize", () => this.drawSoon());
    addEventListener("hashchange", () => tell({ type: "link", address: addressIn(location.hash) }));
    document.addEventListener("fullscreenchange", () => {
      if (!document.fullscreenElement) tell({ type: "windowed" });
    });
    send({ type: "link", address });
    this.draw();
  }

  word(key: string): string {
    return this.words[key] ?? key;
  }

  tell(message: Message, bytes?: Uint8Array): Answer {
    const answer = this.send(message, bytes);
    if (answer.menu) showMenu(this, answer.menu);
    if (answer.tool === "export") showExport(this);
    if (answer.tool === "open") this.chooser.click();
    if (answer.tool === "edit") this.server?.edit(answer.lessonText);
    // At once, since a browser gives the keyboard or the whole screen only within the user's deed.
    if (answer.handled) this.draw();
    else this.drawSoon();
    return answer;
  }

  private drawSoon(): void {
    if (this.isFrameDue) return;
    this.isFrameDue = true;
    document.body.ariaBusy = "true";
    requestAnimationFrame(() => {
      this.isFrameDue = false;
      this.draw();
    });
  }

  private draw(): void {
    const { canvas } = this;
    const width = Math.max(16, Math.round(canvas.clientWidth * devicePixelRatio));
    const height = Math.max(16, Math.round(canvas.clientHeight * devicePixelRatio));
    const isResized = canvas.width !== width || canvas.height !== height;
    if (isResized) Object.assign(canvas, { width, height });

    const now = performance.now();
    const seconds = Math.min((now - (this.lastFrame ?? now)) / 1000, longestFrame);
    const { bytes, state } = this.send({ type: "frame", seconds, width, height });
    if (bytes.length > 0) this.drawing = bytes;
    if (this.drawing.length > 0 && (bytes.length > 0 || isResized)) paint(canvas, this.drawing);
    this.lastFrame = state?.moving ? now : undefined;
    if (state) this.follow(state);
    if (state?.moving) this.drawSoon();
    document.body.ariaBusy = String(this.isFrameDue || (state?.errands.length ?? 0) > 0);
  }

  private follow(state: State): void {
    const before = this.state;
    this.state = state;
    if (state.language !== before?.language) {
      this.words = this.send({ type: "words" }).words ?? {};
      document.documentElement.lang = state.language;
      this.canvas.ariaLabel = this.word("page.picture");
      this.search.ariaLabel = this.word("page.search");
    }
    document.title = state.title;
    document.documentElement.dataset.theme = state.theme;
    this.canvas.style.cursor = state.invitesPress ? "pointer" : "";
    if (state.takesText) this.search.focus();
    else if (before?.takesText) this.canvas.focus();
    if (state.fullScreen !== (before?.fullScreen ?? false)) this.setFullScreen(state.fullScreen);
    this.server?.keepUp(state.errands);
    if (state.moving) return;
    for (const part of ["caption", "verdict", "message"] as const)
      setText(this.spoken[part], state[part]);
    this.keepPlace(state);
  }

  private setFullScreen(isWanted: boolean): void {
    if (!document.fullscreenEnabled || isWanted === Boolean(document.fullscreenElement)) return;
    const change = isWanted
      ? document.documentElement.requestFullscreen()
      : document.exitFullscreen();
    change.catch(() => this.tell({ type: "windowed" }));
  }

  private keepPlace({ address, language, theme }: State): void {
    const hash = `#${new URLSearchParams({ ...address, lang: language, theme }).toString()}`;
    try {
      if (hash !== location.hash) history.replaceState(null, "", hash);
    } catch {
      // A sandboxed frame has no address to keep, and a browser limits how often one changes.
    }
  }
}

export function showFailure(error: unknown): void {
  document.body.replaceChildren(
    element("p", { role: "alert" }, `Warpwatch cannot start: ${String(error)}`),
  );
}
