// The operator's controls. Each says what it will do, and waits to be confirmed.

import { fill, h } from "../dom.js";
import { attempt, field, problemLine } from "../forms.js";
import { openSheet } from "../sheet.js";
import { ask } from "./api.js";

/** @import { Actor } from "./readings.js" */
/** @typedef {{ label: string, target: string, effect: string, path: string, body?: object }} Control */

const BANNING = "The account is signed out and taken from its seats on every node, and cannot sign in again.";

/** @param {Control} control */
export function confirm({ label, target, effect, path, body }) {
  const problem = problemLine();
  const use = attempt(problem, async () => {
    const { message } = await ask("POST", path, body);
    const done = h("button", { class: "primary", onclick: () => sheet.close() }, "Done");
    fill(content, h("p", { role: "status" }, message), done);
    done.focus();
  });
  const choices = [h("button", { onclick: () => sheet.close() }, "Cancel"), h("button", { class: "primary", onclick: use }, label)];
  const content = h("div", { class: "stack" }, h("p", {}, effect), h("p", { class: "hint" }, "This goes in the audit log."), problem, h("div", { class: "pair" }, choices));
  const sheet = openSheet(`${label} ${target}?`, content);
}

/** @type {(actor: Actor) => Control[]} */
export function controlsFor({ name, code, status, table, client }) {
  /** @type {(label: string, effect: string, path: string, body?: object) => Control} */
  const control = (label, effect, path, body) => ({ label, target: name, effect, path, body });
  if (client) {
    return [
      control("Drop", "Its socket is closed. The player keeps any seat, and may reconnect.", `actors/${name}/drop`),
      { label: "Ban", target: client.name, effect: BANNING, path: `accounts/${encodeURIComponent(client.userId)}/ban` },
    ];
  }
  const restart = control("Restart", "It is interrupted, and runs again with its state and its mail. A hand goes on.", `actors/${name}/restart`);
  if (!table) return [restart];
  const at = `tables/${code}`;
  const abandon = control("Refund and close", "Any open hand is voided and its bets returned. The table closes for good.", `${at}/close`, { refund: true });
  if (status === "quarantined") {
    return [
      control("Resume", "The frozen hand goes on from where it stopped. If the fault is still there, it freezes again.", `${at}/resume`),
      control("Refund", "The frozen hand is voided and its bets returned. Then the table deals on.", `${at}/refund`),
      abandon,
    ];
  }
  return [
    restart,
    table.paused ? control("Resume", "The table deals again.", `${at}/resume`) : control("Pause", "An open hand is played out, and no more are dealt.", `${at}/pause`),
    control("Close", "An open hand is played out. Then the table closes for good.", `${at}/close`),
    abandon,
  ];
}

export function confirmDrain() {
  const effect = "No more hands start here. Tables pass to other nodes, if there are any. Once the open hands are over, this process exits.";
  confirm({ label: "Drain", target: "this server", effect, path: "drain" });
}

/** For an account that is not connected, and so is not in the list. */
export function chooseAccount() {
  const input = h("input", { autocomplete: "off", spellcheck: "false", required: true });
  /** @type {(label: string, effect: string) => HTMLElement} */
  const choice = (label, effect) => {
    function onclick() {
      const id = input.value.trim().split("/").at(-1) ?? "";
      if (!input.reportValidity() || !id) return;
      sheet.close();
      confirm({ label, target: id, effect, path: `accounts/${encodeURIComponent(id)}/${label.toLowerCase()}` });
    }
    return h("button", { onclick }, label);
  };
  const sheet = openSheet(
    "Ban an account",
    field("The account's id, or the link to its stats", input),
    h("p", { class: "hint" }, "For someone who is connected, search the actors by name instead."),
    h("div", { class: "pair" }, choice("Unban", "The account may sign in again."), choice("Ban", BANNING)),
  );
}
