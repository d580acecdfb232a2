import { byId, say } from "./dom.js";
import { t } from "./words.js";

export const MAX_BYTES = 8_000_000;
const FAILURES = { open: "cannotOpen", align: "cannotAlign", meanings: "noMeanings" };

export async function post(action, body) {
  const settings = { style: byId("style").value, furigana: byId("furigana-choice").value };
  const request = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: new TextEncoder().encode(JSON.stringify({ ...settings, ...body })),
  };
  // The server would hang up on it, which looks as if it had stopped.
  if (request.body.length > MAX_BYTES) throw new Error(t("tooLarge"));
  const response = await fetch(`/api/${action}`, request).catch(() => {
    throw new Error(t("offline"));
  });
  if (!response.ok) throw new Error(`${t(FAILURES[action] ?? "failed")}\n${(await response.json()).error}`);
  return response;
}

export const ask = async (action, body) => (await post(action, body)).json();

let queue = Promise.resolve();
let waiting = 0;

/** Resolves once no task is running or waiting. */
export async function idle() {
  while (waiting) await queue;
}

/** Run tasks in the order they were asked for, so that each builds on the one before. */
export function inTurn(task) {
  document.body.classList.toggle("busy", ++waiting > 0);
  queue = queue
    .then(() => {
      say("");
      return task();
    })
    .catch((error) => say(error.message))
    .finally(() => document.body.classList.toggle("busy", --waiting > 0));
  return queue;
}
