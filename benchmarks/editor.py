"""How long a correction takes to show in the editor, from the key press to the next frame in Chromium.

python benchmarks/editor.py
"""

import re
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product

from playwright.sync_api import Browser, Page, sync_playwright

LENGTH = 1000
CORRECTIONS = 30
TARGET_MS = 150
PROSE = (
    "楚人有鬻盾与矛者。誉之曰、吾盾之堅、莫能陥也。又誉其矛曰、吾矛之利、於物無不陥也。"
    "或曰、以子之矛、陥子之盾、何如。其人弗能応也。宋人有耕田者。田中有株。兎走触株、折頸而死。"
    "因釈其耒而守株、冀復得兎。兎不可復得、而身為宋国笑。"
)
# Each is one line, which is the harder case.
TEXTS = {
    "punctuated": (PROSE * 20)[:LENGTH],
    "unpunctuated": (re.sub("[、。]", "", PROSE) * 20)[:LENGTH],
    "one quotation": f"曰、「{(PROSE * 20)[: LENGTH - 4]}」",
}
TIME_CORRECTION = """(kana) => new Promise((resolve) => {
    const start = performance.now();
    const painted = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    new MutationObserver((_, observer) => { observer.disconnect(); painted(); })
        .observe(document.getElementById("text"), { childList: true });
    const box = document.querySelector("[data-field=okurigana]");
    box.value = kana;
    box.dispatchEvent(new Event("change", { bubbles: true }));
})"""


def time_corrections(page: Page, url: str, text: str, with_meanings: bool) -> list[float]:
    page.goto(url)
    page.fill("#pasted", text)
    page.click("#read")
    page.wait_for_selector("#paste", state="hidden")
    page.set_checked("#show-meanings", with_meanings)
    kanji = page.locator(".kanbun > .text")
    times = []
    for number in range(CORRECTIONS):
        kanji.nth(number * kanji.count() // CORRECTIONS).click()
        page.wait_for_selector("#alternatives button")
        times.append(page.evaluate(TIME_CORRECTION, "ハ"))
    return times


@contextmanager
def open_editor() -> Iterator[tuple[Browser, str]]:
    """A browser, and the address of an editor that runs meanwhile."""
    command = [sys.executable, "-m", "spacy", "kanbun", "serve", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, sync_playwright() as playwright:
        try:
            url = re.search(r"http://\S+", server.stdout.readline())[0]
            yield playwright.chromium.launch(executable_path=shutil.which("chromium")), url
        finally:
            server.terminate()


def main() -> None:
    print(f"{LENGTH:,} characters, {CORRECTIONS} corrections each; the target is {TARGET_MS} ms")
    with open_editor() as (browser, url):
        for (name, text), with_meanings in product(TEXTS.items(), (False, True)):
            times = time_corrections(browser.new_page(), url, text, with_meanings)
            label = name + ", translated" * with_meanings
            print(f"{label:26} median {statistics.median(times):4.0f} ms, slowest {max(times):4.0f} ms")


if __name__ == "__main__":
    main()
