// Converts the level's units to the canvas's pixels, and lets the mouse and the keys pan and zoom.

const [CLICK_PIXELS, PAN_PIXELS, ZOOM_STEP] = [4, 25, 1.4];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const [LEAST_SCALE, MOST_SCALE] = [0.002, 3];

class Camera {
  x = 0;
  y = 0;
  scale = 0.1;
  /** The pixels of height that controls lie over. */
  covered = () => 0;
  onChange = () => {};
  onClick = () => {};
  onHover = () => {};
  /** May return a function that handles the drag, in which case the map does not pan. */
  onGrab = () => null;

  constructor(canvas) {
    this.canvas = canvas;
    canvas.addEventListener("pointerdown", (event) => this.press(event));
    canvas.addEventListener("pointermove", (event) => this.move(event));
    canvas.addEventListener("pointerup", (event) => this.release(event));
    canvas.addEventListener("wheel", (event) => this.scroll(event), { passive: false });
    canvas.addEventListener("keydown", (event) => this.type(event));
    canvas.addEventListener("blur", () => { this.wasClicked = false; });
    for (const change of ["focus", "blur"]) canvas.addEventListener(change, () => this.onChange());
  }

  get width() { return this.canvas.clientWidth; }
  get height() { return this.canvas.clientHeight; }

  get middle() { return [this.width / 2, this.height / 2]; }
  /** Whether the keyboard has the map. A click does not count, so the arrows still step a game then. */
  get hasKeys() { return this.canvas.matches(":focus-visible") && !this.wasClicked; }

  fit(positions) {
    const [xs, ys] = [0, 1].map((axis) => positions.map((position) => position[axis]));
    const [left, right, top, bottom] = [xs, ys].flatMap((v) => [Math.min(...v), Math.max(...v)]);
    [this.x, this.y] = [(left + right) / 2, (top + bottom) / 2];
    const room = [this.width / (right - left + 700), (this.height - this.covered()) / (bottom - top + 400)];
    this.scale = clamp(Math.min(...room), LEAST_SCALE, MOST_SCALE);
    this.onChange();
  }

  toScreen([x, y]) {
    return [(x - this.x) * this.scale + this.width / 2, (y - this.y) * this.scale + this.height / 2];
  }

  pixelsFrom(position, pointer) {
    const [x, y] = this.toScreen(position);
    return Math.hypot(x - pointer[0], y - pointer[1]);
  }

  /** The thing nearest to the pointer, if it is within `reach` pixels. */
  nearest(things, positionOf, pointer, reach = Infinity) {
    let found = null;
    for (const thing of things) {
      const gap = this.pixelsFrom(positionOf(thing), pointer);
      if (gap < reach) [found, reach] = [thing, gap];
    }
    return found;
  }

  /** Sizes and clears a canvas, and returns a pen that draws on it in pixels. */
  blank(canvas) {
    const size = [this.width, this.height].map((side) => Math.max(Math.round(side * devicePixelRatio), 1));
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    const pen = canvas.getContext("2d");
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.lineCap = pen.lineJoin = "round";
    return pen;
  }

  press(event) {
    if (event.button !== 0) return;
    this.wasClicked = true;
    const pointer = [event.offsetX, event.offsetY];
    this.canvas.setPointerCapture(event.pointerId);
    this.drag = { pointer, x: this.x, y: this.y, follow: this.onGrab(pointer), hasMoved: false };
  }

  move(event) {
    const [drag, pointer] = [this.drag, [event.offsetX, event.offsetY]];
    if (!drag) return this.onHover(pointer);
    const [across, down] = pointer.map((at, axis) => at - drag.pointer[axis]);
    drag.hasMoved ||= Math.hypot(across, down) > CLICK_PIXELS;
    if (!drag.hasMoved) return;
    if (drag.follow) return drag.follow(pointer);
    [this.x, this.y] = [drag.x - across / this.scale, drag.y - down / this.scale];
    this.onChange();
  }

  release(event) {
    if (this.drag && !this.drag.hasMoved) this.onClick([event.offsetX, event.offsetY]);
    this.drag = null;
  }

  scroll(event) {
    event.preventDefault();
    this.zoom(2 ** (-clamp(event.deltaY, -150, 150) / 400), [event.offsetX, event.offsetY]);
  }

  /** The arrows pan, + and - zoom, and Enter clicks the middle. */
  type(event) {
    if (!this.hasKeys || event.ctrlKey || event.metaKey || event.altKey) return;
    const [arrow, factor] = [ARROWS[event.key], { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP }[event.key]];
    if (arrow) [this.x, this.y] = [this.x, this.y].map((at, axis) => at + (arrow[axis] * PAN_PIXELS) / this.scale);
    else if (factor) this.zoom(factor);
    else if (event.key === "Enter") this.onClick(this.middle);
    else return;
    event.preventDefault();
    event.stopPropagation();
    this.onChange();
  }

  /** Keeps the spot under the pointer where it is. */
  zoom(factor, [x, y] = this.middle) {
    const scale = clamp(this.scale * factor, LEAST_SCALE, MOST_SCALE);
    const shift = 1 / this.scale - 1 / scale;
    this.x += (x - this.width / 2) * shift;
    this.y += (y - this.height / 2) * shift;
    this.scale = scale;
    this.onChange();
  }
}
