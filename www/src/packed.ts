// Downloads that say why they failed, and Wasm that the build has packed with xz.

import { XzReadableStream } from "xz-decompress";

export async function fetchFile(address: string): Promise<Response> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address.split("/").pop()} has the status ${response.status}`);
  return response;
}

/** It is unpacked and compiled as it arrives. */
export async function fetchPackedWasm(address: string): Promise<Response> {
  const { body } = await fetchFile(`${address}.xz`);
  return new Response(new XzReadableStream(body!), { headers: { "content-type": "application/wasm" } });
}
