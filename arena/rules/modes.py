"""The kinds of match."""

from enum import StrEnum


class Mode(StrEnum):
    DUEL = "duel"
    TEAM = "team"
    CTF = "ctf"
    EXTRACTION = "extraction"
    """To the server a team game. An experiment places its bots, and judges it."""

    @property
    def has_teams(self) -> bool:
        return self is not Mode.DUEL

    @property
    def gametype(self) -> str:
        return {Mode.DUEL: "BotDeathMatch", Mode.CTF: "BotCTFGame"}.get(self, "BotTeamGame")
