"""One score on the map."""

from pathlib import Path

from offline_analysis.plots.canvas import draw_ground, panels, save
from planner.maps.tactical_map import TacticalMap


def plot_score(world: TacticalMap, score: str, path: Path) -> None:
    figure, (axes,) = panels(world, 1)
    draw_ground(axes, world)
    x, y, _ = world.network.position.T
    figure.colorbar(axes.scatter(x, y, c=world.scores[score], zorder=3), label=score)
    figure.suptitle(world.name, fontweight="bold", parse_math=False)
    save(figure, path)
