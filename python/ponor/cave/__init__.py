"""Cellular automata, and the infinite caves that they make."""
