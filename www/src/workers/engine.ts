// The worker that holds an engine. It downloads what the engine needs, and passes messages between it and the page.
//
// It starts with the engine that it is named after. The full one takes over from the small one when a request needs
// it, or else in the background, after the first edit.

import { fetchFile, fetchPackedWasm } from "../packed";
import { post, postEncoded } from "./replies";

/** As `Bridge` in `crates/worker`. */
export interface Engine {
  answer(request: Uint8Array): Uint8Array | string | null;
  addTable(target: string, table: string): void;
}

class DownloadError extends Error {}

let engine: Engine | undefined;
let fullEngine: Promise<Engine> | undefined;
let answers = 0;

async function load(name: string, fetchWasm: typeof fetchFile): Promise<Engine> {
  const [module, wasm] = await Promise.all([import(new URL(`${name}.js`, location.href).href), fetchWasm(`${name}_bg.wasm`)]);
  await module.default({ module_or_path: wasm });
  return module.engine();
}

function loadFull(): Promise<Engine> {
  return (fullEngine ??= load("full-engine", fetchFile));
}

/** The page's watchdog does not count the time that this takes. If it fails, the page tries again with a new worker. */
async function download<T>(loading: Promise<T>): Promise<T> {
  post({ Downloading: true });
  const loaded = await loading.catch((cause: Error) => Promise.reject(new DownloadError(cause.message)));
  post({ Downloading: false });
  return loaded;
}

/** If the download fails, the small engine carries on. */
async function upgradeQuietly(): Promise<void> {
  engine = await loadFull().catch(() => engine);
}

async function answer(request: Uint8Array): Promise<Uint8Array> {
  engine ??= await download(self.name === "small-engine" ? load(self.name, fetchPackedWasm) : loadFull());
  for (;;) {
    const result = engine.answer(request);
    if (result === null) {
      engine = await download(loadFull());
    } else if (typeof result === "string") {
      const table = await download(fetchFile(`intrinsics/${result}.txt`).then((response) => response.text()));
      engine.addTable(result, table);
    } else {
      if (++answers === 2) void upgradeQuietly();
      return result;
    }
  }
}

onmessage = ({ data }: MessageEvent<ArrayBuffer>) =>
  answer(new Uint8Array(data)).then(postEncoded, (error: Error) =>
    post(error instanceof DownloadError ? { NotDownloaded: error.message } : { Answer: { Failed: String(error.message) } }),
  );
