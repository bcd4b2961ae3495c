// bench.ts PAGE.html: for bench/run. Prints, for each browser, the seconds to the page's first
// picture and to an empty page's load, and the frames a second of its playback.
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { browsers, launch, scratchFolder, settled } from "./support.ts";

const empty = join(scratchFolder(), "empty.html");
writeFileSync(empty, "<!doctype html><canvas></canvas>");
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;

for (const kind of browsers.filter(({ path }) => path)) {
  const browser = await launch(kind);
  const timeToPicture = async (file: string) => {
    const times = [];
    for (let trial = 0; trial < 7; ++trial) {
      const start = performance.now();
      const page = await browser.newPage();
      await page.goto(`file://${file}`);
      await page.waitForFunction(() => document.querySelector("canvas"), { polling: "mutation" });
      times.push((performance.now() - start) / 1000);
      await page.close();
    }
    return median(times);
  };
  const [ours, nothing] = [await timeToPicture(process.argv[2] ?? ""), await timeToPicture(empty)];

  const page = await browser.newPage();
  await page.goto(`file://${process.argv[2] ?? ""}#lesson=barrier&step=2`);
  await settled(page);
  await page.keyboard.press("Space");
  const rate = await page.evaluate(async () => {
    let frames = 0;
    for (const start = performance.now(); performance.now() - start < 4000; ++frames) {
      await new Promise(requestAnimationFrame);
    }
    return frames / 4;
  });
  console.log(kind.name, ours, nothing, rate);
  await browser.close();
}
