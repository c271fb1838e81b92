// Watching a large, a long or an awkward animation.

import assert from "node:assert/strict";
import test from "node:test";

import { IN_CHROMIUM, setUp } from "./support.js";

test("only the tracks in sight are fetched and given keys", async (context) => {
  const { page, save, start, shows, titled } = await setUp(context, "classic");
  const keys = Array.from({ length: 230 }, (_, index) => `KEYS:T${index}:1=<0,1,2>:900=<${index},0,5>:2000=<1,1,1>\n`);
  save(`SOURCE:test.pov\nFRAMES:2000\n${keys.join("")}`);
  const sizes = [];
  page.on("response", (response) => sizes.push(Number(response.headers()["content-length"] ?? 0)));
  await start("--povray", "./none");
  await titled("T0, part 1: frame 900").waitFor();
  await page.locator(".name", { hasText: "T229" }).focus();
  await titled("T229, part 1: frame 900").waitFor();
  await page.keyboard.type("g900\n");
  await shows(".value span", /^229$/);
  assert.ok((await page.locator(".key").count()) < 100);
  assert.ok(Math.max(...sizes) < 600_000, `${Math.max(...sizes)} bytes`);
});

test("a scrub stops at the edge of a zoomed timeline, and shortcuts work with Caps Lock", async (context) => {
  const { page, save, start, shows } = await setUp(context, "classic");
  save("SOURCE:test.pov\nFRAMES:801\n");
  await start("--povray", "./none");
  await shows("#clock", "1 / 801");
  await page.keyboard.type("G401\n++");
  const ruler = await page.locator("#ruler").boundingBox();
  await page.mouse.move(600, Math.round(ruler.y) + 5);
  await page.mouse.down();
  await page.mouse.move(1270, Math.round(ruler.y) + 5);
  await page.mouse.move(1279, Math.round(ruler.y) + 5, { steps: 9 });
  await page.mouse.up();
  await shows("#clock", "501 / 801");
  await page.keyboard.press("F");
  await shows("#hint", "No frame can be rendered now");
});

/** Runs in the page. It lists each text whose contrast with what is behind it is under WCAG's 4.5. */
function findFaintTexts() {
  const pen = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const luminance = (paints) => {
    for (const paint of paints) Object.assign(pen, { fillStyle: paint }).fillRect(0, 0, 1, 1);
    const [red, green, blue] = [...pen.getImageData(0, 0, 1, 1).data].map((byte) => (byte <= 10 ? byte / 3295 : ((byte / 255 + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const faint = [];
  for (const element of document.querySelectorAll("body *")) {
    if (![...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim())) continue;
    const grounds = [];
    for (let outer = element; outer; outer = outer.parentElement) grounds.unshift(getComputedStyle(outer).backgroundColor);
    const ratio = luminance(grounds) / luminance([getComputedStyle(element).color]);
    if (Math.max(ratio, 1 / ratio) < 4.5) faint.push(element.textContent);
  }
  return faint;
}

test("a crowded page stays legible, and keeps its picture in view", IN_CHROMIUM, async (context) => {
  const { page, save, start, shows, screenshot } = await setUp(context, "classic");
  const marks = ["lift_off", "throttle_up", "staging"].map((name, index) => `MARK:${name}:${10 + index}\n`).join("");
  const unused = [..."ABCDEF"].map((end) => `KEYS:Unused${end}:1=<1,2,3,4,5>\n`).join("");
  save("#version 3.7; global_settings { assumed_gamma 1 } background { rgb 0.5 } // Day", "test.pov");
  save(`SOURCE:test.pov\nFRAMES:200\n${marks}KEYS:Day:1=2460001.84:200=2460002\n${unused}TITLE:"Go":until=60:fade=20\n`);
  await start("--size", "16x12");
  await shows("#status", "all 200 frames fresh");
  await shows(".value", "2460001.84");
  const boxes = await page.locator(".mark").evaluateAll((all) => all.map((mark) => mark.getBoundingClientRect().toJSON()));
  assert.ok(boxes.length === 3 && boxes.slice(1).every((box, index) => box.top >= boxes[index].bottom - 0.5));

  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    assert.deepEqual(await page.evaluate(findFaintTexts), [], colorScheme);
  }
  for (const [width, height] of [[1280, 640], [1280, 420], [600, 600]]) {
    await page.setViewportSize({ width, height });
    await page.locator(".name").last().focus();
    await page.waitForTimeout(200);
    const screen = await page.locator("#screen").boundingBox();
    assert.ok(screen.y >= 0 && screen.y + screen.height <= height && screen.height > 0.3 * height, `at ${width}x${height}`);
    assert.ok((await page.locator("#messages").boundingBox()).height > 0.15 * height);
    await screenshot(`low-${height}.png`);
    await page.locator(".name").first().focus();
  }

  await page.setViewportSize({ width: 1280, height: 800 });
  await page.click("summary");
  await page.waitForTimeout(100);
  await page.reload();
  await shows("summary", /\d warnings/);
  assert.equal(await page.locator("#warnings pre").first().isVisible(), false);
});

test("the pictures follow the sound's clock, and a reload says why there is no sound", IN_CHROMIUM, async (context) => {
  const { page, start, shows, until } = await setUp(context, "film");
  await page.addInitScript(() => {
    // The sound's clock stands where the test puts it, and it starts only once a key has been pressed.
    const isAllowed = () => window.wasPressed;
    addEventListener("keydown", () => (window.wasPressed = true), true);
    Object.defineProperties(AudioContext.prototype, {
      currentTime: { get: () => window.soundTime ?? 0 },
      outputLatency: { get: () => 0 },
      state: { get: () => (isAllowed() ? "running" : "suspended") },
      resume: { value() { setTimeout(() => isAllowed() && this.dispatchEvent(new Event("statechange"))); } },
    });
  });
  const sound = page.waitForResponse("**/sound");
  await start("--povray", "./none");
  await sound;
  await page.waitForTimeout(500);
  await page.keyboard.press(" ");
  await page.waitForTimeout(500);
  await shows("#clock", /^1 \//);
  await page.evaluate("window.soundTime = 1.501");
  await shows("#clock", "1.50 s");

  await page.reload();
  await shows("#sound-notice", "waits for a click or a key");
  await page.keyboard.press("x");
  await until(async () => (await page.textContent("#sound-notice")) === "");
  const held = await page.textContent("#clock");
  await page.waitForTimeout(300);
  assert.equal(await page.textContent("#clock"), held);
});
