// Logs, dumps and other tools' IR, the outline, and Reduce.

import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { type Pad, expect, test } from "./fixtures";
import { PASSING } from "./texts";

const ADD = "define i8 @f(i8 %a) {\n  %r = add i8 %a, 1\n  ret i8 %r\n}\n";
const TEST = `; RUN: opt -S -passes=dce %s | FileCheck %s\n; CHECK: add\n${ADD}`;

const LOG = `Step 4 (check) failure: test (failure)
******************** TEST 'Demo :: a.ll' FAILED ********************
# RUN: at line 1
opt -S -passes=dce /t/a.ll | FileCheck /t/a.ll
# executed command: FileCheck /t/a.ll
# | /t/a.ll:2:10: error: CHECK: expected string not found in input
# | ; CHECK: add
# | <<<<<<
# |     1:  %r = sub i8 %a, -1\x20
# | >>>>>>
# error: command failed with exit status: 1
********************
******************** TEST 'Demo :: slow.c' FAILED ********************
Timeout: Reached timeout of 100 seconds
# executed command: ./slow
# error: command failed with exit status: -9
********************
FAILED: lib.a
ar qc lib.a a.o
ar: No space left on device
ninja: build stopped
Stack dump:
0.\tProgram arguments: bin/opt -S -passes=gvn a.ll
1.\tRunning pass "gvn" on function "f"
`;

const dump = (pass: string, text: string) => `; *** IR Dump After ${pass} on f ***\n${text}`;

function openFile(page: Page, bytes: Buffer): Promise<void> {
  return page.locator(".before [type=file]").setInputFiles({ name: "file", mimeType: "text/plain", buffer: bytes });
}

async function expectAccessible({ page }: Pad): Promise<void> {
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
}

test("a log opens as its failures, and with its test the checks are live on its output", async ({ pad, page }) => {
  await pad.open("");
  await pad.paste(pad.before, LOG.replaceAll(/^/gm, "2026-03-01T10:00:00.1234567Z \x1b[0m").replaceAll("\n", "\r\n"));
  await pad.expectVerdict("no-checks", "Log: 2 tests failed, 1 command crashed, 1 command failed");
  const failures = page.getByLabel("Failures");
  for (const [row, detail] of [["slow.c", "timed out after 100 s"], ["No space", "ar qc lib.a"], ["gvn", "; RUN: opt -S -passes=gvn %s"], ["a.ll", "sub i8 %a, -1"]]) {
    await failures.getByRole("button", { name: row }).click();
    await expect(page.locator(".failure")).toContainText(detail!);
  }
  await expectAccessible(pad);
  await failures.getByLabel("The test").fill(TEST);
  await pad.expectVerdict("fail");
  await pad.replace("CHECK: add", "CHECK: sub");
  await pad.expectVerdict("pass");
});

test("a log that is too large for a test opens as its failures alone", async ({ pad, page }) => {
  await pad.open("");
  await openFile(page, Buffer.from("PASS: Demo :: b.ll (1 of 2)\n".repeat(1_300_000) + LOG.replace("1:  %r", "7:  %r")));
  await expect(page.locator(".pasted")).toContainText("Kept only the failures");
  await expect(page.locator(".failure")).toContainText("leaves lines out");
});

test("a dump opens in Steps, with a diff, a graph, a badge and a test for each", async ({ pad, page }) => {
  const machine = (code: string) => `# *** IR Dump After Peephole (peephole-opt) ***:\n# Machine code for function f: IsSSA\nbb.0:\n  ${code}\n`;
  await pad.open("");
  await openFile(page, Buffer.from([dump("A", ADD), dump("B", ADD), dump("C", ADD), dump("GVNPass", ADD.replace("add", "mul")), machine("INC"), machine("DEC")].join("")));
  const steps = page.getByRole("region", { name: "Steps" });
  await expect(steps.locator(".line-changed")).toHaveText("  %r = mul i8 %a, 1");
  await expect(pad.button(/Same meaning/)).toContainText("? counterexample");
  await page.getByRole("tab", { name: "Graph" }).click();
  await expect(page.locator("#blocks-after")).toContainText("mul");
  await expectAccessible(pad);
  await steps.getByRole("option", { name: "2 passes changed nothing" }).click();
  await steps.getByRole("option", { name: "Peephole" }).last().click();
  await expect(steps.locator(".line-removed")).toContainText("INC");
  await steps.getByRole("option", { name: "GVNPass" }).click();
  await pad.button("Make a test of this step").click();
  await expect(pad.before).toContainText("; RUN: opt -S -passes=gvn < %s");
});

test("IR that is not quite a module is mended at once, and can be kept as pasted", async ({ pad, page }) => {
  await pad.open("");
  for (const [text, note, verdict] of [
    ["define void @f() #0 !dbg !1 {\n  call void @g(i8 1)\n  ret void\n}", "wrote 1 missing declaration", "no-checks"],
    [ADD.replace("@f", "@S::f(int) const"), "1 demangled name", "no-checks"],
    [`Raw\nBlame\n${TEST.replaceAll("\n", "\n|\n")}`, "out of the page around it", "pass"],
    [`${ADD}=>\n${ADD}`, "Alive2's own notation", "error"],
    [" define i8 @f() {\n-  ret i8 0\n+  ret i8 1\n }", "new side in After", "no-checks"],
    [`\`\`\`llvm\n${TEST}\`\`\``, "Markdown fence", "pass"],
  ]) {
    await pad.paste(pad.before, text!);
    await expect(page.locator(".pasted")).toContainText(note!);
    await pad.expectVerdict(verdict!);
  }
  await pad.button("Keep as pasted").click();
  await expect(pad.before).toContainText("```llvm");
  await pad.expectVerdict("error");
});

test("bitcode asks for LLVM, which says if it is damaged", async ({ pad, page }) => {
  await pad.open("");
  await openFile(page, Buffer.from("4243c0de35140000", "hex"));
  await pad.button(/^Load LLVM/).click();
  await expect(page.locator(".pasted")).toContainText("finds this bitcode damaged");
});

test("the outline finds a function by either name, and one switch hides metadata in both panes", async ({ pad, page }) => {
  await pad.open(`${PASSING}${"\n".repeat(80)}define void @_ZN3geo4areaEi() {\n  ret void, !note !0\n}\n!0 = !{}\n`);
  await pad.button("Functions").click();
  const options = page.getByRole("dialog").getByRole("option");
  await expect(options).toHaveText([/@f.*changed.*matched/, /geo::area\(int\)/]);
  await expectAccessible(pad);
  await page.keyboard.type("_zn3geo");
  await expect(options).toHaveCount(1);
  await page.keyboard.press("Enter");
  await expect(pad.before.getByText("!note")).toBeInViewport();
  await pad.button("Hide metadata and attributes").click();
  for (const pane of [pad.before, pad.after]) await expect(pane).not.toContainText("!note");
  await expect.poll(() => pad.linked().text).toContain("!note !0");
});

test("Reduce opens the core of a failure as a new draft", async ({ pad, page }) => {
  await pad.open(`${TEST.replace("CHECK: add", "CHECK: add nsw i8")}${ADD.replace("@f", "@g").replace("add", "mul")}`);
  await pad.button("Reduce").click();
  await expect(page.locator(".toast")).toContainText("Reduced from 10 lines");
  await expect(pad.before).not.toContainText("@g");
  await pad.expectVerdict("fail");
});
