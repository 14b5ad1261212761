// What poker puts on the table, for live play, the demo and replays alike.

import { h } from "../../dom.js";
import { put } from "../../table/pieces/geometry.js";
import { slide, SWEEP_MS } from "../../table/pieces/motion.js";
import { createSeatRing } from "../../table/pieces/seat-ring.js";
import { createMiddle } from "./middle.js";
import { seatLook } from "./seat-look.js";
import { roundOf } from "./state.js";

/** @import { Frame } from "../../table/game.js" */
/** @import { Chance, HandView, SeatView, Telling } from "./types.js" */

/**
 * @typedef {object} Picture
 * @property {readonly SeatView[]} seats
 * @property {readonly { seat: number, name: string }[]} [left] Those who were dealt in, and have gone.
 * @property {HandView | null} hand
 * @property {readonly Telling[]} log The hand so far, to tell a bet from a raise.
 * @property {readonly Chance[]} chances
 * @property {number} [bigBlind] Given, amounts are in big blinds.
 *
 * @typedef {NonNullable<Frame["ring"]>} Ring
 */

const POT_ABOVE_MIDDLE = 50;

export function createFeltParts() {
  const middle = createMiddle();
  const button = h("span", { class: "dealer placed", "aria-hidden": true, hidden: true }, "D");
  /** @type {Picture | null} */
  let last = null;

  /** @type {(picture: Picture, ring: Ring, animate: boolean) => void} */
  function showButton({ hand, seats }, { geometry: { places, unit } }, animate) {
    const place = hand && places[hand.button]; // the host may have taken an empty seat away
    // Four cards that are face up take its room.
    button.hidden = !place || (!place.near && seats.some(({ seat, cards }) => seat === hand.button && Number(cards?.length) > 2));
    if (!hand || button.hidden) return;
    const to = places[hand.button].button;
    put(button, to);
    if (!animate || !last?.hand || last.hand.button === hand.button || !places[last.hand.button]) return;
    const from = places[last.hand.button].button;
    slide(button, { x: (from.x - to.x) * unit, y: (from.y - to.y) * unit });
  }

  /** @type {(events: readonly Telling[], ring: Ring) => void} */
  function moveChips(events, { geometry: { places, middle: board }, fly }) {
    const pot = { x: board.x, y: board.y - POT_ABOVE_MIDDLE };
    const betting = new Set(last?.seats.filter((seat) => seat.bet).map((seat) => seat.seat));
    for (const told of events) {
      switch (told.type) {
        case "started":
          betting.clear();
          break;
        case "posted":
          if (told.kind !== "ante") betting.add(told.seat);
          fly.chips(places[told.seat], told.kind === "ante" ? pot : places[told.seat].bet, 1);
          break;
        case "acted":
          if (told.action === "fold") fly.cards(places[told.seat], board, 2);
          if (!told.amount) break;
          betting.add(told.seat);
          fly.chips(places[told.seat], places[told.seat].bet, told.allIn ? 5 : 2);
          break;
        case "mucked":
          fly.cards(places[told.seat], board, 2);
          break;
        case "returned":
          fly.chips(places[told.seat].bet, places[told.seat], 2);
          break;
        case "gathered":
          for (const seat of betting) fly.chips(places[seat].bet, pot, 3);
          betting.clear();
          break;
        case "bounty":
          for (const { seat } of told.bounty.paid) fly.chips(places[seat], places[told.bounty.seat], 2, SWEEP_MS);
          break;
        case "won":
          [...new Set(told.awards.map((award) => award.seat))].forEach((seat, i, all) => {
            const delay = SWEEP_MS + (i * 400) / all.length; // the halo then ends inside 2.7 s
            fly.chips(pot, places[seat], 8, delay);
            fly.halo(places[seat], delay + 300);
          });
      }
    }
  }

  return {
    middle: middle.element,
    overlay: button,
    look: seatLook,
    /** @type {(picture: Picture, frame: Frame<Telling>) => void} */
    draw(picture, frame) {
      const { told, animate, ring } = frame;
      middle.show(picture, frame);
      if (ring) showButton(picture, ring, animate);
      if (ring && animate) moveChips(told, ring);
      last = picture;
    },
  };
}

/**
 * The same with seats of its own, for a page that is not the table's.
 * @param {HTMLElement} container It needs a height of its own.
 */
export function createFelt(container) {
  const felt = createFeltParts();
  const ring = createSeatRing(container, felt);
  return {
    /**
     * @param {Pick<Picture, "seats" | "hand"> & Partial<Pick<Picture, "chances">>} view
     * @param {{ seatCount: number, viewerSeat?: number | null, log?: readonly Telling[], told?: readonly Telling[] }} options
     *   `told` is what led to this view. Without it nothing moves.
     */
    show({ seats, hand, chances = [] }, { seatCount, viewerSeat, log = [], told }) {
      const picture = { seats, hand, log, chances };
      /** @type {(frame: Frame) => Frame<Telling>} */
      const own = (frame) => ({ ...frame, told: told ?? [] });
      ring.show({
        seats,
        round: roundOf(hand, seats),
        seatCount,
        viewerSeat,
        chips: true,
        told,
        look: ({ seat }, frame) => seatLook(seat, picture, own(frame)),
        draw: (frame) => felt.draw(picture, own(frame)),
      });
    },
  };
}
