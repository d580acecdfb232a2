"""The syntax of rule files, which docs/normalizer.md describes."""

import re
from collections.abc import Iterator
from itertools import product
from math import prod

from .scopes import SCOPES
from .stages import FUNCTIONS, Rule, Stage, character_set

FORMAT = 1
USER_STAGE = "user"
_MOST_CONTEXTS = 2000

_HEADER = re.compile(r"\[([A-Za-z][\w -]*)\]")
_SETTING = re.compile(r"(format|classical|sign of age|runs|only in)\s*:\s*(.*)")
_DEFINITION = re.compile(r"(\{[^{}]+\})\s*=\s*(.+)")
_ARROW = re.compile(r"→|->|⇒|\t+")
_CODE_POINT = r"U\+(?:10[0-9A-F]{4}|[0-9A-F]{4,5})"
_CHARACTER, _CLASS = rf"{_CODE_POINT}|\S", r"\{[^{}]+\}"
_ELEMENT = re.compile(rf"\[[^\[\]]+\]|\([^()]+\)|{_CLASS}|{_CHARACTER}")
_MEMBER = re.compile(rf"({_CHARACTER})-({_CHARACTER})|({_CLASS}|{_CHARACTER})")
_RESERVED = "[](){}|_/"


class RuleReader:
    """Reads rule files in turn. A file can use the classes that earlier files define."""

    def __init__(self) -> None:
        self.classes: dict[str, str] = {}

    def read(self, source: str, name: str) -> list[Stage]:
        """The stages of one file, led by the stage of the rules that stand before any heading."""
        stages = [Stage(USER_STAGE)]
        for number, line in enumerate(source.splitlines(), 1):
            try:
                self._read_line(line.partition("#")[0].strip(), stages)
            except ValueError as error:
                raise ValueError(f"{name}, line {number}: {error}") from None
        return stages

    def _read_line(self, line: str, stages: list[Stage]) -> None:
        if header := _HEADER.fullmatch(line):
            stages.append(Stage(header[1]))
        elif setting := _SETTING.fullmatch(line):
            _configure(stages[-1], setting[1], setting[2])
        elif definition := _DEFINITION.fullmatch(line):
            self.classes[definition[1]] = "".join(map(self._members, _ELEMENT.findall(definition[2])))
        else:
            stage = stages[-1]
            stage.rules += (self._rule(written.strip(), stage.name) for written in line.split(";") if written.strip())

    def _rule(self, written: str, stage: str) -> Rule:
        sides = [side.strip() for side in _ARROW.split(written) if side.strip()]
        if len(sides) != 2:
            raise ValueError(f"'{written}' is not a rule. Write one as 假令へ → たとえ, or with {{nothing}} to delete.")
        replacement, slash, context = (part.strip() for part in sides[1].partition("/"))
        if slash and context.count("_") != 1:
            raise ValueError(f"The context in '{written}' needs one _ where the match stands, as in / 思 _ ず.")
        if replacement not in FUNCTIONS and (not replacement or re.search(rf"[\s{re.escape(_RESERVED)}]", replacement)):
            raise ValueError(
                f"'{replacement}' is no replacement. Write text without spaces, or {', '.join(FUNCTIONS)}."
            )
        elements = _ELEMENT.findall(sides[0])
        left, _, right = context.partition("_")
        pattern = self._behind(left) + "".join(map(self._pattern, elements)) + self._ahead(right)
        name = f"{stage}: {sides[0]} → {replacement}" + (f" / {context}" if slash else "")
        is_pair = len(elements) > 1 and len(elements[0]) == len(elements[1]) == 1
        return Rule(name, self._initials(elements[0]), elements[1] if is_pair else "", pattern, _decode(replacement))

    def _initials(self, element: str) -> str:
        firsts = [choice[0] for choice in self._choices(element)]
        if any(first.startswith("[^") for first in firsts):
            raise ValueError(f"A rule cannot start with {element}. Put it in the context.")
        return "".join(dict.fromkeys("".join(map(self._members, firsts))))

    def _members(self, element: str) -> str:
        """The characters that a character, set or class stands for."""
        if element in _RESERVED or element.startswith("("):
            raise ValueError(f"'{element}' is unmatched or out of place.")
        if element.startswith("{"):
            if element not in self.classes:
                raise ValueError(f"There is no class {element}. These are defined: {', '.join(self.classes)}.")
            return self.classes[element]
        if not element.startswith("["):
            return _decode(element)
        members = "".join(
            self._members(single) if single else "".join(map(chr, range(ord(_decode(low)), ord(_decode(high)) + 1)))
            for low, high, single in _MEMBER.findall(element[1:-1].removeprefix("^"))
        )
        if not members:
            raise ValueError(f"{element} is empty.")
        return members

    def _choices(self, element: str) -> list[list[str]]:
        if not (element.startswith("(") and len(element) > 1):
            return [[element]]
        choices = [_ELEMENT.findall(choice) for choice in element[1:-1].split("|")]
        if not all(choices):
            raise ValueError(f"{element} has an empty alternative.")
        return choices

    def _pattern(self, element: str) -> str:
        if element.startswith("(") and len(element) > 1:
            return "(?:" + "|".join("".join(map(self._pattern, choice)) for choice in self._choices(element)) + ")"
        members = self._members(element)
        if len(element) == 1:
            return re.escape(members)
        return "[^" + character_set(members)[1:] if element.startswith("[^") else character_set(members)

    def _ahead(self, context: str) -> str:
        pattern = "".join(map(self._pattern, _ELEMENT.findall(context)))
        return pattern and f"(?={pattern})"

    def _behind(self, context: str) -> str:
        # Python looks behind by a fixed width, so alternatives are grouped by theirs.
        by_width: dict[int, list[str]] = {}
        for elements in self._spellings(context):
            by_width.setdefault(len(elements), []).append("".join(map(self._pattern, elements)))
        return (
            "(?:" + "|".join(f"(?<={'|'.join(group)})" for group in by_width.values()) + ")" if context.strip() else ""
        )

    def _spellings(self, context: str) -> Iterator[list[str]]:
        choices = [self._choices(element) for element in _ELEMENT.findall(context)]
        if prod(map(len, choices)) > _MOST_CONTEXTS:
            raise ValueError(f"The context '{context.strip()}' has over {_MOST_CONTEXTS} readings. Split the rule.")
        return ([element for choice in chosen for element in choice] for chosen in product(*choices))


def _configure(stage: Stage, key: str, value: str) -> None:
    allowed = {"format": [str(FORMAT)], "only in": list(SCOPES), "runs": ["first", "last"]}.get(key, ["yes", "no"])
    if value not in allowed:
        raise ValueError(f"This version knows '{key}' only as {' or '.join(map(repr, allowed))}, not '{value}'.")
    if key == "classical":
        stage.classical = value == "yes"
    elif key == "sign of age":
        stage.is_sign_of_age = value == "yes"
    elif key == "runs":
        stage.runs_last = value == "last"
    elif key == "only in":
        stage.scope = value


def _decode(text: str) -> str:
    return re.sub(_CODE_POINT, lambda match: chr(int(match[0][2:], 16)), text)
