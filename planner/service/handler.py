"""Turns one request's bytes into one reply's bytes. It knows nothing of sockets."""

import gc
import logging
import reprlib
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, TypeVar

import msgspec
from msgspec.msgpack import decode
from msgspec.structs import asdict

from defilade.base.errors import DefiladeError, unknown
from defilade.base.limits import check_count, check_name
from defilade.base.unknown_keys import unknown_key
from defilade.planner import limits
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.planner import MapPlanner
from defilade.planner.profiles.profile import Profile
from defilade.planner.profiles.profile_file import SHIPPED_PROFILES, from_document, load_profile
from defilade.planner.route import route_fields
from defilade.planner.service import wire
from defilade.planner.service.wire import VERSION, Header, RequestId
from defilade.planner.terms.terms import Term
from defilade.planner.watcher import Watcher

_log = logging.getLogger("defilade")
_encode = msgspec.msgpack.Encoder().encode
_decode_header = msgspec.msgpack.Decoder(Header).decode

Reply = dict[str, Any]
Decoded = TypeVar("Decoded", bound=wire.AnyRequest)


class Handler:
    """Answers requests, with one planner for each map.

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
        self._watcher = watcher
        offered = [*profiles, *map(load_profile, ("balanced", *SHIPPED_PROFILES))]
        self._default_profile = offered[0]
        self._profiles = {profile.name.lower(): profile for profile in reversed(offered)}
        self._profile_from = lru_cache(maxsize=256)(self._parse_profile)
        self._planners: dict[str, MapPlanner] = {}
        self._operations: dict[str, Callable[[bytes], Reply]] = {
            "plan": self._plan,
            "squad": self._squad,
            "follow": self._follow,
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
        """Returns the reply to a request. It never raises: every fault becomes an error reply."""
        # A message may hold 250,000 lists, whose garbage collections would take 350 ms.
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
            check_count(len(request), limits.MESSAGE_BYTES, "bytes in a message")
            header = _decode_header(request)
            if isinstance(header.id, str):
                check_name(header.id, "`id`")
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

    def _ping(self, data: bytes) -> Reply:
        _decode(data, wire.AnyRequest)
        return {"v": VERSION, "maps": self._served(), "profiles": sorted(self._profiles)}

    def _plan(self, data: bytes) -> Reply:
        request = _decode(data, wire.PlanRequest)
        route = self._planner(request).plan(
            request.bot_state(),
            request.goals,
            bot=request.bot,
            match=request.match,
            squad=request.squad,
            profile=self._profile_from(bytes(request.profile)),
            restrictions=request.restrictions,
            seed=request.seed,
            explain=request.explain,
            exact=request.exact,
            shortcuts=request.shortcuts,
        )
        return route_fields(route)

    def _squad(self, data: bytes) -> Reply:
        request = _decode(data, wire.SquadRequest)
        routes = self._planner(request).plan_squad(
            request.states,
            request.goals,
            profile=self._profile_from(bytes(request.profile)),
            restrictions=request.restrictions,
            seed=request.seed,
            explain=request.explain,
            exact=request.exact,
            shortcuts=request.shortcuts,
        )
        return {"routes": list(map(route_fields, routes))}

    def _follow(self, data: bytes) -> Reply:
        request = _decode(data, wire.FollowRequest)
        route = self._planner(request).follow(
            request.bot_state(),
            request.leader,
            bot=request.bot,
            match=request.match,
            restrictions=request.restrictions,
            explain=request.explain,
            shortcuts=request.shortcuts,
        )
        return route_fields(route)

    def _places(self, data: bytes) -> Reply:
        request = _decode(data, wire.PlacesRequest)
        places = self._planner(request).find_places(
            request.bot_state(),
            request.query,
            target=request.target,
            target_facing=request.target_facing,
            among=request.among,
            count=request.count,
            bot=request.bot,
            match=request.match,
            profile=self._profile_from(bytes(request.profile)),
            restrictions=request.restrictions,
            shortcuts=request.shortcuts,
        )
        return asdict(places)

    def _predict(self, data: bytes) -> Reply:
        request = _decode(data, wire.PredictRequest)
        planner = self._planner(request)
        return route_fields(
            planner.predict(request.enemy, request.goals, shortcuts=request.shortcuts)
        )

    def _intercept(self, data: bytes) -> Reply:
        request = _decode(data, wire.InterceptRequest)
        meeting = self._planner(request).intercept(
            request.bot_state(),
            request.enemy,
            request.goals,
            margin=request.margin,
            restrictions=request.restrictions,
            shortcuts=request.shortcuts,
        )
        return {"interception": meeting}

    def _belief(self, data: bytes) -> Reply:
        request = _decode(data, wire.BeliefRequest)
        belief = self._planner(request).belief(request.bot, request.enemy, match=request.match)
        return {"waypoints": list(belief), "chances": list(belief.chances.values())}

    def _forget(self, data: bytes) -> Reply:
        request = _decode(data, wire.ForgetRequest)
        for planner in self._planners.values():
            planner.forget(request.bot, match=request.match)
        return {}

    def _add(self, world: TacticalMap) -> None:
        if world.name.lower() in self._planners:
            raise DefiladeError("duplicate_map", f"Two of the maps are both {world.name}.")
        planner = MapPlanner(world, self._default_profile, self._terms, watcher=self._watcher)
        planner.check(self._profiles.values())
        planner.warm_up(wait=False)
        self._planners[world.name.lower()] = planner

    def _served(self) -> list[str]:
        return [planner.world.name for planner in self._planners.values()]

    def _planner(self, request: wire.AnyRequest) -> MapPlanner:
        name = request.map
        if name is None and len(self._planners) == 1:
            return next(iter(self._planners.values()))
        if name is not None and (planner := self._planners.get(name.lower())):
            return planner
        if name is not None and self._find_map:
            check_name(name, "a map's name")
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
        check_count(len(encoded), limits.PROFILE_BYTES, "bytes in a request's profile")
        value = decode(encoded) if encoded else None
        if value is None:
            return self._default_profile
        if isinstance(value, dict):
            return from_document(value, "inline")
        if (profile := self._profiles.get(_as_name(value).lower())) is None:
            raise unknown("profile", _as_name(value), self._profiles)
        return profile


def _decode(data: bytes, kind: type[Decoded]) -> Decoded:
    try:
        return decode(data, type=kind)
    except msgspec.ValidationError as error:
        raise (unknown_key(error, kind) or DefiladeError("bad_request", f"{error}.")) from error


def _as_name(value: object) -> str:
    """Returns text as it is, and anything else shortened, since `str` is slow on a huge list."""
    return value if isinstance(value, str) else reprlib.repr(value)
