import { expect, test } from "./fixtures";
import { EXPAND, FUNCTION, PASSING } from "./texts";

test("the page opens on a working example, and asks no other host for anything", async ({ pad, page, site }) => {
  const requested: string[] = [];
  page.context().on("request", (request) => requested.push(request.url()));
  await pad.open();
  await pad.expectVerdict("pass", "1 passed");
  await expect(pad.after).toContainText("sdiv <4 x i32>");
  expect(requested.filter((url) => !url.startsWith(site) || url.includes("intrinsics/"))).toEqual([]);
});

test("an edit updates the output, and turns the right directive red", async ({ pad, page }) => {
  await pad.open(PASSING);
  await pad.expectVerdict("pass");
  await expect(pad.after.locator(".line-changed")).toHaveText([/select/, /sdiv/]);
  await pad.replace("vp.sdiv", "vp.urem");
  await pad.expectVerdict("fail", "1 failed");
  await expect(pad.after).toContainText("urem <2 x i8> %a");
  await expect(pad.check("select")).toContainText("matched");
  await expect(pad.check("sdiv")).toContainText("failed");
  await expect(pad.before.locator(".line-failed")).toHaveText("; CHECK-NEXT: sdiv <2 x i8> %a, [[SAFE]]");
  await expect(page.locator(".before .signs .is-fail")).toHaveCount(2);
  await page.keyboard.press("ControlOrMeta+z");
  await pad.expectVerdict("pass");
});

test("selecting a directive shows its match", async ({ pad }) => {
  await pad.open(PASSING);
  await pad.check("sdiv").click();
  await expect(pad.after.locator(".match")).toHaveText("sdiv <2 x i8> %a, %1");
  await pad.before.getByText("CHECK-LABEL").click();
  await expect(pad.after.locator(".match")).toHaveText("@f(");
});

test("a parse error is underlined, and the last good output stays as stale", async ({ pad }) => {
  await pad.open(PASSING);
  await pad.replace("ret <2 x i8> %q", "ret <2 x i8> %nowhere");
  await pad.expectVerdict("error");
  await expect(pad.before.locator(".underline-error")).toHaveText("%nowhere");
  await expect(pad.problems).toHaveText([/9:16.*%nowhere/]);
  await expect(pad.after).toContainText("stale");
  await expect(pad.after).toContainText("sdiv <2 x i8>");
  await expect(pad.check("sdiv")).toContainText("not reached");
  await pad.replace("%nowhere", "%q");
  await pad.expectVerdict("pass");
  await expect(pad.after).not.toContainText("stale");
});

test("each RUN line has its own verdict, and a link opens on the first failure", async ({ pad }) => {
  await pad.open(`; RUN: ${EXPAND} %s | FileCheck %s --check-prefix=A
; RUN: opt -S %s | FileCheck %s --check-prefix=A
; RUN: opt -S -passes=loop-vectorize %s | FileCheck %s --check-prefix=A
; A: select
${FUNCTION}`);
  await pad.expectVerdict("fail", "1 passed, 1 failed, 1 not run");
  await expect(pad.button("RUN 2")).toHaveAttribute("aria-pressed", "true");
  await pad.button("RUN 3").click();
  await expect(pad.after).toContainText("needs the pass loop-vectorize");
  await expect(pad.check("select")).toContainText("not reached");
  await pad.button("RUN 1").click();
  await expect(pad.check("select")).toContainText("matched");
});

test("the pass picker inserts a RUN line, then edits it", async ({ pad, page }) => {
  await pad.open(FUNCTION);
  await pad.button("Passes").click();
  await pad.button(/^pre-isel-intrinsic-lowering as LLVM 22/).click();
  await expect.poll(() => pad.text()).toMatch(/^; RUN: opt -S -passes=pre-isel-intrinsic-lowering /);
  await pad.expectVerdict("no-checks");
  await pad.button("Passes").click();
  await page.getByLabel("Pipeline", { exact: true }).fill("verify");
  await page.keyboard.press("Enter");
  await expect.poll(() => pad.text()).toMatch(/^; RUN: opt -S -passes=verify [^\n]*\n+define/);
  await expect(pad.after).toContainText("%q = call");
});

test("a pipeline that is being typed survives the arrival of the list of passes", async ({ pad, page }) => {
  const release = await pad.holdFullEngine();
  await pad.open(FUNCTION);
  await pad.button("Passes").click();
  const [input, listed] = [page.getByLabel("Pipeline", { exact: true }), pad.button(/^mem2reg as LLVM 22/)];
  await input.fill("dce,");
  await expect(listed).toBeHidden();
  release();
  await expect(listed).toBeVisible();
  await expect(input).toHaveValue("dce,");
  await expect(input).toBeFocused();
});

test("when the target keeps the calls, the page says why and offers to expand anyway", async ({ pad }) => {
  await pad.open(PASSING.replace("< %s", "-mtriple=riscv64 -mattr=+v < %s"));
  await pad.expectVerdict("fail");
  await expect(pad.after).toContainText(/RISC-V|riscv/);
  await pad.button("Expand anyway").click();
  await pad.expectVerdict("pass");
});

test("a target's intrinsics are fetched when a test names one", async ({ pad }) => {
  await pad.open(`; RUN: opt -S %s | FileCheck %s
; CHECK: declare {{.*}}i32 @llvm.amdgcn.workitem.id.x() #0
define i32 @f() {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  ret i32 %id
}`);
  await pad.expectVerdict("pass");
});

test("markup in a test stays text", async ({ pad, page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  await pad.open(`; RUN: echo '${markup}' | FileCheck %s\n; CHECK: ${markup}!`);
  await pad.expectVerdict("fail");
  await expect(pad.explanation).toContainText(markup);
  await expect(page.locator("img[src=x]")).toHaveCount(0);
});

test("a file in UTF-16 with CRLF opens as the clean one does", async ({ pad, page }) => {
  await pad.open("");
  const buffer = Buffer.from(`\uFEFF${PASSING.replaceAll("\n", "\r\n")}`, "utf16le");
  await page.locator(".before input[type=file]").setInputFiles({ name: "a.ll", mimeType: "text/plain", buffer });
  await pad.expectVerdict("pass");
  expect(await pad.text()).toBe(PASSING);
});
