"""The health that a bot can expect to lose on a link or a path, and its time in view."""

import math

import numpy as np

from defilade.base.compiled import as_int64, inlined, subroutine
from defilade.planner.maps.path import NO_PATH, Path
from defilade.planner.maps.sight.sight import WHOLE_VIEW
from defilade.planner.memory.scene import Scene
from defilade.planner.profiles.damage_model import damage_rate, rate_from_enemy
from defilade.ut2004.vectors import dot, minus, position_of, row


@inlined
def rate_on_link(scene: Scene, link: int, ahead: float, elapsed: float) -> float:
    """Returns the health that it would lose there in a second, `ahead` seconds from now."""
    world, model = scene.world, scene.damage_model
    middle, from_enemies = row(world.network.middle, link), 0.0
    for threat in scene.threats[: scene.summary.threat_count]:
        if not threat.is_duplicate:
            gap = minus(position_of(threat), middle)
            view = np.float64(world.views.in_view[threat.point, link]) * (1 / WHOLE_VIEW)
            from_enemies += threat.presence * rate_from_enemy(
                model, view, dot(gap, gap), gap[2], threat.strength, threat.reach, threat.age
            )
    usual = world.usual_threat
    watched, openness = np.float64(usual.watched[link]), np.float64(usual.openness[link])
    return damage_rate(model, from_enemies, watched, openness, ahead, elapsed)


@subroutine
def damage_on_path(scene: Scene, path: Path) -> float:
    """Returns what enemies, falls and hurt volumes can be expected to take from the bot."""
    # Damage comes in bursts, and a bot that dies loses no more.
    vitality = max(scene.request.bot.health + scene.request.bot.armor, 1.0)
    return vitality * math.tanh(_damage_if_it_lived(scene, path) / vitality)


@subroutine
def damage_by_known_enemies(scene: Scene, path: Path) -> float:
    """Returns the part of `damage_on_path` that the threats deal from their believed places."""
    whole, count = _damage_if_it_lived(scene, path), scene.summary.threat_count
    scene.summary.threat_count = 0
    rest = _damage_if_it_lived(scene, path)
    scene.summary.threat_count = count
    return damage_on_path(scene, path) * max(1 - rest / whole, 0.0) if whole > 0 else 0.0


@subroutine
def seconds_in_view(scene: Scene, path: Path) -> float:
    """Returns the time for which some threat can be expected to see the bot."""
    summary, first = path.summary, first_link_of(scene, path)
    if first < 0:
        return 0.0
    total = _approach_seconds(scene, path) * _chance_of_view(scene, first)
    for link in path.links[summary.links_begun : summary.link_count]:
        seconds = np.float64(scene.world.network.seconds[link])
        total += seconds * _chance_of_view(scene, as_int64(link))
    return total + summary.ending_seconds * _chance_of_view(scene, _ending_link(scene, path))


@subroutine
def _chance_of_view(scene: Scene, link: int) -> float:
    """Returns the share of the link in view. Views of one link are taken to overlap wholly."""
    chance = widest = 0.0
    for threat in scene.threats[: scene.summary.threat_count]:
        view = np.float64(scene.world.views.in_view[threat.point, link])
        chance, widest = chance + threat.presence * view, max(widest, view)
    return min(chance, widest) / WHOLE_VIEW


@subroutine
def _damage_if_it_lived(scene: Scene, path: Path) -> float:
    summary = path.summary
    if summary.status == NO_PATH:
        return 0.0
    first = first_link_of(scene, path)
    if first < 0:
        return summary.harm
    ahead = _approach_seconds(scene, path)
    total = summary.harm + ahead * rate_on_link(scene, first, ahead / 2, 0.0)
    for link in path.links[summary.links_begun : summary.link_count]:
        seconds = np.float64(scene.world.network.seconds[link])
        total += seconds * rate_on_link(scene, as_int64(link), ahead + seconds / 2, 0.0)
        ahead += seconds
    ending = summary.ending_seconds
    if ending > 0:
        total += ending * rate_on_link(scene, _ending_link(scene, path), ahead + ending / 2, 0.0)
    return total


@inlined
def _approach_seconds(scene: Scene, path: Path) -> float:
    """Returns the time before the path's first whole link, or all the time of a direct run."""
    summary = path.summary
    seconds = summary.seconds - summary.ending_seconds
    for link in path.links[summary.links_begun : summary.link_count]:
        seconds -= np.float64(scene.world.network.seconds[link])
    return max(seconds, 0.0)


@subroutine
def first_link_of(scene: Scene, path: Path) -> int:
    """Returns the link that stands for the path's first run, or -1 if there is none near."""
    if path.summary.is_direct and scene.request.direct.link >= 0:
        return scene.request.direct.link
    if path.summary.link_count:
        return as_int64(path.links[0])
    location, first_link = scene.location, scene.world.network.first_link
    if location.link >= 0 or first_link[location.waypoint] == first_link[location.waypoint + 1]:
        return location.link
    return as_int64(first_link[location.waypoint])


@subroutine
def _ending_link(scene: Scene, path: Path) -> int:
    """Returns the link by which the run off the graph is priced, or else the one before it."""
    summary, stretches = path.summary, scene.request.last_stretches
    if summary.ending_seconds > 0 and stretches[summary.goal].link >= 0:
        return as_int64(stretches[summary.goal].link)
    if summary.link_count:
        return as_int64(path.links[summary.link_count - 1])
    return first_link_of(scene, path)
