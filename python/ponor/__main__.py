"""`python -m ponor` is the `ponor` command."""

import sys

from ponor.cli import main

if __name__ == "__main__":
    sys.exit(main())
