// Compiler Explorer, as a stand-in on loopback plays it.

import { ExplorerStandIn, hasLlvm } from "./explorer-stand-in";
import { type Pad, test as base, expect } from "./fixtures";
import { LLC } from "./texts";

const test = base.extend<{ explorer: ExplorerStandIn }>({
  explorer: [
    async ({ host }, use) => {
      const explorer = new ExplorerStandIn();
      await explorer.start();
      host.rewrite = (text) => explorer.redirect(text);
      await use(explorer);
      explorer.stop();
    },
    { auto: true },
  ],
});

test.skip(!hasLlvm, "the stand-in runs LLVM 22");

async function pick(pad: Pad, list: string): Promise<void> {
  await pad.button(/^Tools ./).click();
  await expect(pad.page.getByRole("dialog")).toContainText("the test leaves the page");
  await pad.button("Ask godbolt.org").click();
  await pad.page.getByLabel(list).selectOption("Compiler Explorer, 22.1.0");
  await pad.page.keyboard.press("Escape");
}

test("nothing leaves the page until the user picks a version, and no link picks one", async ({ pad, explorer, stranger }) => {
  await pad.open(LLC);
  await pad.expectVerdict("unavailable");
  expect(explorer.requests).toBe(0);
  await pick(pad, "Run the test with");
  await pad.expectVerdict("pass");

  await stranger.page.goto(await pad.share());
  await stranger.expectVerdict("pass");
  await stranger.replace("%x, 8", "%x, 4");
  await stranger.expectVerdict("unavailable");
  expect(explorer.runs).toHaveLength(1);
});

test("two toolchains stand side by side, with the directives that differ", async ({ pad, page }) => {
  await pad.open(LLC);
  await pad.paste(page.getByLabel("Recorded output"), "mul a0, a0, a1");
  await pad.expectVerdict("fail");
  await pick(pad, "Compare it with");
  await expect(page.getByLabel("Results of both toolchains").getByRole("row", { name: /slli/ })).toBeVisible();
});

test("a refusal is told, and is no verdict", async ({ pad, explorer }) => {
  await pad.open(LLC);
  await pick(pad, "Run the test with");
  await pad.expectVerdict("pass");
  explorer.refusal = 429;
  await pad.replace("%x, 8", "%x, 4");
  await pad.expectVerdict("gave-up");
  await expect(pad.after).toContainText("Compiler Explorer");
});
