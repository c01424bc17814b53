from defilade.arena.game import Game
from defilade.arena.in_process import Match
from defilade.bridge.pilot import JoinOptions, Pilot
from defilade.offline_analysis.inspection.server_check import _PlainRouteSource, _ShortWalkBot
from defilade.planner.maps.graph import WaypointKind
from tests.support import built_in


def arrives(world, start):
    levels = []
    pilot = Pilot(
        _ShortWalkBot(), JoinOptions("", start=start), _PlainRouteSource(levels), levels.append
    )
    Match(Game(world), [pilot]).play(10)
    return pilot.navigator.has_arrived


def test_doctors_walk_arrives_from_every_start():
    world = built_in()
    starts = [world.graph.waypoints[i] for i in world.graph.of_kind(WaypointKind.START)]
    assert starts
    assert [start.name for start in starts if not arrives(world, start.position)] == []
