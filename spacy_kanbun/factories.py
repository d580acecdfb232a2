"""The components' factories.

spaCy imports this for every pipeline, ours or not. So a component's code is imported, and the `._.` attributes are
registered, only when one is made.
"""

from collections.abc import Callable
from typing import Literal

from spacy.language import Language, PipeCallable
from thinc.api import Model

_DEFAULT_NETWORK = {
    "@architectures": "spacy-kanbun.Network.v1",
    "head_width": 256,
    "kana_depth": 1,
    "encoder": {
        "@architectures": "spacy-kanbun.LSTMEncoder.v1",
        "character_width": 192,
        "pair_width": 48,
        "width": 512,
        "depth": 3,
    },
}
_PARSER_ASSIGNS = ["token.pos", "token.head", "token.dep", "token.is_sent_start"]


@Language.factory("kanbun_network", default_config={"model": _DEFAULT_NETWORK})
def make_network(nlp: Language, name: str, model: Model) -> PipeCallable:
    from .pipeline.network import NetworkPipe

    return NetworkPipe(name, model)


@Language.factory("kanbun_dictionary", default_config={"path": None})
def make_user_dictionary(nlp: Language, name: str, path: str | None) -> PipeCallable:
    """
    path (str | None): A dictionary file. See docs/dictionary.md.
    """
    from .pipeline.dictionary import UserDictionary

    return UserDictionary(path)


@Language.factory(
    "kanbun_punctuator",
    assigns=["token._.kutoten", "token.is_sent_start", "doc.sents"],
    default_config={"scorer": {"@scorers": "spacy-kanbun.punctuation_scorer.v1"}},
    default_score_weights={"kutoten_f": 0.0},
)
def make_punctuator(nlp: Language, name: str, scorer: Callable | None) -> PipeCallable:
    from .pipeline.punctuator import Punctuator

    return Punctuator(nlp, name, scorer)


@Language.factory(
    "kanbun_kaeriten",
    assigns=["token._.kaeriten", "token._.tateten", "token._.silent", "token._.confidence"],
    default_config={"scorer": {"@scorers": "spacy-kanbun.kaeriten_scorer.v1"}},
    default_score_weights={"kaeriten_f": 0.0},
)
def make_kaeriten_tagger(nlp: Language, name: str, scorer: Callable | None) -> PipeCallable:
    from .pipeline.kaeriten import KaeritenTagger

    return KaeritenTagger(nlp, name, scorer)


@Language.factory(
    "kanbun_reorderer",
    assigns=["doc._.reading_order"],
    requires=["token._.kaeriten"],
    default_config={"scorer": {"@scorers": "spacy-kanbun.order_scorer.v1"}},
    default_score_weights={"order_exact": 1.0, "order_tau": 0.0, "order_pmr": 0.0, "order_pass_rate": None},
)
def make_reorderer(nlp: Language, name: str, scorer: Callable | None) -> PipeCallable:
    from .pipeline.reorderer import Reorderer

    return Reorderer(nlp, name, scorer)


@Language.factory(
    "kanbun_okurigana",
    assigns=["token._.okurigana", "token._.furigana", "token._.second_reading", "doc._.kakikudashi"],
    requires=["token._.kaeriten"],
    default_config={
        "style": "school",
        "furigana": "all",
        "check_conjugation": True,
        "scorer": {"@scorers": "spacy-kanbun.okurigana_scorer.v1"},
    },
    default_score_weights={"kakikudashi_bleu": 1.0, "kakikudashi_exact": 0.0},
)
def make_okurigana_tagger(
    nlp: Language,
    name: str,
    style: Literal["school", "modern"],
    furigana: Literal["all", "hard", "none"],
    check_conjugation: bool,
    scorer: Callable | None,
) -> PipeCallable:
    """
    style (str): "school" or "modern".
    furigana (str): Which kanji get furigana: "all", "hard" or "none".
    check_conjugation (bool): Rule out an auxiliary after the wrong form. Turn it off only to measure what it does.
    """
    from .pipeline.okurigana import OkuriganaTagger

    return OkuriganaTagger(nlp, name, style, furigana, check_conjugation, scorer)


@Language.factory("kanbun_constructions", assigns=["doc.spans"], requires=["token._.kaeriten", "token._.okurigana"])
def make_construction_finder(nlp: Language, name: str) -> PipeCallable:
    from .pipeline.constructions import ConstructionFinder

    return ConstructionFinder()


@Language.factory(
    "kanbun_words",
    assigns=["doc.spans"],
    default_config={"scorer": {"@scorers": "spacy-kanbun.words_scorer.v1"}},
    default_score_weights={"words_f": 0.0, "words_pos_f": 0.0},
)
def make_word_tagger(nlp: Language, name: str, scorer: Callable | None) -> PipeCallable:
    from .pipeline.words import WordTagger

    return WordTagger(nlp, name, scorer)


@Language.factory(
    "kanbun_syntax",
    assigns=["token.pos", "token.head", "token.dep"],
    default_config={"scorer": {"@scorers": "spacy-kanbun.syntax_scorer.v1"}},
    default_score_weights={"upos_f": 0.0, "uas_f": None, "las_f": 0.0},
)
def make_parser(nlp: Language, name: str, scorer: Callable | None) -> PipeCallable:
    from .pipeline.syntax import Parser

    return Parser(nlp, name, scorer)


@Language.factory("kanbun_esupar", default_config={"model": "ja"}, assigns=_PARSER_ASSIGNS, retokenizes=True)
def make_esupar(nlp: Language, name: str, model: str) -> PipeCallable:
    """
    model (str): One of esupar's model names, or a folder. esupar unpickles it, so it must be one you trust.
    """
    from .pipeline.external_parsers import load_esupar

    return load_esupar(model)


@Language.factory("kanbun_bert_parser", assigns=_PARSER_ASSIGNS, retokenizes=True)
def make_bert_parser(nlp: Language, name: str, model: str) -> PipeCallable:
    """
    model (str): A folder that `spacy kanbun train-parser` wrote.
    """
    from .pipeline.external_parsers import load_bert_parser

    return load_bert_parser(model)


@Language.factory(
    "kanbun_normalizer",
    default_config={"rules": [], "classical": False, "wrap_tokenizer": True},
    assigns=["doc._.normalized", "token._.normalized", "doc._.normalizations", "token._.normalizations"],
)
def make_normalizer(
    nlp: Language, name: str, rules: str | list[str], classical: bool, wrap_tokenizer: bool
) -> PipeCallable:
    """
    rules (str | list[str]): The user's rule files. See docs/normalizer.md.
    classical (bool): Leave classical kana and word spellings alone.
    wrap_tokenizer (bool): Let the tokenizer, and the components before this one, see the normalised text.
    """
    from .pipeline.normalizer import Normalizer
    from .pipeline.normalizing_tokenizer import NormalizingTokenizer

    if wrap_tokenizer and not isinstance(nlp.tokenizer, NormalizingTokenizer):
        nlp.tokenizer = NormalizingTokenizer(nlp)
    return Normalizer([rules] if isinstance(rules, str) else rules, classical, wrap_tokenizer)


@Language.factory(
    "kanbun_analyser",
    assigns=[
        "token.lemma",
        "token.norm",
        "token.tag",
        "token.pos",
        "token.morph",
        "token.head",
        "token.dep",
        "doc.spans",
    ],
    retokenizes=True,
    default_config={"weights": None, "conventions": "meiji"},
)
def make_analyser(nlp: Language, name: str, weights: str | None, conventions: Literal["meiji", "gsd"]) -> PipeCallable:
    from .extras import require_extra
    from .pipeline.analyser import JapaneseAnalyser

    require_extra("historical")
    return JapaneseAnalyser(nlp, name, weights, conventions)


@Language.factory(
    "kanbun_senses",
    requires=["token.tag", "token.norm", "token.morph"],
    assigns=["token._.wlsp", "token._.wlsp_label", "token._.wlsp_is_guess"],
    default_config={"weights": None, "granularity": "fine", "least_examples": 3, "lexicon": True},
)
def make_sense_tagger(
    nlp: Language,
    name: str,
    weights: str | None,
    granularity: Literal["fine", "middle"],
    least_examples: int,
    lexicon: bool | str,
) -> PipeCallable:
    from .pipeline.senses import SensePipe

    return SensePipe(nlp, name, weights, granularity, least_examples, lexicon)


@Language.factory(
    "kanbun_translator",
    requires=["token.tag", "token.norm", "token.morph"],
    assigns=["doc._.modern", "span._.modern"],
    default_config={"weights": None, "t5": None},
)
def make_translator(nlp: Language, name: str, weights: str | None, t5: str | None) -> PipeCallable:
    """t5 (str | None): The name or folder of a fine-tuned T5, to translate in place of the shipped network."""
    from .pipeline.translator import T5TranslatorPipe, TranslatorPipe

    if t5 and weights:
        raise ValueError(f"{name} takes `weights` or `t5`, not both.")
    return T5TranslatorPipe(nlp, name, t5) if t5 else TranslatorPipe(nlp, name, weights)
