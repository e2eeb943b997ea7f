"""The automaton and the cave's fill, written plainly from their definitions."""

import numpy as np
from hypothesis import strategies as st

GAMMA = np.uint64(0x9E3779B97F4A7C15)


def automaton(grid, rule, steps, boundary):
    birth, survival = ([int(digit) for digit in part[1:]] for part in rule.split("/"))
    cells = (np.asarray(grid) != 0).astype(np.uint8)
    height, width = cells.shape
    for _ in range(steps):
        if boundary == "wrap":
            padded = np.pad(cells, 1, mode="wrap")
        else:
            padded = np.pad(cells, 1, constant_values=boundary == "wall")
        block = sum(padded[y : y + height, x : x + width] for y in range(3) for x in range(3))
        count = block - cells
        cells = np.where(cells, np.isin(count, survival), np.isin(count, birth)).astype(np.uint8)
    return cells


def mix(word):
    word = (word ^ word >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ word >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return word ^ word >> np.uint64(31)


def output(key, index):
    return mix(key + (index.astype(np.uint64) + np.uint64(1)) * GAMMA)


def fill(seed, chance, x, y, width, height):
    words, ys = np.arange(x // 64, (x + width) // 64 + 1), np.arange(y, y + height)
    key = output(mix(np.array([seed], np.uint64)), np.array([0]))
    streams, firsts = output(key, ys)[:, None, None], 64 * words[:, None]
    places = np.arange(64, dtype=np.uint64)
    heads = sum((output(streams, firsts + p) >> places & 1) << (6 - p) for p in range(7))
    same_head = heads[..., :, None] == heads[..., None, :]
    ranks = np.tril(same_head, -1).sum(axis=-1)
    outputs = output(streams, firsts + 7 + ranks // 2)
    tails = np.where(ranks % 2, outputs & 0xFFFFFFFF, outputs >> 32) >> 7
    numbers = (heads << 25 | tails).reshape(height, 64 * len(words))[:, x % 64 :][:, :width]
    return (numbers < int(chance * 2**32 + 0.5)).astype(np.uint8)


def natural_region(cave, x, y, width, height):
    halo = cave.steps
    start = fill(cave.seed, cave.fill, x - halo, y - halo, width + 2 * halo, height + 2 * halo)
    return automaton(start, cave.rule, halo, "open")[halo : halo + height, halo : halo + width]


def _counts(mask):
    return "".join(str(count) for count in range(9) if mask >> count & 1)


rules = st.one_of(
    st.sampled_from(["B5678/S45678", "B3/S23", "B5678/S5678"]),
    st.builds(
        lambda birth, survival: f"B{_counts(birth)}/S{_counts(survival)}",
        st.integers(0, 511),
        st.integers(0, 511),
    ),
)
