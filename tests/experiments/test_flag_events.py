"""Captures that fall between two batches, so that only the team's score shows them."""

from types import SimpleNamespace

import pytest

from defilade.arena.rules.modes import Mode
from defilade.experiments.play.event_recorder import EventRecorder
from defilade.experiments.play.ledger import Ledger
from defilade.experiments.schedule.results import Side

BASE = (100.0, 0.0, 44.0)
RED = SimpleNamespace(
    id="red", me=SimpleNamespace(team=0), position=BASE, flags={1: SimpleNamespace(state="Home")}
)


def listed(moves, points_told_at, final_score=None):
    recorder = EventRecorder()
    recorder.add_player(RED.id, "A-1", lambda: BASE)
    for time, move in moves:
        if move == "home":
            recorder.look_for_returns(time, RED)
        else:
            recorder.take_flag_move(time, RED, f"flag_{move}")
    for points, time in enumerate(points_told_at, 1):
        recorder.take_score(time, 0, points)
        recorder.take_score(time + 1, 0, points)
    recorder.take_final_score(60, 0, final_score or len(points_told_at), "A", BASE)
    return [(e.time, e.kind.removeprefix("flag_"), e.bot) for e in recorder.events]


DROP = [(1, "taken"), (9, "dropped")]
LISTED_DROP = [(1, "taken", "A-1"), (9, "dropped", "A-1")]
UNSEEN = [(12, "taken", "A"), (12, "captured", "A")]


def test_unseen_capture_is_not_listed_as_a_return():
    assert listed([*DROP, (12, "home")], [13]) == LISTED_DROP + UNSEEN


def test_unseen_capture_comes_before_the_next_theft_and_its_capture():
    events = listed([*DROP, (12, "taken"), (30, "captured")], [13, 31])
    assert events == [*LISTED_DROP, *UNSEEN, (12, "taken", "A-1"), (30, "captured", "A-1")]


@pytest.mark.parametrize("told_at", [29.75, 31])
def test_seen_capture_is_listed_once_and_a_true_return_stays(told_at):
    events = listed([*DROP, (12, "home"), (20, "taken"), (30, "captured")], [told_at])
    assert events[2:] == [(12, "returned", None), (20, "taken", "A-1"), (30, "captured", "A-1")]


def test_unseen_capture_in_the_last_moment_leaves_an_earlier_return_alone():
    events = listed([*DROP, (12, "home"), (20, "taken"), (30, "dropped")], [], final_score=1)
    assert events[2] == (12, "returned", None)
    assert events[5:] == [(60, "taken", "A"), (60, "captured", "A")]


@pytest.mark.parametrize("control_port_is_ahead", [False, True])
def test_seen_capture_counts_at_once_after_an_unseen_one(control_port_is_ahead):
    ledger = Ledger(Mode.CTF, (Side(), Side()))
    for score in (5, 6):  # A server keeps its score from the match before.
        ledger.note_team_score(0, score, "red")
    if control_port_is_ahead:
        ledger.note_team_score(0, 7)
    ledger.note_capture(0, "red")
    assert ledger.sides[0].captures == 2
