"""Several networks reading as one. Their errors differ, so together they label better than any alone."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..kundoku.styles import Style
from ..ml.kana import KanaDecoder, Request
from ..ml.network import Network
from ..ml.order import Scores, scores_of

# The other networks list this many times more labels than the first, to find the first's among them.
_WIDER = 3


def average_scores(keys: str, parts: Sequence[Scores]) -> Scores:
    """One sentence's scores from several networks, with their memories side by side."""
    kinds, returns = (
        np.mean(arrays, axis=0)[None] for arrays in zip(*((p.kinds, p.returns) for p in parts), strict=True)
    )
    return scores_of([keys], kinds, returns, np.concatenate([part.memory for part in parts], axis=-1)[None])[0]


class EnsembleDecoder(KanaDecoder):
    """Chooses among the first network's candidates, by the mean of all the networks' scores."""

    def __init__(self, networks: Sequence[Network], style: Style) -> None:
        super().__init__(networks[0], style)
        self.members = [KanaDecoder(network, style) for network in networks]
        self.bounds = np.cumsum([0, *(network.settings.head_width for network in networks)])
        rows = self.inventory.labels
        self.own_rows = [np.array([rows.get(label, -1) for label in network.inventory.labels]) for network in networks]

    def _member_scores(
        self, number: int, groups: Sequence[Sequence[Request]], wanted: int
    ) -> Iterator[list[np.ndarray]]:
        start, end = self.bounds[number : number + 2]
        own = [[request._replace(memory=request.memory[:, start:end]) for request in group] for group in groups]
        return self.members[number].score(own, wanted * (_WIDER if number else 1))

    def score(self, groups: Sequence[Sequence[Request]], wanted: int) -> Iterator[list[np.ndarray]]:
        outputs = [self._member_scores(number, groups, wanted) for number in range(len(self.members))]
        for (candidates, scores, transitions, pauses), *others in zip(*outputs, strict=True):
            for rows, (theirs, their_scores, _, their_pauses) in zip(self.own_rows[1:], others, strict=True):
                same = candidates[..., None] == rows[theirs][..., None, :]
                scores = scores + np.where(same, their_scores[..., None, :], their_scores[..., -1:, None]).max(-1)
                pauses = pauses + their_pauses
            yield [candidates, scores / len(self.members), transitions, pauses / len(self.members)]
