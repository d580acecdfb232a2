// The vertical text: drawing it, pointing at it and selecting in it.
import { byId, make } from "./dom.js";
import { work } from "./work.js";

const text = byId("text");
const FIELDS_OF_RUN = { okurigana: ["okurigana", "second_reading"] };

export const selection = Object.assign(new EventTarget(), { place: null });

function drawPassage(passage) {
  // The server has escaped the text in this HTML.
  const element = make("div", { className: "passage", innerHTML: passage.html });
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
  highlight("selected", found?.at, found?.index)[0]?.scrollIntoView({ block: "nearest" });
  selection.dispatchEvent(new Event("change"));
}

/** Select the next (1) or previous (-1) character that is wanted, going round the text. */
export function selectNext(direction, isWanted = (character) => character.readable) {
  const characters = work.characters;
  const from = selection.place ?? (direction > 0 ? -1 : 0);
  for (let steps = 1; steps <= characters.length; steps++) {
    const place = (from + direction * steps + characters.length) % characters.length;
    if (isWanted(characters[place])) return select(place);
  }
}

function runAt(event) {
  const run = event.target.closest("[data-i]");
  return run && { at: [...text.children].indexOf(run.closest(".passage")), index: Number(run.dataset.i) };
}

function point(event) {
  const run = event.type === "pointerleave" ? null : runAt(event);
  highlight("linked", run?.at, run?.index);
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
  select(work.startOf(run.at) + run.index);
});
text.addEventListener("keydown", (event) => {
  const direction = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Escape") select(null);
  if (!direction) return;
  event.preventDefault();
  selectNext(direction);
});

work.addEventListener("splice", ({ detail: { at, count, passages } }) => {
  for (const element of [...text.children].slice(at, at + count)) element.remove();
  const fragment = new DocumentFragment();
  for (const passage of passages) fragment.append(drawPassage(passage));
  text.insertBefore(fragment, text.children[at] ?? null);
});
work.addEventListener("change", () => select(selection.place));
