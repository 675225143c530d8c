import { type Pad, expect, test } from "./fixtures";
import { PASSING } from "./texts";

/** Replaces what the engine's worker, which is the first, does with its next request. */
async function breakWorker(pad: Pad, fault: "trap" | "hang"): Promise<void> {
  await pad.open(PASSING);
  await pad.page.workers()[0]!.evaluate((kind) => {
    const trap = () => {
      throw new WebAssembly.RuntimeError("unreachable");
    };
    const hang = () => {
      for (;;);
    };
    Object.assign(self, { onmessage: kind === "trap" ? trap : hang });
  }, fault);
}

test("a worker that dies is reported, and the next edit has a new one", async ({ pad, page }) => {
  await breakWorker(pad, "trap");
  await pad.replace("vp.sdiv", "vp.udiv");
  await pad.expectVerdict("error", "The engine stopped");
  await expect(page.getByRole("alert")).toContainText("unreachable");
  // The same text is not tried again: a new worker would have turned the verdict to "fail" by now.
  await expect.poll(() => pad.linked().text).toContain("vp.udiv");
  await pad.expectVerdict("error");
  await pad.replace("vp.udiv", "vp.sdiv");
  await pad.expectVerdict("pass");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("the watchdog ends a stuck worker", async ({ pad, page }) => {
  await page.clock.install();
  await breakWorker(pad, "hang");
  await pad.replace("vp.sdiv", "vp.udiv");
  await pad.expectVerdict("working");
  await page.clock.runFor(11_000);
  await expect(page.getByRole("alert")).toContainText("no answer in 10 seconds");
  await pad.button("Try again").click();
  await pad.expectVerdict("fail");
});

test("a download that breaks off is tried again", async ({ pad, context }) => {
  const half = (file: Buffer) => file.subarray(0, file.length / 2);
  await context.route("**/small-engine_bg.wasm.xz", async (route) => route.fulfill({ body: half(await (await route.fetch()).body()) }), { times: 1 });
  await pad.open(PASSING);
  await pad.expectVerdict("pass");
});

test("an engine that cannot be downloaded is reported with the cause", async ({ pad, page, context }) => {
  await context.route("**/small-engine_bg.wasm.xz", (route) => route.fulfill({ status: 503 }));
  await pad.open(PASSING);
  await expect(page.getByRole("alert")).toContainText("the status 503");
  await context.unrouteAll();
  await page.getByRole("button", { name: "Try again" }).click();
  await pad.expectVerdict("pass");
});

test("a verdict waits for the full engine only if it needs that", async ({ pad }) => {
  const release = await pad.holdFullEngine();
  await pad.open("; RUN: opt -S %s\ndefine i32 @main() {\n  ret i32 0\n}");
  await pad.expectVerdict("no-checks");
  await pad.replace("opt -S", "irpad run");
  await pad.expectVerdict("working");
  release();
  await pad.expectVerdict("pass");
});
