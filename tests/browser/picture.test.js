// Working in the picture. Where things appear is worked out by hand from the scene's camera.

import assert from "node:assert/strict";
import test from "node:test";

import { dragBy, middleOf, setUp } from "./support.js";

// At z = 0, the picture is 16 units wide and 12 high, with <0, 2, 0> in its middle.
const SCENE = `#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 2, -12> right x * 4 / 3 look_at <0, 2, 0> }
light_source { <5, 20, -20> rgb 1 }
plane { y, 0 pigment { checker rgb 1 rgb 0.5 translate 0.1 } }
#declare Crate = box { -1, 1 pigment { rgb x } }
object { Crate rotate y * 180 translate <-4, 1, 0> }
sphere { Route, 0.3 pigment { rgb y } }
object { Arm.figure pigment { rgb z } }
`;
const SCRIPT = `SOURCE:test.pov
FRAMES:5
PATH:Route:1:end:<-2,6,0>:<2,6,0>:<6,4,0>
BONE:Arm:length=3
BONE:Hand:parent=Arm:length=3
IK:Hand:target=<4, 2, 0>
MOVE:Crate:translate=<0, 0, 0>
`;

async function open(context) {
  const setting = await setUp(context, "classic");
  const { page, save, start, titled } = setting;
  save(SCENE, "test.pov");
  save(SCRIPT);
  await start("--size", "160x120");
  await titled("MOVE:Crate").waitFor();
  const box = await page.locator("#layers").boundingBox();
  const unit = box.width / 16;
  const pixelOf = (x, y) => [Math.round(box.x + (8 + x) * unit), Math.round(box.y + (8 - y) * unit)];
  return { ...setting, box, unit, pixelOf };
}

function assertNear(found, expected, tolerance) {
  assert.ok(expected.every((number, index) => Math.abs(found[index] - number) <= tolerance), `${found} is not ${expected}`);
}

function vectorAfter(text, start) {
  return text.split(start)[1].match(/<(.*?)>/)[1].split(",").map(Number);
}

test("a click names a thing, its line and the point", async (context) => {
  const { page, pixelOf, shows, screenshot } = await open(context);
  await page.mouse.click(...pixelOf(-4.8, 0.4));
  await shows("#picked", "Crate · test.pov:7");
  // The crate's face is 11 units from the camera, where 12 give the pixel.
  assertNear(vectorAfter(await page.textContent("#picked"), "test.pov:7"), [-4.4, 0.533, -1], 0.05);
  await screenshot("picked.png");
  await page.mouse.click(...pixelOf(-7, 7));
  await shows("#hint", "no object there");
});

test("a path, a target and a translation follow the pointer, and can be undone", async (context) => {
  const { page, pixelOf, unit, titled, read, until } = await open(context);
  for (const [title, place, textBefore, expected] of [
    ["A point of Route: <2, 6, 0>", [2, 6], "<-2,6,0>:", [3, 7, 0]],
    ["IK:Hand", [4, 2], "target=", [5, 3, 0]],
    // The scene turns the crate round, so to the right is toward its -x.
    ["MOVE:Crate", [-4, 1], "translate=", [-1, 1, 0]],
  ]) {
    const before = read();
    assertNear(await middleOf(titled(title)), pixelOf(...place), 1);
    await dragBy(page, pixelOf(...place), [unit, -unit]);
    await until(() => read() !== before);
    assertNear(vectorAfter(read(), textBefore), expected, 0.05);
  }
  for (let undo = 0; undo < 3; undo++) await page.keyboard.press("Control+z");
  await until(() => read() === SCRIPT);
});

test("a drag turns the view, a draft follows, and one button keys it", async (context) => {
  const { page, box, pixelOf, read, until, shows, titled, screenshot } = await open(context);
  const hasRed = (canvas) => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data
    .some((red, index, bytes) => index % 4 === 0 && red > 80 && bytes[index + 1] < 10);
  await page.keyboard.type("g3\n");
  await titled("MOVE:Crate").waitFor();
  // A quarter of the picture's width is 45 degrees, and the camera goes the other way.
  await dragBy(page, pixelOf(-6, 7), [box.width / 4, 0]);
  await screenshot("outline.png");
  await until(() => page.locator("#overlay").evaluate(hasRed));
  await screenshot("draft.png");
  assert.equal(read(), SCRIPT);
  await page.click("#key-view");
  await shows("#hint", "keyed on frame 3");
  assert.match(read().slice(SCRIPT.length), /^KEYS:ViewFrom:3=<.*>\nKEYS:ViewAt:3=<0,2,0>\nCAMERA:location=ViewFrom:look_at=ViewAt\n$/);
  assertNear(vectorAfter(read(), "ViewFrom:3="), [-8.485, 2, -8.485], 0.1);

  // The new tracks take some of the picture's room.
  await shows(".name", "ViewAt");
  const smaller = await page.locator("#picture").boundingBox();
  await page.keyboard.press("End");
  await page.keyboard.down("Shift");
  await dragBy(page, [Math.round(smaller.x + smaller.width / 3), Math.round(smaller.y) + 9], [0, smaller.height / 4]);
  await page.keyboard.up("Shift");
  await page.locator("#screen.free").waitFor();
  await page.mouse.wheel(0, -120);
  await page.waitForTimeout(300);
  await page.keyboard.press("V");
  await shows("#hint", "keyed on frame 5");
  assertNear(vectorAfter(read(), "ViewAt:3=<0,2,0>"), [0, 5, 0], 0.05);
  assertNear(vectorAfter(read(), ":5="), [-8.485 / 1.1, 5, -8.485 / 1.1], 0.1);
});

test("V keys the frame on which it was pressed, and Ctrl+Z takes back only the latest move", async (context) => {
  const { page, pixelOf, unit, read, until, titled } = await open(context);
  await dragBy(page, pixelOf(4, 2), [0, -unit]);
  await until(() => read() !== SCRIPT);
  const dragged = read();
  await titled("A point of Route: <2, 6, 0>").hover();
  await page.mouse.down();
  await page.mouse.move(...pixelOf(3, 5), { steps: 2 });
  await page.keyboard.press("Control+z");
  await page.mouse.move(...pixelOf(3, 4), { steps: 2 });
  await page.mouse.up();

  for (const key of ["End", "v", "Control+z", "Home", "v", "End"]) await page.keyboard.press(key);
  await until(() => read().includes("ViewFrom:1="));
  assert.equal(read(), `${dragged}KEYS:ViewFrom:1=<0,2,-12>\nKEYS:ViewAt:1=<0,2,0>\nCAMERA:location=ViewFrom:look_at=ViewAt\n`);
});
