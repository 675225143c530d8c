// For workers whose answers come from a server.

import type { Answer, Query, Request } from "../protocol";
import { post } from "./replies";

/** `answer` gives nothing for a query that is another worker's. */
export function answerQueries(answer: (query: Query) => Promise<Answer | undefined>): void {
  addEventListener("message", async ({ data }: MessageEvent<ArrayBuffer>) => {
    const { query }: Request = JSON.parse(new TextDecoder().decode(data));
    post({ Answer: (await answer(query)) ?? { Failed: "the query went to the wrong worker" } });
  });
}

/** As Rust's `Result`. The error's message is a clause. */
export function result<T>(work: Promise<T>): Promise<{ Ok: T } | { Err: string }> {
  return work.then(
    (value) => ({ Ok: value }),
    (error: Error) => ({ Err: error.message }),
  );
}
