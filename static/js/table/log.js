// The hand log, on screen and read aloud.

import { h } from "../dom.js";
import { narrate } from "../narration.js";
import { speak, toast } from "./notices.js";
import { tellings } from "./scene.js";

/** @import { SeatView, Telling } from "../wire.js" */
/** @import { Page } from "./main.js" */

const MOST_LINES = 300;
// What the felt cannot show, and a player with the log closed should not miss.
const HEADLINES = ["correction", "host", "level", "once", "settings", "removed"];

/**
 * @param {readonly Telling[]} told
 * @param {readonly SeatView[]} seats
 */
export function logLines(told, seats) {
  /** @param {number} index */
  const nameOf = (index) => seats.find(({ seat, status }) => seat === index && status)?.name ?? `Seat ${index + 1}`;
  return told.flatMap((telling) => {
    const words = narrate(telling, nameOf);
    return words ? [h("li", { "data-kind": telling.type }, words)] : [];
  });
}

/** @param {Page} page */
export function createLog(page) {
  const lines = h("ol", { class: "log-lines" });

  /** @type {(added: HTMLElement[], handId: string | undefined) => void} */
  function append(added, handId) {
    for (const line of added) if (line.dataset.kind !== "notice") line.dataset.hand = handId;
    lines.append(...added);
    while (lines.children.length > MOST_LINES) lines.firstElementChild?.remove();
  }

  page.store.subscribe(({ table, log, stale }, message, before) => {
    if (!table || stale) return;
    const handId = table.hand?.id;
    if (message.type === "player:notice") {
      toast(message.text);
      append(logLines([{ ...message, type: "notice" }], []), handId);
    } else if (message.type === "state:sync") {
      for (const line of lines.querySelectorAll("li")) {
        if (page.demo || (handId && line.dataset.hand === handId)) line.remove();
      }
      append(logLines(log, table.seats), handId);
    } else if (message.type === "state:patch") {
      const told = tellings(message.events);
      const added = logLines(told, [...table.seats, ...(before.table?.seats ?? [])]);
      append(added, handId);
      for (const line of added) speak(aloud(line));
      for (const each of told) if (each.type === "notice" && HEADLINES.includes(each.kind)) toast(each.text);
    }
  });
  return h("div", { class: "panel-body" }, h("div", { class: "scroller", tabindex: 0, role: "group", "aria-label": "Lines" }, lines));
}

/** A line with its cards in words. @param {HTMLElement} line */
function aloud(line) {
  const cards = [...line.querySelectorAll("[role=img]")].map((card) => card.getAttribute("aria-label"));
  return cards.length ? `${line.firstChild?.textContent}${cards.join(", ")}.` : (line.textContent ?? "");
}
