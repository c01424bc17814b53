// Puts a route's figures into a player's words.

const NOTICEABLE = 0.05; // Seconds.
const CHANGES = new Map(Object.entries({
  first: "it had no route",
  kept: "it was following this route already",
  direct: "it could run straight to the spot",
  barred: "its old route had become forbidden or deadly",
  stop_lost: "the pickup on its old route was gone, or of no more use",
  strayed: "it had been pushed off its old route, or had left it",
  failed_link: "it had got stuck on its old route",
  new_intent: "it had changed its intent",
  new_goal: "it had a new goal",
  respawned: "it had just respawned",
}));

const isOurs = (log, term) => Object.hasOwn(log.level.words, term);
const wordsFor = (log, term) => (isOurs(log, term) ? log.level.words[term] : term);
/** Completes "to spend less time ...". */
const whereFor = (log, term) => (isOurs(log, term) ? lowered(log.level.words[term]) : `on “${term}”`);

/** A row for each thing that counts on either route, with a pickup's worth as a negative cost. */
function costRows(log, route) {
  const terms = Object.entries(route.terms).map(([name, [weight, own, shortest]]) => (
    { name, label: wordsFor(log, name), hint: name, weight, own, shortest }
  ));
  const stops = route.stops.map(([label, waypoint, worth]) => (
    { name: "stop", label, hint: "What it is worth to the bot", own: -worth, shortest: route.shortest.includes(waypoint) ? -worth : 0 }
  ));
  return [...terms, ...stops].filter((row) => row.name === "travel" || Math.abs(row.own) + Math.abs(row.shortest) >= NOTICEABLE);
}

const leavesTheShortest = (route) => route.shortest !== null && String(route.shortest) !== String(route.waypoints);

function whyThisWay(log, route) {
  if (route.status === "unreachable") return "No route leads to its goal.";
  if (route.shortest === null) return "It goes as near to its goal as it can.";
  if (!leavesTheShortest(route)) {
    const passed = route.stops.map(([label]) => lowered(label)).join(" and ");
    return `It takes the shortest route${passed && `, which passes the ${passed}`}.`;
  }
  const [travel, ...others] = costRows(log, route);
  const gains = others
    .map((row) => ({ ...row, gain: row.shortest - row.own }))
    .filter((row) => row.gain >= NOTICEABLE)
    .sort((a, b) => b.gain - a.gain);
  const reasons = gains.filter((row) => row.gain >= gains[0].gain / 4).map((row) => (
    row.name === "stop"
      ? `to pick up the ${lowered(row.label)} (worth ${seconds(row.gain)} to it)`
      : `to spend less time ${whereFor(log, row.name)} (worth ${seconds(row.gain)} to it)`
  ));
  const extra = travel.own - travel.shortest;
  if (!reasons.length) return extra < NOTICEABLE ? "Its way is as short as the shortest." : `Its way is ${seconds(extra)} longer than the shortest, which is too little to change for.`;
  return `${extra < NOTICEABLE ? "It takes another way, just as short," : `It goes ${seconds(extra)} out of its way`} ${reasons.join(", and ")}.`;
}

function whyItChanged(log, route) {
  if (route.change !== "better") return CHANGES.get(route.change) ?? "the planner gave it this one";
  if (route.better_by === "pickups") return "a pickup had become worth the detour";
  if (route.better_by === "travel") return "a quicker way had become good enough";
  return `its old route would have kept it too long ${whereFor(log, route.better_by)}`;
}
