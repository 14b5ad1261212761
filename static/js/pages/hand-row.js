// One hand in a list, as a link to its replay.

import { chips } from "../amounts.js";
import { cardElement } from "../cards.js";
import { h } from "../dom.js";
import { signed, tone, when } from "../format.js";
import { links } from "../links.js";

/** @param {readonly (string | null)[]} cards */
export const cardRow = (cards) => h("span", { class: "card-row" }, cards.map(cardElement));

/**
 * @param {import("./records.js").Hand} hand
 * @param {string} userId Whose cards and result to show beside it.
 */
export function handRow(hand, userId) {
  const player = hand.status === "finished" && hand.players.find((each) => each.userId === userId);
  const [winner, ...others] = hand.winners;
  const names = hand.winners.flatMap(({ name }, i) => [i > 0 && " and ", h("bdi", {}, name)]);
  const outcome = winner
    ? [h("b", { class: "clip" }, names), h("span", { class: "number" }, `${others.length ? "share" : "wins"} ${chips(hand.pot - hand.rake)}`)]
    : h("b", {}, "Voided");
  const how = winner ? (winner.handName ?? "No showdown") : "All bets were returned";
  return h(
    "li",
    {},
    h(
      "a",
      { class: "hand-row", href: links.hand(hand.id) },
      h("span", { class: "outcome" }, outcome),
      h("small", { class: "how clip" }, `#${hand.number} · ${when(hand.startedTs)} · ${how}`),
      h(
        "span",
        { class: "seen" },
        player && cardRow(player.cards),
        h("span", { class: "boards" }, cardRow(hand.board), hand.secondBoard && cardRow(hand.secondBoard)),
      ),
      player && h("b", { class: `net number ${tone(player.net)}` }, signed(player.net)),
    ),
  );
}
