"""The editor's web application. It keeps nothing between requests, and touches no file."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from threading import Lock
from typing import Any, TypeVar

from flask import Blueprint, Flask, Response, abort, current_app, request
from pydantic import ValidationError
from spacy.language import Language
from werkzeug.exceptions import HTTPException

from ...kundoku.automaton import find_errors, transduce
from ...kundoku.kunten import Character, is_readable
from ...notations import NOTATIONS, READABLE, dump
from ...pipeline.handover import KANBUN_WORK
from .. import FORMATS, PAPERS, handout
from ..japanese.analysis import Text
from ..japanese.detection import looks_japanese
from ..japanese.formats import TEXT_FORMATS
from ..markup import column_css
from . import corrections, japanese
from .meanings import meaning_views
from .passages import Passage, passages
from .reader import Reader
from .requests import Choice, Correction, Export, Passages, Paste, Place, Reading, Retitling, Settings, read_characters
from .view import passage_view

MAX_BODY = 8_000_000
LOOPBACK_NAMES = ("127.0.0.1", "localhost")
# Runs are placed by style attributes. Nothing may come from anywhere but this server.
_POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; base-uri 'none'; frame-ancestors 'none'"

Json = dict[str, Any]
Asked = TypeVar("Asked", bound=Settings)
editor = Blueprint("editor", __name__)
# One for each pipeline, so that a correction never waits for a translation.
_pipeline_lock, _japanese_lock = Lock(), Lock()


def create_app(nlp: Language, hosts: Sequence[str] = LOOPBACK_NAMES) -> Flask:
    """The editor as a WSGI application.

    nlp (Language): The kanbun pipeline. The editor sets its style and furigana as the page asks.
    hosts (Sequence[str]): The names under which it may be reached.
    """
    app = Flask(__name__)
    app.config.update(NLP=nlp, TRUSTED_HOSTS=list(hosts), MAX_CONTENT_LENGTH=MAX_BODY)
    app.register_blueprint(editor)
    return app


@editor.before_app_request
def _refuse_other_origins() -> None:
    if request.origin not in (None, f"{request.scheme}://{request.host}"):
        abort(403, "Only the editor's own page may use it.")


@editor.after_app_request
def _add_headers(response: Response) -> Response:
    response.headers.update({"Content-Security-Policy": _POLICY, "X-Content-Type-Options": "nosniff"})
    return response


@editor.app_errorhandler(HTTPException)
def _refusal(error: HTTPException) -> tuple[Json, int]:
    return {"error": error.description}, error.code or 500


@editor.app_errorhandler(ValueError)
def _bad_input(error: ValueError) -> tuple[Json, int]:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return {"error": f"The request cannot be read. {'.'.join(map(str, first['loc']))}: {first['msg']}."}, 400
    return {"error": str(error)}, 400


@editor.app_errorhandler(ImportError)
def _missing_extra(error: ImportError) -> tuple[Json, int]:
    return {"error": str(error)}, 400


def _asked(model: type[Asked]) -> Asked:
    # Another site's form cannot send this type.
    if not request.is_json:
        abort(415, "Send application/json.")
    return model.model_validate_json(request.get_data())


@contextmanager
def _reader(settings: Settings) -> Iterator[Reader]:
    nlp = current_app.config["NLP"]
    with _pipeline_lock:
        tagger = nlp.get_pipe("kanbun_okurigana")
        tagger.style, tagger.furigana = settings.style, settings.furigana
        yield Reader(nlp)


def _shown(found: Iterable[Passage]) -> Json:
    return {"passages": list(map(passage_view, found))}


def _japanese_shown(sentences: Iterable[Text]) -> Json:
    return {"passages": list(map(japanese.sentence_view, sentences))}


def _read_again(asked: Passages, change: Callable[[list[Character]], list[Character]]) -> Json:
    characters, context = asked.joined()
    changed = change(characters)
    with _reader(asked) as reader:
        found = passages(reader.read(changed), context)
    for passage in found:
        passage.close_quotations()
    return _shown(found)


@editor.get("/")
def page() -> Response:
    return current_app.send_static_file("index.html")


@editor.get("/static/<name>.js")
def script(name: str) -> Response:
    response = current_app.send_static_file(f"{name}.js")
    # The Windows registry often names another type, and a browser then refuses the module.
    response.mimetype = "text/javascript"
    return response


@editor.get("/column.css")
def style_sheet() -> Response:
    return Response(column_css(), mimetype="text/css")


@editor.get("/api/choices")
def choices() -> Json:
    formats = {"notations": list(NOTATIONS), "analyses": list(TEXT_FORMATS), "handouts": FORMATS}
    return {"readable": READABLE, **formats, "papers": list(PAPERS)}


@editor.post("/api/open")
def open_text() -> Json:
    asked = _asked(Paste)
    text = asked.text.replace("\r\n", "\n")
    if asked.kind == "japanese" or (not asked.kind and asked.notation in (None, "jsonl") and looks_japanese(text)):
        return _japanese_shown(japanese.open_text(text, asked.work.strip()))
    characters = read_characters(text, asked.notation)
    if not any(is_readable(character.text) for character in characters):
        raise ValueError("There is no text to read. Paste some kanbun.")
    with _reader(asked) as reader:
        return _shown(passages(reader.open(characters)))


@editor.post("/api/show")
def show() -> Json:
    """The passages exactly as they were, for a reload or an undo."""
    asked = _asked(Passages)
    return _japanese_shown(asked.sentences()) if asked.is_japanese else _shown(asked.passages())


@editor.post("/api/retitle")
def retitle() -> Json:
    asked = _asked(Retitling)
    return _japanese_shown(sentence._replace(work=asked.work.strip() or None) for sentence in asked.sentences())


@editor.post("/api/meanings")
def meanings() -> Json:
    """A passage whose marks are half entered has no reading, and so no meaning."""
    asked = _asked(Passages)
    if asked.is_japanese:
        sentences = asked.sentences()
        words, work = list(map(japanese.sentence_words, sentences)), sentences[0].work
    else:
        words, work = [[] if find_errors(p.characters) else p.words() for p in asked.passages()], KANBUN_WORK
    with _japanese_lock:
        return {"meanings": meaning_views(words, work)}


@editor.post("/api/read")
def read() -> Json:
    return _read_again(_asked(Passages), list)


@editor.post("/api/correct")
def correct() -> Json:
    asked = _asked(Correction)
    return _read_again(asked, partial(corrections.set_field, index=asked.index, field=asked.field, value=asked.value))


@editor.post("/api/align")
def align() -> Json:
    asked = _asked(Reading)
    return _read_again(asked, partial(corrections.set_reading, reading=asked.reading))


@editor.post("/api/alternatives")
def alternatives() -> Json:
    asked = _asked(Passages)
    characters, context = asked.joined()
    with _reader(asked) as reader:
        found = reader.alternatives(characters)
    listed = []
    for marked, probability in found:
        passage = Passage(marked, context)
        passage.close_quotations()
        reading = "".join(word.text for word in passage.words())
        listed.append({"reading": reading, "probability": probability, "marked": dump(marked, "jsonl").text})
    return {"alternatives": listed}


@editor.post("/api/choose")
def choose() -> Json:
    asked = _asked(Choice)
    return _read_again(asked, partial(corrections.set_order, marked=read_characters(asked.marked, "jsonl")))


@editor.post("/api/reset-character")
def reset_character() -> Json:
    asked = _asked(Place)
    return _read_again(asked, partial(corrections.forget, only=asked.index))


@editor.post("/api/reset-sentence")
def reset_sentence() -> Json:
    return _read_again(_asked(Passages), corrections.forget)


@editor.post("/api/export")
def export() -> Response:
    asked = _asked(Export)
    if asked.is_japanese:
        with _japanese_lock:
            return _file(japanese.export(asked.sentences(), asked))
    characters = asked.joined().characters
    # Half-entered marks may be saved, but not published.
    if asked.format != "jsonl":
        transduce(characters)
    if asked.format in FORMATS:
        with _japanese_lock:
            return _file(handout(characters, asked.format, **asked.sheet))
    text, losses = dump(characters, asked.format)
    return _file(text.encode(), {"Kanbun-Losses": json.dumps(list(map(str, losses)))})


def _file(content: bytes, headers: dict[str, str] | None = None) -> Response:
    return Response(content, mimetype="application/octet-stream", headers=headers)
