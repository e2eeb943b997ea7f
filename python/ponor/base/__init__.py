"""What every part of the library shares: calls into C, checks, recipes and Levels."""
