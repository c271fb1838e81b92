// Changing the script from the page, judged by the script's bytes.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import test from "node:test";

import { IN_CHROMIUM, doubleClick, dragBy, middleOf, setUp } from "./support.js";

const SCRIPT = "SOURCE:test.pov\r\nFRAMES:21\r\nMARK:beat:5  // é\r\nKEYS:Lift : 1=0 : 11=4 : 21=0 # up\r\nFOR:i=1..2:KEYS:Drop:i*5=i\r\n";

async function open(context) {
  const setting = await setUp(context, "classic");
  const { page, save, start, until, read } = setting;
  save("Lift Drop", "test.pov");
  save(SCRIPT);
  await start("--povray", "./none");
  const key = (text) => page.locator(`[title^="${text}"]`);
  await key("Lift: frame 11").waitFor();
  const track = await page.locator(".curve .track").first().boundingBox();
  // The curve's 0 to 4 spans 40 pixels.
  const at = (frame, value) => [track.x + (track.width * (frame - 1)) / 20, Math.round(track.y) + 50 - 10 * value];
  const becomes = (from, to) => until(() => read() === SCRIPT.replace(from, to));
  return { ...setting, key, at, becomes };
}

test("drag, add, delete, ease and undo with the pointer", async (context) => {
  const { page, key, at, becomes, drawing, until, read, shows, screenshot } = await open(context);
  const curve = await drawing(".curve canvas");
  await page.mouse.move(...at(11, 4));
  await page.mouse.down();
  await page.mouse.move(...at(15.2, 2), { steps: 5 });
  await until(async () => (await drawing(".curve canvas")) !== curve);
  assert.equal(read(), SCRIPT);
  await page.mouse.up();
  await becomes("11=4", "15=2");
  await page.click("#undo");
  await becomes("", "");
  await key("Lift: frame 11").waitFor();

  await doubleClick(page, ...at(4, 3));
  await becomes("1=0 :", "1=0 : 4=3 :");
  await key("Lift: frame 4").click({ button: "right" });
  await shows("#menu button", "bounce-out");
  await screenshot("eases.png");
  await page.getByRole("button", { name: "bounce-out", exact: true }).click();
  await becomes("1=0 :", "1=0 : 4=3 : bounce-out :");
  await key("Lift: frame 4").press("Delete");
  await becomes("", "");

  const mark = await page.locator(".mark").boundingBox();
  await page.mouse.move(mark.x + 5, mark.y + 5);
  await page.mouse.down();
  await page.mouse.move(mark.x + 5 + at(8, 0)[0] - at(5, 0)[0], mark.y + 5, { steps: 3 });
  await page.mouse.up();
  await becomes("beat:5", "beat:8");

  await dragBy(page, await middleOf(key("Drop: frame 5")), [90, -30]);
  await shows("#hint", "it comes from a FOR, at Script.kfs:5");
  assert.equal(read(), SCRIPT.replace("beat:5", "beat:8"));
});

test("all of it by keyboard, zoomed in", async (context) => {
  const { page, key, becomes } = await open(context);
  const press = async (...keys) => {
    for (const one of keys) await page.keyboard.press(one);
  };
  await page.keyboard.type("g11\n+");
  await key("Lift: frame 1,").waitFor({ state: "detached" });
  await page.locator(".name").first().focus();
  await press("Tab", "ArrowLeft", "ArrowLeft", "ArrowUp", "Enter");
  await becomes("11=4", "9=4.1");
  await press("Control+z");
  await becomes("", "");
  await press("Control+Shift+z");
  await becomes("11=4", "9=4.1");
  await press("e");
  await page.locator("#menu[open]").waitFor();
  await press("ArrowRight", "Enter");
  await becomes("11=4", "9=4.1 : linear");
  await press("a");
  await becomes("11=4", "9=4.1 : linear : 11=3.41667 : linear");
  await press("Delete");
  await becomes("11=4", "11=3.41667 : linear");
});

test("a film's timeline shows its sound, and playing plays it", IN_CHROMIUM, async (context) => {
  const { page, start, shows, until, screenshot } = await setUp(context, "film");
  await page.addInitScript(() => {
    const begin = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function (when, offset) {
      window.played = [offset, this.buffer.duration];
      begin.call(this, when, offset);
    };
  });
  await start("--size", "160x90");
  await shows("#clock", "1 / 198");
  const waveHeight = (canvas) => canvas.getContext("2d").getImageData(4, canvas.height - 48, 1, 34).data.filter((byte, at) => at % 4 === 3 && byte > 0).length;
  await until(async () => (await page.locator("#timeline").evaluate(waveHeight)) > 10);
  await page.keyboard.type("g25\n");
  await page.waitForTimeout(1500);
  await screenshot("film.png");
  await page.keyboard.press(" ");
  await until(() => page.evaluate("window.played"));
  assert.deepEqual(await page.evaluate("played"), [1, 8.25]);
});

test("a dragged key snaps to a beat, unless Alt is held", async (context) => {
  const { page, save, start, until, read, screenshot } = await setUp(context, "classic");
  const clicks = "aevalsrc='lt(mod(t, 0.5), 0.002) * gt(t, 0.4)':duration=8";
  save(execFileSync("ffmpeg", ["-v", "error", "-f", "lavfi", "-i", clicks, "-f", "wav", "-"]), "song.wav");
  save("Lift Beat", "test.pov");
  save("SOURCE:test.pov\nFPS:100\nFRAMES:801\nKEYS:Lift:1=0:120=4:801=0\nDATA:Beat:song.wav:value=beat\nAUDIO:song.wav\n");
  await start("--povray", "./none");
  const dragTo = async (from, to) => {
    const key = page.locator(`[title^="Lift: frame ${from}"]`);
    await key.hover();
    const box = await key.boundingBox();
    const track = await page.locator(".curve .track").first().boundingBox();
    await page.mouse.down();
    await page.mouse.move(track.x + (track.width * (to - 1)) / 800, box.y + box.height / 2, { steps: 3 });
    await page.mouse.up();
    await until(() => !read().includes(`:${from}=4`));
    return Number(read().match(/:(\d+)=4/)[1]);
  };
  // The clicks are at frames 201 and 301, and a beat is a hundredth of a second early.
  const snapped = await dragTo(120, 203);
  assert.ok(Math.abs(snapped - 200) <= 1, `${snapped}`);
  await screenshot("beats.png");
  await page.keyboard.down("Alt");
  assert.ok((await dragTo(snapped, 304)) >= 303);
});

test("a shot's keys and ends are edited from the film's page", async (context) => {
  const { page, save, start, until, read, titled, shows } = await setUp(context, "classic");
  save("Lift Word", "test.pov");
  save('SOURCE:test.pov\nFRAMES:30\nKEYS:Lift:1=0:16=4:30=0\nTEXT:Word:1="up":16="down"\n', "shot.kfs");
  save("SHOT:shot.kfs:to=11\nSHOT:shot.kfs:from=11:fade=4\n");
  await start("--povray", "./none");
  await page.locator(".name").nth(1).focus();
  await shows(".value", "up");
  await page.locator(".name").last().focus();
  await titled("shot.kfs: Lift: frame 12").press("ArrowRight");
  await titled("shot.kfs: Word: frame 12").press("ArrowLeft");
  await until(() => read("shot.kfs").endsWith('1=0:17=4:30=0\nTEXT:Word:1="up":15="down"\n'));

  const frameWidth = (await page.locator("#ruler").boundingBox()).width / 25;
  await dragBy(page, await middleOf(titled("The end of shot.kfs: frame 11")), [3 * frameWidth, 0]);
  await titled("The start of shot.kfs: frame 10").press("ArrowRight");
  await until(() => read() === "SHOT:shot.kfs:to=14\nSHOT:shot.kfs:from=12:fade=4\n");
});
