"""Noise on a grid and at points, against FastNoiseLite."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

import ponor
from ponor_bench.case import Case, Trial

_SEED = 1234
_FREQUENCY = 0.07


def fastnoiselite(kind: str, seed: int, frequency: float) -> Any:
    """The peer's generator for one of Ponor's fields."""
    from pyfastnoiselite.pyfastnoiselite import FastNoiseLite, NoiseType

    noise = FastNoiseLite(seed)
    noise.frequency = frequency
    smooth = kind == "opensimplex2s"
    noise.noise_type = (
        NoiseType.NoiseType_OpenSimplex2S if smooth else NoiseType.NoiseType_OpenSimplex2
    )
    return noise


def _agree(ours: NDArray[np.float32], theirs: NDArray[np.float32]) -> bool:
    # FastNoiseLite leaves out some small terms in 3D.
    error = np.abs(ours.ravel() - theirs)
    return bool(np.median(error) < 1e-5 and error.max() < 1e-2)


def _peer(kind: str, coordinates: NDArray[Any]) -> Any:
    rows = np.ascontiguousarray(coordinates, np.float32)
    return partial(fastnoiselite(kind, _SEED, _FREQUENCY).gen_from_coords, rows)


def _grid(kind: Any, scale: float) -> Trial:
    size = (max(2, round(64 * scale ** (1 / 3))),) * 3
    out = np.empty(size, np.float32)
    return Trial(
        ours=lambda threads: ponor.noise_grid(
            (0, 0, 0), size, kind, _SEED, _FREQUENCY, out=out, threads=threads
        ),
        peer=_peer(kind, np.indices(size).reshape(3, -1)[::-1]),
        agree=_agree,
        items=out.size,
    )


def _points(kind: Any, scale: float) -> Trial:
    count = max(8, round(10**6 * scale))
    # Rounded to float32, so that both sides sample the same places.
    points = np.random.default_rng(0).uniform(-200, 200, (count, 3)).astype("f4").astype("f8")
    out = np.empty(count, np.float32)
    return Trial(
        ours=lambda threads: ponor.noise_at(
            points, kind, _SEED, _FREQUENCY, out=out, threads=threads
        ),
        peer=_peer(kind, points.T),
        agree=_agree,
        items=count,
    )


CASES = [
    Case(
        name=f"{name}-{kind}",
        title=f"{title}, {kind}",
        baseline="pyfastnoiselite",
        unit="samples",
        target=target,
        prepare=partial(prepare, kind),
    )
    for name, title, prepare, targets in [
        ("noise-grid", "noise_grid, 64³, frequency 0.07", _grid, (22, 17)),
        ("noise-at", "noise_at, 10⁶ 3D points", _points, (5, 5)),
    ]
    for kind, target in zip(("opensimplex2", "opensimplex2s"), targets, strict=True)
]
