import shutil

import pytest
import spacy
from playwright.sync_api import sync_playwright

from spacy_kanbun.render.editor.app import create_app


@pytest.fixture(scope="package")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if path is None:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """A page with storage of its own. Any script error fails the test."""
    context = browser.new_context(locale="ja-JP", viewport={"width": 1280, "height": 800})
    context.set_default_timeout(20_000)
    errors = []
    context.on("weberror", lambda error: errors.append(error.error))
    yield context.new_page()
    context.close()
    assert not errors


@pytest.fixture(scope="package")
def editor_app():
    """The editor has a pipeline to itself, since it changes the pipeline's settings."""
    return create_app(spacy.load("ja_kanbun"))
