import { readFileSync } from "node:fs";
import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { type Pad, expect, test } from "./fixtures";
import { PASSING } from "./texts";

const TEST = `; RUN: opt -S < %s | FileCheck %s
; CHECK-LABEL: @f(
; CHECK: ret i8 2
define i8 @f() {
  ret i8 1
}
`;

const markup = (prose: string) => `; END.\n${prose.replace(/^/gm, "; COM: ")}\n`;

const LESSON = TEST + markup(`# Lesson: Two
Tab: Log
It mentions \`RUN: false\` and CHECK: never, with *care* and **force**.

- <img src=x> stays text
- 2 * 3 * 4

## More
A second part.
## Task
Return two.
## Hint
One more than one.
## Solution
Like so.
\`\`\`diff
-  ret i8 1
+  ret i8 2
\`\`\``);

const course = (file: string) => readFileSync(new URL(`../../www/lessons/${file}.ll`, import.meta.url), "utf8");
const pane = (page: Page) => page.getByRole("region", { name: "Lesson" });
const state = (page: Page) => page.locator(".lesson-state");
const press = (page: Page, name: string) => pane(page).getByRole("button", { name, exact: true }).click();

async function openLesson(pad: Pad, text = LESSON): Promise<void> {
  await pad.open(text);
  await expect(state(pad.page)).toContainText("Not solved yet");
}

async function expectAccessible(page: Page): Promise<void> {
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
}

test("the course opens from the menu, and goes on with Next", async ({ pad, page }) => {
  await pad.open();
  await pad.button("Lessons").click();
  await pad.button("SSA and phi").click();
  await expect(state(page)).toContainText("Not solved yet");
  await expect.poll(() => pad.linked().text).toContain("; COM: ## Start\n; COM: ; RUN:");
  await expect(page.getByRole("tabpanel")).toBeHidden();
  await pad.replace("%sum.next = add i32 0", "%s = phi i32 [0, %entry], [%sum.next, %loop]\n  %sum.next = add i32 %s");
  await expect(state(page)).toContainText("Solved.");
  await press(page, "Next");
  await expect(pane(page).getByRole("heading", { name: "From stack slots to SSA" })).toBeVisible();
  await expect(state(page)).toContainText("Not solved yet");
  await pad.button("Lessons").click();
  await expect(pad.button("SSA and phi (solved)")).toBeVisible();
  await page.goBack();
  await expect(state(page)).toContainText("Solved.");
});

test("the prose is rendered as text, and the editor hides it", async ({ pad, page }) => {
  await openLesson(pad, LESSON.replaceAll("\n", "\r\n"));
  const prose = pane(page).locator(".prose").first();
  await expect(prose.locator("code, em, strong")).toHaveText(["RUN: false", "care", "force"]);
  await expect(prose.getByRole("listitem")).toHaveText(["<img src=x> stays text", "2 * 3 * 4"]);
  await expect(page.getByRole("tab", { name: "Log" })).toHaveAttribute("aria-selected", "true");
  expect(await pad.text()).toBe(TEST.trimEnd());
});

test("Hint, Solution and Reset can all be undone", async ({ pad, page }) => {
  await openLesson(pad);
  const hint = page.getByText("One more than one.");
  await expect(hint).toBeHidden();
  await press(page, "Hint");
  await expect(hint).toBeVisible();
  await press(page, "Hint");
  await expect(hint).toBeHidden();

  await pad.replace("ret i8 1", "ret i8 5");
  await press(page, "Solution");
  await expect(state(page)).toContainText("Solved.");
  await expect(page.getByText("Like so.")).toBeVisible();
  await pad.button("Undo").click();
  await expect(pad.before).toContainText("ret i8 5");
  await press(page, "Reset");
  await expect.poll(() => pad.text()).toBe(TEST.trimEnd());
  await pad.before.press("ControlOrMeta+z");
  await expect(pad.before).toContainText("ret i8 5");
});

test("deleting a check solves nothing, even by way of a link or a file", async ({ pad, page, stranger }) => {
  await openLesson(pad);
  await pad.replace("ret i8 2", "doomed");
  await page.keyboard.press("ControlOrMeta+Shift+k");
  await pad.expectVerdict("pass");
  const objection = /Not solved yet.*Put back ; CHECK: ret i8 2/;
  await expect(state(page)).toContainText(objection);

  const [download] = await Promise.all([page.waitForEvent("download"), pad.button("Download").click()]);
  const text = readFileSync(await download.path(), "utf8");
  await expect.poll(() => pad.linked().text).toBe(text);
  await stranger.open();
  await stranger.page.locator(".before [type=file]").setInputFiles(await download.path());
  await expect(state(stranger.page)).toContainText(objection);
  await press(stranger.page, "Reset");
  await expect.poll(() => stranger.text()).toBe(TEST.trimEnd());
});

test("a pasted lesson opens, and an answer that is pasted over it keeps the lesson", async ({ pad, page }) => {
  await pad.open(PASSING);
  await pad.paste(pad.before, LESSON);
  await expect(state(page)).toContainText("Not solved yet");
  await expect(pad.before).not.toContainText("COM:");
  await pad.paste(pad.before, TEST.replace("ret i8 1", "ret i8 2"));
  await expect(state(page)).toContainText("Solved.");
});

test("a teacher edits the source, and is told of mistakes", async ({ pad, page }) => {
  await openLesson(pad);
  await press(page, "Edit source");
  await pad.replace("Lesson: Two", "Lesson: Three");
  await expect(pane(page).getByRole("heading", { name: "Three" })).toBeVisible();
  await pad.replace("+  ret i8 2", "+  ret i8 3");
  await expect(pane(page)).toContainText("With the solution, every RUN line must pass");
  await pad.replace("## Task", "## Tusk");
  await expect(pane(page)).toContainText("This needs a ## Task");
  await expect.poll(() => pad.linked().text).toContain("Tusk");
  expect(pad.linked().text).not.toContain("## Start");
});

test("a presentation steps through parts and lessons, in large type", async ({ pad, page }) => {
  await openLesson(pad, course("04-first-directive"));
  await pad.button("Present").click();
  await expect(page.locator(".before .cm-editor")).toHaveCSS("font-size", "17px");
  const headings = pane(page).locator(".slide").getByRole("heading");
  await expect(headings).toHaveText(["Your first directive"]);
  await page.keyboard.press("ArrowRight");
  await expect(headings).toHaveText(["A test must be able to fail"]);
  await pad.before.press("ArrowRight");
  await page.keyboard.press("PageDown");
  await expect(headings).toHaveText(["Task"]);
  await expectAccessible(page);
  await page.keyboard.press("PageDown");
  await expect(headings).toHaveText(["Variables"]);
  await page.keyboard.press("PageUp");
  await expect(page.getByText("Part 3 of 3")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(headings).toHaveCount(3);
  await expect(pad.button("Present")).toBeFocused();
});

test("without a lesson, a presentation steps through the directives", async ({ pad, page }) => {
  await pad.open(TEST.replace("i8 1", "i8 2"));
  await pad.button("Present").click();
  const selected = pad.checks.getByRole("option", { selected: true });
  await pad.button("Forward").click();
  await expect(selected).toContainText("@f(");
  await page.keyboard.press("ArrowRight");
  await expect(selected).toContainText("ret i8 2");
  await page.keyboard.press("ControlOrMeta+k");
  await expect(page.getByRole("dialog")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await page.keyboard.press("ArrowLeft");
  await expect(selected).toContainText("@f(");
  await pad.button("Leave").click();
  await expect(pad.button("Forward")).toBeHidden();
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing wrong with a lesson in ${colorScheme}`, async ({ pad, page }) => {
    await page.emulateMedia({ colorScheme });
    await openLesson(pad);
    await press(page, "Hint");
    await press(page, "Solution");
    await expect(state(page)).toContainText("Solved.");
    await pad.button("Lessons").click();
    await expect(pad.button("Write a lesson")).toBeVisible();
    await expectAccessible(page);
  });
}

test("on a phone, the lesson is the first tab", async ({ pad, page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await openLesson(pad);
  await expect(pad.before).toBeHidden();
  await expectAccessible(page);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await page.getByRole("tab", { name: "Before" }).click();
  await expect(pane(page)).toBeHidden();
  await pad.replace("ret i8 1", "ret i8 2");
  await page.getByRole("tab", { name: "Lesson" }).click();
  await expect(state(page)).toContainText("Solved.");
});

test("whoever shares a solved lesson is told so", async ({ pad, page }) => {
  await openLesson(pad, course("04-first-directive"));
  await pad.button("Solution").click();
  await expect(pane(page)).toContainText("Solved.");
  await pad.button("Share").click();
  await expect(page.getByRole("dialog")).toContainText("This lesson is solved");
});
