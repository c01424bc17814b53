"""Files of format 1, which every later version must open whole. Never make the samples again."""

import shutil

import pytest

import defilade
from defilade import Curve
from defilade.experiments.schedule.journal import Journal
from defilade.experiments.studies.casualties import read_casualties
from defilade.experiments.studies.fitting.recorded_calls import read_calls
from defilade.experiments.studies.fitting.samples import lives_in
from tests.support import SAMPLES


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
        1.5, 4, 900, 0.1, 9, 2, 2, 0.75, 0.2, "last_known", 12, False, 1200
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
