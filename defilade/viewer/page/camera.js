// Converts the level's units to the canvas's pixels, and lets the mouse pan and zoom.

const CLICK_PIXELS = 4;
const [LEAST_SCALE, MOST_SCALE] = [0.002, 3];

class Camera {
  x = 0;
  y = 0;
  scale = 0.1;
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
    canvas.addEventListener("wheel", (event) => this.zoom(event), { passive: false });
  }

  get width() { return this.canvas.clientWidth; }
  get height() { return this.canvas.clientHeight; }

  fit(positions) {
    const [xs, ys] = [0, 1].map((axis) => positions.map((position) => position[axis]));
    const [left, right, top, bottom] = [xs, ys].flatMap((v) => [Math.min(...v), Math.max(...v)]);
    [this.x, this.y] = [(left + right) / 2, (top + bottom) / 2];
    const room = [this.width / (right - left + 700), (this.height - 110) / (bottom - top + 400)];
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

  /** Keeps the spot under the pointer where it is. */
  zoom(event) {
    event.preventDefault();
    const scale = clamp(this.scale * 2 ** (-clamp(event.deltaY, -150, 150) / 400), LEAST_SCALE, MOST_SCALE);
    const shift = 1 / this.scale - 1 / scale;
    this.x += (event.offsetX - this.width / 2) * shift;
    this.y += (event.offsetY - this.height / 2) * shift;
    this.scale = scale;
    this.onChange();
  }
}

/** Draws at the level's positions, with sizes in pixels. */
class Painter {
  constructor(camera, canvas) {
    this.camera = camera;
    this.pen = camera.blank(canvas);
  }

  line(positions, color, width, dashes = []) {
    const pen = this.pen;
    pen.beginPath();
    for (const position of positions) pen.lineTo(...this.camera.toScreen(position));
    pen.setLineDash(dashes);
    this.finish(null, color, width);
    pen.setLineDash([]);
  }

  disc(position, radius, fill, stroke = null, width = 1.5) {
    this.pen.beginPath();
    this.pen.arc(...this.camera.toScreen(position), radius, 0, 2 * Math.PI);
    this.finish(fill, stroke, width);
  }

  /** `corners` are pixels from the position, and are turned by `degrees`. */
  shape(position, corners, fill, stroke = "white", degrees = 0) {
    const [x, y] = this.camera.toScreen(position);
    const [cos, sin] = [Math.cos, Math.sin].map((part) => part((degrees * Math.PI) / 180));
    this.pen.beginPath();
    for (const [u, v] of corners) this.pen.lineTo(x + u * cos - v * sin, y + u * sin + v * cos);
    this.pen.closePath();
    this.finish(fill, stroke, 1.2);
  }

  label(position, text, color, down, font = "600 12px system-ui") {
    const [x, y] = this.camera.toScreen(position);
    Object.assign(this.pen, { font, textAlign: "center", lineWidth: 3, strokeStyle: "white", fillStyle: color });
    this.pen.strokeText(text, x, y + down, 160);
    this.pen.fillText(text, x, y + down, 160);
  }

  finish(fill, stroke, width) {
    Object.assign(this.pen, { fillStyle: fill, strokeStyle: stroke, lineWidth: width });
    if (fill) this.pen.fill();
    if (stroke) this.pen.stroke();
  }
}
