"""Scoring a pipeline, or an outside system, on the published test sets and on files like them."""
