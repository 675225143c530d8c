import { Pad, expect, fragment, noise, test } from "./fixtures";
import { PASSING } from "./texts";

/** Made by the first version of the page. Neither may ever be edited. */
const FROZEN_V1_LINK =
  "#v1:eJyNj8FKAzEQhl9l-KG3BLqK2E7poRV69CB66vZQsrM22E1KNmmLteBjePPsc_hCPoKkBUVQ6m1-Zr5vZnaIso1gDOjm7pqpDv5RnI7eL6nT0hNN7FKuFmIectTa5FKvgtR2OxyV7hdM67ixRk7j44yPmN7f6OP15TmnMdMBLl3rGyHrVimWDgohOXChEMT4UFl334KnOxjfNHNXgfHzcCgcWDBMt1_0epfn3fpsXl30Cyj4FI-9r83Yq79k3-_8U3oc92sJ2TtT2dbcLmSSYgoCnhaz_ScgPn1X";
const FROZEN_V1_DRAFT = { id: "1f", title: "Frozen", saved: 1_700_000_000_000, work: '{"text":"; a frozen draft"}' };

test("a shared link opens the same work in a new profile", async ({ pad, stranger, page }) => {
  await pad.open(PASSING);
  await pad.replace("vp.sdiv", "vp.srem");
  const link = await pad.share();
  expect(link).toBe(page.url());
  await stranger.page.goto(link);
  await stranger.expectVerdict("fail");
  expect(await stranger.text()).toBe(PASSING.replace("vp.sdiv", "vp.srem"));
});

test("the address follows the work", async ({ pad }) => {
  await pad.open("; one");
  await pad.replace("one", "two");
  await expect.poll(() => pad.linked().text).toBe("; two");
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

for (const [damage, link, message] of [
  ["cut short", fragment(PASSING).slice(0, -20), "cut short"],
  ["of a later version", "#v2:abc", "newer version"],
] as const) {
  test(`a link that is ${damage} says so, and shows the draft`, async ({ pad, page, site }) => {
    await pad.open("; one");
    await pad.replace("one", "my own");
    await page.goto(site + link);
    await expect(page.getByRole("alert")).toContainText(message);
    await expect(pad.before).toHaveText("; my own");
  });
}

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

test("a version 1 draft still opens", async ({ pad, page, site }) => {
  await page.goto(`${site}offline.js`);
  await page.evaluate(async (draft) => {
    const opening = indexedDB.open("irpad", 1);
    opening.addEventListener("upgradeneeded", () => opening.result.createObjectStore("drafts-v1").put(draft, draft.id));
    await new Promise((opened) => opening.addEventListener("success", opened));
  }, FROZEN_V1_DRAFT);
  await pad.open();
  await expect(pad.before).toHaveText("; a frozen draft");
});
