// The worker that talks to Compiler Explorer. `crates/toolchains/src/explorer.rs` makes its jobs and reads their results.

import type { ExplorerTool, Finished, Job } from "../protocol";
import { EXPLORER_HOST } from "./explorer-host";
import { answerQueries, result } from "./queries";

/** A run may take 20 seconds there, after a wait in its queue. */
const PATIENCE_SECONDS = 45;
const PROGRAMS = ["opt", "llc"];
/** These are on unless they are named, and each drops or rewrites lines. */
const FILTERS = { commentOnly: false, demangle: false, directives: false, intel: false, labels: false };
/** Its sandbox reports a signal as a shell does, by adding this. */
const SIGNALLED = 128;
const SIGKILL = 9;

interface Compiler {
  id: string;
  compilerType: string;
  /** Such as `22.1.0` or `(trunk)`. */
  semver: string;
}

type Lines = { text: string }[];

interface Compilation {
  code: number;
  /** The output file. */
  asm?: Lines;
  stdout?: Lines;
  stderr?: Lines;
  timedOut?: boolean;
  /** A stream grew too long, and the program was ended. */
  truncated?: boolean;
}

function fail(clause: string): never {
  throw new Error(`Compiler Explorer ${clause}`);
}

function failToFetch({ name }: Error): never {
  if (name === "TimeoutError") fail(`gave no answer in ${PATIENCE_SECONDS} seconds`);
  // A refusal without CORS headers looks like no network.
  return name === "SyntaxError" ? failToRead() : fail("cannot be reached, or has refused the request");
}

function failToRead(): never {
  return fail("gave an answer that irpad cannot read");
}

async function ask<T>(path: string, body?: object): Promise<T> {
  const response = await fetch(`${EXPLORER_HOST}/api/${path}`, {
    method: body ? "POST" : "GET",
    headers: { Accept: "application/json", ...(body && { "Content-Type": "application/json" }) },
    body: JSON.stringify(body),
    credentials: "omit",
    referrerPolicy: "no-referrer",
    signal: AbortSignal.timeout(PATIENCE_SECONDS * 1000),
  }).catch(failToFetch);
  if (response.status === 429) fail("has had too many requests from you; try again in a few minutes");
  if (response.status === 404 && body) fail("no longer has this version");
  if (response.status === 413) fail("does not take a text this long");
  if (!response.ok) fail(`failed with the HTTP status ${response.status}`);
  return response.json().catch(failToFetch);
}

const isRelease = ({ version }: ExplorerTool) => Number(/^\d/.test(version));

async function tools(): Promise<ExplorerTool[]> {
  const compilers = await ask<Compiler[]>("compilers/llvm?fields=id,compilerType,semver");
  if (!Array.isArray(compilers)) failToRead();
  return compilers
    .filter(({ compilerType }) => PROGRAMS.includes(compilerType))
    .map(({ id, compilerType, semver }) => ({ program: compilerType, version: String(semver || id).replaceAll(/[()]/g, ""), id }))
    .toSorted((a, b) => isRelease(b) - isRelease(a) || b.version.localeCompare(a.version, "en", { numeric: true }));
}

/** It splits its arguments as a shell does. */
function quote(word: string): string {
  return /^[\w=,.+/:-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`;
}

function text(lines: Lines = []): string {
  return lines.map((line) => `${line.text}\n`).join("");
}

/** The job's standard input is the source, and the output file comes back as the file `output`. */
async function run({ argv: [id = "", ...flags], stdin }: Job): Promise<Finished> {
  if (!("Text" in stdin)) fail("takes only text");
  const compilation = await ask<Compilation | null>(`compiler/${encodeURIComponent(id)}/compile`, {
    source: stdin.Text,
    lang: "llvm",
    allowStoreCodeDebug: false,
    options: { userArguments: flags.map(quote).join(" "), filters: FILTERS },
  });
  if (typeof compilation?.code !== "number") failToRead();
  const { code, timedOut, truncated } = compilation;
  const [output, stdout, stderr] = [text(compilation.asm), text(compilation.stdout), text(compilation.stderr)];
  if (timedOut) fail("ended the run at its time limit");
  if (truncated) fail("ended the run, as it printed too much");
  if (code === SIGNALLED + SIGKILL) fail("ended the run at a limit on time or memory");
  if (code < 0) fail(`could not run it: ${stderr.trim().split("\n")[0] || "it gives no reason"}`);
  if (output.startsWith("<No output: ")) fail("withheld the output, as it is too large");
  // Where there is no output, a remark stands in its place.
  const hasOutput = code === 0 && !output.startsWith("<No output file");
  return {
    status: code > SIGNALLED ? null : code,
    stdout: { Text: stdout },
    stderr: { Text: stderr },
    files: hasOutput ? [["output", { Text: output }]] : [],
  };
}

answerQueries(async (query) => {
  if (query === "ExplorerTools") return { ExplorerTools: await result(tools()) };
  return typeof query === "object" && "Job" in query ? { Job: await result(run(query.Job)) } : undefined;
});
