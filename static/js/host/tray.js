// Cards that wait for an answer beside the game, so that a host never has to leave their own hand.

import { chips } from "../amounts.js";
import { h } from "../dom.js";
import { counted } from "../format.js";
import { attempt, enableSoon, problemLine } from "../forms.js";
import { icon } from "../icons.js";
import { openInvite } from "./invite.js";
import { openLedger } from "./ledger.js";
import { openPanel } from "./panel.js";

/** @import { Child } from "../dom.js" */
/** @import { Desk } from "./desk.js" */
/** @import { Petition } from "../wire.js" */

/**
 * @param {Desk} desk
 * @param {HTMLElement} tray
 */
export function mountTray(desk, tray) {
  const slot = () => tray.appendChild(h("div", { class: "tray-slot", "aria-live": "polite" }));
  // One at a time: a queue of them would cover the table.
  const petition = () => (desk.hosts() && desk.you.petitions?.[0]) || null;
  desk.live(slot(), petition, (first) => first && approval(desk, first));
  desk.live(slot(), () => (petition() ? null : nextStep(desk)), (step) => step && prompt(desk, step));
}

/** @param {Desk} desk */
function nextStep(desk) {
  const { room, seats } = desk.table;
  if (room.closed || room.frozen) return null;
  if (room.ended) return "ledger";
  const hostIsHere = seats.some((seat) => desk.hosts(seat.userId) && !seat.disconnected);
  if (room.paused && (desk.hosts() || (desk.you.seat != null && !hostIsHere))) return "resume";
  if (!desk.hosts()) return null;
  if (seats.every((seat) => seat.userId === desk.you.userId)) return "invite";
  return room.rules.sitAndGo && !room.level && seats.length > 1 ? "start" : null;
}

/** @type {(desk: Desk, step: "ledger" | "resume" | "invite" | "start") => HTMLElement} */
function prompt(desk, step) {
  const problem = problemLine();
  /** @type {(work: () => unknown, ...children: Child[]) => HTMLElement} */
  const primary = (work, ...children) => h("button", { class: "primary", onclick: attempt(problem, work) }, ...children);
  const buttons = {
    ledger: () => primary(() => openLedger(desk), icon("ledger"), "See the ledger"),
    resume: () => primary(() => desk.ask("table:pause", { paused: false }), icon("play"), "Resume the game"),
    start: () => primary(() => desk.ask("table:start"), icon("play"), "Start the sit-and-go"),
    invite: () => [
      primary(() => openInvite(desk), icon("invite"), "Invite friends"),
      !desk.table.room.rules.wallet && h("button", { onclick: () => openPanel(desk) }, icon("bot"), "Add a bot"),
    ],
  };
  return h("div", { class: "tray-card" }, h("div", { class: "even" }, buttons[step]()), problem);
}

/** @type {(desk: Desk, petition: Petition) => HTMLElement} */
function approval(desk, { kind, userId, name, amount }) {
  const problem = problemLine();
  /** @type {(label: string, approve: boolean) => HTMLElement} */
  function answer(label, approve) {
    const onclick = attempt(problem, () => desk.ask("table:approve", { userId, approve }));
    const attributes = { class: approve ? "primary square" : "square", "aria-label": `${label} ${name}`, title: label };
    return enableSoon(h("button", { ...attributes, disabled: true, onclick }, icon(approve ? "check" : "close")));
  }
  const others = () => (desk.you.petitions?.length ?? 1) - 1;
  const more = desk.live(h("span"), others, (count) => count > 0 && ` · ${counted(count, "other")} waiting`);
  const asks = h("small", {}, kind === "seat" ? `asks to sit with ${chips(amount)}` : `asks to add ${chips(amount)}`, more);
  const who = h("p", { class: "grow" }, h("bdi", { class: "clip" }, name), asks);
  return h("div", { class: "tray-card" }, h("div", { class: "row" }, who, answer("Decline", false), answer("Approve", true)), problem);
}
