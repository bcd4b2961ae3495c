// The script of the page that `warpwatch serve` gives.
import { Editor } from "./editor.ts";
import { Errands } from "./server.ts";
import { showFailure, Stage } from "./stage.ts";

async function start(): Promise<void> {
  const stage = await Stage.start(true);
  const editor = new Editor(stage);
  const errands = new Errands(stage, (ending) => editor.takeEnding(ending));
  stage.server = {
    edit: (lessonText) => void editor.show(lessonText),
    keepUp: (wanted) => errands.keepUp(wanted),
  };
  await editor.start();
}

start().catch(showFailure);
