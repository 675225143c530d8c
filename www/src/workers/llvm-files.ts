// LLVM's files. They lie beside the build's folder, so that an update of the site does not download them again.

/** `www/llvm.ts` fills this in. The sizes are those of the download. */
declare const LLVM: { folder: string; programs: Record<string, number>; headers: Record<string, number> };

export const { programs: PROGRAM_SIZES, headers: HEADER_SIZES } = LLVM;

export const totalOf = (sizes: Record<string, number>) => Object.values(sizes).reduce((sum, size) => sum + size, 0);

/** The address of the files' folder, which is also the name of their cache. `script` is any script of the build. */
export function llvmFolder(script: string): string {
  return new URL(`../${LLVM.folder}/`, script).href;
}

/** A browser has no caches over plain HTTP, and may refuse them in a private window. */
export async function keptFile(folder: string, name: string): Promise<Response | undefined> {
  return globalThis.caches?.match(folder + name, { cacheName: folder }).catch(() => undefined);
}
