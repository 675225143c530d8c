import { expect, test } from "./fixtures";
import { PASSING } from "./texts";

test.use({ serviceWorkers: "allow" });

test("after one visit, the page and the parts that it never loaded work offline", async ({ pad, page, host }) => {
  await pad.open(PASSING);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  host.isDown = true;
  await pad.open(`; RUN: opt -S -passes=mem2reg %s | FileCheck %s
; CHECK: ret i32 %id
define i32 @f() {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = alloca i32
  store i32 %id, ptr %p
  %v = load i32, ptr %p
  ret i32 %v
}`);
  await pad.expectVerdict("pass");
});

test("after an update, an open page keeps its own build, and the next load has only the new one", async ({ pad, page, host }) => {
  await pad.open(PASSING);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  host.build = "build-000000000000";
  await pad.replace("-lowering", "-lowering,mem2reg");
  await expect.poll(() => pad.linked().text).toContain("mem2reg");
  await pad.expectVerdict("pass");

  await page.reload();
  await pad.expectVerdict("pass");
  const loaded = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  const builds = [...loaded, ...page.workers().map((worker) => worker.url())].flatMap((url) => /build-\w+/.exec(url) ?? []);
  expect(new Set(builds)).toEqual(new Set([host.build]));
});

test("a script that finds its way into the page does not run", async ({ stranger: { page }, site }) => {
  await page.goto(site);
  const blocked = await page.evaluate(() => {
    document.body.append(Object.assign(document.createElement("script"), { text: "document.title = 'ran'" }));
    return new Promise((seen) => addEventListener("securitypolicyviolation", (event) => seen(event.blockedURI)));
  });
  expect(blocked).toBe("inline");
  await expect(page).toHaveTitle(/irpad/);
});

test("the site has an icon, and a title and a description for previews", async ({ request, site }) => {
  const html = await (await request.get(site)).text();
  expect(html).toMatch(/og:title" content="irpad.*og:description" content="\w/s);
  const icon = await request.get(site + /rel="icon"[^>]*href="([^"]+)"/.exec(html)![1]);
  expect(await icon.text()).toContain("<svg");
});
