"""Fixtures for the tests and for the examples in docstrings and docs."""

import os
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from hypothesis import HealthCheck, settings
from matplotlib import pyplot

import ponor

matplotlib.use("Agg")

settings.register_profile(
    "ponor",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("ponor")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
        report.longrepr = f"skips are not allowed: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def _example_setting(request):
    """Examples see `ponor` and `np`, and write their files to a scratch folder."""
    if isinstance(request.node, pytest.DoctestItem):
        request.getfixturevalue("doctest_namespace").update(ponor=ponor, np=np)
        request.getfixturevalue("monkeypatch").chdir(request.getfixturevalue("tmp_path"))
    yield
    pyplot.close("all")


@pytest.fixture(params=ponor.info()["isas"])
def isa(request):
    """Runs a test once on each instruction set that this processor has."""
    with ponor.limit_isa(request.param):
        yield request.param


@pytest.fixture(scope="session")
def outside_data():
    """The folder of public point sets and maps, which the repository does not hold."""
    beside = Path(__file__).resolve().parent.parent / "shared" / "data"
    folder = Path(os.environ.get("PONOR_TEST_DATA", beside))
    if not folder.is_dir():
        pytest.skip(f"no outside data at {folder}; set PONOR_TEST_DATA")
    return folder
