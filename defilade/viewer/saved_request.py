"""A request that the viewer saved, with the calls before it. See docs/viewer.md."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from defilade.base.errors import DefiladeError, unknown
from defilade.base.files import read_text
from defilade.base.limits import check_count
from defilade.base.unknown_keys import unknown_key
from defilade.planner.calls import Call
from defilade.planner.planner import MapPlanner
from defilade.planner.profiles.profile import Profile
from defilade.planner.profiles.profile_file import SHIPPED_PROFILES, from_document
from defilade.planner.route import Route
from defilade.plugins.plugin import Plugin
from defilade.viewer import limits

FORMAT_VERSION = 1


class _Heading(Struct):
    defilade_request: int


class SavedRequest(_Heading, forbid_unknown_fields=True):
    map: str
    request: Call
    earlier: list[Call] = []
    profiles: dict[str, dict[str, Any] | None] = {}
    """Each profile's document by name, or None for a profile that needs its plugin."""
    waypoints: list[str] | None = None
    """The waypoints of the route that the bot was given."""

    def profile_of(self, call: Call, plugin: Plugin) -> Profile:
        name = call.profile or "balanced"
        if document := self.profiles.get(name):
            return from_document(document, name)
        known = [*SHIPPED_PROFILES, *(profile.name for profile in plugin.profiles)]
        if name in known:  # Never a path, since the file may be somebody else's.
            return plugin.profile(name)
        if name in self.profiles:
            message = f"The profile {name!r:.80} has a Python function. Give its file as --plugin."
            raise DefiladeError("unknown_profile", message)
        raise unknown("profile", name, [*self.profiles, *known])

    def recall(self, planner: MapPlanner, plugin: Plugin) -> None:
        """Repeats the earlier calls, so that the planner remembers what it did in the match."""
        profiles: dict[str, Profile] = {}
        for call in self.earlier:
            if call.profile not in profiles:
                profiles[call.profile] = self.profile_of(call, plugin)
            if call.query is None:
                plan_call(planner, call, profiles[call.profile])
            else:
                options = _shared_options(call, profiles[call.profile])
                options |= {"target": call.target, "among": call.among, "count": call.count}
                options["target_facing"] = call.target_facing
                planner.find_places(call.state, call.query, **options)


def plan_call(planner: MapPlanner, call: Call, profile: Profile, *, explain: bool = False) -> Route:
    options = _shared_options(call, profile)
    options["squad"] = call.squad
    return planner.plan(
        call.state, call.goals, seed=call.seed, exact=call.exact, explain=explain, **options
    )


def read_request(path: Path) -> SavedRequest:
    text = read_text(path)
    try:
        version = msgspec.json.decode(text, type=_Heading).defilade_request
        if version != FORMAT_VERSION:
            message = f"{path} has format {version}, and this Defilade reads {FORMAT_VERSION}."
            raise DefiladeError("unsupported_version", message)
        saved = msgspec.json.decode(text, type=SavedRequest)
    except (msgspec.DecodeError, RecursionError) as error:
        if isinstance(error, msgspec.ValidationError) and (key := unknown_key(error, SavedRequest)):
            raise DefiladeError(key.code, f"{path}: {key}") from error
        message = f"{path} is not a request as the viewer saves it: {error}."
        raise DefiladeError("bad_request", message) from error
    check_count(len(saved.earlier), limits.EARLIER_CALLS, "earlier requests")
    return saved


def _shared_options(call: Call, profile: Profile) -> dict[str, Any]:
    names = ("bot", "match", "restrictions", "shortcuts")
    return {"profile": profile} | {name: getattr(call, name) for name in names}
