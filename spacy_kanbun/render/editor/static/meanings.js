// 語釈 and 現代語訳. They are fetched between corrections, a few passages at a time, those in hand first.
import { byId, make, say } from "./dom.js";
import { ask, idle } from "./server.js";
import { drawMeaning, highlight, pointer, selection } from "./text.js";
import { t } from "./words.js";
import { work } from "./work.js";

const CHARACTERS_AT_ONCE = 200;
// Corrections often come in a run.
const PAUSE_MS = 150;
let isFetching = false;
// In Japanese text, the panel stays on what was last pointed at or selected.
let shown = null;

const isWanted = () => work.isJapanese || byId("show-meanings").checked;

function nextPassages() {
  const first = Math.max(0, work.passages.indexOf(shown?.passage));
  const missing = [...work.passages.slice(first), ...work.passages.slice(0, first)].filter(({ meaning }) => !meaning);
  let size = 0;
  return missing.filter(({ characters }, at) => (size += characters.length) <= CHARACTERS_AT_ONCE || at === 0);
}

async function fetchMeanings() {
  if (isFetching || !isWanted()) return;
  isFetching = true;
  try {
    if (!work.isJapanese) await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    while ((await idle(), isWanted() && nextPassages().length)) {
      const passages = nextPassages();
      const { meanings } = await ask("meanings", { records: passages.map(({ record }) => record) });
      for (const [place, passage] of passages.entries()) {
        passage.meaning = meanings[place];
        drawMeaning(passage);
      }
      if (passages.includes(shown?.passage)) drawMeanings();
    }
  } catch (error) {
    say(error.message);
  } finally {
    isFetching = false;
  }
}

const senseOf = ({ sense, is_guess }) => (is_guess ? t("guess", sense) : sense);
const covers = (word, index) => word.start <= index && index < word.end;

function drawWord(word) {
  byId("word").hidden = !word;
  if (!word) return;
  const sense = word.sense === word.code ? senseOf(word) : `${senseOf(word)}　${word.code}`;
  for (const [name, textContent] of Object.entries({ text: word.text, lemma: word.lemma, grammar: word.grammar, sense })) {
    const element = Object.assign(byId(`word-${name}`), { textContent });
    element.parentElement.hidden = !textContent;
  }
}

function glossRow(word, { passage, index }) {
  return make(
    "div",
    {
      className: covers(word, index) ? "current" : "",
      onpointerenter: () => highlight("covered", work.passages.indexOf(passage), word.start, word.end),
      onpointerleave: () => highlight("covered"),
    },
    make("dt", { lang: "ja" }, word.text, make("small", {}, word.lemma === word.text ? "" : `〔${word.lemma}〕`)),
    make("dd", { lang: "ja" }, make("small", {}, word.grammar), " ", make("span", {}, senseOf(word))),
  );
}

export function drawMeanings() {
  const isShown = Boolean(shown) && isWanted() && !shown.passage.problem;
  const meaning = isShown ? shown.passage.meaning : null;
  byId("text").classList.toggle("with-meanings", isWanted());
  byId("meaning").hidden = !isShown;
  byId("japanese-help").hidden = isShown;
  const inHand = meaning?.words.find((word) => covers(word, shown.index));
  drawWord(work.isJapanese && inHand);
  byId("gloss-in-hand").textContent = inHand ? [inHand.lemma, inHand.grammar, senseOf(inHand)].join("　") : "";
  byId("translation").textContent = meaning?.translation ?? "…";
  byId("untranslated").textContent = meaning?.untranslated ? t("untranslated", meaning.untranslated) : "";
  const words = meaning?.words.filter((word) => word.is_content) ?? [];
  byId("glosses").replaceChildren(...words.map((word) => glossRow(word, shown)));
}

function show(found) {
  shown = found;
  drawMeanings();
}

selection.addEventListener("change", () => show(selection.place === null ? null : work.locate(selection.place)));
pointer.addEventListener("move", ({ detail }) => {
  // A selected word comes back once the pointer has left the text, so that its sentence can be studied in the panel.
  if (work.isJapanese && (detail || selection.place !== null)) show(detail ?? work.locate(selection.place));
});
work.addEventListener("change", fetchMeanings);
byId("show-meanings").onchange = () => {
  drawMeanings();
  fetchMeanings();
};
