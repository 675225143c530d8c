// Trunk's last step. It bundles the scripts and styles, and moves all of the site's files into a folder that is named
// by their hash. A page thus loads files of its own build or none, whatever a cache holds and whenever the host is updated.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, readdirSync, renameSync, statSync, writeFileSync } from "node:fs";
import { basename, join, sep } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { publishDownloads } from "./downloads";
import { buildLlvmWorker } from "./llvm";

/** Comments, and the link that Trunk leaves behind when it injects no script. */
const LEFTOVERS = /\s*(?:<!--.*?-->|<link data-trunk[^>]*>)/gs;

const site = process.env.TRUNK_STAGING_DIR!;
const downloads = publishDownloads(site);
const isOfBuild = (path: string) => Object.values(downloads).every(({ name, version }) => !path.startsWith(`${name}-${version}`));
const options: BuildOptions = { bundle: true, minify: true, outdir: site, logLevel: "warning", define: { DOWNLOADS: JSON.stringify(downloads) } };

// Each `import()` becomes a file of its own, which the first verdict does not wait for.
const { metafile } = await build({
  ...options,
  entryPoints: { main: "www/src/main.ts", style: "www/styles/index.css" },
  format: "esm",
  splitting: true,
  metafile: true,
  loader: { ".svg": "dataurl" },
});
await build({ ...options, entryPoints: ["www/src/xz.ts"], format: "esm" });
await build({ ...options, entryPoints: { "served-worker": "www/src/workers/served.ts", "explorer-worker": "www/src/workers/explorer.ts" } });
await build({ ...options, entryPoints: { "engine-worker": "www/src/workers/engine.ts", "layout-worker": "www/src/workers/layout.ts" } });
// Z3's script loads these only in Node.
await build({ ...options, entryPoints: { "solver-worker": "www/src/workers/solver.ts" }, external: ["fs", "path", "crypto", "worker_threads"] });
await buildLlvmWorker(options);

for (const name of ["irpad-web", "small-engine"]) execFileSync(process.env.IRPAD_XTASK!, ["compress", join(site, `${name}_bg.wasm`)]);

const paths = readdirSync(site, { recursive: true, encoding: "utf8" }).filter(isOfBuild);
const files = paths.filter((path) => statSync(join(site, path)).isFile()).toSorted();
const hash = files.reduce((sum, file) => sum.update(file).update(readFileSync(join(site, file))), createHash("sha256"));
const folder = `build-${hash.digest("hex").slice(0, 12)}`;

// Otherwise a browser would learn of the main script's parts only once it has that script.
const main = Object.values(metafile.outputs).find(({ entryPoint }) => entryPoint?.endsWith("src/main.ts"))!;
const parts = main.imports.filter(({ kind }) => kind === "import-statement").map(({ path }) => basename(path));
const preloads = parts.map((part) => `<link rel="modulepreload" href="BUILD/${part}" />`).join("");

const template = readFileSync(join(site, "index.html"), "utf8").replace("<script", `${preloads}<script`);
const page = template.replace(LEFTOVERS, "").replaceAll("BUILD/", `${folder}/`);
const entries = readdirSync(site).filter(isOfBuild);
mkdirSync(join(site, folder));
for (const entry of entries) renameSync(join(site, entry), join(site, folder, entry));
// The copy in the folder is the one that is kept for offline use.
for (const place of [".", folder]) writeFileSync(join(site, place, "index.html"), page);

const define = { FOLDER: JSON.stringify(folder), FILES: JSON.stringify(files.map((file) => file.replaceAll(sep, "/"))) };
await build({ ...options, entryPoints: ["www/src/offline.ts"], define });
