// Panning and zooming. d3-zoom follows the pointer, the wheel and fingers.

import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import type { Rectangle } from "../protocol";
import type { Size } from "./sizes";

const MARGIN = 14;
const ZOOM_STEP = 1.3;
/** In pixels of the screen. */
const PAN_STEP = 60;
/** A small graph fills its frame only up to this scale, or more in a frame made for a projector. */
const largestFit = (frame: Size) => Math.max(1.15, frame.height / 420);

/** A graph that would have to be smaller than this to fit opens on its top, at a scale that can be read. */
const [TOO_SMALL, LEGIBLE] = [0.4, 0.7];

type Framing = "whole" | "legible";

export class Camera {
  private readonly behaviour = zoom<SVGSVGElement, unknown>().scaleExtent([0.005, 6]).clickDistance(4);
  private readonly frame;
  private content?: Size;
  /** Until the user moves it, the camera follows the frame's size. */
  private framing: Framing | "by hand" = "legible";

  constructor(
    private readonly canvas: SVGSVGElement,
    stage: SVGGElement,
  ) {
    this.behaviour.on("zoom", ({ transform, sourceEvent }: D3ZoomEvent<SVGSVGElement, unknown>) => {
      stage.setAttribute("transform", transform.toString());
      if (sourceEvent) this.framing = "by hand";
    });
    this.behaviour.extent(() => [[0, 0], [canvas.clientWidth, canvas.clientHeight]]);
    this.frame = select(canvas).call(this.behaviour).on("dblclick.zoom", null);
    new ResizeObserver(() => this.framing !== "by hand" && this.fit(this.framing)).observe(canvas.parentElement!);
  }

  /** After an edit, the user's own framing stays. */
  look(content: Size, isAnotherSubject: boolean): void {
    this.content = content;
    if (isAnotherSubject) this.framing = "legible";
    if (this.framing !== "by hand") this.fit(this.framing);
  }

  fit(framing: Framing = "whole"): void {
    this.framing = framing;
    const frame = { width: this.canvas.clientWidth, height: this.canvas.clientHeight };
    if (!this.content || Math.min(frame.width, frame.height) <= 2 * MARGIN) return;
    const { width, height } = this.content;
    const across = (frame.width - 2 * MARGIN) / width;
    const whole = Math.min(across, (frame.height - 2 * MARGIN) / height, largestFit(frame));
    const scale = framing === "legible" && whole < TOO_SMALL ? Math.min(across, LEGIBLE) : whole;
    const top = Math.max(MARGIN, (frame.height - scale * height) / 2);
    this.behaviour.transform(this.frame, zoomIdentity.translate((frame.width - scale * width) / 2, top).scale(scale));
    // Just after a turn of the wheel, d3-zoom reports this move as the wheel's too.
    this.framing = framing;
  }

  zoom(steps: number): void {
    this.framing = "by hand";
    this.behaviour.scaleBy(this.frame, ZOOM_STEP ** steps);
  }

  /** By steps. */
  pan(right: number, down: number): void {
    this.framing = "by hand";
    const { k } = zoomTransform(this.canvas);
    this.behaviour.translateBy(this.frame, (-right * PAN_STEP) / k, (-down * PAN_STEP) / k);
  }

  /** Moves a box to the middle, unless its own middle is in sight. */
  reveal(box: Rectangle): void {
    const middle: [number, number] = [box.x + box.width / 2, box.y + box.height / 2];
    const [x, y] = zoomTransform(this.canvas).apply(middle);
    if (x < 0 || y < 0 || x > this.canvas.clientWidth || y > this.canvas.clientHeight)
      this.behaviour.translateTo(this.frame, ...middle);
  }
}
