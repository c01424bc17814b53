// Puts the parts together, and draws the page whenever something has changed.

const feed = document.body.dataset.kind === "live" ? new LiveFeed() : null;
const camera = new Camera(byId("field"));
const playback = new Playback(Boolean(feed), () => log);
let [log, ground, sandbox, chosen, shownFor] = [null, null, null, null, null];
let wantedName = null; // The bot that was chosen in the last match, until it has joined this one.

const redraw = () => { shownFor = null; };
const choose = (player) => { [chosen, wantedName] = [player === chosen ? null : player, null]; };

function chosenFloor(moment) {
  const value = byId("floor").value;
  const body = moment?.bodies.find((each) => each.player === chosen);
  if (value === "bot") return body ? log.floorOf(body.position) : null;
  return value === "all" ? null : Number(value);
}

function begin(next) {
  const isSameLevel = log?.level.name === next.level.name;
  const [controls, chosenName] = [readControls(VIEW_CONTROLS), chosen === null ? wantedName : log.player(chosen).name];
  [log, ground, chosen, wantedName] = [next, new Ground(next), null, chosenName];
  if (log.match.is_one_sided && !feed) chosen = [...log.players.values()].find((player) => player.side !== null)?.player ?? null;
  const { floors, layers, waypoints } = log.level;
  const isMap = log.match.source === "map";
  const option = (value, text) => make("option", { value }, text);
  const followed = isMap ? [] : [option("bot", "The chosen bot's floor")];
  byId("floor").replaceChildren(option("all", "All floors"), ...floors.map((floor, index) => option(index, floor.name)).reverse(), ...followed);
  byId("floor").value = isMap ? "all" : "bot";
  byId("floor").hidden = floors.length < 2;
  byId("layer").replaceChildren(option("", "No layer"), ...layers.map((layer, index) => option(index, layer.title)));
  byId("links").checked = !ground.hasGeometry;
  if (isSameLevel) restoreControls(controls);
  byId("setup").hidden = !isMap;
  byId("highlights").hidden = document.querySelector("footer").hidden = isMap;
  shownFacts.clear();
  sandbox = isMap ? new Sandbox(log, camera, () => chosenFloor()) : null;
  playback.time = feed ? log.end : (chosen !== null && log.player(chosen).routes[0]?.time) || 0;
  if (isSameLevel) return;
  // The status and the legend take their room first.
  showStatus();
  show();
  camera.fit(waypoints);
}

function show() {
  const moment = log.momentAt(playback.time);
  const layer = byId("layer").value === "" ? null : Number(byId("layer").value);
  if (sandbox) chosen = log.players.size ? 0 : null;
  const wanted = [...log.players.values()].find((player) => player.name === wantedName);
  if (wanted) choose(wanted.player);
  const scene = { log, moment, chosen, layer, floor: chosenFloor(moment), painter: new Painter(camera, byId("field")) };
  ground.draw(camera, { ...scene, showsLinks: byId("links").checked });
  scene.painter.pen.drawImage(ground.canvas, 0, 0, camera.width, camera.height);
  const route = chosen === null ? null : log.routeOf(chosen, moment);
  const belief = route && latest(log.player(chosen).beliefs, moment.time);
  if (belief && byId("sight").checked) drawEnemySight(scene, belief);
  drawPickups(scene);
  drawLifts(scene);
  drawSquadRoutes(scene);
  if (route) drawRoute(scene, route);
  drawSquadWaits(scene);
  if (belief) drawBelievedEnemies(scene, belief);
  drawFire(scene);
  drawBodies(scene);
  drawFlags(scene);
  sandbox?.draw(scene);
  scene.painter.drawLabels();
  if (camera.hasKeys) scene.painter.glyph([camera.x, camera.y], "+", "#222", "26px system-ui", 8);
  showHeading(scene);
  showPlayers(scene, choose);
  showThoughts(scene, (time) => playback.seek(time));
  showFeed(scene, (event) => playback.seekBefore(event));
  showLegend(scene, ground);
  playback.show();
}

function replayStatus() {
  if (!log.ending) return "This replay stops before its match does. It was saved early, or its file was cut short.";
  return log.ending.outcome || (playback.time < log.end ? "" : MATCH_OVER);
}

function showStatus() {
  const isBehind = feed && feed.log !== log;
  const status = sandbox ? "" : isBehind ? "A new match has begun. Press “Live” to watch it." : feed?.trouble ?? replayStatus();
  refill(byId("status"), status, () => [status]);
  if (!feed) return;
  refill(byId("live"), feed.isLive, () => [feed.isLive ? "Live" : "Latest"]);
  byId("live").className = playback.isFollowing && feed.isLive ? "on" : "";
}

function animate(then, now) {
  requestAnimationFrame((next) => animate(now, next));
  if (!log) return;
  showStatus();
  playback.advance(Math.min((now - then) / 1000, 0.25));
  const key = [playback.time.toFixed(3), playback.isPlaying, playback.isFollowing, chosen, log.frames.length, log.end].join();
  if (key !== shownFor) show();
  shownFor = key;
}

function showTip(pointer) {
  const { pickups, waypoints, layers, ids } = log.level;
  const layer = layers[byId("layer").value];
  const pickup = camera.nearest(pickups, ([position]) => position, pointer, 8);
  const waypoint = layer || byId("links").checked ? camera.nearest(waypoints.keys(), (index) => waypoints[index], pointer, 8) : null;
  const spot = waypoint === null ? null : `${ids[waypoint].split(".").at(-1)}${layer ? `: ${Number(layer.values[waypoint].toPrecision(3))}` : ""}`;
  const text = [pickup?.[2], spot].filter(Boolean).join(", ");
  Object.assign(byId("tip"), { hidden: !text, textContent: text, style: `left: ${pointer[0] + 12}px; top: ${pointer[1] + 12}px` });
}

/** A page that is paused, or is playing an earlier moment, keeps its match. */
function takeNewMatch() {
  if (!log || playback.isFollowing) begin(feed.log);
}

byId("live").onclick = () => {
  playback.isFollowing = true;
  if (feed.log !== log) takeNewMatch();
};
byId("tools").onchange = () => {
  sandbox?.remember();
  redraw();
};
byId("zoom-in").onclick = () => camera.zoom(ZOOM_STEP);
byId("zoom-out").onclick = () => camera.zoom(1 / ZOOM_STEP);
camera.covered = () => (getComputedStyle(byId("legend")).position === "absolute" ? 2 * Math.max(byId("legend").offsetHeight, byId("tools").offsetHeight) + 16 : 0);
camera.onChange = redraw;
camera.onHover = (pointer) => log && showTip(pointer);
camera.onGrab = (pointer) => sandbox?.grab(pointer);
camera.onClick = (pointer) => {
  if (sandbox) return sandbox.click(pointer);
  const body = log && camera.nearest(log.momentAt(playback.time).bodies, (each) => each.position, pointer, 20);
  if (body) choose(body.player);
};
byId("fit").onclick = () => log && camera.fit(log.level.waypoints);
new ResizeObserver(redraw).observe(byId("field"));
animate(0, 0);
try {
  if (feed) await feed.follow(takeNewMatch);
  else begin(await readReplay());
} catch (fault) {
  byId("level").textContent = "Nothing to show";
  showFault(`This cannot be shown: ${fault.message}`);
}
