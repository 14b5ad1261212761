// What the dock says and offers while it is not the viewer's turn.

import { chips, ordinal } from "../amounts.js";
import { percent } from "../felt/seat.js";
import { ownCards, ownSeat } from "../store.js";
import { maySit, openRebuy, openSit } from "./buy-in.js";

/** @import { SeatView, TableView, You } from "../wire.js" */
/** @import { Page } from "./main.js" */

/**
 * @typedef {{ label: string, press: () => unknown, primary?: boolean, key?: string, card?: string }} Offer
 * @typedef {{ note: string, offers: Offer[], glad?: boolean }} Situation
 */

/**
 * @param {Page} page
 * @returns {Situation}
 */
export function situation(page) {
  const { state } = page.store;
  const { table, you } = state;
  const seat = ownSeat(state);
  if (page.barred) return says("");
  if (page.status === "disconnected") {
    return says("No connection. Still trying…", { label: "Try now", press: page.link.wake });
  }
  if (!table || !you || page.status !== "connected") return says(table ? "Reconnecting…" : "");

  const asked = you.petitions?.some((petition) => petition.userId === you.userId);
  if (seat) return seated(page, table, you, seat, Boolean(asked));
  if (asked) {
    return says("Waiting for the host to let you in", { label: "Never mind", press: () => page.ask("table:stand") });
  }
  if (!maySit(state)) return says(table.room.level ? "You are watching" : "You are watching. The table is full.");
  const open = table.room.rules.fairness === "open" ? " All cards here become public." : "";
  return says(`You are watching.${open}`, { label: "Take a seat", primary: true, press: () => openSit(page) });
}

/** @type {(page: Page, table: TableView, you: You, seat: SeatView, asked: boolean) => Situation} */
function seated(page, { hand, room, seats }, you, seat, asked) {
  const inPot = hand && !hand.over && (seat.status === "live" || seat.status === "allIn");
  /** @type {(label: string, post?: boolean) => Offer} */
  const optIn = (label, post = false) => ({ label, primary: true, key: "i", press: () => page.ask("player:ready", { ready: true, post }) });

  if (inPot && hand.clock?.kind === "vote") {
    if (hand.clock.agreed?.includes(seat.seat)) return says("Waiting for the others to agree");
    /** @param {boolean} agree */
    const vote = (agree) => () => page.ask("player:runTwice", { handId: hand.id, agree });
    const seconds = Math.max(Math.ceil((hand.clock.deadlineTs - page.link.now()) / 1000), 0);
    return says(
      `Two boards, for half the pot each? ${seconds} s`,
      { label: "Run it once", key: "n", press: vote(false) },
      { label: "Run it twice", key: "y", primary: true, press: vote(true) },
    );
  }
  if (seat.place) return says(seat.place === 1 ? "You won the sit-and-go!" : `You finished ${ordinal(seat.place)}`);
  if (room.ended) return says("The game is over");
  if (you.leaving) return says("You stand up when this hand is over", optIn("Stay"));
  if (!seat.stack && !inPot && !you.rebuy) {
    if (asked) return says("Waiting for the host to approve your chips");
    return says("You are out of chips", { label: "Add chips", primary: true, key: "a", press: () => openRebuy(page) });
  }
  if (seat.sittingOut) return says(inPot ? "You sit out from the next hand" : "You will be dealt in when you say so", optIn("I'm in"));
  if (hand && !seat.status && seat.waiting && !you.willPost && !room.level) {
    return says("You are dealt in at the big blind, or post one now", optIn("Post and play now", true));
  }
  if (asked) return says("Waiting for the host to approve your chips");
  if (you.rebuy) return says(`${chips(you.rebuy)} chips arrive after this hand`);
  if (!hand) return says("You're in");
  if (!seat.status) return says("You are in from the next hand");

  const won = (hand.awards ?? []).reduce((sum, award) => sum + (award.seat === seat.seat ? award.amount : 0), 0);
  if (hand.over) return won ? { ...says(`You win ${chips(won)}`), glad: true } : says("The hand is over");
  const actor = seats.find((each) => each.seat === hand.clock?.seat);
  if (actor && actor !== seat) return says(`Waiting for ${actor.name}`);
  const chance = page.store.state.chances?.chances.find((each) => each.seat === seat.seat);
  if (chance) return says(`Your chance is ${percent(chance.chance)}`);
  return says(seat.cards ? "Showdown" : seat.status === "allIn" ? "You are all in" : "");
}

/**
 * Showing cards, and hunting the rabbit.
 * @param {Page} page
 * @returns {Offer[]}
 */
export function afterTheHand(page) {
  const { state } = page.store;
  const [hand, cards] = [state.table?.hand, ownCards(state)];
  if (!hand?.over || !cards || page.status !== "connected") return [];
  const handId = hand.id;
  const hidden = /** @type {const} */ ([0, 1]).filter((i) => !ownSeat(state)?.cards?.[i]);
  /** @type {Offer[]} */
  const offers = hidden.map((card) => ({ label: "Show", card: cards[card], press: () => page.ask("player:show", { handId, card }) }));
  if (hidden.length === 2) offers.push({ label: "Show both", key: "s", press: () => page.ask("player:show", { handId }) });
  if (state.table?.room.rules.rabbitHunt && hand.board.length < 5 && !hand.rabbit) {
    offers.push({ label: "Rabbit hunt", key: "h", press: () => page.ask("player:rabbit", { handId }) });
  }
  return offers;
}

/** @type {(note: string, ...offers: Offer[]) => Situation} */
const says = (note, ...offers) => ({ note, offers });
