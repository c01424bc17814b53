"""A profile as TOML that a person can edit."""

import json
import re
from typing import Any

from defilade.planner.profiles.profile import Profile
from defilade.planner.profiles.profile_file import to_document


def profile_text(profile: Profile) -> str:
    document = to_document(profile)
    lines = [f"format = {document.pop('format')}"]
    for name, table in document.items():
        lines += ["", f"[{name}]", *(f"{_key(key)} = {_entry(v)}" for key, v in table.items())]
    return "\n".join(lines) + "\n"


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else json.dumps(name, ensure_ascii=False)


def _entry(value: Any) -> str:
    if isinstance(value, list | tuple):
        return "[\n" + "".join(f"    {_entry(factor)},\n" for factor in value) + "]"
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {json.dumps(part)}' for key, part in value.items())} }}"
    return json.dumps(value)
