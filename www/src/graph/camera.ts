// Panning and zooming. d3-zoom follows the pointer, the wheel and fingers.

import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import type { Layout, Rectangle } from "../protocol";
import type { Size } from "./sizes";

const MARGIN = 14;
const ZOOM_STEP = 1.3;
/** In pixels of the screen. */
const PAN_STEP = 60;
/** A small graph fills its frame only up to this scale, or more in a frame made for a projector. */
const largestFit = (frame: Size) => Math.max(1.15, frame.height / 420);

/** A graph that would have to be smaller than this to fit opens on its top, at a scale that can be read. */
const [TOO_SMALL, LEGIBLE] = [0.4, 0.7];

/** From the back of a room, nothing smaller can be read. */
const PROJECTED = 1.05;

type Framing = "whole" | "legible";

export class Camera {
  private readonly behaviour = zoom<SVGSVGElement, unknown>().scaleExtent([0.005, 6]).clickDistance(4);
  private readonly frame;
  private content?: Size;
  private entry = 0;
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
  look(content: Layout, isAnotherSubject: boolean): void {
    const [first] = content.boxes;
    [this.content, this.entry] = [content, first ? first.x + first.width / 2 : 0];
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
    const isProjected = document.documentElement.hasAttribute("data-presenting");
    const legible = isProjected ? Math.max(whole, PROJECTED) : whole < TOO_SMALL ? Math.min(across, LEGIBLE) : whole;
    const scale = framing === "legible" ? legible : whole;
    // A graph that is too wide opens on its entry.
    const middle = scale > across ? this.entry : width / 2;
    const left = frame.width / 2 - scale * middle;
    const top = Math.max(MARGIN, (frame.height - scale * height) / 2);
    this.behaviour.transform(this.frame, zoomIdentity.translate(left, top).scale(scale));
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

  /** Moves a box to the middle, unless it is in sight. Of one that is larger than the frame, the middle will do. */
  reveal(box: Rectangle): void {
    const middle: [number, number] = [box.x + box.width / 2, box.y + box.height / 2];
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const transform = zoomTransform(this.canvas);
    const [x, y] = transform.apply(middle);
    const isCut = (at: number, size: number, room: number) => Math.abs(at - room / 2) > Math.abs(room - transform.k * size) / 2;
    if (isCut(x, box.width, width) || isCut(y, box.height, height)) this.behaviour.translateTo(this.frame, ...middle);
  }
}
