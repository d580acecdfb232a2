// The side panel, where the selected character and its sentence are corrected.
import { byId, make } from "./dom.js";
import { ask, inTurn } from "./server.js";
import { highlight, selection } from "./text.js";
import { language, t } from "./words.js";
import { work } from "./work.js";

const MARKS = ["レ 一 二 三 四 五 一レ", "上 中 下 上レ 天 地 人 天レ", "甲 乙 丙 丁 甲レ"];
// Alternatives wait for a pause, so that they never hold up a correction.
const ALTERNATIVES_DELAY_MS = 200;
const panel = byId("panel");
let alternativesTimer;
// What the text boxes were last filled from. They are left alone until that changes, as the user may be typing.
const filled = new Map();

function correct(action, body, place = selection.place) {
  inTurn(() => work.correct(action, place, body).finally(drawPanel));
}

function fill(box, value, owner) {
  const source = `${owner} ${value}`;
  if (filled.get(box) !== source) box.value = value;
  filled.set(box, source);
}

function drawCharacter({ passage, index, character }) {
  const { order, silent } = character;
  const following = passage.characters[index + 1]?.text ?? "";
  const ownSign = /[、，,；;：:]/.test(following) ? "、" : /[。．.！!？?]/.test(following) ? "。" : "";
  const values = { ...character, kutoten: ownSign || character.kutoten };
  byId("character").textContent = character.text;
  byId("place").textContent = silent ? t("unread") : order.length ? t(order[1] ? "placeTwice" : "place", ...order) : "";
  byId("note").textContent = character.note;
  byId("second").hidden = !character.twice;
  byId("reset-character").disabled = !character.given.length;
  for (const control of panel.querySelectorAll("[data-field]")) {
    const value = values[control.dataset.field];
    if (control.type === "checkbox") control.checked = value;
    else if (control.type === "text") fill(control, value, selection.place);
    else for (const button of control.querySelectorAll("button")) button.ariaPressed = button.value === value;
  }
  const { problem } = passage;
  byId("problem").hidden = !problem;
  if (problem) byId("problem").textContent = `${t("problem", passage.characters[problem.index].text)}\n${problem.message}`;
}

function drawConstructions({ at, passage }) {
  const entries = passage.constructions.map((found) =>
    make(
      "div",
      {
        onpointerenter: () => highlight("covered", at, found.start, found.end),
        onpointerleave: () => highlight("covered"),
      },
      make("dt", { lang: "ja" }, `${found.label}　${found.form}`),
      make("dd", {}, found[language()]),
    ),
  );
  byId("constructions").replaceChildren(...entries);
  byId("labels").textContent = [...new Set(passage.constructions.map((found) => found.label))].join("・");
  byId("grammar").hidden = !entries.length;
}

function drawAlternatives({ passage }) {
  const list = byId("alternatives");
  if (list.passage === passage) return;
  list.passage = passage;
  list.replaceChildren();
  clearTimeout(alternativesTimer);
  alternativesTimer = setTimeout(async () => {
    const request = ask("alternatives", { records: [passage.record] });
    const { alternatives } = await request.catch(() => ({ alternatives: [] }));
    if (list.passage !== passage) return;
    const buttons = alternatives.map(({ reading, probability, marked }) =>
      make(
        "button",
        { ariaPressed: reading === passage.reading, onclick: () => correct("choose", { marked }) },
        make("span", {}, reading),
        make("small", {}, probability < 0.005 ? "<1%" : `${Math.round(probability * 100)}%`),
      ),
    );
    list.replaceChildren(...buttons);
  }, ALTERNATIVES_DELAY_MS);
}

export function drawPanel() {
  const found = selection.place === null || work.isJapanese ? null : work.locate(selection.place);
  panel.hidden = !found;
  byId("help").hidden = Boolean(found);
  if (!found) return;
  drawCharacter(found);
  fill(byId("reading"), found.passage.reading, found.at);
  drawAlternatives(found);
  drawConstructions(found);
}

byId("marks").append(
  make("button", { value: "", dataset: { t: "nothing" } }),
  ...MARKS.flatMap((row) => [...row.split(" ").map((value) => make("button", { value, lang: "ja" }, value)), make("hr")]),
);
panel.addEventListener("click", ({ target }) => {
  const field = target.matches(".choices button") && target.parentElement.dataset.field;
  if (field) correct("correct", { field, value: target.value });
});
panel.addEventListener("change", ({ target }) => {
  const { field } = target.dataset;
  if (!field) return;
  filled.delete(target);
  correct("correct", { field, value: target.type === "checkbox" ? target.checked : target.value });
});
byId("align").onclick = () => correct("align", { reading: byId("reading").value });
byId("reading").onkeydown = (event) => {
  // The Enter that ends a conversion belongs to the input method; Safari shows that only by this key code.
  if (event.key !== "Enter" || event.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  byId("align").click();
};
byId("reset-character").onclick = () => correct("reset-character");
byId("reset-sentence").onclick = () => correct("reset-sentence");
selection.addEventListener("change", drawPanel);
