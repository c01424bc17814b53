// Reads the stream from this file or from the server, and shows it.

const POLL_MILLISECONDS = 200;
const [KEPT_SECONDS, KEPT_REQUESTS] = [900, 40000]; // How much of a live game the page keeps.

const packed = [...document.querySelectorAll(".packed")];
const camera = new Camera(byId("field"));
const playback = new Playback(!packed.length, () => log);
let [log, ground, sandbox, chosen, shownFor] = [null, null, null, null, null];

const redraw = () => { shownFor = null; };
const choose = (player) => { chosen = player === chosen ? null : player; };

function chosenFloor(moment) {
  const value = byId("floor").value;
  const body = moment?.bodies.find((each) => each.player === chosen);
  if (value === "bot") return body ? log.floorOf(body.position) : null;
  return value === "all" ? null : Number(value);
}

function begin(next) {
  const isSameLevel = log?.level.name === next.level.name;
  [log, ground, chosen] = [next, new Ground(next), null];
  const { floors, layers, waypoints } = log.level;
  const isMap = log.match.source === "map";
  const option = (value, text) => make("option", { value }, text);
  const followed = isMap ? [] : [option("bot", "The chosen bot's floor")];
  byId("floor").replaceChildren(option("all", "All floors"), ...floors.map((floor, index) => option(index, floor.name)).reverse(), ...followed);
  byId("floor").hidden = floors.length < 2;
  byId("layer").replaceChildren(option("", "No layer"), ...layers.map((layer, index) => option(index, layer.title)));
  byId("links").checked = !ground.hasGeometry;
  byId("setup").hidden = !isMap;
  byId("highlights").hidden = document.querySelector("footer").hidden = isMap;
  shownFacts.clear();
  sandbox = isMap ? new Sandbox(log, camera, () => chosenFloor()) : null;
  playback.time = packed.length ? 0 : log.end;
  if (!isSameLevel) camera.fit(waypoints);
}

function show() {
  const moment = log.momentAt(playback.time);
  const layer = byId("layer").value === "" ? null : Number(byId("layer").value);
  if (sandbox) chosen = log.players.size ? 0 : null;
  const scene = { log, moment, chosen, layer, floor: chosenFloor(moment), painter: new Painter(camera, byId("field")) };
  ground.draw(camera, { ...scene, showsLinks: byId("links").checked });
  scene.painter.pen.drawImage(ground.canvas, 0, 0, camera.width, camera.height);
  const isThere = sandbox || moment.bodies.some((body) => body.player === chosen);
  const mind = chosen !== null && isThere ? log.player(chosen) : { beliefs: [], routes: [] };
  const [belief, route] = [latest(mind.beliefs, moment.time), latest(mind.routes, moment.time)];
  if (belief && byId("sight").checked) drawEnemySight(scene, belief);
  drawPickups(scene);
  drawSquadRoutes(scene);
  if (route) drawRoute(scene, route);
  drawSquadWaits(scene);
  if (belief) drawBelievedEnemies(scene, belief);
  drawFire(scene);
  drawBodies(scene);
  drawFlags(scene);
  sandbox?.draw(scene);
  showHeading(scene);
  showPlayers(scene, choose);
  showThoughts(scene, (time) => playback.seek(time));
  showFeed(scene, (event) => playback.seekBefore(event));
  showLegend(scene, ground);
  playback.show();
}

function animate(then, now) {
  requestAnimationFrame((next) => animate(now, next));
  if (!log) return;
  playback.advance(Math.min((now - then) / 1000, 0.25));
  const key = [playback.time.toFixed(3), playback.isPlaying, playback.isFollowing, chosen, log.end].join();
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

function take(text) {
  const next = MatchLog.read(log, text);
  if (next?.match && next !== log) begin(next);
}

async function unpack(node) {
  const bytes = Uint8Array.from(atob(node.textContent), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
}

async function follow() {
  for (let [cursor, isLost] = ["", false]; !sandbox; await new Promise((wake) => setTimeout(wake, POLL_MILLISECONDS))) {
    const response = await fetch(`events?after=${cursor}`).catch(() => null);
    const text = response?.ok ? await response.text().catch(() => null) : null;
    if (text === null || isLost) showFault(text === null ? "The game has ended. What it sent can still be watched." : "");
    isLost = text === null;
    if (text === null) await new Promise((wake) => setTimeout(wake, 10 * POLL_MILLISECONDS));
    if (!text) continue;
    take(text);
    cursor = log ? response.headers.get("Cursor") : "";
    log?.forgetBefore(log.end - KEPT_SECONDS, KEPT_REQUESTS);
  }
}

camera.onChange = byId("tools").onchange = redraw;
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
  if (packed.length) take((await Promise.all(packed.map(unpack))).join(""));
  else await follow();
} catch (fault) {
  showFault(`This cannot be shown: ${fault.message}`);
  throw fault;
}
