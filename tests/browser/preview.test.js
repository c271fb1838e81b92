// Watching: the playhead, the pictures, the messages and the layout.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";

import { IN_CHROMIUM, setUp } from "./support.js";

test("scrub, play, edit, break and mend", async (context) => {
  const { page, start, read, save, shows, drawing, until, screenshot } = await setUp(context, "walk");
  const script = read();
  const changes = (id, before) => until(async () => (await drawing(id)) !== before);
  await start("--size", "320x240");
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
});

test("nothing is cut at any width, and hidden tracks are counted", IN_CHROMIUM, async (context) => {
  const { page, start, read, save, shows, screenshot } = await setUp(context, "mocap", { colorScheme: "light" });
  const long = "A_very_long_name_".repeat(5);
  save(`${read()}KEYS:${long}:1=<-1234.56,-0.000123456,1e9,-98765.4,3.14159>\nFOR:i=0..1028:EXPR:T[i]:i\n`);
  await start("--size", "160x120");
  await shows(".value", "3.14159");
  await shows("#left-out", "30 more tracks");
  for (const width of [390, 683, 1280]) {
    await page.setViewportSize({ width, height: 800 });
    await page.waitForTimeout(300);
    const cut = await page.evaluate(() =>
      [...document.querySelectorAll("html, #clock, #frame, #status, .tools button, .name, .value span, #screen, #front")]
        .filter((element) => {
          const box = element.getBoundingClientRect();
          return box.width === 0 || box.left < 0 || box.right > innerWidth || element.scrollWidth > element.clientWidth + 1 || (element.matches("#screen, #front") && box.width < 150);
        })
        .map((element) => element.id || element.className || element.tagName));
    assert.deepEqual(cut, [], `at ${width}`);
    await screenshot(`width-${width}.png`);
  }
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(246, 247, 249)");
  await page.fill("#filter", "t[1028");
  await shows(".value", /^1028$/);
});

test("the playhead outlasts a reload, a restart and a new rate, and only a scrub moves it", IN_CHROMIUM, async (context) => {
  const { page, serve, stop, read, save, shows, until } = await setUp(context, "bounce", { hasTouch: true });
  const address = await serve("--port", "0", "--povray", "./none");
  const frame = async () => Number(await page.inputValue("#scrubber"));
  save(read().replace(/FRAMES:.*/, "FRAMES:9000"));
  await page.goto(address);
  await shows("#clock", "1 / 9000");
  await page.keyboard.type("g4000\n");
  await shows("#clock", "4000 / 9000");

  const [value, track] = [await page.locator(".value").first().boundingBox(), await page.locator(".curve .track").first().boundingBox()];
  await page.mouse.move(value.x + 1, value.y + 5);
  await page.mouse.down();
  await page.mouse.move(track.x + 300, track.y + 20, { steps: 4 });
  await page.mouse.up();
  const touches = await page.context().newCDPSession(page);
  await touches.send("Input.synthesizeScrollGesture", { x: track.x + 900, y: track.y + 40, yDistance: -60, gestureSourceType: "touch" });
  await page.reload();
  await shows("#clock", "4000 / 9000");

  await page.keyboard.press(" ");
  await until(async () => (await frame()) > 4010);
  await stop();
  await serve("--port", new URL(address).port, "--povray", "./none");
  await page.locator("#status", { hasText: "has stopped" }).waitFor({ state: "detached" });
  await shows("#play", "Pause");
  await page.waitForTimeout(1500);
  const before = await frame();
  save(`${read().replace(/FPS:.*/, "")}\nFPS:0.5\n`);
  await shows("#name", "0.5 fps");
  assert.ok(before > 4010 && (await frame()) >= before);
});

test("errors come first, stay selected, and mark their frames; playing shows what pictures there are", IN_CHROMIUM, async (context) => {
  const { page, start, save, shows, drawing, until } = await setUp(context, "classic");
  save("#version 3.7; background { rgb Shade } #if (Bad) #error \"no\" #end", "test.pov");
  const warnings = [..."ABCDEF"].map((end) => `KEYS:Unused${end}:1=0\n`).join("");
  save(`SOURCE:test.pov\nFRAMES:2000\nEXPR:Shade:clock\nEXPR:Bad:(frame = 2 | frame = 3)\n${warnings}`);
  await start("--size", "16x12");
  await shows("#errors pre", "POV-Ray failed");
  // In one step, since the error is redrawn as more frames fail.
  await page.locator("#errors").evaluate((list) => getSelection().selectAllChildren(list.firstChild));
  await page.keyboard.press(" ");
  const pictures = new Set();
  await until(async () => pictures.add(await drawing("#picture")).size > 3);
  assert.match(await page.evaluate(() => String(getSelection())), /POV-Ray failed/);
  const hasRed = (canvas) => canvas.getContext("2d").getImageData(0, canvas.height - 8, 6, 1).data.join().includes("255,123,114");
  assert.ok(await page.locator("#timeline").evaluate(hasRed));
});

test("the pictures that it keeps are bounded in bytes", IN_CHROMIUM, async (context) => {
  const { page, start, save, shows, until } = await setUp(context, "classic");
  await page.addInitScript(() => {
    const [create, made] = [createImageBitmap, []];
    window.createImageBitmap = async (blob) => made[made.push(await create(blob)) - 1];
    window.bitmaps = () => [made.length, made.reduce((sum, bitmap) => sum + 4 * bitmap.width * bitmap.height, 0)];
  });
  save("#version 3.7;", "test.pov");
  save("SOURCE:test.pov\nFRAMES:200\n");
  await start("--size", "1280x720");
  await shows("#status", "all 200 frames fresh");
  await page.keyboard.press(" ");
  await until(async () => (await page.evaluate("bitmaps()"))[0] > 100);
  assert.ok((await page.evaluate("bitmaps()"))[1] < 160e6);
});

test("videos play in their true colours", IN_CHROMIUM, async (context) => {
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
