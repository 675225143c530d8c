// What the engine makes of a lesson, as in `crates/engine/src/lesson`. Texts are Markdown.

export interface Reading {
  /** Absent if the markup is wrong. */
  lesson: Lesson | null;
  objections: Remark[];
  untouched: boolean;
  mistakes: Remark[];
}

export const NO_READING: Reading = { lesson: null, objections: [], untouched: false, mistakes: [] };

export function isSolved({ lesson, objections, untouched }: Reading, verdict: string | undefined): boolean {
  return Boolean(lesson?.task) && verdict === "pass" && objections.length === 0 && !untouched;
}

export interface Lesson {
  /** The first is headed by the title. */
  parts: [Part, ...Part[]];
  tab: string | null;
  task: Task | null;
}

export interface Part {
  heading: string;
  text: string;
}

export interface Task {
  text: string;
  hint: string | null;
  solution: string;
  start: string;
  solved: string;
}

export interface Remark {
  line: number | null;
  message: string;
}
