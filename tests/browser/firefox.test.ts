// Playwright cannot drive a stock Firefox, so Puppeteer does.

import { launch } from "puppeteer-core";
import { findProgram } from "./programs";
import { expect, fragment, test } from "./fixtures";
import { INSTCOMBINE, PAIR, PASSING } from "./texts";

test("in Firefox, an edit changes the verdict, is kept, and reaches the full engine, LLVM and Z3", async ({ site }) => {
  const firefox = await launch({ browser: "firefox", executablePath: findProgram("IRPAD_FIREFOX", ["firefox", "firefox-esr"]) });
  try {
    const page = await firefox.newPage();
    const errors: unknown[] = [];
    page.on("pageerror", (error) => errors.push(error));
    await page.setViewport({ width: 1440, height: 900 });
    const text = (selector: string) => page.$eval(selector, (element) => element.textContent).catch(() => "");

    await page.goto(site + fragment(PASSING));
    await page.waitForSelector("[data-verdict=pass]");
    await page.click(".before .cm-line:last-child");
    await page.keyboard.type("; CHECK: absent");
    await page.waitForSelector("[data-verdict=fail]");
    await expect.poll(() => text(".check.is-fail")).toContain("absent");
    await expect.poll(() => page.evaluate(() => location.hash)).not.toBe(fragment(PASSING));

    await page.goto(site);
    await page.waitForSelector("[data-verdict=fail]");
    await page.locator("[role=tab]::-p-text(Graph)").click();
    await expect.poll(() => text(".panel-body svg")).toContain("ret");

    await page.goto(site + fragment(INSTCOMBINE));
    await page.locator("button::-p-text(Load LLVM)").click();
    await page.waitForSelector("[data-verdict=pass]", { timeout: 90_000 });

    await page.goto(site + fragment(PAIR));
    await page.locator("button::-p-text(Prove)").click();
    await expect.poll(() => text(".refinement"), { timeout: 90_000 }).toContain("proved");
    expect(errors).toEqual([]);
  } finally {
    await firefox.close();
  }
});
