"""Python's recipes give the worlds that the C scenes pin."""

import os
from pathlib import Path

import pytest

import ponor
from ponor import verification
from ponor.base.native import ffi, lib
from support import run_python

GOLDEN = verification.read_digests()
SEEDS = {"seed-0": 0, "seed-max": 2**64 - 1, "seed-text": "cave"}
SAMPLES = {
    "cave": "Cave(seed={!r}).level(64, 48)",
    "terrain": "Terrain(seed={!r}).chunk(0, 0)",
    "dungeon": "Dungeon(seed={!r}).layout().level",
}


@pytest.mark.parametrize(
    "variables",
    [
        {"PYTHONHASHSEED": "1", "OMP_NUM_THREADS": "1", "PONOR_ISA": "baseline", "LC_ALL": "C"},
        {"PYTHONHASHSEED": "2", "OMP_NUM_THREADS": "7"},
    ],
)
def test_seeds_give_pinned_worlds_in_a_fresh_process(variables):
    names = [(world, label) for world in SAMPLES for label in SEEDS]
    lines = [f"print(digest({SAMPLES[world].format(SEEDS[label])}))" for world, label in names]
    printed = run_python("\n".join(["from ponor import *", *lines]), env=os.environ | variables)
    assert printed.split() == [GOLDEN[f"{world}.{label}"] for world, label in names]
    assert len(set(printed.split())) == len(names)


@pytest.mark.parametrize(
    ("world", "sample"),
    [
        ("cave", lambda cave: cave.level(64, 48)),
        ("terrain", lambda terrain: terrain.chunk(0, 0)),
        ("dungeon", lambda dungeon: dungeon.layout().level),
    ],
)
def test_a_stored_recipe_gives_its_pinned_world(world, sample):
    recipe = ponor.load(Path(__file__).parent / "recipes" / f"{world}.toml")
    assert ponor.digest(sample(recipe)) == GOLDEN[f"{world}.seed-text"]


def plain(value):
    """A C value as Python data. A pointer named `things` has `thing_count` items."""
    if not isinstance(value, ffi.CData):
        return value
    if ffi.typeof(value).kind == "array":
        return list(map(plain, value))
    if ffi.typeof(value).kind == "pointer":
        return plain(value[0]) if value else None
    fields = {name: getattr(value, name) for name in dir(value)}
    for name in fields:
        if count := fields.get(f"{name[:-1]}_count"):
            fields[name] = fields[name][0:count]
    return {name: plain(field) for name, field in fields.items()}


@pytest.mark.parametrize(
    ("kind", "default"),
    [
        (ponor.Cave, lib.ponor_default_cave),
        (ponor.Terrain, lib.ponor_default_terrain),
        (ponor.Dungeon, lib.ponor_default_dungeon),
    ],
)
def test_the_defaults_are_the_same_in_python_and_c(kind, default):
    assert plain(kind()._definition) == plain(default()) != plain(kind(seed=1)._definition)
