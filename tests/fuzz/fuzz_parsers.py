"""Fuzz the parsers with atheris. Usage: fuzz_parsers.py CORPUS [libFuzzer's options]

The first byte of an input picks the parser.
"""

import gc
import sys
import tempfile
from pathlib import Path
from types import FunctionType


def main(corpus, folder):
    import atheris
    from parsers import accepts, parsers

    # Atheris's import hook misses an editable install.
    for thing in gc.get_objects():
        if type(thing) is FunctionType and str(thing.__module__).startswith("ponor"):
            atheris.instrument_func(thing)

    choices = list(parsers(folder).values())
    corpus.mkdir(parents=True, exist_ok=True)
    for number, parser in enumerate(choices):
        for index, sample in enumerate(parser.samples):
            (corpus / f"sample-{number}-{index}").write_bytes(bytes([number]) + sample)

    def try_one(data):
        if data:
            accepts(choices[data[0] % len(choices)], data[1:], folder)

    atheris.Setup(sys.argv, try_one)
    atheris.Fuzz()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
