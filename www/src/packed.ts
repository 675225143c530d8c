// Downloads that say why they failed, and Wasm that the build has packed with xz.

export async function fetchFile(address: string): Promise<Response> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address.split("/").pop()} has the status ${response.status}`);
  return response;
}

/** It is unpacked and compiled as it arrives. */
export async function fetchPackedWasm(address: string): Promise<Response> {
  // The page and the worker share one download of the decoder.
  const decoder: Promise<typeof import("./xz")> = import(new URL("xz.js", new URL(address, location.href)).href);
  const [{ body }, { XzReadableStream }] = await Promise.all([fetchFile(`${address}.xz`), decoder]);
  return new Response(new XzReadableStream(body!), { headers: { "content-type": "application/wasm" } });
}
