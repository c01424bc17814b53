"""Files of format 1, which every later version must open whole. Never make the samples again."""

import json
import shutil

import msgpack
import pytest

import defilade
from defilade import Curve
from defilade.experiments.schedule.journal import Journal
from defilade.experiments.studies.casualties import read_casualties
from defilade.experiments.studies.fitting.recorded_calls import read_calls
from defilade.experiments.studies.fitting.samples import lives_in
from defilade.planner.service.handler import Handler
from defilade.plugins.plugin import Plugin
from defilade.viewer.saved_request import plan_call, read_request
from tests.support import SAMPLES, letters

# Release 7a43c33 wrote the samples that are on this map. Its own links are A-B-C, and a jump over
# lava from C to D. A to C is a shortcut.
#
#     .  B  .
#     A  .  C  ~  D
WITH_SHORTCUTS = SAMPLES / "map-1-shortcuts.tacmap"


def test_tacmap_of_format_1():
    world = defilade.load_map(SAMPLES / "map-1.tacmap")
    assert world.waypoint_ids == tuple(f"DM-Sample.{name}" for name in "ABCDE")
    assert world.travel_seconds("A", "C") == pytest.approx(2)
    assert (world.can_see("A", "C"), world.can_see("B", "E")) == (True, False)
    assert not world.can_see((440, 0, 44), (440, 440, 44)), "The geometry is lost."
    assert {"visibility", "cover_time", "chokepoint", "headroom"} <= world.scores.keys()
    route = defilade.Planner(world, defilade.Profile(pickups={"health": 9})).plan(
        defilade.BotState("A", health=20), ["C"]
    )
    assert [(stop.waypoint, stop.type) for stop in route.stops] == [
        ("DM-Sample.E", "XPickups.HealthPack")
    ]


@pytest.mark.parametrize("is_saved_again", [False, True])
def test_tacmap_of_format_1_with_shortcuts_hops_and_hazards(tmp_path, is_saved_again):
    world = defilade.load_map(WITH_SHORTCUTS)
    if is_saved_again:
        defilade.save_map(world, tmp_path / "again.tacmap")
        world = defilade.load_map(tmp_path / "again.tacmap")
    planner, state = defilade.Planner(world, "shortest"), defilade.BotState("A")
    route = planner.plan(state, ["D"])
    assert (letters(route), letters(planner.plan(state, ["D"], shortcuts=False))) == ("ACD", "ABCD")
    (hop,) = route.steps[-1].hints.hops
    assert hop.take_off[0] < 1100 < 1250 < hop.landing[0], "The gap is from 1,100 to 1,250."
    assert world.link_scores["leap"].tolist() == [0, 0, 0, 0, 0, 0, 1]
    assert world.links_seen_from("B").tolist() == [1] * 7
    assert world.hazards.volume_at((1200, 0, -300)).damage_per_second == 40
    assert world.hazards.kill_z_above((0, 0, -1001)).height == -1000


def test_profile_of_format_1_with_a_damage_model():
    profile = defilade.load_profile(SAMPLES / "profile-1-added.toml")
    assert profile.weights == {
        "harm": 2.5,
        "expected_damage": 0.5,
        "line_of_fire": Curve("health", ((25, 6), (80, 0))),
    }
    assert profile.pickups == {
        "health": 9,
        "armor": Curve("intent", (("fight", 16), ("escape", 2))),
    }
    assert profile.settings.flag_game_stretch == 1.5
    assert (profile.damage.unseen, profile.damage.half_range) == (7, 600)


def test_wire_request_with_shortcuts_a_match_and_its_own_profile():
    sample = json.loads((SAMPLES / "wire-1-added.json").read_bytes())
    handler = Handler([defilade.load_map(WITH_SHORTCUTS)])
    reply = msgpack.unpackb(handler.answer(msgpack.packb(sample["request"])))
    # That release priced a link's damage at its start, and forecast it on another link. So these
    # two figures come from the same profile as a file, on the link that the run lies along.
    planner = defilade.Planner(WITH_SHORTCUTS, SAMPLES / "profile-1-added.toml")
    enemies = [defilade.Enemy("D", "blue-1")]
    to_c = planner.plan(defilade.BotState("A", health=20, intent="arrive", enemies=enemies), ["C"])
    assert (reply["cost"], reply["expected_damage"]) == pytest.approx((44.072324, 10.678370))
    longer = reply["seconds"] / to_c.seconds
    assert reply["cost"] == pytest.approx(to_c.cost * longer)
    assert reply["expected_damage"] == pytest.approx(to_c.expected_damage * longer, rel=0.01)
    for key, value in sample["reply"].items():
        if key not in ("cost", "expected_damage"):
            assert reply[key] == (pytest.approx(value) if isinstance(value, float) else value), key


def test_saved_request_of_format_1_gives_the_route_that_it_recorded():
    saved, planner = read_request(SAMPLES / "request-1.json"), defilade.Planner(WITH_SHORTCUTS)
    saved.recall(planner, Plugin())
    assert planner.belief("red-1", "blue-1", match="m") == ["DM-Shortcuts.D"]
    route = plan_call(planner, saved.request, saved.profile_of(saved.request, Plugin()))
    assert route.waypoints == saved.waypoints == [f"DM-Shortcuts.{name}" for name in "ABC"]


def test_profile_of_format_1():
    profile = defilade.load_profile(SAMPLES / "profile-1.toml")
    assert profile.weights == {
        "exposure": 0.2,
        "line_of_fire": (
            Curve("health", ((25, 6), (100, 0.5))),
            Curve("intent", (("fight", 0.3), ("escape", 2))),
        ),
    }
    assert profile.pickups == {"armor": 2.5}
    assert profile.settings == defilade.Settings(
        heuristic_weight=1.5,
        heuristic_growth_seconds=4,
        budget=900,
        variety=0.1,
        fade_seconds=9,
        max_stretch=2,
        max_stops=2,
        replan_seconds=0.75,
        switch_margin=0.2,
        belief="last_known",
        forget_seconds=12,
        share_with_team=False,
        effective_range=1200,
    )


def test_journal_of_format_1(tmp_path):
    with Journal(shutil.copyfile(SAMPLES / "journal-1.jsonl", tmp_path / "j")) as journal:
        (played,) = journal.results.values()
    a, b = played.sides
    assert (played.map, played.seed, played.leg) == ("DM-Sample", 7, 0)
    assert (a.points, a.frags, a.deaths, a.damage, a.captures, a.lives) == (2, 3, 1, 410, 1, 2)
    assert (a.seconds, a.seconds_in_view, a.requests, a.planner_seconds) == (66, 20.5, 260, 0.01)
    assert (a.visits, a.died_at, b.points) == ([9, 0, 4, 1, 0], [2], 0)
    assert (tmp_path / "j").read_bytes() == (SAMPLES / "journal-1.jsonl").read_bytes()


def test_run_of_the_first_release():
    world, folder = defilade.load_map(SAMPLES / "map-1.tacmap"), SAMPLES / "run-1"
    assert read_casualties([folder], world.graph).matches == 2
    (replay,) = (folder / "replays").iterdir()
    moments = [moment for life in lives_in(world, read_calls(replay)) for moment in life]
    assert sum(moment.damage for moment in moments) > 0
