"""Puts each stock bot in a squad as it joins, and changes freelancers' roles, after TeamAI."""

import math

from defilade.arena.pawn import Pawn
from defilade.arena.stock.bot import StockBot
from defilade.arena.stock.server_view import ServerView
from defilade.arena.stock.skill import Skill
from defilade.arena.stock.squad import Role, Squad
from defilade.ut2004.game import Vector

_ATTACK, _DEFEND, _FREELANCE = Role
_FLAG_ROLES = (_ATTACK, _DEFEND, _ATTACK, _ATTACK, _ATTACK, _DEFEND, _FREELANCE, _ATTACK)
_TEAM_SQUAD_SIZE, _FLAG_SQUAD_SIZE = 2, 3
_REVIEW_SECONDS, _ENDGAME_SECONDS = 5.0, 180.0


class Roster:
    def __init__(self, view: ServerView) -> None:
        self._view = view
        self._next_review = _REVIEW_SECONDS

    @property
    def bots(self) -> list[StockBot]:
        controllers = (pawn.controller for pawn in self._view.players.pawns)
        return [bot for bot in controllers if isinstance(bot, StockBot)]

    def enlist(self, pawn: Pawn, skill: float, post: Vector | None = None) -> None:
        """Gives the pawn a stock bot as its controller. The defenders of one post form a squad."""
        squad = self._squad_for(pawn)
        if post:
            mates = (bot.squad for bot in self.bots if bot.pawn.is_teammate_of(pawn))
            squad = next((each for each in mates if each.post == post), Squad(_DEFEND, post=post))
        StockBot(self._view, pawn, Skill.at(skill), squad)

    def review_roles(self, real_seconds_left: float) -> None:
        """Has freelancers defend a lead, and attack when their team is behind."""
        view = self._view
        if not view.flags or view.clock.time < self._next_review:
            return
        self._next_review = view.clock.time + _REVIEW_SECONDS
        safe_lead = 2 if real_seconds_left == math.inf else 0
        bearable_deficit = 0 if real_seconds_left < _ENDGAME_SECONDS else 2
        for bot in (bot for bot in self.bots if bot.squad.is_freelance):
            team, scores = bot.pawn.team, view.players.team_scores
            lead = scores[team] - scores[1 - team]
            is_behind = lead < -bearable_deficit
            bot.squad.role = _DEFEND if lead > safe_lead else _ATTACK if is_behind else _FREELANCE

    def _squad_for(self, pawn: Pawn) -> Squad:
        squads = [bot.squad for bot in self.bots if bot.pawn.is_teammate_of(pawn)]
        role, size = _FREELANCE, float(_TEAM_SQUAD_SIZE)
        if self._view.flags:
            role = _FLAG_ROLES[len(squads) % len(_FLAG_ROLES)]
            size = math.inf if role is _DEFEND else _FLAG_SQUAD_SIZE
        for squad in squads:
            first_role = _FREELANCE if squad.is_freelance else squad.role
            if first_role is role and not squad.post and squads.count(squad) < size:
                return squad
        return Squad(role, is_freelance=role is _FREELANCE)
