// The pane beside the test: the prose, the task and its state. Its elements last, so that redrawing keeps the focus.

import { neighbour, open, place } from "./course";
import { button, element } from "./dom";
import { inline, markdown } from "./markdown";
import type { Page } from "./page";
import type { Lesson, Reading, Remark, Task } from "./reading";
import { dropStart, hasTest, replaceTest, showSource, source } from "./source";

/** Why a task is not solved, by the page's verdict. */
const UNSOLVED: Record<string, string> = {
  fail: "A RUN line fails.",
  error: "The test has an error. Problems says where.",
  "gave-up": "A RUN line gave up.",
  unavailable: "A RUN line needs something that irpad lacks.",
  "no-checks": "A RUN line has nothing to check.",
};

export class Pane {
  private readonly about = element("span", "about");
  private readonly sourceToggle = button("quiet", () => this.toggleSource(), "Edit source");
  private readonly mistakes = element("div", "lesson-mistakes");
  private readonly parts = element("div", "lesson-parts");
  private readonly taskText = element("div", "");
  private readonly hint = element("div", "aside");
  private readonly solution = element("div", "aside");
  private readonly task = element("div", "lesson-task slide", this.taskText, this.hint, this.solution);
  private readonly body = element("div", "lesson-body", this.mistakes, this.parts, this.task);
  private readonly state = element("div", "lesson-state");
  private readonly hintToggle = button("", () => this.reveal(this.hint, Boolean(this.hint.hidden)), "Hint");
  private readonly solve = button("", () => this.showSolution(), "Solution");
  private readonly reset = button("", () => this.startOver(), "Reset");
  private readonly next = button("next", () => this.openNext(), "Next");
  private readonly foot = element("div", "lesson-foot", this.state);
  private readonly head = element("div", "pane-head", element("h2", "", "Lesson"), this.about, this.sourceToggle);
  /** What each changing part was last drawn from. */
  private readonly drawn = new Map<Element, string>();
  lesson: Lesson | null = null;

  constructor(private readonly page: Page) {
    this.body.tabIndex = 0;
    this.state.ariaLive = "polite";
    this.foot.append(element("div", "actions", this.hintToggle, this.solve, this.reset, this.next));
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
    this.draw({ lesson: null, objections: [], mistakes: [] }, undefined);
    this.fill(this.parts, message, () => [element("p", "empty", message)]);
    this.reveal(this.hint, false);
    this.reveal(this.solution, false);
    this.body.scrollTop = 0;
  }

  /** `verdict` is absent until the page has one for this lesson. */
  draw({ lesson, objections, mistakes }: Reading, verdict: string | undefined): void {
    const { isShown, block } = this.page.editor.view.state.field(source);
    const [title, task] = [lesson?.parts[0].heading ?? "", lesson?.task];
    const isUsed = isShown && block?.start !== undefined;
    const isSolved = verdict === "pass" && objections.length === 0;
    this.lesson = lesson;
    this.about.textContent = place(title);
    this.sourceToggle.ariaPressed = String(isShown);
    this.fill(this.mistakes, [mistakes, isUsed], () => this.forAuthor(mistakes, isUsed));
    this.fill(this.parts, lesson?.parts, () =>
      (lesson?.parts ?? []).map(({ heading, text }, at) =>
        element("div", "slide", element(at ? "h4" : "h3", "", ...inline(heading)), markdown(text)),
      ),
    );
    this.section(this.taskText, "Task", task?.text);
    this.section(this.hint, "Hint", task?.hint);
    this.section(this.solution, "Solution", task?.solution);
    this.fill(this.state, [verdict, objections], () => this.status(verdict, objections, isSolved));
    for (const part of [this.task, this.state, this.solve, this.reset]) part.hidden = !task;
    this.hintToggle.hidden = !task?.hint;
    this.next.hidden = !neighbour(title, 1);
    this.next.classList.toggle("primary", isSolved);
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
    this.fill(parent, text, () => [element("h4", "", heading), markdown(text ?? "")]);
  }

  private status(verdict: string | undefined, objections: Remark[], isSolved: boolean): HTMLElement[] {
    const [tone, word] = isSolved ? ["is-pass", "Solved."] : verdict ? ["is-fail", "Not solved yet."] : ["", "Checking…"];
    const reason = isSolved ? "Every RUN line passes." : (UNSOLVED[verdict ?? ""] ?? "");
    const line = element("p", tone, element("span", "icon sign"), element("b", "", word), ` ${reason}`);
    return [line, ...objections.slice(0, 3).map((objection) => this.remark(objection))];
  }

  private forAuthor(mistakes: Remark[], isUsed: boolean): HTMLElement[] {
    const notes = mistakes.map((mistake) => this.remark(mistake));
    if (isUsed) {
      const drop = button("link", () => dropStart(this.page.editor.view), "Start from the test as it is now");
      notes.push(element("p", "", ...inline("This copy has been worked on, and the task starts from its `## Start`. "), drop));
    }
    return notes.length > 0 ? [element("h3", "", "For the lesson's author"), ...notes] : [];
  }

  private remark({ line, message }: Remark): HTMLElement {
    const link = line ? [button("link", () => this.page.tell("line", String(line)), `Line ${line}:`), " "] : [];
    return element("p", "remark", ...link, ...inline(message));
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
