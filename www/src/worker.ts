// The worker: it downloads what the engine needs, and passes messages between it and the page.
//
// It starts with the engine that it is named after. The full one takes over from the small one when a request needs
// it, or else in the background, after the first edit.
// The page is sent an answer's bytes; `true` and `false` around a download; or why the worker failed.

/** As `Bridge` in `crates/worker`. */
interface Engine {
  answer(request: Uint8Array): Uint8Array | string | null;
  addTable(target: string, table: string): void;
}

export type { Engine };

let engine: Engine | undefined;
let fullEngine: Promise<Engine> | undefined;
let hasAnswered = false;

async function load(name: string): Promise<Engine> {
  try {
    const module = await import(new URL(`${name}.js`, location.href).href);
    await module.default();
    return module.engine();
  } catch {
    throw new Error("it could not be downloaded. If the site has been updated, reload the page");
  }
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
  engine ??= await download(self.name === "small-engine" ? load(self.name) : loadFull());
  for (;;) {
    const result = engine.answer(request);
    if (result === null) {
      engine = await download(loadFull());
    } else if (typeof result === "string") {
      const table = await download(fetch(`intrinsics/${result}.txt`).then((response) => response.text()));
      engine.addTable(result, table);
    } else {
      if (hasAnswered) void upgradeQuietly();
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
