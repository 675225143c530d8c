// The page as a user handles it.

import { deflateSync, inflateSync } from "node:zlib";
import { type ConsoleMessage, type Locator, type Page, test as base, expect } from "@playwright/test";
import { Host } from "./host";

export { expect };
export { siteFile } from "./host";

export class Pad {
  readonly before: Locator;
  readonly after: Locator;
  readonly checks: Locator;
  readonly status: Locator;
  readonly problems: Locator;
  readonly explanation: Locator;

  constructor(
    readonly page: Page,
    readonly site: string,
  ) {
    this.before = page.getByLabel("Before");
    this.after = page.getByLabel("After");
    this.checks = page.getByLabel("Checks");
    this.status = page.getByRole("status");
    this.problems = page.locator(".problems li");
    this.explanation = page.getByLabel("Explanation");
  }

  /** Opens a link to a text or, without one, the bare address. */
  async open(text?: string): Promise<void> {
    await this.page.goto("about:blank");
    await this.page.goto(this.site + (text === undefined ? "" : fragment(text)));
    await expect(this.status).not.toHaveAttribute("data-verdict", "working");
  }

  /** Keeps the full engine's download waiting, until the function that this gives is called. */
  async holdFullEngine(): Promise<() => void> {
    let release!: () => void;
    const released = new Promise<void>((resolve) => (release = resolve));
    await this.page.context().route("**/full-engine_bg.wasm", (route) => released.then(() => route.continue()));
    return release;
  }

  async expectVerdict(verdict: string, summary?: string): Promise<void> {
    await expect(this.status).toHaveAttribute("data-verdict", verdict);
    if (summary !== undefined) await expect(this.status).toHaveText(summary);
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name });
  }

  /** The row of the Checks pane that holds a text. */
  check(text: string): Locator {
    return this.checks.getByRole("option").filter({ hasText: text });
  }

  /** Selects the last occurrence of a text that is in sight, and types over it. */
  async replace(old: string, replacement: string): Promise<void> {
    await this.before.focus();
    await this.before.locator(".cm-line", { hasText: old }).last().evaluate((line, wanted) => {
      const locate = (offset: number): [Node, number] => {
        const walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
        let node = walker.nextNode() as Text;
        for (; offset > node.length; node = walker.nextNode() as Text) offset -= node.length;
        return [node, offset];
      };
      const start = line.textContent.lastIndexOf(wanted);
      getSelection()!.setBaseAndExtent(...locate(start), ...locate(start + wanted.length));
      document.dispatchEvent(new Event("selectionchange"));
    }, old);
    await this.page.keyboard.insertText(replacement);
  }

  async paste(target: Locator, text: string): Promise<void> {
    await this.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await this.page.evaluate((pasted) => navigator.clipboard.writeText(pasted), text);
    await target.press("ControlOrMeta+a");
    await target.press("ControlOrMeta+v");
  }

  /** The whole of a short test. */
  async text(): Promise<string> {
    return (await this.before.locator(".cm-line").allTextContents()).join("\n");
  }

  async share(): Promise<string> {
    await this.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await this.button("Share").click();
    await expect(this.page.getByText("The link is copied")).toBeVisible();
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** What a button of the Share dialog copies. */
  async copied(button: string): Promise<string> {
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await this.button(button).click();
    const read = () => this.page.evaluate(() => navigator.clipboard.readText());
    await expect.poll(read).not.toBe("");
    return read();
  }

  /** The work that the address holds. */
  linked(): { text?: string; passes?: string } {
    const payload = this.page.url().split("#v1:")[1];
    return payload ? JSON.parse(inflateSync(Buffer.from(payload, "base64url")).toString()) : {};
  }
}

export function fragment(text: string): string {
  return `#v1:${deflateSync(JSON.stringify({ text })).toString("base64url")}`;
}

/** Comments that do not compress. */
export function noise(lines: number): string {
  let seed = 1;
  const word = () => (seed = (seed * 48271) % 0x7fffffff).toString(36);
  return Array.from({ length: lines }, () => `; ${Array.from({ length: 10 }, word).join("")}`).join("\n");
}

/** `stranger` is the same site in a new profile. */
export const test = base.extend<{ host: Host; site: string; pad: Pad; stranger: Pad }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads the pattern to find dependencies.
  host: ({}, use) => use(new Host()),
  site: async ({ host }, use) => {
    await use(await host.start());
    host.stop();
  },
  // Every test also shows that the page keeps to its content security policy, and to its own host.
  pad: async ({ page, context, site }, use) => {
    const offences: string[] = [];
    // No script is named when the browser's own editing tries to carry a colour over to new text.
    const isOffence = (message: ConsoleMessage) =>
      message.text().includes("Content Security Policy") && !(message.text().includes("inline style") && !message.location().url.endsWith(".js"));
    page.on("console", (message) => void (isOffence(message) && offences.push(message.text())));
    context.on("request", (request) => void (/^https?:\/\/(?!127\.0\.0\.1:)/.test(request.url()) && offences.push(request.url())));
    await use(new Pad(page, site));
    expect(offences).toEqual([]);
  },
  stranger: async ({ browser, site }, use) => {
    const profile = await browser.newContext({ serviceWorkers: "block" });
    await use(new Pad(await profile.newPage(), site));
    await profile.close();
  },
});
