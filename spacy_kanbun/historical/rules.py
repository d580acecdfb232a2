"""The normaliser: ordered stages of rules that turn historical spelling into today's."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from os import PathLike
from pathlib import Path

from ..kundoku.decoding import encoding_of
from .offsets import Edit, Normalized, rewrite
from .rule_files import RuleReader
from .scopes import Draft
from .stages import Stage

SHIPPED = Path(__file__).with_name("rules.txt")


@cache
def _shipped() -> tuple[dict[str, str], list[Stage]]:
    reader = RuleReader()
    return reader.classes, reader.read(SHIPPED.read_text("utf8"), SHIPPED.name)


def _read(path: Path) -> str:
    data = path.read_bytes()
    if not (encoding := encoding_of(data)):
        raise ValueError(f"{path} is not text in UTF-8, UTF-16 or Shift_JIS. Save it as UTF-8.")
    return data.decode(encoding).removeprefix("\ufeff")


class Rules:
    """The shipped rules, with the user's ahead of them.

    sources (Sequence[tuple[str, str]]): The name and the text of each of the user's rule files.
    """

    def __init__(self, sources: Sequence[tuple[str, str]] = ()) -> None:
        self.sources = [(name, source) for name, source in sources]
        reader = RuleReader()
        classes, shipped = _shipped()
        reader.classes.update(classes)
        stages = {stage.name: stage for stage in shipped if stage.rules}
        given = [stage for name, source in self.sources for stage in reader.read(source, name) if stage.rules]
        for stage in reversed(given):
            if extended := stages.get(stage.name):
                stages[stage.name] = replace(extended, rules=stage.rules + extended.rules)
        own = [(stage, True) for stage in given if stage.name not in stages and not stage.runs_last]
        last = [(stage, True) for stage in given if stage.name not in stages and stage.runs_last]
        early = [(stage, False) for stage in stages.values() if stage.classical]
        late = [(stage, False) for stage in stages.values() if not stage.classical]
        # The user's stages run twice, so that 仮令へ → たとえ also finds 假令ヘ.
        self._passes = own + early + own + late + last

    @classmethod
    def load(cls, *user_files: str | PathLike[str]) -> "Rules":
        """The shipped rules and those in the files. Earlier files take precedence."""
        return cls([(Path(path).name, _read(Path(path))) for path in user_files])

    def apply(self, text: str, classical: bool = False) -> Normalized:
        """Normalise a text.

        classical (bool): Run only the stages that leave classical spelling and grammar alone.
        """
        origins: Sequence[int] = range(len(text) + 1)
        original = text
        edits: list[Edit] = []
        fired: list[int] = []
        # What the user's rules have matched, by original offset. No later rule changes it.
        final: set[int] = set()
        for stage, is_users in self._passes:
            if classical and not stage.classical:
                continue
            settled = {at for at, origin in enumerate(origins) if origin in final} if final else ()
            found = stage.find(Draft(text, original, origins, fired), settled)
            if not found:
                continue
            if is_users:
                final.update(origins[at] for start, end, _, _ in found for at in range(start, end))
            changes = [change for change in found if change[2] != text[change[0] : change[1]]]
            # A change inside what an earlier rule wrote for one character is an edit of that character.
            edits += [
                Edit(origins[start], max(origins[end], origins[end - 1] + 1), new, rule)
                for start, end, new, rule in changes
            ]
            if stage.is_sign_of_age and not is_users:
                fired += [origins[change[0]] for change in changes]
            text, origins = rewrite(text, origins, changes)
        edits.sort(key=lambda edit: edit.start)
        return Normalized(text, origins, edits)
