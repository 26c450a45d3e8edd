"""Scripts that measure Armillary. Run each with `python -m benchmarks.NAME`."""
