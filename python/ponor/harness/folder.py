"""A sweep on disk: a manifest, and one Parquet file for each finished part.

Readers of Parquet folders skip names that start with _ or a dot: the manifest and any drafts.
"""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING

from ponor.base.formats import replacing
from ponor.harness.plan import Plan, library_versions
from ponor.harness.tables import parquet_metadata

if TYPE_CHECKING:
    import pyarrow as pa

_MANIFEST = "_sweep.json"


class SweepFolder:
    """Takes over a folder that is missing, empty or holds this same sweep."""

    def __init__(self, path: str | os.PathLike[str], plan: Plan) -> None:
        self.path, self._plan = Path(path).expanduser(), plan
        self._metadata = parquet_metadata(plan.experiment)
        if (self.path / _MANIFEST).exists():
            self._check_manifest()
        else:
            self._start()

    def _start(self) -> None:
        if self.path.is_file():
            raise ValueError(f"out must be a folder, but {self.path} is a file")
        self.path.mkdir(parents=True, exist_ok=True)
        if others := [file.name for file in self.path.iterdir() if not file.name.startswith(".")]:
            raise ValueError(
                f"{self.path} holds {min(others)!r} and no sweep; choose a new or empty folder"
            )
        manifest = {"sweep": self._plan.describe(), "libraries": library_versions()}
        with replacing(self.path / _MANIFEST) as file:
            file.write(json.dumps(manifest, indent=2).encode())

    def _check_manifest(self) -> None:
        manifest = self.path / _MANIFEST
        try:
            found = dict(json.loads(manifest.read_text(encoding="utf-8-sig"))["sweep"])
        except (ValueError, KeyError, TypeError):
            raise ValueError(
                f"{manifest} does not describe a sweep; choose another folder"
            ) from None
        for key, wanted in self._plan.describe().items():
            # As text, because the order of the varied fields is that of the rows.
            there, here = json.dumps(found.get(key)), json.dumps(wanted)
            if there != here:
                raise ValueError(
                    f"{self.path} holds a different sweep, with {key} {there}, not {here}; "
                    "choose another folder"
                )

    def _file(self, part: int) -> Path:
        digits = max(5, len(str(self._plan.parts)))
        return self.path / f"part-{part:0{digits}}.parquet"

    def has(self, part: int) -> bool:
        """Whether the part is there and whole. One cut short or damaged is made again."""
        import pyarrow as pa

        try:
            rows = len(self.read(part))
        except (OSError, pa.ArrowException):  # pyarrow reports most damage as an OSError
            return False
        return bool(rows == len(self._plan.rows_of(part)))

    def write(self, part: int, table: pa.Table) -> None:
        from pyarrow import parquet

        with replacing(self._file(part)) as file:
            table = table.replace_schema_metadata(self._metadata)
            parquet.write_table(table, file, write_page_checksum=True)
            file.flush()
            os.fsync(file.fileno())

    def read(self, part: int) -> pa.Table:
        from pyarrow import parquet

        with parquet.ParquetFile(self._file(part), page_checksum_verification=True) as file:
            return file.read()

    def count_errors(self) -> int:
        """How many rows are of worlds that could not be generated."""
        from pyarrow import dataset

        return int(dataset.dataset(self.path).count_rows(filter=dataset.field("error").is_valid()))
