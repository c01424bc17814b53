"""The kinds of match."""

from enum import StrEnum


class Mode(StrEnum):
    DUEL = "duel"
    TEAM = "team"
    CTF = "ctf"
    EXTRACTION = "extraction"
    """A team game to the server. The experiment places the bots and decides who won."""
    ASSAULT = "assault"
    """The same, with stock bots that hold a post."""

    @property
    def is_one_sided(self) -> bool:
        """Whether only one contender plays each match, against guards or defenders."""
        return self in (Mode.EXTRACTION, Mode.ASSAULT)

    @property
    def has_teams(self) -> bool:
        return self is not Mode.DUEL

    @property
    def gametype(self) -> str:
        return {Mode.DUEL: "BotDeathMatch", Mode.CTF: "BotCTFGame"}.get(self, "BotTeamGame")
