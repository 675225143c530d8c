// The worker that talks to `irpad serve --tools`. Its name is the secret that the server printed.

import { answerQueries, result } from "./queries";

const LOST = "irpad serve does not answer; start it again and open the address that it prints";

function lost(): never {
  throw new Error(LOST);
}

/** The server's answer is a `Result` itself. */
async function ask<T>(path: string, record: unknown): Promise<T> {
  const response = await fetch(`/tools/${path}`, {
    method: "POST",
    headers: { Authorization: `Bearer ${self.name}`, "Content-Type": "application/json" },
    body: JSON.stringify(record),
    // Under the page's `no-referrer`, a browser may hide the origin, which the server checks.
    referrerPolicy: "same-origin",
  }).catch(lost);
  if (response.status === 405) throw new Error("irpad serve was started without --tools");
  if (!response.ok) throw new Error((await response.text().catch(lost)) || `irpad serve gave the status ${response.status}`);
  const answer: { Ok: T } | { Err: string } = await response.json().catch(lost);
  if ("Err" in answer) throw new Error(answer.Err);
  return answer.Ok;
}

answerQueries(async (query) => {
  if (typeof query === "string") return undefined;
  if ("Session" in query) return { Session: await result(ask("session", query.Session.known)) };
  if ("Job" in query) return { Job: await result(ask("job", query.Job)) };
  if ("ReadFile" in query) return { ReadFile: await result(ask("read", query.ReadFile)) };
  if ("WriteFile" in query) return { WriteFile: await result(ask("write", query.WriteFile)) };
  return undefined;
});
