"""Batches, sweeps and their plots."""
