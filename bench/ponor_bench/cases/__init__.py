"""Each module here lists its rows of the benchmark in `CASES`, `PROBES` or both."""
