// The lessons in `www/lessons`, in their order, and the menu that opens them.

import { button, html } from "../dom";
import { siteFile } from "../site";
import { CHAPTERS, type Entry } from "./contents";
import type { Page } from "./page";
import { withStart } from "./source";

export const TEMPLATE = "template";

const ENTRIES = Object.values(CHAPTERS).flat();

/** A lesson is known by its title, which stays with it through edits, links and files. */
export function neighbour(title: string, distance: number): Entry | undefined {
  const at = ENTRIES.findIndex((entry) => entry.title === title);
  return at < 0 ? undefined : ENTRIES[at + distance];
}

export function place(title: string): string {
  const at = ENTRIES.findIndex((entry) => entry.title === title);
  return at < 0 ? "" : `${at + 1} of ${ENTRIES.length}`;
}

/** Gives whether the lesson came. */
export async function open(page: Page, file: string): Promise<boolean> {
  const response = await fetch(siteFile(`lessons/${file}.ll`)).catch(() => undefined);
  const text = response?.ok ? await response.text().catch(() => undefined) : undefined;
  if (text === undefined) page.tell("problem", "Could not download the lesson. Try again, or reload the page.");
  else page.tell("open", file === TEMPLATE ? text : withStart(text));
  return text !== undefined;
}

const solvedKey = (title: string) => `irpad.solved.${title}`;

/** Without storage, the menu only lacks its ticks. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

export function rememberSolved(title: string): void {
  if (place(title)) withStorage((storage) => storage.setItem(solvedKey(title), "1"));
}

export function menu(page: Page, extras: HTMLElement[]): HTMLElement[] {
  const item = (entry: Entry) => {
    const isSolved = withStorage((storage) => storage.getItem(solvedKey(entry.title)));
    const number = html("span", { class: "number" }, `${ENTRIES.indexOf(entry) + 1}`);
    const opener = button(` ${entry.title}`, () => void open(page, entry.file), { class: "item" });
    opener.prepend(number);
    if (isSolved) opener.append(html("span", { class: "icon sign is-pass", role: "img", "aria-label": "(solved)" }));
    return opener;
  };
  const chapters = Object.entries(CHAPTERS).map(([name, entries]) =>
    html("div", { class: "chapter" }, html("h2", {}, name), ...entries.map(item)),
  );
  return [...chapters, html("div", { class: "chapter extras" }, ...extras)];
}
