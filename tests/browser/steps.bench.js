// How long a step of the playhead takes in a large animation, against the screen's refresh in the same
// run. Run it with `KF=$PWD/target/release/kf node tests/browser/steps.bench.js`.

import { setUp } from "./support.js";

const TRACKS = 230;
const STEPS = 200;

/** Runs in the page. A step starts with a refresh, and is over once the new values have been painted. */
async function timeSteps(count) {
  const nextRefresh = () => new Promise(requestAnimationFrame);
  const nextTask = () => new Promise((resolve) => setTimeout(resolve));
  const median = (times) => times.sort((one, other) => one - other)[times.length >> 1];
  const refreshes = [];
  const steps = [];
  for (let step = 0; step < count; step++) {
    const before = await nextRefresh();
    refreshes.push((await nextRefresh()) - before);

    const start = performance.now();
    const shown = new Promise((resolve) => {
      const watcher = new MutationObserver(() => resolve(watcher.disconnect()));
      watcher.observe(document.querySelector("#curves"), { subtree: true, childList: true });
    });
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
    // The browser paints before it runs the next task. Values that come later need another refresh.
    const isInTime = await Promise.race([shown.then(() => true), nextTask()]);
    if (!isInTime) await shown.then(nextRefresh);
    await nextTask();
    steps.push(performance.now() - start);
  }
  const refresh = median(refreshes);
  return { refresh, step: median(steps), slowCount: steps.filter((time) => time > refresh).length };
}

let cleanUp;
const { page, save, start, titled } = await setUp({ after: (action) => (cleanUp = action) }, "classic");
const lines = Array.from({ length: TRACKS }, (_, index) => `KEYS:T${index}:1=<0,1,2>:900=<${index},0,5>:2000=<1,1,1>\n`);
save(lines.map((_, index) => `T${index}`).join(" "), "test.pov");
save(`SOURCE:test.pov\nFRAMES:2000\n${lines.join("")}`);

let largest = 0;
page.on("response", (response) => (largest = Math.max(largest, Number(response.headers()["content-length"] ?? 0))));
await start("--povray", "./none");
for (let index = 0; index < TRACKS; index += 3) {
  await page.locator(".name").nth(index).focus();
  await titled(`T${index}, part 1: frame 900`).waitFor();
}
const { refresh, step, slowCount } = await page.evaluate(timeSteps, STEPS);
console.log(`A step takes ${step.toFixed(1)} ms, which is ${(step / refresh).toFixed(2)} of a refresh; ${slowCount} of ${STEPS} took longer than one.`);
console.log(`The largest answer had ${Math.round(largest / 1000)} kB.`);
await cleanUp();
