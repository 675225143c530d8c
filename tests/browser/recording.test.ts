import { type Pad, expect, test } from "./fixtures";

const NEEDS_LLC = `; RUN: llc -O2 < %s | FileCheck %s
; CHECK-LABEL: seven:
; CHECK: li a0, 7
define i32 @seven() {
  ret i32 7
}`;
const ASSEMBLY = "seven:\r\n\tli\ta0, 7\r\n\tret\r\n";

async function record(pad: Pad, output: string): Promise<void> {
  await pad.paste(pad.page.getByLabel("Recorded output"), output);
}

test("pasted output is checked live, and survives a permalink", async ({ pad, stranger }) => {
  await pad.open(NEEDS_LLC);
  await pad.expectVerdict("unavailable", "1 not run");
  await expect(pad.after).toContainText("This line needs llc");
  await record(pad, ASSEMBLY);
  await pad.expectVerdict("pass", "1 passed");

  await stranger.page.goto(await pad.share());
  await stranger.expectVerdict("pass");
  await expect(pad.page.getByRole("dialog")).toContainText("holds the test and the recorded output of llc -O2 < %s");
  await expect(stranger.after).toContainText("Recorded output");
  await stranger.replace("a0, 7", "a1, 7");
  await stranger.expectVerdict("fail");
});

for (const [what, old, changed] of [
  ["input", "ret i32 7", "ret i32 8"],
  ["command", "-O2", "-O0"],
] as const) {
  test(`a recording is out of date once its ${what} changes, until it is replaced`, async ({ pad }) => {
    await pad.open(NEEDS_LLC);
    await record(pad, ASSEMBLY);
    await pad.expectVerdict("pass");
    await pad.replace(old, changed);
    await pad.expectVerdict("unavailable");
    await expect(pad.after).toContainText("out of date");
    await expect(pad.check("li a0")).toContainText("not reached");
    await record(pad, ASSEMBLY);
    await pad.expectVerdict("pass");
    await pad.button("Remove").click();
    await expect(pad.after).toContainText("This line needs llc");
    await pad.button("Undo").click();
    await pad.expectVerdict("pass");
  });
}

test("a dropped file is a recording, and the test need not be IR", async ({ pad, page }) => {
  await pad.open("// RUN: mlir-opt %s | FileCheck %s\n// CHECK: func.func @f\nfunc.func @f() { return }");
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["module {\n  func.func @f() {"], "out.mlir"));
    return transfer;
  });
  await pad.after.dispatchEvent("drop", { dataTransfer });
  await pad.expectVerdict("pass");
  await expect(pad.problems).toHaveCount(0);
});

test("typed output is a recording once it is confirmed", async ({ pad, page }) => {
  await pad.open(NEEDS_LLC);
  await page.getByLabel("Recorded output").fill(ASSEMBLY);
  await pad.button("Use this output").click();
  await pad.expectVerdict("pass");
});

test("recorded IR is compared with the input", async ({ pad }) => {
  await pad.open("; RUN: opt -S -passes=ipsccp %s | FileCheck %s\n; CHECK: ret i8 2\ndefine i8 @f() {\n%x = add i8 1, 1\nret i8 %x\n}");
  await record(pad, "define i8 @f() {\n  ret i8 2\n}\n");
  await pad.expectVerdict("pass");
  await expect(pad.after.locator(".line-changed")).toHaveText(["  ret i8 2"]);
});
