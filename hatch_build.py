"""Links the packages at the top of the repository into `defilade/`, where they are imported.

A wheel needs no links, since `sources` in pyproject.toml puts the packages there. In a checkout,
mypy, import-linter and editors find them only by these links, which git ignores.
"""

import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class LinkPackages(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            return
        for package, place in self.build_config.target_config["sources"].items():
            link, target = Path(self.root, place), Path(self.root, package)
            if link.exists():
                continue
            if sys.platform == "win32":  # A junction needs no privilege, unlike a symbolic link.
                subprocess.run(["cmd", "/c", "mklink", "/J", link, target], check=True)
            else:
                link.symlink_to(Path("..", package))
