// The host's one dialog: the course of the game, the people in it, and bots.

import { h } from "../dom.js";
import { attempt, problemLine } from "../forms.js";
import { icon } from "../icons.js";
import { openLedger } from "./ledger.js";
import { openPerson, people } from "./people.js";
import { rulesForm } from "./rules-form.js";

/** @import { Desk } from "./desk.js" */

const BOTS = {
  house: "The toughest",
  tight: "Waits for cards",
  loose: "Loves to bluff",
  caller: "Never folds",
  random: "Pure chaos",
};

/** A removed bot keeps its seat to the end of the hand. @type {Map<string, string | undefined>} */
const removedInHand = new Map();

/** @param {Desk} desk */
export function openPanel(desk) {
  const problem = problemLine();
  /** @type {(key: string, work: () => unknown, ...children: import("../dom.js").Child[]) => HTMLButtonElement} */
  const button = (key, work, ...children) => h("button", { "data-key": key, onclick: attempt(problem, work) }, ...children);

  function course() {
    const { paused, lastHand, ended, level, rules } = desk.table.room;
    return { paused, lastHand, ended, ring: !rules.sitAndGo, waiting: Boolean(rules.sitAndGo && !level && !ended) };
  }
  const controls = desk.live(h("div", { class: "pair" }), course, ({ paused, lastHand, ended, ring, waiting }) => [
    button("pause", () => desk.ask("table:pause", { paused: !paused }), icon(paused ? "play" : "pause"), paused ? "Resume" : "Pause"),
    ring && button("last", () => desk.ask("table:lastHand", { last: !lastHand && !ended }), icon("flag"), lastHand || ended ? "Play on" : "Last hand"),
    waiting && button("start", () => desk.ask("table:start").then(() => sheet.close()), icon("play"), "Start now"),
    button("settings", () => openSettings(desk), icon("sliders"), "Settings"),
    button("ledger", () => openLedger(desk), icon("ledger"), "Ledger"),
  ]);

  /** @param {string} userId */
  function botRemover(userId) {
    const sayLeaving = () => Object.assign(remover, { textContent: "Leaving", disabled: true });
    async function remove() {
      const handId = desk.table.hand?.id;
      await desk.ask("table:remove", { userId });
      removedInHand.set(userId, handId);
      sayLeaving();
    }
    const remover = button(userId, remove, "Remove");
    const { hand } = desk.table;
    return hand && !hand.over && removedInHand.get(userId) === hand.id ? sayLeaving() : remover;
  }

  const list = desk.live(h("ul", { class: "people" }), () => people(desk), (listed) =>
    listed.map((person) => {
      const { userId, name, bot, badges, manageable } = person;
      const action = bot ? botRemover(userId) : button(userId, () => openPerson(desk, person), "Manage");
      action.setAttribute("aria-label", `${action.textContent} ${name}`);
      const tags = badges.map((badge) => h("span", { class: "badge" }, badge));
      return h("li", { class: "row" }, h("span", { class: "row grow" }, h("bdi", { class: "clip" }, name), tags), manageable && action);
    }),
  );

  const roomForBots = () => desk.table.seats.length < desk.table.room.rules.seats && !desk.table.room.level;
  const bots = desk.live(h("div", { class: "bots" }), roomForBots, (room) =>
    Object.entries(BOTS).map(([bot, style]) => {
      const words = [h("span", { class: "visually-hidden" }, "Add bot:"), h("span", {}, bot), h("small", {}, style)];
      const add = button(bot, () => desk.ask("table:addBot", { bot }), words);
      add.disabled = !room;
      return add;
    }),
  );

  /** @type {HTMLDialogElement} */
  const sheet = desk.open(
    "Host",
    controls,
    problem,
    !desk.table.room.rules.wallet && h("section", { class: "host-section" }, h("h3", {}, "Add a bot"), bots),
    h("section", { class: "host-section" }, h("h3", {}, "At the table"), list),
  );
  sheet.classList.add("host-panel");
}

/** @param {Desk} desk */
function openSettings(desk) {
  const before = desk.table.room.rules;
  const form = rulesForm(before, "change", async (rules) => {
    // Only what was changed here, so that a co-host's change in the meantime stands.
    const names = /** @type {(keyof typeof rules)[]} */ (Object.keys(rules));
    const changed = names.filter((name) => name !== "sitAndGo" && rules[name] !== before[name]);
    await desk.ask("table:configure", Object.fromEntries(changed.map((name) => [name, rules[name]])));
    sheet.close();
  });
  /** @type {HTMLDialogElement} */
  const sheet = desk.open("Table settings", form);
}
