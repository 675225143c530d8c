// Large type, and keys that step through a lesson's parts and on to the next. The app steps through a plain test.

import { neighbour, open } from "./course";
import { button, html } from "../dom";
import type { Page } from "./page";
import type { Pane } from "./pane";

/** A clicker sends the page keys, so they step wherever the focus is. */
const PAGE_KEYS: Record<string, number> = { PageUp: -1, PageDown: 1 };
const ARROWS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };
const USES_ARROWS = "input, textarea, select, [contenteditable], [role=separator], [role=tab]";

export class Presentation {
  private readonly counter = html("span", { class: "counter", "aria-live": "polite" });
  private readonly forward = control("Forward", "→", () => this.step(1));
  private readonly bar = html(
    "nav",
    { class: "presenter", "aria-label": "Presentation" },
    control("Back", "←", () => this.step(-1)),
    this.forward,
    this.counter,
    control("Leave", "Esc", () => this.leave()),
  );
  /** Whether the last key found a menu or a dialog open, which Escape closes first. */
  private hadPopUp = false;
  private listening: AbortController | undefined;
  private slide = 0;
  /** The slide that the next lesson to arrive opens on. */
  private entrance = 0;

  constructor(
    private readonly page: Page,
    private readonly pane: Pane,
  ) {}

  start(): void {
    if (this.listening) return;
    this.listening = new AbortController();
    const { signal } = this.listening;
    addEventListener("keydown", (event) => this.stepByKey(event), { signal, capture: true });
    addEventListener("keydown", (event) => this.leaveByKey(event), { signal });
    // The hint and the solution are on the last slide.
    addEventListener("reveal", () => this.show(Infinity), { signal });
    document.documentElement.dataset.presenting = "";
    document.body.append(this.bar);
    this.forward.focus();
    this.page.editor.view.requestMeasure();
    this.show(0);
  }

  lessonArrived(): void {
    this.slide = this.entrance;
    this.entrance = 0;
  }

  /** Without a slide, keeps the current one. */
  show(slide = this.slide): void {
    const slides = this.slides();
    this.slide = slides.length > 0 ? Math.min(slide, slides.length - 1) : slide;
    slides.forEach((each, at) => each.classList.toggle("current", at === this.slide));
    const count = slides.length > 0 ? `Part ${this.slide + 1} of ${slides.length}` : "";
    if (this.counter.textContent !== count) this.counter.textContent = count;
  }

  private slides(): HTMLElement[] {
    return document.getElementById("lesson") ? this.pane.slides() : [];
  }

  private leave(): void {
    this.listening?.abort();
    this.listening = undefined;
    delete document.documentElement.dataset.presenting;
    this.bar.remove();
    document.querySelector<HTMLElement>("button.present")?.focus();
  }

  private step(distance: number): void {
    if (!document.getElementById("lesson")) return this.page.tell(distance > 0 ? "next" : "previous", "");
    if (this.slides()[this.slide + distance]) return this.show(this.slide + distance);
    const entry = neighbour(this.pane.lesson?.parts[0].heading ?? "", distance);
    if (!entry) return;
    this.entrance = distance > 0 ? 0 : Infinity;
    void open(this.page, entry.file).then((came) => came || (this.entrance = 0));
  }

  private stepByKey(event: KeyboardEvent): void {
    this.hadPopUp = document.querySelector(".drop-down, dialog[open]") !== null;
    const isTaken = event.target instanceof Element && event.target.closest(USES_ARROWS);
    const distance = PAGE_KEYS[event.key] ?? (isTaken ? undefined : ARROWS[event.key]);
    if (!distance || this.hadPopUp || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation();
    this.step(distance);
  }

  private leaveByKey(event: KeyboardEvent): void {
    if (event.key === "Escape" && !event.defaultPrevented && !this.hadPopUp) this.leave();
  }
}

function control(title: string, key: string, act: () => void): HTMLButtonElement {
  const made = button(title, act, { class: "" });
  made.append(html("kbd", { "aria-hidden": "true" }, key));
  return made;
}
