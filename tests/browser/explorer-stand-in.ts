// A stand-in for Compiler Explorer on loopback. It runs LLVM 22's tools, whichever version is asked for, and changes
// their output in the ways that the real one does.

import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { type IncomingMessage, createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { EXPLORER_HOST } from "../../www/src/workers/explorer-host";

const MAX_LINES = 5000;
const MAX_STREAM_BYTES = 1 << 20;
const FILTERS_ON_BY_DEFAULT = ["commentOnly", "demangle", "directives", "intel", "labels"];
const CORS = { "access-control-allow-origin": "*", "access-control-allow-headers": "Accept, Content-Type" };

const COMPILERS = [
  { id: "irclang2210", compilerType: "", semver: "22.1.0" },
  ...["opt", "llc"].flatMap((compilerType) =>
    ["9.0.0", "21.1.0", "(trunk)", "22.1.0"].map((semver) => ({ id: compilerType + semver.replaceAll(/\W/g, ""), compilerType, semver })),
  ),
];

export interface CompileRequest {
  source: string;
  allowStoreCodeDebug?: boolean;
  options: { userArguments: string; filters?: Record<string, boolean> };
}

/** LLVM 22's program, under Debian's name or the plain one. */
function find(program: string): string | undefined {
  return [`${program}-22`, program].find((name) => spawnSync(name, ["--version"], { encoding: "utf8" }).stdout?.includes("version 22."));
}

const PROGRAMS: Record<string, string | undefined> = { opt: find("opt"), llc: find("llc") };

/** Without it the stand-in lists versions, and fails every run. */
export const hasLlvm = Object.values(PROGRAMS).every(Boolean);

function splitArguments(line: string): string[] {
  return (line.match(/(?:'[^']*'|"[^"]*"|[^\s'"])+/g) ?? []).map((word) => word.replaceAll(/'([^']*)'|"([^"]*)"/g, "$1$2"));
}

function splitLines(text: string): string[] {
  return text ? text.replace(/\r?\n$/, "").split(/\r?\n/) : [];
}

function expandTabs(line: string): string {
  return line.split("\t").reduce((start, next) => start + " ".repeat(8 - (start.length % 8)) + next);
}

/** The lines of the output file, as they are shown. */
function tidy(output: string, program: string): string[] {
  const lines = splitLines(output).map((line) => (line.trim() ? expandTabs(line) : ""));
  const kept = lines.filter((line, index) => line || lines[index - 1]);
  return program === "opt" && kept.length >= MAX_LINES ? [...kept.slice(0, MAX_LINES), "[truncated; too many lines]"] : kept;
}

const records = (lines: string[]) => lines.map((text) => ({ text }));

export class ExplorerStandIn {
  /** Every run that was asked for, the oldest first. */
  readonly runs: (CompileRequest & { id: string })[] = [];
  /** Of every kind, so that a test can see that nothing left the page. */
  requests = 0;
  /** While it is set, it is the HTTP status of each answer: 429, say. */
  refusal: number | undefined;
  timeLimitMs = 20_000;
  private address = "";

  private readonly server = createServer(async (request, response) => {
    this.requests++;
    const [status, body] = await this.answer(request).catch((error: Error) => [400, error.message] as const);
    response.writeHead(status, CORS).end(typeof body === "string" ? body : JSON.stringify(body));
  });

  async start(): Promise<void> {
    await new Promise<void>((listening) => this.server.listen(0, "127.0.0.1", listening));
    this.address = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  stop(): void {
    this.server.close();
    this.server.closeAllConnections();
  }

  /** A script or page of the site, with the stand-in in the real host's place. Serve it so, and none can reach that host. */
  redirect(text: string): string {
    return text.replaceAll(EXPLORER_HOST, this.address);
  }

  private async answer(request: IncomingMessage): Promise<[number, string | object]> {
    const route = `${request.method} ${request.url?.split("?")[0]}`;
    if (request.method === "OPTIONS") return [200, ""];
    if (this.refusal) return [this.refusal, "Refused"];
    if (request.headers.accept !== "application/json") return [200, "Plain text, as JSON was not asked for"];
    if (route === "GET /api/compilers/llvm") return [200, COMPILERS];
    const compiler = COMPILERS.find(({ id }) => route === `POST /api/compiler/${id}/compile`);
    if (!compiler) return [404, "Not Found"];
    const run = (await json(request)) as CompileRequest;
    this.runs.push({ ...run, id: compiler.id });
    if (FILTERS_ON_BY_DEFAULT.some((name) => run.options.filters?.[name] !== false)) return [400, "The stand-in has no filters"];
    const folder = mkdtempSync(join(tmpdir(), "explorer-"));
    try {
      return [200, this.compile(compiler.compilerType, run, folder)];
    } finally {
      rmSync(folder, { recursive: true });
    }
  }

  private compile(program: string, { source, options }: CompileRequest, folder: string): object {
    const path = PROGRAMS[program];
    if (!path) return { code: -1, stdout: [], stderr: records([`The stand-in has no ${program}`]) };
    const [input, output] = [join(folder, "example.ll"), join(folder, "output.s")];
    writeFileSync(input, source);
    const args = ["-o", output, ...(program === "opt" ? ["-S"] : []), ...splitArguments(options.userArguments), input];
    const limits = { timeout: this.timeLimitMs, maxBuffer: MAX_STREAM_BYTES };
    const { status, signal, error, stdout, stderr } = spawnSync(path, args, { cwd: folder, encoding: "utf8", ...limits });
    const code = status ?? 128 + constants.signals[signal ?? "SIGKILL"];
    const made = () => (existsSync(output) ? readFileSync(output, "utf8").replaceAll(folder, "/app") : "<No output file>");
    const stream = (text: string) => records(splitLines(text.replaceAll(input, "<source>")));
    const cause = (error as NodeJS.ErrnoException | undefined)?.code;
    return {
      code,
      timedOut: cause === "ETIMEDOUT",
      truncated: cause === "ENOBUFS",
      asm: records(code === 0 ? tidy(made(), program) : ["<Compilation failed>"]),
      stdout: stream(stdout),
      stderr: stream(stderr),
    };
  }
}
