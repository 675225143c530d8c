// The page as the front end of the user's own tools. The `llc` here prints its input, and logs each run.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Pad, test as base, expect, fragment } from "./fixtures";

const TEST = `; RUN: llc < %s | FileCheck %s
; CHECK: built once
@g = global i32 1
`;

class Served {
  readonly file: string;
  private readonly log: string;

  constructor(readonly folder: string) {
    [this.file, this.log] = [join(folder, "test.ll"), join(folder, "log")];
    mkdirSync(join(folder, "bin"), { recursive: true });
    writeFileSync(this.file, TEST);
    writeFileSync(this.log, "");
    this.build("once");
  }

  build(word: string): void {
    const script = `#!/bin/sh\n[ "$1" = --version ] && exit\necho run >> '${this.log}'\necho built ${word}\ngrep '^@'\n`;
    writeFileSync(join(this.folder, "bin/llc"), script, { mode: 0o755 });
  }

  get runs(): number {
    return readFileSync(this.log, "utf8").split("\n").length - 1;
  }

  get text(): string {
    return readFileSync(this.file, "utf8");
  }
}

const test = base.extend<{ served: Served }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads the pattern to find dependencies.
  served: ({}, use, info) => use(new Served(info.outputPath())),
  site: async ({ served }, use) => {
    const args = ["serve", "--port", "0", "--site", "dist", "--tools", join(served.folder, "bin"), served.file];
    const server = spawn("target/debug/irpad", args, { cwd: new URL("../..", import.meta.url) });
    const [line] = await once(createInterface(server.stdout), "line");
    await use(/http\S+/.exec(line)![0]);
    server.kill();
  },
});

test("the file opens and runs, goes both ways, and runs again after a rebuild", async ({ pad, page, served }) => {
  await pad.open();
  await pad.expectVerdict("pass");
  await pad.replace("built once", "built twice");
  await pad.expectVerdict("fail");
  expect(served.runs).toBe(1);
  served.build("twice");
  await pad.expectVerdict("pass");

  await page.keyboard.press("ControlOrMeta+s");
  await expect.poll(() => served.text).toBe(TEST.replace("once", "twice"));
  writeFileSync(served.file, served.text.replace("i32 1", "i32 2"));
  await expect(pad.after).toContainText("i32 2");
});

test("when both sides have changed, neither is lost", async ({ pad, page, served }) => {
  await pad.open();
  await pad.replace("i32 1", "i32 7");
  writeFileSync(served.file, TEST.replace("i32 1", "i32 8"));
  await pad.button("Save mine").click();
  await expect.poll(() => served.text).toContain("i32 7");
  await pad.button("Drafts").click();
  await expect(page.locator(".drop-down .row strong")).toHaveCount(2);
});

test("a link has no secret, and its text runs only once the user agrees", async ({ pad, page, site, served }) => {
  await page.goto(site + fragment(TEST.replace("llc", "llc -from-a-link")));
  await expect(page.getByLabel("Commands that would run")).toContainText("llc -from-a-link");
  expect(served.runs).toBe(0);
  await pad.button("Run these commands").click();
  await pad.expectVerdict("pass");
  const secret = new URL(site).searchParams.get("tools")!;
  expect([await pad.share(), page.url()].join()).not.toContain(secret);

  const reader = new Pad(await (await page.context().browser()!.newContext()).newPage(), site);
  await reader.page.goto(page.url());
  await reader.expectVerdict("pass");
  expect(served.runs).toBe(1);
});
