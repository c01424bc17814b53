// A map with no game: the user places a bot and its enemies, and the server plans for it.

const GRAB_PIXELS = 14;
const FARTHEST_SNAP = 500; // A click that is farther from every waypoint, in uu, is off the level.
const MOST_WEIGHT = 100;
// A slider is logarithmic above 0.1, and reaches 0.
const weightAt = (share) => Number((0.1 * ((MOST_WEIGHT * 10 + 1) ** share - 1)).toPrecision(2));
const shareOf = (weight) => Math.log(weight * 10 + 1) / Math.log(MOST_WEIGHT * 10 + 1);

function slider(label, title, limits, onInput) {
  const [input, output] = [make("input", { type: "range", name: title, ...limits }), make("output", { className: "number" })];
  const row = make("label", { className: "slider", title }, label, input, output);
  input.oninput = () => onInput(input.valueAsNumber);
  return { row, input, output };
}

class Sandbox {
  setup = { start: null, goal: null, enemies: [], weights: {}, health: 100 };

  constructor(log, camera, floorNow) {
    Object.assign(this, { log, camera, floorNow });
    const { profiles, weights, weapons } = log.choices;
    byId("profile").replaceChildren(...profiles.map((name) => make("option", { value: name }, name)));
    byId("weapon").replaceChildren(...Object.entries(weapons).map(([value, label]) => make("option", { value }, label)));
    byId("weapon").value = "AssaultRifle";
    byId("clear").onclick = () => this.clear();
    byId("profile").onchange = () => this.change({ weights: {} });
    byId("weapon").onchange = byId("has-flag").onchange = () => this.change({});
    this.health = slider("The bot's health", "health", { min: 1, max: 199, value: 100 }, (health) => this.change({ health }));
    byId("health").replaceChildren(this.health.row);
    this.sliders = new Map(weights.map((name) => {
      const moved = (share) => this.change({ weights: { ...this.setup.weights, [name]: weightAt(share) } });
      return [name, slider(wordsFor(log, name), name, { min: 0, max: 1, step: 0.01, value: 0 }, moved)];
    }));
    byId("weights").replaceChildren(...[...this.sliders.values()].map(({ row }) => row));
    byId("weighing").hidden = true; // A weight follows the bot's state, so it needs a first route.
    this.recall();
    this.change({});
  }

  get storageKey() { return `defilade ${this.log.level.name}`; }

  /** Takes up what this tab had before it was reloaded, as far as the server still offers it. */
  recall() {
    const { setup, controls } = JSON.parse(sessionStorage.getItem(this.storageKey)) ?? { setup: this.setup, controls: {} };
    const weights = Object.entries(setup.weights).filter(([name]) => this.sliders.has(name));
    this.setup = { ...setup, weights: Object.fromEntries(weights) };
    restoreControls(controls);
    this.health.input.value = setup.health;
    for (const [name, weight] of weights) this.sliders.get(name).input.value = shareOf(weight);
    byId("placing").querySelectorAll("input")[setup.start ? (setup.goal ? 2 : 1) : 0].checked = true;
  }

  remember() {
    const controls = readControls([...VIEW_CONTROLS, "profile", "weapon", "has-flag"]);
    sessionStorage.setItem(this.storageKey, JSON.stringify({ setup: this.setup, controls }));
  }

  /** The waypoint for a mark, or null if the pointer is off the level. */
  spotNear(pointer) {
    const floor = this.floorNow();
    const spots = this.log.level.waypoints.filter((spot) => floor === null || this.log.floorOf(spot) === floor);
    const spot = this.camera.nearest(spots, (each) => each, pointer, Math.max(FARTHEST_SNAP * this.camera.scale, GRAB_PIXELS));
    showFault(spot ? "" : `That is over ${FARTHEST_SNAP} uu from every waypoint${floor === null ? "" : " of this floor"}, so no mark was put there.`);
    return spot;
  }

  markNear(pointer) {
    const { start, goal, enemies } = this.setup;
    const marks = [["start", start], ["goal", goal], ...enemies.entries()].filter(([, spot]) => spot);
    return this.camera.nearest(marks, ([, spot]) => spot, pointer, GRAB_PIXELS)?.[0] ?? null;
  }

  grab(pointer) {
    const mark = this.markNear(pointer);
    if (mark === null) return null;
    return (to) => {
      const spot = this.spotNear(to);
      if (spot) this.change(typeof mark === "number" ? { enemies: this.setup.enemies.with(mark, spot) } : { [mark]: spot });
    };
  }

  click(pointer) {
    const [mark, enemies] = [this.markNear(pointer), this.setup.enemies];
    if (typeof mark === "number") return this.change({ enemies: enemies.toSpliced(mark, 1) });
    const radios = [...byId("placing").querySelectorAll("input")];
    const placing = radios.findIndex((radio) => radio.checked);
    const [what, spot] = [radios[placing].value, this.spotNear(pointer)];
    if (!spot) return;
    if (what !== "enemy" && !this.setup[what]) radios[placing + 1].checked = true;
    this.change(what === "enemy" ? { enemies: [...enemies, spot] } : { [what]: spot });
  }

  clear() {
    this.log.players.clear();
    showFault("");
    byId("placing").querySelector("input").checked = byId("weighing").hidden = true;
    this.change({ start: null, goal: null, enemies: [], weights: {} });
  }

  /** Sends one request at a time. Changes made meanwhile go into the next request. */
  async change(changes) {
    Object.assign(this.setup, changes);
    this.remember();
    this.health.output.value = this.setup.health;
    this.isStale = Boolean(this.setup.start && this.setup.goal);
    this.camera.onChange();
    if (this.isAsking) return;
    this.isAsking = true;
    while (this.isStale) {
      this.isStale = false;
      await this.ask().catch(() => showFault("Defilade is no longer serving this map."));
    }
    this.isAsking = false;
  }

  async ask() {
    const body = { ...this.setup, map: this.log.level.name, profile: byId("profile").value, weapon: byId("weapon").value, has_flag: byId("has-flag").checked };
    const response = await fetch("plan", { method: "POST", body: JSON.stringify(body) });
    const text = await response.text();
    showFault(response.ok ? "" : text);
    if (!response.ok) return;
    this.log.players.clear();
    this.log.requests = [];
    MatchLog.read(this.log, text);
    byId("weighing").hidden = false;
    for (const [name, { row, input, output }] of this.sliders) {
      const isChanged = Object.hasOwn(this.setup.weights, name);
      const weight = this.log.weights.values[name];
      if (!isChanged) input.value = shareOf(weight);
      output.value = Number(weight.toPrecision(2));
      row.classList.toggle("changed", isChanged);
    }
    this.camera.onChange();
  }

  draw(scene) {
    const { painter, log } = scene;
    const { start, goal, enemies } = this.setup;
    const mark = (spot, label, color) => onItsFloor(scene, spot, 1, () => {
      painter.disc(spot, 7, color, "white");
      painter.label(spot, label, color, -17);
    });
    if (goal && !log.players.size) mark(goal, "Goal", log.level.colors.tactical);
    if (start) mark(start, "Start", log.sideColor(0));
    for (const enemy of enemies) mark(enemy, "Enemy", log.level.colors.enemy);
  }
}
