// The service worker. It keeps a whole build, so that the page works offline after one visit.
// Online, the page always comes from the host, so an update arrives with the next load.

/** `build.ts` fills these in. */
declare const FOLDER: string;
declare const FILES: string[];

/** The parts of a service worker's scope that are used here. TypeScript cannot have that scope beside a window's. */
declare const registration: { scope: string };
declare const clients: { claim(): Promise<void> };
declare function addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
interface WorkerEvent {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

/** A cache is named by the address of its build's folder. Other sites may share the host, and its caches. */
const BUILD = `${registration.scope}${FOLDER}/`;
const isBuild = (address: string) => address.startsWith(`${registration.scope}build-`);

/** The oldest comes first. */
async function keptBuilds(): Promise<string[]> {
  return (await caches.keys()).filter(isBuild);
}

/** `addAll` stores all of the files or none. */
async function keepBuild(): Promise<void> {
  await (await caches.open(BUILD)).addAll(FILES.map((file) => BUILD + file));
}

/** The browser activates a worker only when no tab uses the one before it. */
async function dropOtherBuilds(): Promise<void> {
  const others = (await keptBuilds()).filter((build) => build !== BUILD);
  await Promise.all([...others.map((build) => caches.delete(build)), clients.claim()]);
}

async function keptPage(): Promise<Response> {
  const pages = await Promise.all((await keptBuilds()).map((build) => caches.match(`${build}index.html`)));
  const page = pages.findLast(Boolean);
  // A host may have redirected to the page, and a browser refuses a response that remembers it.
  return page ? new Response(page.body, page) : Response.error();
}

addEventListener("install", (event) => event.waitUntil(keepBuild()));
addEventListener("activate", (event) => event.waitUntil(dropOtherBuilds()));
addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.mode === "navigate") event.respondWith(fetch(request, { cache: "no-cache" }).catch(keptPage));
  else if (isBuild(request.url)) event.respondWith(caches.match(request).then((kept) => kept ?? fetch(request)));
});
