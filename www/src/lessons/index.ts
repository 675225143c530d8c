// Lessons and the presentation: takes the page's requests, and keeps the pane in step with the text.

import { EditorView } from "@codemirror/view";
import { consult } from "../ask";
import { menu, open, rememberSolved } from "./course";
import { button } from "./dom";
import type { Page } from "./page";
import { Pane } from "./pane";
import { Presentation } from "./presentation";
import type { Reading } from "./reading";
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
  /** The revision that the engine was last asked about, or at which the lesson arrived. */
  private revision = 0;
  private isAsking = false;
  private reading: Reading | undefined;
  private verdict: string | undefined;

  constructor(private readonly page: Page) {
    this.pane = new Pane(page);
    this.presentation = new Presentation(page, this.pane);
    const toggled = EditorView.updateListener.of(({ startState, state, docChanged }) => {
      const wasShown = startState.field(source, false)?.isShown;
      if (!docChanged && wasShown !== undefined && wasShown !== state.field(source).isShown) void this.read(this.verdict);
    });
    page.editor.extend([lessonSource, toggled]);
  }

  handle(request: Request, { revision, verdict }: Page): void {
    const { view } = this.page.editor;
    switch (request) {
      case "show":
        return this.show(revision, verdict);
      case "write":
        return showSource(view, true);
      case "list":
        return this.list();
      case "present":
        return this.presentation.start();
      case "new":
        return void open(this.page, "template").then((came) => came && setTimeout(() => showSource(view, true)));
    }
  }

  private list(): void {
    const item = (title: string, request: Request) => button("item", () => this.handle(request, this.page), title);
    const extras = [item("Write a lesson", "new"), item("Start a presentation", "present")];
    document.getElementById("lesson-list")?.replaceChildren(...menu(this.page, extras));
  }

  /** The prose is asked for at once. The state waits for a revision, which vouches for the verdict. */
  private show(revision: number, verdict: string): void {
    const section = document.getElementById("lesson");
    const { block, arrival } = this.page.editor.view.state.field(source);
    if (!section || !block) return;
    this.pane.attachTo(section);
    if (arrival !== this.arrival) {
      [this.arrival, this.reading, this.verdict] = [arrival, undefined, undefined];
      this.pane.clear("Loading the lesson…");
      this.presentation.lessonArrived();
    }
    if (revision !== this.revision) {
      this.revision = revision;
      void this.read(verdict);
    } else if (!this.reading && !this.isAsking) {
      void this.read(undefined);
    }
  }

  private async read(verdict: string | undefined): Promise<void> {
    const { view } = this.page.editor;
    const { isShown, arrival } = view.state.field(source);
    this.isAsking = true;
    const reading = await consult<Reading>(this.page.ask, "lesson", isShown ? "review" : "read").catch(unreadable);
    this.isAsking = false;
    if (!reading || arrival !== this.arrival) return;
    if (!this.reading && reading.lesson?.tab) this.page.tell("tab", reading.lesson.tab);
    [this.reading, this.verdict] = [reading, verdict];
    this.pane.draw(reading, verdict);
    this.presentation.show();
    if (!reading.lesson && !isShown) showSource(view, true);
    if (reading.lesson && verdict === "pass" && reading.objections.length === 0)
      rememberSolved(reading.lesson.parts[0].heading);
  }
}

function unreadable(error: Error): Reading {
  return { lesson: null, objections: [], mistakes: [{ line: null, message: `The engine stopped: ${error.message}.` }] };
}
