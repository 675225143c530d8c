// Bundles LLVM's worker.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type BuildOptions, build } from "esbuild";

export const packageFile = (name: string) => join("node_modules/@yowasp/clang/gen", name);

/** The package's script, with the parts exported that `Runtime` in `llvm-programs.ts` names. */
export function runtimeScript(): string {
  return `${readFileSync(packageFile("bundle.js"), "utf8")}\nexport { Application, instantiate, unpackTarFilesystem };`;
}

export async function buildLlvmWorker(options: BuildOptions): Promise<void> {
  await build({
    ...options,
    entryPoints: { "llvm-worker": "www/src/workers/llvm.ts" },
    // Only the parts of the script that fetch the package's files use these two.
    external: ["node:*"],
    define: { ...options.define, "import.meta.url": "location.href" },
    plugins: [{ name: "llvm", setup: ({ onLoad }) => onLoad({ filter: /@yowasp.clang.gen.bundle\.js$/ }, () => ({ contents: runtimeScript() })) }],
  });
}
