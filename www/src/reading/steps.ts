// The Steps view: a list of steps, and the IR at the selected one. The page keeps the selection, for its link.

import { EditorView } from "@codemirror/view";
import { type Ask, consult } from "../ask";
import { Editor } from "../editor";
import type { Page, Row, Steps } from "./answers";
import { draw, readable, tally } from "./changes";
import { button, html } from "../dom";

export class StepsView {
  private readonly editor = new Editor("IR at this step", false, () => {}, () => undefined);
  private readonly list = html("div", { class: "step-list", role: "listbox", "aria-label": "Steps", tabindex: "0" });
  private readonly slider = html("input", { type: "range", "aria-label": "Step", min: "0" });
  private readonly back = this.button("Previous step", "‹", -1);
  private readonly next = this.button("Next step", "›", 1);
  private readonly position = html("span", { class: "hint" });
  private readonly caption = html("p", { class: "step-caption", "aria-live": "polite" });
  private readonly shown = html(
    "div",
    { class: "step-shown" },
    html("div", { class: "step-head" }, this.back, this.slider, this.next, this.position),
    this.caption,
    html("div", { class: "editor diff" }, this.editor.dom),
  );

  private page?: Page;
  private pageRevision = -1;
  private selected = 0;
  private asked = "";
  private tellPage: (step: number) => void = () => {};

  constructor(
    private readonly host: HTMLElement,
    private readonly ask: Ask,
  ) {
    this.editor.extend(readable);
    this.editor.colour(true, []);
    this.slider.addEventListener("input", () => this.choose(this.slider.valueAsNumber));
    this.list.addEventListener("keydown", (event) => this.press(event));
    this.say("Working…");
  }

  async show(revision: number, step: number, terse: boolean, tellPage: (step: number) => void): Promise<void> {
    [this.selected, this.tellPage] = [step, tellPage];
    // At once, where the last step is known, so that the next key counts from there.
    if (this.page && revision === this.pageRevision && step > this.last) return this.choose(this.last);
    this.markSelection();
    const key = String([revision, step, terse]);
    if (key === this.asked) return;
    this.asked = key;
    this.host.setAttribute("aria-busy", "true");
    const stopped = ({ message }: Error) => ({ why: `The engine stopped: ${message}.` });
    const steps = await consult<Steps>(this.ask, "steps", { step: { index: step, terse } }).catch(stopped);
    if (key === this.asked) this.host.removeAttribute("aria-busy");
    if (steps === undefined) return;
    if ("why" in steps) return this.say(steps.why);
    this.pageRevision = revision;
    this.drawPage(steps);
    if (this.selected > this.last) this.choose(this.last);
  }

  private get last(): number {
    return this.page?.results.at(-1) ?? 0;
  }

  private choose(step: number): void {
    this.selected = Math.max(0, Math.min(step, this.last));
    this.tellPage(this.selected);
  }

  private press(event: KeyboardEvent): void {
    const { selected, last } = this;
    const results = this.page?.results ?? [];
    const step = {
      ArrowUp: selected - 1,
      ArrowLeft: selected - 1,
      ArrowDown: selected + 1,
      ArrowRight: selected + 1,
      PageUp: results.findLast((result) => result < selected) ?? 0,
      PageDown: results.find((result) => result > selected) ?? last,
      Home: 0,
      End: last,
    }[event.key];
    if (step === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    this.choose(step);
  }

  private button(label: string, sign: string, offset: number): HTMLElement {
    return button(sign, () => this.choose(this.selected + offset), { "aria-label": label, title: label });
  }

  private say(message: string): void {
    this.page = undefined;
    this.host.replaceChildren(html("p", { class: "hint" }, message));
  }

  private drawPage(page: Page): void {
    const { first, rows, index, text, reading } = page;
    if (!this.page) this.host.replaceChildren(this.list, this.shown);
    const isListed = this.page?.first === first && JSON.stringify(this.page.rows) === JSON.stringify(rows);
    const hasStepped = this.page?.index !== index;
    this.page = page;
    if (!isListed) this.list.replaceChildren(...rows.map((row, offset) => this.option(row, first + offset)));
    this.markSelection();

    const { title, why } = rows[index - first]!;
    const changes = index === 0 ? [] : [html("span", { class: "tag" }, tally(reading).join(", ") || "no change")];
    this.caption.replaceChildren(html("strong", {}, title), " ", why, " ", ...changes);
    this.editor.show(text);
    draw(this.editor, reading);
    if (hasStepped) this.reveal(Math.min(reading.changed[0] ?? Infinity, reading.removed[0]?.[0] ?? Infinity));
  }

  /** Puts the first change near the top, unless it is in the upper part already. */
  private reveal(line: number): void {
    const { view } = this.editor;
    if (line > view.state.doc.lines) return;
    const { from } = view.state.doc.line(Math.max(1, line - 1));
    const offset = view.lineBlockAt(from).top - view.scrollDOM.scrollTop;
    if (offset < 0 || offset > view.scrollDOM.clientHeight / 2) view.dispatch({ effects: EditorView.scrollIntoView(from, { y: "start" }) });
  }

  private option({ title, detail, why }: Row, index: number): HTMLElement {
    const kind = this.page?.results.includes(index) ? "step step-pass" : "step";
    const place = { "aria-posinset": String(index + 1), "aria-setsize": String(this.last + 1) };
    const attributes = { role: "option", id: `step-${index}`, class: kind, title: why, "aria-selected": "false", ...place };
    const option = html("div", attributes, html("span", {}, title), " ", html("small", {}, detail));
    option.addEventListener("click", () => this.choose(index));
    return option;
  }

  private markSelection(): void {
    const { list, selected, last } = this;
    const [old, option] = [list.querySelector("[aria-selected=true]"), list.querySelector(`#step-${selected}`)];
    Object.assign(this.slider, { max: last, value: selected });
    this.position.textContent = `${selected.toLocaleString("en")} of ${last.toLocaleString("en")}`;
    this.back.setAttribute("aria-disabled", String(selected === 0));
    this.next.setAttribute("aria-disabled", String(selected >= last));
    if (!option || option === old) return;
    old?.setAttribute("aria-selected", "false");
    option.setAttribute("aria-selected", "true");
    list.setAttribute("aria-activedescendant", option.id);
    option.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}
