import { AxeBuilder } from "@axe-core/playwright";
import type { Locator } from "@playwright/test";
import { type Pad, expect, fragment, test } from "./fixtures";

const divide = (name: string) => `define <4 x i8> @${name}(<4 x i8> %a, <4 x i8> %b, <4 x i1> %mask, i32 %evl) {
  %1 = call <4 x i8> @llvm.vp.sdiv(<4 x i8> %a, <4 x i8> %b, <4 x i1> %mask, i32 %evl)
  %2 = add <4 x i8> %1, %a
  %unused = mul <4 x i8> %a, %a
  ret <4 x i8> %2
}
`;

const RUN = "; RUN: opt -S -passes=expand-vp,dce < %s";
const DIVIDE = `${RUN}\n${divide("f")}`;
const LONG = `${RUN}\n${Array.from({ length: 60 }, (_, index) => divide(`f${index}`)).join("")}`;

const SLOT = `; RUN: opt -S -passes=mem2reg < %s | FileCheck %s
; CHECK: load i8
; CHECK-SAME: !note
; CHECK: !{!"second"}
define i8 @f(ptr noundef %p) #0 {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %q = load ptr, ptr %slot
  %v = load i8, ptr %q, !note !0
  ret i8 %v
}
attributes #0 = { nounwind }
!0 = !{!"first", !1}
!1 = !{!"second"}
`;

const line = (pane: Locator, text: string) => pane.locator(".cm-line", { hasText: text }).first();
const lit = (pane: Locator) => pane.locator(".line-linked");
const reasons = (pad: Pad, pane: string) => pad.page.locator(`.${pane} .reason`);
const scroller = (pad: Pad, pane: string) => pad.page.locator(`.pane.${pane} .cm-scroller`);

/** Links take a second worker and the full engine. */
async function openLinked(pad: Pad, text: string): Promise<void> {
  await pad.page.goto("about:blank");
  await pad.page.goto(pad.site + fragment(text));
  await expect(pad.page.locator(".sync")).toBeEnabled({ timeout: 50_000 });
}

/** The numbers of the functions whose headers are in sight. */
function functionsInSight(pad: Pad, pane: string): Promise<number[]> {
  return scroller(pad, pane).evaluate((element) => {
    const { top, bottom } = element.getBoundingClientRect();
    const lines = [...element.querySelectorAll(".cm-line")];
    const shown = lines.filter((one) => one.getBoundingClientRect().bottom > top && one.getBoundingClientRect().top < bottom);
    return shown.flatMap(({ textContent }) => /@f(\d+)/.exec(textContent)?.[1] ?? []).map(Number);
  });
}

test("pointing lights what a line became, with the reasons, and where a line came from", async ({ pad }) => {
  await openLinked(pad, DIVIDE);
  await line(pad.before, "vp.sdiv").hover();
  await expect(lit(pad.after)).toHaveText([/insertelement/, /shufflevector/, /icmp/, /select/, /select/, /sdiv/]);
  await expect(reasons(pad, "after")).toContainText(["EVL turned into a mask", "safe divisor (expand-vp)"]);

  await line(pad.before, "%unused").hover();
  await expect(reasons(pad, "before")).toHaveText(["removed by dce: unused, and without effect"]);
  await expect(lit(pad.after)).toHaveCount(0);

  await line(pad.after, "icmp").hover();
  await expect(lit(pad.before)).toHaveText([/vp.sdiv/]);
  await line(pad.after, "define").hover();
  await expect(lit(pad.before)).toHaveText([/define/]);
  await pad.status.hover();
  await expect(lit(pad.before)).toHaveCount(0);
});

test("the cursor links too, is announced, and follows an edit", async ({ pad, page }) => {
  await openLinked(pad, DIVIDE);
  await pad.before.press("ArrowDown");
  await expect(lit(pad.after)).toHaveText([/define/]);
  await pad.before.press("End");
  await pad.before.press("ArrowRight");
  await expect(page.locator(".before .cm-announced")).toContainText("Became 6 lines");
  await page.keyboard.insertText("  %new = call i8 @llvm.ctpop.i8(i8 1)\n");
  await pad.before.press("ArrowLeft");
  await expect(reasons(pad, "before")).toHaveText([/removed by dce/]);
});

test("a renumbered line is not tinted", async ({ pad }) => {
  await openLinked(pad, DIVIDE);
  await expect(pad.after.locator(".legend")).toHaveText("6 changed");
  await expect(line(pad.after, "%5 = add")).not.toHaveClass(/line-changed/);
  await expect(line(pad.after, "%4 = sdiv")).toHaveClass(/line-changed/);
});

test("output without origins has a diff, and links by its structure", async ({ pad }) => {
  await pad.open(DIVIDE.replace("< %s", "< %s | opt -S -passes=instnamer"));
  await pad.button("Diff").click();
  await expect(pad.after.locator(".line-removed", { hasText: "vp.sdiv" })).toBeVisible();
  await expect(pad.button("Scroll together")).toBeEnabled();
  await line(pad.before, "  ret ").hover();
  await expect(pad.after.locator(".line-linked")).toContainText("ret ");
});

test("the panes scroll together, from either side, until that is switched off", async ({ pad, page }) => {
  await openLinked(pad, LONG);
  const overlap = async () => {
    const [before, after] = [await functionsInSight(pad, "before"), await functionsInSight(pad, "after")];
    return before.filter((number) => after.includes(number));
  };
  await pad.before.hover({ position: { x: 99, y: 99 } });
  await page.mouse.wheel(0, 3000);
  await expect.poll(async () => (await overlap())[0]).toBeGreaterThan(15);
  await scroller(pad, "after").hover();
  await page.mouse.wheel(0, -100_000);
  await expect.poll(() => scroller(pad, "before").evaluate(({ scrollTop }) => scrollTop)).toBe(0);

  await pad.before.press("ControlOrMeta+End");
  await pad.before.press("ArrowUp");
  await pad.before.press("ArrowUp");
  await expect.poll(overlap).toContain(59);

  await pad.button("Scroll together").click();
  await scroller(pad, "after").hover();
  await page.mouse.wheel(0, -100_000);
  await expect.poll(() => functionsInSight(pad, "after")).toContain(0);
  expect(await functionsInSight(pad, "before")).toContain(59);
  await openLinked(pad, DIVIDE);
  await expect(pad.button("Scroll together")).toHaveAttribute("aria-pressed", "false");
});

test("scrolling to a selected check moves each pane to its own place", async ({ pad, page }) => {
  await openLinked(pad, LONG.replace(RUN, `${RUN} | FileCheck %s\n; CHECK: @f50(`));
  await scroller(pad, "after").hover();
  await page.mouse.wheel(0, 2000);
  await expect.poll(() => functionsInSight(pad, "before")).not.toContain(0);
  await pad.check("@f50").click();
  await expect.poll(() => functionsInSight(pad, "after")).toContain(50);
  await expect(line(pad.before, "CHECK")).toBeInViewport();
});

test("the diff shows removed lines in place, and a link keeps it", async ({ pad, stranger }) => {
  await openLinked(pad, SLOT);
  await pad.button("Diff").click();
  await expect(pad.after.locator(".line-removed, .line-changed")).toHaveText([/alloca/, /store/, /load ptr/, /ptr %q/, /ptr %p/]);
  await expect(pad.after.locator(".lost")).toHaveText(["%q"]);
  await expect(pad.after.locator(".gained")).toHaveText(["%p"]);
  await stranger.page.goto(await pad.share());
  await expect(stranger.after.locator(".line-removed")).toHaveCount(4);
  await stranger.button("Diff").click();
  await expect(stranger.after.locator(".line-removed")).toHaveCount(0);
});

test("hidden metadata comes back for the check or the search that matches in it", async ({ pad, page }) => {
  await openLinked(pad, SLOT);
  await pad.button("Hide metadata and attributes").click();
  const lines = pad.after.locator(".cm-line", { hasText: /^(define|  %|attributes|!|; F)/ });
  await expect(lines).toHaveText(["define i8 @f(ptr %p) {", "  %v = load i8, ptr %p, align 1"]);
  await expect(pad.after.locator(".fold-note")).toHaveText(["4 lines hidden"]);
  await pad.expectVerdict("pass");

  await pad.check("!note").click();
  await expect(pad.after.locator(".match")).toHaveText("!note");
  await pad.check("second").click();
  await expect(lines).toHaveText([/define/, /align 1$/, '!1 = !{!"second"}']);
  await expect(pad.after.locator(".cm-lineNumbers")).toContainText("13");

  await page.getByLabel("Output", { exact: true }).press("ControlOrMeta+f");
  await page.keyboard.type("noundef");
  await page.keyboard.press("Enter");
  await expect(lines.first()).toHaveText("define i8 @f(ptr noundef %p) #0 {");
});

test("steps go through the rules and the passes by key, and a link keeps the step", async ({ pad, page, stranger }) => {
  await pad.open(DIVIDE);
  await page.getByRole("tab", { name: "Steps" }).click();
  const [list, ir] = [page.getByRole("listbox", { name: "Steps" }), page.getByLabel("IR at this step")];
  const titles = [/Input/, /EVL turned into a mask vp.sdiv, line 3/, /EVL folded/, /safe divisor/, /all lanes/, /expand-vp adds 6/, /dce removes 1/];
  await expect(list.getByRole("option")).toHaveText(titles);

  for (let step = 0; step < 3; step++) await list.press("ArrowDown");
  await expect(ir.locator(".line-changed")).toHaveText([/select .* splat \(i8 1\)/]);
  await expect(line(ir, "call")).toBeVisible();
  await expect(page.locator(".step-caption")).toContainText("zero divisor");
  await list.press("PageDown");
  await expect(ir.locator(".line-changed")).toHaveCount(6);
  await pad.button("Next step").click();
  await expect(ir.locator(".line-removed")).toHaveText([/%unused/]);

  await stranger.page.goto(await pad.share());
  await expect(stranger.page.getByRole("option", { selected: true })).toContainText("dce");
  await stranger.replace(",dce", " ");
  await expect(stranger.page.getByRole("option", { selected: true })).toContainText("expand-vp");
  await stranger.replace("ret", "rot");
  await expect(stranger.page.getByRole("tabpanel")).toContainText("There are no steps");
});

test("a long list of steps comes a page at a time", async ({ pad, page }) => {
  await openLinked(pad, LONG);
  await page.getByRole("tab", { name: "Steps" }).click();
  const list = page.getByRole("listbox", { name: "Steps" });
  await expect(list.getByRole("option")).toHaveCount(200);
  await page.getByRole("slider", { name: "Step" }).fill("239");
  await expect(list.getByRole("option", { selected: true })).toHaveText("safe divisor vp.sdiv, line 357");
  await expect(page.getByLabel("IR at this step").locator(".line-changed")).toBeInViewport();
});

test("on a phone, After opens on what the cursor's line became", async ({ pad, page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await openLinked(pad, LONG);
  await pad.before.press("ControlOrMeta+End");
  await line(pad.before, "@f59").click();
  await page.getByRole("tab", { name: "After" }).click();
  await expect(lit(page.locator(".pane.after"))).toContainText("@f59");
  await expect(lit(page.locator(".pane.after"))).toBeInViewport();
});

for (const [colorScheme, width] of [["light", 1440], ["dark", 1440], ["light", 390]] as const) {
  test(`axe finds nothing wrong with the diff and the steps in ${colorScheme} at ${width}`, async ({ pad, page }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    await openLinked(pad, DIVIDE);
    await line(pad.before, "vp.sdiv").click();
    if (width < 720) await page.getByRole("tab", { name: "After" }).click();
    await pad.button("Diff").click();
    await page.getByRole("tab", { name: "Steps" }).click();
    await page.getByRole("option", { name: "expand-vp" }).click();
    await expect(page.getByLabel("IR at this step").locator(".line-removed")).toBeVisible();
    const { violations } = await new AxeBuilder({ page }).analyze();
    expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
  });
}
