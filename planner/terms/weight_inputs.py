"""What a weight's curve may follow. To add one, write a function and list it in `WEIGHT_INPUTS`."""

from defilade.base.compiled import inlined
from defilade.planner.memory.scene import Scene


@inlined
def health(scene: Scene) -> float:
    return scene.request.bot.health


@inlined
def armor(scene: Scene) -> float:
    return scene.request.bot.armor


@inlined
def ammo(scene: Scene) -> float:
    return scene.request.armament.ammo


@inlined
def weapon_strength(scene: Scene) -> float:
    return scene.request.armament.strength


@inlined
def odds(scene: Scene) -> float:
    return scene.summary.odds


@inlined
def flag_game(scene: Scene) -> float:
    return 1.0 if scene.request.header.flag_game else 0.0


@inlined
def has_flag(scene: Scene) -> float:
    return 1.0 if scene.request.header.has_flag else 0.0


@inlined
def intent(scene: Scene) -> float:
    return float(scene.summary.intent)


@inlined
def frustration(scene: Scene) -> float:
    return scene.summary.frustration


@inlined
def can_heal(scene: Scene) -> float:
    return float(scene.world.can_heal)


WEIGHT_INPUTS = {
    "health": health,
    "armor": armor,
    "ammo": ammo,
    "weapon_strength": weapon_strength,
    "odds": odds,
    "flag_game": flag_game,
    "has_flag": has_flag,
    "intent": intent,
    "frustration": frustration,
    "can_heal": can_heal,
}
