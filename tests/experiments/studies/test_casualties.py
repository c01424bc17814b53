"""The `danger` score from journals, and the term that reads it."""

from dataclasses import replace

import numpy as np
import pytest

import defilade
from defilade import BotState, DefiladeError, Planner, Profile
from defilade.base.output.run_folder import JOURNAL
from defilade.experiments.schedule.journal import Journal
from defilade.experiments.schedule.results import Result, Side
from defilade.experiments.studies.casualties import read_casualties
from defilade.offline_analysis.scores.from_wounds import with_casualties
from tests.support import built_in, drawn_map, letters, two_ways


def journal(folder, *matches, level="DM-Test"):
    with Journal(folder / JOURNAL) as written:
        for number, (visits, died_at) in enumerate(matches):
            sides = (Side(visits=visits, died_at=died_at), Side(visits=[0] * len(visits)))
            written.add(Result(f"{level} {number}", level, number, 0, sides))
    return folder


def learned(world, *folders):
    return with_casualties(world, read_casualties(folders, world.graph))


@pytest.fixture(scope="module")
def line():
    """Its waypoints are 2 s apart, so that no danger spreads between them."""
    return drawn_map("A...B...C", "A-B-C")


def test_danger_is_deaths_per_visit(line, tmp_path):
    journal(tmp_path, ([900, 100, 200], [0, 0, 0, 0, 1, 1]))
    journal(tmp_path, ([5], [0]), level="DM-Other")
    # A mean life is 200 visits, so A has 4 / 1,100 and B has 2 / 300.
    assert learned(line, tmp_path).scores["danger"] == pytest.approx([6 / 11, 1, 0])


def test_match_in_two_journals_counts_once(line, tmp_path):
    journal(tmp_path, ([9, 1, 2], [1]))
    assert read_casualties([tmp_path, tmp_path / JOURNAL], line.graph).deaths.sum() == 1


def test_recorded_danger_is_kept(line, tmp_path):
    recorded = replace(line, scores={"danger": np.array([0, 0.5, 1], np.float32)})
    world = learned(recorded, journal(tmp_path, ([9, 9, 9], [0])))
    assert world.scores["danger"].tolist() == [1, 0.5, 1]


def test_matches_without_a_death_give_a_warning_and_no_score(line, tmp_path):
    world = learned(line, journal(tmp_path, ([9, 9, 9], [])))
    assert "danger" not in world.scores
    assert "No bot died" in world.warnings[-1]


@pytest.mark.parametrize(
    ("match", "level", "cause"),
    [
        (([1, 1, 1], [0]), "DM-Other", "no finished match on DM-Test"),
        (([1, 1], [0]), "DM-Test", "another version"),
        (([1, 1, 1], [3]), "DM-Test", "out of range"),
        (([1, 1, 1], [-1]), "DM-Test", "out of range"),
        (([1, -1, 1], [0]), "DM-Test", "out of range"),
    ],
)
def test_journal_that_does_not_fit_is_refused(line, tmp_path, match, level, cause):
    with pytest.raises(DefiladeError, match=cause):
        learned(line, journal(tmp_path, match, level=level))


def test_route_avoids_where_bots_died(tmp_path):
    world = learned(two_ways(), journal(tmp_path, ([50] * 7, [1] * 5)))
    ways = [Planner(world, Profile({"map_danger": w})).plan(BotState("A"), ["C"]) for w in (0, 9)]
    assert [letters(route) for route in ways] == ["ABC", "ADEFC"]


def test_analyze_learns_from_a_folder_of_matches(run, tmp_path):
    count, output = len(built_in().waypoint_ids), tmp_path / "learned.tacmap"
    arguments = ("analyze", "DM-Cloisters", "--waypoints-only", "--matches", tmp_path, "-o", output)
    code, _, errors = run(*arguments)
    assert (code, JOURNAL in errors, output.exists()) == (2, True, False)
    journal(tmp_path, ([10] * count, [40] * 3), level="DM-Cloisters")
    assert run(*arguments)[0] == 0
    danger = defilade.load_map(output).scores["danger"]
    assert danger[40] > 0.5
    assert not danger[built_in().travel_table[:, 40] > 1.5].any()
