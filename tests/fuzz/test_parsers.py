"""Runs the fuzzer's targets on seeded mutations. PONOR_TEST_MUTATIONS sets how many."""

import os
import random
import re
import zipfile

import numpy as np
import pytest

import ponor
from fuzz.parsers import accepts, parsers

MUTATIONS = int(os.environ.get("PONOR_TEST_MUTATIONS", "50"))
WORDS = [
    *b"0 -1 1e999 1e-999 nan inf true null [] {} [[1]] [1,[2]] '' \"\" 1979-05-27 , : \n".split(
        b" "
    ),
    *(b"9" * 20, b"9" * 400, b"9" * 5000, b"[" * 2000, b"a" * 300, b"\0", b"\xff", b"\\ud800"),
    *("²".encode(), b"__class__", b"replace", b"self", b"&a [*a]", b"{? [a] : b}"),
]


def mutate(data, chance):
    """`data` with one token, or some bytes, changed."""
    spans = [found.span() for found in re.finditer(rb"[\w.]+|\[[^\[\]]*\]|\"\w+\"", data)]
    if spans and chance.random() < 0.6:
        first, end = chance.choice(spans)
        other = data[slice(*chance.choice(spans))]
        return data[:first] + chance.choice([other, *WORDS]) + data[end:]
    first, count = chance.randrange(len(data) + 1), chance.choice([0, 1, 1, 1, 4, len(data)])
    return data[:first] + chance.randbytes(chance.choice([count, 0, 1])) + data[first + count :]


def test_samples_are_accepted(tmp_path):
    for name, parser in parsers(tmp_path).items():
        assert all(accepts(parser, sample, tmp_path) for sample in parser.samples), name


def test_mutations_are_accepted_or_refused(tmp_path):
    findings = {}
    for name, parser in parsers(tmp_path).items():
        chance = random.Random(name)
        for _ in range(MUTATIONS):
            data = chance.choice(parser.samples)
            for _ in range(chance.choice([1, 1, 2, 3])):
                data = mutate(data, chance)
            try:
                accepts(parser, data, tmp_path)
            except Exception as error:
                findings.setdefault((name, type(error)), f"{error!s:.200}: {data!r:.500}")
    assert not findings, "\n".join(f"{key}: {text}" for key, text in findings.items())


FINDINGS = {
    "an endless step": ("cave sweep", b"9\n\n\nfill=0.4:0.6:inf"),
    "deep nesting": ("cave options", b"fill=" + b"[" * 2000),
    "a long image name": (
        ".yaml",
        b"{image: %s, resolution: 1, origin: [0, 0, 0], negate: 0, occupied_thresh: 1, "
        b"free_thresh: 0}" % (b"a" * 300),
    ),
}


@pytest.mark.parametrize(("name", "data"), FINDINGS.values(), ids=FINDINGS)
def test_past_findings_are_refused(name, data, tmp_path):
    assert not accepts(parsers(tmp_path)[name], data, tmp_path)


def test_an_archive_with_a_foreign_compression_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "map.npz", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("tiles.npy", b"")
    with pytest.raises(ValueError, match="compression"):
        ponor.load(tmp_path / "map.npz")


@pytest.mark.parametrize("kept", ["grass", np.zeros((1, 2)), np.zeros((1, 2), np.uint8)])
@pytest.mark.parametrize("suffix", [".map", ".yaml"])
def test_a_source_that_no_file_gave_is_ignored(kept, suffix, tmp_path):
    ponor.save(
        ponor.Level([[0, 1]], source={"terrain": kept, "pixels": kept}),
        path := tmp_path / f"a{suffix}",
    )
    assert ponor.load(path).tiles.tolist() == [[0, 1]]
