import { type Pad, expect, test } from "./fixtures";

const DIVIDE = `; RUN: opt -S -passes=expand-vp < %s
define <4 x i32> @divide(<4 x i32> %a, <4 x i32> %b, <4 x i1> %mask, i32 %evl) {
  %q = call <4 x i32> @llvm.vp.sdiv(<4 x i32> %a, <4 x i32> %b, <4 x i1> %mask, i32 %evl)
  ret <4 x i32> %q
}`;

const REVERSE = `; RUN: opt -S -passes=pre-isel-intrinsic-lowering < %s
define <vscale x 2 x i8> @reverse(<vscale x 2 x i8> %v, <vscale x 2 x i1> %mask, i32 %evl) {
  %r = call <vscale x 2 x i8> @llvm.experimental.vp.reverse(<vscale x 2 x i8> %v, <vscale x 2 x i1> %mask, i32 %evl)
  ret <vscale x 2 x i8> %r
}`;

function view({ page }: Pad) {
  return {
    badge: page.getByRole("button", { name: "Same meaning?" }),
    input: (name: string) => page.getByLabel("Inputs").getByLabel(name, { exact: true }),
    first: page.getByLabel("Run of the input"),
    second: page.getByLabel("Run of the output"),
  };
}

async function type(pad: Pad, name: string, value: string): Promise<void> {
  await view(pad).input(name).fill(value);
  await view(pad).input(name).press("Enter");
}

test("lanes follow the mask and the EVL, and a link keeps the inputs", async ({ pad, stranger }) => {
  await pad.open(DIVIDE);
  await pad.page.getByRole("tab", { name: "Lanes" }).click();
  const { input, first, second } = view(pad);
  const call = first.getByRole("row", { name: "vp.sdiv" }).locator(".cell");
  await expect(call).toHaveClass([/enabled/, /masked-off/, /enabled/, /past-evl/]);

  await type(pad, "%b lane 1", "0");
  await expect(second.getByRole("row", { name: "safe divisor" }).getByTitle("1 in place of 0")).toBeVisible();
  await input("%evl").fill("2");
  await expect(call).toHaveClass([/enabled/, /masked-off/, /past-evl/, /past-evl/]);
  await input("%mask lane 1").click();
  await expect(first).toContainText("division by zero");

  await stranger.page.goto(await pad.share());
  await expect(view(stranger).input("%evl")).toHaveValue("2");
  await expect(view(stranger).first).toContainText("division by zero");
});

test("stepping lights the line, and a bad input is named", async ({ pad }) => {
  await pad.open(DIVIDE);
  await pad.page.getByRole("tab", { name: "Lanes" }).click();
  const { first } = view(pad);
  const lit = pad.before.locator(".line-step");
  await first.getByRole("button", { name: "Step" }).click();
  await expect(lit).toContainText("%q = call");
  await first.getByRole("button", { name: "Step" }).click();
  await expect(lit).toContainText("ret");
  await first.getByRole("button", { name: "Back" }).click();
  await expect(lit).toContainText("%q = call");

  await type(pad, "%a lane 0", "many");
  await expect(pad.page.getByRole("alert")).toContainText("many");
  await expect(view(pad).input("%a lane 0")).toHaveValue(/^-?\d+$/);
  await type(pad, "%a lane 0", "5");
  await expect(pad.page.getByRole("alert")).toHaveCount(0);
});

test("a counterexample to LLVM's expander opens in the Lanes view", async ({ pad }) => {
  await pad.open(REVERSE);
  const { badge, input, first, second } = view(pad);
  await expect(badge).toHaveText("Same meaning? counterexample");
  await badge.click();
  await expect(pad.button("Reset inputs")).toBeEnabled();
  const [before, after] = [first, second].map((run) => run.locator(".result .cell").first());
  await expect(after!).not.toHaveText(await before!.innerText());

  await pad.replace("pre-isel-intrinsic-lowering", "expand-vp");
  await expect(badge).toContainText(/no counterexample in \d+ inputs/);
  await input("vscale").fill("4");
  await expect(first.locator(".result .cell")).toHaveCount(8);
});

test("a hand-written After is compared, and travels in the link", async ({ pad, stranger }) => {
  await pad.open("define i4 @f(i4 %x) {\n  %y = mul i4 %x, 2\n  ret i4 %y\n}");
  await pad.button("Edit").click();
  const own = pad.page.getByLabel("Your own rewrite");
  await pad.paste(own, "define i4 @f(i4 %x) {\n  %y = shl i4 %x, 1\n  ret i4 %y\n}");
  await expect(view(pad).badge).toContainText("proved");
  await pad.paste(own, "define i4 @f(i4 %x) {\n  %y = shl nsw i4 %x, 1\n  ret i4 %y\n}");
  await expect(view(pad).badge).toHaveText("Same meaning? counterexample");

  await stranger.page.goto(await pad.share());
  await expect(stranger.page.getByLabel("Your own rewrite")).toContainText("shl nsw");
  await expect(view(stranger).badge).toHaveText("Same meaning? counterexample");
});

test("a long number shows whole, and a counterexample that a line prints opens with a click", async ({ pad, page }) => {
  const side = (name: string, value: string) => `define <2 x i64> @${name}(i8 %a) {\n  ret <2 x i64> splat (i64 ${value})\n}\n`;
  await pad.open(`; RUN: not irpad validate %s\n${side("src", "-9000000000000000000")}${side("tgt", "1")}`);
  await pad.button("Open it in Lanes").click();
  const cell = page.getByLabel("Run of the input").locator("tfoot .cell").first();
  await expect(cell).toHaveText("-9000000000000000000");
  expect(await cell.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);
});
