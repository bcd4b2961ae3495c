import assert from "node:assert/strict";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";

import type { Page } from "puppeteer-core";

import { browsers, launch, mirror, scratchFolder, settled, warpwatch } from "./support.ts";

const folder = scratchFolder();
const markup = `</script><img src=x onerror=document.title='run'>"'`;
writeFileSync(join(folder, "own.cu"), mirror.replace("first is %d", markup.replace('"', '\\"')));
warpwatch("export", "course", "-o", join(folder, "course.html"));
warpwatch("export", "barrier", "-o", join(folder, "lesson.html"));
warpwatch("export", join(folder, "own.cu"), "--device", "emulator", "-o", join(folder, "own.html"));
warpwatch("run", "banks", "-o", join(folder, "banks.wwt"));

async function drop(page: Page, name: string, bytes: Uint8Array) {
  await page.evaluate(
    (name, numbers) => {
      const files = [new File([new Uint8Array(numbers)], name)];
      dispatchEvent(Object.assign(new Event("drop"), { dataTransfer: { files } }));
    },
    name,
    Array.from(bytes),
  );
  await setTimeout(300);
  return settled(page);
}

async function downloaded(name: string): Promise<Buffer> {
  const path = join(folder, name);
  for (let tries = 0; tries < 300 && !(existsSync(path) && statSync(path).size > 0); ++tries)
    await setTimeout(100);
  return readFileSync(path);
}

test("a lesson is at most 3 MB, and the course 10", () => {
  assert.ok(statSync(join(folder, "lesson.html")).size <= 3e6);
  assert.ok(statSync(join(folder, "course.html")).size <= 10e6);
});

for (const kind of browsers) {
  test(kind.name, { skip: kind.path === undefined && "it is not installed" }, async (t) => {
    const browser = await launch(kind, folder);
    t.after(() => browser.close());
    const open = async (name: string, address = "") => {
      const page = await browser.newPage();
      await page.goto(`file://${join(folder, name)}${address}`);
      await settled(page);
      return page;
    };

    await t.test("gives a lesson by PageDown alone", async () => {
      const page = await open("lesson.html");
      const heard = [await settled(page)];
      while (!heard.at(-1)?.caption.startsWith("Remember") && heard.length < 40) {
        await page.keyboard.press("PageDown");
        heard.push(await settled(page));
      }
      assert.match(heard[0]?.caption ?? "", /^Predict: .* A\. .* B\. /);
      assert.equal(heard[0]?.verdict, "");
      assert.ok(heard.some(({ verdict }) => verdict.startsWith("No race found")));
      assert.match(heard.at(-1)?.verdict ?? "", /Wrong/);
      assert.match(heard.at(-1)?.caption ?? "", /^Remember/);
    });

    await t.test("takes a vote by the mouse, and the switch by a finger", async () => {
      const page = await open("lesson.html");
      await page.mouse.click(800, 350);
      assert.match((await settled(page)).address, /step=2/);
      await page.touchscreen.tap(50, 406);
      assert.match((await settled(page)).verdict, /^Wrong/);
    });

    await t.test("keeps the place in its address", async () => {
      const page = await open("course.html");
      await page.keyboard.type("/shared read slow");
      await page.keyboard.press("Enter");
      await settled(page);
      for (const key of ["PageDown", "PageDown", "g", "t"] as const) {
        await page.keyboard.press(key);
        await settled(page);
      }
      const there = await settled(page);
      assert.match(there.address, /lesson=banks.*lang=zh&theme=light/);
      assert.deepEqual(await settled(await open("course.html", there.address)), there);
      assert.match(
        (await settled(await open("lesson.html", "#lesson=banks&view=banks"))).address,
        /^#lang/,
      );
    });

    await t.test("flips a program's switch, and says what was not packed", async () => {
      const page = await open("own.html");
      assert.ok((await settled(page)).verdict.includes(markup));
      await page.keyboard.press("x");
      assert.match((await settled(page)).address, /off=5/);
      await page.keyboard.press("f");
      assert.match(await page.$eval("dialog", (menu) => menu.textContent), /race/i);
      await page.keyboard.press("Escape");
      await page.mouse.click(310, 562);
      assert.match((await settled(page)).message, /not packed/);
      assert.match(await page.title(), /^own\.cu/);
    });

    await t.test("may ask the network for nothing", async () => {
      const page = await open("lesson.html");
      await assert.rejects(page.evaluate(() => fetch("data:,x")));
    });

    await t.test("opens a dropped trace, and outlives a damaged one", async () => {
      const page = await open("lesson.html");
      const trace = readFileSync(join(folder, "banks.wwt"));
      const changed = (at: number) => trace.map((byte, index) => (index === at ? byte + 1 : byte));
      assert.match((await drop(page, "cut.wwt", trace.subarray(0, 900))).message, /damaged/);
      assert.match((await drop(page, "sum.wwt", changed(trace.length - 1))).message, /checksum/);
      assert.match((await drop(page, "new.wwt", changed(8))).message, /newer Warpwatch/);
      assert.equal((await drop(page, "banks.wwt", trace)).message, "");
      assert.match(await page.title(), /^banks\.cu/);
    });

    await t.test("saves a picture", async () => {
      const lesson = kind.name === "chrome" ? "banks" : "streams";
      const page = await open("course.html", `#lesson=${lesson}&step=2`);
      for (const format of ["PNG", "SVG"]) {
        await page.mouse.click(1180, 22);
        await page.locator(`button::-p-text(${format})`).click();
        await downloaded(`${lesson}.${format.toLowerCase()}`);
      }
      assert.equal((await downloaded(`${lesson}.png`)).readUInt32BE(16), 1920);
      assert.match((await downloaded(`${lesson}.svg`)).toString(), /@font-face[^]*<text/);
    });
  });
}
