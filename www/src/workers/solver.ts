// The worker that holds Z3. A job's input is an SMT-LIB script.

// @ts-expect-error The package has types only for its threaded interface, which needs cross-origin isolation.
import initZ3 from "z3-solver/build/z3-built.js";
import { answerJobs, load } from "./downloads";

interface Z3 {
  _Z3_mk_config(): number;
  _Z3_del_config(config: number): void;
  _Z3_mk_context(config: number): number;
  _Z3_del_context(context: number): void;
  _set_noop_error_handler(context: number): void;
  _malloc(size: number): number;
  _free(address: number): void;
  HEAPU8: Uint8Array;
  ccall(name: string, result: "string", types: "number"[], values: number[]): string;
}

let loaded: Z3 | undefined;

async function start(): Promise<Z3> {
  const [module] = Object.values(await load(DOWNLOADS.z3, WebAssembly.compileStreaming));
  const imports = Promise.withResolvers<WebAssembly.Imports>();
  const instance = imports.promise.then((given) => WebAssembly.instantiate(module!, given));
  const instantiateWasm = (given: WebAssembly.Imports, done: (instance: WebAssembly.Instance, module: unknown) => void) => {
    imports.resolve(given);
    void instance.then((made) => done(made, module));
  };
  const [z3] = await Promise.all([initZ3({ instantiateWasm }), instance]);
  return z3;
}

/** Each script has a context of its own. `ccall` would copy it to the stack, which a long one overflows. */
function solve(z3: Z3, script: string): string {
  const bytes = new TextEncoder().encode(`${script}\0`);
  const [config, address] = [z3._Z3_mk_config(), z3._malloc(bytes.length)];
  const context = z3._Z3_mk_context(config);
  z3._set_noop_error_handler(context);
  z3.HEAPU8.set(bytes, address);
  const printed = z3.ccall("Z3_eval_smtlib2_string", "string", ["number", "number"], [context, address]);
  z3._free(address);
  z3._Z3_del_context(context);
  z3._Z3_del_config(config);
  return printed;
}

answerJobs(async () => {
  const z3 = (loaded ??= await start());
  return async ({ stdin }) => {
    try {
      return { Ok: { status: 0, stdout: { Text: solve(z3, "Text" in stdin ? stdin.Text : "") }, stderr: { Text: "" }, files: [] } };
    } catch (error) {
      // A trap leaves its memory in no known state.
      loaded = undefined;
      return { Err: error instanceof Error ? error.message : "it threw an exception" };
    }
  };
});
