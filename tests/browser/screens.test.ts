// On every screen, what matters is in sight and no control covers another.

import { readFileSync, readdirSync } from "node:fs";
import type { Locator, Page } from "@playwright/test";
import { expect, fragment, test } from "./fixtures";
import { EXPAND, PASSING } from "./texts";

const LESSONS = new URL("../../www/lessons/", import.meta.url);
const FAILING = PASSING.replace("; CHECK-LABEL", `${"; CHECK-NOT: absent\n".repeat(40)}; CHECK-LABEL`).replace("vp.sdiv", "vp.urem");

async function expectInSight(target: Locator): Promise<void> {
  await expect(target.first()).toBeVisible();
  for (const each of await target.all()) await expect(each).toBeInViewport({ ratio: 0.95, timeout: 3000 });
}

/** In the page. A control in a row that scrolls may be cut, as far as that row cuts it. */
function faultsOfControls(): string[] {
  const boxes = [...document.querySelectorAll<HTMLElement>("button, .button, select, [role=status]")]
    .filter((control) => control.checkVisibility() && !control.matches(".link"))
    .map((control) => {
      const whole = control.getBoundingClientRect();
      const box = { left: whole.left, right: whole.right, top: whole.top, bottom: whole.bottom };
      let canScroll = false;
      for (let outer = control.parentElement; outer; outer = outer.parentElement) {
        const { overflow, contain } = getComputedStyle(outer);
        if (overflow === "visible" && contain === "none" && outer !== document.body) continue;
        canScroll ||= overflow.includes("auto") && !outer.matches(".tabs");
        const frame = outer.getBoundingClientRect();
        [box.left, box.top] = [Math.max(box.left, frame.left), Math.max(box.top, frame.top)];
        [box.right, box.bottom] = [Math.min(box.right, frame.right), Math.min(box.bottom, frame.bottom)];
      }
      const isCut = !canScroll && (box.right - box.left < whole.width - 1 || box.bottom - box.top < whole.height - 1);
      return { name: control.ariaLabel ?? control.textContent, isCut, ...box };
    });
  const overlap = (a: (typeof boxes)[0], b: typeof a) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  const covered = boxes.flatMap((a, at) => boxes.slice(0, at).filter((b) => overlap(a, b)).map((b) => `${a.name} covers ${b.name}`));
  const sideways = document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : [];
  return [...covered, ...boxes.filter(({ isCut }) => isCut).map(({ name }) => `${name} is cut`), ...sideways];
}

async function expectTidy(page: Page, view: string): Promise<void> {
  await expect.poll(() => page.evaluate(faultsOfControls), { message: view, timeout: 3000 }).toEqual([]);
}

const SCREENS = [[320, 640], [390, 844], [740, 900], [768, 1024], [844, 340], [1100, 700], [1280, 800], [680, 420, "?embed="], [900, 420, "?embed&x=1"]] as const;

for (const [width, height, query = ""] of SCREENS) {
  test(`at ${width} by ${height}${query}, a failure and its reason come first, and every view fits`, async ({ pad, page, site }) => {
    await page.setViewportSize({ width, height });
    await page.goto(site + query + fragment(FAILING));
    await pad.expectVerdict("fail");
    await expect(page.getByRole("link", { name: "Open in irpad" })).toHaveCount(query ? 1 : 0);
    await expectInSight(pad.checks.getByRole("option", { selected: true }));
    await expectInSight(pad.explanation.locator("h3, h3 + p"));
    await expectTidy(page, "Checks");
    if (width < 720 && !query) expect((await pad.button("Update checks").boundingBox())!.height).toBeGreaterThanOrEqual(40);
    for (const [pane, tab, content] of [["After", "Lanes", "returns"], ["Before", "Steps", "safe divisor"], ["After", "Graph", "ret"], ["Before", "Log", "opt"]]) {
      if (width < 720) await page.getByRole("tab", { name: pane }).click();
      await page.getByRole("tab", { name: tab }).click();
      await expect(page.getByRole("tabpanel")).toContainText(content!);
      await expectTidy(page, tab!);
    }
  });
}

test("thirty RUN lines leave the selected command readable, and Problems shows whole rows", async ({ pad, page }) => {
  await page.setViewportSize({ width: 1280, height: 800 });
  await pad.open(`${`; RUN: ${EXPAND} < %s | FileCheck %s\n`.repeat(30)}${PASSING}; CHECK: [[gnu::cold]] {{\\d}}\n`);
  await expectInSight(page.locator(".run-bar .command"));
  await expectInSight(pad.problems);
  expect(await pad.problems.count()).toBeGreaterThan(1);
});

test.describe("in Present", () => {
  test.use({ viewport: { width: 1280, height: 720 } });

  test("each step's changed lines are in sight", async ({ pad, page }) => {
    await pad.open();
    await page.getByRole("tab", { name: "Steps" }).click();
    await pad.button("Present").click();
    await expect(pad.before).toBeHidden();
    for (let step = 1; step <= 4; step++) {
      await page.keyboard.press("PageDown");
      await expect(page.locator(".step-head")).toContainText(`${step} of`);
      await expect(page.locator(".steps")).not.toHaveAttribute("aria-busy");
      await expect(() => expectInSight(page.locator(".steps .line-changed"))).toPass({ timeout: 10_000 });
    }
    await expectTidy(page, "Steps");
  });

  test("every lesson fits, with Lanes' results in sight, and no text is paged past", async ({ pad, page }) => {
    const texts = readdirSync(LESSONS).filter((name) => /^\d.*\.ll$/.test(name)).map((name) => readFileSync(new URL(name, LESSONS), "utf8"));
    const body = page.locator(".lesson-body");
    await pad.open();
    await pad.button("Present").click();
    for (const text of texts) {
      const title = /# Lesson: (.*)/.exec(text)![1]!;
      await page.evaluate((hash) => (location.hash = hash), fragment(text));
      await expect(body.getByRole("heading").first()).toHaveText(title.replaceAll("`", ""));
      if (text.includes("Tab: Lanes")) await expect(() => expectInSight(page.locator(".lane-run tfoot tr")), title).toPass({ timeout: 10_000 });
      await expectTidy(page, title);
      for (let part = await page.locator(".counter").textContent(); !/(\d+) of \1/.test(part!); ) {
        const unseen = await body.evaluate(({ scrollHeight, scrollTop, clientHeight }) => scrollHeight - scrollTop - clientHeight);
        await page.keyboard.press("PageDown");
        if (unseen > 30) await expect(page.locator(".counter")).toHaveText(part!);
        else await expect(page.locator(".counter")).not.toHaveText(part!);
        part = await page.locator(".counter").textContent();
      }
    }
  });

  test("a graph can be read, Page Down goes through its blocks, and Escape first leaves the enlarged one", async ({ pad, page }) => {
    const blocks = Array.from({ length: 8 }, (_, at) => `b${at}:\n  br label %b${at + 1}\n`).join("");
    await pad.open(`define void @f() {\n${blocks}b8:\n  ret void\n}\n`);
    await page.getByRole("tab", { name: "Graph" }).click();
    await pad.button("Enlarge").click();
    await pad.button("Present").click();
    const names = page.locator("#blocks-before .block .name");
    await expect.poll(async () => (await names.first().boundingBox())?.height).toBeGreaterThan(13);
    for (let block = 0; block < 9; block++) await page.keyboard.press("PageDown");
    await expectInSight(names.last());
    await page.keyboard.press("Escape");
    await expect(pad.button("Forward")).toBeVisible();
  });

  test("an origin's label leaves the code of its line free", async ({ pad, page }) => {
    await pad.open();
    await pad.button("Present").click();
    await expect(pad.after.locator(".line-changed").first()).toBeVisible();
    await pad.after.locator(".cm-line", { hasText: "splatinsert" }).first().hover();
    await expect(page.locator(".after .reason").first()).toBeVisible();
    const covers = await page.evaluate(() => {
      const code = [...document.querySelectorAll(".after .line-linked")].flatMap((line) => {
        const range = new Range();
        range.selectNodeContents(line);
        return [...range.getClientRects()];
      });
      const labels = [...document.querySelectorAll(".after .reason")].map((label) => label.getBoundingClientRect());
      return labels.some((a) => code.some((b) => a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom));
    });
    expect(covers).toBe(false);
  });
});
