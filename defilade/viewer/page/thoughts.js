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

function drawBelievedEnemies({ painter, log }, belief) {
  const color = log.level.colors.enemy;
  for (const [point, chance] of belief.enemies) {
    const position = log.views.get(point)?.position;
    if (position && chance > 0.5) painter.disc(position, 14, null, color, 2);
    else if (position) painter.label(position, "?", color, 5, `bold ${Math.round(11 + 25 * chance)}px system-ui`);
  }
}

function drawSquadRoutes({ painter, log, moment, chosen }) {
  for (const mate of log.squadOf(chosen, moment).filter((player) => player !== chosen)) {
    const route = latest(log.player(mate).routes, moment.time);
    const points = [route.start, ...route.waypoints.map((index) => log.level.waypoints[index]), ...route.ending];
    painter.line(points, "white", 5);
    painter.line(points, SQUAD_COLOR, 2.5);
  }
}

function drawSquadWaits({ painter, log, moment, chosen }) {
  for (const member of log.squadOf(chosen, moment)) {
    const position = latest(log.player(member).waits, moment.time)?.position;
    if (!position) continue;
    painter.disc(position, 11, null, SQUAD_COLOR, 2);
    painter.label(position, `${log.player(member).name} waits`, SQUAD_COLOR, 25, "11px system-ui");
  }
}

function drawRoute({ painter, log }, route) {
  const { waypoints, colors } = log.level;
  const through = (indices) => [route.start, ...indices.map((index) => waypoints[index])];
  const own = [...through(route.waypoints), ...route.ending];
  painter.line(own, "white", 7);
  painter.line(own, colors.tactical, 4);
  if (route.shortest) {
    const ending = route.shortest.at(-1) === route.waypoints.at(-1) ? route.ending : [];
    painter.line([...through(route.shortest), ...ending], colors.shortest, 1.8, [5, 5]);
  }
  for (const [from, to] of log.level.teleports) {
    const takes = (way) => way?.some((waypoint, index) => waypoint === from && way[index + 1] === to);
    if (takes(route.waypoints) || takes(route.shortest)) painter.label(waypoints[from], "Teleporter", "#333", -9, "11px system-ui");
  }
  painter.disc(route.start, 4, "white", colors.tactical, 2);
  for (const [label, waypoint] of route.stops) {
    painter.shape(waypoints[waypoint], scaled(DIAMOND, 9), colors.tactical);
    painter.label(waypoints[waypoint], `Stop: ${label}`, "#00664a", -13);
  }
  for (const goal of route.goals) {
    painter.shape(goal, STAR, colors.tactical);
    if (route.goals.length <= 4) painter.label(goal, "Goal", "#00664a", 23);
  }
}
