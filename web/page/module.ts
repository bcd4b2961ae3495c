// Starts the player's WebAssembly and passes messages to it. It needs no DOM.
import { Decompress } from "fzstd";

import type { Answer, Message } from "./protocol.ts";

export type Send = (message: Message, bytes?: Uint8Array) => Answer;

interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  room(size: number): number;
  take(size: number): void;
}

/** A module has 2 GiB in all, and holds a trace twice while it reads it. */
const largestTrace = 768 << 20;

/** Throws for a damaged frame, and for one that is too large before it has cost the memory. */
function unpack(frame: Uint8Array): Uint8Array[] {
  const pieces: Uint8Array[] = [];
  let size = 0;
  new Decompress((piece) => {
    size += piece.length;
    if (size > largestTrace) throw new RangeError();
    pieces.push(piece);
  }).push(frame, true);
  return pieces;
}

/** `advance` gives the width of a character in ems. */
export async function startModule(
  code: BufferSource,
  advance: (character: number, face: number) => number,
): Promise<Send> {
  const encoder = new TextEncoder();
  const decoder = new TextDecoder();
  const view = (at: number, size: number) => new Uint8Array(module.memory.buffer, at, size);
  const give = (...pieces: Uint8Array[]) => {
    let at = module.room(pieces.reduce((size, piece) => size + piece.length, 0));
    if (at === 0) throw new RangeError("out of memory");
    for (const piece of pieces) {
      view(at, piece.length).set(piece);
      at += piece.length;
    }
  };

  let answer: Answer = { bytes: new Uint8Array() };
  const page = {
    advance,
    mend: (at: number, size: number) => give(encoder.encode(decoder.decode(view(at, size)))),
    unpack(at: number, size: number) {
      try {
        give(...unpack(view(at, size).slice()));
        return true;
      } catch {
        return false;
      }
    },
    answer(fields: number, size: number, bytes: number, count: number) {
      const parsed = JSON.parse(decoder.decode(view(fields, size))) as Answer;
      answer = { ...parsed, bytes: view(bytes, count).slice() };
    },
  };
  // The C library names system calls that the player never makes, and asks for an environment.
  const system = new Proxy({}, { get: () => () => 0 });
  const imports = { page, env: system, wasi_snapshot_preview1: system };
  const { instance } = await WebAssembly.instantiate(code, imports);
  const module = instance.exports as unknown as Exports;
  module._initialize();

  return (message, bytes = new Uint8Array()) => {
    const json = encoder.encode(JSON.stringify(message));
    give(json, bytes);
    module.take(json.length);
    if (answer.failure !== undefined) throw new Error(answer.failure);
    return answer;
  };
}
