// LLVM 22 in the page.

import { type Pad, expect, test } from "./fixtures";
import { INSTCOMBINE } from "./texts";

const LLVM_FILES = "**/llvm-*/*";

async function loadLlvm(pad: Pad, text: string): Promise<void> {
  await pad.open(text);
  await pad.expectVerdict("unavailable");
  await pad.button(/^Load LLVM \(\d+ MB\)/).click();
}

test("LLVM is fetched on request, follows the IR, and its results travel in the link", async ({ pad, page, context, stranger }) => {
  const fetched: string[] = [];
  context.on("request", (request) => fetched.push(request.url()));
  await pad.open(INSTCOMBINE);
  expect(fetched.filter((url) => url.includes("llvm.core"))).toEqual([]);
  await pad.button(/^Load LLVM \(\d+ MB\)/).click();
  await pad.expectVerdict("pass");
  await expect(pad.after.locator(".maker")).toContainText("LLVM 22");
  await pad.replace("%x, 8", "%x, 16");
  await pad.expectVerdict("fail");
  await pad.replace("%x, 3", "%x, 4");
  await pad.expectVerdict("pass");
  expect(fetched.filter((url) => url.includes(".tar"))).toEqual([]);

  await stranger.page.route(LLVM_FILES, (route) => route.abort());
  await stranger.page.goto(await pad.share());
  await stranger.expectVerdict("pass");
  await expect(stranger.after).toContainText("Recorded output, from LLVM 22");

  await page.keyboard.press("Escape");
  await pad.open(INSTCOMBINE.replace("instcombine", "'default<O2>'"));
  await pad.expectVerdict("pass");
  await page.getByRole("tab", { name: "Steps" }).click();
  await expect(page.getByRole("tabpanel")).toContainText(/instcombine/i);
});

test("a download can be cancelled, and a broken one says why and can be tried again", async ({ pad, context }) => {
  await context.route(LLVM_FILES, () => undefined);
  await loadLlvm(pad, INSTCOMBINE);
  await pad.button("Cancel").click();
  await pad.expectVerdict("unavailable");

  await context.unroute(LLVM_FILES);
  await context.route(LLVM_FILES, (route) => route.fulfill({ body: "not LLVM" }));
  await pad.button(/^Load LLVM/).click();
  await expect(pad.after).toContainText("LLVM did not load");

  await context.unroute(LLVM_FILES);
  await pad.button(/^Load LLVM/).click();
  await pad.expectVerdict("pass");
});

test("a pass that asks another target gives an estimate, and a crash ends only its own job", async ({ pad }) => {
  await loadLlvm(pad, INSTCOMBINE.replace("-passes=instcombine", "-mtriple=x86_64 -passes=instcombine,slp-vectorizer"));
  await pad.expectVerdict("estimate");
  await expect(pad.after).toContainText("asks for the costs of x86_64");
  await pad.replace("-mtriple=x86_64 -passes=instcombine,slp-vectorizer", "-passes=trigger-crash-module");
  await pad.expectVerdict("gave-up");
  await pad.replace("trigger-crash-module", "instcombine");
  await pad.expectVerdict("pass");
});

test.describe(() => {
  test.use({ serviceWorkers: "allow" });

  test("once loaded, LLVM and its headers work offline", async ({ pad, page, host }) => {
    const source = `// RUN: clang --target=wasm32 -O2 -S -emit-llvm -x c %s -o - | FileCheck %s
#include <stdint.h>
// CHECK: shl nsw i32 %{{.*}}, 3
int32_t f(int32_t x) { return x * 8; }
`;
    await loadLlvm(pad, source);
    await expect(pad.checks.locator(".is-pass")).toHaveCount(1);
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    host.isDown = true;
    await pad.open(source.replace("* 8", "* 4"));
    await expect(pad.checks.locator(".check.is-fail")).toHaveCount(1);
  });
});
