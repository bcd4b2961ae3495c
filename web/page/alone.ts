// The script of an exported page.
import { showFailure, Stage } from "./stage.ts";

Stage.start(false).catch(showFailure);
