import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, fragment, noise, test } from "./fixtures";
import { PASSING } from "./texts";

const TWO_FUNCTIONS = `; RUN: opt -S -passes=dce < %s | FileCheck %s
; RUN: opt -S < %s | FileCheck %s --check-prefixes=CHECK
define i8 @one() {
; CHECK-LABEL: @one(
  ret i8 1
}
define i8 @two() {
; CHECK-LABEL: @two(
  ret i8 2
}
`;

test("a link restores the RUN line, the view and the selected lines", async ({ pad, stranger, page }) => {
  await pad.open(TWO_FUNCTIONS);
  await pad.button(/RUN 2/).click();
  await page.getByRole("tab", { name: "Log" }).click();
  const number = (line: string) => page.locator(".before .cm-lineNumbers").getByText(line, { exact: true });
  await number("7").click();
  await number("9").click({ modifiers: ["Shift"] });
  await stranger.page.goto(await pad.share());
  await stranger.expectVerdict("pass");
  await expect(stranger.button(/RUN 2/)).toHaveAttribute("aria-pressed", "true");
  await expect(stranger.page.getByRole("tab", { name: "Log" })).toHaveAttribute("aria-selected", "true");
  await stranger.before.press("Delete");
  expect(await stranger.text()).toBe(TWO_FUNCTIONS.replace(/define i8 @two.*ret i8 2/s, ""));
});

test("Share gives the link's length, and its Markdown and iframe forms", async ({ pad, page, site }) => {
  await pad.open(PASSING);
  const link = await pad.share();
  await expect(page.getByRole("dialog")).toContainText(`${link.length} characters`);
  await expect(page.getByRole("dialog")).not.toContainText("Discord");
  expect(await pad.copied("Copy as Markdown")).toBe(`[Open this test in irpad](<${link}>)`);
  expect(await pad.copied("Copy as <iframe>")).toContain(`<iframe src="${link.replace(site, `${site}?embed`)}"`);
});

test("Share warns of a link that chat tools would cut", async ({ pad, page }) => {
  await pad.open(noise(120));
  await pad.share();
  await expect(page.getByRole("dialog")).toContainText("Slack may cut");
});

test("Share cuts the test down to one function, and leaves the work alone", async ({ pad, stranger, page }) => {
  await pad.open(TWO_FUNCTIONS);
  await pad.share();
  await page.getByLabel("What to share").selectOption("@two");
  await expect(page.getByRole("dialog")).toContainText("6 of 10 lines. 2 passed.");
  await stranger.page.goto(await pad.copied("Copy link"));
  await stranger.expectVerdict("pass");
  expect(await stranger.text()).toBe(TWO_FUNCTIONS.replace(/define i8 @one.*?}\n/s, ""));
  expect(await pad.text()).toBe(TWO_FUNCTIONS);
});

test("Share gives a command for LLVM's own tools", async ({ pad }) => {
  await pad.open(TWO_FUNCTIONS);
  await pad.share();
  expect(await pad.copied("Copy command")).toBe("opt -S -passes=dce < test.ll | FileCheck test.ll");
  expect(await pad.copied("Copy with the test")).toContain(TWO_FUNCTIONS);
});

test("another site's frame can be edited, keeps no draft, and opens the full page", async ({ pad, page, context, site }) => {
  const frame = `<iframe src="${site}?embed${fragment(PASSING)}" width="900" height="420"></iframe>`;
  const blog = createServer((_, response) => response.writeHead(200, { "content-type": "text/html" }).end(frame));
  await new Promise<void>((listening) => blog.listen(0, "127.0.0.1", listening));
  await page.goto(`http://127.0.0.1:${(blog.address() as AddressInfo).port}/`).finally(() => blog.close());
  const embedded = page.frameLocator("iframe");
  await expect(embedded.getByRole("status")).toHaveAttribute("data-verdict", "pass");
  await expect(embedded.getByRole("button", { name: "Drafts" })).toHaveCount(0);
  await embedded.getByLabel("Before").press("ControlOrMeta+End");
  await page.keyboard.insertText("; CHECK: absent");
  await expect(embedded.getByRole("status")).toHaveAttribute("data-verdict", "fail");

  const [full] = await Promise.all([context.waitForEvent("page"), embedded.getByRole("link", { name: "Open in irpad" }).click()]);
  await expect(full.getByLabel("Before")).toContainText("CHECK: absent");
  await expect(full.getByRole("button", { name: "Drafts" })).toBeVisible();
  await pad.open();
  await expect(pad.before).not.toContainText("CHECK: absent");
});
