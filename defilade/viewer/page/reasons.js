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
  const stops = route.pickups.map(([label, own, shortest]) => (
    { name: "stop", label, hint: "What it is worth to the bot", own: -own, shortest: -shortest }
  ));
  return [...terms, ...stops].filter((row) => row.name === "travel" || Math.abs(row.own) + Math.abs(row.shortest) >= NOTICEABLE);
}

const leavesTheShortest = (route) => route.shortest !== null && String(route.shortest) !== String(route.waypoints);

function whyThisWay(log, route) {
  if (route.status === "unreachable") return "No route leads to its goal.";
  if (route.shortest === null) return "It goes as near to its goal as it can.";
  if (!leavesTheShortest(route)) {
    const passed = [...new Set(route.stops.map(([label]) => lowered(label)))].join(" and ");
    return `It takes the shortest route${passed && `, which passes the ${passed}`}.`;
  }
  const [travel, ...others] = costRows(log, route);
  const isStop = (row) => route.stops.some(([label]) => label === row.label);
  const gains = others
    .filter((row) => row.name !== "stop" || isStop(row)) // A pickup that it merely runs over was no reason.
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

/** Explains a forecast that seems to speak against the route, or returns nothing. */
function whyMoreDamage(route) {
  const [[own, shortest], [known, knownOnShortest]] = [route.damage, route.damage_by_known];
  if (!leavesTheShortest(route) || own < shortest + 1) return "";
  const extra = route.terms.travel[1] - route.terms.travel[2];
  const causes = [];
  if (own - known > shortest - knownOnShortest + 0.5) {
    causes.push(extra >= NOTICEABLE
      ? `it is out for ${seconds(extra)} longer, and in any second an enemy may turn up that it does not expect`
      : "more of the level looks onto this way, or it has a fall");
  }
  if (known > knownOnShortest + 0.5) causes.push("the enemies that it knows of are nearer to this way, or see it sooner");
  const blindness = route.terms.expected_damage ? "" : " Its profile does not use these figures to choose a route.";
  return causes.length ? `It expects to lose more this way, because ${causes.join(". Also, ")}. Neither figure counts what happens after it arrives.${blindness}` : "";
}

function whyItChanged(log, route) {
  if (route.change !== "better") return CHANGES.get(route.change) ?? "the planner gave it this one";
  if (route.better_by === "pickups") return "a pickup had become worth the detour";
  if (route.better_by === "squad") return "its squad-mates had taken its old route";
  if (route.better_by === "travel") return "a quicker way had become good enough";
  return `its old route would have kept it too long ${whereFor(log, route.better_by)}`;
}
