import pytest

from defilade.planner.maps.graph import Link, Mover, Waypoint, WaypointKind
from defilade.planner.maps.links.link_rules import build_graph


def classified(rise=0, run=440, kinds=("path", "path"), **link):
    spots = [(0, 0, 0), (run, 0, rise)]
    waypoints = [Waypoint(f"N{i}", spots[i], WaypointKind(kinds[i])) for i in (0, 1)]
    return build_graph("DM-Test", waypoints, [Link(0, 1, **link)]).all_links[0]


@pytest.mark.parametrize(
    ("link", "kind", "seconds"),
    [
        (classified(), "walk", 1),
        (classified(reach=17), "door", 1),
        (classified(reach=9, run=100), "jump", 0.72),
        (classified(reach=256, launch_velocity=(300, 0, 400)), "jump", 1),
        (classified(reach=9, run=0, rise=-118.75), "drop", 0.5),
        (classified(reach=32, run=9000, kinds=("teleporter", "teleporter")), "teleport", 0),
        (classified(reach=32, rise=375, kinds=("jump_pad", "path")), "pad", 1.46),
        (classified(reach=32, rise=500, kinds=("lift_center", "lift_exit")), "lift", 2),
    ],
)
def test_link_gets_its_kind_and_travel_time(link, kind, seconds):
    assert (link.kind, link.unusable) == (kind, None)
    assert link.seconds == pytest.approx(seconds, abs=0.01)


@pytest.mark.parametrize(
    ("link", "reason"),
    [
        (classified(reach=2), "flight"),
        (classified(reach=5), "swimming"),
        (classified(reach=64), "ladder"),
        (classified(reach=128), "forbidden"),
        (classified(reach=513), "human"),
        (classified(radius=24), "tight"),
        (classified(half_height=28), "tight"),
        (classified(reach=9, half_height=43), "tight"),  # A pawn cannot jump as it crouches.
        (classified(reach=256, translocator_only=True), "translocator"),
        (classified(reach=256, launch_velocity=(0, 0, 756)), "too high"),
        (classified(reach=9, run=100, rise=400), "too high"),
    ],
)
def test_unusable_link_is_marked_with_the_reason(link, reason):
    assert reason in link.unusable


def test_lift_serves_two_floors_and_takes_its_movers_time():
    center = Waypoint("Center", (0, 0, 0), WaypointKind.LIFT_CENTER, mover="Lift")
    exits = [Waypoint(f"Exit{z}", (0, 0, z), WaypointKind.LIFT_EXIT) for z in (0, 400, 1000)]
    links = [Link(0, end, 32) for end in (1, 2, 3)]
    graph = build_graph("DM-Test", [center, *exits], links, movers=[Mover("Lift", (0, 0, 0), 3)])
    assert [link.unusable for link in graph.all_links] == [None, None, "needs a lift jump"]
    assert graph.all_links[1].seconds == 3


def test_no_route_walks_over_a_jump_pad():
    kinds = (WaypointKind.JUMP_PAD, WaypointKind.PATH, WaypointKind.PATH)
    waypoints = [Waypoint(f"N{i}", (i * 300, 0, 0), kind) for i, kind in enumerate(kinds)]
    graph = build_graph("DM-Test", waypoints, [Link(0, 1), Link(0, 2, 32)])
    assert [(link.end, link.kind) for link in graph.links] == [(2, "pad")]
