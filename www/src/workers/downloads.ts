// The large programs that the page fetches on request, and then keeps. Their files lie beside the build's folder, so
// that an update of the site does not download them again.

import type { Download } from "../../downloads";
import type { Finished, Job, Request } from "../protocol";
import { post } from "./replies";

const PROGRESS_STEP = 256 << 10;
const NOTHING: Finished = { status: 0, stdout: { Text: "" }, stderr: { Text: "" }, files: [] };

type Runner = (job: Job) => Promise<{ Ok: Finished } | { Err: string }>;

/** `prepare` loads what a job needs. A job without arguments asks for that alone. */
export function answerJobs(prepare: (job: Job) => Promise<Runner>): void {
  addEventListener("message", ({ data }: MessageEvent<ArrayBuffer>) => {
    const { query }: Request = JSON.parse(new TextDecoder().decode(data));
    if (typeof query === "string" || !("Job" in query)) throw new Error("this worker only runs jobs");
    const job = query.Job;
    void prepare(job).then(
      async (run) => post({ Answer: { Job: job.argv.length === 0 ? { Ok: NOTHING } : await run(job) } }),
      (error: Error) => post({ NotDownloaded: error.message }),
    );
  });
}

/** Reads each file, from the cache or the host. The page's watchdog does not count the time that this takes. */
export async function load<T>({ name, version, sizes, total }: Download, read: (file: Response) => Promise<T>): Promise<Record<string, T>> {
  // A folder's address is also the name of its cache.
  const anyVersion = new URL(`../${name}-`, location.href).href;
  const folder = `${anyVersion}${version}/`;
  let [done, reported] = [0, 0];
  const onBytes = (count: number) => {
    done += count;
    if (done - reported >= PROGRESS_STEP || done === total) post({ Progress: { done: (reported = done), total } });
  };
  const fetchAndKeep = async (file: string) => {
    const bytes = await fetchGzipped(folder, file, onBytes);
    const response = () => new Response(bytes, { headers: { "Content-Type": "application/wasm" } });
    // Without a cache, or room in it, the program still runs, and the next visit downloads it again.
    await keep(anyVersion, folder, file, response()).catch(() => undefined);
    return response();
  };
  post({ Downloading: true });
  const files: Record<string, T> = {};
  for (const [file, size] of Object.entries(sizes)) {
    // A browser has no caches over plain HTTP, and may refuse them in a private window.
    const kept = await globalThis.caches?.match(folder + file, { cacheName: folder }).catch(() => undefined);
    if (kept) done += size;
    files[file] = await read(kept ?? (await fetchAndKeep(file)));
  }
  post({ Downloading: false });
  return files;
}

/** The files are gzipped here and not by the host, which may not compress them. gzip's checksum finds a broken one. */
async function fetchGzipped(folder: string, file: string, onBytes: (count: number) => void): Promise<ArrayBuffer> {
  const response = await fetch(`${folder}${file}.bin`);
  if (!response.ok) throw new Error(`${file} has the status ${response.status}`);
  const counter = new TransformStream<Uint8Array<ArrayBuffer>, BufferSource>({
    transform(piece, next) {
      onBytes(piece.length);
      next.enqueue(piece);
    },
  });
  return new Response(response.body!.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

async function keep(anyVersion: string, folder: string, file: string, response: Response): Promise<void> {
  const others = (await caches.keys()).filter((cache) => cache !== folder && cache.startsWith(anyVersion));
  await Promise.all(others.map((cache) => caches.delete(cache)));
  await (await caches.open(folder)).put(folder + file, response);
}
