// Runs the jobs of the native tests with the page's own code: a job on each line in, a result on each line out.

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { packageFile, runtimeScript } from "../../../../www/llvm";
import { HEADERS_FILE, Programs, WASM_FILES, needsHeaders } from "../../../../www/src/workers/llvm-programs";

const read = (name: string) => new Uint8Array(readFileSync(packageFile(name))).buffer;
const runtime = await import(`data:text/javascript,${encodeURIComponent(runtimeScript())}`);
const programs = new Programs(runtime, Object.fromEntries(WASM_FILES.map((name) => [name, new WebAssembly.Module(read(name))])));

for await (const line of createInterface({ input: process.stdin })) {
  const job = JSON.parse(line);
  if (needsHeaders(job) && !programs.hasHeaders) programs.addHeaders(read(HEADERS_FILE));
  console.log(JSON.stringify(await programs.run(job)));
}
