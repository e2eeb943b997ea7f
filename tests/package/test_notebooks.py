import shutil
from pathlib import Path

import nbclient
import nbformat
import pytest

ROOT = Path(__file__).resolve().parents[2]
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))


def figures(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return sum("image/png" in output.get("data", {}) for output in outputs)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_is_stored_with_its_figures_and_runs_at_a_reduced_size(
    path, tmp_path, monkeypatch
):
    notebook = nbformat.read(path, as_version=4)
    stored = figures(notebook)
    assert path.stat().st_size < 10**6

    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    (folder := tmp_path / "notebooks").mkdir()
    monkeypatch.setenv("PONOR_NOTEBOOK_SCALE", "0.01")
    monkeypatch.delenv("MPLBACKEND", raising=False)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
    assert figures(notebook) == stored > 0
