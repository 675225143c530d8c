// A worker's side of the page's messages: each is a record, as JSON in UTF-8.

import type { Reply } from "../protocol";

export function postEncoded({ buffer }: Uint8Array): void {
  postMessage(buffer, { transfer: [buffer] });
}

export function post(reply: Reply): void {
  postEncoded(new TextEncoder().encode(JSON.stringify(reply)));
}
