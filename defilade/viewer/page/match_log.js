// The events of one match, and its state at any time. See events.py.

const FORMAT = 1;
const REQUEST_PREFIX = '{"kind":"request"';
const LONGEST_STRIDE = 600; // A pawn that moves farther between two frames is not animated.
const AT_TELEPORTER = 200;

/** The number of events in the list, which is in order of time, that are at or before `time`. */
function countUpTo(events, time) {
  let [low, high] = [0, events.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (events[middle].time <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

const latest = (events, time) => events[countUpTo(events, time) - 1];
const between = (events, from, to) => events.slice(countUpTo(events, from), countUpTo(events, to));

class MatchLog {
  constructor(level) {
    if (level.format !== FORMAT) throw new Error(`This page cannot read format ${level.format}.`);
    this.level = level;
    this.match = null;
    this.players = new Map();
    this.profiles = new Map();
    this.views = new Map();
    this.frames = [];
    this.shots = [];
    this.splashes = [];
    this.highlights = [];
    this.requests = []; // Kept as text, since they are parsed only when one is saved.
  }

  /** Adds the lines to `log` and returns it. A level event starts a new log, which is returned instead. */
  static read(log, text) {
    for (const line of text.split("\n").filter(Boolean)) {
      if (line.startsWith(REQUEST_PREFIX)) {
        log.requests.push(line);
        continue;
      }
      const event = JSON.parse(line);
      if (event.kind === "level") log = new MatchLog(event);
      else log.add(event);
    }
    return log;
  }

  add(event) {
    switch (event.kind) {
      case "end": this.ending = event; break;
      case "match": case "caption": case "choices": case "weights": this[event.kind] = event; break;
      case "player": Object.assign(this.player(event.player), event); break;
      case "profile": this.profiles.set(event.name, event.document); break;
      case "view": this.views.set(event.point, { ...event, sees: atob(event.sees) }); break;
      case "frame": this.frames.push(event); break;
      case "shot": this.shots.push(event); break;
      case "splash": this.splashes.push(event); break;
      case "kill": case "flag": this.highlights.push(event); break;
      case "note": this.player(event.player).notes.push(event); break;
      case "wait": this.player(event.player).waits.push(event); break;
      case "belief": this.player(event.player).beliefs.push(event); break;
      case "route":
        this.player(event.player).routes.push(event);
        this.player(event.player).beliefs.push(event);
        break;
    }
  }

  player(number) {
    if (!this.players.has(number)) {
      this.players.set(number, { name: "?", side: null, notes: [], routes: [], beliefs: [], waits: [] });
    }
    return this.players.get(number);
  }

  get start() { return this.frames[0]?.time ?? 0; }
  get end() { return this.frames.at(-1)?.time ?? 0; }
  get hasSides() { return [...this.players.values()].some((player) => player.side !== null); }

  sideColor(side) {
    const [blue, red] = this.level.colors.sides;
    if (side !== 0 && side !== 1) return this.level.colors.no_side;
    return side === (this.match.red_side ?? 1) ? red : blue;
  }

  colorOf(number) {
    const colors = this.level.colors.players;
    return this.hasSides ? this.sideColor(this.player(number).side) : colors[number % colors.length];
  }

  hasDied(number, from, to) {
    return between(this.highlights, from, to).some((event) => event.victim === number);
  }

  /** The route that the player is following at that moment. A route ends with its life. */
  routeOf(number, moment) {
    const route = latest(this.player(number).routes, moment.time);
    if (!route || this.match.source === "map") return route;
    const isAlive = moment.bodies.some((body) => body.player === number);
    return isAlive && !this.hasDied(number, route.time, moment.time) ? route : undefined;
  }

  /** Whether a player got from one frame's place to the next by moving, and not by a teleporter or a new life. */
  hasMoved(number, frame, next, from, to) {
    const gap = (a, b) => Math.hypot(...a.map((at, axis) => at - b[axis]));
    const { teleports, waypoints } = this.level;
    const hasTeleported = teleports.some(([entrance, exit]) => gap(from, waypoints[entrance]) < AT_TELEPORTER && gap(to, waypoints[exit]) < AT_TELEPORTER);
    return gap(from, to) < LONGEST_STRIDE && !hasTeleported && !this.hasDied(number, frame.time, next.time);
  }

  /** The living players that are in one squad with this one at that moment, itself included. */
  squadOf(number, moment) {
    const squadName = (player) => this.routeOf(player, moment)?.squad ?? null;
    if (number === null || squadName(number) === null) return [];
    const isMate = (player) => squadName(player) === squadName(number) && this.player(player).side === this.player(number).side;
    return moment.bodies.map((body) => body.player).filter(isMate);
  }

  floorOf(position) {
    return this.level.floors.findIndex((floor) => floor.top === null || position[2] < floor.top);
  }

  /** The frame at that time, with its bodies and missiles moved on to it. */
  momentAt(time) {
    const index = Math.max(countUpTo(this.frames, time) - 1, 0);
    const [frame, next] = [this.frames[index], this.frames[index + 1]];
    if (!frame) return { time, bodies: [], missiles: [], gone: [], flags: [], score: [], frags: {} };
    const elapsed = next ? time - frame.time : 0;
    const share = next && next.time > frame.time ? elapsed / (next.time - frame.time) : 0;
    const bodies = frame.bodies.map(([player, position, degrees, weapon, health, armor]) => {
      const [, ahead, turned] = next?.bodies.find((body) => body[0] === player) ?? [];
      if (ahead && this.hasMoved(player, frame, next, position, ahead)) {
        position = position.map((at, axis) => at + (ahead[axis] - at) * share);
        degrees += (((turned - degrees + 540) % 360) - 180) * share;
      }
      return { player, position, degrees, weapon, health, armor };
    });
    const missiles = frame.missiles.map(([position, velocity, splash]) => (
      { position: position.map((at, axis) => at + velocity[axis] * elapsed), velocity, splash }
    ));
    return { ...frame, time, bodies, missiles };
  }

  /** Forgets older events, so that a page can stay open for days. */
  forgetBefore(time, mostRequests) {
    const lists = [this.frames, this.shots, this.splashes];
    for (const player of this.players.values()) lists.push(player.notes, player.routes, player.beliefs, player.waits);
    for (const events of lists) events.splice(0, countUpTo(events, time) - 1);
    this.highlights.splice(0, countUpTo(this.highlights, time));
    this.requests.splice(0, this.requests.length - mostRequests);
  }

  /** The file that `defilade plan` takes, or null if the route's request is no longer held. */
  savedRequest(route) {
    const requests = this.requests.map((line) => JSON.parse(line));
    const own = requests.find((request) => request.number === route.request);
    if (!own) return null;
    const earlier = requests
      .filter((request) => request.team === own.team && request.number < own.number)
      .map((request) => request.call);
    const used = new Set([own.call, ...earlier].map((call) => call.profile));
    return {
      defilade_request: 1,
      map: this.level.name,
      waypoints: route.waypoints.map((waypoint) => this.level.ids[waypoint]),
      request: own.call,
      profiles: Object.fromEntries([...this.profiles].filter(([name]) => used.has(name))),
      earlier,
    };
  }
}
