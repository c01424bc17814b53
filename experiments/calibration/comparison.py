"""Runs every trial on a server and in the arena, and sets their figures side by side."""

from collections.abc import Iterator

from msgspec import Struct

from defilade.arena.game import Game
from defilade.arena.rules.modes import Mode
from defilade.experiments.calibration.course import Course, arena_course, survey
from defilade.experiments.calibration.figure import Figure
from defilade.experiments.calibration.lab import ArenaLab, Lab
from defilade.experiments.calibration.movement_trials import movement_trials
from defilade.experiments.calibration.weapon_trials import hit_trials, sound_trials

FORMAT_VERSION = 1
_SERVER_HIT_SECONDS, _ARENA_HIT_SECONDS = 25.0, 200.0


class Finding(Struct, frozen=True):
    server: Figure
    arena: Figure
    differs: bool


class Calibration(Struct):
    """What is saved. It names no host, player or password."""

    defilade_measurements: int
    version: str
    level: str = ""
    game_type: str = ""
    findings: list[Finding] = []
    is_complete: bool = False


def compare(lab: Lab, record: Calibration) -> Iterator[Finding]:
    """Yields each finding as it is made, and adds it to the record."""
    with lab.subject() as surveyor:
        record.level, record.game_type = surveyor.entered.graph.name, surveyor.entered.info.gametype
        course = survey(lab, surveyor)
    ours = {figure.name: figure for figure in arena_figures(course)}
    for figure in trials(lab, course, _SERVER_HIT_SECONDS):
        own = ours.get(figure.name) or Figure(figure.name, figure.unit)
        record.findings.append(Finding(figure, own, figure.differs_from(own)))
        yield record.findings[-1]
    record.is_complete = True


def arena_figures(like: Course) -> list[Figure]:
    world, course = arena_course(like)
    return list(trials(ArenaLab(Game(world, Mode.TEAM)), course, _ARENA_HIT_SECONDS))


def trials(lab: Lab, course: Course, hit_seconds: float) -> Iterator[Figure]:
    yield from movement_trials(lab, course)
    yield from sound_trials(lab, course)
    yield from hit_trials(lab, course, hit_seconds)
