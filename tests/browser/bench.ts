// Measures the page. It prints figures and sets no limits.

import { readFile, readdir } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import type { CDPSession, Page } from "@playwright/test";
import { type Pad, expect, siteFile, test } from "./fixtures";
import { EXPAND, INSTCOMBINE } from "./texts";

const WARM_UP = 10;
const KEYSTROKES = 100;

/** Ten lines a function, half of them directives. A digit typed at its end makes it fail. */
function vpTest(lines: number): string {
  const type = "<8 x i32>";
  const functions = Array.from(
    { length: lines / 10 },
    (_, i) => `define ${type} @f${i}(${type} %a, ${type} %b, <8 x i1> %m, i32 %n) {
; CHECK-LABEL: @f${i}(
; CHECK:       [[SUM:%.*]] = add ${type} %a, %b
; CHECK:       [[ON:%.*]] = and <8 x i1> {{%.*}}, %m
; CHECK-NEXT:  [[SAFE:%.*]] = select <8 x i1> [[ON]], ${type} %b,
; CHECK-NEXT:  sdiv ${type} [[SUM]], [[SAFE]]
  %s = call ${type} @llvm.vp.add.v8i32(${type} %a, ${type} %b, <8 x i1> %m, i32 %n)
  %q = call ${type} @llvm.vp.sdiv.v8i32(${type} %s, ${type} %b, <8 x i1> %m, i32 %n)
  ret ${type} %q
}`,
  );
  return `; RUN: ${EXPAND} < %s | FileCheck %s\n; CHECK: global i32 1{{$}}\n${functions.join("\n")}\n@typed = global i32 1`;
}

/** In the page: the milliseconds from the next key press until its verdict is laid out, and until it is painted. */
function timeNextKeystroke(verdict: string): { times: Promise<number[]> } {
  const status = document.querySelector<HTMLElement>("[role=status]")!;
  const times = new Promise<number[]>((done) => {
    let pressed = 0;
    addEventListener("keydown", (event) => (pressed = event.timeStamp), { once: true, capture: true });
    const observer = new MutationObserver(() => {
      if (status.dataset.verdict !== verdict) return;
      observer.disconnect();
      document.body.getBoundingClientRect();
      const laidOut = performance.now() - pressed;
      requestAnimationFrame(() => setTimeout(() => done([laidOut, performance.now() - pressed])));
    });
    observer.observe(status, { attributeFilter: ["data-verdict"] });
  });
  return { times };
}

function spread(times: number[]): string {
  const sorted = times.toSorted((a, b) => a - b);
  const percentile = (p: number) => sorted[Math.ceil((sorted.length * p) / 100) - 1]!.toFixed(1);
  return `median ${percentile(50)} ms, 95th percentile ${percentile(95)} ms, longest ${percentile(100)} ms`;
}

/** Opens a text at its end, and waits for what the page loads after its first verdict. */
async function openAtEnd(pad: Pad, text: string): Promise<void> {
  await pad.open(text);
  await pad.before.press("ControlOrMeta+End");
  await expect(pad.button(/Same meaning/)).not.toContainText("comparing", { timeout: 120_000 });
  await pad.page.waitForTimeout(1000);
}

/** Each keystroke changes the verdict. */
async function typeAndWait(page: Page, index: number): Promise<number[]> {
  const timer = await page.evaluateHandle(timeNextKeystroke, index % 2 ? "pass" : "fail");
  await page.keyboard.press(index % 2 ? "Backspace" : "7");
  return timer.evaluate(({ times }) => times).finally(() => timer.dispose());
}

/** The processor time of the page's main thread so far, less that spent on the benchmark's own commands. */
async function busyMs(devTools: CDPSession): Promise<number> {
  const { metrics } = await devTools.send("Performance.getMetrics");
  const seconds = (name: string) => metrics.find((metric) => metric.name === name)!.value;
  return 1000 * (seconds("TaskDuration") - seconds("DevToolsCommandDuration"));
}

async function timeKeystrokes(page: Page, name: string): Promise<void> {
  const devTools = await page.context().newCDPSession(page);
  await devTools.send("Performance.enable", { timeDomain: "threadTicks" });
  const times: number[][] = [];
  for (let i = 0; i < WARM_UP + KEYSTROKES; i++) {
    const before = await busyMs(devTools);
    times.push([...(await typeAndWait(page, i)), (await busyMs(devTools)) - before]);
    await page.waitForTimeout(80);
  }
  for (const [at, end] of ["verdict laid out", "verdict painted", "work on the main thread"].entries())
    console.log(`${name}, ${end}: ${spread(times.slice(WARM_UP).map((each) => each[at]!))}`);
}

for (const lines of [200, 10_000]) {
  test(`keystroke to verdict at ${lines} lines`, async ({ pad, page }) => {
    await openAtEnd(pad, vpTest(lines));
    await timeKeystrokes(page, `${lines} lines`);
  });
}

test("keystroke to verdict with LLVM in the page, and a second visit", async ({ pad, page }) => {
  const [runLine, ...body] = INSTCOMBINE.split("\n");
  const functions = Array.from({ length: 33 }, (_, i) => body.join("\n").replace("@f", `@f${i}`));
  const text = `${runLine}\n; CHECK: global i32 1{{$}}\n${functions.join("\n")}\n@typed = global i32 1`;
  await pad.open(text);
  await pad.button(/^Load LLVM/).click();
  await pad.expectVerdict("pass");
  await openAtEnd(pad, text);
  await timeKeystrokes(page, "InstCombine, an edit of the IR");
  await openAtEnd(pad, `${text}\n; CHECK: ret`);
  await timeKeystrokes(page, "InstCombine, an edit of a directive");

  const visits = [];
  for (let i = 0; i < 5; i++) {
    await pad.open(text);
    visits.push(await (await page.waitForFunction(() => document.querySelector("[data-verdict=pass]") && performance.now())).jsonValue());
  }
  console.log(`A later visit, to LLVM's verdict: ${spread(visits as number[])}`);
});

/** A division for each of 4,000 rounds keeps the refinement check busy until its budget is spent. */
const LONG_SEARCH = `define <4 x i32> @f(<4 x i32> %a, <4 x i1> %m, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %q = call <4 x i32> @llvm.vp.udiv(<4 x i32> %a, <4 x i32> splat (i32 3), <4 x i1> %m, i32 %n)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 4000
  br i1 %done, label %exit, label %loop
exit:
  ret <4 x i32> %q
}
; `;

// The pauses vary, so that keys fall on every stage of the work that a pause starts.
for (const [name, text] of [["in 100,000 lines", `${vpTest(100_000)} ; `], ["beside the refinement check", LONG_SEARCH]]) {
  test(`typing ${name}`, async ({ pad, page }) => {
    await openAtEnd(pad, text!);
    const delays = await page.evaluateHandle(() => {
      const all: number[] = [];
      const time = ({ timeStamp }: Event) => requestAnimationFrame(() => setTimeout(() => all.push(performance.now() - timeStamp)));
      addEventListener("keydown", time, { capture: true });
      return all;
    });
    for (let i = 0; i < KEYSTROKES; i++) {
      await page.keyboard.press("x");
      await page.waitForTimeout(i % 4 ? 100 : 300 + i * 20);
    }
    console.log(`Key to painted character ${name}: ${spread(await delays.jsonValue())}`);
  });
}

/** In the page or a worker: the size of a Wasm module's memory. Starting a module again only returns its exports. */
async function wasmBytes(script: string): Promise<number> {
  return (await (await import(script)).default()).memory.buffer.byteLength;
}

test("memory over 2,000 edits", async ({ pad, page, context }) => {
  await openAtEnd(pad, vpTest(200));
  const devTools = await context.newCDPSession(page);
  const script = (name: string) => new URL(name, page.workers()[0]!.url()).href;
  for (let i = 1; i <= 2200; i++) {
    await typeAndWait(page, i - 1);
    if (i % 1000 !== 200) continue;
    await devTools.send("HeapProfiler.collectGarbage");
    const [{ usedSize }, { nodes }] = [await devTools.send("Runtime.getHeapUsage"), await devTools.send("Memory.getDOMCounters")];
    const wasm = [await page.evaluate(wasmBytes, script("irpad-web.js")), await page.workers()[0]!.evaluate(wasmBytes, script("full-engine.js"))];
    const [heap, inPage, inWorker] = [usedSize, ...wasm].map((bytes) => (bytes / 1e6).toFixed(1));
    console.log(`After ${i} edits: ${heap} MB of heap, ${nodes} nodes, ${inPage} MB in the page's Wasm, ${inWorker} MB in the engine's`);
  }
});

// The engine is held back until the page has asked for all that it will. Nothing asked for after that is delivered.
test("download before the first verdict", async ({ pad, page, context }) => {
  const files = new Set<string>();
  let isClosed = false;
  await context.route(/^http:/, async (route) => {
    if (isClosed) return;
    files.add(siteFile(route.request().url()).href);
    if (route.request().url().endsWith("small-engine_bg.wasm.xz")) await page.waitForTimeout(2000).then(() => (isClosed = true));
    await route.continue();
  });
  await pad.open();
  await pad.expectVerdict("pass");
  let total = 0;
  for (const file of files) {
    const size = gzipSync(await readFile(new URL(file)), { level: 9 }).length;
    console.log(`${(size / 1000).toFixed(0).padStart(6)} KB  ${file.split("/").pop()}`);
    total += size;
  }
  console.log(`${(total / 1000).toFixed(0).padStart(6)} KB  in all, gzipped`);
});

/** Rewrites that InstCombine makes, each too wide for the search to settle. */
const REWRITES = [
  ["%t = mul i32 %a, N\n  %r = add i32 %t, %a", "%t = add i32 N, 1\n  %r = mul i32 %a, %t"],
  ["%t = xor i32 %a, -1\n  %r = add i32 %t, N", "%t = sub i32 N, 1\n  %r = sub i32 %t, %a"],
  ["%t = and i32 %a, N\n  %r = xor i32 %t, %a", "%t = xor i32 N, -1\n  %r = and i32 %a, %t"],
  ["%t = icmp slt i32 %a, N\n  %r = select i1 %t, i32 %a, i32 N", "%r = call i32 @llvm.smin(i32 %a, i32 N)"],
];

const define = (body: string, side: number) => `define i32 @${side ? "tgt" : "src"}(i32 %a) {\n  ${body}\n  ret i32 %r\n}\n`;
const PAIRS = [3, 7, 15, 31, 63].flatMap((n) => REWRITES.map((sides) => sides.map(define).join("").replaceAll(" N", ` ${n}`)));

/** With `IRPAD_PAIRS`, the texts in that folder, each of which has a `@src` and a `@tgt`. */
async function pairsToTime(): Promise<string[]> {
  const folder = process.env.IRPAD_PAIRS;
  return folder ? Promise.all((await readdir(folder)).map((name) => readFile(`${folder}/${name}`, "utf8"))) : PAIRS.slice(1);
}

/** The time from the drop of a text until `selector` has `words`. */
async function timeOpening(page: Page, text: string, selector: string, words: string): Promise<number> {
  const time = async ([text, selector, words]: string[]) => {
    const shows = () => document.querySelector(selector!)?.textContent?.includes(words!);
    const tick = () => new Promise((done) => setTimeout(done, 2));
    const [files, input] = [new DataTransfer(), document.querySelector<HTMLInputElement>(".before [type=file]")!];
    files.items.add(new File([text!], "opened.ll"));
    const start = performance.now();
    Object.assign(input, { files: files.files }).dispatchEvent(new Event("change", { bubbles: true }));
    while (shows() && performance.now() < start + 2000) await tick();
    while (!shows() && performance.now() < start + 20_000) await tick();
    return performance.now() - start;
  };
  return page.evaluate(time, [text, selector, words]);
}

test("a proof", async ({ pad, page }) => {
  await pad.open(PAIRS[0]);
  await pad.button(/^Prove/).click();
  await expect(pad.button(/Same meaning/)).toContainText("proved", { timeout: 120_000 });
  const times = [];
  for (const text of await pairsToTime()) times.push(await timeOpening(page, text, ".refinement", "proved"));
  console.log(`From opening a pair to "proved": ${spread(times)}`);
});

test("a long log", async ({ pad, page }) => {
  const failure = `${"*".repeat(20)} TEST 'LLVM :: a.ll' FAILED ${"*".repeat(20)}\nExit Code: 1\n${"*".repeat(20)}\n`;
  for (const megabytes of [10, 100]) {
    await pad.open(PAIRS[0]);
    const text = "PASS: LLVM :: Transforms/Example/test.ll (1 of 2)\n".repeat(megabytes * 20_000) + failure;
    console.log(`From opening a log of ${megabytes} MB to its failures: ${(await timeOpening(page, text, ".work", "Failures")).toFixed(0)} ms`);
  }
});
