"""The kinds of match."""

from enum import StrEnum


class Mode(StrEnum):
    DUEL = "duel"
    TEAM = "team"
    CTF = "ctf"
    EXTRACTION = "extraction"
    """A team game to the server. The experiment places the bots and decides who won."""

    @property
    def has_teams(self) -> bool:
        return self is not Mode.DUEL

    @property
    def gametype(self) -> str:
        return {Mode.DUEL: "BotDeathMatch", Mode.CTF: "BotCTFGame"}.get(self, "BotTeamGame")
