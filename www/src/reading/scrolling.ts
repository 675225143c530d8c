// Keeps related lines level. Only the pane that the user scrolls leads, and only until a key, a click or the page
// itself moves either one.

import { EditorSelection } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { Links } from "../protocol";
import { BEFORE, type Member, type Panes, SIDES, type Side, opposite } from "./panes";

/** Pixels to spare around lines that are brought into sight. */
const MARGIN = 40;

export class Scrolling {
  private leader?: Side;
  /** What to bring into sight when a narrow screen next shows a pane. */
  private waiting?: [Side, Member[]];

  constructor(private readonly panes: Panes) {
    const release = () => ((this.leader = undefined), false);
    for (const type of ["keydown", "pointerdown"]) document.addEventListener(type, release, true);
    for (const side of SIDES) {
      const editor = panes.editors[side];
      const { scrollDOM } = editor.view;
      const lead = () => void (this.leader = side);
      for (const type of ["wheel", "touchmove"]) scrollDOM.addEventListener(type, lead, { passive: true });
      // A press on the scroll bar, or with the wheel.
      scrollDOM.addEventListener("pointerdown", ({ target, button }) => (target === scrollDOM || button === 1) && lead());
      scrollDOM.addEventListener("scroll", () => this.leader === side && this.follow(side));
      new ResizeObserver(() => this.waiting?.[0] === side && this.bringIntoSight(...this.waiting)).observe(scrollDOM);
      editor.extend([
        EditorView.scrollHandler.of(release),
        // The heights of lines are guesses until they have been drawn.
        EditorView.updateListener.of(({ heightChanged, docChanged }) => {
          if (docChanged) this.leader = this.waiting = undefined;
          if (heightChanged && this.leader === opposite(side)) this.follow(this.leader);
        }),
      ]);
    }
  }

  /** The page keeps this preference on the root element. */
  private get isOn(): boolean {
    return document.documentElement.dataset.sync !== "off";
  }

  /** Scrolls as little as shows the lines or, if they do not fit, the first of them. */
  bringIntoSight(side: Side, members: Member[]): void {
    const { view } = this.panes.editors[side];
    const isShown = view.scrollDOM.clientHeight > 0;
    this.waiting = isShown ? undefined : [side, members];
    if (!this.isOn || !isShown || members.length === 0 || !this.panes.links) return;
    const [first, last] = [members[0]!, members.at(-1)!].map(([line]) => view.state.doc.line(line));
    const fits = view.lineBlockAt(last!.to).bottom - view.lineBlockAt(first!.from).top < view.scrollDOM.clientHeight * 0.8;
    const range = EditorSelection.range(fits ? last!.to : first!.to, first!.from);
    view.dispatch({ effects: EditorView.scrollIntoView(range, { yMargin: MARGIN }) });
  }

  /** The level moves down the pane as it scrolls, so that both panes reach their ends together. */
  private follow(side: Side): void {
    const { links, editors } = this.panes;
    const [from, to] = [editors[side].view.scrollDOM, editors[opposite(side)].view.scrollDOM];
    if (!this.isOn || !links || to.clientHeight === 0 || from.scrollHeight <= from.clientHeight) return;
    const progress = from.scrollTop / (from.scrollHeight - from.clientHeight);
    const level = from.scrollTop + progress * from.clientHeight;

    let [above, below] = [-1, links.anchors.length];
    while (below - above > 1) {
      const middle = (above + below) >> 1;
      if (this.heightOf(links, middle, side) <= level) above = middle;
      else below = middle;
    }
    const between = (pane: Side) => [this.heightOf(links, above, pane), this.heightOf(links, below, pane)] as const;
    const [[start, end], [otherStart, otherEnd]] = [between(side), between(opposite(side))];
    const share = end > start ? (level - start) / (end - start) : 0;
    to.scrollTop = otherStart + share * (otherEnd - otherStart) - progress * to.clientHeight;
  }

  /** The two ends of a pane count as anchors too. */
  private heightOf({ anchors, from }: Links, anchor: number, side: Side): number {
    const { view } = this.panes.editors[side];
    const line = anchors[anchor];
    if (line === undefined) return anchor < 0 ? 0 : view.scrollDOM.scrollHeight;
    return view.documentPadding.top + view.lineBlockAt(view.state.doc.line(side === BEFORE ? from[line - 1]! : line).from).top;
  }
}
