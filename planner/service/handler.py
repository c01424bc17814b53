"""Turns one request's bytes into one reply's bytes. It knows nothing of sockets."""

import gc
import logging
import reprlib
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import msgspec
from msgspec.msgpack import decode
from msgspec.structs import asdict

from planner import limits
from planner.calls import Watcher
from planner.costs.profile import Profile
from planner.costs.profile_file import SHIPPED_PROFILES, from_document, load_profile
from planner.costs.terms import Term
from planner.errors import DefiladeError, unknown
from planner.maps.tactical_map import TacticalMap
from planner.planner import Planner
from planner.service import wire
from planner.service.wire import VERSION, Header, PlanRequest, RequestId
from planner.watched import planner_maker

_log = logging.getLogger("defilade")
_encode = msgspec.msgpack.Encoder().encode
_decode_header = msgspec.msgpack.Decoder(Header).decode
_decode_plan = msgspec.msgpack.Decoder(PlanRequest).decode

Reply = dict[str, Any]


class _Planners(NamedTuple):
    """For one map. If it has no shortcuts, both are the same."""

    with_shortcuts: Planner
    without_shortcuts: Planner


class Handler:
    """Answers requests, with a planner for each map, and another for it without its shortcuts.

    `profiles` are offered by name beside the shipped ones, and the first is the default.
    """

    def __init__(
        self,
        worlds: Iterable[TacticalMap],
        profiles: Iterable[Profile] = (),
        terms: Sequence[Term] = (),
        find_map: Callable[[str], TacticalMap | None] | None = None,
        watcher: Watcher | None = None,
    ) -> None:
        self._terms, self._find_map = terms, find_map
        self._make_planner = planner_maker(watcher)
        offered = [*profiles, *map(load_profile, ("balanced", *SHIPPED_PROFILES))]
        self._default_profile = offered[0]
        self._profiles = {profile.name.lower(): profile for profile in reversed(offered)}
        self._profile_from = lru_cache(maxsize=256)(self._parse_profile)
        self._planners: dict[str, _Planners] = {}
        self._operations: dict[str, Callable[[bytes], Reply]] = {
            "plan": self._plan,
            "places": self._places,
            "predict": self._predict,
            "intercept": self._intercept,
            "belief": self._belief,
            "forget": self._forget,
            "ping": self._ping,
        }
        for world in worlds:
            self._add(world)

    def answer(self, request: bytes) -> bytes:
        """The reply to a request. It never raises: every fault becomes an error reply."""
        # A message may hold 250,000 lists, and the collections that they set off take 350 ms.
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            return self._answer(request)
        finally:
            if was_collecting:
                gc.enable()

    def _answer(self, request: bytes) -> bytes:
        request_id: RequestId = None
        try:
            limits.check_count(len(request), limits.MESSAGE_BYTES, "bytes in a message")
            header = _decode_header(request)
            if isinstance(header.id, str):
                limits.check_name(header.id, "`id`")
            request_id = header.id
            return _encode({"id": request_id, "ok": True, **self._operation(header)(request)})
        except DefiladeError as error:
            code, message = error.code, error.message
        except msgspec.ValidationError as error:
            code, message = "bad_request", f"{error}."
        except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
            code, message = "bad_encoding", f"A message must be one msgpack map: {error}."
        except Exception as error:  # One client's trouble must not stop the others.
            _log.exception("A request failed.")
            code, message = "internal_error", repr(error)
        return _encode({"id": request_id, "ok": False, "error": {"code": code, "message": message}})

    def _operation(self, header: Header) -> Callable[[bytes], Reply]:
        if header.v != VERSION:
            message = f"`v` is {reprlib.repr(header.v)}, and this service speaks version {VERSION}."
            raise DefiladeError("unsupported_version", message)
        if (operation := self._operations.get(name := _as_name(header.op))) is None:
            raise unknown("op", name, self._operations)
        return operation

    def _ping(self, _: bytes) -> Reply:
        return {"v": VERSION, "maps": self._served(), "profiles": sorted(self._profiles)}

    def _plan(self, data: bytes) -> Reply:
        request = _decode_plan(data)
        route = self._planner(request).plan(
            request.bot_state(),
            request.goals,
            bot=request.bot,
            match=request.match,
            profile=self._profile_from(bytes(request.profile)),
            restrictions=request.restrictions,
            seed=request.seed,
            explain=request.explain,
            exact=request.exact,
        )
        return asdict(route)

    def _places(self, data: bytes) -> Reply:
        request = decode(data, type=wire.PlacesRequest)
        places = self._planner(request).find_places(
            request.bot_state(),
            request.query,
            target=request.target,
            among=request.among,
            count=request.count,
            bot=request.bot,
            match=request.match,
            profile=self._profile_from(bytes(request.profile)),
            restrictions=request.restrictions,
        )
        return asdict(places)

    def _predict(self, data: bytes) -> Reply:
        request = decode(data, type=wire.PredictRequest)
        return asdict(self._planner(request).predict(request.enemy, request.goals))

    def _intercept(self, data: bytes) -> Reply:
        request = decode(data, type=wire.InterceptRequest)
        meeting = self._planner(request).intercept(
            request.bot_state(),
            request.enemy,
            request.goals,
            margin=request.margin,
            restrictions=request.restrictions,
        )
        return {"interception": meeting}

    def _belief(self, data: bytes) -> Reply:
        request = decode(data, type=wire.BeliefRequest)
        # The bot is remembered by the planner that its routes came from, whichever this asks for.
        planners = (self._planner(request), *self._planners_for(request.map))
        beliefs = (
            each.belief(request.bot, request.enemy, match=request.match) for each in planners
        )
        return {"waypoints": next(filter(None, beliefs), [])}

    def _forget(self, data: bytes) -> Reply:
        request = decode(data, type=wire.ForgetRequest)
        for planner in chain.from_iterable(self._planners.values()):
            planner.forget(request.bot, match=request.match)
        return {}

    def _add(self, world: TacticalMap) -> None:
        if world.name.lower() in self._planners:
            raise DefiladeError("duplicate_map", f"Two of the maps are both {world.name}.")
        whole = self._new_planner(world)
        plain = self._new_planner(world.without_shortcuts) if world.graph.shortcuts else whole
        self._planners[world.name.lower()] = _Planners(whole, plain)

    def _new_planner(self, world: TacticalMap) -> Planner:
        planner = self._make_planner(world, self._default_profile, self._terms)
        planner.check(self._profiles.values())
        planner.warm_up(wait=False)
        return planner

    def _served(self) -> list[str]:
        return [planners.with_shortcuts.world.name for planners in self._planners.values()]

    def _planner(self, request: wire.OnMap) -> Planner:
        planners = self._planners_for(request.map)
        return planners.with_shortcuts if request.shortcuts else planners.without_shortcuts

    def _planners_for(self, name: str | None) -> _Planners:
        if name is None and len(self._planners) == 1:
            return next(iter(self._planners.values()))
        if name is not None and (planners := self._planners.get(name.lower())):
            return planners
        if name is not None and self._find_map:
            limits.check_name(name, "a map's name")
            if (world := self._find_map(name)) is None:
                raise DefiladeError("unknown_map", f"The analysis of {name[:80]} is not ready.")
            self._add(world)
            return self._planners[world.name.lower()]
        served = self._served()
        if name is None:
            raise DefiladeError("unknown_map", f"Give `map`, one of: {', '.join(served)}.")
        raise unknown("map", name, served)

    def _parse_profile(self, encoded: bytes) -> Profile:
        """A request names an offered profile or brings its own. It never names a file."""
        limits.check_count(len(encoded), limits.PROFILE_BYTES, "bytes in a request's profile")
        value = decode(encoded) if encoded else None
        if value is None:
            return self._default_profile
        if isinstance(value, dict):
            return from_document(value, "inline")
        if (profile := self._profiles.get(_as_name(value).lower())) is None:
            raise unknown("profile", _as_name(value), self._profiles)
        return profile


def _as_name(value: object) -> str:
    """Text as it is, and anything else in short, since `str` is slow on a huge list."""
    return value if isinstance(value, str) else reprlib.repr(value)
