"""Tuning the garbage collector for a long run."""

import gc


def collect_garbage_rarely() -> None:
    """Reading makes many small objects and no cycles; without this a quarter of its time goes on collecting."""
    gc.freeze()
    gc.set_threshold(200_000)
