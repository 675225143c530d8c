import { test } from "./fixtures";

const lines = (count: number, line: (index: number) => string) => Array.from({ length: count }, (_, index) => line(index)).join("\n");

test("long chains, many uses, deep nesting and a huge array fit in Wasm's stack", async ({ pad }) => {
  test.slow();
  const text = `; RUN: opt -S -passes=expand-vp %s | FileCheck %s
; CHECK: [4000000000 x i64] zeroinitializer
; CHECK: b200000:
; CHECK: %v99999 = add
; CHECK: !200000 = !{}
@zeros = global [4000000000 x i64] zeroinitializer
@deep = global ${"ptr getelementptr (i8, ".repeat(250)}ptr @zeros${", i64 1)".repeat(250)}
define void @f(i8 %x) {
${lines(200_000, (index) => `b${index}: br label %b${index + 1}`)}
b200000:
${lines(100_000, (index) => `%v${index} = add i8 %x, 1`)}
ret void
}
!all = !{!0}
${lines(200_000, (index) => `!${index} = !{!${index + 1}}`)}
!200000 = !{}
`;
  await pad.open();
  await pad.page.locator(".before input[type=file]").setInputFiles({ name: "large.ll", mimeType: "text/plain", buffer: Buffer.from(text) });
  await pad.check("b200000:").waitFor({ timeout: 120_000 });
  await pad.expectVerdict("pass");
});
