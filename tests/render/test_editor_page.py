"""The editor in a real browser, served by its own command."""

import json
import re
import socket
import subprocess
import sys

import pytest
from playwright.sync_api import expect

SERVE = [sys.executable, "-m", "spacy", "kanbun", "serve", "--no-browser"]


@pytest.fixture(scope="module")
def url():
    with subprocess.Popen([*SERVE, "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
        finally:
            server.terminate()


@pytest.fixture
def editor(page, url):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(url)
    yield page
    assert all(address.removeprefix("blob:").startswith(url) for address in requested)


def paste(page, text):
    page.fill("#pasted", text)
    page.click("#read")
    expect(page.locator("#paste")).to_be_hidden()


def kanji(page, char):
    return page.locator(".kanbun > .text", has_text=char).first


def settled(page):
    page.wait_for_selector("body:not(.busy)")
    return page


def reading(page):
    return "".join(settled(page).locator("#text .kakikudashi").all_text_contents())


def download(page, button):
    with page.expect_download() as started:
        page.click(button)
    return started.value


def type_okurigana(page, char, kana):
    kanji(page, char).click()
    page.fill("[data-field=okurigana]", kana)
    page.keyboard.press("Enter")


def test_pointing_shows_the_place_in_the_reading(editor):
    paste(editor, "不[レ]読マ[レ]書ヲ。")
    assert kanji(editor, "不").bounding_box()["y"] < kanji(editor, "読").bounding_box()["y"]
    expect(editor.locator(".order").first).to_be_hidden()
    kanji(editor, "不").hover()
    expect(editor.locator(".order.linked")).to_be_visible()
    expect(editor.locator(".order.linked")).to_have_text("3")
    expect(editor.locator(".kakikudashi .linked")).to_have_text("ず")
    kanji(editor, "不").click()
    expect(editor.locator("#constructions")).to_contain_text("否定")
    editor.keyboard.press("ArrowDown")
    expect(editor.locator("#character")).to_have_text("読")


def test_a_correction_survives_a_reload_and_so_does_its_undo(editor):
    paste(editor, "読ム[レ]書ヲ。")
    type_okurigana(editor, "読", "めり")
    assert reading(editor) == "書を読めり。"
    editor.reload()
    assert reading(editor) == "書を読めり。"
    editor.keyboard.press("Control+z")
    assert reading(editor) == "書を読む。"
    editor.click("#redo")
    assert reading(editor) == "書を読めり。"


def test_kana_go_to_their_own_character_when_another_is_clicked(editor):
    paste(editor, "読ム[レ]書ヲ。")
    kanji(editor, "読").click()
    editor.fill("[data-field=okurigana]", "めり")
    kanji(editor, "書").click(delay=300)
    assert reading(editor) == "書を読めり。"
    expect(editor.locator("[data-field=okurigana]")).to_have_value("ヲ")


def test_a_new_text_can_be_undone_and_a_second_tab_follows(editor, url):
    paste(editor, "読ム[レ]書ヲ。")
    other = editor.context.new_page()
    other.goto(url)
    editor.click("#new")
    paste(editor, "不読書。")
    expect(kanji(other, "不")).to_be_visible()
    settled(other).click("#undo")
    assert reading(other) == "書を読む。"


def test_marks_are_entered_one_at_a_time(editor):
    paste(editor, "山川草木。")
    kanji(editor, "山").click()
    editor.click("#marks [value=下]")
    expect(editor.locator("#problem")).to_contain_text("山")
    editor.click("#export")
    editor.click("#answers")
    expect(editor.locator("#exporter .error")).to_contain_text("書き出せません")
    editor.reload()
    expect(editor.locator(".kaeriten.invalid")).to_have_text("下")
    kanji(editor, "木").click()
    editor.click("#marks [value=上]")
    assert reading(editor).index("山") > reading(editor).index("木")
    expect(editor.locator("#problem")).to_be_hidden()


def test_a_reading_is_typed_or_chosen(editor):
    paste(editor, "王好馬。")
    kanji(editor, "好").click()
    editor.fill("#reading", "王は牛を好む。")
    editor.click("#align")
    expect(editor.locator("#message")).to_contain_text("牛")
    expect(editor.locator("#reading")).to_have_value("王は牛を好む。")
    editor.fill("#reading", "王は馬を好めり。")
    editor.keyboard.press("Enter")
    assert reading(editor) == "王は馬を好めり。"
    second = editor.locator("#alternatives button span").nth(1)
    wanted = second.text_content()
    second.click()
    assert reading(editor) == wanted


def test_doubtful_places_are_highlighted_and_visited(editor):
    paste(editor, json.dumps({"text": "山川草", "confidence": [1, 0.4, 1], "kana_confidence": [1, 1, 0.1]}))
    expect(editor.locator("#text .doubt-marks")).to_have_text("川")
    expect(editor.locator("#text .doubt-kana")).to_have_text("草")
    for char in "川草川":
        editor.click("#next-doubt")
        expect(editor.locator("#character")).to_have_text(char)


def test_work_is_saved_reopened_and_exported(editor):
    paste(editor, "読ム[レ]書ヲ。")
    type_okurigana(editor, "読", "めり")
    saved = download(editor, "#save")
    assert saved.suggested_filename.endswith(".jsonl")
    editor.click("#new")
    paste(editor, "山高。")
    editor.set_input_files("#file", saved.path())
    expect(editor.locator(".okurigana.given").first).to_have_text("メリ")

    editor.click("#export")
    assert download(editor, "#answers").path().read_bytes().startswith(b"%PDF")
    editor.select_option("#format", "html")
    editor.fill("#title", "小テスト")
    exercise = download(editor, "#exercise").path().read_text(encoding="utf-8")
    assert "小テスト" in exercise and "氏名" in exercise and "kakikudashi ruled" in exercise
    editor.select_option("#to", "unicode")
    assert download(editor, "#convert").path().read_text(encoding="utf-8") == "読㆑書。"
    expect(editor.locator("#exporter .error")).to_contain_text("okurigana")


def test_a_file_that_cannot_be_opened_loses_nothing(editor):
    paste(editor, "読ム[レ]書ヲ。")
    editor.set_input_files("#file", {"name": "a.txt", "mimeType": "text/plain", "buffer": "不読書".encode("cp932")})
    expect(editor.locator("#message")).to_contain_text("UTF-8")
    assert reading(editor) == "書を読む。"


def test_markup_in_the_text_stays_text(editor):
    paste(editor, "読ム[レ]書ヲ。")
    type_okurigana(editor, "読", "<img src=x>")
    assert "<img" in reading(editor)
    assert not editor.locator("img").count()


def test_the_page_speaks_english_too(editor):
    paste(editor, "読ム[レ]書ヲ。")
    expect(editor.locator("#undo")).to_have_text("元に戻す")
    editor.click("#language")
    editor.reload()
    expect(editor.locator("#undo")).to_have_text("Undo")


def test_a_port_in_use_is_explained():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = subprocess.run([*SERVE, "--port", str(taken.getsockname()[1])], capture_output=True, text=True)
    assert result.returncode == 2 and "another --port" in result.stderr


def test_japanese_words_explain_themselves(editor, japanese):
    editor.fill("#pasted-work", "竹取物語")
    paste(editor, "竹を取りけり。月を見る。")
    editor.locator(".japanese > .content-word", has_text="取").hover()
    expect(editor.locator(".linked")).to_have_text(["取", "り"])
    expect(editor.locator("#word-lemma")).to_have_text("取る")
    expect(editor.locator("#word-grammar")).to_contain_text("連用形")
    doc = japanese.make_doc("竹を取りけり。")
    doc._.work = "竹取物語"
    doc = japanese(doc)
    expect(editor.locator("#word-sense")).to_contain_text(doc[2]._.wlsp)
    expect(editor.locator("#translation")).to_have_text(doc._.modern)
    expect(editor.locator(".meaning").first).to_contain_text("機械訳")
    expect(editor.locator("#style")).to_be_hidden()

    editor.locator(".japanese > .text", has_text="取").click()
    editor.keyboard.press("ArrowDown")
    expect(editor.locator("#word-text")).to_have_text("けり")
    editor.fill("#work", "伊勢物語")
    editor.keyboard.press("Enter")
    settled(editor).reload()
    expect(editor.locator("#work")).to_have_value("伊勢物語")
    editor.click("#export")
    editor.check("#print-translation")
    editor.select_option("#format", "html")
    assert "kanbun-column translation" in download(editor, "#answers").path().read_text(encoding="utf-8")


def test_the_translation_follows_corrections_and_never_holds_them_up(editor):
    held = []
    editor.route("**/api/meanings", lambda route: held.append(route))
    paste(editor, "読ム[レ]書ヲ。")
    type_okurigana(editor, "読", "メリ")
    assert (reading(editor), held) == ("書を読めり。", [])
    with editor.expect_request("**/api/meanings"):
        editor.check("#show-meanings")
    type_okurigana(editor, "読", "マズ")
    assert (reading(editor), len(held)) == ("書を読まず。", 1)
    held[0].continue_()
    editor.unroute("**/api/meanings")
    expect(editor.locator("#glosses dt")).to_have_text(["書", "読ま〔読む〕"])
    expect(editor.locator(".meaning")).to_contain_text("ない")
    editor.click("#undo")
    expect(editor.locator(".meaning:not(.stale)")).not_to_contain_text("ない")
    editor.uncheck("#show-meanings")
    expect(editor.locator(".meaning")).to_be_hidden()
