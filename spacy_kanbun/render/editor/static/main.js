// Starting the page, its settings and its toolbar.
import { byId } from "./dom.js";
import { offerChoices } from "./files.js";
import { drawMeanings } from "./meanings.js";
import { drawPanel } from "./panel.js";
import { inTurn } from "./server.js";
import { keep, recall, storageKey } from "./storage.js";
import { selectNext } from "./text.js";
import { language, t, translatePage } from "./words.js";
import { work } from "./work.js";

const settingControls = () => [...document.querySelectorAll("[data-setting]")];
const valueName = (control) => (control.type === "checkbox" ? "checked" : "value");

function keepSettings() {
  const values = settingControls().map((control) => [control.id, control[valueName(control)]]);
  keep("settings", { ...Object.fromEntries(values), language: language() });
}

function restoreSettings() {
  const kept = recall("settings") ?? {};
  for (const control of settingControls()) if (control.id in kept) control[valueName(control)] = kept[control.id];
  translatePage(kept.language ?? (navigator.language.startsWith("ja") ? "ja" : "en"));
}

function drawToolbar() {
  const doubts = work.characters.filter((character) => character.doubt).length;
  Object.assign(byId("next-doubt"), { textContent: t("nextDoubt", doubts), disabled: !doubts });
  document.body.classList.toggle("is-japanese", work.isJapanese);
  byId("work").value = work.passages[0]?.work ?? "";
  byId("text").classList.toggle("numbered", byId("show-order").checked);
  for (const direction of ["undo", "redo"]) byId(direction).disabled = !work.history[direction].length;
  for (const button of document.querySelectorAll(".needs-text")) button.disabled = !work.passages.length;
}

for (const direction of ["undo", "redo"]) byId(direction).onclick = () => inTurn(() => work.travel(direction));
byId("next-doubt").onclick = () => selectNext(1, (character) => character.doubt);
byId("style").onchange = byId("furigana-choice").onchange = () =>
  inTurn(() => work.passages.length && work.replaceAll("read", { records: work.records }));
byId("work").onchange = ({ target: { value } }) =>
  inTurn(() => work.replaceAll("retitle", { records: work.records, work: value }));
byId("show-order").onchange = drawToolbar;
byId("language").onclick = () => {
  translatePage(language() === "ja" ? "en" : "ja");
  keepSettings();
  drawToolbar();
  drawPanel();
  drawMeanings();
};

document.addEventListener("input", ({ target }) => "setting" in target.dataset && keepSettings());
document.addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || document.querySelector("dialog[open]")) return;
  const shortcuts = event.target.matches("textarea, [type=text]") ? {} : { z: event.shiftKey ? "redo" : "undo", y: "redo" };
  const button = { ...shortcuts, s: "save" }[event.key.toLowerCase()];
  if (!button) return;
  event.preventDefault();
  // Leaving a text box sends what was typed in it, ahead of the save.
  byId("text").focus();
  byId(button).click();
});
// Two tabs share one text, so that neither writes over the other's work.
window.addEventListener("storage", ({ key }) => key === storageKey("work") && inTurn(() => work.restore()));
work.addEventListener("change", drawToolbar);

inTurn(async () => {
  offerChoices(await (await fetch("/api/choices")).json());
  restoreSettings();
  drawToolbar();
  await work.restore();
  if (!work.passages.length) byId("paste").showModal();
});
