import numpy as np
import pytest

import ponor


def read(tmp_path, content):
    path = tmp_path / "points.txt"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return ponor.read_points(path)


@pytest.mark.parametrize(
    "text",
    [
        "1.5 -2\n30 0.25\n",
        "\ufeff1.5 -2\r\n\r\n30 0.25",
        "1.5\t-2\r30\t0.25\r",
        "# survey\n  +1.50   -2.  # first\n3E1 .25\n\n",
        "X,Y\n1.5, -2\n,\n30,0.25,\n",
        '"x";"y"\n"1.5";"-2"\n30;0.25\n',
    ],
)
def test_usual_spellings(tmp_path, text):
    assert read(tmp_path, text).tolist() == [[1.5, -2], [30, 0.25]]


def test_every_bit_survives(tmp_path):
    points = np.ldexp(np.random.default_rng(0).normal(size=(200, 2)), [-1050, 1000])
    np.savetxt(tmp_path / "saved.txt", points)
    assert np.array_equal(ponor.read_points(tmp_path / "saved.txt"), points)


def test_empty_file_is_refused(tmp_path):
    with pytest.raises(ValueError, match="holds no points"):
        read(tmp_path, "x y\n")


@pytest.mark.parametrize(
    "line", ["1", "1 2 3", "1,5 2,5", "1,5;2", ",1,2", "1,,2", "nan 1", "1e999 0", "y x", "1_0 2"]
)
def test_unclear_lines_are_refused(tmp_path, line):
    with pytest.raises(ValueError, match="line 2: expected two finite numbers") as caught:
        read(tmp_path, f"\n{line}\n0 0\n")
    assert repr(line) in str(caught.value)


def test_other_encodings_are_refused(tmp_path):
    with pytest.raises(ValueError, match="save it as UTF-8"):
        read(tmp_path, "1 2\n".encode("utf-16"))
