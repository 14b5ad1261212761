// Small pieces that the panels are built from.

import { fill, h, svg } from "../dom.js";

/** @import { Child } from "../dom.js" */
/** @import { Page } from "./main.js" */

const GLYPHS = {
  menu: "M4 7h16M4 12h16M4 17h16",
  chat: "M4 5h16v11H10l-4 4v-4H4z",
  send: "M12 19V5M6 11l6-6 6 6",
  warning: "M12 3l10 18H2zM12 10v5M12 18v.01",
  again: "M4 4v5h5M4.5 9a8 8 0 11-.2 5",
};

/** @param {keyof typeof GLYPHS} name */
export const glyph = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: GLYPHS[name] }));

/** @type {(label: string, picture: Child, onclick: () => unknown) => HTMLButtonElement} */
export const iconButton = (label, picture, onclick) =>
  h("button", { class: "quiet square", "aria-label": label, title: label, onclick }, picture);

/**
 * Draw after every message and every other change.
 * @param {Page} page
 * @param {() => void} draw
 */
export function always(page, draw) {
  page.store.subscribe(draw);
  page.onRedraw(draw);
}

/**
 * Fills an element anew only when its key changes, so that focus and a live region are left alone.
 * @param {Element} element
 * @returns {(key: unknown, build: () => Child) => void}
 */
export function keyed(element) {
  let drawn = "";
  return (key, build) => {
    const next = JSON.stringify([key]);
    if (next !== drawn) fill(element, build());
    drawn = next;
  };
}

/** @type {(element: Element, text: string) => void} */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
