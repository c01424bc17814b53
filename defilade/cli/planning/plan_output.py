"""What `defilade plan` prints for people."""

from typing import TYPE_CHECKING, Any

from defilade.cli.terminal import print_table

if TYPE_CHECKING:
    from defilade.planner.places.queries import Places
    from defilade.planner.route import Explanation, Hints, Route


def show(reply: dict[str, Any], route: "Route") -> None:
    if "places" in reply:
        _show_places(reply["places"])
    elif meeting := reply.get("interception"):
        times = f"in {meeting.seconds:.1f} s, and the enemy in {meeting.enemy_seconds:.1f} s"
        print(f"The bot can be at {meeting.waypoint} {times}.\n")
    elif "interception" in reply:
        print("The bot cannot reach the enemy's route before the enemy has passed.")
    elif not route.steps:
        print("unreachable: no links that the bot may take lead to a goal.")
    if route.steps:
        _show_route(route)
    if route.explanation:
        _show_explanation(route.explanation)


def _show_places(places: "Places") -> None:
    if not places.spots:
        print("No place qualifies.")
        return
    print("Places" + (", by a fallback" if places.status == "fallback" else "") + ":")
    rows = [
        (spot.waypoint, f"{spot.score:.2f}", f"{spot.seconds:.1f} s", "crouch" * spot.crouch)
        for spot in places.spots
    ]
    print_table([("waypoint", "score", "away", ""), *rows], "<>><")
    print()


def _show_route(route: "Route") -> None:
    totals = f"{route.length:,.0f} uu, {route.seconds:.1f} s, cost {route.cost:.1f}"
    print(f"{route.status}: {totals}, intent {route.intent}")
    if not route.found:
        print(f"It ends {route.shortfall:,.0f} uu from the nearest goal.")
    print(f"It expects to lose {route.expected_damage:.0f} health and armour on the way.")
    names = route.waypoints + ["(no waypoint)"] * (len(route.steps) - len(route.waypoints))
    rows = [
        (step.move, waypoint, *(f"{value:.0f}" for value in step.position), _in_words(step.hints))
        for waypoint, step in zip(names, route.steps, strict=True)
    ]
    print_table([("move", "to", "x", "y", "z", "hints"), *rows], "<<>>><")


def _in_words(hints: "Hints") -> str:
    words = [
        "double jump" if hints.double_jump else "",
        "wait for the lift" if hints.wait_for_lift else "",
        "crouch all the way" if hints.crouch_walk else "",
        "crouch" if hints.crouch else "",
        f"take {hints.pickup.rpartition('.')[2]}" if hints.pickup else "",
        "look at {:.0f},{:.0f},{:.0f}".format(*hints.look) if hints.look else "",
    ]
    return "; ".join(filter(None, words))


def _show_explanation(explanation: "Explanation") -> None:
    terms = {name: term for name, term in explanation.terms.items() if term.weight}
    rows = [(n, f"{t.weight:.2f}", f"{t.route:.2f}", f"{t.shortest:.2f}") for n, t in terms.items()]
    totals = (
        f"{sum(getattr(t, side) for t in terms.values()):.2f}" for side in ("route", "shortest")
    )
    print()
    print_table(
        [("term", "weight", "this route", "shortest"), *rows, ("total", "", *totals)], "<>>>"
    )
    print(f"\nOn the shortest route it would lose {explanation.shortest_damage:.0f} health.")
    if any(explanation.damage_by_known):
        own, shortest = explanation.damage_by_known
        print(f"Of the damage, the known enemies deal {own:.0f} here, and {shortest:.0f} there.")
        own, shortest = explanation.seconds_in_view
        print(f"They see the bot for {own:.1f} s here, and {shortest:.1f} s there.")
    for pickup in explanation.pickups:
        if pickup.shortest:
            print(f"The shortest route passes {pickup.type}, worth {pickup.shortest:.1f} s.")
    # The first line gives the intent by its name.
    inputs = (f"{n} {value:.3g}" for n, value in explanation.inputs.items() if n != "intent")
    print("Curves read at:", ", ".join(inputs))
    for reason in explanation.stops:
        print(reason)
