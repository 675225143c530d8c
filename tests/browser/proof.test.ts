// Z3 in the page.

import { expect, test } from "./fixtures";
import { PAIR } from "./texts";

test("a pair is Before and After, Z3 proves it on request, and its counterexample opens in Lanes", async ({ pad, page }) => {
  const badge = pad.button(/Same meaning/);
  await pad.open(PAIR);
  await expect(pad.after).toContainText("shl");
  await expect(pad.after).not.toContainText("mul");
  await expect(badge).toContainText("no counterexample");
  await pad.button(/^Prove \(\d+ MB\)/).click();
  await expect(badge).toContainText("proved");

  // The two now differ only where 2654435761 * %x is 1, which no search finds.
  await pad.open(PAIR.replace("%d = shl i32 %x, 1", "%h = mul i32 %x, 2654435761\n%c = icmp ne i32 %h, 1\n%n = zext i1 %c to i32\n%d = shl i32 %x, %n"));
  await expect(badge).toHaveText(/\? counterexample/);
  await badge.click();
  await expect(page.getByLabel("Inputs").getByRole("textbox")).toHaveValue("244002641");
});
