// Real browsers and a real Warpwatch for the tests, which ctest names in the environment.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { TestContext } from "node:test";

import puppeteer, { type Browser, type Page } from "puppeteer-core";

const program = process.env.WARPWATCH ?? "../build/bin/warpwatch";
const chromium = process.env.PATH?.split(":")
  .map((folder) => join(folder, "chromium"))
  .find(existsSync);

export const browsers = [
  { name: "firefox", path: process.env.WARPWATCH_FIREFOX },
  { name: "chrome", path: chromium },
] as const;

export function warpwatch(...words: string[]): string {
  return execFileSync(program, words, { encoding: "utf8" });
}

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "warpwatch-test-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function launch(
  { name, path }: (typeof browsers)[number],
  downloads = tmpdir(),
): Promise<Browser> {
  const asRoot = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  return puppeteer.launch({
    browser: name,
    executablePath: path,
    args: name === "chrome" ? ["--disable-gpu", "--disable-quic", ...asRoot] : [],
    defaultViewport: { width: 1280, height: 720 },
    downloadBehavior: name === "chrome" ? { policy: "allow", downloadPath: downloads } : undefined,
    extraPrefsFirefox: { "browser.download.folderList": 2, "browser.download.dir": downloads },
  });
}

/** Waits until the page has nothing more to do, and gives what a screen reader would hear. */
export async function settled(
  page: Page,
): Promise<Record<"caption" | "verdict" | "message" | "address", string>> {
  await page.waitForSelector('body[aria-busy="false"]');
  return page.evaluate(() => {
    const text = (id: string) => document.getElementById(id)?.textContent ?? "";
    return {
      caption: text("caption"),
      verdict: text("verdict"),
      message: text("message"),
      address: location.hash,
    };
  });
}

/** Gives the address that it prints. */
export async function serve(
  test: TestContext,
  folder: string,
  port = 0,
): Promise<{ url: URL; stop: () => Promise<void> }> {
  const words = ["serve", folder, "--port", String(port), "--device", "emulator"];
  const server = spawn(program, words, { stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(server, "exit");
  const stop = async () => {
    server.kill();
    await ended;
  };
  test.after(stop);
  for await (const line of createInterface(server.stdout)) return { url: new URL(line), stop };
  throw new Error("the server ended before it gave its address");
}

export const mirror = `#include <cstdio>
__global__ void mirror(int* out) {
  __shared__ int s[64];
  s[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = s[63 - threadIdx.x];
}
int main() {
  int *out, first;
  cudaMalloc(&out, 256);
  mirror<<<1, 64>>>(out);
  cudaMemcpy(&first, out, 4, cudaMemcpyDeviceToHost);
  printf("first is %d\\n", first);
}
`;
