import math

import numpy as np
import pytest
from PIL import Image

import ponor
from ponor.cli import main
from support import same_everywhere

CAVE = ponor.Cave(seed=5, fill=0.45)
EMPTY = ponor.Cave(fill=0, steps=0, connect=False)


@pytest.mark.parametrize("offset", [0, -(2**15), 2**24, -(2**31), 2**35])
def test_rays_in_a_cave_equal_rays_in_its_tiles(offset):
    rng = np.random.default_rng(0)
    corner = np.array([offset - 150, -offset - 150])
    tiles = CAVE.region(*corner, 300, 300)
    origins = rng.integers(100 * 2**16, 200 * 2**16, (4000, 2)) / 2**16
    origins[:1000] = origins[:1000].round()
    directions = rng.normal(size=(4000, 2))
    directions[:2000] = np.sign(directions[:2000])
    endless = ponor.cast_rays(CAVE, origins + corner, directions, 99)
    finite = ponor.cast_rays(tiles, origins, directions, 99)
    assert 0.5 < (finite.distance > 0).mean() < 0.9
    assert np.array_equal(endless.distance, finite.distance)
    assert np.array_equal(endless.side, finite.side)
    assert np.array_equal(endless.cell[endless.hit] - corner, finite.cell[finite.hit])

    poses = np.column_stack([origins, directions[:, 0]])[980:1020]
    scans = ponor.lidar(CAVE, poses + np.append(corner, 0), max_distance=99)
    assert np.array_equal(scans, ponor.lidar(tiles, poses, max_distance=99))


@pytest.mark.parametrize("reach", [0, 9, 40, 200])
@pytest.mark.parametrize("offset", [-1024, 2**36 - 640])
def test_crowded_rays_may_leave_the_area_that_they_share(offset, reach):
    rng, cave = np.random.default_rng(reach), EMPTY.replace(fill=0.01)
    tiles = cave.region(offset, offset, 640, 640)
    origins = rng.integers(256 * 2**16, 384 * 2**16, (9000, 2)) / 2**16
    origins[1::8] += rng.integers(-50, 50, (1125, 2))  # the area is judged from every second one
    directions = rng.normal(size=origins.shape)
    endless = ponor.cast_rays(cave, origins + offset, directions, reach)
    finite = ponor.cast_rays(tiles, origins, directions, reach)
    assert np.array_equal(endless.distance, finite.distance)
    assert np.array_equal(endless.side, finite.side)
    assert np.array_equal(endless.cell[endless.hit] - offset, finite.cell[finite.hit])

    poses = np.column_stack([origins, directions[:, 0]])[:80:2]
    scans = ponor.lidar(cave, np.add(poses, (offset, offset, 0)), max_distance=reach)
    assert np.array_equal(scans, ponor.lidar(tiles, poses, max_distance=reach))


def test_poses_may_lie_far_apart():
    poses = np.random.default_rng(1).uniform(-1, 1, (30, 3)) * (2**36 - 300, 2**36 - 300, 3)
    same_everywhere(lambda threads: ponor.lidar(CAVE, poses, 400, threads=threads))
    singly = np.vstack([ponor.lidar(CAVE, pose, 400) for pose in poses])
    assert np.array_equal(ponor.lidar(CAVE, poses, 400), singly)


def test_more_blocks_than_a_reader_keeps():
    noise = ponor.Cave(steps=0, connect=False)
    origins = np.column_stack([np.arange(9000) % 4500 * 64 + 0.5, np.full(9000, 0.5)])
    rays = ponor.cast_rays(noise, origins, (1, 0), 60, threads=1)
    assert ponor.digest(rays) == ponor.digest(
        ponor.cast_rays(noise.region(0, 0, 4500 * 64, 1), origins, (1, 0), 60)
    )


def test_rays_in_a_cave_are_256_tiles_long_by_default():
    sparse = EMPTY.replace(fill=0.002)
    default = ponor.lidar(sparse, (0.5, 0.5, 0), 2000)
    longer = ponor.lidar(sparse, (0.5, 0.5, 0), 2000, max_distance=400)
    assert 256 < longer[np.isfinite(longer)].max() <= 400
    assert np.array_equal(default, np.where(longer <= 256, longer, np.inf))


def test_rays_end_at_the_edge_of_the_world():
    for corner in (2**36 + 0.5, -(2**36)):
        assert np.isinf(ponor.lidar(EMPTY, (corner, corner, 0))).all()


def test_an_endless_ray_is_refused():
    with pytest.raises(ValueError, match="max_distance must be finite"):
        ponor.cast_rays(CAVE, (0, 0), (1, 0), math.inf)


@pytest.mark.parametrize("world", [CAVE, CAVE.level(40, 30), CAVE.region(0, 0, 40, 30)])
def test_a_plot_draws_each_ray_to_its_end(world):
    origin = ponor.Walker(world).position
    angles = np.linspace(0, math.tau, 50)
    rays = ponor.cast_rays(world, origin, np.column_stack([np.cos(angles), np.sin(angles)]), 12)
    ax = ponor.plot(rays)
    lengths = [math.dist(*segment) for segment in ax.collections[0].get_segments()]
    assert lengths == pytest.approx(np.minimum(rays.distance, 12))
    left, right, bottom, top = ax.images[0].get_extent()
    assert left < origin[0] < right
    assert top < origin[1] < bottom


def test_the_command_writes_a_map(tmp_path):
    out = tmp_path / "map.PNG"
    options = ["--seed", "5", "--fill", "0.45", "--size", "128x64", "--at", "-9,70"]
    assert main(["cave", *options, "--out", str(out)]) == 0
    dark = np.asarray(Image.open(out))[::8, ::8, 0] < 128
    assert np.array_equal(dark, CAVE.region(-9, 70, 128, 64))


def test_the_command_marks_a_levels_ends(tmp_path):
    assert main(["cave", "--level", "--size", "64x32", "--out", str(tmp_path / "a.png")]) == 0
    pixels = np.asarray(Image.open(tmp_path / "a.png"))[::16, ::16]
    level = ponor.Cave().level(64, 32)
    assert ponor.load(tmp_path / "a.png") == level
    assert pixels[level.start[::-1]].argmax() == 1
    assert pixels[level.goal[::-1]].argmax() == 0


def test_the_command_writes_the_view_that_render_gives(tmp_path):
    options = ["--view", "--size", "80x45", "--at", "9.5,-3", "--angle", "1.5", "--fov", "1"]
    assert main(["cave", *options, "--out", str(tmp_path / "a.png")]) == 0
    position = ponor.Walker(ponor.Cave(), (9.5, -3)).position
    expected = ponor.render(ponor.Cave(), position, 1.5, (80, 45), 1)
    assert np.array_equal(Image.open(tmp_path / "a.png"), expected)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--fill", "1.5"], "fill must be from 0 to 1"),
        (["--size", "-4x4"], "--size must be at least 1x1"),
        (["--view", "--at", "1e12,0"], "past the world's edge"),
        (["--view", "--at", "here"], "--at needs 2 numbers"),
        (["--angle", "10"], "need --view"),
        (["--view", "--out", "cave.map"], "must name a .png"),
        (["--out", "cave.jpg"], "cannot save"),
    ],
)
def test_the_command_reports_mistakes_in_one_line(options, message, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["cave", *options]) == 1
    error = capsys.readouterr().err
    assert message in error
    assert error.count("\n") == 1
    assert not list(tmp_path.iterdir())
