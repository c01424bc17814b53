// The panels beside the map: the score, the players, the chosen bot's reasons, the feed and the legend.

const FEED_LENGTH = 8;
const SOURCES = {
  arena: "in Defilade's simulated arena, not in UT2004",
  bots: "as far as our bots know it",
  map: "Place a bot, and see which way it would go",
};

const nameOf = (log, player) => colored(log.colorOf(player), make("b", {}, log.player(player).name));
const numberCell = (text, tag = "td") => make(tag, { className: "number" }, String(text));

/** A match's number changes when more pairs are played, and only its file's name follows that. */
function captionText({ caption }) {
  const number = /(?:^|\/)(\d+)-[^/]*-[0-9a-f]{16}\.html$/.exec(location.pathname)?.[1] ?? caption?.match;
  return caption ? ` Match ${number}, ${caption.text}` : "";
}

function showHeading({ log, moment }) {
  const { level, match } = log;
  refill(byId("level"), level.name, () => [(document.title = level.name)]);
  const source = match.source === "map" ? SOURCES.map : `${match.title}, ${SOURCES[match.source]}.${captionText(log)}`;
  refill(byId("source"), source, () => [source]);
  byId("clock").value = match.source === "map" ? "" : clockText(moment.time);
  const sides = new Set([...log.players.values()].map((player) => player.side).filter((side) => side !== null));
  refill(byId("score"), [[...sides], moment.score], () => {
    if (!sides.size || match.source === "map") return [];
    const [[side], [a, b]] = [sides, [0, 1].map((each) => make("b", {}, String(moment.score[each] ?? "")))];
    if (match.is_one_sided) return [colored(log.sideColor(side), make("b", {}, match.sides[side])), match.title === "Assault" ? " attacks" : " runs"];
    return [colored(log.sideColor(0), match.sides[0], a), ":", colored(log.sideColor(1), b, match.sides[1])];
  });
}

function showPlayers({ log, moment, chosen }, choose) {
  const rows = Object.entries(moment.frags).map(([number, score]) => {
    const body = moment.bodies.find((each) => each.player === Number(number));
    return [Number(number), Boolean(body), body?.health ?? "", body?.armor ?? "", body?.weapon, score];
  });
  rows.sort(([a], [b]) => (log.player(a).side ?? 2) - (log.player(b).side ?? 2) || a - b);
  const absent = (player) => (log.match.source === "bots" && !log.player(player).routes.length ? "out of sight" : "dead");
  // A row is made anew as its numbers change, so the mouse chooses on pressing. The button takes only clicks by key, whose `detail` is 0.
  const button = (player) => make(
    "button",
    { id: `player-${player}`, className: "plain", ariaPressed: String(player === chosen), onclick: (event) => event.detail || choose(player) },
    nameOf(log, player),
  );
  const row = ([player, isThere, health, armor, weapon, score]) => make(
    "tr",
    { className: player === chosen ? "chosen" : isThere ? "" : "absent", onpointerdown: () => choose(player) },
    make("td", {}, button(player)), numberCell(health), numberCell(armor), make("td", {}, weapon ?? absent(player)), numberCell(score),
  );
  const heading = () => make("tr", {}, make("th", {}, "Player"), numberCell("Health", "th"), numberCell("Shield", "th"), make("th", {}, "Weapon"), numberCell("Score", "th"));
  refill(byId("players"), [rows, chosen], () => (rows.length ? [make("thead", {}, heading()), make("tbody", {}, ...rows.map(row))] : []));
}

function showThoughts({ log, moment, chosen }, seek) {
  const player = chosen === null ? null : log.player(chosen);
  const [route, note] = player ? [log.routeOf(chosen, moment), latest(player.notes, moment.time)] : [];
  const isGame = log.match.source !== "map";
  const detours = player && isGame ? detoursOf(player) : [];
  const mates = log.squadOf(chosen, moment).filter((mate) => mate !== chosen);
  const body = moment.bodies.find((each) => each.player === chosen);
  const floor = body && log.level.floors.length > 1 ? lowered(log.level.floors[log.floorOf(body.position)].name) : null;
  const facts = [chosen, Boolean(body), floor, route?.request, route?.start, route?.terms, route?.damage, route?.waypoints, note?.text, detours.at(-1)?.time, mates];
  refill(byId("thoughts"), facts, () => {
    if (!player) return [make("p", { className: "faint" }, isGame ? "Choose a bot, on the map or in the table, to see what it is thinking." : "Click the map twice, for a start and a goal.")];
    const heading = isGame ? make("h2", {}, nameOf(log, chosen), route?.profile ? `, with the profile ${route.profile}` : "") : null;
    const where = floor && make("p", { id: "where", className: "faint" }, `It is on ${floor.startsWith("floor") ? "" : "the "}${floor}.`);
    const said = body && note?.text ? make("p", { id: "note" }, `It says: “${note.text}”`) : null;
    const buttons = isGame && player.routes.length ? detourButtons(detours, route?.time ?? moment.time, seek) : [];
    if (!route) return [heading, where, said, make("p", { id: "idle", className: "faint" }, isGame ? noRouteText(log, player, body) : ""), make("div", { className: "row" }, ...buttons)];
    return [
      heading,
      where,
      said,
      make("p", { id: "why" }, whyThisWay(log, route)),
      mates.length ? make("p", { id: "squad" }, `It is in the squad “${route.squad}”, with ${mates.map((mate) => log.player(mate).name).join(", ")}.`) : null,
      isGame ? make("p", { id: "changed" }, `It chose this route at ${clockText(route.time)}, because ${whyItChanged(log, route)}.`) : null,
      route.shortest && costTable(log, route),
      route.shortest && make("p", { id: "forecast", className: "faint" }, whyMoreDamage(route)),
      make("div", { className: "row" }, ...buttons, saveButton(log, route)),
    ];
  });
}

function noRouteText(log, player, body) {
  if (!body && (player.routes.length || log.match.source === "arena")) return "It is dead.";
  if (player.routes.length) return "It has not asked for a route in this life.";
  const advice = log.match.source === "arena" ? " A bot in another process is shown by “defilade bot --view”." : "";
  return `It has asked this planner for no route.${advice}`;
}

function costTable(log, route) {
  const rows = costRows(log, route).map((row) => (row.name === "stop" ? { ...row, label: `${row.label}, picked up` } : row));
  const sum = (column) => rows.reduce((total, row) => total + row[column], 0);
  const colors = log.level.colors;
  const headings = [make("th", {}, "Cost, in weighted seconds"), ...[["Its route", colors.tactical], ["Shortest", colors.shortest]].map(
    ([title, color]) => make("th", { className: "number" }, colored(color, make("b", {}, title))),
  )];
  const times = (weight) => (weight === 1 ? null : make("span", { className: "faint" }, ` ×${Number(weight.toPrecision(2))}`));
  const line = ({ label, hint = "", weight = 1, own, shortest }) => (
    make("tr", { title: hint }, make("td", {}, label, times(weight)), numberCell(own.toFixed(1)), numberCell(shortest.toFixed(1)))
  );
  const lines = [...rows, { label: route.pickups.length ? "In all, less pickups" : "In all", own: sum("own"), shortest: sum("shortest") }].map(line);
  const plain = (id, label, both, digits) => make("tr", { id }, make("td", {}, label), ...both.map((value) => numberCell(value.toFixed(digits))));
  const unweighted = [
    plain("in-view", "Seconds in known enemies' view", route.in_view, 1),
    plain("damage", "Health that it expects to lose", route.damage, 0),
    plain("by-known", "… of that, to known enemies", route.damage_by_known, 0),
  ];
  return make("table", { id: "costs" }, make("thead", {}, make("tr", {}, ...headings)), make("tbody", {}, ...lines), make("tfoot", {}, ...unweighted));
}

function detoursOf(player) {
  const isDetour = (route) => route.shortest !== null && route.terms.travel[1] > route.terms.travel[2] + NOTICEABLE;
  return player.routes.filter((route) => isDetour(route) && route === latest(player.routes, route.time));
}

/** A button that was really disabled would lose the keyboard's focus. */
function detourButtons(detours, time, seek) {
  const button = (id, label, found) => make("button", { id, ariaDisabled: String(!found), onclick: () => found && seek(found.time) }, label);
  return [
    button("last-detour", "Last detour", detours.findLast((other) => other.time < time)),
    button("next-detour", "Next detour", detours.find((other) => other.time > time)),
  ];
}

function saveButton(log, route) {
  const save = () => {
    const request = log.savedRequest(route);
    if (!request) return showFault("That request is too old, and is no longer held.");
    const href = URL.createObjectURL(new Blob([JSON.stringify(request)], { type: "application/json" }));
    make("a", { href, download: "request.json" }).click();
    URL.revokeObjectURL(href);
  };
  return make("button", { id: "save", title: "For: defilade plan MAP --request request.json", onclick: save }, "Save the request");
}

function newsText(log, event) {
  const name = (player) => nameOf(log, player);
  if (event.kind === "flag") {
    const flag = colored(log.sideColor(event.side), `${log.match.sides[event.side]}'s flag`);
    const verb = { taken: "took" }[event.move] ?? event.move;
    return event.player === null ? [flag, ` was ${event.move}`] : [name(event.player), ` ${verb} `, flag];
  }
  const cause = event.cause && ` (${lowered(event.cause)})`;
  if (event.killer === event.victim) return [name(event.victim), ` killed itself${cause}`];
  return event.killer === null ? [name(event.victim), ` died${cause}`] : [name(event.killer), " killed ", name(event.victim), cause];
}

function showFeed({ log, moment }, seekBefore) {
  const count = countUpTo(log.highlights, moment.time);
  const events = log.highlights.slice(Math.max(count - FEED_LENGTH, 0), count).reverse();
  refill(byId("feed"), events, () => events.map((event, age) => make("li", {}, make(
    "button",
    { id: `event-${count - age}`, className: "plain", onclick: () => seekBefore(event) },
    make("span", { className: "faint" }, `${clockText(event.time)} `),
    ...newsText(log, event),
  ))));
}

function showLegend({ log, moment, chosen, layer, floor }, ground) {
  const { colors, layers } = log.level;
  const swatch = (background, className = "") => make("i", { className, style: `background: ${background}` });
  const scale = (list) => swatch(`linear-gradient(to right, ${list})`, "scale");
  const entry = (...children) => make("span", {}, ...children);
  const showsMind = chosen !== null && log.player(chosen).routes.length > 0;
  const hasMates = log.squadOf(chosen, moment).length > 1;
  refill(byId("legend"), [log.level.name, showsMind, hasMates, layer, moment.flags.length, floor === null], () => {
    const shown = layers[layer];
    const most = shown && Number(Math.max(...shown.values).toPrecision(2));
    return [
      shown ? entry(make("b", {}, shown.title), `, ${shown.meaning}: 0, ${shown.ends[0]}`, scale(colors.scale), `${most}, ${shown.ends[1]}`) : null,
      entry(make("b", {}, ground.hasGeometry ? "Ground height" : "Path height (no geometry)"), ": low", scale(colors.ground), "high"),
      entry("✚ health  ▲ shield  ■ weapon  ◆ double damage, hollow if gone"),
      log.level.lifts.length ? entry(make("b", {}, "↕"), " lift") : null,
      floor === null ? null : entry("Other floors are faint"),
      log.match.source === "map" ? null : entry(swatch(`${colors.splash}99`), "splash"),
      moment.flags.length ? entry(...[0, 1].map((side) => colored(log.sideColor(side), "□")), " a flag's base") : null,
      ...(!showsMind ? [] : [
        entry(swatch(colors.tactical, "line"), "its route"),
        hasMates ? entry(swatch(SQUAD_COLOR, "line"), "its squad's routes") : null,
        entry(swatch(`repeating-linear-gradient(to right, ${colors.shortest} 0 5px, white 5px 9px)`, "line"), "the shortest"),
        entry(colored(colors.enemy, make("b", {}, "◯ ?")), " it knows, or guesses, of an enemy"),
        entry(swatch(`${colors.enemy_sight}99`), "what those enemies can see, on the floors shown"),
      ]),
    ];
  });
}
