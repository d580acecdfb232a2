"""Tuning the interpreter for a long run."""

import gc
import sys


def collect_garbage_rarely() -> None:
    """Reading makes many small objects and no cycles; without this a quarter of its time goes on collecting."""
    gc.freeze()
    gc.set_threshold(3_000_000)
    # The network's threads need the interpreter between batches, and should not wait long for it.
    sys.setswitchinterval(0.0003)
