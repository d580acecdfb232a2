// The vertical text: drawing it, pointing at it and selecting in it.
import { byId, make } from "./dom.js";
import { work } from "./work.js";

const text = byId("text");
const FIELDS_OF_RUN = { okurigana: ["okurigana", "second_reading"] };

export const selection = Object.assign(new EventTarget(), { place: null });
// Its "move" events carry the passage and index that are pointed at, or null.
export const pointer = new EventTarget();

/** The start and end of the word at an index of Japanese text. In kanbun, each character stands alone. */
function extent(passage, index) {
  const word = passage?.japanese && passage.meaning?.words.find(({ start, end }) => start <= index && index < end);
  return word ? [word.start, word.end] : [index, index + 1];
}

function drawPassage(passage) {
  // The server has escaped the text in this HTML.
  const element = make("div", { className: "passage", innerHTML: passage.html });
  element.dataset.text = passage.characters.map((character) => character.text).join("");
  for (const run of element.querySelectorAll(".kanbun [data-i]")) {
    const character = passage.characters[run.dataset.i];
    const kind = run.className;
    const fields = FIELDS_OF_RUN[kind] ?? [kind];
    if (kind === "text" && character.doubt) run.classList.add(`doubt-${character.doubt}`);
    // What was taken away has no run of its own, so its kanji shows that it was.
    const isGiven = (field) => (kind === "text" ? field === "silent" || !character[field] : fields.includes(field));
    run.classList.toggle("given", character.given.some(isGiven));
    run.classList.toggle("invalid", passage.problem?.index === Number(run.dataset.i));
  }
  return element;
}

/** Add a passage's translation, and in Japanese text the lines that mark its words. */
export function drawMeaning(passage) {
  const element = text.children[work.passages.indexOf(passage)];
  if (!element) return;
  for (const old of element.querySelectorAll(".meaning")) old.remove();
  const columns = [...make("div", { innerHTML: passage.meaning.html }).children];
  for (const column of columns) column.classList.add("meaning");
  element.append(...columns);
  if (!passage.japanese) return;
  const runs = new Map([...element.querySelectorAll("[data-i]")].map((run) => [Number(run.dataset.i), run]));
  for (const { start, end, is_content } of passage.meaning.words) {
    if (!passage.characters[start].readable) continue;
    runs.get(start)?.classList.add("word-start");
    for (let index = start; index < end; index++) runs.get(index)?.classList.add(is_content ? "content-word" : "function-word");
  }
}

/** Give a class to the runs of the characters from `start` to `end` of a passage, and to no others. */
export function highlight(name, at, start, end = start + 1) {
  for (const run of text.querySelectorAll(`.${name}`)) run.classList.remove(name);
  const runs = [...(text.children[at]?.querySelectorAll("[data-i]") ?? [])];
  const chosen = runs.filter((run) => start <= run.dataset.i && run.dataset.i < end);
  for (const run of chosen) run.classList.add(name);
  return chosen;
}

/** Select the character at a place, or the last one before it that is read. */
export function select(place) {
  const characters = work.characters;
  const before = place === null ? -1 : characters.findLastIndex((one, index) => index <= place && one.readable);
  selection.place = before < 0 ? null : before;
  const found = before < 0 ? null : work.locate(before);
  highlight("selected", found?.at, ...extent(found?.passage, found?.index))[0]?.scrollIntoView({ block: "nearest" });
  selection.dispatchEvent(new Event("change"));
}

function startsWord(character, place) {
  const { passage, index } = work.locate(place);
  return character.readable && extent(passage, index)[0] === index;
}

/** Select the next (1) or previous (-1) character that is wanted, going round the text. */
export function selectNext(direction, isWanted = startsWord) {
  const characters = work.characters;
  const from = selection.place ?? (direction > 0 ? -1 : 0);
  for (let steps = 1; steps <= characters.length; steps++) {
    const place = (from + direction * steps + characters.length) % characters.length;
    if (isWanted(characters[place], place)) return select(place);
  }
}

function runAt(event) {
  const run = event.target.closest("[data-i]");
  return run && { at: [...text.children].indexOf(run.closest(".passage")), index: Number(run.dataset.i) };
}

function point(event) {
  const run = event.type === "pointerleave" ? null : runAt(event);
  const passage = work.passages[run?.at];
  highlight("linked", run?.at, ...extent(passage, run?.index));
  pointer.dispatchEvent(new CustomEvent("move", { detail: run && { passage, index: run.index } }));
  text.querySelector(".pointed-at")?.classList.remove("pointed-at");
  if (run) text.children[run.at].classList.add("pointed-at");
}

text.addEventListener("pointerover", point);
text.addEventListener("pointerleave", point);
// Not on click: the kana typed for the last character are sent at this moment, and the passage is soon redrawn.
text.addEventListener("pointerdown", (event) => {
  const run = runAt(event);
  if (!run) return;
  text.focus();
  select(work.startOf(run.at) + extent(work.passages[run.at], run.index)[0]);
});
text.addEventListener("keydown", (event) => {
  const direction = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Escape") select(null);
  if (!direction) return;
  event.preventDefault();
  selectNext(direction);
});

work.addEventListener("splice", ({ detail: { at, count, passages } }) => {
  const removed = [...text.children].slice(at, at + count);
  for (const element of removed) element.remove();
  const fragment = new DocumentFragment();
  for (const [place, passage] of passages.entries()) {
    const element = fragment.appendChild(drawPassage(passage));
    // The old translation stays, faded, until the new one comes, so that the text does not jump.
    if (removed[place]?.dataset.text !== element.dataset.text) continue;
    for (const column of removed[place].querySelectorAll(".meaning")) element.appendChild(column).classList.add("stale");
  }
  text.insertBefore(fragment, text.children[at] ?? null);
});
work.addEventListener("change", () => select(selection.place));
