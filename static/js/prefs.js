// What this browser remembers. Where storage is blocked or full, a choice lasts as long as the page.

/** @type {Map<string, unknown>} */
const chosenHere = new Map();
/** @type {Set<(name: string) => void>} */
const listeners = new Set();
const PREFIX = "poker.";

/**
 * @template T
 * @param {string} name
 * @param {T} fallback Also stands in for a stored value of another type.
 * @returns {T}
 */
export function getPref(name, fallback) {
  let value = chosenHere.get(name);
  try {
    value ??= JSON.parse(localStorage.getItem(PREFIX + name) ?? "null");
  } catch {
    return fallback;
  }
  return value !== null && typeof value === typeof fallback ? /** @type {T} */ (value) : fallback;
}

/**
 * @param {string} name "theme" takes "system", "light" or "dark", and is applied at once.
 * @param {unknown} value
 */
export function setPref(name, value) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify(value));
    chosenHere.delete(name);
  } catch {
    chosenHere.set(name, value);
  }
  changed(name);
}

/** @param {(name: string) => void} listener Hears of changes made here and in other tabs. */
export function onPrefChange(listener) {
  listeners.add(listener);
}

/** @param {string} name */
function changed(name) {
  if (name === "theme") dispatchEvent(new CustomEvent("themechange", { detail: getPref(name, "system") }));
  for (const listener of listeners) listener(name);
}

addEventListener("storage", ({ key }) => key?.startsWith(PREFIX) && changed(key.slice(PREFIX.length)));
