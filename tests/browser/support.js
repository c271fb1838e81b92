// Opens the real page in a real browser. KF names the binary. BROWSER=firefox chooses that in place of
// Chromium, and SCREENSHOTS names a folder to keep pictures in.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { chromium, firefox } from "playwright-core";

const IS_FIREFOX = process.env.BROWSER === "firefox";
/** The options of a test that needs something which only Chromium lets a test control. */
export const IN_CHROMIUM = { skip: IS_FIREFOX };

const PATIENCE_MILLISECONDS = 60_000;

function onPath(names) {
  return execFileSync("sh", ["-c", names.map((name) => `command -v ${name}`).join(" || ")]).toString().trim();
}

function launch() {
  // Playwright drives an ordinary Firefox through WebDriver BiDi. From 1.65 it asks more than Firefox 153 knows.
  if (IS_FIREFOX) return firefox.launch({ channel: "moz-firefox", executablePath: onPath(["firefox-esr", "firefox"]) });
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath(["chromium"]),
    args: ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"],
  });
}

/** An example in a folder of its own, and a browser. `start` runs kf there and opens its page. */
export async function setUp(context, example, pageOptions = {}) {
  const folder = mkdtempSync(join(tmpdir(), "kf-browser-"));
  execFileSync(process.env.KF, ["init", folder, "--example", example]);
  const browser = await launch();
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, colorScheme: "dark", ...pageOptions });
  page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  let kf = null;
  let lastOptions = [];
  const troubles = [];
  const stop = async () => kf?.kill() && once(kf, "exit");
  context.after(async () => {
    await Promise.all([browser.close(), stop()]);
    rmSync(folder, { recursive: true });
    if (troubles.length > 0) throw new Error(troubles.join("\n"));
  });
  page.on("pageerror", (error) => troubles.push(error.stack));
  page.on("request", (request) => /^(http:\/\/127\.0\.0\.1:|data:)/.test(request.url()) || troubles.push(request.url()));

  async function serve(...options) {
    const env = { ...process.env, XDG_STATE_HOME: join(folder, "state") };
    kf = spawn(process.env.KF, ["preview", "Script.kfs", ...options], { cwd: folder, env });
    return String(await once(kf.stdout, "data")).match(/http\S+/)[0];
  }
  async function start(...options) {
    lastOptions = options;
    await page.goto(await serve("--port", "0", ...options));
  }
  async function restart() {
    await stop();
    await serve("--port", new URL(page.url()).port, ...lastOptions);
  }
  const read = (name = "Script.kfs") => readFileSync(join(folder, name), "utf8");
  async function until(isSo) {
    const deadline = Date.now() + PATIENCE_MILLISECONDS;
    while (!(await isSo())) {
      if (Date.now() > deadline) throw new Error(`gave up on ${isSo}\n${read()}\n${await page.textContent("#hint")}`);
      await page.waitForTimeout(20);
    }
  }
  return {
    folder, page, serve, start, stop, restart, read, until,
    save: (text, name = "Script.kfs") => writeFileSync(join(folder, name), text),
    shows: (selector, hasText) => page.locator(selector, { hasText }).first().waitFor(),
    titled: (text) => page.locator(`[title^="${text}"]`),
    drawing: (selector) => page.locator(selector).first().evaluate((canvas) => canvas.toDataURL()),
    screenshot: (name) => process.env.SCREENSHOTS && !IS_FIREFOX && page.screenshot({ path: join(process.env.SCREENSHOTS, name) }),
  };
}

export async function middleOf(locator) {
  await locator.scrollIntoViewIfNeeded();
  const box = await locator.boundingBox();
  return [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2)];
}

/** Drags the pointer by some pixels. `meanwhile` runs after the press. */
export async function dragBy(page, [x, y], [across, down], meanwhile) {
  await page.mouse.move(x, y);
  await page.mouse.down();
  await meanwhile?.();
  await page.mouse.move(Math.round(x + across), Math.round(y + down), { steps: 3 });
  await page.mouse.up();
}

/** Under automation, Firefox never joins two clicks, so there the second is an event made by hand. */
export async function doubleClick(page, clientX, clientY) {
  if (!IS_FIREFOX) return page.mouse.dblclick(clientX, clientY);
  await page.mouse.click(clientX, clientY);
  await page.evaluate((place) => document.elementFromPoint(place.clientX, place.clientY).dispatchEvent(new MouseEvent("dblclick", place)), { clientX, clientY });
}
