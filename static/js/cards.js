// A playing card. Its size is the CSS variable `--card-width`; see css/cards.css.

import { h, svg } from "./dom.js";
import { getPref, onPrefChange } from "./prefs.js";

/** Drawn here because phones turn the suit characters into emoji. @type {Record<string, string>} */
const PIPS = {
  s: "M50 3C40 22 7 38 7 61c0 21 26 27 38 11-1 11-5 19-12 25h34c-7-6-11-14-12-25 12 16 38 10 38-11C93 38 60 22 50 3z",
  h: "M50 95C38 74 5 57 5 31 5 4 41-1 50 26 59-1 95 4 95 31c0 26-33 43-45 64z",
  d: "M50 2Q67 29 89 50 67 71 50 98 33 71 11 50 33 29 50 2z",
  c: "M37 43a22 22 0 1 1 26 0 22 22 0 1 1-8 31c1 10 5 17 12 23H33c7-6 11-13 12-23a22 22 0 1 1-8-31z",
};
/** @type {Record<string, string>} */
const SUITS = { s: "spades", h: "hearts", d: "diamonds", c: "clubs" };
/** @type {Record<string, string>} */
const RANKS = { A: "ace", K: "king", Q: "queen", J: "jack", T: "10" };

/** @type {(card: string) => string} */
export const cardName = (card) => `${RANKS[card[0]] ?? card[0]} of ${SUITS[card[1]]}`;

/** @param {string | null} card Null is face down. */
export function cardElement(card) {
  const look = { class: "playing-card", role: "img" };
  if (!card) return h("span", { ...look, "aria-label": "face-down card" });
  const [rank, suit] = card;
  const pip = () =>
    svg("svg", { viewBox: "0 0 100 100", "aria-hidden": true }, svg("path", { d: PIPS[suit] }));
  return h(
    "span",
    { ...look, "aria-label": cardName(card), "data-card": card, "data-suit": suit },
    h("b", {}, rank === "T" ? "10" : rank),
    pip(),
    pip(),
  );
}

/**
 * Cards small enough for a line of text.
 * @param {readonly (string | null)[]} cards
 */
export function inlineCards(cards) {
  return h("span", { class: "inline-cards" }, cards.map((card) => card && cardElement(card)));
}

function chooseDeck() {
  document.documentElement.classList.toggle("four-colour", getPref("fourColour", false));
}

chooseDeck();
onPrefChange(chooseDeck);
