"use strict";
const element = (id) => document.getElementById(id);
const replays = JSON.parse(element("replays").textContent);
const [field, slider, button] = ["field", "time", "play"].map(element);
const PLAY_SPEED = 3;
const LONGEST_GAP = 1.5; // Seconds with no frame, after which a bot counts as dead.
const LONGEST_STRIDE = 600; // A longer move between frames is a respawn or a teleport.
let replay, actors;

function set(node, attributes) {
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  return node;
}

function add(parent, tag, attributes = {}) {
  return parent.appendChild(set(document.createElementNS(field.namespaceURI, tag), attributes));
}

function load() {
  replay = replays[element("match").selectedIndex];
  const [x, y, width, height] = replay.bounds;
  const unit = Math.max(width, height) / 100;
  field.replaceChildren();
  set(field, { viewBox: replay.bounds.join(" ") });
  add(field, "image", { href: replay.ground, x, y, width, height, preserveAspectRatio: "none" });
  actors = replay.tracks.map((track) => {
    const group = add(field, "g", { class: ["a", "b"][track.side] ?? "guard" });
    let route = [];
    return {
      name: track.name,
      frames: track.frames.map(([time, at, health, target, news]) => {
        route = news ?? route;
        return { time, at, health, target, route };
      }),
      group,
      path: add(group, "polyline"),
      aim: add(group, "line"),
      dot: add(group, "circle", { r: unit }),
      label: add(group, "text", { "font-size": 2 * unit, dx: 1.4 * unit, dy: -unit }),
    };
  });
  slider.max = Math.max(0, ...actors.map((actor) => actor.frames.at(-1)?.time ?? 0));
  slider.value = 0;
  draw();
}

function frameAt({ frames }, time) {
  const index = Math.max(frames.findLastIndex((frame) => frame.time <= time), 0);
  const [now, next] = [frames[index], frames[index + 1]];
  if (!now || time > now.time + LONGEST_GAP) return null;
  const way = next ? [0, 1].map((axis) => next.at[axis] - now.at[axis]) : [0, 0];
  const glides = next && Math.hypot(...way) < LONGEST_STRIDE;
  const share = glides ? Math.max(time - now.time, 0) / (next.time - now.time) : 0;
  return { ...now, at: way.map((part, axis) => now.at[axis] + share * part) };
}

function draw() {
  const frames = actors.map((actor) => frameAt(actor, slider.valueAsNumber));
  element("clock").textContent = `${slider.valueAsNumber.toFixed(1)} s`;
  actors.forEach((actor, index) => {
    const frame = frames[index];
    actor.group.style.display = frame ? "" : "none";
    if (!frame) return;
    const [x, y] = frame.at;
    const [x2, y2] = frames[frame.target]?.at ?? frame.at;
    const points = [frame.at, ...frame.route.map((waypoint) => replay.waypoints[waypoint])];
    set(actor.path, { points: points.join(" ") });
    set(actor.aim, { x1: x, y1: y, x2, y2 });
    set(actor.dot, { cx: x, cy: y });
    set(actor.label, { x, y }).textContent = `${actor.name} (${frame.health})`;
  });
}

let timer = null;
function togglePlay() {
  timer = timer ? clearInterval(timer) : setInterval(advance, 50);
  button.textContent = timer ? "Pause" : "Play";
  if (timer && isAtEnd()) slider.value = 0;
}

const isAtEnd = () => slider.valueAsNumber > slider.max - slider.step;

function advance() {
  slider.valueAsNumber += 0.05 * PLAY_SPEED;
  draw();
  if (isAtEnd()) togglePlay();
}

element("match").onchange = load;
slider.oninput = draw;
button.onclick = togglePlay;
load();
