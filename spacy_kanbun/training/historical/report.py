"""Every figure that the docs give for the analyser, the senses and the translator."""

from collections.abc import Iterator

from spacy.language import Language

from . import analyser_scores, sense_corpus, translation_scores
from .corpora import Corpora, Split
from .parallel import pairs_of
from .sense_scores import score_senses

Section = tuple[str, dict[str, float]]


def analyser_report(nlp: Language, corpora: Corpora, split: Split) -> Iterator[Section]:
    with nlp.select_pipes(enable=["kanbun_normalizer", "kanbun_analyser"]):
        yield "Genji", analyser_scores.score_morphology(nlp, corpora, split)
        yield "UD Japanese-Modern", analyser_scores.score_treebank(nlp, corpora, split)


def senses_report(nlp: Language, corpora: Corpora, split: Split) -> Iterator[Section]:
    labelled = sense_corpus.test_labels(corpora) if split == "test" else sense_corpus.own_labels(corpora)
    sentences = [sentence for sentence in labelled if sentence.split == split]
    tagger = nlp.get_pipe("kanbun_senses")
    with nlp.select_pipes(enable=["kanbun_normalizer", "kanbun_analyser", "kanbun_senses"]):
        yield "Senses, with the work", score_senses(nlp, sentences)
        yield "Senses, without the work", score_senses(nlp, sentences, with_work=False)
        usual, tagger.least_examples = tagger.least_examples, 10**9  # type: ignore[attr-defined]
        yield "Most frequent sense", score_senses(nlp, sentences)
        tagger.least_examples = usual  # type: ignore[attr-defined]


def translator_report(nlp: Language, corpora: Corpora, split: Split, encoder: str | None = None) -> Iterator[Section]:
    """encoder (str | None): A sentence encoder on Hugging Face, to measure similarity with."""
    held_out = [pair for pair in pairs_of(corpora) if pair.split == split]
    for work in sorted({pair.work for pair in held_out}):
        pairs = [pair for pair in held_out if pair.work == work]
        with nlp.select_pipes(enable=["kanbun_normalizer", "kanbun_analyser", "kanbun_translator"]):
            outputs = translation_scores.translate(nlp, pairs)
            untitled = translation_scores.translate(nlp, pairs, with_work=False)
        systems = {
            "translated": [output.modern for output in outputs],
            "without the title": [output.modern for output in untitled],
            "copied": [pair.classical for pair in pairs],
        }
        for name, texts in systems.items():
            scores = {
                "character BLEU": translation_scores.character_bleu(texts, pairs),
                "word BLEU": translation_scores.word_bleu(texts, pairs),
            }
            if encoder and name != "without the title":
                scores["similarity"] = translation_scores.similarity(texts, pairs, encoder)
            yield f"{work}, {name}", scores
        yield f"{work}, share of {len(pairs)} sentences", translation_scores.fault_rates(outputs, pairs)
