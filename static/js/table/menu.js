// The player's menu, their preferences, and the list of shortcuts.

import { chips } from "../amounts.js";
import { openCashier } from "../cashier.js";
import { h } from "../dom.js";
import { segments, switchField } from "../forms.js";
import { icon } from "../icons.js";
import { links } from "../links.js";
import { getPref, setPref } from "../prefs.js";
import { ownSeat } from "../store.js";
import { openRebuy } from "./buy-in.js";
import { openTableSheet } from "./notices.js";
import { glyph, iconButton } from "./parts.js";

/** @import { Rules } from "../wire.js" */
/** @import { Page } from "./main.js" */

const SHORTCUTS = [
  ["F", "Fold; before your turn, check/fold"],
  ["C", "Check or call, now or in advance"],
  ["R", "Type a raise; Enter makes it"],
  ["1–5", "A third, half, three quarters, pot, all in"],
  ["Y N", "Run it twice, or once"],
  ["S H", "Show both cards; hunt the rabbit"],
  ["I A", "I'm in; add chips when out of them"],
  ["T L M", "Chat; last hand; menu"],
  ["Esc", "Cancel, or leave a field"],
];

/**
 * @param {Page} page
 * @param {HTMLElement} buttons
 */
export function mountMenu(page, buttons) {
  const button = iconButton("Menu", glyph("menu"), () => openMenu(page));
  button.dataset.shortcut = "m";
  buttons.append(button);
}

/** @param {Page} page */
function openMenu(page) {
  const { state } = page.store;
  const { table, you } = state;
  const seat = page.status === "connected" ? ownSeat(state) : null;
  /** @type {(label: string, press: () => unknown) => HTMLElement} */
  const item = (label, press) => h("button", { onclick: () => (sheet.close(), press()) }, label);

  const straddle = switchField("Straddle", Boolean(you?.straddles), "Whenever you are next after the big blind");
  straddle.input.addEventListener("change", async () => {
    const ack = await page.ask("player:straddle", { straddle: straddle.input.checked });
    if (!ack.ok) straddle.input.checked = !straddle.input.checked;
  });

  const sheet = openTableSheet(
    "Menu",
    seat && h(
      "div",
      { class: "menu-row" },
      item(seat.sittingOut ? "I'm in" : "Sit out", () => page.ask("player:ready", { ready: Boolean(seat.sittingOut) })),
      !table?.room.rules.sitAndGo && item("Add chips", () => openRebuy(page)),
      item("Stand up", () => page.ask("table:stand")),
    ),
    seat && table?.room.rules.straddle && straddle.element,
    h(
      "div",
      { class: "menu-list" },
      table?.room.rules.wallet && h("button", { class: "quiet", onclick: () => (sheet.close(), openCashier(openTableSheet)) }, icon("ledger"), "Cashier"),
      h("button", { class: "quiet", onclick: () => (sheet.close(), openPreferences()) }, icon("sliders"), "Preferences"),
      table && !page.demo && h("a", { class: "button quiet", href: links.history(table.code), target: "_blank" }, icon("history"), "Hand history"),
      h("a", { class: "button quiet", href: page.demo ? links.home() : links.lobby() }, icon("back"), page.demo ? "Leave the demo" : "Lobby"),
    ),
    table && h("p", { class: "hint" }, houseRules(table.room.rules, seat?.bankMs)),
  );
}

/** @type {(rules: Rules, bankMs: number | undefined) => string} */
function houseRules(rules, bankMs) {
  const bankLeft = bankMs === undefined ? "" : ` (you have ${Math.floor(bankMs / 1000)} s)`;
  const facts = [
    `Blinds ${chips(rules.smallBlind)}/${chips(rules.bigBlind)}`,
    rules.ante && `${rules.bigBlindAnte ? "big-blind ante" : "ante"} ${chips(rules.ante)}`,
    `${rules.actionSeconds} s to act`,
    rules.timeBankSeconds && `a time bank of ${rules.timeBankSeconds} s${bankLeft}`,
    rules.straddle && "straddles",
    rules.runTwice && "run it twice",
    rules.rabbitHunt && "rabbit hunt",
    rules.wallet && "wallet chips",
    rules.rakePercent && `a rake of ${rules.rakePercent}% of winnings`,
    rules.fairness === "open" && "all cards become public after each hand",
  ];
  return `${facts.filter(Boolean).join(", ")}.`;
}

function openPreferences() {
  /** @type {(name: string, usual: boolean, label: string, hint?: string) => HTMLElement} */
  function preference(name, usual, label, hint) {
    const { element, input } = switchField(label, getPref(name, usual), hint);
    input.addEventListener("change", () => setPref(name, input.checked));
    return element;
  }
  /** @type {Record<string, string>} */
  const themes = { system: "Auto", light: "Light", dark: "Dark" };
  openTableSheet(
    "Preferences",
    segments("Theme", themes, getPref("theme", "system"), (theme) => setPref("theme", theme)).element,
    h(
      "div",
      {},
      preference("sound", true, "Sound"),
      "vibrate" in navigator && preference("vibration", true, "Vibrate on my turn"),
      preference("fourColour", false, "Four-colour deck"),
      preference("bigBlinds", false, "Stacks in big blinds"),
      preference("shortcuts", true, "Keyboard shortcuts"),
    ),
    h("dl", { class: "shortcuts" }, SHORTCUTS.map(([keys, meaning]) => [h("dt", {}, keys.split(" ").map((key) => h("kbd", {}, key))), h("dd", {}, meaning)])),
  );
}
