// The worker: it downloads what the engine needs, and passes messages between it and the page.
//
// It starts with the small engine. The full one takes over when a request needs it, or once the small one has
// been slow. The page is sent an answer's bytes; `true` and `false` around a download; or why the worker failed.

/** As `Bridge` in `crates/worker`. */
interface Engine {
  answer(request: Uint8Array): Uint8Array | string | null;
  addTable(target: string, table: string): void;
}

/** Two frames. The very first answer does not count: it runs before the browser has optimised the code. */
const SLOW_MS = 33;

export type { Engine };

let engine: Engine | undefined;
let fullEngine: Promise<Engine> | undefined;
let hasAnswered = false;

async function load(name: string): Promise<Engine> {
  const module = await import(new URL(`${name}.js`, location.href).href);
  await module.default();
  return module.engine();
}

function loadFull(): Promise<Engine> {
  return (fullEngine ??= load("full-engine"));
}

/** The page's watchdog does not count the time that this takes. */
async function download<T>(loading: Promise<T>): Promise<T> {
  postMessage(true);
  const loaded = await loading;
  postMessage(false);
  return loaded;
}

/** If the download fails, the small engine carries on. */
async function upgradeQuietly(): Promise<void> {
  engine = await loadFull().catch(() => engine);
}

async function answer(request: Uint8Array): Promise<Uint8Array> {
  engine ??= await download(load("small-engine"));
  for (;;) {
    const started = performance.now();
    const result = engine.answer(request);
    if (result === null) {
      engine = await download(loadFull());
    } else if (typeof result === "string") {
      const table = await download(fetch(`intrinsics/${result}.txt`).then((response) => response.text()));
      engine.addTable(result, table);
    } else {
      if (hasAnswered && performance.now() - started > SLOW_MS) void upgradeQuietly();
      hasAnswered = true;
      return result;
    }
  }
}

onmessage = ({ data }: MessageEvent<ArrayBuffer>) =>
  answer(new Uint8Array(data)).then(
    ({ buffer }) => postMessage(buffer, { transfer: [buffer] }),
    (error: Error) => postMessage(String(error.message)),
  );
