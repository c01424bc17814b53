// What moves: bots, shots, splash, pickups and flags.

const [SHOT_SECONDS, SPLASH_SECONDS, GRAVE_SECONDS] = [0.25, 0.6, 3];
const OFF_FLOOR = 0.4;
const scaled = (corners, size) => corners.map((corner) => corner.map((part) => part * size));
const CROSS = [[-1, -3], [1, -3], [1, -1], [3, -1], [3, 1], [1, 1], [1, 3], [-1, 3], [-1, 1], [-3, 1], [-3, -1], [-1, -1]];
const DIAMOND = [[0, -1], [1, 0], [0, 1], [-1, 0]];
const SQUARE = [[-1, -1], [1, -1], [1, 1], [-1, 1]];
const BASE = [[-12, -12], [12, -12], [12, 12], [-12, 12]];
const PENNANT = [[-1, 2], [-1, -22], [15, -16], [1.5, -10], [1.5, 2]];
const NOSE = [[3, -6], [15, 0], [3, 6]];
const PICKUP_SHAPES = {
  health: scaled(CROSS, 1.6),
  armor: [[0, -6], [5.5, 4], [-5.5, 4]],
  weapon: scaled(SQUARE, 4),
  double_damage: scaled(DIAMOND, 7),
};
const SMALL_PICKUP = scaled(SQUARE, 1.6);
const PICKUP_COLOR = "#3d3a35";

/** Calls `draw` with the pen made faint if the position is on a floor that is not shown. */
function onItsFloor({ painter, log, floor }, position, alpha, draw) {
  painter.pen.globalAlpha = alpha * (floor === null || log.floorOf(position) === floor ? 1 : OFF_FLOOR);
  draw();
  painter.pen.globalAlpha = 1;
}

function drawPickups(scene) {
  const gone = new Set(scene.moment.gone);
  scene.log.level.pickups.forEach(([position, kind], index) => {
    const colors = gone.has(index) ? ["white", "#999"] : [PICKUP_COLOR, "white"];
    onItsFloor(scene, position, 0.8, () => scene.painter.shape(position, PICKUP_SHAPES[kind] ?? SMALL_PICKUP, ...colors));
  });
}

function drawFire(scene) {
  const { painter, log, moment } = scene;
  const [time, splashColor, scale] = [moment.time, log.level.colors.splash, painter.camera.scale];
  const fading = (events, lasts, draw) => {
    for (const event of between(events, time - lasts, time)) {
      const position = event.position ?? event.start;
      if (position) onItsFloor(scene, position, 1 - (0.8 * (time - event.time)) / lasts, () => draw(event));
    }
  };
  fading(log.splashes, SPLASH_SECONDS, (splash) => painter.disc(splash.position, splash.radius * scale, `${splashColor}99`, splashColor));
  fading(log.shots, SHOT_SECONDS, (shot) => painter.line([shot.start, shot.end], log.colorOf(shot.player), 1));
  fading(log.highlights, GRAVE_SECONDS, (kill) => painter.shape(kill.position, scaled(CROSS, 2.4), log.colorOf(kill.victim), "white", 45));
  for (const { position, splash } of moment.missiles) {
    onItsFloor(scene, position, 1, () => {
      if (splash) painter.disc(position, splash * scale, `${splashColor}33`, splashColor, 1);
      painter.disc(position, splash ? 3 : 1.6, splashColor, "#222", 0.6);
    });
  }
}

function drawBodies(scene) {
  const { painter, log, moment, chosen } = scene;
  for (const { player, position, degrees, health, weapon } of moment.bodies) {
    const color = log.colorOf(player);
    onItsFloor(scene, position, 1, () => {
      if (player === chosen) painter.disc(position, 12, "white", log.level.colors.tactical, 3);
      painter.shape(position, NOSE, color, "white", degrees);
      painter.disc(position, 7, color, "white");
      painter.label(position, log.player(player).name, color, -24);
      if (health !== null) {
        const bar = (share) => [[-13, -19], [26 * share - 13, -19], [26 * share - 13, -15], [-13, -15]];
        painter.shape(position, bar(1), "white", "#777");
        painter.shape(position, bar(clamp(health / 100, 0, 1)), color, null);
      }
      if (player === chosen || painter.camera.scale > 0.25) painter.label(position, weapon, "#333", 25, "11px system-ui");
    });
  }
}

function drawLifts(scene) {
  const { waypoints, lifts, colors } = scene.log.level;
  for (const lift of lifts) scene.painter.glyph(waypoints[lift], "↕", colors.wall, "bold 17px system-ui", 6);
}

function drawFlags(scene) {
  const { painter, log, moment } = scene;
  for (const [side, , home, position, holder] of moment.flags) {
    const carried = moment.bodies.find((body) => body.player === holder)?.position;
    const spot = carried ?? position;
    onItsFloor(scene, home, 1, () => painter.shape(home, BASE, null, log.sideColor(side)));
    if (spot) onItsFloor(scene, spot, 1, () => painter.shape(spot, PENNANT, log.sideColor(side)));
  }
}
