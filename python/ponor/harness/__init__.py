"""Batches, sweeps and their plots."""

from ponor.harness.batch import Levels
from ponor.harness.contact_sheets import plot_contact_sheet
from ponor.harness.generation import levels
from ponor.harness.plots import plot_expressive_range, plot_trend
from ponor.harness.sweeps import sweep, write_sweep

__all__ = [
    "Levels",
    "levels",
    "plot_contact_sheet",
    "plot_expressive_range",
    "plot_trend",
    "sweep",
    "write_sweep",
]
