// Where the parts of a graph go. A worker decides, so that a large graph does not stall typing.

import { siteFile } from "../site";

export interface Size {
  width: number;
  height: number;
}

export interface Point {
  x: number;
  y: number;
}

/** A link's size is that of its label. */
export interface Sizes {
  boxes: Size[];
  links: (Size & { from: number; to: number; isBack: boolean })[];
}

export interface Layout extends Size {
  /** Each by its upper left corner. */
  boxes: (Size & Point)[];
  routes: Route[];
}

export interface Route {
  /** SVG path data. */
  line: string;
  arrow: string;
  /** The centre of the label. */
  label: Point;
}

/** A graph within the engine's limits can still have so many long edges that it takes minutes. */
const PATIENCE_SECONDS = 10;

export class Arranger {
  private worker?: Worker;
  private abandon?: () => void;

  /** Gives nothing if a newer request comes first. Fails with a sentence for the user. */
  arrange(sizes: Sizes): Promise<Layout | undefined> {
    this.cancel();
    const worker = (this.worker ??= new Worker(siteFile("layout-worker.js")));
    worker.postMessage(sizes, {});
    return new Promise((resolve, reject) => {
      const finish = (layout?: Layout, cause?: string) => {
        clearTimeout(timer);
        listening.abort();
        this.abandon = undefined;
        if (!layout) this.worker = void worker.terminate();
        return cause ? reject(new Error(cause)) : resolve(layout);
      };
      const tooSlow = `This graph takes more than ${PATIENCE_SECONDS} seconds to lay out, which is the limit.`;
      const timer = setTimeout(() => finish(undefined, tooSlow), PATIENCE_SECONDS * 1000);
      const listening = new AbortController();
      const { signal } = listening;
      worker.addEventListener("message", ({ data }) => finish(data), { signal });
      worker.addEventListener("error", () => finish(undefined, "This graph could not be laid out."), { signal });
      this.abandon = finish;
    });
  }

  cancel(): void {
    this.abandon?.();
  }
}
