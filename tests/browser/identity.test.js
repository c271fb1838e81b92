// An edit changes the key that the user chose and no other, whatever else happens meanwhile.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import test from "node:test";

import { doubleClick, dragBy, middleOf, setUp } from "./support.js";

const KEYS = "KEYS:K:1=0:11=4:21=1:31=2:41=3";
const HEADER = "SOURCE:test.pov\nFRAMES:41\n";

async function open(context, lines = KEYS) {
  const setting = await setUp(context, "classic");
  const { page, save, start, until, read, titled } = setting;
  save("K", "test.pov");
  save(HEADER + lines);
  await start("--povray", "./none");
  await page.locator(".key").first().waitFor();
  const track = await page.locator(".curve .track").first().boundingBox();
  const key = (frame) => titled(`K: frame ${frame},`);
  const frameWidth = track.width / 40;
  return {
    ...setting, track, key, frameWidth,
    saveLines: (text) => save(HEADER + text),
    becomes: (text) => until(() => read() === HEADER + text),
    dragKey: async (frame, frames, meanwhile) => dragBy(page, await middleOf(key(frame)), [frames * frameWidth, 0], meanwhile),
  };
}

test("a save during a drag or behind a menu changes no other key", async (context) => {
  const { page, key, save, saveLines, becomes, dragKey, shows, read } = await open(context);
  await dragKey(21, 3, async () => {
    saveLines(KEYS.replace("21=", "16=7:21="));
    await page.waitForTimeout(300);
  });
  await becomes("KEYS:K:1=0:11=4:16=7:24=1:31=2:41=3");

  await key(24).click({ button: "right" });
  saveLines("KEYS:K:1=0:5=9:11=4:16=7:24=1:31=2:41=3");
  await key(5).waitFor();
  await page.getByRole("button", { name: "delete the key" }).click();
  await becomes("KEYS:K:1=0:5=9:11=4:16=7:31=2:41=3");

  await key(24).waitFor({ state: "detached" });
  await dragKey(31, 2, async () => {
    save("K // only the scene", "test.pov");
    await page.waitForTimeout(300);
  });
  await becomes("KEYS:K:1=0:5=9:11=4:16=7:33=2:41=3");

  await dragKey(33, 2, () => saveLines("KEYS:K:1=0:33=8:41=3"));
  await shows("#hint", "that key has been changed elsewhere");
  assert.equal(read(), `${HEADER}KEYS:K:1=0:33=8:41=3`);
});

test("the selection stays while keys are added, and while the view is zoomed", async (context) => {
  const { page, key, track, frameWidth, saveLines, becomes } = await open(context);
  await key(21).click();
  saveLines(KEYS.replace("11=", "5=9:11="));
  await key(5).waitFor();
  await page.keyboard.press("ArrowRight");
  await becomes("KEYS:K:1=0:5=9:11=4:22=1:31=2:41=3");

  await doubleClick(page, Math.round(track.x + 2 * frameWidth), Math.round(track.y) + 50);
  await key(3).waitFor();
  await page.keyboard.press("ArrowRight");
  await becomes("KEYS:K:1=0:3=0:5=9:11=4:23=1:31=2:41=3");

  await page.keyboard.type("++");
  await key(31).waitFor({ state: "detached" });
  await page.keyboard.press("Delete");
  await becomes("KEYS:K:1=0:3=0:5=9:11=4:31=2:41=3");
});

test("quick edits all arrive, and an undo takes back only the last", async (context) => {
  const { page, key, becomes, dragKey, read } = await open(context);
  await key(21).click();
  for (let press = 0; press < 6; press++) {
    await page.keyboard.press("ArrowRight");
    await page.waitForTimeout(470);
  }
  await dragKey(11, 2);
  await dragKey(13, 2);
  const edited = "KEYS:K:1=0:15=4:27=1:31=2:41=3";
  await becomes(edited);

  for (const press of ["ArrowLeft", "Control+z", "ArrowLeft", "ArrowRight", "Control+z"]) await page.keyboard.press(press);
  await page.waitForTimeout(1000);
  assert.equal(read(), HEADER + edited);
  await page.keyboard.press("Control+y");
  await becomes(edited.replace("15=", "14="));
});

test("editing outlasts a restart, and the secret goes to no other server on the port", async (context) => {
  const { page, stop, restart, becomes, dragKey, shows } = await open(context);
  await restart();
  await dragKey(21, 3);
  await becomes(KEYS.replace("21=", "24="));

  await stop();
  const heard = [];
  const stranger = createServer((request, response) => {
    heard.push(JSON.stringify([request.url, request.headers]));
    response.end(request.url === "/edit" ? '{"refused": "not kf"}' : "");
  });
  await once(stranger.listen(new URL(page.url()).port, "127.0.0.1"), "listening");
  context.after(() => stranger.close());
  await dragKey(24, 3);
  await shows("#hint", "not kf");
  assert.ok(heard.length > 0 && !heard.join().includes(new URL(page.url()).hash.slice(1)));
  stranger.closeAllConnections();
});

test("the part under the pointer is the one that moves", async (context) => {
  const { page, titled, until, read } = await open(context, "KEYS:K:1=<0,0,0>:21=<1,2,8>");
  await dragBy(page, await middleOf(titled("K, part 1: frame 21")), [0, -20]);
  await until(() => /21=<[45][.\d]*,2,8>/.test(read()));
});

test("a range asks before both its ends go, and a new key of poses offers them", async (context) => {
  const poses = "\nBONE:B:length=1\nPOSE:up:B.angle=9\nPOSE:down:B.angle=0\nPOSEKEYS:W:1=up:41=up";
  const { page, key, shows, becomes, read } = await open(context, `ANIMATIONPOINT:K:1:11:0:1:21:31:2:3${poses}`);
  const before = read();
  await key(31).press("Delete");
  await shows("#menu[open]", "also deletes the other end, on frame 21");
  await page.keyboard.press("Enter");
  await key(31).press("Delete");
  await shows("#menu[open]", "on frame 21");
  assert.equal(read(), before);
  await page.getByRole("button", { name: "Go ahead" }).click();
  await becomes(`ANIMATIONPOINT:K:1:11:0:1${poses}`);

  await page.keyboard.type("g9\n");
  await page.locator(".name", { hasText: "B.angle" }).press("A");
  await page.getByRole("button", { name: "down", exact: true }).click();
  await becomes(`ANIMATIONPOINT:K:1:11:0:1${poses.replace("1=up:", "1=up:9=down:")}`);
});

test("a key can go back to one past the end, and to a cut", async (context) => {
  const looped = "KEYS:K:1=0:21=4:21=1:42=0\nLOOP:K:repeat";
  const { page, titled, key, becomes, dragKey, frameWidth } = await open(context, looped);
  await dragKey(42, -3);
  await becomes(looped.replace("42=", "38="));
  await dragKey(38, 3 + 10 / frameWidth);
  await becomes(looped);

  await titled("K: frame 21, value 1").press("ArrowRight");
  await becomes(looped.replace("21=1", "22=1"));
  await key(22).press("ArrowLeft");
  await page.keyboard.press("ArrowLeft");
  await becomes(looped);
});

/** Mulberry32, so that every run takes the same steps. */
function seededRandom(seed) {
  let state = seed;
  return (count) => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) % count;
  };
}

test("among edits, saves, undos and restarts, only the chosen key ever changes", async (context) => {
  const { page, key, saveLines, becomes, dragKey, restart, shows } = await open(context);
  const random = seededRandom(Number(process.env.SEED ?? 28));
  // The test's own account of the script: each key's value by its frame, and what each undo would restore.
  let keys = new Map([[1, 0], [11, 4], [21, 1], [31, 2], [41, 3]]);
  let undos = [];
  let nextValue = 5;
  const frames = () => [...keys.keys()].sort((one, other) => one - other);
  const line = () => `KEYS:K:${frames().map((frame) => `${frame}=${keys.get(frame)}`).join(":")}`;
  const anyOf = (choices) => choices[random(choices.length)];

  /** Adds or removes a key in the file, but leaves the chosen key and the frame that it is going to alone. */
  function saveElsewhere(chosen, goal) {
    const frame = anyOf(Array.from({ length: 39 }, (_, index) => index + 2).filter((other) => other !== chosen && other !== goal));
    const other = anyOf(frames().slice(1, -1));
    if (random(3) === 0 && keys.size > 5 && other !== chosen) keys.delete(other);
    else keys.set(frame, nextValue++);
    saveLines(line());
    undos = [];
  }
  async function interfere(chosen, goal) {
    const choice = random(6);
    if (choice < 3) saveElsewhere(chosen, goal);
    if (choice === 3) {
      await restart();
      undos = [];
    }
    await page.waitForTimeout(anyOf([0, 30, 200]));
  }

  for (let step = 0; step < 30; step++) {
    const moves = frames().slice(1, -1).flatMap((frame) => [[frame, -1], [frame, 1]]);
    const [chosen, direction] = anyOf(moves.filter(([frame, way]) => !keys.has(frame + way)));
    const goal = chosen + direction;
    const action = anyOf(["drag", "nudge", keys.size > 4 ? "delete" : "drag", "undo"]);
    // The page must have caught up, or the pointer could press what is no longer there.
    await page.waitForFunction((wanted) => [...document.querySelectorAll(".key")].map((button) => button.title).join() === wanted,
      frames().map((frame) => `K: frame ${frame}, value ${keys.get(frame)}`).join());

    if (action === "undo") {
      await page.keyboard.press("Control+z");
      if (undos.length > 0) keys = undos.pop();
      else await shows("#hint", "Not changed");
    } else {
      if (action === "drag") {
        await dragKey(chosen, direction, () => interfere(chosen, goal));
      } else {
        await key(chosen).focus();
        await interfere(chosen, goal);
        await page.keyboard.press(action === "delete" ? "Delete" : direction < 0 ? "ArrowLeft" : "ArrowRight");
      }
      undos.push(new Map(keys));
      if (action !== "delete") keys.set(goal, keys.get(chosen));
      keys.delete(chosen);
    }
    await becomes(line());
  }
});
