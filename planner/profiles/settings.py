"""How a profile has the planner search, replan and remember."""

from dataclasses import dataclass, field, fields
from typing import Any, cast

import msgspec

from defilade.base.compiled.records import Row
from defilade.base.errors import DefiladeError, unknown
from defilade.base.limits import check_amount
from defilade.planner import limits

BELIEFS = ("spread", "last_known")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """docs/profiles.md describes each setting. Where 0 would make no sense, it means off."""

    # A new field here is checked, read from TOML and given to compiled code automatically.
    heuristic_weight: float = 1.0
    heuristic_growth_seconds: float = 0.0
    budget: int = 0
    variety: float = 0.0
    fade_seconds: float = 8.0
    max_stretch: float = 3.0
    max_stops: int = 3
    replan_seconds: float = 0.5
    switch_margin: float = 0.1
    belief: str = field(default="spread", metadata={"choices": BELIEFS})
    forget_seconds: float = 15.0
    share_with_team: bool = True
    effective_range: float = 0.0
    flag_game_stretch: float = 0.0
    roam_stretch: float = 0.0
    escape_stop_stretch: float = 0.0
    stop_fade_seconds: float = 0.0
    stale_seconds: float = 0.0
    squad_spread: float = 0.4
    squad_wait_seconds: float = 30.0

    def __post_init__(self) -> None:
        for setting in fields(self):
            name, value = setting.name, getattr(self, setting.name)
            if setting.type in (int, float):
                check_amount(name, value, limits.WEIGHT)
            if setting.type in (int, bool) and not isinstance(value, setting.type):
                kind = "true or false" if setting.type is bool else "a whole number"
                raise DefiladeError("bad_value", f"`{name}` must be {kind}.")
            if setting.type is str and value not in setting.metadata["choices"]:
                raise unknown(name, str(value), setting.metadata["choices"])
        check_amount("max_stops", self.max_stops, limits.STOPS)
        if self.heuristic_weight < 1:
            raise DefiladeError("bad_value", "`heuristic_weight` starts at 1.")
        for name in ("max_stretch", "flag_game_stretch", "roam_stretch", "escape_stop_stretch"):
            if 0 < getattr(self, name) < 1:
                raise DefiladeError("bad_value", f"`{name}` starts at 1, or is 0 for none.")


SETTINGS = tuple(setting.name for setting in fields(Settings))

SettingsRow = cast(
    Any,
    msgspec.defstruct(
        "SettingsRow",
        [(each.name, int if each.type is str else each.type) for each in fields(Settings)],
        bases=(Row,),
    ),
)
"""The same fields for compiled code. A setting with choices holds the index of its choice."""


def settings_row(settings: Settings) -> Row:
    values = {}
    for setting in fields(settings):
        value, choices = getattr(settings, setting.name), setting.metadata.get("choices")
        values[setting.name] = choices.index(value) if choices else value
    return cast(Row, SettingsRow(**values))
