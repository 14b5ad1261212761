// A move chosen before one's turn. It stays in this page until the turn comes: the server is not
// told, so nobody else can be.

import { ownCards, ownSeat } from "../store.js";

/** @import { State } from "../store.js" */
/** @import { Prompt } from "../wire.js" */

/**
 * @typedef {object} Preselection
 * @property {"checkFold" | "call"} kind A call at a price of 0 is a check.
 * @property {number | null} price Null for check/fold, which is an answer to any price.
 * @property {string} street
 */

/**
 * What may be chosen now. A choice stands for only as long as it is still among these.
 * @param {State} state
 * @returns {Preselection[]}
 */
export function offers(state) {
  const [hand, seat] = [state.table?.hand, ownSeat(state)];
  if (!hand || hand.over || !ownCards(state) || seat?.status !== "live" || seat.cards) return [];
  const street = `${hand.id}/${hand.board.length}`;
  const price = Math.max((hand.currentBet ?? 0) - (seat.bet ?? 0), 0);
  /** @type {Preselection[]} */
  const offered = [{ kind: "checkFold", price: null, street }];
  // An all-in always takes a deliberate step of its own.
  return price < seat.stack ? [...offered, { kind: "call", price, street }] : offered;
}

/** @type {(a: Preselection | null, b: Preselection | null) => boolean} */
export const isSame = (a, b) => a?.kind === b?.kind && a?.price === b?.price && a?.street === b?.street;

/**
 * The move that a choice comes to. The server's price has the last word.
 * @param {Preselection} chosen
 * @param {Prompt} prompt
 */
export function resolve({ kind, price }, { toCall }) {
  if (kind === "call" && price !== toCall) return null;
  return toCall === 0 ? "check" : kind === "call" ? "call" : "fold";
}
