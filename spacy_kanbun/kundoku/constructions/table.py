"""Loading the table of constructions."""

import tomllib
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import Literal

LABELS = (
    *("再読文字", "否定", "二重否定", "部分否定", "全部否定", "禁止", "疑問", "反語", "詠嘆", "使役", "受身"),
    *("比較", "選択", "比況", "仮定", "限定", "累加", "抑揚", "願望", "推量", "倒置"),
    *("置き字", "返読文字", "竪点", "上下点", "甲乙点"),
)


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    """A row of rules.toml, which describes the fields."""

    label: str
    form: str
    match: list[str]
    ja: str
    en: str
    example: str
    extent: Literal["return", "nest", "clause", "ending", "question"] = "return"
    inside: bool = False
    also: bool = False
    absorbs: str = ""
    rhetorical: "Rule | None" = None


@cache
def rules() -> dict[tuple[str, str], Rule]:
    """Every rule by label and form, in order of precedence.

    The 反語 that a 疑問 turns into is listed too, with no pattern of its own.
    """
    table = {}
    for row in tomllib.loads(files(__package__).joinpath("rules.toml").read_text(encoding="utf-8"))["rule"]:
        variant = row.pop("rhetorical", None)
        rule = Rule(**row)
        if variant:
            rhetorical = replace(rule, label="反語", match=[], **variant)
            table[rhetorical.label, rhetorical.form] = rhetorical
            rule = replace(rule, rhetorical=rhetorical)
        table[rule.label, rule.form] = rule
    return table
