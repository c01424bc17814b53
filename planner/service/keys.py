"""CURVE keys. Each side's file holds its own secret key and the other side's public key."""

import os
from pathlib import Path
from typing import NamedTuple

import zmq

from defilade.base.errors import DefiladeError
from defilade.base.files import checked_path, parse_toml, read_text, replacing

SERVICE_FILE, CLIENT_FILE = "service.key", "client.key"
_KEY_LENGTH = 40


class Keys(NamedTuple):
    secret: bytes
    peer: bytes


def service_keys(folder: Path) -> Keys:
    """Returns the service's keys from that folder. Both key files are made the first time."""
    if not any((folder / name).exists() for name in (SERVICE_FILE, CLIENT_FILE)):
        (service_public, service_secret), (public, secret) = (zmq.curve_keypair() for _ in "ab")
        _write(folder / CLIENT_FILE, "client", Keys(secret, service_public))
        _write(folder / SERVICE_FILE, "service", Keys(service_secret, public))
    return _read(folder / SERVICE_FILE, "service")


def client_keys(path: str | os.PathLike[str]) -> Keys:
    return _read(checked_path(path, "`key`"), "client")


def _write(path: Path, role: str, keys: Keys) -> None:
    with replacing(path) as file:
        Path(file.name).chmod(0o600)
        text = (
            f"role = '{role}'\nsecret = '{keys.secret.decode()}'\npeer = '{keys.peer.decode()}'\n"
        )
        file.write(text.encode())


def _read(path: Path, role: str) -> Keys:
    text = read_text(path)
    try:
        table = parse_toml(text, "bad_key")
        keys = Keys(*(str(table[name]).encode("ascii") for name in Keys._fields))
        if table["role"] == role and all(
            len(k) == _KEY_LENGTH and zmq.curve_public(k) for k in keys
        ):
            return keys
    except (DefiladeError, KeyError, ValueError, zmq.ZMQError):
        pass
    raise DefiladeError("bad_key", f"{path} is not a {role}.key made by `defilade serve --keys`.")
