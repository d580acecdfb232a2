"""TEI, after the TEI-EAJ guideline for Japanese classics: `ruby`, `add` for okurigana, `metamark` for marks."""

from ..losses import NO_NESTED_RUBY
from ..notation import Notation
from .reader import read
from .writer import write

NOTATION = Notation(read, write, NO_NESTED_RUBY, by_line=False, is_edition=False)
