// Draws the chosen bot's route and its squad's, and where it believes its enemies to be.

const SPOT_RADIUS = 105;
const SQUAD_COLOR = "#01665e";
const LEAST_CHANCE = 0.1;
const STAR = Array.from({ length: 10 }, (_, i) => [Math.sin, (a) => -Math.cos(a)].map((part) => part((i * Math.PI) / 5) * (i % 2 ? 4.5 : 11)));
const sightCanvas = document.createElement("canvas");
let sightDrawnFor = {};

/** For each of the level's spots, the chance that some enemy sees it. */
function chancesOfSight(log, belief) {
  const chances = new Float32Array(log.level.spots.length);
  for (const [point, chance] of belief.enemies) {
    const sees = log.views.get(point)?.sees ?? "";
    for (let spot = 0; spot < chances.length; spot++) {
      chances[spot] += chance * ((sees.charCodeAt(spot >> 3) >> (spot & 7)) & 1);
    }
  }
  return chances;
}

/** Each of three shades is drawn as one shape, so that overlapping discs are no darker. */
function drawEnemySight({ painter, log, floor }, belief) {
  const { camera, pen } = painter;
  const key = JSON.stringify([camera.toScreen([0, 0]), camera.scale, camera.width, camera.height, floor]);
  if (sightDrawnFor.belief !== belief || sightDrawnFor.key !== key) {
    sightDrawnFor = { belief, key };
    const [chances, shade] = [chancesOfSight(log, belief), new Painter(camera, sightCanvas)];
    for (const [least, strength] of [[LEAST_CHANCE, 0.3], [0.35, 0.6], [0.7, 1]]) {
      const color = blend(["#ffffff", log.level.colors.enemy_sight], strength);
      log.level.spots.forEach((spot, index) => {
        const isShown = floor === null || log.floorOf(spot) === floor;
        if (isShown && chances[index] >= least) shade.disc(spot, SPOT_RADIUS * camera.scale, color);
      });
    }
  }
  Object.assign(pen, { globalAlpha: 0.35, globalCompositeOperation: "multiply" });
  pen.drawImage(sightCanvas, 0, 0, camera.width, camera.height);
  Object.assign(pen, { globalAlpha: 1, globalCompositeOperation: "source-over" });
}

function drawBelievedEnemies(scene, belief) {
  const { painter, log } = scene;
  const color = log.level.colors.enemy;
  for (const [point, chance] of belief.enemies) {
    const position = log.views.get(point)?.position;
    if (!position) continue;
    onItsFloor(scene, position, 1, () => {
      if (chance > 0.5) painter.disc(position, 14, null, color, 2);
      else painter.glyph(position, "?", color, `bold ${Math.round(11 + 25 * chance)}px system-ui`, 5);
    });
  }
}

/** Returns a way's pieces. A piece is a run on the floor shown, a run off it, or a teleport. */
function piecesOf({ log, floor }, start, indices, ending) {
  const points = [start, ...indices.map((index) => log.level.waypoints[index]), ...ending];
  const pieces = [];
  for (let step = 1; step < points.length; step++) {
    const [from, to] = [points[step - 1], points[step]];
    const isShown = floor === null || log.floorOf(from) === floor || log.floorOf(to) === floor;
    const isTeleport = log.level.teleports.some(([entrance, exit]) => entrance === indices[step - 2] && exit === indices[step - 1]);
    const last = pieces.at(-1);
    if (last && last.isShown === isShown && !last.isTeleport && !isTeleport) last.points.push(to);
    else pieces.push({ points: [from, to], isShown, isTeleport });
  }
  return pieces;
}

function drawWay(scene, pieces, color, width, dashes = []) {
  const painter = scene.painter;
  for (const { points, isShown, isTeleport } of pieces) {
    painter.pen.globalAlpha = isShown ? 1 : OFF_FLOOR;
    if (isTeleport) {
      painter.line(points, color, 2, [2, 7]);
      for (const end of points) painter.disc(end, 6, "white", color, 2);
      if (!dashes.length) points.forEach((end, at) => painter.label(end, at ? "Comes out" : "Teleports", "#333", -10, "11px system-ui"));
    } else {
      if (isShown && !dashes.length) painter.line(points, "white", width + 3);
      painter.line(points, color, width, dashes);
    }
  }
  painter.pen.globalAlpha = 1;
}

function drawSquadRoutes(scene) {
  const { log, moment, chosen } = scene;
  for (const mate of log.squadOf(chosen, moment).filter((player) => player !== chosen)) {
    const route = log.routeOf(mate, moment);
    drawWay(scene, piecesOf(scene, route.start, route.waypoints, route.ending), SQUAD_COLOR, 2.5);
  }
}

function drawSquadWaits(scene) {
  const { painter, log, moment, chosen } = scene;
  for (const member of log.squadOf(chosen, moment)) {
    const position = latest(log.player(member).waits, moment.time)?.position;
    if (!position) continue;
    onItsFloor(scene, position, 1, () => {
      painter.disc(position, 11, null, SQUAD_COLOR, 2);
      painter.label(position, `${log.player(member).name} waits`, SQUAD_COLOR, 25, "11px system-ui");
    });
  }
}

function drawRoute(scene, route) {
  const { painter, log } = scene;
  const { waypoints, colors } = log.level;
  drawWay(scene, piecesOf(scene, route.start, route.waypoints, route.ending), colors.tactical, 4);
  if (route.shortest) {
    const ending = route.shortest.at(-1) === route.waypoints.at(-1) ? route.ending : [];
    drawWay(scene, piecesOf(scene, route.start, route.shortest, ending), colors.shortest, 1.8, [5, 5]);
  }
  onItsFloor(scene, route.start, 1, () => painter.disc(route.start, 4, "white", colors.tactical, 2));
  for (const [label, waypoint] of route.stops) {
    onItsFloor(scene, waypoints[waypoint], 1, () => {
      painter.shape(waypoints[waypoint], scaled(DIAMOND, 9), colors.tactical);
      painter.label(waypoints[waypoint], `Stop: ${label}`, "#00664a", -13);
    });
  }
  for (const goal of route.goals) {
    onItsFloor(scene, goal, 1, () => {
      painter.shape(goal, STAR, colors.tactical);
      if (route.goals.length <= 4) painter.label(goal, "Goal", "#00664a", 23);
    });
  }
}
