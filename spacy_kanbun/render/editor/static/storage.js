// What the browser keeps across a reload.
const VERSION = 1;

export const storageKey = (name) => `ja-kanbun.${name}.v${VERSION}`;

export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(storageKey(name)));
  } catch {
    return null;
  }
}

/** Returns false if there is no room, or the browser keeps nothing. */
export function keep(name, value) {
  try {
    localStorage.setItem(storageKey(name), JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
