// How a script puts a question to the engine. The page adds the work, as it is when the question's turn comes.

/**
 * The query and the answer are JSON. There is no answer if the work changes first, or if a newer question on the
 * same topic takes this one's place. It fails, with the cause, if the engine stops.
 */
export type Ask = (topic: string, query: string) => Promise<string | undefined>;

export async function consult<Answer>(ask: Ask, topic: string, query: unknown): Promise<Answer | undefined> {
  const answer = await ask(topic, JSON.stringify(query));
  return answer === undefined ? undefined : JSON.parse(answer);
}
