"""The benchmark suite: each kernel beside its fastest peer."""
