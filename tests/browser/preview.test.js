// Drives the real page in Chromium. KF names the binary; SCREENSHOTS names a folder to keep pictures in.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";

import { chromium } from "playwright-core";

async function setUp(context, example) {
  const folder = mkdtempSync(join(tmpdir(), "kf-browser-"));
  execFileSync(process.env.KF, ["init", folder, "--example", example]);
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim(),
    args: ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"],
  });
  context.after(async () => {
    await browser.close();
    rmSync(folder, { recursive: true });
  });
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  page.setDefaultTimeout(120_000);
  return { folder, page };
}

test("scrub, play, edit, break and mend", async (context) => {
  const { folder, page } = await setUp(context, "walk");
  const kf = spawn(process.env.KF, ["preview", "Script.kfs", "--port", "0", "--size", "320x240"], { cwd: folder });
  try {
    const address = String(await once(kf.stdout, "data")).match(/http\S+/)[0];
    const troubles = [];
    page.on("pageerror", (error) => troubles.push(error));
    page.on("request", (request) => request.url().startsWith(address) || troubles.push(request.url()));

    const script = readFileSync(join(folder, "Script.kfs"), "utf8");
    const save = (text) => writeFileSync(join(folder, "Script.kfs"), text);
    const shows = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
    const drawing = (id) => page.locator(id).evaluate((canvas) => canvas.toDataURL());
    const changes = async (id, before) => {
      while ((await drawing(id)) === before) await page.waitForTimeout(20);
    };
    const screenshot = (name) => process.env.SCREENSHOTS && page.screenshot({ path: join(process.env.SCREENSHOTS, name) });

    await page.goto(address);
    await shows("#status", "all 48 frames fresh");
    const [firstPicture, firstSkeleton] = [await drawing("#picture"), await drawing("#side")];
    const track = await page.locator("#timeline").boundingBox();
    await page.mouse.click(track.x + (track.width * 16) / 47, track.y + 10);
    await shows("#clock", "17 / 48");
    await page.keyboard.press("ArrowRight");
    await shows("#clock", "18 / 48");
    await shows(".value", /^0\.1$/);
    await changes("#picture", firstPicture);
    await changes("#side", firstSkeleton);
    await screenshot("fresh.png");

    await page.keyboard.press("l");
    await page.keyboard.press(" ");
    await shows("#clock", "48 / 48");
    await shows("#play", "Play");
    await page.keyboard.press("Home");
    await shows("#clock", /^1 \/ 48/);
    await shows(".value", "-0.33");

    const before = await drawing("#picture");
    const markup = "<img src=x onerror=alert(1)>";
    save(`${script.replace("<-24,0,4>", "<-24,0,90>")}ANIMATIONPOINT:${markup}:1:9:0:1\n`);
    await changes("#picture", before);
    await shows(".name", markup);
    await shows("#messages pre", markup);
    assert.equal(await page.locator("img").count(), 0);

    save(script.replace("length=0.44", "lenght=0.44"));
    await shows("#messages .error", "lenght=0.44");
    await shows(".name", markup);
    await screenshot("broken.png");
    save(script);
    await shows("#status", "all 48 frames fresh");
    assert.equal(await page.locator("#messages pre").count(), 0);
    assert.deepEqual(troubles, []);
  } finally {
    kf.kill();
    await once(kf, "exit");
  }
});

test("videos play in their true colours", async (context) => {
  const { folder, page } = await setUp(context, "classic");
  const scene = "#version 3.7; global_settings { assumed_gamma 1 } background { srgb <32, 192, 64> / 255 }";
  writeFileSync(join(folder, "test.pov"), scene);
  for (const kind of ["mp4", "webm"]) {
    execFileSync(process.env.KF, ["render", ".", "--size", "65x49", "-o", `a.${kind}`], { cwd: folder, stdio: "pipe" });
    const source = `data:video/${kind};base64,${readFileSync(join(folder, `a.${kind}`), "base64")}`;
    const { duration, colour } = await page.evaluate(async (src) => {
      const video = Object.assign(document.createElement("video"), { src, muted: true });
      await video.play();
      await new Promise((resolve) => video.requestVideoFrameCallback(resolve));
      const pen = document.createElement("canvas").getContext("2d");
      pen.drawImage(video, 0, 0);
      return { duration: video.duration, colour: [...pen.getImageData(9, 9, 1, 1).data] };
    }, source);
    assert.ok(Math.abs(duration - 65 / 24) < 0.01, `${kind} lasts ${duration}`);
    // Chromium's own conversion is a few levels out in blue. The wrong matrix is 23 out in green.
    [32, 192, 64].forEach((wanted, part) => assert.ok(Math.abs(colour[part] - wanted) <= 6, `${kind}: ${colour}`));
  }
});
