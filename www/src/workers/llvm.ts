// The worker that holds LLVM, and runs one job at a time.

import * as runtime from "@yowasp/clang";
import { answerJobs, load } from "./downloads";
import { Programs, type Runtime, needsHeaders } from "./llvm-programs";

let loaded: Programs | undefined;

answerJobs(async (job) => {
  const programs = (loaded ??= new Programs(runtime as unknown as Runtime, await load(DOWNLOADS.llvm, WebAssembly.compileStreaming)));
  if (needsHeaders(job) && !programs.hasHeaders) {
    for (const tar of Object.values(await load(DOWNLOADS.headers, (file) => file.arrayBuffer()))) programs.addHeaders(tar);
  }
  return () => programs.run(job);
});
