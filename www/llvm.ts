// LLVM's part of the site: its worker, and a folder of its files that is named by their version.

import { copyFileSync, existsSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { type BuildOptions, build } from "esbuild";
import { HEADERS_FILE, WASM_FILES } from "./src/workers/llvm-programs";

const PACKAGE = "node_modules/@yowasp/clang";
const FOLDER = `llvm-${JSON.parse(readFileSync(join(PACKAGE, "package.json"), "utf8")).version}`;

export const packageFile = (name: string) => join(PACKAGE, "gen", name);

/** The package's script, with the parts exported that `Runtime` in `llvm-programs.ts` names. */
export function runtimeScript(): string {
  return `${readFileSync(packageFile("bundle.js"), "utf8")}\nexport { Application, instantiate, unpackTarFilesystem };`;
}

/** The path of a gzipped copy. Making it takes seconds, so it is kept for the next build. */
function gzipped(name: string): string {
  const folder = join("node_modules/.cache", FOLDER);
  const path = join(folder, name);
  if (!existsSync(path)) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(`${path}.part`, gzipSync(readFileSync(packageFile(name))));
    renameSync(`${path}.part`, path);
  }
  return path;
}

const sizes = (names: string[]) => Object.fromEntries(names.map((name) => [name, statSync(gzipped(name)).size]));

/** For every script that imports `llvm-files.ts`. */
export function llvmConstants(): Record<string, string> {
  return { LLVM: JSON.stringify({ folder: FOLDER, programs: sizes(WASM_FILES), headers: sizes([HEADERS_FILE]) }) };
}

export async function buildLlvmWorker(options: BuildOptions): Promise<void> {
  await build({
    ...options,
    entryPoints: { "llvm-worker": "www/src/workers/llvm.ts" },
    // Only the parts of the script that fetch the package's files use these two.
    external: ["node:*"],
    define: { ...llvmConstants(), "import.meta.url": "location.href" },
    plugins: [{ name: "llvm", setup: ({ onLoad }) => onLoad({ filter: /@yowasp.clang.gen.bundle\.js$/ }, () => ({ contents: runtimeScript() })) }],
  });
}

/** The copies do not end in `.gz`, as some hosts would then let the browser unpack them. */
export function copyLlvm(site: string): void {
  const folder = join(site, FOLDER);
  mkdirSync(folder);
  for (const name of [...WASM_FILES, HEADERS_FILE]) copyFileSync(gzipped(name), join(folder, `${name}.bin`));
  const notices = ["www/llvm-notices.txt", "LICENSE"].map((path) => readFileSync(path, "utf8"));
  writeFileSync(join(folder, "LICENSES.txt"), notices.join("\n"));
}
