import { readFileSync } from "node:fs";
import { AxeBuilder } from "@axe-core/playwright";
import type { Locator, Page } from "@playwright/test";
import { type Pad, expect, test } from "./fixtures";
import { example } from "./texts";

const SWITCH = `; RUN: opt -S -passes=lower-switch < %s
define void @plain() {
  ret void
}
define i32 @count(i32 %x, i1 %again) {
entry:
  br label %head
head:
  switch i32 %x, label %done [ i32 1, label %body
                               i32 2, label %body ]
body:
  %y = add i32 %x, 1
  br i1 %again, label %head, label %done
done:
  ret i32 %x
}
`;

const figure = (page: Page, of: "test" | "result") => page.getByRole("listbox", { name: `Blocks of the ${of}` });
const block = (graph: Locator, name: string) => graph.getByRole("option").filter({ has: graph.page().locator(".name", { hasText: name }) });
const box = async (part: Locator) => (await part.boundingBox())!;

async function openGraph(pad: Pad, text: string): Promise<Locator> {
  await pad.open(text);
  await pad.page.getByRole("tab", { name: "Graph" }).click();
  await expect(pad.page.locator(".graph")).toHaveAttribute("aria-busy", "false");
  return figure(pad.page, "test");
}

test("the graphs stand side by side, with labelled edges, and follow an edit", async ({ pad, page }) => {
  const graph = await openGraph(pad, SWITCH);
  await expect(graph.locator(".name")).toHaveText(["%entry", "%head", "%body", "%done"]);
  await expect(graph.locator(".label")).toHaveText(["default", "1, 2", "true", "false"]);
  await expect(graph.locator(".edge.back .line")).not.toHaveCSS("stroke-dasharray", "none");
  await expect(block(figure(page, "result"), "%LeafBlock")).toContainText("icmp");
  expect((await box(figure(page, "result"))).x).toBeGreaterThan((await box(graph)).x);
  expect((await box(block(graph, "%head"))).y).toBeLessThan((await box(block(graph, "%body"))).y);

  await pad.replace("label %head, label", "label %nowhere, label");
  await expect(page.locator(".graph")).toContainText("Before has an error on line 13");
  await expect(graph.getByRole("option")).toHaveCount(4);
  await pad.replace("%nowhere", "%done");
  await expect(graph.locator(".label")).toHaveText(["default", "1, 2", "true, false"]);
  await expect(graph.locator(".edge.back")).toHaveCount(0);
});

test("a block lights its lines, and the cursor marks its block", async ({ pad, page }) => {
  const graph = await openGraph(pad, SWITCH);
  await block(graph, "%body").click();
  await expect(pad.before.locator(".line-block")).toHaveText([/^body:/, /add/, /br i1/]);
  await block(figure(page, "result"), "%done").click();
  await expect(pad.after.locator(".line-block").last()).toHaveText(/ret i32/);
  await expect(pad.after.locator(".line-block").last()).toBeInViewport();

  await pad.before.locator(".cm-line", { hasText: "switch i32" }).click();
  await expect(graph.getByRole("option", { selected: true })).toContainText("%head");
  await expect(pad.before.locator(".line-block")).toHaveCount(0);
  await pad.before.locator(".cm-line", { hasText: "ret void" }).click();
  await expect(page.getByRole("combobox", { name: "Function" })).toHaveValue("plain");
  await expect(graph.getByRole("option", { selected: true })).toContainText("ret void");
});

test("the trees and the choice of function last in the link", async ({ pad, page, stranger }) => {
  const graph = await openGraph(pad, SWITCH);
  await pad.button(/^Dominators/).click();
  await expect(graph.locator(".edge")).toHaveCount(3);
  expect((await box(block(graph, "%done"))).y).toBe((await box(block(graph, "%body"))).y);
  await pad.button("Post-dominators").click();
  await page.getByRole("combobox", { name: "Function" }).selectOption("plain");
  await expect(graph.locator(".name")).toHaveText(["%0", "(exit)"]);
  await stranger.page.goto(await pad.share());
  await expect(figure(stranger.page, "test").locator(".name")).toHaveText(["%0", "(exit)"]);
});

test("the pointer pans and zooms, and Fit undoes it", async ({ pad, page }) => {
  const head = block(await openGraph(pad, SWITCH), "%head");
  const fitted = await box(head);
  await page.mouse.move(fitted.x + 5, fitted.y + 8);
  await page.mouse.down();
  await page.mouse.move(fitted.x + 55, fitted.y + 28);
  await page.mouse.up();
  expect((await box(head)).x).toBeCloseTo(fitted.x + 50, -1);
  await expect(pad.before.locator(".line-block")).toHaveCount(0);
  await page.mouse.wheel(0, -300);
  await expect.poll(async () => (await box(head)).width).toBeGreaterThan(1.3 * fitted.width);
  await pad.button("Fit").first().click();
  expect(await box(head)).toEqual(fitted);
  await pad.button("Enlarge").click();
  await expect.poll(async () => (await box(head)).width).toBeGreaterThan(fitted.width);
  await page.keyboard.press("Escape");
  await expect(pad.before).toBeVisible();
});

test("keys pan, zoom, pick a block and go to its text", async ({ pad, page }) => {
  const graph = await openGraph(pad, SWITCH);
  const head = block(graph, "%head");
  const fitted = await box(head);
  await graph.press("Shift+ArrowRight");
  expect((await box(head)).x).toBeLessThan(fitted.x - 40);
  await graph.press("+");
  expect((await box(head)).width).toBeGreaterThan(1.2 * fitted.width);
  await graph.press("0");
  expect(await box(head)).toEqual(fitted);
  for (const key of ["ArrowDown", "ArrowDown"]) await graph.press(key);
  await expect(page.locator("#graph-note")).toHaveText("%head, lines 8 to 10.");
  await graph.press("Enter");
  await page.keyboard.type("  ");
  await expect(pad.before.locator(".cm-line", { hasText: "head:" })).toHaveText(/^ {2}head:/);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true });

  test("the graph is that of the pane on show, and two fingers zoom it", async ({ pad, page }) => {
    const graph = await openGraph(pad, SWITCH);
    await expect(figure(page, "result")).toBeHidden();
    const [fitted, { x, y }] = [await box(block(graph, "%head")), await box(graph)];
    const screen = await page.context().newCDPSession(page);
    const fingers = (gap: number) => [-gap, gap].map((offset) => ({ x: x + 195 + offset, y: y + 100 }));
    await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(30) });
    await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(90) });
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await expect.poll(async () => (await box(block(graph, "%head"))).width).toBeGreaterThan(2 * fitted.width);

    await page.getByRole("tab", { name: "After" }).click();
    await expect(block(figure(page, "result"), "%LeafBlock")).toBeInViewport();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  });
});

test("the saved SVG stands alone, and names stay text in it", async ({ pad, page }) => {
  const name = '"<b id=x>&amp;\u0001</b>"';
  const graph = await openGraph(pad, SWITCH.replaceAll("body", name));
  await block(graph, "<b id=x>&amp;").click();
  await expect(page.locator("#x")).toHaveCount(0);
  const [download] = await Promise.all([page.waitForEvent("download"), pad.button("Save SVG").click()]);
  expect(download.suggestedFilename()).toBe("count-flow.svg");
  const file = readFileSync(await download.path(), "utf8");
  expect(file).not.toMatch(/class=|var\(|style|href/);

  await page.goto(`data:image/svg+xml,${encodeURIComponent(file)}`);
  await expect(page.locator("parsererror, #x")).toHaveCount(0);
  await expect(page.locator("text", { hasText: /^%"<b id=x>&amp;\\01<\/b>"$/ })).toHaveCount(2);
  await expect(page.locator("text", { hasText: /^true$/ }).first()).toHaveCSS("fill", "rgb(17, 112, 58)");
  await expect(page.locator("text", { hasText: /^After$/ })).toBeInViewport();
});

test("a function past the limit is refused, and one at the limit is drawn", async ({ pad, page }) => {
  const step = (at: number) => `  br i1 %c, label %b${at}, label %b${Math.min(at + 1, 299)}\nb${at}:\n`;
  const blocks = Array.from({ length: 299 }, (_, at) => step(at + 1)).join("");
  const graph = await openGraph(pad, `define void @f(i1 %c) {\n${blocks}  ret void\n}\n`);
  await expect(graph.getByRole("option")).toHaveCount(300);
  await pad.replace(") {", ") { br label %more more:");
  await expect(page.getByText("This function has 301 blocks, and a graph may have at most 300.")).toHaveCount(2);
});

test("a layout that does not end stalls no typing, and is given up", async ({ pad, page, context }) => {
  await page.clock.install();
  await context.route("**/layout-worker.js", (route) => route.fulfill({ contentType: "text/javascript", body: "" }));
  await pad.open(SWITCH);
  await Promise.all([page.waitForEvent("worker", (worker) => worker.url().includes("layout")), page.getByRole("tab", { name: "Graph" }).click()]);
  await pad.replace("lower-switch", "instnamer");
  await expect(pad.after).toContainText("bb:");
  await expect(async () => {
    await page.clock.fastForward(3000);
    await expect(page.getByText("could not be laid out: it gave no answer in 10 seconds")).toHaveCount(2, { timeout: 300 });
  }).toPass();
});

test("predicate's masks stand on their blocks and edges", async ({ pad }) => {
  const graph = await openGraph(pad, example("predicate"));
  await expect(block(graph, "%divide")).toContainText("mask: %nonzero");
  await expect(graph.locator(".label .mask")).toHaveText(["%nonzero", "!%nonzero"]);
  await pad.replace("-passes=predicate", "-passes=dce");
  await expect(graph.locator(".mask")).toHaveCount(0);
});

test("divergence is marked and explained in the text", async ({ pad, page }) => {
  await pad.open(example("uniformity").replaceAll(/^;(?! RUN).*\n/gm, "").replace(/^.*/, "; RUN: opt -S < %s"));
  for (const pane of [pad.before, pad.after]) {
    await expect(pane.locator(".divergent-value")).toHaveText(["%id", "%done", "%last", "%small", "%side"]);
    await expect(pane.locator(".divergent-branch")).toHaveCount(2);
  }
  await pad.after.locator(".divergent-value", { hasText: "%side" }).hover();
  await expect(page.locator(".cm-tooltip")).toContainText("the divergent branch in %after sends threads here along different paths (sync dependence)");

  const strip = page.locator(".before .divergence");
  await expect(strip).toContainText("5 values and 2 branches");
  await pad.before.locator(".cm-line", { hasText: "%last = " }).click();
  await expect(strip).toContainText("each with its own %i (temporal divergence)");
  for (const next of ["The branch in %loop is", "%done is divergent because it uses the divergent %id", "(a source of divergence)"]) {
    await pad.button("Go to the cause").click();
    await expect(strip).toContainText(next);
  }
  await pad.replace("amdgcn-amd-amdhsa", "x86_64");
  await expect(page.locator(".divergent-value, .divergence")).toHaveCount(0);
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`divergence is marked in the graph, and axe finds nothing wrong in ${colorScheme}`, async ({ pad, page }) => {
    await page.emulateMedia({ colorScheme });
    const graph = await openGraph(pad, example("divergent-branch"));
    await expect(graph.locator(".row.divergent text")).toHaveText([/^%id/, /^%low/, /^br/, /^%a/, /^%b/, /^%r/]);
    await expect(graph.locator(".edge.divergent")).toHaveCount(2);
    await expect(block(figure(page, "result"), "%Flow")).toContainText("divergent branch");
    await block(graph, "%entry").click();
    await expect(page.locator("#graph-note")).toContainText("The branch in %entry is divergent because it uses the divergent %low.");
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  });
}
