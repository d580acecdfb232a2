from itertools import product

import numpy as np
import pytest
import spacy
from spacy import displacy
from spacy.tokens import Doc

from spacy_kanbun.ml.trees import best_tree


@pytest.fixture(scope="module")
def analyser():
    nlp = spacy.load("ja_kanbun")
    nlp.enable_pipe("kanbun_words")
    nlp.enable_pipe("kanbun_syntax")
    return nlp


def punctuated(doc):
    return "".join(token.text + token._.kutoten for token in doc)


def test_unpunctuated_prose_gets_punctuation_and_sentences(shipped):
    doc = shipped("王問曰汝知之乎対曰臣不知也")
    assert punctuated(doc) == "王問曰、汝知之乎。対曰、臣不知也。"
    assert [sentence.text for sentence in doc.sents] == ["王問曰汝知之乎", "対曰臣不知也"]
    assert doc._.kakikudashi.count("。") == 2


@pytest.mark.parametrize(
    "text", ["春眠不覚暁\n処処聞啼鳥", "月落烏啼霜満天", "王問曰汝知之乎対曰臣不知也。", "国破山河在　城春草木深"]
)
def test_verse_and_punctuated_text_are_left_alone(shipped, text):
    assert punctuated(shipped(text)) == text


def test_a_long_text_without_a_break_is_punctuated_throughout(shipped):
    doc = shipped("王問曰汝知之乎対曰臣不知也" * 200)
    assert max(map(len, doc.sents)) < 30


def test_words(analyser):
    doc = analyser("晉侯伐鄭，諸侯從之。")
    words = [(word.text, word.label_) for word in doc.spans["words"]]
    assert words == [
        ("晉侯", "nr"),
        ("伐", "v"),
        ("鄭", "ns"),
        ("，", "w"),
        ("諸侯", "n"),
        ("從", "v"),
        ("之", "r"),
        ("。", "w"),
    ]


def test_syntax_can_be_drawn(analyser):
    doc = analyser("王不読書。")
    assert [(token.pos_, token.head.i, token.dep_) for token in doc] == [
        ("NOUN", 2, "nsubj"),
        ("ADV", 2, "advmod"),
        ("VERB", 2, "ROOT"),
        ("NOUN", 2, "obj"),
        ("PUNCT", 2, "punct"),
    ]
    assert "nsubj" in displacy.render(doc)


@pytest.mark.parametrize("text", ["", "abc", "「王来、民喜。」\n\n臣去。"])
def test_each_sentence_is_one_tree(shipped, analyser, text):
    doc = analyser(text)
    assert [sentence.text for sentence in doc.sents] == [sentence.text for sentence in shipped(text).sents]
    assert all(len(list(sentence.root.subtree)) == len(sentence) for sentence in doc.sents)


def test_analysis_with_another_tokenizer(analyser):
    doc = analyser(Doc(analyser.vocab, words=["孟子", "見", "梁恵王"], spaces=[False] * 3))
    assert [token.head.i for token in doc] == [1, 1, 1]
    assert [word.text for word in doc.spans["words"]] == ["孟子", "見", "梁恵王"]


def is_tree(heads):
    tops = list(heads)
    for _ in heads:
        tops = [heads[top] for top in tops]
    return len(set(tops)) == 1 and heads[tops[0]] == tops[0]


def is_projective(heads):
    arcs = [sorted((word, head if head != word else -1)) for word, head in enumerate(heads)]
    return not any(a < c < b < d for a, b in arcs for c, d in arcs)


@pytest.mark.parametrize("seed", range(30))
def test_the_parser_finds_a_tree_as_good_as_any_projective_one(seed):
    scores = np.random.default_rng(seed).normal(size=(4, 4))
    heads = best_tree(scores)
    rivals = [tree for tree in product(range(4), repeat=4) if is_tree(tree) and is_projective(tree)]
    assert is_tree(heads)
    assert scores[range(4), heads].sum() >= max(scores[range(4), tree].sum() for tree in rivals) - 1e-9


def test_the_sentences_cover_the_text(shipped):
    text = "春来花開鳥鳴於林"
    assert "".join(sentence.text for sentence in shipped(text).sents) == text
