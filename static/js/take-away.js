// Ways for text to leave the page: the clipboard, and files.

import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { authorized } from "./session.js";

const CONFIRMATION_MS = 2000;

/**
 * @param {string} label
 * @param {() => string} text
 * @param {string} [look]
 */
export function copyButton(label, text, look = "") {
  const button = h("button", { type: "button", class: look, "aria-live": "polite" }, icon("copy"), label);
  button.addEventListener("click", async () => {
    if (!(await copy(text(), button))) return void prompt("Copy this:", text());
    fill(button, icon("check"), "Copied");
    setTimeout(() => fill(button, icon("copy"), label), CONFIRMATION_MS);
  });
  return button;
}

/** @type {(text: string, button: HTMLElement) => Promise<boolean>} */
async function copy(text, button) {
  // Plain HTTP has no clipboard API, and the old command works only before any await.
  if (navigator.clipboard && (await navigator.clipboard.writeText(text).then(() => true, () => false))) return true;
  const area = h("textarea", { class: "visually-hidden", readonly: true }, text);
  button.after(area); // beside the button, since all outside an open dialog is inert
  area.select();
  area.setSelectionRange(0, text.length);
  const copied = document.execCommand("copy");
  area.remove();
  button.focus();
  return copied;
}

/** @type {(name: string, contents: Blob) => void} */
export function saveFile(name, contents) {
  const href = URL.createObjectURL(contents);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * A plain link would not carry the token. Throws after saving a file that lacks the latest hands.
 * @param {string} code
 * @param {"phh" | "pokerstars" | "ledger"} format
 */
export async function saveExport(code, format) {
  const response = await authorized(`/tables/${code}/export?format=${format}`);
  const contents = await response.blob().catch(() => {
    throw new Error("The download was cut short. Try again.");
  });
  const name = /filename="(.+)"/.exec(response.headers.get("Content-Disposition") ?? "")?.[1];
  saveFile(name ?? `${code}-${format}.txt`, contents);
  if (response.headers.get("X-Stats-Paused") === "true") {
    throw new Error("Saved, but the record is behind, so the file lacks the latest hands.");
  }
}
