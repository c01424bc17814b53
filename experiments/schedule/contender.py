"""One side of a match: who plays it, and by which profile."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real
from typing import Any, Self

from defilade.base.errors import DefiladeError, unknown
from defilade.base.output.digests import digest_of_facts
from defilade.experiments.user_code.bots import REFERENCE, BotKind
from defilade.experiments.user_code.from_files import name_of
from defilade.planner.profiles.profile import Factor, Profile, factors_of
from defilade.planner.profiles.settings import SETTINGS
from defilade.ut2004.items import ItemKind

PICKUPS = "pickups"
_LONGEST_NAME = 80
_GROUPS = ("weights", "settings", "bot")


@dataclass(frozen=True, eq=False)
class Contender:
    profile: Profile
    bot: BotKind = REFERENCE
    name: str = ""
    """Its name in reports. By default the profile's name."""
    changes: Mapping[str, Any] = field(default_factory=dict)
    """The values that were set, by the names that the user gave."""
    without: str | None = None
    """The term, or all pickups, that an ablation removed."""
    candidate: dict[str, Any] | None = None
    """Which of a tuning's candidates this is, for the journal."""
    skill: float | None = None
    """None for the experiment's own skill."""

    @property
    def label(self) -> str:
        changes = ", ".join(f"{name}={value_text(v)}" for name, v in self.changes.items())
        label = self.name or self.profile.name
        label += "" if self.skill is None else f" at skill {self.skill:g}"
        label += f" with {changes}" if changes else ""
        return f"{label} without {self.without}" if self.without else label

    @property
    def profile_name(self) -> str:
        """Empty for stock bots, which use no profile."""
        return "" if self.bot.is_stock else self.profile.name

    @cached_property
    def played_profile(self) -> Profile:
        """Its profile, named so that a replay tells it from the one that it was made of."""
        changes = {
            n: v for n, v in self.changes.items() if n.removeprefix("bot.") not in self.bot.values
        }
        label = replace(self, name="", skill=None, changes=changes).label[:_LONGEST_NAME]
        return self.profile if label == self.profile.name else replace(self.profile, name=label)

    @cached_property
    def digest(self) -> str:
        """A digest of its numbers, and of the names of its code."""
        profile, bot = self.profile, self.bot
        tables = [
            {
                name: [name_of(f) if callable(f) else f for f in factors_of(t[name])]
                for name in sorted(t)
            }
            for t in (profile.weights, profile.pickups)
        ]
        player = (bot.command.words, bot.command.folder) if bot.command else name_of(bot.maker)
        values = sorted(bot.values.items())
        return digest_of_facts(tables, profile.settings, profile.damage, player, values, self.skill)

    @property
    def functions(self) -> list[Factor]:
        """The factors of its weights that are the user's code."""
        weights = (*self.profile.weights.values(), *self.profile.pickups.values())
        return [factor for weight in weights for factor in factors_of(weight) if callable(factor)]

    def ablated(self, part: str) -> Self:
        weights = {term: weight for term, weight in self.profile.weights.items() if term != part}
        pickups = {} if part == PICKUPS else self.profile.pickups
        profile = replace(self.profile, weights=weights, pickups=pickups)
        return replace(self, profile=profile, without=part)

    def full_name(self, name: str, terms: Sequence[str]) -> str:
        """Returns a number's name with its group, such as `settings.max_stops` for `max_stops`."""
        if self.bot.is_stock:
            raise DefiladeError("bad_value", f"Stock bots have no `{name}`, or any other number.")
        known = [
            *(f"weights.{term}" for term in terms),
            *(f"{PICKUPS}.{kind}" for kind in ItemKind),
            *(f"settings.{setting}" for setting in SETTINGS),
            *(f"bot.{tunable}" for tunable in self.bot.tunables),
        ]
        found = [full for full in known if name in (full, short_name(full))]
        if not found:
            raise unknown("name", name, map(short_name, known))
        if len(found) > 1:
            raise DefiladeError("bad_value", f"`{name}` may be {' or '.join(found)}. Say which.")
        return found[0]

    def with_value(self, name: str, value: Any, terms: Sequence[str]) -> Self:
        """Returns the same with another value for a weight, a setting, or a number of its bot's."""
        group, _, key = self.full_name(name, terms).partition(".")
        profile, bot = self.profile, self.bot
        if group == "bot":
            bot = replace(bot, values={**bot.values, key: bot.tunables[key].checked(key, value)})
        elif group == "settings":
            profile = profile.with_settings(**{key: value})
        elif group == PICKUPS:
            profile = replace(profile, pickups={**profile.pickups, key: value})
        else:
            profile = replace(profile, weights={**profile.weights, key: value})
        return replace(self, profile=profile, bot=bot, changes={**self.changes, name: value})


def short_name(full_name: str) -> str:
    group, _, name = full_name.partition(".")
    return name if group in _GROUPS else full_name


def value_text(value: object) -> str:
    """Returns a value as a label shows it. A curve or a function is only named."""
    if isinstance(value, bool | str):
        return str(value).lower()
    if isinstance(value, Real):
        return f"{value:.10g}"
    return str(getattr(value, "__name__", type(value).__name__.lower()))


def named(contenders: Sequence[Contender]) -> list[Contender]:
    """Names each by what tells it from the others: its bot, its profile, or both."""
    first = contenders[0]
    bots_differ = any(
        (c.bot.maker, c.bot.command) != (first.bot.maker, first.bot.command) for c in contenders
    )
    profiles_differ = len({c.profile.name for c in contenders if not c.bot.is_stock}) > 1

    def label_of(contender: Contender) -> str:
        bot, profile = contender.bot.name, contender.profile.name
        if contender.bot.is_stock:
            return bot
        if bots_differ:
            return f"{bot} ({profile})" if profiles_differ else bot
        return profile if profiles_differ or contender.bot.is_reference else bot

    return [
        replace(contender, name=contender.name or label_of(contender)) for contender in contenders
    ]
