// The built site on a loopback port, in a sub-folder.

import { readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";

const DIST = new URL("../../dist/", import.meta.url);
const FOLDER = "/some/folder/";
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
};

/** The file of the site that an address names. */
export function siteFile(url: string): URL {
  return new URL(new URL(url, "http://site").pathname.slice(FOLDER.length) || "index.html", DIST);
}

export class Host {
  private readonly built = readdirSync(DIST).find((name) => name.startsWith("build-"))!;
  /** Another name makes it an update: the same files in a new folder, and the old folder gone. */
  build = this.built;
  isDown = false;
  /** What becomes of each page and script. */
  rewrite = (text: string) => text;

  private readonly server = createServer(async ({ url = "" }, response) => {
    if (this.isDown) return void response.destroy();
    const type = TYPES[extname(siteFile(url).pathname)] ?? "application/octet-stream";
    const body = await this.read(url, type).catch(() => undefined);
    response.writeHead(body ? 200 : 404, { "content-type": type }).end(body);
  });

  /** Gives the site's address. */
  async start(): Promise<string> {
    await new Promise<void>((listening) => this.server.listen(0, "127.0.0.1", listening));
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}${FOLDER}`;
  }

  stop(): void {
    this.server.close();
  }

  private async read(url: string, type: string): Promise<Buffer | string | undefined> {
    const isUpdated = this.build !== this.built;
    if (!url.startsWith(FOLDER) || (isUpdated && url.includes(this.built))) return undefined;
    const body = await readFile(siteFile(url.replace(this.build, this.built)));
    return type.startsWith("text/") ? this.rewrite(body.toString().replaceAll(this.built, this.build)) : body;
  }
}
