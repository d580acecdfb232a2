import sys

import pytest
import spacy

import ja_kanbun
from spacy_kanbun.api import shipped_pipeline
from spacy_kanbun.historical.lexicon_file import FOLDER_VARIABLE


@pytest.fixture(scope="session", autouse=True)
def no_added_lexicon(tmp_path_factory):
    """Neither the tests nor the commands that they start see the user's data folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(FOLDER_VARIABLE, str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session")
def shipped():
    """The shipped pipeline, shared by tests that do not change it."""
    return spacy.load("ja_kanbun")


@pytest.fixture(scope="session")
def japanese():
    """The shipped pipeline for classical Japanese, shared likewise."""
    return ja_kanbun.load_historical()


@pytest.fixture
def without_the_extra(monkeypatch):
    """As if [historical] were not installed."""
    monkeypatch.setitem(sys.modules, "fugashi", None)
    shipped_pipeline.cache_clear()
