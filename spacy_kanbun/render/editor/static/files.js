// Text coming in, and handouts and notations going out.
import { byId, make, say } from "./dom.js";
import { MAX_BYTES, inTurn, post } from "./server.js";
import { select } from "./text.js";
import { t } from "./words.js";
import { work } from "./work.js";

// Each layer, whether it is printed at first, and whether it is blank in the exercise at first.
const LAYERS = [
  ["kaeriten", true, false],
  ["okurigana", true, false],
  ["furigana", true, false],
  ["order", false, false],
  ["kakikudashi", true, true],
  ["glosses", false, false],
  ["translation", false, false],
];
const MEANING_LAYERS = ["glosses", "translation"];
const EXTENSIONS = { tei: "xml", gckanbun: "tex", sfkanbun: "tex", conllu: "conllu", jsonl: "jsonl" };

export function offerChoices({ readable, notations, analyses, handouts, papers }) {
  const options = (names) => names.map((value) => make("option", { value, dataset: { t: value } }));
  byId("notation").append(...options(readable));
  byId("to").append(...options(notations));
  byId("analysis").append(...options(analyses));
  byId("format").append(...options(handouts));
  byId("format").value = "pdf";
  for (const value of papers) {
    const [name, direction = "landscape"] = value.split("-");
    byId("paper").append(make("option", { value, selected: value === "A4", dataset: { t: direction, value: name } }));
  }
  for (const [layer, ...states] of LAYERS) {
    const boxes = ["print", "blank"].map((use, column) => {
      const dataset = { setting: "", tLabel: use };
      return make("td", {}, make("input", { type: "checkbox", id: `${use}-${layer}`, checked: states[column], dataset }));
    });
    const className = MEANING_LAYERS.includes(layer) ? "" : "for-kanbun";
    byId("layers").append(make("tr", { className }, make("th", { scope: "row", dataset: { t: layer } }), ...boxes));
  }
}

async function openText(text) {
  const chosen = (id) => (byId("paste").open && byId(id).value) || null;
  await work.replaceAll("open", { text, notation: chosen("notation"), kind: chosen("kind"), work: chosen("pasted-work") ?? "" });
  byId("paste").close();
  select(work.firstProblem);
  byId("text").focus();
}

async function openFile(file) {
  if (file.size > MAX_BYTES) throw new Error(t("tooLarge"));
  const bytes = await file.arrayBuffer();
  let text;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error(t("notUtf8"));
  }
  await openText(text);
}

function baseName() {
  const opening = work.characters.filter((character) => character.readable).slice(0, 8);
  return byId("title").value.trim() || opening.map((character) => character.text).join("");
}

async function download(name, request) {
  const problem = work.firstProblem;
  if (problem !== null && request.format !== "jsonl") {
    select(problem);
    throw new Error(t("unfinished", work.locate(problem).character.text));
  }
  const response = await post("export", { records: work.records, ...request });
  const href = URL.createObjectURL(await response.blob());
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  const losses = JSON.parse(response.headers.get("Kanbun-Losses") ?? "[]");
  if (losses.length) say([t("losses"), ...losses].join("\n"));
}

function downloadHandout(isExercise) {
  const layers = work.isJapanese ? MEANING_LAYERS : LAYERS.map(([layer]) => layer);
  const ticked = (use) => layers.filter((layer) => byId(`${use}-${layer}`).checked);
  const blanks = isExercise ? ticked("blank") : [];
  if (isExercise && !blanks.length) throw new Error(t("noBlanks"));
  const format = byId("format").value;
  return download(`${isExercise ? t("exerciseName", baseName()) : baseName()}.${format}`, {
    format,
    layers: ["hakubun", ...ticked("print")],
    blanks,
    title: byId("title").value,
    paper: byId("paper").value,
    size: Number(byId("size").value),
  });
}

const downloadAs = (format) => download(`${baseName()}.${EXTENSIONS[format] ?? "txt"}`, { format });

byId("new").onclick = () => {
  byId("paste").showModal();
  byId("pasted").select();
};
byId("read").onclick = () => inTurn(() => openText(byId("pasted").value));
byId("open").onclick = byId("paste-open").onclick = () => byId("file").click();
byId("file").onchange = ({ target }) => {
  const [file] = target.files;
  if (file) inTurn(() => openFile(file).finally(() => (target.value = "")));
};
byId("save").onclick = () => inTurn(() => downloadAs("jsonl"));
byId("export").onclick = () => byId("exporter").showModal();
byId("convert").onclick = () => inTurn(() => downloadAs(byId(work.isJapanese ? "analysis" : "to").value));
byId("answers").onclick = () => inTurn(() => downloadHandout(false));
byId("exercise").onclick = () => inTurn(() => downloadHandout(true));
for (const button of document.querySelectorAll(".close")) button.onclick = () => button.closest("dialog").close();
