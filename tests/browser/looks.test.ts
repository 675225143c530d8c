import { AxeBuilder } from "@axe-core/playwright";
import { expect, test } from "./fixtures";
import { PASSING } from "./texts";

const FAILING = `${PASSING.replace("vp.sdiv", "vp.urem")}; CHECK-NOT call\n`;

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing wrong in ${colorScheme}`, async ({ pad, page }) => {
    await page.emulateMedia({ colorScheme });
    await pad.open(FAILING);
    const { violations } = await new AxeBuilder({ page }).analyze();
    expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
  });
}

test("a narrow screen shows one pane at a time, and does not scroll sideways", async ({ pad, page }) => {
  await page.setViewportSize({ width: 360, height: 700 });
  await pad.open(FAILING);
  await expect(pad.checks).toBeHidden();
  await page.getByRole("tab", { name: "Checks" }).click();
  await expect(pad.explanation).toBeVisible();
  await expect(pad.before).toBeHidden();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test("the choice of theme lasts", async ({ pad, page }) => {
  await pad.open();
  await pad.button("Switch between light and dark").click();
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});
