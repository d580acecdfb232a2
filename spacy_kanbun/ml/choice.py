"""Choosing among a sentence's markings, where given kana have a say as well as given marks."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from ..kundoku.kunten import BRACKETS, CLOSERS, Character
from ..kundoku.segments import Segment
from .kana import Request, decoder_for, given_kana
from .network import Network
from .order import GIVEN_BEAM_WIDTH, Marking, Scores, best_marking, markings, tagged_marking
from .samples import characters_of, steps_of

RERANKED = 6
_OUT_OF_BRACKETS = -100.0
_LEAST_PROBABILITY = 1e-9


def _bracketed(segment: Segment, characters: Sequence[Character]) -> Iterator[tuple[int, int]]:
    """Each position inside brackets, with the last position before they close."""
    starts: list[int] = []
    for position, (index, following) in enumerate(pairwise(segment.indices)):
        if following > index + 1:
            for character in characters[index + 1 : following]:
                if character.text in CLOSERS or (character.text == '"' and starts):
                    yield from ((inside, position) for inside in range(starts.pop() if starts else 0, position + 1))
                elif character.text in BRACKETS or character.text == '"':
                    starts.append(position + 1)


def choose_marking(network: Network, segment: Segment, scores: Scores, characters: Sequence[Character]) -> Marking:
    if network.settings.marks == "tags":
        return tagged_marking(scores, characters_of(segment, characters))
    crosses = any(scores.likeliest.waits[position] > end for position, end in _bracketed(segment, characters))
    if not crosses and not any(characters[index].given for index in segment.indices):
        return best_marking(segment.keys, scores)
    return rank_markings(network, segment, scores, characters, 1)[0]


def rank_markings(
    network: Network, segment: Segment, scores: Scores, characters: Sequence[Character], count: int
) -> list[Marking]:
    """The best markings. One in which the given kana are unlikely loses: 将ヰテ is no 再読文字."""
    members = characters_of(segment, characters)
    returns = scores.returns.copy()
    for position, end in _bracketed(segment, characters):
        returns[position, end + 1 :] = _OUT_OF_BRACKETS
    scores = scores._replace(returns=returns)
    found = markings(segment.keys, scores, members, max(GIVEN_BEAM_WIDTH, 2 * count))
    if not any(member.okurigana or member.furigana for member in members):
        return list(islice(found, count))
    candidates = list(islice(found, max(count, RERANKED)))
    if len(candidates) == 1:
        return candidates
    steps = [steps_of(candidate.kinds, candidate.waits) for candidate in candidates]
    requests = [Request(segment.keys, scores.memory, order, given_kana(members, order)) for order in steps]
    rescored = []
    for candidate, request, decoded in zip(
        candidates, requests, decoder_for(network, "modern").decode(requests), strict=True
    ):
        fit = sum(math.log(max(decoded.probabilities[step], _LEAST_PROBABILITY)) for step in request.given)
        rescored.append(candidate._replace(score=candidate.score + fit))
    return sorted(rescored, key=lambda marking: -marking.score)[:count]
