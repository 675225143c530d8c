// The little Markdown that a lesson may use. It makes elements and text nodes, and never parses HTML.

import { html } from "../dom";

const ITEM = /^(?:(-)|(\d+)\.) /;

/** A star with a space on its inner side, as in `a * b`, is only a star. */
const SPAN = /`([^`]+)`|\*\*([^\s*][^*]*)(?<!\s)\*\*|\*([^\s*][^*]*)(?<!\s)\*/g;

export function inline(text: string): (Node | string)[] {
  const nodes: (Node | string)[] = [];
  let done = 0;
  for (const { 0: whole, 1: code, 2: strong, 3: emphasis, index } of text.matchAll(SPAN)) {
    const span = code ? html("code", {}, code) : html(strong ? "strong" : "em", {}, ...inline(strong ?? emphasis!));
    nodes.push(text.slice(done, index), span);
    done = index + whole.length;
  }
  return [...nodes, text.slice(done)];
}

export function markdown(text: string): HTMLElement {
  const lines = text.split("\n");
  const prose = html("div", { class: "prose" });
  let at = 0;
  const takeWhile = (belongs: (line: string) => boolean) => {
    const start = at;
    while (at < lines.length && belongs(lines[at]!)) at++;
    return lines.slice(start, at);
  };
  while (at < lines.length) {
    const first = lines[at++]!;
    if (isFence(first)) {
      prose.append(code(takeWhile((line) => !isFence(line)), first === "```diff"));
      at++;
    } else if (first) {
      const words = [first, ...takeWhile((line) => line !== "" && !isFence(line) && !ITEM.test(line))].join(" ");
      const item = ITEM.exec(words);
      if (item) listAtEnd(prose, item[2]).append(html("li", {}, ...inline(words.slice(item[0].length))));
      else prose.append(html("p", {}, ...inline(words)));
    }
  }
  return prose;
}

function isFence(line: string): boolean {
  return line.startsWith("```");
}

function listAtEnd(prose: HTMLElement, number: string | undefined): Element {
  const tag = number ? "ol" : "ul";
  if (prose.lastElementChild?.localName === tag) return prose.lastElementChild;
  return prose.appendChild(html(tag, number ? { start: number } : {}));
}

function code(lines: string[], isDiff: boolean): HTMLElement {
  const kind = (line: string) => (isDiff && { "+": "added", "-": "removed" }[line.charAt(0)]) || "";
  const block = html("pre", {});
  for (const line of lines) block.append(html("span", { class: kind(line) }, `${line}\n`));
  return block;
}
