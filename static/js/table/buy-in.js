// The dialogs that bring chips to the table: taking a seat, and adding more.

import { chips, parseChips } from "../amounts.js";
import { balanceLine } from "../cashier.js";
import { h } from "../dom.js";
import { accepted, attempt, numberField, problemLine } from "../forms.js";
import { ownSeat } from "../store.js";
import { openTableSheet, toast } from "./notices.js";

/** @import { Child } from "../dom.js" */
/** @import { State } from "../store.js" */
/** @import { Page } from "./main.js" */

const USUAL_BIG_BLINDS = 100;

/** @param {State} state */
export function maySit(state) {
  const { table, you } = state;
  if (!table || ownSeat(state) || table.room.level || table.room.closed) return false;
  const asked = you?.petitions?.some((petition) => petition.userId === you.userId);
  return !asked && table.seats.length < table.room.rules.seats;
}

/** How many more chips the viewer's stack may take. @param {State} state */
export function roomToAdd(state) {
  const [rules, seat] = [state.table?.room.rules, ownSeat(state)];
  if (!rules || !seat || rules.sitAndGo) return 0;
  return Math.max(rules.maxBuyIn - seat.stack - (state.you?.rebuy ?? 0), 0);
}

/**
 * @param {Page} page
 * @param {number} [chosen] Without one, the roomiest seat that is free when they confirm.
 */
export function openSit(page, chosen) {
  const rules = page.store.state.table?.room.rules;
  if (!rules) return;
  const { minBuyIn, maxBuyIn, bigBlind, sitAndGo } = rules;
  const amount = sitAndGo ? null : amountPicker("Buy-in", minBuyIn, maxBuyIn, USUAL_BIG_BLINDS * bigBlind, bigBlind);
  const freeSeat = () => roomiestSeat(rules.seats, page.store.state.table?.seats.map(({ seat }) => seat) ?? []);
  const open = "Every card at this table becomes public after each hand, folded ones too.";
  openForm(
    "Take a seat",
    "Sit down",
    () => accepted(page.link.request("table:sit", { seat: chosen ?? freeSeat(), buyIn: amount?.read() ?? minBuyIn })),
    rules.fairness === "open" && h("p", { class: "banner" }, open),
    balanceLine(rules, openTableSheet),
    amount?.element ?? h("p", {}, `Everyone starts with ${chips(sitAndGo?.stack ?? 0)} chips.`),
    h("p", { class: "hint" }, rules.approval && "The host approves each seat. ", "Chips are play money."),
  );
}

/** So that a few friends spread round a big table. @type {(count: number, taken: number[]) => number} */
function roomiestSeat(count, taken) {
  /** @param {number} seat */
  const room = (seat) => Math.min(count, ...taken.flatMap((other) => [Math.abs(seat - other), count - Math.abs(seat - other)]));
  return [...Array(count).keys()].reduce((best, seat) => (room(seat) > room(best) ? seat : best));
}

/** @param {Page} page */
export function openRebuy(page) {
  const { state } = page.store;
  const [rules, seat, most] = [state.table?.room.rules, ownSeat(state), roomToAdd(state)];
  if (!rules || !seat) return;
  if (!most) return toast(`A stack can be topped up to ${chips(rules.maxBuyIn)}, and no further.`);
  const usual = Math.max(USUAL_BIG_BLINDS * rules.bigBlind, rules.minBuyIn) - seat.stack;
  const amount = amountPicker("Chips to add", 1, most, usual > 0 ? usual : most, rules.bigBlind);
  openForm(
    "Add chips",
    "Add",
    () => accepted(page.link.request("player:rebuy", { amount: amount.read() })),
    balanceLine(rules, openTableSheet),
    amount.element,
    h("p", { class: "hint" }, "If you are in a hand, they arrive when it ends."),
  );
}

/** @type {(title: string, verb: string, submit: () => Promise<unknown>, ...children: Child[]) => void} */
function openForm(title, verb, submit, ...children) {
  const problem = problemLine();
  const onsubmit = attempt(problem, () => submit().then(() => sheet.close()));
  // The focus starts here and not in the field, which would raise a phone's keyboard.
  const confirm = h("button", { class: "primary large", autofocus: true }, verb);
  const sheet = openTableSheet(title, h("form", { class: "stack", onsubmit }, ...children, problem, confirm));
}

/** @type {(label: string, least: number, most: number, usual: number, bigBlind: number) => { element: HTMLElement, read: () => number }} */
function amountPicker(label, least, most, usual, bigBlind) {
  /** @param {number} amount */
  const within = (amount) => Math.min(Math.max(amount, least), most);
  const { element, input, read } = numberField(label, within(usual), least, most);
  const range = { min: Math.floor(least / bigBlind), max: Math.ceil(most / bigBlind) };
  const slider = h("input", { type: "range", class: "slider", "aria-label": "Big blinds", ...range });
  const worth = h("b");
  function follow() {
    const blinds = (parseChips(input.value, bigBlind) ?? 0) / bigBlind;
    slider.valueAsNumber = blinds;
    worth.textContent = `${chips(blinds)} big blinds`;
  }
  input.addEventListener("input", follow);
  slider.addEventListener("input", () => {
    input.value = chips(within(slider.valueAsNumber * bigBlind));
    worth.textContent = `${chips(within(slider.valueAsNumber * bigBlind) / bigBlind)} big blinds`;
  });
  follow();
  const scale = h("p", { class: "hint scale" }, h("span", {}, chips(least)), worth, h("span", {}, chips(most)));
  return { element: h("div", {}, element, least < most && slider, scale), read };
}
