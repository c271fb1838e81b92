// Opens the real page in Chromium. KF names the binary; SCREENSHOTS names a folder to keep pictures in.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { chromium } from "playwright-core";

/** An example in a folder of its own, and a browser. `start` runs kf there and opens its page. */
export async function setUp(context, example, pageOptions = {}) {
  const folder = mkdtempSync(join(tmpdir(), "kf-browser-"));
  execFileSync(process.env.KF, ["init", folder, "--example", example]);
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim(),
    args: ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"],
  });
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, colorScheme: "dark", ...pageOptions });
  page.setDefaultTimeout(120_000);
  let kf = null;
  const troubles = [];
  const stop = async () => kf?.kill() && once(kf, "exit");
  context.after(async () => {
    await Promise.all([browser.close(), stop()]);
    rmSync(folder, { recursive: true });
    if (troubles.length > 0) throw new Error(troubles.join("\n"));
  });
  page.on("pageerror", (error) => troubles.push(error.stack));
  page.on("request", (request) => /^(http:\/\/127\.0\.0\.1:|data:)/.test(request.url()) || troubles.push(request.url()));

  const serve = async (...options) => {
    kf = spawn(process.env.KF, ["preview", "Script.kfs", ...options], { cwd: folder });
    return String(await once(kf.stdout, "data")).match(/http\S+/)[0];
  };
  const read = (name = "Script.kfs") => readFileSync(join(folder, name), "utf8");
  const until = async (isSo) => {
    for (let tries = 0; !(await isSo()); tries++) await (tries < 3000 ? page.waitForTimeout(20) : Promise.reject(new Error(`gave up on ${isSo}\n${read()}`)));
  };
  return {
    folder, page, serve, stop, read, until,
    start: async (...options) => page.goto(await serve("--port", "0", ...options)),
    save: (text, name = "Script.kfs") => writeFileSync(join(folder, name), text),
    shows: (selector, hasText) => page.locator(selector, { hasText }).first().waitFor(),
    drawing: (selector) => page.locator(selector).first().evaluate((canvas) => canvas.toDataURL()),
    screenshot: (name) => process.env.SCREENSHOTS && page.screenshot({ path: join(process.env.SCREENSHOTS, name) }),
  };
}
