"""Compares our sight rays with the engine's visibility matrix, on the matrix's points."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.common.real_levels import GAME_DIR, ROUGHINERY, STOCK_LEVELS, level_file
from benchmarks.common.stock_maps import arguments, matrix_file
from defilade.offline_analysis.sight.cast_sight import cast_sight
from defilade.offline_analysis.sight.raycast import best_caster
from defilade.offline_analysis.sources.sources import read_sources
from defilade.planner.maps.collision.geometry import Blocks

LEVELS = (ROUGHINERY, *(name for name in STOCK_LEVELS if name != "DM-Gael"))
"""The levels that have both a `.ut2` and a matrix."""
MOST_WRONGLY_BLOCKED = 0.001
"""The target for a `.ut2`. There is no target for its overlap, which missing meshes lower."""
MESH_TARGETS = {"DM-TrainingDay": 0.999, "DM-1on1-Backspace": 0.98, "CTF-1on1-Joust": 0.94}
"""The least overlap for each of Pogamut's meshes."""


class Agreement(NamedTuple):
    """Counts of pairs of points."""

    visible_to_both: int
    wrongly_blocked: int
    wrongly_clear: int

    @property
    def overlap(self) -> float:
        return self.visible_to_both / sum(self)

    @property
    def wrongly_blocked_share(self) -> float:
        return self.wrongly_blocked / (self.visible_to_both + self.wrongly_blocked)


def compare(maps: Path, *files: Path) -> Agreement:
    """Returns how the geometry in `files` agrees with its level's matrix under `maps`."""
    sources = read_sources([*files, matrix_file(maps / files[0].stem)], game_folder=GAME_DIR)
    points = sources.matrix.points
    bits = cast_sight(best_caster(*sources.geometry.facing(Blocks.SIGHT)), points)
    ours, engines = (
        np.triu(np.unpackbits(rows, axis=1, count=len(points), bitorder="little"), 1).astype(bool)
        for rows in (bits, sources.matrix.bits)
    )
    return Agreement((ours & engines).sum(), (engines & ~ours).sum(), (ours & ~engines).sum())


def mesh_file(name: str, maps: Path) -> Path:
    return maps / name / f"{name}.obj"


def _print_row(maps: Path, *files: Path) -> None:
    found = compare(maps, *files)
    cells = (
        " with ".join(file.name for file in files),
        f"{found.visible_to_both:,}",
        f"{found.wrongly_blocked:,} ({found.wrongly_blocked_share:.3%})",
        f"{found.wrongly_clear:,}",
        f"{found.overlap:.5f}",
    )
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    maps = arguments(__doc__).parse_args().maps
    print("| Geometry | Visible to both | Wrongly blocked | Wrongly clear | Overlap |")
    print("|---|---|---|---|---|")
    for name in LEVELS:
        if path := level_file(name, maps):
            _print_row(maps, path)
        else:
            print(f"| {name}.ut2 | not found: set DEFILADE_GAME_DIR | | | |")
    for name in MESH_TARGETS:
        _print_row(maps, mesh_file(name, maps))
    for name in MESH_TARGETS:
        if path := level_file(name, maps):
            _print_row(maps, path, mesh_file(name, maps))


if __name__ == "__main__":
    main()
