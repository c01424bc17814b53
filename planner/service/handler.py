"""The service without its socket: one request's bytes in, one reply's bytes out."""

import logging
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import msgspec

from planner import limits
from planner.costs.profile import Profile
from planner.costs.profile_file import SHIPPED_PROFILES, from_document, load_profile
from planner.errors import DefiladeError, unknown
from planner.maps.tactical_map import TacticalMap
from planner.planner import Planner
from planner.service.wire import VERSION, Header, PlanRequest, RequestId
from planner.state import BotState

_log = logging.getLogger("defilade")
_encode = msgspec.msgpack.Encoder().encode
_decode_header = msgspec.msgpack.Decoder(Header).decode
_decode_plan = msgspec.msgpack.Decoder(PlanRequest).decode

Reply = dict[str, Any]


class Handler:
    """`profiles` are offered by name beside the shipped ones, and the first is the default."""

    def __init__(self, worlds: Iterable[TacticalMap], profiles: Iterable[Profile] = ()) -> None:
        offered = [*profiles, *map(load_profile, ("balanced", *SHIPPED_PROFILES))]
        self._default_profile = offered[0]
        self._profiles = {profile.name.lower(): profile for profile in reversed(offered)}
        self._profile_from = lru_cache(maxsize=256)(self._parse_profile)
        self._planners: dict[str, Planner] = {}
        self._operations: dict[str, Callable[[bytes], Reply]] = {
            "plan": self._plan,
            "ping": self._ping,
        }
        for world in worlds:
            self._add(world)

    def answer(self, request: bytes) -> bytes:
        """Never raises: every fault becomes an error reply."""
        request_id: RequestId = None
        try:
            limits.check_count(len(request), limits.MESSAGE_BYTES, "bytes in a message")
            header = _decode_header(request)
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
            message = f"`v` is {header.v!r:.20}, and this service speaks version {VERSION}."
            raise DefiladeError("unsupported_version", message)
        if (operation := self._operations.get(str(header.op))) is None:
            raise unknown("op", str(header.op), self._operations)
        return operation

    def _ping(self, _: bytes) -> Reply:
        maps = [planner.world.name for planner in self._planners.values()]
        return {"v": VERSION, "maps": maps, "profiles": sorted(self._profiles)}

    def _plan(self, data: bytes) -> Reply:
        request = _decode_plan(data)
        profile = self._profile_from(bytes(request.profile))
        route = self._planner(request.map).plan(request.bot_state(), request.goals, profile=profile)
        return msgspec.structs.asdict(route)

    def _add(self, world: TacticalMap) -> None:
        if world.name.lower() in self._planners:
            raise DefiladeError("duplicate_map", f"Two of the maps are both {world.name}.")
        planner = Planner(world, self._default_profile)
        # One route with each profile compiles the kernels and finds a misspelt term now.
        somewhere = world.waypoint_ids[0]
        for profile in self._profiles.values():
            planner.plan(BotState(somewhere), [somewhere], profile=profile)
        self._planners[world.name.lower()] = planner

    def _planner(self, name: str | None) -> Planner:
        if name is None and len(self._planners) == 1:
            return next(iter(self._planners.values()))
        if name is not None and (planner := self._planners.get(name.lower())):
            return planner
        served = [planner.world.name for planner in self._planners.values()]
        if name is None:
            raise DefiladeError("unknown_map", f"Give `map`, one of: {', '.join(served)}.")
        raise unknown("map", name, served)

    def _parse_profile(self, encoded: bytes) -> Profile:
        """A request names an offered profile or brings its own. It never names a file."""
        value = msgspec.msgpack.decode(encoded) if encoded else None
        if value is None:
            return self._default_profile
        if isinstance(value, dict):
            return from_document(value, "inline")
        if (profile := self._profiles.get(str(value).lower())) is None:
            raise unknown("profile", str(value), self._profiles)
        return profile
