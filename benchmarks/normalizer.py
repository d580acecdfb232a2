"""The normaliser's speed on old editions: python benchmarks/normalizer.py DATA"""

import sys
import time
from itertools import islice
from pathlib import Path

from spacy_kanbun.historical.rules import Rules
from spacy_kanbun.training.historical.editions import read_pairs

rules = Rules.load()
old, new = zip(*islice(read_pairs(Path(sys.argv[1]), "train"), 0, None, 10), strict=True)
for name, texts in {
    "old text, one document": ["\n".join(old)],
    "old text, ten sentences a call": ["".join(old[at : at + 10]) for at in range(0, len(old), 10)],
    "old text, one sentence a call": old,
    "modern text, one document": ["\n".join(new)],
}.items():
    rules.apply(texts[0][:20_000])
    start = time.process_time()
    for text in texts:
        rules.apply(text)
    print(f"{name}: {sum(map(len, texts)) / (time.process_time() - start):,.0f} characters a second")
