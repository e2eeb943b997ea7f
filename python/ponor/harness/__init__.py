"""Batches, sweeps and their plots."""

from ponor.harness.batch import Levels

__all__ = ["Levels"]
