// Edits the served folder's files. Every change is kept in the browser until the server has it.
import { cpp } from "@codemirror/lang-cpp";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import { basicSetup, EditorView } from "codemirror";

import { button, element } from "./dom.ts";
import * as server from "./server.ts";
import type { Stage } from "./stage.ts";

const colors = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--running)" },
  { tag: [tags.string, tags.number], color: "var(--written)" },
  { tag: [tags.comment, tags.processingInstruction], color: "var(--secondary)" },
]);

export class Editor {
  private readonly stage: Stage;
  private readonly dialog = element("dialog", { id: "editor" });
  private readonly files = element("select", { onchange: () => void this.open(this.files.value) });
  private readonly status = element("span", { id: "status", className: "quiet", role: "status" });
  private readonly output = element("pre", { id: "output" });
  private readonly view = new EditorView();

  private folder: server.Folder = { id: "", files: [], first: "", project: "" };
  private path = "";
  /** Of the server's file that the text began as; empty for a new one. */
  private version = "";
  /** The last .cu file that was open, which is what runs while a header is edited. */
  private program = "";
  private marks: server.Mark[] = [];
  private lessonText = "";
  private leavesAfterRun = false;

  constructor(stage: Stage) {
    this.stage = stage;
    document.body.append(this.dialog);
    this.dialog.addEventListener("keydown", (event) => this.takeShortcut(event), { capture: true });
  }

  /** Shows the folder's code at once if it has any, and runs what the command named. */
  async start(): Promise<void> {
    this.folder = await server.listFolder();
    if (this.folder.files.length === 0) return;
    await this.show();
    if (this.folder.first !== "") await this.run();
  }

  async show(lessonText = ""): Promise<void> {
    this.lessonText = lessonText;
    const word = (key: string) => this.stage.word(key);
    this.files.ariaLabel = word("page.file");
    const run = Object.assign(
      button(word("frame.run"), () => void this.run()),
      { id: "run" },
    );
    const bar = element(
      "header",
      {},
      this.files,
      button(word("page.new_file"), () => this.makeFile()),
      button(word("page.save_file"), () => void this.save()),
      run,
      this.status,
      button(word("frame.dismiss"), () => this.dialog.close()),
    );
    this.dialog.replaceChildren(bar, this.view.dom, this.output);
    if (!this.dialog.open) this.dialog.showModal();
    await this.attempt(async () => {
      this.folder = await server.listFolder();
      const { files, first } = this.folder;
      this.listFiles();
      const path = first || (files.find((file) => file.endsWith(".cu")) ?? files[0]);
      if (this.path === "" && path !== undefined) await this.open(path);
      if (this.path === "") this.status.textContent = word("page.no_files");
    });
    this.view.focus();
  }

  takeEnding({ error, output = "", marks = [] }: server.Ending): void {
    this.output.textContent = error ?? output;
    this.status.textContent = "";
    this.marks = marks;
    const leaves = this.leavesAfterRun && error === undefined;
    this.leavesAfterRun = false;
    if (leaves) this.dialog.close();
    const fault = error === undefined ? undefined : marks.find((mark) => mark.level === "error");
    if (fault && fault.file !== this.path && this.folder.files.includes(fault.file))
      void this.open(fault.file);
    else this.showMarks();
  }

  private takeShortcut(event: KeyboardEvent): void {
    if (!(event.ctrlKey || event.metaKey) || !["s", "Enter"].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    void (event.key === "s" ? this.save() : this.run());
  }

  /** Says whether it went well, and otherwise why not. */
  private async attempt(step: () => Promise<void>): Promise<boolean> {
    try {
      await step();
      return true;
    } catch (error) {
      this.status.textContent = server.explain(this.stage, error);
      return false;
    }
  }

  private draftKey(path: string): string {
    return `warpwatch ${this.folder.id} ${path}`;
  }

  private draftOf(path: string): server.Text | null {
    return JSON.parse(localStorage.getItem(this.draftKey(path)) ?? "null") as server.Text | null;
  }

  private draftedFiles(): string[] {
    const start = this.draftKey("");
    return Object.keys(localStorage).flatMap((key) =>
      key.startsWith(start) ? key.slice(start.length) : [],
    );
  }

  private keepDraft(): void {
    const draft: server.Text = { text: this.view.state.doc.toString(), version: this.version };
    localStorage.setItem(this.draftKey(this.path), JSON.stringify(draft));
    this.status.textContent = this.stage.word("page.unsaved");
    this.leavesAfterRun = false;
  }

  private listFiles(): void {
    const paths = new Set([...this.folder.files, ...this.draftedFiles()]);
    this.files.replaceChildren(...Array.from(paths, (path) => new Option(path)));
    this.files.value = this.path;
  }

  private async open(path: string): Promise<void> {
    const draft = this.draftOf(path);
    await this.attempt(async () => {
      this.load(path, draft ?? (await server.readFile(path)));
      this.status.textContent = draft ? this.stage.word("page.restored") : "";
    });
    this.files.value = this.path;
  }

  private load(path: string, { text, version }: server.Text): void {
    this.path = path;
    this.version = version;
    if (path.endsWith(".cu")) this.program = path;
    const drafting = EditorView.updateListener.of((update) => {
      if (update.docChanged) this.keepDraft();
    });
    const extensions = [basicSetup, cpp(), syntaxHighlighting(colors), drafting];
    this.view.setState(EditorState.create({ doc: text, extensions }));
    this.showMarks();
  }

  /** It starts as the lesson that is on show, if one is. */
  private makeFile(): void {
    const path = prompt(this.stage.word("page.new_name"), "program.cu");
    if (!path) return;
    if (this.folder.files.includes(path) || this.draftOf(path)) {
      void this.open(path);
      return;
    }
    this.load(path, { text: this.lessonText, version: "" });
    this.keepDraft();
    this.listFiles();
  }

  private showMarks(): void {
    const { state } = this.view;
    const own = this.marks.filter(
      ({ file, line }) => file === this.path && line >= 1 && line <= state.doc.lines,
    );
    const diagnostics = own.map(({ line, level, message }) => {
      const { from, to } = state.doc.line(line);
      return { from, to, severity: level, message };
    });
    this.view.dispatch(setDiagnostics(state, diagnostics));
    const fault = diagnostics.find(({ severity }) => severity === "error");
    if (fault) this.view.dispatch({ selection: { anchor: fault.from }, scrollIntoView: true });
  }

  private async saveDraft(path: string, draft: server.Text): Promise<void> {
    let version: string;
    let conflict: server.Refusal | undefined;
    try {
      version = await server.writeFile(path, draft);
    } catch (error) {
      if (!(error instanceof server.Refusal) || error.status !== 409) throw error;
      version = error.message;
      conflict = new server.Refusal(409, `${path}: ${this.stage.word("page.conflict")}`);
    }
    if (path === this.path) this.version = version;
    // More may have been typed meanwhile.
    const { text } = this.draftOf(path) ?? draft;
    if (conflict || text !== draft.text)
      localStorage.setItem(this.draftKey(path), JSON.stringify({ text, version }));
    else localStorage.removeItem(this.draftKey(path));
    if (conflict) throw conflict;
  }

  private save(): Promise<boolean> {
    return this.attempt(async () => {
      for (const path of this.draftedFiles()) {
        const draft = this.draftOf(path);
        if (draft) await this.saveDraft(path, draft);
      }
      this.status.textContent = this.stage.word("page.saved");
    });
  }

  private async run(): Promise<void> {
    const name = this.folder.project || this.program;
    if (name === "" || !(await this.save())) return;
    this.status.textContent = `${this.stage.word("frame.run")}…`;
    this.leavesAfterRun = true;
    this.stage.tell({ type: "run", name });
  }
}
