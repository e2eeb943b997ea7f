import csv
import io
import json
import math

import numpy as np
import pytest
import pytiled_parser
import trimesh
import yaml
from PIL import Image

import ponor
from ponor.cli import main

# Row 0 of a ROS picture is the top of the map, at the greatest y.
PIXELS = np.array(
    [
        [0, 0, 0, 0, 0, 0],
        [0, 254, 254, 205, 205, 0],
        [0, 254, 254, 254, 254, 0],
        [0, 254, 230, 254, 254, 0],
        [0, 254, 254, 254, 254, 0],
        [0, 254, 254, 0, 254, 0],
        [0, 0, 0, 0, 0, 0],
    ],
    np.uint8,
)


def ros_map(folder, pixels=PIXELS, **changes):
    height, width = pixels.shape
    header = f"P5\n# CREATOR: a test\n{width} {height}\n255\n"
    (folder / "office.pgm").write_bytes(header.encode() + pixels.tobytes())
    fields = {
        "image": "office.pgm",
        "resolution": "5e-1",
        "origin": "[-1.0, 10.0, 0.0]",
        "negate": 0,
        "occupied_thresh": 0.65,
        "free_thresh": 0.196,
    }
    text = "".join(f"{name}: {value}\n" for name, value in (fields | changes).items())
    (folder / "office.yaml").write_text(text)
    return ponor.load(folder / "office.yaml")


def test_ros_thresholds_negate_and_modes(tmp_path):
    level = ros_map(tmp_path)
    np.testing.assert_array_equal(level.tiles, PIXELS <= 205)
    np.testing.assert_array_equal(level.unknown, PIXELS == 205)
    assert (level.resolution, level.origin) == (0.5, (-1, 10, 0))
    assert ros_map(tmp_path, 255 - PIXELS, negate="true") == level
    np.testing.assert_array_equal(ros_map(tmp_path, free_thresh=0.05).tiles, PIXELS < 254)
    raw = np.select([PIXELS == 0, PIXELS == 205], [100, 255], 0).astype(np.uint8)
    assert ros_map(tmp_path, raw, mode="raw") == level


@pytest.mark.parametrize("by_way_of", [None, ".npz"])
def test_a_ros_map_is_saved_as_it_was_read(tmp_path, by_way_of):
    level = ros_map(tmp_path, 255 - PIXELS, negate=1, free_thresh=0.15, origin="[3, 4, 0.5]")
    if by_way_of:
        ponor.save(level, tmp_path / f"between{by_way_of}")
        level = ponor.load(tmp_path / f"between{by_way_of}")
    ponor.save(level, tmp_path / "copy: #1.yaml")
    fields = yaml.safe_load((tmp_path / "copy: #1.yaml").read_text())
    assert (fields["negate"], fields["free_thresh"], fields["origin"]) == (1, 0.15, [3, 4, 0.5])
    np.testing.assert_array_equal(Image.open(tmp_path / fields["image"]), 255 - PIXELS)


@pytest.mark.parametrize("suffix", [".npy", ".png", ".txt", ".map", ".yaml"])
def test_unknown_cells_never_turn_free(tmp_path, suffix):
    ponor.save(ros_map(tmp_path), tmp_path / f"copy{suffix}")
    np.testing.assert_array_equal(ponor.load(tmp_path / f"copy{suffix}").tiles, PIXELS <= 205)


def test_an_edited_ros_map_is_saved_with_its_edit(tmp_path):
    level = ros_map(tmp_path)
    edited = level.replace(tiles=level.tiles | (PIXELS == 230))
    ponor.save(edited, tmp_path / "edited.yaml")
    assert ponor.load(tmp_path / "edited.yaml") == edited != level


@pytest.mark.parametrize("yaw", [0, 0.7])
def test_a_scan_in_the_ros_frame_is_not_mirrored(tmp_path, yaw):
    level = ros_map(tmp_path, origin=f"[-1, 10, {yaw}]")
    # The middle of column 3, row 4 is 1.75 m right of the lower left corner and 1.25 m above it.
    place = complex(-1, 10) + complex(1.75, 1.25) * complex(math.cos(yaw), math.sin(yaw))
    pose = (place.real, place.imag, yaw)
    np.testing.assert_allclose(level.to_tiles(pose), (3.5, 4.5, 0), atol=1e-12)
    np.testing.assert_allclose(level.to_metres([(3.5, 4.5, 0)]), [pose])
    behind, right, ahead, left = 1.25, 0.25, 0.75, 1.25
    scan = ponor.ros_scan(level, pose, beams=4)
    np.testing.assert_allclose(scan, [[behind, right, ahead, left]], atol=1e-4)
    scan = ponor.ros_scan(level, pose, beams=3, fov=math.pi, max_distance=1)
    np.testing.assert_allclose(scan, [[right, ahead, math.inf]], atol=1e-4)


@pytest.mark.parametrize("name", ["arena.map", "den312d.map"])
def test_movingai_files_are_read_and_written_back(outside_data, tmp_path, name):
    original = outside_data / "maps" / name
    level, problems = ponor.load(original), ponor.load(f"{original}.scen")
    ponor.save(level, tmp_path / name)
    assert (tmp_path / name).read_text().split() == original.read_text().split()
    ponor.save(problems, tmp_path / "copy.scen")
    assert ponor.load(tmp_path / "copy.scen") == problems

    solved = ponor.Scenarios.between(level, problems.starts, problems.goals, name)
    np.testing.assert_allclose(solved.lengths, problems.lengths, rtol=1e-5)
    np.testing.assert_array_equal(solved.sizes, problems.sizes)
    np.testing.assert_array_equal(solved.buckets, problems.buckets)


def test_an_independent_parser_reads_the_tiled_map(tmp_path):
    level = ponor.Cave(seed=4).level(30, 20)
    ponor.save(level, tmp_path / "cave.tmj")
    parsed = pytiled_parser.parse_map(tmp_path / "cave.tmj")
    tiles, objects = parsed.layers
    np.testing.assert_array_equal(tiles.data, level.tiles + 1)
    places = {item.name: tuple(np.array(item.coordinates) / 16) for item in objects.tiled_objects}
    assert places == {"start": level.start, "goal": level.goal}
    tileset = parsed.tilesets[1]
    with Image.open(tmp_path / tileset.image.name) as image:
        assert image.size == (tileset.image_width, tileset.image_height)


def test_a_tiled_dungeon_has_its_rooms_doors_and_keys(tmp_path):
    kind = ponor.RoomType(name='"hall" <b>')
    layout = ponor.Dungeon(seed=2, rooms=30, locks=2, room_types=[kind]).layout()
    ponor.save(layout, tmp_path / "dungeon.tmj")
    objects = pytiled_parser.parse_map(tmp_path / "dungeon.tmj").layers[1].tiled_objects

    def boxes(class_):
        found = [item for item in objects if item.class_ == class_]
        return [tuple(np.array([*item.coordinates, *item.size]) / 16) for item in found]

    assert boxes("room") == layout.rooms[["x", "y", "width", "height"]].tolist()
    assert [box[:2] for box in boxes("door")] == layout.doors[["x", "y"]].tolist()
    assert [box[:2] for box in boxes("key")] == [lock.key for lock in layout.locks]
    assert [w * h for _, _, w, h in boxes("lock")] == [len(k.door_tiles) for k in layout.locks]
    assert objects[0].name == kind.name


def test_measure_command(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    level = ponor.Cave(seed=4).level(64, 64)
    ponor.save(level.recipe, "cave.toml")
    ponor.save(level.tiles, "=[bold].map")

    assert main(["measure", "cave.toml", "=[bold].map", "--format", "json"]) == 0
    first, second = json.loads(capsys.readouterr().out)
    assert first == {"file": "cave.toml", **ponor.measure(level)}
    assert second["path_length"] is None

    assert main(["measure", "=[bold].map", "--metrics", "regions", "--format", "CSV"]) == 0
    rows = list(csv.reader(io.StringIO(capsys.readouterr().out)))
    assert rows == [["file", "regions"], ["./=[bold].map", "1"]]

    assert main(["measure", "=[bold].map"]) == 0
    assert "=[bold].map" in capsys.readouterr().out

    assert main(["measure", "missing.png"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "missing.png" in line


def test_saving_a_ros_map_spares_a_picture_that_is_not_its_own(tmp_path):
    level = ros_map(tmp_path)
    with pytest.raises(FileExistsError, match=r"office\.pgm"):
        ponor.save([[0]], tmp_path / "office.yml")
    assert ponor.load(tmp_path / "office.yaml") == level
    ponor.save([[0]], tmp_path / "office.yaml")
    assert ponor.load(tmp_path / "office.yaml").size == (1, 1)


def test_an_unknown_tile_can_be_opened(tmp_path):
    level = ros_map(tmp_path)
    tiles = level.tiles.copy()
    tiles[1, 3] = 0
    edited = level.replace(tiles=tiles)
    np.testing.assert_array_equal(edited.tiles, tiles)
    assert np.argwhere(edited.unknown).tolist() == [[1, 4]]


def test_saved_meshes_keep_their_scale_and_place(tmp_path):
    ponor.save(ponor.mesh(ros_map(tmp_path), height=1), tmp_path / "office.ply")
    assert trimesh.load(tmp_path / "office.ply").extents.tolist() == [3, 1, 3.5]
    ponor.save(ponor.Terrain().mesh(128, -32, 16, 16), tmp_path / "tile.glb")
    assert trimesh.load(tmp_path / "tile.glb").bounds[:, ::2].tolist() == [[128, -32], [144, -16]]
