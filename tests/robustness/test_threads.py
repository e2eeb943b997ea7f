"""Python's threads, used well and badly."""

import contextlib
import itertools
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import ponor
from ponor.base.caching import lazy
from robustness import calls
from robustness.apart import run_apart
from robustness.calls import CALLS, CAVE, LEVEL, TERRAIN, all_digests, digest_of


def together(*jobs):
    with ThreadPoolExecutor(len(jobs)) as pool:
        return [future.result() for future in [pool.submit(job) for job in jobs]]


@contextlib.contextmanager
def meanwhile(action):
    """Repeats `action` on another thread."""
    done = threading.Event()

    def repeat():
        while not done.wait(1e-4):
            action()

    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(repeat)
        try:
            yield
        finally:
            done.set()
        future.result()


def test_many_threads_get_the_right_bytes_while_the_instruction_set_changes():
    expected = dict(zip(CALLS, all_digests(1), strict=True))
    names = random.Random(0).sample(list(CALLS) * 4, 4 * len(CALLS))
    isas = itertools.cycle(ponor.info()["isas"])

    def switch():
        with ponor.limit_isa(next(isas)):
            threading.Event().wait(1e-4)

    with meanwhile(switch), ThreadPoolExecutor(12) as pool:
        found = list(pool.map(digest_of, names, itertools.cycle([1, 2, 3])))
    assert found == [expected[name] for name in names]


def test_threads_that_race_for_a_lazy_value_get_the_same_one():
    both_inside = threading.Barrier(2, timeout=60)

    class Owner:
        @lazy
        def value(self):
            both_inside.wait()
            return object()

    owner = Owner()
    first, second = together(lambda: owner.value, lambda: owner.value)
    assert first is second is owner.value


def test_threads_that_race_for_a_dungeons_definition_get_the_same_one(monkeypatch):
    """A second one would free the arrays that the first points into."""
    dungeon, both_inside = ponor.Dungeon(), threading.Barrier(2, timeout=10)
    attribute, build = ponor.Dungeon._definition, ponor.Dungeon._definition.func
    monkeypatch.setattr(attribute, "func", lambda self: (both_inside.wait(), build(self))[1])
    first, second = together(lambda: dungeon._definition, lambda: dungeon._definition)
    assert first is second


def test_threads_share_textures():
    textures = ponor.Textures(wall=np.arange(48).reshape(4, 4, 3))

    def draw():
        return ponor.digest(ponor.render(CAVE, (0, 0), [0, 1, 2], (320, 200), textures=textures))

    assert set(together(*[draw] * 6)) == {draw()}


def test_a_shared_walker_loses_no_move():
    walker = ponor.Walker(np.zeros((1, 200_000)), (0.5, 0.5), angle=0, radius=1 / 64)
    together(*[lambda: [walker.move(4000) for _ in range(10)]] * 4)
    assert walker.position == (160_000.5, 0.5)


def share_a_stream():
    stream, loaded = ponor.Stream(TERRAIN, 2), []

    def use(action):
        with contextlib.suppress(ValueError):  # once it is closed
            for step in itertools.count():
                action(step)

    def close():
        while len(loaded) < 40:
            threading.Event().wait(0.01)
        stream.close()

    def poll(_):
        loaded.extend(event for event in stream.poll() if event.mesh)

    actions = (
        lambda step: stream.move(step % 1000 // 10, 0),
        lambda step: setattr(stream, "distance", step // 100 % 3),
        *(poll, poll),
    )
    together(close, close, *[lambda action=action: use(action) for action in actions])
    for (cx, cz), mesh in loaded:
        assert ponor.digest(mesh) == ponor.digest(TERRAIN.mesh(16 * cx, 16 * cz, 16, 16, "greedy"))


def test_a_stream_may_be_moved_polled_and_closed_from_several_threads():
    run_apart(share_a_stream)


def test_the_viewer_refuses_any_thread_but_the_main_one():
    with pytest.raises(RuntimeError, match="main thread"):
        together(lambda: ponor.view(CAVE, frames=1))


def change_inputs_during_calls():
    chance = np.random.default_rng(0)
    grid, voxels, edges = calls.GRID, calls.VOXELS, calls.EDGES
    points, weights = calls.POINTS, calls.POINTS[:, 0].copy()
    flat = points[:, :2].copy()
    mesh, triangulation = ponor.mesh(voxels[:20]), ponor.delaunay(flat[:9000])
    uses = [
        (grid, 255, lambda: ponor.measure(grid)),
        (grid, 0, lambda: ponor.wall_distances(grid)),
        (grid, 0, lambda: ponor.region_labels(grid)),
        (grid, 1, lambda: ponor.shortest_path(grid, LEVEL.start, LEVEL.goal, 8)),
        (grid, 0, lambda: ponor.render(grid, flat[:9], 0, (320, 200))),
        (grid, 0, lambda: ponor.cast_rays(grid, flat, (1, 2))),
        (grid, 1, lambda: ponor.Walker(grid).move(300)),
        (voxels, 0, lambda: ponor.mesh(voxels, "greedy")),
        (voxels, 0, lambda: ponor.cast_rays(voxels, points, (1, 2, 3))),
        (flat, np.nan, lambda: ponor.cast_rays(grid, flat, flat)),
        (flat, np.inf, lambda: ponor.delaunay(flat[:9000])),
        (points, np.nan, lambda: ponor.noise_at(points)),
        (points, 1e300, lambda: ponor.cast_rays(voxels, points, points)),
        (points, 1e300, lambda: ponor.lidar(grid, points, 4)),
        (points, np.nan, lambda: ponor.render(grid, points[:900, :2], 0, (8, 8))),
        (weights, np.nan, lambda: ponor.mst(edges, weights)),
        (weights, -1e300, lambda: ponor.mst(edges, weights)),
        (edges, 2**31 - 1, lambda: ponor.mst(edges, weights)),
        (edges, -(2**31), lambda: ponor.mst(edges, weights)),
        (mesh.quads.view(np.uint8), 255, mesh.triangles),
        (triangulation.triangles, -(2**31), lambda: type(triangulation).edges.func(triangulation)),
    ]
    for array, value, use in uses:
        cells = array.reshape(-1)
        places = chance.integers(0, cells.size, cells.size // 50)
        states = itertools.cycle([value, cells[places]])
        original = cells.copy()
        with meanwhile(lambda cells=cells, at=places, states=states: cells.put(at, next(states))):
            for _ in range(12):
                with contextlib.suppress(ValueError, ponor.GenerationError):
                    use()
        cells[:] = original
    print("survived")


def test_an_input_that_another_thread_changes_crashes_nothing():
    assert run_apart(change_inputs_during_calls) == "survived"
