"""What happens where a 音 meets the next sound of its word."""

# The く of 学校, which historical kana writes く and modern kana っ.
ASSIMILATED_KU = "ㇰ"

_UNVOICED = frozenset("かきくけこさしすせそたちつてとはひふへほぱぴぷぺぽ")
_K_ROW = tuple("かきくけこ")
_TO_P = dict(zip("はひふへほ", "ぱぴぷぺぽ", strict=True))
# The only readings in ち or ふ that regularly double the next consonant: 一, 八 and 十.
DOUBLING_NUMERALS = frozenset(["いち", "はち", "じふ"])


def assimilate_ku(first: str, second: str) -> str:
    """The first reading, with a final く marked if it runs into a k."""
    if first[1:].endswith("く") and first != "いく" and second.startswith(_K_ROW):  # The いく of 幾回 is a 訓.
        return first[:-1] + ASSIMILATED_KU
    return first


def join_sounds(first: str, second: str) -> tuple[str, str]:
    """Two readings as one word has them: はつ, ほう → はっ, ぽう."""
    if second[:1] not in _UNVOICED or second == "ひと":  # The 人 of 秦人 is a 訓.
        return first, second
    if first in DOUBLING_NUMERALS or (len(first) > 1 and first[-1] == "つ"):
        first = first[:-1] + "っ"
    if first.endswith(("っ", "ん")):
        second = _TO_P.get(second[0], second[0]) + second[1:]
    return assimilate_ku(first, second), second


def before_suru(kana: str, okurigana: str) -> str:
    """A single character's 音 as the stem of a サ変 verb: 発す is はっす."""
    return kana[:-1] + "っ" if len(kana) > 1 and kana[-1] == "つ" and okurigana[0] in _UNVOICED else kana
