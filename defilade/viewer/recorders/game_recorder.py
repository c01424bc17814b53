"""Records everything that happens in the arena, whether or not a bot sees it."""

import math
from collections.abc import Mapping, Sequence

from defilade.arena.game import Game
from defilade.arena.pawn import Life, Pawn
from defilade.arena.rules.combat.combat_log import Beam, Burst, CombatEvent, Death, Injury
from defilade.arena.rules.flags import TeamFlag
from defilade.arena.rules.modes import Mode
from defilade.bridge.pilot import Pilot
from defilade.offline_analysis.inspection.plots.words import in_words
from defilade.viewer import events
from defilade.viewer.events import rounded
from defilade.viewer.recorders.match_log import MatchLog, side_of_team
from defilade.viewer.streams import Stream

GAMES = {
    Mode.DUEL: "Deathmatch",
    Mode.TEAM: "Team deathmatch",
    Mode.CTF: "Capture the flag",
    Mode.EXTRACTION: "Extraction",
    Mode.ASSAULT: "Assault",
}


class GameRecorder:
    def __init__(
        self,
        game: Game,
        log: MatchLog,
        pilots: Sequence[Pilot] = (),
        sides: Mapping[str, int | None] | None = None,
    ) -> None:
        """`sides` gives each player's side by id. Without it, sides are the game's teams."""
        self.game = game
        self._log, self._pilots, self._sides = log, pilots, sides
        self._began = game.time
        graph = log.world.graph
        indices = {graph.full_id(pickup.name): i for i, pickup in enumerate(graph.pickups)}
        self._pickups = [(indices[placed.id], placed) for placed in game.pickups.placed]
        self._side_of_team = [side_of_team(team) or 0 for team in (0, 1)]
        for pawn in game.pawns if sides and game.mode.has_teams else ():
            if (side := self._side_of(pawn)) is not None:
                self._side_of_team[pawn.team], self._side_of_team[1 - pawn.team] = side, 1 - side
        game.combat_log.is_kept = True
        self.after_tick()

    def after_tick(self) -> None:
        log, entries = self._log, self.game.combat_log.entries
        log.time = round(self.game.time - self._began, 2)
        for entry in entries:
            self._record(entry)
        entries.clear()
        if log.is_frame_due:
            self.add_frame()

    def end(self, outcome: str) -> None:
        """Records the last moment, which seldom falls on a frame."""
        self.after_tick()
        self.add_frame()
        self._log.end(outcome)

    def add_frame(self) -> None:
        game, now = self.game, self.game.time
        numbers = {pawn: self._number(pawn) for pawn in game.pawns}
        missiles = []
        for missile in game.combat.missiles:
            (x, y, z), speed = missile.direction, missile.speed
            velocity = rounded((x * speed, y * speed, z * speed))
            position, splash = rounded(missile.position), int(missile.mode.splash)
            missiles.append(events.DrawnMissile(position, velocity, splash))
        frame = events.Frame(
            time=self._log.time,
            bodies=[_body(numbers[life.pawn], life) for life in game.lives],
            missiles=missiles,
            gone=[index for index, placed in self._pickups if placed.back_at > now],
            flags=[self._flag(flag) for flag in game.flags],
            score=self._score(),
            frags={number: pawn.score for pawn, number in numbers.items()},
        )
        self._log.add_frame(frame, self._pilots)

    def _record(self, entry: CombatEvent) -> None:
        log = self._log
        if type(entry) is Beam:
            shooter = self._number(entry.shooter)
            log.add(events.Shot(log.time, shooter, rounded(entry.start), rounded(entry.end)))
        elif type(entry) is Burst:
            log.add(events.Splash(log.time, rounded(entry.center), int(entry.radius)))
        elif type(entry) is Injury and entry.attacker in (None, entry.victim):
            log.add(events.Mishap(log.time, self._number(entry.victim), entry.amount))
        elif type(entry) is Death:
            victim = self._number(entry.victim)
            killer = self._number(entry.killer) if entry.killer else None
            cause, position = in_words(entry.damage_type), rounded(entry.position)
            log.add_kill(events.PlayerKilled(log.time, victim, killer, cause, position))

    def _number(self, pawn: Pawn) -> int:
        return self._log.player(pawn.id, pawn.name, self._side_of(pawn))

    def _side_of(self, pawn: Pawn) -> int | None:
        return self._sides.get(pawn.id) if self._sides else side_of_team(pawn.team)

    def _flag(self, flag: TeamFlag) -> events.DrawnFlag:
        holder = self._number(flag.holder.pawn) if flag.holder else None
        places = rounded(flag.home), rounded(flag.position)
        return events.DrawnFlag(self._side_of_team[flag.team], flag.state.lower(), *places, holder)

    def _score(self) -> list[int]:
        game = self.game
        if game.mode is Mode.DUEL and self._sides:
            return [sum(p.score for p in game.pawns if self._side_of(p) == s) for s in (0, 1)]
        if game.mode is Mode.DUEL or game.mode.is_one_sided:
            return []
        return [game.team_scores[self._side_of_team.index(side)] for side in (0, 1)]


class ArenaWatcher:
    """Records a server's games, one after another. Call it after each tick."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._recorder: GameRecorder | None = None
        self._has_ended = False

    def __call__(self, game: Game) -> None:
        if self._recorder is None or self._recorder.game is not game:
            log = MatchLog(self._stream, game.world, events.MatchBegun(GAMES[game.mode], "arena"))
            self._recorder, self._has_ended = GameRecorder(game, log), False
        self._recorder.after_tick()
        if game.is_over and not self._has_ended:
            self._has_ended = True
            self._recorder.end("")


def _body(player: int, life: Life) -> events.DrawnBody:
    position, degrees = rounded(life.body.position), round(math.degrees(life.yaw)) % 360
    weapon, vitals = in_words(life.weapon), life.vitals
    return events.DrawnBody(player, position, degrees, weapon, vitals.health, int(vitals.armor))
