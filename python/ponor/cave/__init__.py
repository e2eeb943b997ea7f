"""Cellular automata, and the infinite caves that they make."""

from ponor.cave.automata import automaton
from ponor.cave.world import Cave

__all__ = ["Cave", "automaton"]
