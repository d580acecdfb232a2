import pytest
import spacy


@pytest.fixture(scope="session")
def shipped():
    """The shipped pipeline, shared by tests that do not change it."""
    return spacy.load("ja_kanbun")
