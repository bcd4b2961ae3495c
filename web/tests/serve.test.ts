import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import type { Page } from "puppeteer-core";

import { browsers, launch, mirror, scratchFolder, serve, settled } from "./support.ts";

async function typeAtTheEnd(page: Page, text: string): Promise<void> {
  await page.click(".cm-content");
  await page.keyboard.down("Control");
  await page.keyboard.press("End");
  await page.keyboard.up("Control");
  await page.keyboard.type(text);
}

async function waitForText(page: Page, selector: string, text: string): Promise<void> {
  const has = (selector: string, text: string) =>
    document.querySelector(selector)?.textContent.includes(text);
  await page.waitForFunction(has, { timeout: 120_000 }, selector, text);
}

for (const kind of browsers) {
  test(
    `${kind.name} edits, runs and flips`,
    { skip: kind.path === undefined && "it is not installed" },
    async (t) => {
      const file = join(scratchFolder(), "my $own.cu");
      writeFileSync(file, mirror);
      const { url, stop } = await serve(t, file);
      const browser = await launch(kind);
      t.after(() => browser.close());
      const page = await browser.newPage();
      await page.goto(url.href);
      await waitForText(page, "#verdict", "first is 63");
      await page.keyboard.press("x");
      await waitForText(page, "#verdict", "nothing makes it wait");

      await page.keyboard.press("e");
      await typeAtTheEnd(page, "oops");
      await page.click("#run");
      await waitForText(page, "#output", "error");
      await waitForText(page, ".cm-lintRange-error", "oops");
      assert.equal(readFileSync(file, "utf8"), `${mirror}oops`);

      await t.test("and loses no edit when the server goes, or the file changes", async () => {
        await stop();
        await typeAtTheEnd(page, " kept");
        await page.click("#run");
        await waitForText(page, "#status", "does not answer");
        writeFileSync(file, "// theirs");
        const again = await serve(t, join(file, ".."), Number(url.port));
        await page.goto(again.url.href);
        await waitForText(page, ".cm-content", "oops kept");
        await page.click("#run");
        await waitForText(page, "#status", "has changed");
        assert.equal(readFileSync(file, "utf8"), "// theirs");
        await page.click("#run");
        await waitForText(page, "#output", "error");
        await settled(page);
        assert.equal(readFileSync(file, "utf8"), `${mirror}oops kept`);
      });
    },
  );
}
