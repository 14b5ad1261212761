import { h } from "./dom.js";
import { icon } from "./icons.js";

/**
 * Open a modal dialog. It leaves the document when closed by its button, Escape or a tap outside.
 * @param {string} title
 * @param {import("./dom.js").Child[]} children
 */
export function openSheet(title, ...children) {
  const close = h("button", { class: "quiet square", "aria-label": "Close", onclick: () => sheet.close() }, icon("close"));
  /** @type {HTMLDialogElement} */
  const sheet = h(
    "dialog",
    { class: "sheet", "aria-label": title, onclose: () => sheet.remove() },
    h("header", {}, h("h2", { class: "clip" }, title), close),
    h("div", { class: "sheet-body stack" }, ...children),
  );
  // A drag that selects text and ends outside is a click on the dialog too.
  let pressedOutside = false;
  sheet.addEventListener("pointerdown", ({ target }) => (pressedOutside = target === sheet));
  sheet.addEventListener("click", ({ target }) => pressedOutside && target === sheet && sheet.close());
  document.body.append(sheet);
  sheet.showModal();
  return sheet;
}
