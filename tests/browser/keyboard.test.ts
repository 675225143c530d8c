import { expect, test } from "./fixtures";
import { PASSING } from "./texts";

test("the palette finds a command by its words, and runs it", async ({ pad, page }) => {
  await pad.open(PASSING);
  await pad.before.press("ControlOrMeta+k");
  await expect(page.getByRole("option", { name: /Update checks/ })).toContainText("Enter");
  await page.keyboard.type("pass mem2");
  await expect(page.getByRole("dialog").getByRole("option")).toHaveText(["Pass: mem2reg"]);
  await page.keyboard.press("Enter");
  await expect(pad.before).toContainText("-passes=mem2reg");
  await expect(pad.before).toBeFocused();
});

test("the palette runs the editor's commands, and Escape leaves it", async ({ pad, page }) => {
  await pad.open("x");
  await pad.button("Commands").click();
  await page.keyboard.type("comment lines");
  await page.keyboard.press("Enter");
  await expect(pad.before).toHaveText("; x");
  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("no such thing");
  await expect(page.getByRole("dialog")).toContainText("No command");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(pad.before).toHaveText("; x");
});

test("keys reach each pane, each RUN line and each failure", async ({ pad, page }) => {
  const run = "; RUN: opt -S %s | FileCheck %s\n";
  await pad.open(`${run}${run}; CHECK-LABEL: @a\n; CHECK: one\n; CHECK-LABEL: @b\n; CHECK: two\n@a = global i8 0\n@b = global i8 0`);
  for (const pane of [pad.before, pad.after.locator(".cm-content"), pad.checks.getByRole("listbox"), pad.before]) {
    await page.keyboard.press("F6");
    await expect(pane).toBeFocused();
  }
  await page.keyboard.press("F8");
  await expect(pad.check("two")).toHaveAttribute("aria-selected", "true");
  await page.keyboard.press("F9");
  await expect(pad.button(/RUN 2/)).toHaveAttribute("aria-pressed", "true");
  await page.keyboard.press("ControlOrMeta+j");
  await expect(page.getByRole("tabpanel")).toHaveCount(0);
});

test("a pane is resized by pointer and by keys", async ({ pad, page }) => {
  await pad.open(PASSING);
  const width = async () => (await page.locator(".before").boundingBox())!.width;
  const handle = page.getByRole("separator", { name: "Width of the test" });
  await handle.hover();
  await page.mouse.down();
  await page.mouse.move(400, 400);
  await page.mouse.up();
  expect(await width()).toBeCloseTo(400, -1);
  await handle.press("ArrowRight");
  expect(await width()).toBeCloseTo(424, -1);
});
