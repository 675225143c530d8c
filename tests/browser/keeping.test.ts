import { readFileSync } from "node:fs";
import { Pad, expect, fragment, noise, test } from "./fixtures";
import { PASSING } from "./texts";

/** Made by the first version of the page. It may never be edited. */
const FROZEN_V1_LINK =
  "#v1:eJyNj8FKAzEQhl9l-KG3BLqK2E7poRV69CB66vZQsrM22E1KNmmLteBjePPsc_hCPoKkBUVQ6m1-Zr5vZnaIso1gDOjm7pqpDv5RnI7eL6nT0hNN7FKuFmIectTa5FKvgtR2OxyV7hdM67ixRk7j44yPmN7f6OP15TmnMdMBLl3rGyHrVimWDgohOXChEMT4UFl334KnOxjfNHNXgfHzcCgcWDBMt1_0epfn3fpsXl30Cyj4FI-9r83Yq79k3-_8U3oc92sJ2TtT2dbcLmSSYgoCnhaz_ScgPn1X";
const STORED = JSON.parse(readFileSync(new URL("../stored-by-62c2b8b.json", import.meta.url), "utf8"));

test("a shared link opens the same work in a new profile", async ({ pad, stranger, page }) => {
  await pad.open(PASSING);
  await pad.replace("vp.sdiv", "vp.srem");
  const link = await pad.share();
  expect(link).toBe(page.url());
  await stranger.page.goto(link);
  await stranger.expectVerdict("fail");
  expect(await stranger.text()).toBe(PASSING.replace("vp.sdiv", "vp.srem"));
});

test("a reload straight after a keystroke loses nothing", async ({ pad, page }) => {
  await pad.open("; one");
  await pad.replace("one", "two");
  await page.reload();
  await expect(pad.before).toHaveText("; two");
});

test("closing the tab straight after a keystroke loses nothing", async ({ pad, page, context, site }) => {
  await pad.open("; one");
  await pad.replace("one", "two");
  await Promise.all([page.waitForEvent("close"), page.close({ runBeforeUnload: true })]);
  const next = new Pad(await context.newPage(), site);
  await next.open();
  await expect(next.before).toHaveText("; two");
});

test("neither a link nor an example replaces the visitor's draft", async ({ pad, page, site }) => {
  await pad.open("; one");
  await pad.replace("one", "my own");
  await page.goto(site + fragment("; theirs"));
  await expect(pad.before).toHaveText("; theirs");
  await pad.open();
  await expect(pad.before).toHaveText("; my own");

  await pad.open("; theirs");
  await pad.replace("theirs", "theirs, edited");
  await pad.button("Examples").click();
  await pad.button("Reductions").click();
  await expect(pad.before).toContainText("@smallest");
  await page.goBack();
  await expect(pad.before).toHaveText("; theirs, edited");
  await pad.button("Drafts").click();
  await pad.button(/^; my own/).click();
  await expect(pad.before).toHaveText("; my own");
});

test("two tabs that edit one draft each keep their work", async ({ pad, context, site }) => {
  await pad.open("; one");
  await pad.replace("one", "shared");
  await expect.poll(() => pad.linked().text).toBe("; shared");
  const other = new Pad(await context.newPage(), site);
  await other.open();
  for (const [tab, word] of [[other, "left"], [pad, "right"]] as const) {
    await tab.replace("shared", word);
    await expect.poll(() => tab.linked().text).toBe(`; ${word}`);
  }
  await pad.button("Drafts").click();
  await expect(pad.page.locator(".drop-down .row strong")).toHaveText(["; right", "; left"]);
});

test("a draft keeps its name", async ({ pad, page }) => {
  await pad.open("; one");
  await pad.button("Drafts").click();
  await page.getByLabel("Name of this draft").fill("<b>Mine</b>");
  await page.keyboard.press("Enter");
  await pad.replace("one", "two");
  await expect.poll(() => pad.linked().text).toBe("; two");
  await pad.open("; other");
  await pad.button("Drafts").click();
  await pad.button(/^<b>Mine<\/b>/).click();
  await expect(pad.before).toHaveText("; two");
});

for (const [state, owner, method, error] of [
  ["full", "IDBObjectStore", "put", "QuotaExceededError"],
  ["blocked", "IDBFactory", "open", "SecurityError"],
] as const) {
  test(`storage that is ${state} is reported, and the link still holds the work`, async ({ pad, page }) => {
    await page.addInitScript(`${owner}.prototype.${method} = () => { throw new DOMException("", "${error}"); }`);
    await pad.open("; one");
    await pad.replace("one", "two");
    await expect(page.getByText("did not let irpad save")).toBeVisible();
    await expect.poll(() => pad.linked().text).toBe("; two");
  });
}

test("a damaged link says so after a reload too, shows no other test, and offers the draft", async ({ pad, page, site }) => {
  await pad.open("; one");
  await pad.replace("one", "my own");
  // Chromium drops a navigation within the page if the page sets its own address meanwhile.
  await expect(async () => {
    await page.goto(site + fragment(PASSING).slice(0, -20));
    await expect(page.getByRole("alert")).toBeVisible({ timeout: 2000 });
  }).toPass();
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("cut short");
  await pad.expectVerdict("error", "No test");
  await pad.button("Open your last draft").click();
  await expect(pad.before).toHaveText("; my own");
});

test("work too long for a link clears the address, says so, and survives a reload", async ({ pad, page }) => {
  await pad.open("; one");
  await pad.paste(pad.before, `; long\n${noise(25_000)}`);
  await expect(page.getByText("too large for a link")).toBeVisible();
  expect(page.url()).not.toContain("#");
  await page.reload();
  await expect(pad.before).toContainText("; long");
});

test("a version 1 link still opens", async ({ pad, page, site }) => {
  await page.goto(site + FROZEN_V1_LINK);
  await pad.expectVerdict("pass", "2 passed");
  await expect(pad.before).toContainText("; A: é 😀");
  await expect(pad.after).toContainText("twice over");
});

test("the drafts and the unfinished save that a release stored still open", async ({ pad, page, site }) => {
  await page.goto(`${site}offline.js`);
  await page.evaluate(async ({ drafts, rescued }) => {
    Object.assign(localStorage, rescued);
    const opening = indexedDB.open("irpad", 1);
    opening.addEventListener("upgradeneeded", () => {
      const store = opening.result.createObjectStore("drafts-v1");
      for (const draft of drafts) store.put(draft, draft.id);
    });
    await new Promise((opened) => opening.addEventListener("success", opened));
  }, STORED);
  await pad.open();
  await expect(pad.before).toHaveText("; closed in a hurry");
  await pad.button("Drafts").click();
  await pad.button(/^Everything/).click();
  await pad.expectVerdict("pass", "2 passed");
  await expect(page.getByLabel("Your own rewrite")).toContainText("; by hand");
  await expect(page.getByLabel("%a lane 0")).toHaveValue("42");
});

test("a file with a byte that is not UTF-8 is refused, wherever it is dropped", async ({ pad, page }) => {
  await pad.open("; mine");
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(['; text\n@s = constant [1 x i8] c"', Uint8Array.of(0xe9), '"\n'], "latin.ll"));
    return transfer;
  });
  await pad.checks.dispatchEvent("drop", { dataTransfer });
  await expect(page.getByText("line 2 has the byte E9, which is not UTF-8. In a string of IR, write it as \\E9")).toBeVisible();
  await expect(pad.before).toHaveText("; mine");
});
