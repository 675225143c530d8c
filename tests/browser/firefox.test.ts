// Playwright cannot drive a stock Firefox, so Puppeteer does.

import { type Page, launch } from "puppeteer-core";
import { findProgram } from "./programs";
import { expect, fragment, test } from "./fixtures";
import { INSTCOMBINE, PAIR, PASSING } from "./texts";

async function inFirefox(use: (page: Page) => Promise<void>): Promise<void> {
  const firefox = await launch({ browser: "firefox", executablePath: findProgram("IRPAD_FIREFOX", ["firefox", "firefox-esr"]) });
  try {
    const page = await firefox.newPage();
    const errors: unknown[] = [];
    page.on("pageerror", (error) => errors.push(error));
    await page.setViewport({ width: 1440, height: 900 });
    await use(page);
    expect(errors).toEqual([]);
  } finally {
    await firefox.close();
  }
}

const textIn = (page: Page) => (selector: string) => page.$eval(selector, (element) => element.textContent).catch(() => "");

test("in Firefox, sharing, drafts, Present and offline use work", ({ host, site }) =>
  inFirefox(async (page) => {
    const [text, press] = [textIn(page), (title: string) => page.locator(`button::-p-text(${title})`).click()];
    await page.goto(site + fragment(PASSING));
    await page.waitForSelector("[data-verdict=pass]");
    await page.click(".before .cm-line:last-child");
    await page.keyboard.type("; mine");
    await press("Share");
    const link = await (await page.waitForSelector("dialog input"))!.evaluate((input) => input.value);
    await page.keyboard.press("Escape");
    await press("Drafts");
    await expect.poll(() => text(".drop-down")).toContain("@f");
    await page.keyboard.press("Escape");

    await page.locator("[role=tab]::-p-text(Steps)").click();
    await press("Present");
    await page.waitForSelector(".step-caption");
    await page.keyboard.press("PageDown");
    await page.waitForSelector(".steps .line-changed", { visible: true });

    await page.evaluate(() => navigator.serviceWorker.ready.then(() => undefined));
    await page.goto("about:blank");
    host.stop();
    await page.goto(link);
    await page.waitForSelector("[data-verdict=pass]");
    expect(await text(".before .cm-content")).toContain("; mine");
  }));

test("in Firefox, an edit changes the verdict, is kept, and reaches the full engine, LLVM and Z3", ({ site }) =>
  inFirefox(async (page) => {
    const text = textIn(page);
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
  }));
