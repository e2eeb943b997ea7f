"""Fast, deterministic procedural worlds: caves, voxel terrain and dungeons."""

from ponor import pictures  # noqa: F401  (registers its plots)
from ponor.analysis import *  # noqa: F403
from ponor.base import *  # noqa: F403
from ponor.cave import *  # noqa: F403
from ponor.dungeon import *  # noqa: F403
from ponor.files import *  # noqa: F403
from ponor.geometry import *  # noqa: F403
from ponor.harness import *  # noqa: F403
from ponor.ray import *  # noqa: F403
from ponor.viewing import *  # noqa: F403
from ponor.voxel.exports_mesh import *  # noqa: F403
from ponor.voxel.exports_noise import *  # noqa: F403
