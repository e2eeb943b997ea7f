import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import ponor
from support import same_everywhere

CAVE = ponor.Cave(seed=3)
TILES = CAVE.region(0, 0, 256, 256)
PRIMARIES = ponor.Textures(wall=(255, 0, 0), floor=(0, 255, 0), ceiling=(0, 0, 255))
RAMP = np.arange(0, 256, 4)


def room(side):
    return np.pad(np.zeros((side, side), np.uint8), 1, constant_values=1)


def column_directions(angle, width, fov):
    across = (2 * np.arange(width) + 1 - width) / width * math.tan(fov / 2)
    cos, sin = math.cos(angle), math.sin(angle)
    return np.column_stack([cos - sin * across, sin + cos * across])


def open_poses(count, seed=0):
    rng = np.random.default_rng(seed)
    tiles = rng.choice(np.argwhere(TILES[96:160, 96:160] == 0)[:, ::-1], count) + 96
    return tiles + rng.integers(0, 2**16, (count, 2)) / 2**16, rng.uniform(-7, 7, count)


@given(st.integers(0, 2**32), st.sampled_from([0, 0.002, 0.02, 0.3]), st.floats(0.2, 2.8))
def test_depths_equal_a_ray_for_every_column(seed, density, fov):
    rng = np.random.default_rng(seed)
    grid = rng.random((90, 90)) < density
    position, angle = rng.uniform(-10, 100, 2), rng.uniform(-7, 7)
    _, depths = ponor.render(grid, position, angle, (701, 1), fov, depth=True, max_distance=40)
    directions = column_directions(angle, 701, fov)
    expected = ponor.cast_rays(grid, position, directions).distance / np.hypot(*directions.T)
    expected[expected > 40] = np.inf
    # The two round directions differently, so one column may pass a corner on the other side.
    assert np.count_nonzero(~np.isclose(depths, expected, rtol=1e-3, atol=1e-4)) <= 1


def traced_picture(grid, position, angle, size, fov, height):
    """For each pixel, in floats: the surface, and where in its texture the pixel looks."""
    directions = column_directions(angle, size[0], fov)
    rays = ponor.cast_rays(grid, position, directions)
    depths = rays.distance / np.hypot(*directions.T)
    slope = (2 * np.arange(size[1])[:, None] + 1 - size[1]) / size[0] * math.tan(fov / 2)
    wall = np.abs(slope * depths) <= height / 2
    reach = np.where(wall, depths, height / 2 / np.abs(slope))
    x, y = (position[axis] + reach * directions[:, axis] for axis in (0, 1))
    along = np.where(rays.side, -x * np.sign(directions[:, 1]), y * np.sign(directions[:, 0]))
    u = np.where(wall, along, x) / height % 1
    v = np.where(wall, 0.5 + slope * depths / height, y / height % 1)
    return np.where(wall, 0, np.where(slope > 0, 1, 2)), u, v


@pytest.mark.parametrize("textured", [False, True])
@pytest.mark.parametrize("height", [1, 2, 4])
def test_walls_floor_and_ceiling_lie_where_perspective_puts_them(textured, height, isa):
    for position, angle in zip(*open_poses(4), strict=True):
        options = {"textures": PRIMARIES, "wall_height": height, "max_distance": 1000}
        pixels = ponor.render(TILES, position, angle, (203, 120), 1.2, textured, **options)
        surface, _, _ = traced_picture(TILES, position, angle, (203, 120), 1.2, height)
        assert np.count_nonzero(pixels[..., :3].argmax(axis=2) != surface) <= 4
        assert (pixels[..., 3] == 255).all()


@pytest.mark.parametrize("angle", [0.3, 1.9, 3.5, 5.2])
@pytest.mark.parametrize("height", [1, 2, 4])
def test_images_are_upright_unmirrored_and_fixed_to_the_world(angle, height, isa):
    ramps = np.dstack([*np.meshgrid(RAMP, RAMP), np.full((64, 64), 255)])
    grid, position, size = room(5 * height), (3.3 * height, 2.8 * height), (400, 400)
    textures = ponor.Textures(ramps, ramps, ramps)
    pixels = ponor.render(grid, position, angle, size, 1.2, textures=textures, wall_height=height)
    _, u, v = traced_picture(grid, position, angle, size, 1.2, height)
    for channel, expected in enumerate((u, v)):
        shown = pixels[..., channel] / pixels[..., 2]
        assert np.abs((shown - expected + 0.5) % 1 - 0.5).max() < 0.05


@pytest.mark.parametrize("quarter", range(4))
def test_a_flat_wall_seen_square_on_has_columns_of_one_height(quarter):
    angle = quarter * math.pi / 2
    position = (21 + 14.7 * math.cos(angle), 21 + 14.7 * math.sin(angle))
    pixels, depths = ponor.render(room(40), position, angle, textured=False, depth=True)
    assert (pixels == pixels[:, :1]).all()
    assert np.unique(depths) == pytest.approx([5.3], abs=1e-4)


def test_walls_are_shaded_by_side_and_distance():
    def middle(position, angle):
        return ponor.render(room(40), position, angle, (9, 9), textures=PRIMARIES)[4, 4, 0]

    assert middle((38, 20), 0) > middle((20, 38), math.pi / 2) > 0
    assert middle((38, 20), 0) > middle((30, 20), 0) > middle((20, 20), 0) > 0


def test_inside_a_wall_all_is_dark():
    pixels, depths = ponor.render([[1]], (0.5, 0.5), 1, (20, 9), depth=True)
    assert (pixels == (0, 0, 0, 255)).all()
    assert not depths.any()


@pytest.mark.parametrize("textured", [False, True])
@pytest.mark.parametrize("size", [(1, 1), (3, 2), (15, 7), (17, 5), (64, 64), (1001, 601)])
def test_the_same_bytes_everywhere(size, textured):
    poses = open_poses(1 if size[0] > 64 else 90)
    same_everywhere(
        lambda threads: ponor.render(TILES, *poses, size, 1.4, textured, threads=threads)
    )


def test_frames_are_pinned():
    frames = [ponor.render(room(9), (2.3, 4.9), 0.7, (160, 90), textured=t) for t in (False, True)]
    assert [ponor.digest(frame) for frame in frames] == [
        "5a656f1d9223359eb092d78c82e6f7e5",
        "28b0314b1550def2e8acb5951cab519d",
    ]


def test_a_batch_equals_single_views():
    positions, angles = open_poses(40)
    pixels, depths = ponor.render(CAVE, positions, angles, (33, 24), depth=True)
    assert (pixels.shape, depths.shape) == ((40, 24, 33, 4), (40, 33))
    for i in range(40):
        single = ponor.render(TILES, tuple(positions[i]), angles[i], (33, 24), depth=True)
        assert np.array_equal(pixels[i], single[0])
        assert np.array_equal(depths[i], single[1])


def test_shapes_follow_the_poses():
    assert ponor.render(TILES, [5, 5], [0, 1, 2], (4, 3)).shape == (3, 3, 4, 4)
    assert ponor.render(TILES, [(5, 5)], 0, (4, 3)).shape == (1, 3, 4, 4)
    assert ponor.render(TILES, np.array([5, 5]), np.float32(0), (4, 3)).shape == (3, 4, 4)
    assert ponor.render(TILES, [], [], (4, 3)).shape == (0, 3, 4, 4)


@pytest.mark.parametrize("offset", [2**15, -(2**24), 2**31, 2**35])
def test_far_views_equal_the_same_tiles_near_the_origin(offset):
    walker = ponor.Walker(CAVE, (offset + 128.3, -offset + 128.6))
    x, y = walker.position
    near = ponor.render(
        CAVE.region(offset, -offset, 256, 256), (x - offset, y + offset), walker.angle, (200, 100)
    )
    assert np.array_equal(ponor.render(CAVE, (x, y), walker.angle, (200, 100)), near)


@pytest.mark.parametrize("textured", [False, True])
def test_out_may_start_at_any_address(textured, isa):
    expected = ponor.render(room(9), (3, 4), 1, (37, 6), textured=textured)
    for shift in range(0, 70, 3):
        memory = np.full(expected.size + 160, 7, np.uint8)
        out = memory[shift : shift + expected.size].reshape(expected.shape)
        assert ponor.render(room(9), (3, 4), 1, (37, 6), textured=textured, out=out) is out
        assert np.array_equal(out, expected)
        out[:] = 7
        assert (memory == 7).all()


def test_an_image_may_come_in_any_usual_form(tmp_path):
    grey = np.random.default_rng(0).integers(0, 256, (20, 30), np.uint8)
    Image.fromarray(grey).convert("P").save(tmp_path / "palette.png")
    Image.fromarray(grey * np.uint16(257)).save(tmp_path / "deep.png")
    forms = [
        grey,
        grey / 255,
        grey.tolist(),
        np.dstack([grey] * 3),
        np.dstack([grey] * 4).astype(np.int64),
        np.asfortranarray(grey),
        Image.fromarray(grey),
        tmp_path / "palette.png",
        str(tmp_path / "deep.png"),
    ]
    textures = [ponor.Textures(wall=form) for form in forms]
    textures.append(pickle.loads(pickle.dumps(textures[0])))
    frames = {
        ponor.digest(ponor.render(room(3), (2, 2), 1, (50, 40), textures=t)) for t in textures
    }
    assert len(frames) == 1


def test_flat_colours_are_the_means_of_the_images():
    checks = np.array([[0, 200], [200, 0]]).repeat(50, axis=0).repeat(30, axis=1)
    frames = [
        ponor.render(
            room(3), (2, 2), 1, (50, 40), textured=False, textures=ponor.Textures(*[i] * 3)
        )
        for i in (checks, (100, 100, 100))
    ]
    assert np.array_equal(*frames)


@pytest.mark.parametrize(
    ("image", "message"),
    [
        (np.zeros((4, 4, 2)), r"wall must have shape .* not \(4, 4, 2\)"),
        (np.zeros((0, 4, 3)), "1 to 4096 pixels"),
        (np.full((2, 2, 3), 200.0), "floats from 0 to 1"),
        ((0, 300, 0), "is 300"),
        (np.full((2, 2), np.nan), "is nan"),
    ],
)
def test_bad_images_are_named(image, message):
    with pytest.raises(ValueError, match=message):
        ponor.Textures(wall=image)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"size": (-4, 3)}, ValueError, "width must be from 1 to 16384, not -4"),
        ({"size": 64}, TypeError, "size must have 2 items"),
        ({"fov": 75}, ValueError, "fov in radians must be from 0.01 to 3, not 75"),
        ({"position": (2.0**37, 0)}, ValueError, "past the world's edge"),
        ({"angle": math.nan}, ValueError, "must be finite"),
        ({"position": [(1, 1)] * 2, "angle": [0] * 3}, ValueError, "not 2 and 3"),
        ({"wall_height": 3}, ValueError, "wall_height must be one of 1, 2, 4"),
        ({"textures": np.zeros((2, 2))}, TypeError, "ponor.Textures"),
        ({"world": ponor.Terrain()}, TypeError, "not a Terrain"),
    ],
)
def test_bad_arguments_are_named(options, error, message):
    with pytest.raises(error, match=message):
        ponor.render(**{"world": CAVE, "position": (1, 1), "angle": 0, "size": (4, 3)} | options)
