// Where this build's files are, and keeping them for offline use.

import { PROGRAM_SIZES, keptFile, llvmFolder, totalOf } from "./workers/llvm-files";

/** Every script of a build lies at the top of its folder. */
export function siteFile(name: string): string {
  return new URL(name, import.meta.url).href;
}

/** Browsers allow this only over HTTPS or on loopback, and not in a private window. The page works without it. */
export function keepForOfflineUse(): void {
  navigator.serviceWorker?.register(siteFile("../offline.js")).catch(() => undefined);
}

/** Without the headers, which only C and C++ need. */
export function llvmDownloadBytes(): number {
  return totalOf(PROGRAM_SIZES);
}

/** Whether LLVM would load without a download. */
export async function isLlvmKept(): Promise<boolean> {
  const files = Object.keys(PROGRAM_SIZES).map((name) => keptFile(llvmFolder(import.meta.url), name));
  return (await Promise.all(files)).every(Boolean);
}
