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
    summary, total = path.summary, 0.0
    off_links = summary.seconds - summary.ending_seconds * (not summary.is_direct)
    for link in path.links[summary.links_begun : summary.link_count]:
        seconds = np.float64(scene.world.network.seconds[link])
        total += seconds * _chance_of_view(scene, as_int64(link))
        off_links -= seconds
    # The runs onto the graph and off it count as the links next to them.
    first = as_int64(path.links[0]) if summary.link_count else link_at_hand(scene)
    if first < 0:
        return 0.0
    last = as_int64(path.links[summary.link_count - 1]) if summary.link_count else first
    total += max(off_links, 0.0) * _chance_of_view(scene, first)
    return total + summary.ending_seconds * (not summary.is_direct) * _chance_of_view(scene, last)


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
    summary, link_seconds = path.summary, scene.world.network.seconds
    if summary.status == NO_PATH:
        return 0.0
    ahead = summary.seconds - summary.ending_seconds * (not summary.is_direct)
    for link in path.links[summary.links_begun : summary.link_count]:
        ahead -= np.float64(link_seconds[link])
    # The runs onto the graph and off it count as the links next to them.
    first = as_int64(path.links[0]) if summary.link_count else link_at_hand(scene)
    if first < 0:
        return summary.harm
    rate = rate_on_link(scene, first, max(ahead, 0.0) / 2, 0.0)
    total = summary.harm + rate * max(ahead, 0.0)
    for link in path.links[summary.links_begun : summary.link_count]:
        seconds = np.float64(link_seconds[link])
        rate = rate_on_link(scene, as_int64(link), max(ahead + seconds / 2, 0.0), 0.0)
        total += rate * seconds
        ahead += seconds
    return total + rate * max(summary.seconds - ahead, 0.0)


@inlined
def link_at_hand(scene: Scene) -> int:
    """Returns the link that the bot is on, or else one from its waypoint, or else -1."""
    location, first_link = scene.location, scene.world.network.first_link
    if location.link >= 0 or first_link[location.waypoint] == first_link[location.waypoint + 1]:
        return location.link
    return as_int64(first_link[location.waypoint])
