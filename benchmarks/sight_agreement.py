"""Our rays against the engine's own matrix, on the matrix's points."""

from pathlib import Path

import numpy as np

from benchmarks.stock_maps import arguments, matrix_file
from offline_analysis.cast_sight import cast_sight
from offline_analysis.raycast import best_caster
from offline_analysis.sources import read_sources
from planner.maps.geometry import Blocks

TARGETS = {
    "DM-1on1-Roughinery-FPS.ut2": 0.999,
    "DM-TrainingDay.obj": 0.999,
    "DM-1on1-Backspace.obj": 0.98,
    "CTF-1on1-Joust.obj": 0.94,
}


def compare(maps: Path, file: str) -> tuple[int, int, int]:
    """Pairs visible to both, to the engine alone, and to us alone."""
    folder = maps / Path(file).stem
    sources = read_sources([folder / file, matrix_file(folder)])
    points = sources.matrix.points
    bits = cast_sight(best_caster(sources.geometry.blocking(Blocks.SIGHT)), points)
    ours, engines = (
        np.triu(np.unpackbits(rows, axis=1, count=len(points), bitorder="little"), 1).astype(bool)
        for rows in (bits, sources.matrix.bits)
    )
    return (ours & engines).sum(), (engines & ~ours).sum(), (ours & ~engines).sum()


def main() -> None:
    maps = arguments(__doc__).parse_args().maps
    print("| Geometry | Visible to both | Wrongly blocked | Wrongly clear | Overlap | Target |")
    print("|---|---|---|---|---|---|")
    for file, target in TARGETS.items():
        counts = compare(maps, file)
        cells = " | ".join(f"{count:,}" for count in counts)
        print(f"| {file} | {cells} | {counts[0] / sum(counts):.5f} | {target} |")


if __name__ == "__main__":
    main()
