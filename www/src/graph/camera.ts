// Panning and zooming. d3-zoom follows the pointer, the wheel and fingers.

import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import type { Point, Size } from "./layout";

const MARGIN = 14;
/** A small graph fills its frame only up to this scale, or more in a frame made for a projector. */
const largestFit = (frame: Size) => Math.max(1.15, frame.height / 420);

export class Camera {
  private readonly behaviour = zoom<SVGSVGElement, unknown>().scaleExtent([0.005, 6]).clickDistance(4);
  private readonly frame;
  private content?: Size;
  /** Until the user moves it, the camera keeps all in sight. */
  private isFitting = true;

  constructor(
    private readonly canvas: SVGSVGElement,
    stage: SVGGElement,
  ) {
    this.behaviour.on("zoom", ({ transform, sourceEvent }: D3ZoomEvent<SVGSVGElement, unknown>) => {
      stage.setAttribute("transform", transform.toString());
      if (sourceEvent) this.isFitting = false;
    });
    this.behaviour.extent(() => [[0, 0], [canvas.clientWidth, canvas.clientHeight]]);
    this.frame = select(canvas).call(this.behaviour).on("dblclick.zoom", null);
    new ResizeObserver(() => this.isFitting && this.fit()).observe(canvas.parentElement!);
  }

  /** After an edit, the user's own framing stays. */
  look(content: Size, isAnotherSubject: boolean): void {
    this.content = content;
    if (this.isFitting || isAnotherSubject) this.fit();
  }

  fit(): void {
    this.isFitting = true;
    const frame = { width: this.canvas.clientWidth, height: this.canvas.clientHeight };
    if (!this.content || Math.min(frame.width, frame.height) <= 2 * MARGIN) return;
    const { width, height } = this.content;
    const scale = Math.min((frame.width - 2 * MARGIN) / width, (frame.height - 2 * MARGIN) / height, largestFit(frame));
    const centred = zoomIdentity.translate((frame.width - scale * width) / 2, (frame.height - scale * height) / 2);
    this.behaviour.transform(this.frame, centred.scale(scale));
  }

  zoom(factor: number): void {
    this.isFitting = false;
    this.behaviour.scaleBy(this.frame, factor);
  }

  /** By pixels of the screen. */
  pan(x: number, y: number): void {
    this.isFitting = false;
    const { k } = zoomTransform(this.canvas);
    this.behaviour.translateBy(this.frame, -x / k, -y / k);
  }

  /** Moves a box to the middle, unless its own middle is in sight. */
  reveal(box: Size & Point): void {
    if (this.isFitting) return;
    const middle: [number, number] = [box.x + box.width / 2, box.y + box.height / 2];
    const [x, y] = zoomTransform(this.canvas).apply(middle);
    if (x < 0 || y < 0 || x > this.canvas.clientWidth || y > this.canvas.clientHeight)
      this.behaviour.translateTo(this.frame, ...middle);
  }
}
