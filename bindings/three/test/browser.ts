// Drives Chromium over the pages in the folder `site`, which scripts/check-three has built from the packed tarball.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { context } from "esbuild";
import { chromium } from "playwright-core";
import type { trials as Trials } from "./trials.js";

const server = await context({});
const { port } = await server.serve({ servedir: "site", host: "127.0.0.1" });
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--enable-unsafe-swiftshader", "--disable-quic"] });
after(() => Promise.all([browser.close(), server.dispose()]));

async function open(name: string) {
  const page = await browser.newPage({ viewport: { width: 900, height: 560 } });
  const errors: Error[] = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(`http://127.0.0.1:${port}/${name}`);
  return { page, errors };
}

const { page } = await open("trials.html");

async function run<Name extends keyof typeof Trials>(name: Name): Promise<Awaited<ReturnType<(typeof Trials)[Name]>>> {
  const result = await page.evaluate(`trials.${name}()`);
  console.log(name, JSON.stringify(result, (_, value: unknown) => (typeof value === "number" ? Number(value.toFixed(2)) : value)));
  return result as never;
}

// Speed is only reported, since it depends on the machine.
if (process.env.BENCH) before(() => run("cost"));

void test("a turning walk is planted, and each step is an event", async () => {
  const { off, on } = await run("turning");
  assert(off.slide > 10 && on.slide < 0.1 * off.slide && on.gap < 0.5);
  assert(on.steps >= 9 && on.steps <= 13);
});

void test("feet stand on a slope and on stairs, by meshes or by a callback", async () => {
  const { meshes, callback, none } = await run("level");
  for (const it of [meshes, callback]) assert(it.slide < 5 && it.gap < 1);
  assert(none.gap > 10 * meshes.gap && none.slide > 10);
});

void test("a correction does not pile up on a paused clip, at any scale", async () => {
  const { raised, released } = await run("paused");
  assert(raised.every((height) => Math.abs(height - 10) < 0.5) && Math.abs(released) < 0.5);
});

void test("a VRM's own bones are planted", async () => {
  const [off, on] = await run("vrm");
  assert(off > 20 && on < 1);
});

void test("a clip is fixed offline, and its source is left alone", async () => {
  const { slides, before, after } = await run("offline");
  assert(slides[0] > 20 && slides[1] < 1 && before.soleSlide > 20 && after.soleSlide < 1);
  assert.equal(after.verdict, "good");
});

void test("bad input throws an ordinary error, and leaves the pose alone", async () => {
  const causes = ["no legs", "not an Object3D", "not an AnimationMixer", "blend_in", "nearest", "time step", "time step", "finite distance", "not an AnimationClip", "disposed"];
  (await run("errors")).forEach((message, index) => assert.match(message, new RegExp(`^footlock: .*${causes[index]}`, "s")));
});

void test("the example walks when W is held", async () => {
  const { page, errors } = await open("index.html");
  await page.waitForSelector("canvas");
  await page.keyboard.down("w");
  for (const steps of [6, 13]) {
    await page.waitForFunction(`Number(document.forms[0].steps.value) >= ${steps}`, undefined, { timeout: 120_000 });
    if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/three-${steps}.png` });
  }
  await page.uncheck("[name=lock]");
  await page.fill("[name='runtime.blend_in']", "0.2");
  await page.close();
  assert.deepEqual(errors, []);
});
