// Runs one job with the programs of `@yowasp/clang`. It uses nothing of a browser's, so the native tests share it.
// `crates/toolchains/src/in_page` makes the jobs.

import type { Content, Finished, Job } from "../protocol";

type Tree = { [name: string]: Tree | Uint8Array };
type Modules = Record<string, WebAssembly.Module>;
type Instantiate = (module: unknown, imports: unknown, core?: typeof instantiateCore) => unknown;
type Application = { run(argv: string[], files: Tree, options: object): Promise<Tree> };

/** The inner parts of the package's script, which `www/llvm.ts` exports. Its own entry would fetch all files at once. */
export interface Runtime {
  Application: new (files: { modules(): Modules; filesystem(): Tree }, instantiate: Instantiate, name: string) => Application;
  Exit: new () => { code: number; files: Tree };
  instantiate: Instantiate;
  unpackTarFilesystem(tar: ArrayBuffer): Tree;
}

export const WASM_FILES = ["llvm.core.wasm", "llvm.core2.wasm", "llvm.core3.wasm", "llvm.core4.wasm"];
export const HEADERS_FILE = "llvm-resources.tar";

/** A program that prints without end would otherwise take all of the memory. */
const OUTPUT_LIMIT = 64 << 20;

/**
 * Where `getTargetTransformInfo` stands in the virtual tables of two classes, and what it is there. These hold for
 * the pinned version alone: `docs/toolchains.md` says how to find them in another.
 */
const COST_MODELS = {
  webAssemblyTargetMachine: { address: 15_955_168, method: 24_811 },
  targetMachine: { address: 16_094_332, method: 30_192 },
};

/** Lets WebAssembly's back end answer as its base class does, with the costs of a module that has no triple. */
function useGenericCosts({ buffer }: WebAssembly.Memory): void {
  const view = new DataView(buffer);
  if (Object.values(COST_MODELS).some(({ address, method }) => view.getUint32(address, true) !== method)) {
    throw new Error("this is not the build of LLVM that irpad was made for");
  }
  view.setUint32(COST_MODELS.webAssemblyTargetMachine.address, COST_MODELS.targetMachine.method, true);
}

function instantiateCore(module: WebAssembly.Module, imports?: WebAssembly.Imports): Promise<WebAssembly.Instance> {
  return WebAssembly.instantiate(module, imports);
}

const isSet = (job: Job, variable: string) => job.env.some(([name]) => name === variable);
export const needsHeaders = (job: Job) => isSet(job, "IRPAD_HEADERS");

export class Programs {
  private headers: Tree = {};

  constructor(
    private readonly runtime: Runtime,
    private readonly modules: Modules,
  ) {}

  get hasHeaders(): boolean {
    return "usr" in this.headers;
  }

  addHeaders(tar: ArrayBuffer): void {
    this.headers = { usr: this.runtime.unpackTarFilesystem(tar) };
  }

  /** Each job has a memory of its own, so a trap leaves nothing behind. */
  async run(job: Job): Promise<{ Ok: Finished } | { Err: string }> {
    const [stdout, stderr] = [new Stream(), new Stream()];
    try {
      const given = new Map(job.files.map(([path, content]) => [absolute(path), decode(content)]));
      const tree = toTree(["/tmp", job.folder, ...job.folders], given);
      const options = { stdin: reader(decode(job.stdin)), stdout: stdout.write, stderr: stderr.write, decodeASCII: false, fetchProgress() {} };
      const { code, files } = await this.application(job)
        .run(job.argv, tree, options)
        .then(
          (left) => ({ code: 0, files: left }),
          (error) => (error instanceof this.runtime.Exit ? error : Promise.reject(error)),
        );
      const made = [...filesOf(files)].filter(([path, bytes]) => given.get(path) !== bytes);
      return { Ok: { status: code, stdout: encode(stdout.bytes), stderr: encode(stderr.bytes), files: made.map(([path, bytes]) => [path, encode(bytes)]) } };
    } catch (error) {
      return { Err: cause(error, new TextDecoder().decode(stderr.bytes.subarray(-4096))) };
    }
  }

  private application(job: Job): Application {
    const prepare: typeof instantiateCore = async (module, imports) => {
      const instance = await instantiateCore(module, imports);
      const { memory } = instance.exports;
      if (memory instanceof WebAssembly.Memory && isSet(job, "IRPAD_GENERIC_COSTS")) useGenericCosts(memory);
      return instance;
    };
    const files = { modules: () => this.modules, filesystem: () => (needsHeaders(job) ? this.headers : {}) };
    return new this.runtime.Application(files, (module, imports) => this.runtime.instantiate(module, imports, prepare), "llvm");
  }
}

/** LLVM aborts with a trap, after it has said why. */
function cause(error: unknown, stderr: string): string {
  if (/out of memory|bad_alloc/.test(stderr)) return "it ran out of memory";
  const said = /(?:LLVM ERROR|error): (.+)|(Assertion failed: .+)/.exec(stderr);
  const message = error instanceof Error ? error.message : String(error);
  return said?.[1] ?? said?.[2] ?? (error instanceof WebAssembly.RuntimeError ? `it crashed (${message})` : message);
}

class Stream {
  private buffer = new Uint8Array(1 << 12);
  private length = 0;

  /** `null` is a flush. */
  readonly write = (piece: Uint8Array | null): void => {
    if (!piece) return;
    const end = this.length + piece.length;
    if (end > OUTPUT_LIMIT) throw new Error(`it printed more than ${OUTPUT_LIMIT >> 20} MiB`);
    if (end > this.buffer.length) {
      const larger = new Uint8Array(end * 2);
      larger.set(this.bytes);
      this.buffer = larger;
    }
    this.buffer.set(piece, this.length);
    this.length = end;
  };

  get bytes(): Uint8Array {
    return this.buffer.subarray(0, this.length);
  }
}

function reader(bytes: Uint8Array): (length: number) => Uint8Array | null {
  let at = 0;
  return (length) => (at < bytes.length ? bytes.subarray(at, (at += length)) : null);
}

/** The programs work in the root. */
const partsOf = (path: string) => path.split("/").filter((part) => part !== "" && part !== ".");
const absolute = (path: string) => `/${partsOf(path).join("/")}`;

function toTree(folders: string[], files: Map<string, Uint8Array>): Tree {
  const root: Tree = Object.create(null);
  const folder = (parts: string[]) => parts.reduce((parent, part) => (parent[part] ??= Object.create(null)) as Tree, root);
  for (const path of folders) folder(partsOf(path));
  for (const [path, bytes] of files) folder(partsOf(path).slice(0, -1))[partsOf(path).at(-1)!] = bytes;
  return root;
}

function* filesOf(tree: Tree, folder = ""): Generator<[string, Uint8Array]> {
  for (const [name, entry] of Object.entries(tree)) {
    if (entry instanceof Uint8Array) yield [`${folder}/${name}`, entry];
    else yield* filesOf(entry, `${folder}/${name}`);
  }
}

function decode(content: Content): Uint8Array {
  if ("Text" in content) return new TextEncoder().encode(content.Text);
  return Uint8Array.from(atob(content.Base64), (character) => character.charCodeAt(0));
}

function encode(bytes: Uint8Array): Content {
  try {
    return { Text: new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes) };
  } catch {
    return { Base64: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) };
  }
}
