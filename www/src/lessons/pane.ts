// The pane beside the test: the prose, the task and its state. Its elements last, so that redrawing keeps the focus.

import { neighbour, open, place } from "./course";
import { button, html } from "../dom";
import { inline, markdown } from "./markdown";
import type { Page } from "./page";
import { type Lesson, NO_READING, type Reading, type Remark, type Task, isSolved } from "./reading";
import { dropStart, hasTest, replaceTest, showSource, source } from "./source";

/** Why a task is not solved, by the page's verdict. */
const UNSOLVED: Record<string, string> = {
  pass: "The test passed before anything was done, so the lesson may have lost a check.",
  fail: "A RUN line fails.",
  error: "The test has an error. Problems says where.",
  "gave-up": "A RUN line gave up.",
  unavailable: "A RUN line needs something that irpad lacks.",
  "no-checks": "A RUN line has nothing to check.",
};

const link = (text: string, act: () => void) => button(text, act, { class: "link" });

export class Pane {
  private readonly about = html("span", { class: "about" });
  private readonly sourceToggle = button("Edit source", () => this.toggleSource());
  private readonly mistakes = html("div", { class: "lesson-mistakes" });
  private readonly parts = html("div", { class: "lesson-parts" });
  private readonly taskText = html("div", {});
  private readonly hint = html("div", { class: "aside" });
  private readonly solution = html("div", { class: "aside" });
  private readonly task = html("div", { class: "lesson-task slide" }, this.taskText, this.hint, this.solution);
  private readonly body = html("div", { class: "lesson-body" }, this.mistakes, this.parts, this.task);
  private readonly state = html("div", { class: "lesson-state" });
  private readonly hintToggle = button("Hint", () => this.reveal(this.hint, Boolean(this.hint.hidden)), { class: "" });
  private readonly solve = button("Solution", () => this.showSolution(), { class: "" });
  private readonly reset = button("Reset", () => this.startOver(), { class: "" });
  private readonly next = button("Next", () => this.openNext(), { class: "next" });
  private readonly foot = html("div", { class: "lesson-foot" }, this.state);
  private readonly head = html("div", { class: "pane-head" }, html("h2", {}, "Lesson"), this.about, this.sourceToggle);
  /** What each changing part was last drawn from. */
  private readonly drawn = new Map<Element, string>();
  lesson: Lesson | null = null;

  constructor(private readonly page: Page) {
    this.body.tabIndex = 0;
    this.state.ariaLive = "polite";
    this.foot.append(html("div", { class: "actions" }, this.hintToggle, this.solve, this.reset, this.next));
  }

  /** What a presentation steps through. */
  slides(): HTMLElement[] {
    return [...this.body.querySelectorAll<HTMLElement>(".slide:not([hidden])")];
  }

  attachTo(section: HTMLElement): void {
    if (this.body.parentElement !== section) section.replaceChildren(this.head, this.body, this.foot);
  }

  /** Forgets the lesson, and shows a message until the next is drawn. */
  clear(message: string): void {
    this.draw(NO_READING, undefined);
    this.fill(this.parts, message, () => [html("p", { class: "empty" }, message)]);
    this.reveal(this.hint, false);
    this.reveal(this.solution, false);
    this.body.scrollTop = 0;
  }

  /** `verdict` is absent until the page has one for this lesson. */
  draw(reading: Reading, verdict: string | undefined): void {
    const { lesson, objections, untouched, mistakes } = reading;
    const { isShown, block } = this.page.editor.view.state.field(source);
    const [title, task] = [lesson?.parts[0].heading ?? "", lesson?.task];
    const hasStart = isShown && block?.start !== undefined;
    this.lesson = lesson;
    this.about.textContent = place(title);
    this.sourceToggle.ariaPressed = String(isShown);
    this.fill(this.mistakes, [mistakes, hasStart], () => this.forAuthor(mistakes, hasStart));
    this.fill(this.parts, lesson?.parts, () =>
      (lesson?.parts ?? []).map(({ heading, text }, at) =>
        html("div", { class: "slide" }, html(at ? "h3" : "h2", {}, ...inline(heading)), markdown(text)),
      ),
    );
    this.section(this.taskText, "Task", task?.text);
    this.section(this.hint, "Hint", task?.hint);
    this.section(this.solution, "Solution", task?.solution);
    this.fill(this.state, [verdict, objections, untouched && verdict === "pass"], () => this.status(reading, verdict));
    for (const part of [this.task, this.state, this.solve, this.reset]) part.hidden = !task;
    this.hintToggle.hidden = !task?.hint;
    this.next.hidden = !neighbour(title, 1);
    this.next.classList.toggle("primary", isSolved(reading, verdict));
    this.foot.hidden = !task && this.next.hidden;
    // Neither has a start to go back to while the source is open.
    this.solve.disabled = this.reset.disabled = isShown;
  }

  private fill(parent: Element, data: unknown, make: () => (Node | string)[]): void {
    const key = JSON.stringify(data) ?? "";
    if (this.drawn.get(parent) !== key) parent.replaceChildren(...make());
    this.drawn.set(parent, key);
  }

  private section(parent: Element, heading: string, text: string | null | undefined): void {
    this.fill(parent, text, () => [html("h3", {}, heading), markdown(text ?? "")]);
  }

  private status(reading: Reading, verdict: string | undefined): HTMLElement[] {
    const say = (tone: string, word: string, reason?: string) =>
      html("p", { class: tone }, html("span", { class: "icon sign" }), html("b", {}, word), " ", reason);
    if (!verdict) return [say("", "Checking…")];
    if (isSolved(reading, verdict)) return [say("is-pass", "Solved.", "Every RUN line passes.")];
    const objections = reading.objections.slice(0, 3).map((objection) => this.remark(objection));
    const reason = verdict === "pass" && objections.length > 0 ? undefined : UNSOLVED[verdict];
    return [say("is-fail", "Not solved yet.", reason), ...objections];
  }

  private forAuthor(mistakes: Remark[], hasStart: boolean): HTMLElement[] {
    const notes = mistakes.map((mistake) => this.remark(mistake));
    if (hasStart) {
      const drop = link("Start from the test as it is now", () => dropStart(this.page.editor.view));
      notes.push(html("p", {}, ...inline("The task starts from the copy of the test under `## Start`. "), drop));
    }
    return notes.length > 0 ? [html("h2", {}, "For the lesson's author"), ...notes] : [];
  }

  private remark({ line, message }: Remark): HTMLElement {
    const where = line ? [link(`Line ${line}:`, () => this.page.tell("line", String(line))), " "] : [];
    return html("p", { class: "remark" }, ...where, ...inline(message));
  }

  private reveal(aside: HTMLElement, isShown: boolean): void {
    aside.hidden = !isShown;
    this.hintToggle.ariaExpanded = String(!this.hint.hidden);
    if (!isShown) return;
    aside.dispatchEvent(new Event("reveal", { bubbles: true }));
    aside.scrollIntoView({ block: "nearest" });
  }

  private showSolution(): void {
    this.replace("solved", "The solution is in the test.");
    this.reveal(this.solution, true);
  }

  private startOver(): void {
    this.replace("start", "The test is back at its start.");
    this.reveal(this.solution, false);
  }

  private replace(version: keyof Pick<Task, "start" | "solved">, message: string): void {
    const [{ view }, test] = [this.page.editor, this.lesson?.task?.[version]];
    if (test === undefined || hasTest(view, test)) return;
    this.page.tell("undoable", message);
    replaceTest(view, test);
  }

  private toggleSource(): void {
    const { view } = this.page.editor;
    showSource(view, !view.state.field(source).isShown);
    const { block, isShown } = view.state.field(source);
    if (block && isShown) this.page.tell("line", String(view.state.doc.lineAt(block.from + 1).number));
  }

  private openNext(): void {
    const entry = neighbour(this.lesson?.parts[0].heading ?? "", 1);
    if (entry) void open(this.page, entry.file).then(() => this.body.focus());
  }
}
