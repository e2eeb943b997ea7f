"""Times the main thread's own work in a flight, for the benchmark."""

import time

import ponor
from ponor_viewer.app import open_viewer
from ponor_viewer.native import ffi, lib
from ponor_viewer.scene import Start
from ponor_viewer.terrain import TerrainScene
from ponor_viewer.window import glfw_function

_SIZE = 960, 540
_FRAMES_A_CHUNK = 6
"""At 60 frames a second, this is twice the speed of flying with Shift."""


def seconds_outside_gl(distance: int, chunks: int) -> list[float]:
    """Fly across `chunks` chunks with the panel open, and give the mean for a frame in each.

    So every figure includes its share of the frames that load and free a row of chunks.
    """
    scene = TerrainScene(ponor.Terrain(), Start(distance=distance, angle=0))
    # These cost the main thread nothing, and make a software driver slow.
    scene.switches.update(antialiasing=False, shadows=False)
    means, clock = [0.0] * chunks, glfw_function("glfwGetTime", "pv_clock")
    with open_viewer(scene, _SIZE, {}, panel=True) as viewer:
        viewer.load()
        viewer.frame()
        for frame in range(chunks * _FRAMES_A_CHUNK):
            x, y, z = scene.position
            scene.position = x + lib.PONOR_TERRAIN_CHUNK / _FRAMES_A_CHUNK, y, z
            lib.pv_time_gl(clock)
            start = time.perf_counter()
            drawn = viewer.compose()
            seconds = time.perf_counter() - start - lib.pv_time_gl(ffi.NULL)
            if not drawn:
                raise OSError("the window was minimised while it was being timed")
            means[frame // _FRAMES_A_CHUNK] += seconds / _FRAMES_A_CHUNK
            viewer.window.present()
    return means
