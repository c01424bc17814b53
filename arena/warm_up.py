"""Compiles the arena's kernels before a client has to wait for them."""

from defilade.arena.game import Game
from defilade.planner.maps.tactical_map import TacticalMap


def warm_up(world: TacticalMap) -> None:
    game = Game(world)
    life = game.spawn(game.join("", 0, []))
    game.combat.pull_trigger(life, False)
    game.tick()
    game.space.sees_spot(life, life.body.position)
    game.space.sees(life, life)
    world.locate(life.body.position)
