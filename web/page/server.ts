// The calls of `warpwatch serve`, which app/serve/server.cpp answers.
import { bytesOf } from "./dom.ts";
import type { Errand } from "./protocol.ts";
import type { Stage } from "./stage.ts";

export interface Folder {
  /** Tells this folder's drafts from another's. */
  id: string;
  files: string[];
  /** The file that the command named, if it did. */
  first: string;
  /** What Run runs where the folder is one program. */
  project: string;
}

export interface Text {
  text: string;
  version: string;
}

export interface Mark {
  file: string;
  line: number;
  level: "info" | "warning" | "error";
  message: string;
}

/** The last line of a run's answer. Those before it have a phase. */
export interface Ending {
  error?: string;
  trace?: string;
  output?: string;
  marks?: Mark[];
}

/** The server has answered, and has said no. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

const token = new URLSearchParams(location.search).get("token") ?? "";

async function call(path: string, request: RequestInit = {}): Promise<Response> {
  const response = await fetch(path, { ...request, headers: { Authorization: `Bearer ${token}` } });
  if (!response.ok) throw new Refusal(response.status, await response.text());
  return response;
}

export async function listFolder(): Promise<Folder> {
  return (await call("/files")).json() as Promise<Folder>;
}

export async function readFile(path: string): Promise<Text> {
  return (await call(`/file?${new URLSearchParams({ path }).toString()}`)).json() as Promise<Text>;
}

/** Gives the new version. It is refused with status 409 if the file no longer has the old one. */
export async function writeFile(path: string, { text, version }: Text): Promise<string> {
  const query = new URLSearchParams({ path, version }).toString();
  return (await call(`/file?${query}`, { method: "PUT", body: text })).text();
}

export function explain(stage: Stage, error: unknown): string {
  return error instanceof Refusal ? error.message : stage.word("page.offline");
}

async function* linesOf(response: Response): AsyncGenerator<string> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece = await reader?.read(); piece?.value !== undefined; piece = await reader?.read()) {
    const lines = piece.value.split("\n");
    lines[0] = rest + (lines[0] ?? "");
    rest = lines.pop() ?? "";
    yield* lines;
  }
}

/** Does the runs that the player asks for, and stops those that it no longer wants. */
export class Errands {
  private readonly stage: Stage;
  private readonly onEnding: (ending: Ending) => void;
  private readonly begun = new Map<number, AbortController>();

  constructor(stage: Stage, onEnding: (ending: Ending) => void) {
    this.stage = stage;
    this.onEnding = onEnding;
  }

  keepUp(wanted: Errand[]): void {
    for (const [id, controller] of this.begun) {
      if (wanted.some((errand) => errand.id === id)) continue;
      controller.abort();
      this.begun.delete(id);
    }
    for (const errand of wanted) {
      if (this.begun.has(errand.id)) continue;
      const controller = new AbortController();
      this.begun.set(errand.id, controller);
      void this.run(errand, controller.signal);
    }
  }

  private async run({ id, request }: Errand, signal: AbortSignal): Promise<void> {
    let ending: Ending = { error: this.stage.word("page.offline") };
    try {
      for await (const line of linesOf(
        await call("/run", { method: "POST", body: request, signal }),
      )) {
        const news = JSON.parse(line) as Ending & { phase?: number; fraction?: number };
        if (news.phase === undefined) ending = news;
        else this.stage.tell({ type: "server", id, phase: news.phase, fraction: news.fraction });
      }
    } catch (error) {
      if (signal.aborted) return;
      ending = { error: explain(this.stage, error) };
    }
    this.stage.tell({ type: "server", id, error: ending.error }, bytesOf(ending.trace ?? ""));
    this.onEnding(ending);
  }
}
