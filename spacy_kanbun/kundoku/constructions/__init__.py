"""Naming the 句法 in a marked text. The rules are in rules.toml."""

from .matcher import Construction, find_constructions
from .table import LABELS, Rule, rules

__all__ = ["LABELS", "Construction", "Rule", "find_constructions", "rules"]
