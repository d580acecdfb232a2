"""What happens where two 音 meet in a compound."""

# The く of 学校, which historical kana writes く and modern kana っ.
ASSIMILATED_KU = "ㇰ"

_UNVOICED = frozenset("かきくけこさしすせそたちつてとはひふへほぱぴぷぺぽ")
_TO_P = dict(zip("はひふへほ", "ぱぴぷぺぽ", strict=True))
# The only readings in ち or ふ that regularly double the next consonant: 一, 八 and 十.
DOUBLING_NUMERALS = frozenset(["いち", "はち", "じふ"])


def assimilate_ku(first: str, second: str) -> str:
    """The first reading, with a final く marked if it runs into a k."""
    if len(first) > 1 and first[-1] == "く" and second[:1] in ("か", "き", "く", "け", "こ"):
        return first[:-1] + ASSIMILATED_KU
    return first


def join_sounds(first: str, second: str) -> tuple[str, str]:
    """Two readings as one word has them: はつ, ほう → はっ, ぽう."""
    if second[:1] not in _UNVOICED:
        return first, second
    if first in DOUBLING_NUMERALS or (len(first) > 1 and first[-1] == "つ"):
        first = first[:-1] + "っ"
    if first.endswith(("っ", "ん")):
        second = _TO_P.get(second[0], second[0]) + second[1:]
    return assimilate_ku(first, second), second
