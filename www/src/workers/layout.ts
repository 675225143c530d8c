// The worker that places the parts of graphs, so that a large one does not stall typing.

import { arrange } from "../graph/layout";
import type { Request } from "../protocol";
import { post } from "./replies";

addEventListener("message", ({ data }: MessageEvent<ArrayBuffer>) => {
  const { query }: Request = JSON.parse(new TextDecoder().decode(data));
  if (typeof query === "string" || !("Layouts" in query)) throw new Error("this worker only makes layouts");
  const [before, after] = query.Layouts;
  post({ Answer: { Layouts: [before && arrange(before), after && arrange(after)] } });
});
