"""`defilade doctor --measure`, against arenas whose rules are changed."""

import json
import math
from functools import cache

import pytest

from defilade.arena import game, pawn
from defilade.arena.bodies import physical_body
from defilade.arena.ports import orders
from defilade.arena.ports.timing import Timing
from defilade.arena.rules import contact, sounds
from defilade.arena.rules.combat import weapons
from defilade.arena.rules.modes import Mode
from defilade.experiments.calibration.comparison import arena_figures, trials
from defilade.experiments.calibration.course import Course, arena_course
from defilade.experiments.calibration.lab import ArenaLab
from tests.support import arena, built_in

LIKE = Course([], [], None, None, ((0, 0, 1500), (0, 0, 0)), [((0, 0, 0), (1500, 0, 0))])


@cache
def usual():
    return {figure.name: figure for figure in arena_figures(LIKE)}


def differences(mode=Mode.DUEL):
    world, course = arena_course(LIKE)
    figures = trials(ArenaLab(game.Game(world, mode, seed=3)), course, 25)
    return [figure.name for figure in figures if figure.differs_from(usual()[figure.name])]


def test_trials_find_the_figures_of_the_games_scripts():
    found = {name: figure.value for name, figure in usual().items()}
    assert None not in found.values()
    assert found["Running speed"] == pytest.approx(440, abs=1)  # xPawn.GroundSpeed
    assert found["Turn rate"] == pytest.approx(60_000 / 65_536 * 360, abs=1)  # RemoteBot
    assert found["Jump height"] == pytest.approx(340**2 / 2 / 950, abs=1)  # xPawn.JumpZ


@pytest.mark.parametrize("mode", [Mode.DUEL, Mode.CTF])
def test_unchanged_arena_shows_no_difference(mode):
    assert differences(mode) == []


def hurt_on_landing(life, speed, damage, sounds):
    contact.land(life, speed, damage, sounds)
    damage.hurt(life, max(100 * (speed / 1200 - 1), 0), None, "Engine.Fell")


def slow_to_turn(*arguments):
    return pawn.Pawn(*arguments, turn_rate=math.radians(250))


WILD_MINIGUN = tuple(mode._replace(aim_error=9000) for mode in weapons.MODES["Minigun"])
HITS = [f"Hits at skill {skill}, from 1,500 uu" for skill in (4, 7)]


@pytest.mark.parametrize(
    ("owner", "name", "value", "expected"),
    [
        (physical_body, "RUN_SPEED", 400.0, ["Running speed"]),
        (game, "Pawn", slow_to_turn, ["Turn rate"]),
        (orders, "SECOND_JUMP_SPEED", 365.0, ["Double jump height"]),
        (game, "land", hurt_on_landing, ["Fall damage"]),
        (sounds, "_SHOT_RANGE", 3000.0, ["Shots are heard within"]),
        (sounds, "_BODY_RANGE", 700.0, ["Pain is heard within"]),
        (sounds, "_PICKUP_RANGE", 1500.0, ["Pickups are heard within"]),
    ],
)
def test_changed_rule_is_noticed_and_nothing_else(monkeypatch, owner, name, value, expected):
    usual()
    monkeypatch.setattr(owner, name, value)
    assert differences() == expected


def test_changed_aim_is_noticed(monkeypatch):
    usual()
    monkeypatch.setitem(weapons.MODES, "Minigun", WILD_MINIGUN)
    assert set(HITS) <= set(differences())


def test_command_reports_a_late_server_saves_a_file_and_changes_no_setting(run, tmp_path):
    path = tmp_path / "found.json"
    with arena(built_in(), Mode.DUEL, speed=20, timing=Timing(delay_ticks=6)) as server:
        code, out, _ = run("doctor", "--measure", *server.options, "-o", path)
        assert (server.game.tally["ini saves"], server.game.is_over) == (0, False)
        assert "exists" in run("doctor", "--measure", *server.options, "-o", path)[2]
    saved = json.loads(path.read_text(encoding="utf-8"))
    delay = saved["findings"][0]
    assert (code, saved["is_complete"], delay["differs"]) == (0, True, True)
    assert delay["server"]["value"] >= 0.3
    assert "DIFFERS  Delay of commands" in out
    assert "same     Running speed" in out
    assert "127.0.0.1" not in path.read_text(encoding="utf-8")


def test_server_with_players_is_not_measured(run, tmp_path):
    with arena(built_in(), stock_bots=1) as server:
        code, _, errors = run("doctor", "--measure", *server.options, "-o", tmp_path / "m.json")
    assert (code, list(tmp_path.iterdir())) == (2, [])
    assert "must be empty" in errors
