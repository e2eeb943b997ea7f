"""Metrics, regions, distances and paths."""
