"""Plain, exact references for triangulations and trees, and point sets that strain them."""

import math
from fractions import Fraction
from itertools import pairwise

import numpy as np


def whole_points(points):
    """The points as Python integers, all scaled by one power of two."""
    ratios = [Fraction(value) for value in np.ravel(points).tolist()]
    scale = max((ratio.denominator for ratio in ratios), default=1)
    values = [int(ratio * scale) for ratio in ratios]
    return list(zip(values[::2], values[1::2], strict=True))


def area(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def in_circle(a, b, c, d):
    """Whether d is in the circle, once the last of the four points is lifted a little."""
    cofactors = {a: area(b, c, d), b: -area(a, c, d), c: area(a, b, d), d: -area(a, b, c)}
    determinant = sum((x * x + y * y) * cofactor for (x, y), cofactor in cofactors.items())
    return (determinant or cofactors[max(cofactors)]) > 0


def pairs(rows):
    return [tuple(row) for row in rows.tolist()]


def _check_chain(exact, kept, result):
    line = sorted(kept, key=exact.__getitem__)
    assert all(area(exact[line[0]], exact[line[-1]], exact[i]) == 0 for i in line)
    assert result.hull.tolist() == min(line, line[::-1])
    return list(pairwise(line))


def _check_triangles(exact, kept, result):
    triangles = pairs(result.triangles)
    assert triangles == sorted(triangles)
    sides = {}
    for row, (a, b, c) in enumerate(triangles):
        assert a < min(b, c)
        assert area(exact[a], exact[b], exact[c]) > 0
        sides.update({(b, c): (row, a), (c, a): (row, b), (a, b): (row, c)})
    assert len(sides) == 3 * len(triangles)
    assert {a for a, _ in sides} == set(kept)

    neighbors = result.neighbors.tolist()
    for (a, b), (row, apex) in sides.items():
        other_row, other_apex = sides.get((b, a), (-1, None))
        assert neighbors[row][triangles[row].index(apex)] == other_row
        if other_row > row:
            assert not in_circle(exact[a], exact[b], exact[apex], exact[other_apex])

    # Positive triangles inside one convex loop tile it, and then local tests prove empty circles.
    hull = result.hull.tolist()
    rim = list(zip(hull, hull[1:] + hull[:1], strict=True))
    assert hull[0] == min(hull)
    assert sorted(rim) == sorted((a, b) for a, b in sides if (b, a) not in sides)
    corners = [(exact[hull[i - 2]], exact[hull[i - 1]], exact[hull[i]]) for i in range(len(hull))]
    assert all(area(*corner) >= 0 for corner in corners)
    assert sum(a < b > c for a, b, c in corners) == 1
    return sides


def check_triangulation(points, result):
    """Prove in exact arithmetic that `result` is the one right answer."""
    exact = whole_points(points)
    first = {}
    for index, point in enumerate(exact):
        first.setdefault(point, index)
    assert pairs(result.duplicates) == [(i, first[p]) for i, p in enumerate(exact) if first[p] != i]
    check = _check_triangles if len(result.triangles) else _check_chain
    edges = check(exact, list(first.values()), result)
    assert pairs(result.edges) == sorted({(min(edge), max(edge)) for edge in edges})


def kruskal(edges, weights):
    """The indices of the forest's edges, by merging sets of nodes."""
    trees, chosen = {}, []
    for index in sorted(range(len(edges)), key=weights.__getitem__):
        small, large = sorted((trees.setdefault(node, [node]) for node in edges[index]), key=len)
        if small is not large:
            large += small
            trees.update(dict.fromkeys(small, large))
            chosen.append(index)
    return sorted(chosen)


def squared_distance(a, b):
    return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2


def prim(exact):
    """The squared lengths of the shortest tree's edges, sorted, from all pairs of points."""
    reach = {i: squared_distance(exact[0], exact[i]) for i in range(1, len(exact))}
    lengths = []
    while reach:
        nearest = min(reach, key=reach.get)
        lengths.append(reach.pop(nearest))
        reach = {i: min(d, squared_distance(exact[nearest], exact[i])) for i, d in reach.items()}
    return sorted(lengths)


def _grid(count):
    side = math.isqrt(count)
    return np.indices((side, side)).reshape(2, -1).T.astype(float)


def _circle(count):
    angles = np.arange(count) * (2 * np.pi / count)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _line(count, x, y):
    return np.arange(count)[:, None] * np.array([x, y], float)


def _any_size(rng, count, low, high):
    return np.ldexp(rng.uniform(-1, 1, (count, 2)), rng.integers(low, high, (count, 2)))


_TURN = np.array([[math.sqrt(3), 1], [-1, math.sqrt(3)]]) / 2

POINT_SETS = {
    "uniform": lambda rng, n: rng.random((n, 2)),
    "sorted": lambda rng, n: np.sort(rng.random(n) + 1j * rng.random(n)).view(float).reshape(n, 2),
    "grid": lambda rng, n: _grid(n),
    "grid of tenths": lambda rng, n: rng.permutation(_grid(n)) * 0.1,
    "grid turned by 30 degrees": lambda rng, n: _grid(n) @ _TURN,
    "grid turned by 45 degrees": lambda rng, n: _grid(n) @ [[1, 1], [-1, 1]],
    "grid of single ulps": lambda rng, n: 1 + _grid(n) * 2.0**-52,
    "small box far away": lambda rng, n: rng.random((n, 2)) * 10 + (5e5, 5e6),
    "clusters": lambda rng, n: (
        rng.random((20, 2))[rng.integers(20, size=n)] + rng.normal(0, 1e-3, (n, 2))
    ),
    "outlier": lambda rng, n: np.vstack([rng.random((n - 1, 2)), (1e30, -1e30)]),
    "duplicates": lambda rng, n: rng.integers(-6, 6, (n, 2)) * rng.choice([-1.0, 1.0], (n, 2)),
    "one place": lambda rng, n: np.full((n, 2), 0.3),
    "circle": lambda rng, n: _circle(n),
    "circle and centre": lambda rng, n: np.vstack([_circle(n - 1), (0, 0)]),
    "parabola": lambda rng, n: _line(n, 1, 1) ** (1, 2),
    "line": lambda rng, n: rng.permutation(_line(n, 3, -7)),
    "upright line": lambda rng, n: rng.permutation(_line(n, 0, 0.1)),
    "rounded line": lambda rng, n: _line(n, 0.1, 0.3),
    "line and a point": lambda rng, n: np.vstack([_line(n - 1, 1, 0), (n / 3, n)]),
    "two lines": lambda rng, n: np.vstack([_line(n // 2, 1, 0), _line(n // 2, 1, 0) + n / 3]),
    "ladder": lambda rng, n: np.indices((n // 2, 2)).reshape(2, -1).T * (1, 1e-3),
    "rings": lambda rng, n: np.vstack([_circle(n // 2), _circle(n // 2) * 2]),
    "cross": lambda rng, n: np.vstack([_line(n // 2, 1, 0), _line(n // 2, 0, 1) - (-n / 5, n / 4)]),
    "thin strip": lambda rng, n: rng.random((n, 2)) * (1, 1e-9),
    "huge": lambda rng, n: rng.uniform(-1, 1, (n, 2)) * np.finfo(float).max,
    "denormal": lambda rng, n: rng.integers(-n, n, (n, 2)) * 5e-324,
    "wide range": lambda rng, n: _any_size(rng, n, -60, 60),
    "full range": lambda rng, n: _any_size(rng, n, -1074, 1024),
    "both extremes": lambda rng, n: np.vstack([_grid(n // 2) * 5e-324, _circle(n // 2) * 1.7e308]),
}


def point_set(name, count, seed=0):
    return POINT_SETS[name](np.random.default_rng(seed), count)
