// replay.ts PLAYER.wasm FOLDER: gives the module the messages of FOLDER/messages.json, whose `file`
// names their bytes, and writes each picture that it answers as FOLDER/N.svg.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { startModule } from "../page/module.ts";
import type { Message } from "../page/protocol.ts";

const [player = "", folder = ""] = process.argv.slice(2);
const send = await startModule(readFileSync(player), () => 0.5);
const messages = JSON.parse(readFileSync(join(folder, "messages.json"), "utf8")) as (Message & {
  file?: string;
})[];
for (const [index, message] of messages.entries()) {
  const { bytes } = send(
    message,
    message.file === undefined ? undefined : readFileSync(message.file),
  );
  if (message.type === "picture") writeFileSync(join(folder, `${index}.svg`), bytes);
}
