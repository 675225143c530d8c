// Drafts in IndexedDB. They outlive every build: a field never changes its name or meaning.

import { createStore, del, update, values } from "idb-keyval";

interface Draft {
  id: string;
  /** Taken from the text. */
  title: string;
  /** Given by the user. */
  name?: string;
  /** Milliseconds since 1970. */
  saved: number;
  /** The JSON of a version 1 permalink. */
  work: string;
}

interface Save {
  draft: Draft;
  /** When the version that it replaces was saved. */
  lastSeen: number;
}

const RESCUED = "irpad-rescued-";
const store = createStore("irpad", "drafts-v1");
const unfinished = new Map<string, Save>();

/** The newest comes first. */
export async function listDrafts(): Promise<Draft[]> {
  await finishRescued();
  return (await values<Draft>(store)).toSorted((a, b) => b.saved - a.saved);
}

/** Refuses if another tab has saved the draft since `lastSeen`. */
export async function saveDraft(id: string, title: string, name: string, work: string, saved: number, lastSeen: number) {
  const save = { draft: { id, title, name, saved, work }, lastSeen };
  unfinished.set(id, save);
  const accepted = await write(save);
  if (unfinished.get(id) === save) {
    unfinished.delete(id);
    localStorage.removeItem(RESCUED + id);
  }
  return accepted;
}

export async function deleteDraft(id: string): Promise<void> {
  await del(id, store);
}

/** A closing page may not finish a save. Local storage writes at once, but is small: this throws if it is full. */
export function rescueDrafts(): void {
  for (const [id, save] of unfinished) localStorage.setItem(RESCUED + id, JSON.stringify(save));
}

async function finishRescued(): Promise<void> {
  for (const [key, json] of Object.entries<string>(localStorage)) {
    if (!key.startsWith(RESCUED)) continue;
    const save: Save = JSON.parse(json);
    if (!(await write(save))) await write({ ...save, draft: { ...save.draft, id: `${save.draft.id}-${save.draft.saved}` } });
    localStorage.removeItem(key);
  }
}

async function write({ draft, lastSeen }: Save): Promise<boolean> {
  let accepted = false;
  const replace = (old?: Draft) => {
    if (old && old.saved > lastSeen && old.work !== draft.work) return old;
    accepted = true;
    return draft;
  };
  await update(draft.id, replace, store);
  return accepted;
}
