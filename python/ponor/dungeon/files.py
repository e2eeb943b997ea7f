"""A layout as JSON, and its stages as an animated GIF."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from ponor.base.formats import replacing, writer
from ponor.base.plotting import draw
from ponor.dungeon.layouts import Layout, as_dicts
from ponor.dungeon.stages import Stage

_JSON_VERSION = 1
_FRAME_MS, _STAGE_MS, _END_MS = 120, 1100, 3500


@writer(".json", Layout)
def _save_json(layout: Layout, path: Path) -> None:
    level, recipe = layout.level, layout.recipe
    rooms = zip(as_dicts(layout.rooms), layout.zones.tolist(), strict=True)
    marks = np.frombuffer(b".#", np.uint8)[level.tiles]
    document = {
        "format": "ponor-dungeon",
        "version": _JSON_VERSION,
        "recipe": recipe.to_dict(),
        "seed_text": str(recipe.seed),  # many JSON readers round a 64-bit number
        "origin": layout.origin,
        "size": level.size,
        "start": level.start,
        "goal": level.goal,
        "rooms": [room | {"zone": zone} for room, zone in rooms],
        "corridors": as_dicts(layout.corridors),
        "doors": as_dicts(layout.doors),
        "locks": [vars(lock) | {"door_tiles": lock.door_tiles.tolist()} for lock in layout.locks],
        "links": layout.links.tolist(),
        "tiles": [row.tobytes().decode() for row in marks],
    }
    with replacing(path) as file:
        file.write(json.dumps(document).encode() + b"\n")


def _picture(stage: Stage, frame: int, switches: dict[str, bool]) -> Any:
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure
    from PIL import Image

    figure = Figure(figsize=(6.4, 6.8), dpi=100)
    draw(stage, figure.add_axes((0.01, 0.01, 0.98, 0.93)), frame=frame, **switches)
    pixels, size = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
    return Image.frombytes("RGBA", size, pixels).convert("RGB")


@writer(".gif", Layout)
def _save_gif(layout: Layout, path: Path, **switches: bool) -> None:
    pictures, times = [], []
    for stage in layout.stages:
        count = len(stage.frames)
        pictures += [_picture(stage, frame, switches) for frame in range(count)]
        times += [_FRAME_MS] * (count - 1) + [_STAGE_MS]
    times[-1] = _END_MS
    with replacing(path) as file:
        pictures[0].save(
            file, "GIF", save_all=True, append_images=pictures[1:], duration=times, loop=0
        )
