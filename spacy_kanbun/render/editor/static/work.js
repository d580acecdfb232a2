// The text as a list of passages, with its history. A change replaces some passages with others.
import { say } from "./dom.js";
import { ask } from "./server.js";
import { keep, recall } from "./storage.js";
import { t } from "./words.js";

const MAX_HISTORY = 200;
const ABOUT_A_CHARACTER = ["correct", "reset-character"];
const recordsOf = (passages) => passages.map((passage) => passage.record);

class Work extends EventTarget {
  passages = [];
  history = { undo: [], redo: [] };

  get records() {
    return recordsOf(this.passages);
  }

  get isJapanese() {
    return Boolean(this.passages[0]?.japanese);
  }

  get characters() {
    return this.passages.flatMap((passage) => passage.characters);
  }

  /** The place in the whole text at which a passage starts. */
  startOf(at) {
    return this.passages.slice(0, at).reduce((sum, passage) => sum + passage.characters.length, 0);
  }

  /** The passage at a place in the whole text, and the index within that passage. */
  locate(place) {
    let index = place;
    for (const [at, passage] of this.passages.entries()) {
      if (index < passage.characters.length) return { at, index, passage, character: passage.characters[index] };
      index -= passage.characters.length;
    }
    return null;
  }

  /** The place of the first mark that is half entered or invalid, or null. */
  get firstProblem() {
    const at = this.passages.findIndex((passage) => passage.problem);
    return at < 0 ? null : this.startOf(at) + this.passages[at].problem.index;
  }

  async restore() {
    const kept = recall("work");
    if (!kept) return;
    const { passages } = await ask("show", { records: kept.records });
    this.history = kept.history;
    this.#splice(0, this.passages.length, passages);
    this.dispatchEvent(new Event("change"));
  }

  async replaceAll(action, body) {
    this.#change(0, this.passages.length, (await ask(action, body)).passages);
  }

  async correct(action, place, body = {}) {
    const { at, index } = this.locate(place);
    // Taking a full stop away joins a passage to the next.
    const count = body.field === "kutoten" ? 2 : 1;
    const records = recordsOf(this.passages.slice(at, at + count));
    const { passages } = await ask(action, { records, ...body, ...(ABOUT_A_CHARACTER.includes(action) && { index }) });
    this.#change(at, records.length, passages);
  }

  /** Take one step back ("undo") or forward ("redo"). */
  async travel(direction) {
    const step = this.history[direction].at(-1);
    if (!step) return;
    const { passages } = await ask("show", { records: step.records });
    this.history[direction].pop();
    this.history[direction === "undo" ? "redo" : "undo"].push(this.#splice(step.at, step.count, passages));
    this.#settle();
  }

  #change(at, count, passages) {
    this.history = { undo: [...this.history.undo, this.#splice(at, count, passages)].slice(-MAX_HISTORY), redo: [] };
    this.#settle();
  }

  /** Returns the step that reverses it. */
  #splice(at, count, passages) {
    const removed = this.passages.splice(at, count, ...passages);
    this.dispatchEvent(new CustomEvent("splice", { detail: { at, count, passages } }));
    return { at, count: passages.length, records: recordsOf(removed) };
  }

  #settle() {
    const { records, history } = this;
    // The text matters more than its history, which a long one may crowd out of storage.
    if (![history, { undo: [], redo: [] }].some((kept) => keep("work", { records, history: kept }))) say(t("notKept"));
    this.dispatchEvent(new Event("change"));
  }
}

export const work = new Work();
