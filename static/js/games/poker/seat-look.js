// What a seat shows at poker: its cards, its last action or its hand, and what is in front of it.

import { capitalised } from "../../format.js";
import { isSmall } from "../../table/pieces/geometry.js";
import { exactStacksBelow } from "../../table/pieces/seat.js";
import { fittedIn, percent, total } from "./format.js";
import { variantOf } from "./variants.js";

/** @import { Frame, SeatLook } from "../../table/game.js" */
/** @import { Geometry } from "../../table/pieces/geometry.js" */
/** @import { Picture } from "./felt.js" */
/** @import { SeatView, Telling } from "./types.js" */

/** @type {Record<NonNullable<SeatView["lastAction"]>, [kind: string, text: string]>} */
const ACTIONS = { fold: ["idle", "Fold"], check: ["check", "Check"], call: ["info", "Call"], raise: ["gold", "Raise"] };
const DEAL_ALL_MS = 700;

/** @type {(index: number, picture: Picture, frame: Frame<Telling>) => SeatLook} */
export function seatLook(index, picture, frame) {
  const { hand, bigBlind } = picture;
  const seat = picture.seats.find((each) => each.seat === index);
  if (!seat) return {};
  const allIn = seat.status === "allIn" && !seat.stack && !hand?.over;
  const front = frontOf(seat, picture, frame);
  return {
    status: seat.status ?? "out",
    figure: allIn ? "All in" : fittedIn(seat.stack, exactStacksBelow(frame), bigBlind),
    position: hand?.button === index ? "on the button" : undefined,
    dim: seat.status === "folded" || seat.status === "mucked",
    winner: front?.kind === "won",
    tag: tagOf(seat, picture, frame),
    cards: cardsOf(seat, picture, frame),
    front,
  };
}

/** @type {(seat: SeatView, picture: Picture, frame: Frame<Telling>) => SeatLook["cards"]} */
function cardsOf(seat, { hand }, { told }) {
  const order = told.find((each) => each.type === "started")?.seats;
  const holds = seat.status === "live" || seat.status === "allIn" || seat.cards;
  const awards = hand?.awards ?? [];
  const best = awards.filter((award) => award.seat === seat.seat).flatMap((a) => a.best ?? []);
  const count = variantOf(hand).holeCards;
  return Array.from({ length: count }, (_, i) => {
    const card = hand && holds ? (seat.cards?.[i] ?? null) : undefined;
    const mark = !card || !awards.some((a) => a.best) ? "" : best.includes(card) ? "best" : "spare";
    return { card, mark, dealAfterMs: order && ((i + order.indexOf(seat.seat) / order.length) / count) * DEAL_ALL_MS };
  });
}

/** @type {(seat: SeatView, picture: Picture, frame: Frame<Telling>) => SeatLook["front"]} */
function frontOf(seat, { hand, chances, bigBlind }, { ring }) {
  const awards = hand?.awards?.filter((award) => award.seat === seat.seat) ?? [];
  const won = total(awards) + (hand?.bounty?.seat === seat.seat ? total(hand.bounty.paid) : 0);
  const exactBelow = isSmall(ring?.geometry) || (ring?.geometry.tall && ring.geometry.places.length > 7) ? 1e4 : 1e5;
  if (won) return { kind: "won", text: `+${fittedIn(won, exactBelow, bigBlind)}` };
  const paid = hand?.bounty?.paid.find((each) => each.seat === seat.seat);
  if (paid) return { kind: "paid", text: `−${fittedIn(paid.amount, exactBelow, bigBlind)}` };
  if (seat.bet) {
    const blinds = seat.bet / (hand?.bigBlind ?? 1);
    return { kind: "bet", text: fittedIn(seat.bet, exactBelow, bigBlind), tier: [2, 8, 30].filter((step) => blinds >= step).length };
  }
  const chance = chances.find((each) => each.seat === seat.seat)?.chance;
  if (chance === undefined) return undefined;
  return { kind: chances.every((each) => each.chance <= chance) ? "best chance" : "chance", text: percent(chance) };
}

/** @type {(seat: SeatView, picture: Picture, frame: Frame<Telling>) => SeatLook["tag"]} */
function tagOf(seat, { hand, log }, { ring }) {
  if (hand?.clock?.agreed?.includes(seat.seat)) return ["info", "Run it twice"];
  if (seat.status === "folded") return ACTIONS.fold;
  if (seat.status === "mucked") return ["idle", "Mucked"];
  if (seat.handName) return ["hand", handWords(seat, seat.handName, hand, ring?.geometry)];
  if (seat.lastAction && hand?.clock?.seat !== seat.seat && !hand?.over) {
    const acted = log.filter((told) => told.type === "acted").findLast((a) => a.seat === seat.seat);
    const [kind, text] = ACTIONS[seat.lastAction];
    return [kind, acted?.opens ? "Bet" : text];
  }
  if (seat.status) {
    const straddled = log.some((told) => told.type === "posted" && told.seat === seat.seat && told.kind === "straddle");
    return straddled && seat.bet && !hand?.board.length ? ["gold", "Straddle"] : undefined;
  }
  return seat.waiting && seat.stack ? ["idle", "Waiting"] : undefined;
}

/** "Kings full" for "Kings full of threes". @param {string} name */
const shortened = (name) => name.replace(/,.*|( full) of .*/, "$1");

/** "Flush" and "8643A" for "Ace-high flush; 8-6-4-3-A low", and beside a low just "Pair". @param {string} name */
function halves(name) {
  const [high, low] = name.split("; ");
  const kind = capitalised(shortened(high).replace(/^\w+-high /, ""));
  return low ? [kind.replace(/ of .*/, ""), low.replace(/-| low/g, "")] : [kind];
}

/** "Trips" for "Three queens". @param {string} kind */
const briefest = (kind) => kind.replace(/^Pair of .*/, "Pair").replace(/^Three .*/, "Trips").replace(/^Four .*/, "Quads").replace("Straight flush", "Str. flush");

/**
 * Only the near seat has room for all of "Two pair, eights and sixes", or for both boards.
 * @type {(seat: SeatView, name: string, hand: Picture["hand"], geometry?: Geometry) => string}
 */
function handWords({ seat, handNames }, name, hand, geometry) {
  const near = geometry?.places[seat].near;
  const [high, low] = halves(name);
  if (near && hand?.doubleBoard && handNames) return handNames.map((each) => halves(each).join(", ")).join(" / ");
  if (low) return `${high}${near ? " · " : "\n"}${low} low`;
  const won = hand?.awards?.find((award) => award.seat === seat)?.handName ?? name;
  if (!near && isSmall(geometry)) return briefest(halves(won)[0]);
  return near ? won : variantOf(hand).holeCards > 2 ? halves(won)[0] : shortened(won);
}
