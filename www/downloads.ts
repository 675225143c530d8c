// The build's side of the large programs that the page fetches on request. Each has a folder that is named by its version.

import { copyFileSync, existsSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { HEADERS_FILE, WASM_FILES } from "./src/workers/llvm-programs";

export interface Download {
  name: string;
  version: string;
  /** Of each file, gzipped. */
  sizes: Record<string, number>;
  total: number;
}

declare global {
  /** The bundler fills this in. */
  const DOWNLOADS: Record<"llvm" | "headers" | "z3", Download>;
}

/** `source` is a folder at the top of an npm package. */
function publish(site: string, name: string, source: string, files: string[], licences: string[]): Download {
  const { version } = JSON.parse(readFileSync(join(source, "../package.json"), "utf8"));
  const folder = `${name}-${version}`;
  const sizes: Record<string, number> = {};
  mkdirSync(join(site, folder), { recursive: true });
  for (const file of files) {
    // A host may let the browser unpack a file that ends in `.gz`.
    const copy = join(site, folder, `${file}.bin`);
    copyFileSync(gzipped(join(source, file), join("node_modules/.cache", folder, file)), copy);
    sizes[file] = statSync(copy).size;
  }
  writeFileSync(join(site, folder, "LICENSES.txt"), licences.map((path) => readFileSync(path, "utf8")).join("\n"));
  return { name, version, sizes, total: Object.values(sizes).reduce((sum, size) => sum + size, 0) };
}

/** Making the copy takes seconds, so it is kept for the next build. */
function gzipped(file: string, copy: string): string {
  if (!existsSync(copy)) {
    mkdirSync(join(copy, ".."), { recursive: true });
    writeFileSync(`${copy}.part`, gzipSync(readFileSync(file)));
    renameSync(`${copy}.part`, copy);
  }
  return copy;
}

export function publishDownloads(site: string): typeof DOWNLOADS {
  const ofLlvm = (files: string[]) => publish(site, "llvm", "node_modules/@yowasp/clang/gen", files, ["www/llvm-notices.txt", "LICENSE"]);
  return {
    llvm: ofLlvm(WASM_FILES),
    headers: ofLlvm([HEADERS_FILE]),
    z3: publish(site, "z3", "node_modules/z3-solver/build", ["z3-built.wasm"], ["node_modules/z3-solver/LICENSE.txt"]),
  };
}
