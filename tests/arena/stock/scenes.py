"""Small games with a stock bot, and GameBots pawns that stand where they are put."""

import math
from functools import cache
from random import Random

from defilade.arena.game import TICK_SECONDS, Game
from defilade.arena.rules.combat import handling
from defilade.arena.rules.modes import Mode
from defilade.arena.stock import armory
from defilade.arena.stock.skill import Skill
from defilade.arena.stock.tactics import Fight
from tests.support import drawn_map


class Always(Random):
    """Every roll is the same."""

    def __init__(self, roll):
        super().__init__(0)
        self.roll = roll

    def random(self):
        return self.roll


@cache
def field():
    """Open ground, 4,400 by 2,640 uu. A is at the origin, and letters are 880 uu apart in x."""
    rows = ["A...B...C...D...E...F", *["." * 21] * 5, "G...H...I...J...K...L", *["." * 21] * 5]
    return drawn_map("\n".join(rows), "A-B-C-D-E-F-L-K-J-I-H-G-A B-H C-I D-J E-K")


@cache
def corner():
    """A wall hides A from C. The way round is by B."""
    return drawn_map("A.#.C\n..#..\n..#..\nD.B.E", "A-D-B-E-C")


class Scene:
    def __init__(self, world=None, mode=Mode.DUEL, seed=0):
        self.game = Game(world or field(), mode, seed)

    def spot(self, place):
        return self.game.world.position_of(place)

    def stock(self, place, skill=4, team=0, weapon=None, degrees=0, rooted=False):
        """A bot that is `rooted` decides, turns and fires, but does not move."""
        bot = self.game.add_stock_bot(None, team, skill, self.spot(place)).controller
        life = bot.pawn.life
        life.protected_until = 0
        life.face(math.radians(degrees), 0)
        if weapon:
            self.arm(life, weapon)
            bot.parts.gun.choose_weapon()
            life.pending_weapon, life.changes_at = None, -math.inf
        if rooted:
            life.body.run_to = life.body.jump = life.body.dodge = lambda *_: None
        return bot

    def dummy(self, place, team=1, weapon=None, health=100):
        pawn = self.game.join("dummy", team, [])
        pawn.spawns_itself = False
        noise, self.game.sounds.make_noise = self.game.sounds.make_noise, lambda *_: None
        life = self.game.spawn(pawn, self.spot(place))
        self.game.sounds.make_noise = noise
        life.vitals.health = health
        if weapon:
            self.arm(life, weapon)
        return life

    def arm(self, life, weapon):
        self.game.pickups.grant(life, f"XWeapons.{weapon}Pickup")
        life.weapon = weapon

    def fire(self, life, target):
        life.aim = life.focus = target
        (x, y, _), (to_x, to_y, _) = life.body.position, target.body.position
        life.face(math.atan2(to_y - y, to_x - x), 0)
        handling.pull_trigger(life, False, self.game.time)
        self.game.combat.handle_weapon(life)
        handling.release_trigger(life, self.game.time)

    def wait(self, seconds, until=lambda: False):
        """Returns the seconds that passed."""
        began = self.game.time
        for _ in range(round(seconds / TICK_SECONDS)):
            if until():
                break
            self.game.tick()
        return self.game.time - began

    def look(self, bot, seconds=0.25):
        """Runs only the bot's senses."""
        for _ in range(round(seconds / TICK_SECONDS)):
            self.game._clock.time += TICK_SECONDS
            self.game._ticks += 1
            bot.parts.aware.on_tick()


def at(distance, degrees=0, origin=(880, 1320)):
    angle = math.radians(degrees)
    return origin[0] + distance * math.cos(angle), origin[1] + distance * math.sin(angle), 44


def share(happens, count=4000):
    return sum(bool(happens()) for _ in range(count)) / count


def fight(skill=4, weapon="Minigun", theirs="Minigun", distance=800, rise=0, health=100):
    scene = Scene()
    life = scene.stock(at(0), skill, weapon=weapon).pawn.life
    enemy = scene.dummy(at(distance), weapon=theirs)
    enemy.body.position, life.vitals.health = (*at(distance)[:2], 44.0 + rise), health
    return Fight(life, enemy, Skill.at(skill), armory.TRAITS[weapon].rating)
