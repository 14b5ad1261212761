// Files that a page fetches only once it knows that it needs them.

import { h } from "./dom.js";

/** @param {string} href */
export function addStylesheet(href) {
  return new Promise((onload, reject) => {
    document.head.append(h("link", { rel: "stylesheet", href, onload, onerror: () => reject(new Error(`Failed to fetch ${href}`)) }));
  });
}

/** A browser remembers that an import failed, so a failure is left to load-retry.js. @param {"at-table" | "new-tournament"} name */
export async function importTournament(name) {
  const url = new URL(`tournament/${name}.js`, import.meta.url).href;
  try {
    return (await Promise.all([import(url), addStylesheet("css/tournament.css")]))[0];
  } catch (cause) {
    dispatchEvent(new CustomEvent("importfailed", { detail: url }));
    throw new Error("Part of this page did not arrive. Try again in a moment.", { cause });
  }
}

/** A browser tells a file lost on the way from a bug in it only by its wording. @param {unknown} error */
export function isLostFile(error) {
  const words = /Failed to fetch|dynamically imported module|module script failed/;
  return error instanceof Error && words.test(`${error.cause ?? error}`);
}
