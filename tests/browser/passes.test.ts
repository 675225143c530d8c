import { readFileSync } from "node:fs";
import { type Pad, expect, test } from "./fixtures";
import { example } from "./texts";

/** All threads in the loop agree on `%found`, but they leave at different times, so the branch on it is divergent. */
const LATE_BRANCH = `; RUN: llc -mtriple=amdgcn < %s | FileCheck %s -check-prefix=ISA
; RUN: opt --amdgpu-annotate-uniform -S %s | FileCheck %s -check-prefix=TAGS
; RUN: opt --amdgpu-annotate-uniform --si-annotate-control-flow -S %s | FileCheck %s -check-prefix=MASKS
; ISA: s_and_saveexec_b64
; TAGS: br label %search, !amdgpu.uniform
; TAGS: br i1 %found, label %report, label %end{{$}}
; MASKS-LABEL: after:
; MASKS-NEXT: call void @llvm.amdgcn.end.cf.i64(
; MASKS-NEXT: call { i1, i64 } @llvm.amdgcn.if.i64(i1 %found)
target triple = "amdgcn-mesa-mesa3d"
define amdgpu_ps void @search(i32 %limit, ptr addrspace(1) inreg %out) {
entry:
  br label %search
search:
  %i = phi i32 [ 0, %entry ], [ %next, %search ]
  %next = add i32 %i, 1
  %found = icmp eq i32 %i, 7
  %stop = icmp uge i32 %i, %limit
  br i1 %stop, label %after, label %search
after:
  br i1 %found, label %report, label %end
report:
  store i32 1, ptr addrspace(1) %out
  br label %end
end:
  ret void
}
`;

const IRREDUCIBLE = `define void @f(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  br i1 %c, label %b, label %end
b:
  br label %a
end:
  ret void
}
`;

async function setPasses(pad: Pad, pipeline: string): Promise<void> {
  await pad.button(/^Passes/).click();
  const input = pad.page.getByRole("textbox", { name: "Pipeline" });
  await input.fill(pipeline);
  await input.press("Enter");
  await expect(pad.button(/^Passes/)).toContainText(pipeline);
}

// The editors draw only the lines in sight.
test.use({ viewport: { width: 1440, height: 1600 } });

test("the picker describes a pass, says how it differs from LLVM, and opens its example", async ({ pad, page }) => {
  await pad.open(IRREDUCIBLE);
  await pad.button(/^Passes/).click();
  await expect(pad.button(/^lower-switch/)).toContainText("Unlike LLVM");
  await pad.button("Open an example of si-annotate-control-flow").click();
  await expect(pad.after).toContainText("@llvm.amdgcn.if.i64");
  await pad.expectVerdict("pass", "2 passed");
  await expect(page.getByRole("option").filter({ hasText: "%Flow" }).first()).toBeVisible();
  await page.goBack();
  await expect(pad.before).toContainText("define void @f(i1 %c)");
});

test("a test of a divergent branch passes in the old spelling, beside a line for llc", async ({ pad }) => {
  await pad.open(LATE_BRANCH);
  await pad.expectVerdict("unavailable", "2 passed, 1 not run");
  await pad.button(/RUN 3/).click();
  await expect(pad.after).toContainText("@llvm.amdgcn.if.break.i64(i1 %stop");
  await expect(pad.button(/^Passes/)).toContainText("amdgpu-annotate-uniform,si-annotate-control-flow");
  await expect(pad.before.locator(".divergent-branch")).toHaveCount(2);

  await pad.replace("amdgpu_ps void @search(i32", "amdgpu_ps void @search(i32 inreg");
  await pad.expectVerdict("fail");
  await expect(pad.before.locator(".divergent-branch")).toHaveCount(0);
});

test("After shows what each printer prints", async ({ pad }) => {
  await pad.open(LATE_BRANCH.replaceAll(/^;.*\n/gm, ""));
  for (const [printer, printed] of [
    ["domtree", "[4] %report"],
    ["postdomtree", "[1]  <<exit node>>"],
    ["loops", "Loop at depth 1 containing: %search<header><latch><exiting>"],
    ["cycles", "depth=1: entries(search)"],
    ["uniformity", "DIVERGENT: i32 %limit"],
  ] as const) {
    await setPasses(pad, `print<${printer}>`);
    await expect(pad.after).toContainText(printed);
    await expect(pad.after).not.toContainText("define");
  }
});

test("clang's -O0 output gets the offer to remove optnone, and is then widened", async ({ pad, page }) => {
  const clang = readFileSync(new URL("../passes/predicate/Inputs/divide.ll", import.meta.url), "utf8");
  await pad.open(clang.replaceAll("noinline nounwind", "noinline nounwind optnone"));
  await setPasses(pad, "function(mem2reg,predicate<vf=4>)");
  await expect(page.getByText("because of the attribute optnone")).toBeVisible();
  await expect(pad.after).toContainText("alloca ptr");
  await pad.button("Remove optnone").click();
  await expect(pad.after).toContainText("@llvm.vp.sdiv.v4i32");
  await expect(page.getByText("because of the attribute optnone")).toBeHidden();
});

test("a loop that cannot be widened gets a remark with the reason", async ({ pad }) => {
  await pad.open(example("predicate-vf").replaceAll("noalias ", ""));
  await expect(pad.problems.filter({ hasText: "noalias" })).toBeVisible();
  await expect(pad.after).not.toContainText("@llvm.vp.");
});

test("an irreducible loop and a missing triple are explained", async ({ pad, page }) => {
  await pad.open(IRREDUCIBLE);
  await setPasses(pad, "structurizecfg");
  await expect(pad.problems.filter({ hasText: "irreducible" })).toBeVisible();
  await expect(pad.after).toContainText("Flow");
  await setPasses(pad, "predicate");
  await expect(pad.problems.filter({ hasText: "this branch stays" }).first()).toBeVisible();
  await setPasses(pad, "si-annotate-control-flow");
  await pad.expectVerdict("error");
  await expect(page.getByText("amdgcn").first()).toBeVisible();
});
