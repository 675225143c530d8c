import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { expect, test } from "./fixtures";
import { PASSING } from "./texts";

const FAILING = `${PASSING.replace("vp.sdiv", "vp.urem")}; CHECK-NOT call\n`;

async function expectAccessible(page: Page, view: string): Promise<void> {
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect.soft(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)), view).toEqual([]);
  expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), view).toBe(page.viewportSize()!.width);
}

for (const [colorScheme, width] of [["light", 1440], ["dark", 1440], ["light", 390]] as const) {
  test(`axe finds nothing wrong in any view, in ${colorScheme} at ${width} pixels`, async ({ pad, page }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 850 });
    await pad.open(FAILING);
    const tab = (name: string) => page.getByRole("tab", { name }).click();
    await expectAccessible(page, "Problems");
    for (const [pane, panel, content] of [["After", "Lanes", "returns"], ["Checks", "Steps", "safe divisor"], ["Before", "Graph", "ret"]]) {
      if (width < 720) await tab(pane!);
      await tab(panel!);
      await expect(page.getByRole("tabpanel")).toContainText(content!);
      await expectAccessible(page, panel!);
    }
    await tab("Log");
    for (const [button, content] of [["Share", "Copy command"], ["Commands", "Pass: dce"], ["Passes", "mem2reg"], ["Drafts", "New empty"]]) {
      await pad.button(button!).first().click();
      await expect(page.locator("dialog, .drop-down")).toContainText(content!);
      await expectAccessible(page, button!);
      await page.keyboard.press("Escape");
    }
  });
}

test("the choice of theme lasts", async ({ pad, page }) => {
  await pad.open();
  await pad.button("Switch between light and dark").click();
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});
