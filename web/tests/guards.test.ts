// Each guard of `serve`, tried on a server and a folder that the test makes.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { type IncomingMessage, request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";

import { mirror, scratchFolder, serve } from "./support.ts";

test("serve", async (t) => {
  const outside = scratchFolder();
  const folder = join(outside, "served");
  mkdirSync(folder);
  writeFileSync(join(outside, "private.cu"), "private");
  writeFileSync(join(folder, "a.cu"), mirror);
  writeFileSync(join(folder, "waits.cu"), "#include <unistd.h>\nint main() { sleep(50); }\n");
  symlinkSync(join(outside, "private.cu"), join(folder, "link.cu"));
  symlinkSync(join(outside, "new.cu"), join(folder, "dangling.cu"));
  symlinkSync(outside, join(folder, "up"));
  const { url } = await serve(t, folder);
  const token = url.searchParams.get("token") ?? "";

  const begin = async (method: string, path: string, headers = {}, body = "") => {
    const call = request(new URL(path, url), {
      method,
      agent: false,
      headers: { Authorization: `Bearer ${token}`, ...headers },
    });
    call.end(body);
    return ((await once(call, "response")) as [IncomingMessage])[0];
  };
  const status = async (...what: Parameters<typeof begin>) =>
    (await begin(...what)).resume().statusCode;

  await t.test("listens on loopback alone", () => {
    const port = Number(url.port).toString(16).toUpperCase().padStart(4, "0");
    const listening = readFileSync("/proc/net/tcp", "utf8").match(
      new RegExp(`\\w+:${port} 0+:0000 0A`, "g"),
    );
    assert.deepEqual(
      listening?.map((row) => row.slice(0, 8)),
      ["0100007F"],
    );
  });

  await t.test("wants its token for everything", async () => {
    assert.ok(token.length >= 32);
    assert.equal(await status("GET", "/files"), 200);
    for (const wrong of ["", token.slice(0, -1), `${token}x`, "x".repeat(token.length)]) {
      for (const [method, path] of [
        ["GET", "/"],
        ["GET", "/files"],
        ["PUT", "/file?path=b.cu"],
        ["POST", "/run"],
      ] as const) {
        assert.equal(await status(method, path, { Authorization: `Bearer ${wrong}` }), 403);
      }
    }
  });

  await t.test("answers only its own host and origin", async () => {
    assert.equal(
      await status("GET", "/files", { Host: "localhost:9", Origin: "http://localhost:9" }),
      200,
    );
    for (const headers of [
      { Host: "other.invalid" },
      { Host: "localhost.invalid:1" },
      { Origin: "http://localhost:9" },
      { Origin: "null" },
    ]) {
      assert.equal(await status("GET", "/files", headers), 403);
    }
  });

  await t.test("keeps to its folder", async () => {
    const { files } = JSON.parse(await text(await begin("GET", "/files"))) as { files: string[] };
    assert.deepEqual(files, ["a.cu", "waits.cu"]);
    for (const name of [
      "../private.cu",
      join(outside, "private.cu"),
      "link.cu",
      "dangling.cu",
      "up/private.cu",
      ".git/a.cu",
      "a.sh",
    ]) {
      const path = `/file?path=${encodeURIComponent(name)}`;
      assert.equal(await status("GET", path), 403, name);
      assert.equal(await status("PUT", path, {}, "changed"), 403, name);
      assert.match(
        await text(await begin("POST", "/run", {}, JSON.stringify({ name }))),
        /no source file of the served/,
      );
    }
    assert.equal(readFileSync(join(outside, "private.cu"), "utf8"), "private");
    assert.ok(!existsSync(join(outside, "new.cu")));
  });

  await t.test("bounds sizes", async () => {
    const refused = await status("PUT", "/file?path=big.cu", {}, "x".repeat(5 << 20)).catch(
      () => 413,
    );
    assert.equal(refused, 413);
    assert.ok(!existsSync(join(folder, "big.cu")));
    assert.equal(await status("POST", "/run", {}, "[[["), 400);
  });

  await t.test("bounds runs, and stops one that nobody waits for", async () => {
    const run = (name: string) => begin("POST", "/run", {}, JSON.stringify({ name }));
    const waiting = [await run("waits.cu"), await run("waits.cu")];
    assert.equal((await run("a.cu")).resume().statusCode, 429);
    for (const response of waiting) response.destroy();
    let next = await run("a.cu");
    for (let tries = 0; tries < 15 && next.statusCode === 429; ++tries) next = await run("a.cu");
    assert.match(await text(next), /first is 63/);
  });
});
