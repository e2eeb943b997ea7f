import os
import time

import pytest

import ponor
from support import run_python

TERRAIN = ponor.Terrain(seed=42)


def settle(stream):
    events = []
    while stream.pending:
        time.sleep(0.001)
        events += stream.poll()
    return events


def loaded(events):
    return [chunk for chunk, mesh in events if mesh is not None]


def dropped(events):
    return [chunk for chunk, mesh in events if mesh is None]


def disc(cx, cz, radius):
    reach = range(-radius, radius + 1)
    return {(cx + x, cz + z) for x in reach for z in reach if x * x + z * z <= radius * radius}


def is_mesh_of(terrain, event, method="greedy"):
    cx, cz = event.chunk
    return ponor.digest(event.mesh) == ponor.digest(terrain.mesh(16 * cx, 16 * cz, 16, 16, method))


@pytest.mark.parametrize("method", ["culled", "greedy"])
def test_chunks_arrive_once_and_nearest_first(method):
    with ponor.Stream(TERRAIN, 4, method=method) as stream:
        assert stream.pending == 0
        stream.move(-0.25, 1e9)
        events = settle(stream)
    assert sorted(loaded(events)) == sorted(disc(-1, 62_500_000, 4))
    squares = [(cx + 1) ** 2 + (cz - 62_500_000) ** 2 for cx, cz in loaded(events)]
    assert squares == sorted(squares)
    assert all(is_mesh_of(TERRAIN, event, method) for event in events)


def test_moving_loads_ahead_and_drops_behind():
    with ponor.Stream(TERRAIN, 3) as stream:
        stream.move(0, 0)
        settle(stream)
        stream.move(32, 0)
        events = settle(stream)
    assert set(dropped(events)) == disc(0, 0, 3) - disc(2, 0, 4)
    assert set(loaded(events)) == disc(2, 0, 3) - disc(0, 0, 3)


def test_pacing_over_a_border_reloads_nothing():
    with ponor.Stream(TERRAIN, 3) as stream:
        for x in 15.9, 16.1:
            stream.move(x, 0)
            settle(stream)
        stream.move(15.9, 0)
        assert settle(stream) == []


def test_the_distance_changes_in_flight():
    with ponor.Stream(TERRAIN, 2) as stream:
        stream.move(0, 0)
        settle(stream)
        stream.distance = 12  # more chunks than the queue holds
        assert set(loaded(settle(stream))) == disc(0, 0, 12) - disc(0, 0, 2)
        stream.distance = 0
        assert set(dropped(settle(stream))) == disc(0, 0, 12) - disc(0, 0, 1)


def test_no_chunk_of_an_old_recipe_arrives():
    with ponor.Stream(TERRAIN, 3) as stream:
        stream.move(0, 0)
        held = loaded(settle(stream))
        stream.terrain = TERRAIN.replace(seed=1)
        time.sleep(0.002)
        stream.terrain = TERRAIN.replace(seed=2)
        events = settle(stream)
        assert sorted(dropped(events[: len(held)])) == sorted(loaded(events)) == sorted(held)
        assert all(is_mesh_of(stream.terrain, event) for event in events[len(held) :])
        stream.terrain = TERRAIN.replace(seed=2)
        assert stream.pending == 0


@pytest.mark.parametrize("field", TERRAIN.to_dict())
def test_every_field_counts_as_a_change(field):
    value = {"seed": 1, "octaves": 1, "weights": (0.5, 0.4), "base_height": 9}.get(field, 0.125)
    with ponor.Stream(TERRAIN, 0) as stream:
        stream.move(0, 0)
        settle(stream)
        stream.terrain = TERRAIN.replace(**{field: value})
        assert stream.pending == 2


def test_closing_with_work_left():
    stream = ponor.Stream(TERRAIN, 64)
    stream.move(0, 0)
    assert stream.pending == len(disc(0, 0, 64))
    stream.close()
    stream.close()
    with pytest.raises(ValueError, match="closed"):
        list(stream.poll())


def test_bad_input_is_named_and_changes_nothing():
    with pytest.raises(TypeError, match="terrain must be a Terrain"):
        ponor.Stream(42)
    with ponor.Stream(TERRAIN, 1) as stream:
        with pytest.raises(ValueError, match="distance must be from 0 to 64, not 65"):
            stream.distance = 65
        with pytest.raises(ValueError, match="x must be finite"):
            stream.move(float("nan"), 0)
        assert (stream.distance, stream.pending) == (1, 0)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_gets_an_error_and_can_start_its_own():
    source = """
import os, ponor
def count(stream):
    stream.move(0, 0)
    chunks = {}
    while stream.pending:
        chunks.update(stream.poll())
    print(len(chunks), flush=True)
stream = ponor.Stream(ponor.Terrain(), 3)
stream.move(0, 0)
if os.fork() == 0:
    try:
        stream.move(1, 1)
    except RuntimeError:
        print("refused")
    del stream
    count(ponor.Stream(ponor.Terrain(), 1))
else:
    print(os.wait()[1])
    count(stream)
"""
    assert run_python(source).split() == ["refused", "5", "0", "29"]
