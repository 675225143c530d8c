// Long chains, many uses, deep nesting and a huge array fit in Wasm's stack and memory.

import { test } from "./fixtures";

const lines = (count: number, line: (index: number) => string) => Array.from({ length: count }, (_, index) => line(index)).join("\n");

/** Each case's name, the last that it prints, and its IR. */
const CASES = [
  [
    "a huge array and deep nesting",
    "[4000000000 x i64] zeroinitializer",
    `@deep = global ${"ptr getelementptr (i8, ".repeat(250)}ptr @zeros${", i64 1)".repeat(250)}
@zeros = global [4000000000 x i64] zeroinitializer`,
  ],
  ["100,000 uses", "%v99999 = add", `define void @f(i8 %x) {\n${lines(100_000, (n) => `%v${n} = add i8 %x, 1`)}\nret void\n}`],
  ["200,000 metadata nodes", "!200000 = !{}", `!all = !{!0}\n${lines(200_000, (n) => `!${n} = !{!${n + 1}}`)}\n!200000 = !{}`],
  ["200,000 blocks", "b200000:", `define void @f() {\n${lines(200_000, (n) => `b${n}: br label %b${n + 1}`)}\nb200000: ret void\n}`],
] as const;

for (const [name, expected, ir] of CASES) {
  test(`a test with ${name} passes`, async ({ pad, page }) => {
    const buffer = Buffer.from(`; RUN: opt -S -passes=expand-vp %s | FileCheck %s\n; CHECK: ${expected}\n${ir}\n`);
    await pad.open("; RUN: false");
    await pad.expectVerdict("error");
    await page.locator(".before input[type=file]").setInputFiles({ name: "large.ll", mimeType: "text/plain", buffer });
    await pad.expectVerdict("pass");
  });
}

test("a link to a test too long to run on each keystroke gets its first verdict", async ({ pad }) => {
  await pad.open(`; RUN: opt -S %s\n${lines(50_000, () => "; a comment that is there to make the test long")}`);
  await pad.expectVerdict("no-checks");
});
