// Hover, completion, navigation, edits and folding.

import { AxeBuilder } from "@axe-core/playwright";
import type { Locator } from "@playwright/test";
import { type Pad, expect, test } from "./fixtures";

const TEXT = `; RUN: opt -S -passes=expand-vp %s | FileCheck %s --check-prefix=RV
; é😀 makes bytes and UTF-16 units differ.
define <4 x i32> @f(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m, i32 %evl) {
; RV-LABEL: @f(
; RV: %sum = add nsw <4 x i32> [[A:%.*]],
entry:
  %sum = add nsw <4 x i32> %a, %b
  ; here
  br label %exit
exit:
  ret <4 x i32> %sum
}
`;

/** The features arrive after the first verdict. */
async function open(pad: Pad, text = TEXT): Promise<void> {
  await pad.open(text);
  await expect(pad.page.locator(".before .folds")).toBeAttached();
}

function word(pane: Locator, line: string, text: string): Locator {
  return pane.locator(".cm-line", { hasText: line }).last().getByText(text, { exact: true }).first();
}

/** Types in the place of the comment `; here`. */
async function type(pad: Pad, typed: string): Promise<void> {
  await pad.replace("; here", " ");
  await pad.page.keyboard.press("Backspace");
  await pad.page.keyboard.type(typed);
}

const options = (pad: Pad) => pad.page.getByRole("listbox", { name: "Completions" }).locator(".cm-completionLabel");

test("hover explains values, flags, directives and passes, in both panes", async ({ pad, page }) => {
  await open(pad);
  const card = page.locator(".explained");
  await word(pad.before, "ret", "%sum").hover();
  await expect(card).toContainText("<4 x i32> %sum");
  await expect(card.locator("pre")).toHaveText("%sum = add nsw <4 x i32> %a, %b");
  await word(pad.before, "RV-LABEL", "RV-LABEL:").hover();
  await expect(card.getByRole("link", { name: "FileCheck" })).toHaveAttribute("href", /#the-check-label-directive$/);
  await word(pad.after, "add nsw", "nsw").hover();
  await expect(card).toContainText("No signed wrap");
  await expect(card.getByRole("link", { name: "LangRef" })).toHaveAttribute("href", /LangRef.html#add-instruction$/);
});

test("a key opens the hover, together with a variable's value, and reaches its link", async ({ pad, page }) => {
  await open(pad);
  await word(pad.before, "RV:", "[[A:%.*]]").click();
  await page.keyboard.press("ControlOrMeta+i");
  await expect(page.locator(".cm-tooltip-hover")).toContainText(/A = %a.*keeps what it matched|keeps what it matched.*A = %a/);
  await page.keyboard.press("ControlOrMeta+i");
  await expect(page.locator(".explained a")).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(page.locator(".cm-tooltip-hover")).toBeHidden();
  await expect(pad.before).toBeFocused();
});

test("completing an intrinsic gives a valid call with tab stops, in one undo step", async ({ pad, page }) => {
  await open(pad);
  await type(pad, "%q = call <4 x i32> @vp.sdiv");
  await expect(options(pad)).toHaveText(["@llvm.vp.sdiv"]);
  await page.keyboard.press("Tab");
  await expect(pad.before).toContainText("@llvm.vp.sdiv.v4i32(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m, i32 %evl)");
  await pad.expectVerdict("pass");
  await page.keyboard.press("ControlOrMeta+z");
  expect(await pad.text()).toContain("@vp.sdiv\n");
  await page.keyboard.press("Control+Space");
  await expect(options(pad)).toHaveText(["@llvm.vp.sdiv"]);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  await page.keyboard.type("%sum");
  await expect(pad.before).toContainText("(<4 x i32> %a, <4 x i32> %sum, ");
});

test("Enter takes a completion only after an arrow key", async ({ pad, page }) => {
  await open(pad);
  await type(pad, "%n = add i32 1, %");
  await expect(options(pad).first()).toHaveText("%evl");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  await page.keyboard.type("br label %e");
  await expect(options(pad)).toHaveText(["%exit"]);
  await page.keyboard.press("Enter");
  expect(await pad.text()).toContain("  %n = add i32 1, %evl\n  br label %e\n  \n");
});

test("opcodes, directives, variables and passes are completed", async ({ pad, page }) => {
  await open(pad);
  const take = async (first: string) => {
    await expect(options(pad).first()).toHaveText(first);
    await page.keyboard.press("Tab");
  };
  await type(pad, "%p = g");
  await expect(options(pad).first()).toHaveText("getelementptr");
  // This Tab comes before the list has caught up.
  await page.keyboard.type("e");
  await page.keyboard.press("Tab");
  await expect(pad.before).toContainText("%p = getelementptr");
  await page.keyboard.type(" ; RV-NE");
  await take("RV-NEXT:");
  await page.keyboard.type("[[");
  await take("A");
  await pad.replace("expand-vp", "mem");
  await page.keyboard.type("2");
  await take("mem2reg");
  expect(await pad.text()).toMatch(/-passes=mem2reg %s[^]*%p = getelementptr ; RV-NEXT: \[\[A\]\]\n/);
});

test("a name's uses light up, and F12 and a modified click go to its definition", async ({ pad, page }) => {
  await open(pad);
  const line = page.locator(".before .cm-lineNumbers .cm-activeLineGutter");
  await word(pad.before, "ret", "%sum").click();
  await expect(pad.before.locator(".use")).toHaveText(["%sum", "%sum"]);
  await page.keyboard.press("F12");
  await expect(line).toHaveText("7");
  await word(pad.before, "br label", "%exit").click({ modifiers: ["ControlOrMeta"] });
  await expect(line).toHaveText("10");
  await word(pad.after, "br label", "%exit").click({ modifiers: ["ControlOrMeta"] });
  await expect.poll(() => page.evaluate(() => getSelection()?.anchorNode?.textContent)).toMatch(/^exit:/);
  await expect(pad.after.locator(".use")).toHaveCount(2);
  expect(await pad.text()).toBe(TEXT);
});

test("renaming refuses a clash, follows into the checks and is one undo step", async ({ pad, page }) => {
  await open(pad);
  await word(pad.before, "ret", "%sum").click();
  await page.keyboard.press("F2");
  const box = page.getByLabel("New name");
  await expect(box).toBeFocused();
  await page.keyboard.type("a\n");
  await expect(page.locator(".rename")).toContainText("%a is already in use, on line 3.");
  await page.keyboard.type(" b\n");
  await expect(page.locator(".note")).toHaveText("Changed 3 places, 1 of them in checks.");
  expect(await pad.text()).toBe(TEXT.replaceAll("%sum", '%"a b"'));
  await pad.expectVerdict("pass");
  await page.keyboard.press("ControlOrMeta+z");
  expect(await pad.text()).toBe(TEXT);
});

test("renumbering mends the numbers, formatting the spaces, and each is one undo step", async ({ pad, page }) => {
  const messy = "define i8 @f(i8 %0){\n%2=add i8 %0 ,1 ; kept\n%2=mul i8 %2,%2\nret i8 %2\n}";
  await open(pad, messy);
  await pad.expectVerdict("error");
  await pad.before.press("Shift+F2");
  await pad.expectVerdict("no-checks");
  await page.keyboard.press("ControlOrMeta+Shift+F");
  await expect.poll(() => pad.text()).toBe("define i8 @f(i8 %0) {\n  %2 = add i8 %0, 1 ; kept\n  %3 = mul i8 %2, %2\n  ret i8 %3\n}");
  await page.keyboard.press("ControlOrMeta+z");
  await page.keyboard.press("ControlOrMeta+z");
  expect(await pad.text()).toBe(messy);
});

test("keys, the gutter and the palette fold and unfold", async ({ pad, page }) => {
  await open(pad);
  await word(pad.before, "br label", "%exit").click();
  await page.keyboard.press("ControlOrMeta+Alt+[");
  await expect(pad.before).toContainText("entry:…exit:");
  await page.keyboard.press("ControlOrMeta+Alt+[");
  await expect(pad.before).toContainText("{…}");
  await page.keyboard.press("ControlOrMeta+Alt+]");
  await pad.before.getByTitle("Unfold").click();
  expect(await pad.text()).toBe(TEXT);

  await page.locator(".before .cm-gutters").hover();
  await page.locator(".before .can-fold").last().click();
  await expect(pad.before).toContainText("exit:…}");
  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("Fold all directives");
  await expect(page.getByRole("option", { name: "Fold all directives" })).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(pad.before).toContainText("@f(…entry:");
  await pad.before.press("ControlOrMeta+Alt+.");
  expect(await pad.text()).toBe(TEXT);
});

test("a hand-written After has the features too", async ({ pad, page }) => {
  await open(pad);
  await pad.after.getByRole("button", { name: "Edit", exact: true }).click();
  const own = page.getByLabel("Your own rewrite");
  await word(own, "ret", "%sum").click();
  await page.keyboard.press("F2");
  await page.getByLabel("New name").fill("total");
  await page.keyboard.press("Enter");
  await expect(own).toContainText("ret <4 x i32> %total");
  expect(await pad.text()).toBe(TEXT);
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing wrong with the pop-ups in ${colorScheme}`, async ({ pad, page }) => {
    const check = async (shown: string) => {
      await expect(page.locator(shown)).toBeVisible();
      const { violations } = await new AxeBuilder({ page }).include(".before").analyze();
      expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
    };
    await page.emulateMedia({ colorScheme });
    await open(pad);
    await word(pad.before, "add nsw", "nsw").click();
    await page.keyboard.press("ControlOrMeta+i");
    await check(".explained");
    await word(pad.before, "ret", "%sum").click();
    await page.keyboard.press("F2");
    await check(".rename");
    await page.keyboard.press("Escape");
    await type(pad, "%q = s");
    await expect(options(pad).first()).toBeVisible();
    await page.keyboard.press("ArrowDown");
    await check(".cm-completionInfo");
  });
}

test("a completion replaces the whole name, and Tab after a whole argument moves on", async ({ pad, page }) => {
  await pad.open("declare void @g(i8, i8)\ndefine void @f(i8 %a, i8 %also, i8 %value) {\n  %s = add i8 %vX, 1\n  HERE\n  ret void\n}");
  const list = page.locator(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)");
  await pad.replace("X", "old");
  for (let letter = 0; letter < 3; letter++) await page.keyboard.press("ArrowLeft");
  await page.keyboard.type("a");
  await expect(list).toContainText("%value");
  await page.keyboard.press("Tab");
  await pad.replace("HERE", "call @");
  await page.keyboard.type("g");
  await expect(list).toContainText("@g");
  await page.keyboard.press("Tab");
  await page.keyboard.type("%a");
  await expect(list).toContainText("%also");
  await page.keyboard.press("Tab");
  await page.keyboard.type("7");
  await expect.poll(() => pad.text()).toContain("%s = add i8 %value, 1\n  call void @g(i8 %a, i8 7)");
});
