from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ponor
from geometry_reference import POINT_SETS, kruskal, point_set, prim, squared_distance, whole_points
from support import same_everywhere

WEIGHT = st.floats(allow_nan=False, allow_infinity=False) | st.integers(-2, 2).map(float)
NODE = st.integers(0, 12)

WEIGHTS = {
    "signed": lambda rng, n: rng.normal(size=n),
    "equal": lambda rng, n: np.ones(n),
    "few": lambda rng, n: rng.integers(-1, 2, n) * rng.choice([-1.0, 1.0], n),
    "descending": lambda rng, n: -np.arange(n, dtype=float),
    "ulps and an outlier": lambda rng, n: np.append(1 + rng.permutation(n - 1) * 2.0**-52, -1e300),
}


@given(st.lists(st.tuples(NODE, NODE, WEIGHT), max_size=60), st.sampled_from([1, 170_000_000]))
def test_small_graphs(rows, spacing):
    edges = [(a * spacing, b * spacing) for a, b, _ in rows]
    weights = [weight for *_, weight in rows]
    assert ponor.mst(edges, weights).tolist() == kruskal(edges, weights)


@pytest.mark.parametrize("kind", WEIGHTS)
@pytest.mark.parametrize("nodes", [300, 14_000, 70_000, 2**31 - 1])
def test_large_graphs(kind, nodes):
    rng = np.random.default_rng(2)
    names = rng.integers(nodes, size=20_000)
    edges, weights = rng.choice(names, (40_000, 2)), WEIGHTS[kind](rng, 40_000)
    expected = kruskal(edges.tolist(), weights.tolist())
    for threads in 1, 7:
        assert ponor.mst(edges, weights, nodes, threads=threads).tolist() == expected


def test_weights_of_zero_and_below_are_edges():
    assert ponor.mst([(0, 1), (1, 2), (0, 2)], [0, -4, 1]).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("edges", "weights", "nodes", "message"),
    [
        ([(0, 1), (1, 3)], [1, 1], 3, r"below 3, but edges\[1, 1\] is 3"),
        ([(0, 0)], [1], 0, r"below 0, but edges\[0, 0\] is 0"),
        ([(-1, 1)], [1], None, r"at least 0 .* edges\[0, 0\] is -1"),
        ([(0, 2**40)], [1], None, r"edges\[0, 1\] is 1099511627776"),
        ([(0, 0.5)], [1], None, "edges must hold whole numbers"),
        ([(0, 1, 2)], [1], None, r"edges must have shape \(n, 2\)"),
        ([(0, 1)], [1, 2], None, "each of 1 edges, not 2"),
        ([(0, 1), (1, 2)], [1, np.nan], None, r"weights\[1\] is nan"),
        ([(0, 1)], [np.inf], None, r"weights\[0\] is inf"),
        ([(0, 1)] * 9000, [0] * 8999 + [np.nan], None, r"weights\[8999\] is nan"),
        ([(0, 1)], [1], -1, "nodes must be from 0"),
        (np.broadcast_to(0, (2**28 + 1, 2)), [], None, "the limit is 268,435,456"),
    ],
)
def test_bad_graphs(edges, weights, nodes, message):
    with pytest.raises(ValueError, match=message):
        ponor.mst(edges, weights, nodes)


def check_tree(points):
    tree, exact = ponor.euclidean_mst(points), whole_points(points)
    edges = tree.edges.tolist()
    assert edges == sorted(map(sorted, edges))
    assert len(kruskal(edges, [0] * len(edges))) == len(edges)
    squares = sorted(squared_distance(exact[a], exact[b]) for a, b in edges)
    for ours, shortest in zip(squares, prim(exact), strict=True):
        assert shortest <= ours <= shortest * (1 + Fraction(1, 10**14))
    with np.errstate(over="ignore"):
        lengths = np.hypot(*(tree.points[tree.edges[:, 0]] - tree.points[tree.edges[:, 1]]).T)
    np.testing.assert_allclose(tree.lengths, lengths, rtol=1e-15, atol=5e-324)


@pytest.mark.parametrize("name", POINT_SETS)
@pytest.mark.parametrize("count", [8, 120])
def test_hard_sets_against_prim(name, count):
    check_tree(point_set(name, count))


@given(st.lists(st.tuples(WEIGHT, WEIGHT), max_size=20))
def test_any_doubles_against_prim(points):
    check_tree(points)


def test_large_tree_is_the_tree_of_the_triangulation():
    points = point_set("clusters", 135_000)
    edges = ponor.delaunay(points).edges
    lengths = np.linalg.norm(points[edges[:, 0]] - points[edges[:, 1]], axis=1)
    expected = kruskal(edges.tolist(), lengths.tolist())
    assert ponor.mst(edges, lengths, threads=2).tolist() == expected
    assert np.array_equal(ponor.euclidean_mst(points, threads=2).edges, edges[expected])


def test_pinned_digest():
    points = np.arange(140_000).reshape(-1, 2) ** 3 % (1009, 1013)
    digest = same_everywhere(lambda n: ponor.euclidean_mst(points, threads=n))
    assert digest == "17019bbf5736cce491a15cd48efabc36"
