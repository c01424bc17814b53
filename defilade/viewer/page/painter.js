// Draws at the level's positions, with sizes in pixels.

const [LABEL_WIDTH, LABEL_HEIGHT] = [160, 13];

class Painter {
  labels = [];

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

  glyph(position, text, color, font, down = 4) {
    const [x, y] = this.camera.toScreen(position);
    this.write(text, x, y + down, color, font);
  }

  /** Keeps the label for `drawLabels`, so that it lies over the shapes and clear of the other labels. */
  label(position, text, color, down, font = "600 12px system-ui") {
    this.labels.push({ position, text, color, down, font, alpha: this.pen.globalAlpha });
  }

  /** The last label has the first choice of a place. A label that finds no place is left out. */
  drawLabels() {
    const taken = [];
    for (const { position, text, color, down, font, alpha } of this.labels.reverse()) {
      Object.assign(this.pen, { font, globalAlpha: alpha });
      const [[across, level], half] = [this.camera.toScreen(position), Math.min(this.pen.measureText(text).width, LABEL_WIDTH) / 2 + 2];
      const x = across < 0 || across > this.camera.width ? across : clamp(across, half, this.camera.width - half);
      const isFree = (y) => taken.every((other) => Math.abs(other.x - x) > other.half + half || Math.abs(other.y - y) >= LABEL_HEIGHT);
      const y = [0, 1, 2, 3].map((row) => level + down + Math.sign(down) * row * LABEL_HEIGHT).find(isFree);
      if (y === undefined) continue;
      taken.push({ x, y, half });
      this.write(text, x, y, color, font);
    }
    this.pen.globalAlpha = 1;
  }

  write(text, x, y, color, font) {
    Object.assign(this.pen, { font, textAlign: "center", lineWidth: 3, strokeStyle: "white", fillStyle: color });
    this.pen.strokeText(text, x, y, LABEL_WIDTH);
    this.pen.fillText(text, x, y, LABEL_WIDTH);
  }

  finish(fill, stroke, width) {
    Object.assign(this.pen, { fillStyle: fill, strokeStyle: stroke, lineWidth: width });
    if (fill) this.pen.fill();
    if (stroke) this.pen.stroke();
  }
}
