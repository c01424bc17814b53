"""One score on the map, floor by floor."""

from pathlib import Path

from matplotlib.colors import LinearSegmentedColormap, Normalize

from defilade.offline_analysis.inspection.plots import palette
from defilade.offline_analysis.inspection.plots.canvas import draw_ground, panels, save
from defilade.offline_analysis.inspection.plots.floor_outlines import floor_name, floor_outlines
from defilade.offline_analysis.scores.catalog import SCORES, meaning_of
from defilade.planner.maps.tactical_map import TacticalMap

_COLORS = LinearSegmentedColormap.from_list("scores", palette.SCALE)


def plot_score(world: TacticalMap, score: str, path: Path) -> None:
    meaning, values = meaning_of(world, score), world.scores[score]
    x, y, z = world.positions.T
    floors = floor_outlines(world)
    figure, views = panels(world, len(floors))
    scale = Normalize(0, float(values.max()) or 1)
    for index, (axes, floor) in enumerate(zip(views, floors, strict=True)):
        draw_ground(axes, world, floor)
        shown = (z >= floor.bottom) & (z < floor.top)
        dots = axes.scatter(x[shown], y[shown], 70, values[shown], cmap=_COLORS, norm=scale)
        dots.set(edgecolor=palette.WALL, linewidth=0.6, zorder=3)
        heights = f"heights {z[shown].min():,.0f} to {z[shown].max():,.0f} uu"
        axes.set_title(f"{floor_name(index, len(floors))}, at {heights}")
    label = f"For each waypoint: {meaning}"
    figure.colorbar(dots, ax=views, label=label, location="bottom", aspect=50, shrink=0.6, pad=0.02)
    title = SCORES[score].title if score in SCORES else score
    figure.suptitle(f"{title} on {world.name}", fontweight="bold", parse_math=False)
    save(figure, path)
