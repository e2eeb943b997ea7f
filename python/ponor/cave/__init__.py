"""Cellular automata, and the infinite caves that they make."""

# This registers itself with `plot`.
from ponor.cave import plots  # noqa: F401
