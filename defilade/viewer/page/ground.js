// The level itself. It is drawn again only when the camera, the floor or the layer changes.

const SHADES = 14;
const BODY_HALF_HEIGHT = 44;
const LANE_WIDTH = 150; // How wide a link is drawn on a map with no geometry.
const OTHER_FLOORS = 0.3;

class Ground {
  canvas = document.createElement("canvas");

  constructor(log) {
    this.log = log;
    const level = log.level;
    const heights = level.waypoints.map((position) => position[2]);
    [this.lowest, this.highest] = [Math.min(...heights), Math.max(...heights)];
    this.hasGeometry = level.floors.some((floor) => floor.ground.length);
    this.floors = level.floors.map((floor, index) => this.outline(floor, index));
  }

  shadeOf(height) {
    return clamp(Math.round(((height - this.lowest) / (this.highest - this.lowest + 1)) * SHADES), 0, SHADES);
  }

  outline(floor, index) {
    const { waypoints, links } = this.log.level;
    const shades = Array.from({ length: SHADES + 1 }, () => new Path2D());
    const [walls, paths] = [new Path2D(), new Path2D()];
    const addLine = (path, from, to) => { path.moveTo(from[0], from[1]); path.lineTo(to[0], to[1]); };
    for (const [ax, ay, az, bx, by, bz, cx, cy, cz] of floor.ground) {
      const path = shades[this.shadeOf((az + bz + cz) / 3 + BODY_HALF_HEIGHT)];
      // All are wound one way, or two that overlap would cancel out.
      const isClockwise = (bx - ax) * (cy - ay) > (by - ay) * (cx - ax);
      addLine(path, [ax, ay], isClockwise ? [bx, by] : [cx, cy]);
      path.lineTo(...(isClockwise ? [cx, cy] : [bx, by]));
      path.lineTo(ax, ay);
    }
    for (const wall of floor.walls) addLine(walls, wall, wall.slice(2));
    for (const [from, to] of links.map((link) => link.map((end) => waypoints[end]))) {
      if (![from, to].some((end) => this.log.floorOf(end) === index)) continue;
      addLine(paths, from, to);
      if (!this.hasGeometry) addLine(shades[this.shadeOf((from[2] + to[2]) / 2)], from, to);
    }
    return { shades, walls, paths };
  }

  draw(camera, { floor, layer, showsLinks }) {
    const key = JSON.stringify([camera.toScreen([0, 0]), camera.scale, camera.width, camera.height, floor, layer, showsLinks]);
    if (key === this.drawnFor) return;
    this.drawnFor = key;
    const painter = new Painter(camera, this.canvas);
    const pen = painter.pen;
    pen.save();
    pen.translate(...camera.toScreen([0, 0]));
    pen.scale(camera.scale, camera.scale);
    pen.globalAlpha = floor === null ? 1 : OTHER_FLOORS;
    for (const each of this.floors) this.drawFloor(pen, each, camera.scale, showsLinks && floor === null);
    pen.globalAlpha = 1;
    if (floor !== null) this.drawFloor(pen, this.floors[floor], camera.scale, showsLinks);
    pen.restore();
    const { waypoints, teleports, colors } = this.log.level;
    for (const ends of showsLinks ? teleports : []) painter.line(ends.map((end) => waypoints[end]), colors.link, 1, [2, 5]);
    if (layer !== null) this.drawLayer(painter, this.log.level.layers[layer], floor);
  }

  drawFloor(pen, { shades, walls, paths }, scale, showsLinks) {
    const colors = this.log.level.colors;
    const stroke = (path, color, width) => {
      Object.assign(pen, { strokeStyle: color, lineWidth: width });
      pen.stroke(path);
    };
    for (const path of this.hasGeometry ? [] : shades) stroke(path, colors.link, LANE_WIDTH + 2 / scale);
    shades.forEach((path, shade) => {
      pen.fillStyle = blend(colors.ground, shade / SHADES);
      if (this.hasGeometry) pen.fill(path);
      else stroke(path, pen.fillStyle, LANE_WIDTH);
    });
    if (showsLinks) stroke(paths, colors.link, 0.8 / scale);
    stroke(walls, colors.wall, 1.1 / scale);
  }

  drawLayer(painter, layer, floor) {
    const { waypoints, colors } = this.log.level;
    const [most, radius] = [Math.max(...layer.values) || 1, clamp(70 * painter.camera.scale, 4, 14)];
    waypoints.forEach((position, index) => {
      if (floor !== null && this.log.floorOf(position) !== floor) return;
      painter.disc(position, radius, blend(colors.scale, layer.values[index] / most), "white", 0.7);
    });
  }
}
