export const byId = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const { dataset = {}, ...rest } = properties;
  const element = Object.assign(document.createElement(tag), rest);
  Object.assign(element.dataset, dataset);
  element.append(...children);
  return element;
}

/** Show a message where the user is looking: in the open dialog, or else above the text. "" clears it. */
export function say(message) {
  const target = document.querySelector("dialog[open] .error") ?? byId("message");
  for (const element of document.querySelectorAll(".error, #message")) element.hidden = true;
  Object.assign(target, { textContent: message, hidden: !message });
}
