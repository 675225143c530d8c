// Large type, and keys that step through a lesson's parts and on to the next lesson. The app steps through a plain test.

import { neighbour, open } from "./course";
import { button, element } from "./dom";
import type { Page } from "./page";
import type { Pane } from "./pane";

/** A clicker sends the page keys, so they step wherever the focus is. */
const PAGE_KEYS: Record<string, number> = { PageUp: -1, PageDown: 1 };
const ARROWS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };
const USES_ARROWS = "input, textarea, select, [contenteditable], [role=separator], [role=tab]";

export class Presentation {
  private readonly counter = element("span", "counter");
  private readonly bar = element("nav", "presenter");
  private listening: AbortController | undefined;
  private slide = 0;
  /** The slide that the next lesson to arrive opens on. */
  private entrance = 0;

  constructor(
    private readonly page: Page,
    private readonly pane: Pane,
  ) {
    this.bar.ariaLabel = "Presentation";
    this.counter.ariaLive = "polite";
    const key = (name: string) => Object.assign(element("kbd", "", name), { ariaHidden: "true" });
    this.bar.append(
      button("", () => this.step(-1), key("←"), "Back"),
      button("", () => this.step(1), "Forward", key("→")),
      this.counter,
      button("quiet", () => this.leave(), "Leave", key("Esc")),
    );
  }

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
    this.bar.querySelectorAll("button")[1]!.focus();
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
    const isTaken = event.target instanceof Element && event.target.closest(USES_ARROWS);
    const distance = PAGE_KEYS[event.key] ?? (isTaken ? undefined : ARROWS[event.key]);
    if (!distance || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation();
    this.step(distance);
  }

  /** Escape first closes whatever is open. The path still holds a menu that this very key has closed. */
  private leaveByKey(event: KeyboardEvent): void {
    const isInPopUp = event.composedPath().some((node) => node instanceof Element && node.matches(".drop-down, dialog"));
    if (event.key === "Escape" && !event.defaultPrevented && !isInPopUp) this.leave();
  }
}
