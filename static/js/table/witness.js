// What this page saw of each deal, before and during the hand, to hold its proof against.

import { verifyLive } from "../fair/verify.js";
import { ownCards, ownSeat } from "../store.js";

/** @import { Verdict, Witnessed } from "../fair/verify.js" */
/** @import { Request } from "../socket.js" */
/** @import { State } from "../store.js" */
/** @import { Proof, ServerMessage, TableView } from "../wire.js" */

/**
 * @typedef {Witnessed & { offered?: string, offeredFrom?: number }} Notes
 * @typedef {Verdict & { proof: Proof, number?: number, foreseen: boolean, stirred: boolean }} Finding
 */

const HANDS_KEPT = 4;

/**
 * @param {object} ears
 * @param {Request} ears.request
 * @param {(finding: Finding) => void} ears.onFinding
 * @param {() => void} ears.onReplaced A commitment was withdrawn without being dealt.
 * @returns {(state: State, message: ServerMessage, before: State) => void}
 */
export function createWitness({ request, onFinding, onReplaced }) {
  /** @type {Map<string, Notes>} */
  const hands = new Map();

  /** @param {string} handId */
  function notesOn(handId) {
    const notes = hands.get(handId) ?? { handId };
    hands.set(handId, notes);
    if (hands.size > HANDS_KEPT) hands.delete([...hands.keys()][0]);
    return notes;
  }

  /** @type {(state: State, table: TableView, reconnected: boolean) => void} */
  function watchNextDeal(state, { nextDeal: { handId, deckCommit, fixed } }, reconnected) {
    if (hands.get(handId)?.deckCommit !== deckCommit) hands.delete(handId);
    const notes = Object.assign(notesOn(handId), { deckCommit });
    const seat = ownSeat(state)?.seat;
    if (fixed || seat === undefined || (notes.offered && (notes.entropy || !reconnected))) return;
    const entropy = (notes.offered ??= freshEntropy());
    void request("player:entropy", { handId, entropy }).then((ack) => {
      if (ack.ok) Object.assign(notes, { entropy, offeredFrom: seat });
    });
  }

  /** @type {(state: State, table: TableView) => void} */
  function watchHand(state, { hand, seats }) {
    if (!hand) return;
    const notes = notesOn(hand.id);
    notes.seats ??= state.log.find((told) => told.type === "started")?.seats;
    if (ownCards(state) && !notes.cards) Object.assign(notes, { cards: ownCards(state), seat: state.you?.seat });
    if (!hand.over) return;
    Object.assign(notes, { board: hand.board, secondBoard: hand.secondBoard });
    notes.shown ??= seats.flatMap(({ seat, cards }) => (cards ? [{ seat, cards }] : []));
  }

  return (state, message, before) => {
    const { table } = state;
    if (!table || state.stale) return;
    if (message.type === "deck:revealed") {
      const notes = notesOn(message.handId);
      // Entropy stays with the seat that gave it, even if its player has since moved.
      const moved = notes.entropy && notes.offeredFrom !== notes.seat;
      return onFinding({
        ...verifyLive(message.proof, moved ? { ...notes, seat: null } : notes),
        proof: message.proof,
        number: table.hand?.id === message.handId ? table.hand.number : undefined,
        foreseen: Boolean(notes.deckCommit),
        stirred: Boolean(notes.entropy),
      });
    }
    const synced = message.type === "state:sync";
    if (before.table && !before.you?.shutOut && wasReplaced(before.table, table, synced)) onReplaced();
    watchHand(state, table);
    watchNextDeal(state, table, synced);
  };
}

/** @type {(before: TableView, after: TableView, acrossGap: boolean) => boolean} */
function wasReplaced(before, after, acrossGap) {
  const [promised, next] = [before.nextDeal, after.nextDeal];
  if (promised.handId === next.handId) return promised.deckCommit !== next.deckCommit;
  if (after.hand?.id === promised.handId) return false;
  if (!acrossGap) return true;
  // While this page was away, the promised hand may have been dealt and finished.
  if (before.hand && after.hand) return after.hand.number <= before.hand.number + 1;
  /** @param {TableView} table */
  const wins = ({ seats }) => seats.map(({ userId, handsWon = 0 }) => userId + handsWon).join();
  return wins(before) === wins(after);
}

function freshEntropy() {
  const bytes = crypto.getRandomValues(new Uint8Array(32));
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}
