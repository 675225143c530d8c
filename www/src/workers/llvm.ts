// The worker that holds LLVM. It downloads and keeps LLVM's files, and runs one job at a time.

import * as runtime from "@yowasp/clang";
import type { Job, Request } from "../protocol";
import { HEADER_SIZES, PROGRAM_SIZES, keptFile, llvmFolder, totalOf } from "./llvm-files";
import { Programs, type Runtime, needsHeaders } from "./llvm-programs";
import { post } from "./replies";

const FOLDER = llvmFolder(location.href);
const PROGRESS_STEP = 256 << 10;

let programs: Programs | undefined;

/** The files are gzipped here and not by the host, which may not compress them. gzip's checksum finds a broken one. */
async function download(name: string, onBytes: (count: number) => void): Promise<Response> {
  const response = await fetch(`${FOLDER}${name}.bin`);
  if (!response.ok) throw new Error(`${name} has the status ${response.status}`);
  const counter = new TransformStream<Uint8Array<ArrayBuffer>, BufferSource>({
    transform(piece, next) {
      onBytes(piece.length);
      next.enqueue(piece);
    },
  });
  const whole = await new Response(response.body!.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  const file = () => new Response(whole, { headers: { "Content-Type": "application/wasm" } });
  // Without a cache, or room in it, LLVM still runs, and the next visit downloads it again.
  await keep(name, file()).catch(() => undefined);
  return file();
}

async function keep(name: string, file: Response): Promise<void> {
  const isOtherVersion = (cache: string) => cache !== FOLDER && cache.startsWith(new URL("../llvm-", FOLDER).href);
  await Promise.all((await caches.keys()).filter(isOtherVersion).map((cache) => caches.delete(cache)));
  await (await caches.open(FOLDER)).put(FOLDER + name, file);
}

/** Reads each file, from the cache or the host. The page's watchdog does not count the time that this takes. */
async function load<T>(sizes: Record<string, number>, read: (file: Response) => Promise<T>): Promise<Record<string, T>> {
  const total = totalOf(sizes);
  let [done, reported] = [0, 0];
  const onBytes = (count: number) => {
    done += count;
    if (done - reported >= PROGRESS_STEP || done === total) post({ Progress: { done: (reported = done), total } });
  };
  post({ Downloading: true });
  const files: Record<string, T> = {};
  for (const [name, size] of Object.entries(sizes)) {
    const kept = await keptFile(FOLDER, name);
    if (kept) done += size;
    files[name] = await read(kept ?? (await download(name, onBytes)));
  }
  post({ Downloading: false });
  return files;
}

async function programsFor(job: Job): Promise<Programs> {
  programs ??= new Programs(runtime as unknown as Runtime, await load(PROGRAM_SIZES, (file) => WebAssembly.compileStreaming(file)));
  if (needsHeaders(job) && !programs.hasHeaders) {
    for (const tar of Object.values(await load(HEADER_SIZES, (file) => file.arrayBuffer()))) programs.addHeaders(tar);
  }
  return programs;
}

const NOTHING = { status: 0, stdout: { Text: "" }, stderr: { Text: "" }, files: [] };

addEventListener("message", ({ data }: MessageEvent<ArrayBuffer>) => {
  const { query }: Request = JSON.parse(new TextDecoder().decode(data));
  if (typeof query === "string" || !("Job" in query)) throw new Error("this worker only runs jobs");
  const job = query.Job;
  void programsFor(job).then(
    async (ready) => post({ Answer: { Job: job.argv.length === 0 ? { Ok: NOTHING } : await ready.run(job) } }),
    (error: Error) => post({ NotDownloaded: error.message }),
  );
});
