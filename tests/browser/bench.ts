// Measures the page. It prints figures and sets no limits.

import { readFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { siteFile, test } from "./fixtures";
import { EXPAND } from "./texts";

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

/** In the page: the milliseconds from the next key press until its verdict is in the DOM and laid out. */
function timeNextKeystroke(verdict: string): { time: Promise<number> } {
  const status = document.querySelector<HTMLElement>("[role=status]")!;
  const time = new Promise<number>((done) => {
    let pressed = 0;
    addEventListener("keydown", (event) => (pressed = event.timeStamp), { once: true, capture: true });
    const observer = new MutationObserver(() => {
      if (status.dataset.verdict !== verdict) return;
      observer.disconnect();
      document.body.getBoundingClientRect();
      done(performance.now() - pressed);
    });
    observer.observe(status, { attributeFilter: ["data-verdict"] });
  });
  return { time };
}

for (const lines of [200, 10_000]) {
  test(`keystroke to verdict at ${lines} lines`, async ({ pad, page }) => {
    await pad.open(vpTest(lines));
    await pad.before.press("ControlOrMeta+End");
    const times: number[] = [];
    for (let i = 0; i < WARM_UP + KEYSTROKES; i++) {
      const timer = await page.evaluateHandle(timeNextKeystroke, i % 2 ? "pass" : "fail");
      await page.keyboard.press(i % 2 ? "Backspace" : "7");
      times.push(await timer.evaluate(({ time }) => time));
      await page.waitForTimeout(80);
    }
    await pad.expectVerdict("pass");
    const sorted = times.slice(WARM_UP).toSorted((a, b) => a - b);
    const percentile = (p: number) => sorted[Math.ceil((sorted.length * p) / 100) - 1]!.toFixed(1);
    console.log(`${lines} lines: median ${percentile(50)} ms, 95th percentile ${percentile(95)} ms`);
  });
}

test("download before the first verdict", async ({ pad, context }) => {
  const files = new Set<string>();
  context.on("request", (request) => files.add(siteFile(request.url()).href));
  await pad.open();
  let total = 0;
  for (const file of files) {
    const size = gzipSync(await readFile(new URL(file)), { level: 9 }).length;
    console.log(`${(size / 1000).toFixed(0).padStart(6)} KB  ${file.split("/").pop()}`);
    total += size;
  }
  console.log(`${(total / 1000).toFixed(0).padStart(6)} KB  in all, gzipped`);
});
