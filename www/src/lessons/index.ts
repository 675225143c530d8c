// Lessons and the presentation: takes the page's requests, and keeps the pane in step with the text.

import { EditorView } from "@codemirror/view";
import { consult } from "../ask";
import { TEMPLATE, menu, open, rememberSolved } from "./course";
import { button } from "../dom";
import type { Judged, Page } from "./page";
import { Pane } from "./pane";
import { Presentation } from "./presentation";
import { NO_READING, type Reading, isSolved } from "./reading";
import { lessonSource, showSource, source } from "./source";

/**
 * "show" comes each time that the page is drawn with a lesson, and "write" when one has just been typed. "list" fills
 * the open menu, "present" starts the presentation, and "new" opens a lesson to write over.
 */
export type Request = "show" | "write" | "list" | "present" | "new";

let lessons: Lessons | undefined;

export function handle(request: Request, page: Page): void {
  (lessons ??= new Lessons(page)).handle(request, page);
}

class Lessons {
  private readonly pane: Pane;
  private readonly presentation: Presentation;
  private arrival: object | undefined;
  private isDrawn = false;
  /** What the engine was last asked about, unless that question came to nothing. */
  private asked: Judged | undefined;

  constructor(private readonly page: Page) {
    this.pane = new Pane(page);
    this.presentation = new Presentation(page, this.pane);
    const toggled = EditorView.updateListener.of(({ startState, state, docChanged }) => {
      const wasShown = startState.field(source, false)?.isShown;
      if (!docChanged && wasShown !== undefined && wasShown !== state.field(source).isShown) this.readAgain();
    });
    page.editor.extend([lessonSource, toggled]);
  }

  handle(request: Request, { judged }: Page): void {
    const { view } = this.page.editor;
    switch (request) {
      case "show":
        return this.show(judged);
      case "write":
        return showSource(view, true);
      case "list":
        return this.list();
      case "present":
        return this.presentation.start();
      case "new":
        return void open(this.page, TEMPLATE).then((came) => came && setTimeout(() => showSource(view, true)));
    }
  }

  private list(): void {
    const item = (title: string, request: Request) =>
      button(title, () => this.handle(request, this.page), { class: "item" });
    const extras = [item("Write a lesson", "new"), item("Start a presentation", "present")];
    document.getElementById("lesson-list")?.replaceChildren(...menu(this.page, extras));
  }

  /** The prose is asked for at once, and again with each verdict. */
  private show(judged: Judged): void {
    const section = document.getElementById("lesson");
    const { state } = this.page.editor.view;
    const { block, arrival } = state.field(source);
    if (!section || !block || judged.doc !== state.doc) return;
    this.pane.attachTo(section);
    if (arrival !== this.arrival) {
      [this.arrival, this.isDrawn, this.asked] = [arrival, false, undefined];
      this.pane.clear("Loading the lesson…");
      this.presentation.lessonArrived();
    }
    const isNews = judged.doc !== this.asked?.doc || judged.verdict !== this.asked.verdict;
    if (isNews && (judged.verdict || !this.isDrawn)) void this.read(judged);
  }

  private readAgain(): void {
    if (this.asked?.doc === this.page.editor.view.state.doc) void this.read(this.asked);
  }

  private async read(judged: Judged): Promise<void> {
    const { view } = this.page.editor;
    const { isShown, arrival } = view.state.field(source);
    const asked = (this.asked = { ...judged });
    const reading = await consult<Reading>(this.page.ask, "lesson", isShown ? "review" : "read").catch(unreadable);
    if (!reading && asked === this.asked) this.asked = undefined;
    if (!reading || arrival !== this.arrival) return;
    const { lesson } = reading;
    if (!this.isDrawn && lesson?.tab) this.page.tell("tab", lesson.tab);
    this.isDrawn = true;
    this.pane.draw(reading, judged.verdict);
    this.presentation.show();
    if (!lesson && !isShown) showSource(view, true);
    if (lesson && isSolved(reading, judged.verdict)) rememberSolved(lesson.parts[0].heading);
  }
}

function unreadable(error: Error): Reading {
  return { ...NO_READING, mistakes: [{ line: null, message: `The engine stopped: ${error.message}.` }] };
}
