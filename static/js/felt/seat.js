// One taken seat: face, cards, name plate, and the chips in front of it.

import { fitted, ordinal } from "../amounts.js";
import { fill, h } from "../dom.js";
import { icon } from "../icons.js";
import { put } from "./geometry.js";
import { pop, SWEEP_MS } from "./motion.js";
import { createSlot } from "./slot.js";

/** @import { SeatView } from "../wire.js" */
/** @import { Scene } from "./felt.js" */

const ACTIONS = { fold: "Fold", check: "Check", call: "Call", raise: "Raise" };
const DEAL_ALL_MS = 700;

/** @param {SeatView} first */
export function createSeat(first) {
  const slots = [createSlot(), createSlot()];
  const face = h("span", { class: "face", "aria-hidden": true });
  const name = h("bdi", { class: "seat-name" });
  const stack = h("span", { class: "seat-stack" });
  const position = h("span", { class: "visually-hidden" });
  const flag = h("span", { class: "seat-flag" });
  const tag = h("span", { class: "seat-tag" });
  const chip = h("i", { class: "chip" });
  const amount = h("b");
  const meaning = h("span", { class: "visually-hidden" });
  const front = h("span", { class: "front" }, chip, meaning, amount);
  const plate = h("span", { class: "plate" }, name, stack);
  const cards = h("span", { class: "hole" }, slots.map((slot) => slot.element));
  const element = h("li", { class: "seat", "data-seat": first.seat }, face, plate, position, flag, cards, tag, front);
  element.style.setProperty("--hue", String(hueOf(first.name, first.seat)));
  /** @type {string | undefined} */
  let handId;

  /** @type {(seat: SeatView, scene: Scene) => void} */
  function showCards(seat, { hand, geometry, events, animate }) {
    if (hand?.id !== handId) for (const slot of slots) slot.set(undefined, { animate: false });
    handId = hand?.id;
    const { x, y } = geometry.places[seat.seat];
    const order = events.find((told) => told.type === "started")?.seats;
    const from = order && { x: -x * geometry.unit, y: (geometry.board.y - y) * geometry.unit };
    const holds = seat.status === "live" || seat.status === "allIn" || seat.cards;
    const awards = hand?.awards ?? [];
    const best = awards.filter((award) => award.seat === seat.seat).flatMap((a) => a.best ?? []);
    slots.forEach((slot, i) => {
      const card = hand && holds ? (seat.cards?.[i] ?? null) : undefined;
      const turn = order ? (i + order.indexOf(seat.seat) / order.length) / 2 : 0;
      slot.set(card, { animate, from, delay: turn * DEAL_ALL_MS });
      slot.mark(!card || !awards.some((a) => a.best) ? "" : best.includes(card) ? "best" : "spare");
    });
    element.toggleAttribute("data-face-up", Boolean(hand && seat.cards));
  }

  /** @type {(seat: SeatView, scene: Scene) => void} */
  function showFront(seat, { hand, chances, bigBlind, animate, geometry }) {
    const awards = hand?.awards?.filter((award) => award.seat === seat.seat) ?? [];
    const won = awards.reduce((sum, award) => sum + award.amount, 0);
    const chance = chances.find((each) => each.seat === seat.seat)?.chance;
    const exactBelow = geometry.tall && geometry.places.length > 7 ? 1e4 : 1e5;
    let [kind, text] = ["", ""];
    if (won) [kind, text] = ["won", `+${fitted(won, exactBelow, bigBlind)}`];
    else if (seat.bet) [kind, text] = ["bet", fitted(seat.bet, exactBelow, bigBlind)];
    else if (chance !== undefined) [kind, text] = ["chance", percent(chance)];
    if (text && text !== amount.textContent && animate) pop(front, won ? SWEEP_MS + 300 : 120);
    amount.textContent = text;
    meaning.textContent = `${kind} `;
    front.hidden = !text;
    front.dataset.kind = kind;
    front.toggleAttribute("data-ahead", chances.every((each) => each.chance <= (chance ?? 0)));
    const blinds = (seat.bet ?? 0) / (hand?.bigBlind ?? 1);
    chip.dataset.tier = String([2, 8, 30].filter((step) => blinds >= step).length);
    element.toggleAttribute("data-winner", won > 0);
  }

  return {
    element,
    userId: first.userId,
    /** @type {(seat: SeatView, scene: Scene) => void} */
    show(seat, scene) {
      const { hand, geometry } = scene;
      const place = geometry.places[seat.seat];
      const acting = hand?.clock?.seat === seat.seat;
      const allIn = seat.status === "allIn" && !seat.stack && !hand?.over;
      put(element, place);
      put(front, { x: place.bet.x - place.x, y: place.bet.y - place.y });
      Object.assign(element.dataset, { name: seat.name, stack: seat.stack, status: seat.status ?? "out" });
      element.toggleAttribute("data-near", place.near);
      element.toggleAttribute("data-left", place.x < 0);
      element.toggleAttribute("data-all-in", allIn);
      element.toggleAttribute("data-you", seat.seat === scene.viewerSeat);
      element.toggleAttribute("data-acting", acting);
      element.toggleAttribute("data-away", Boolean(seat.disconnected || (seat.sittingOut && !seat.status)));
      fill(face, seat.bot ? icon("bot") : [...seat.name][0]?.toUpperCase());
      name.textContent = plate.title = seat.name;
      stack.textContent = allIn ? "All in" : fitted(seat.stack, 1e7, scene.bigBlind);
      position.textContent = [
        seat.seat === scene.viewerSeat && "you",
        hand?.button === seat.seat && "on the button",
        acting && "to act",
      ].filter(Boolean).join(", ");
      const away = seat.sittingOut && seat.status && !seat.place;
      flag.textContent = seat.bot ? "Bot" : seat.disconnected ? "Offline" : away ? "Away" : "";
      flag.dataset.kind = seat.bot ? "bot" : "away";

      const [kind, text] = tagOf(seat, scene);
      if (text && text !== tag.textContent && scene.animate) pop(tag);
      tag.textContent = text;
      tag.dataset.kind = kind;
      showCards(seat, scene);
      showFront(seat, scene);
    },
  };
}

/** @type {(seat: SeatView, scene: Scene) => [kind: string, text: string]} */
function tagOf(seat, { hand, log, geometry }) {
  const acting = hand?.clock?.seat === seat.seat;
  if (seat.place) return ["place", seat.place === 1 ? "Winner" : `${ordinal(seat.place)} place`];
  if (acting && hand?.clock?.kind === "bank") return ["bank", "Time bank"];
  if (hand?.clock?.agreed?.includes(seat.seat)) return ["call", "Run it twice"];
  if (seat.status === "folded") return ["fold", "Fold"];
  if (seat.status === "mucked") return ["fold", "Mucked"];
  const handName = hand?.awards?.find((award) => award.seat === seat.seat)?.handName ?? seat.handName;
  // Only the near seat has room for all of "Two pair, eights and sixes".
  if (handName) return ["hand", geometry.places[seat.seat].near ? handName : handName.split(",")[0]];
  if (seat.lastAction && !acting && !hand?.over) {
    const acted = log.filter((told) => told.type === "acted").findLast((a) => a.seat === seat.seat);
    return [seat.lastAction, acted?.opens ? "Bet" : ACTIONS[seat.lastAction]];
  }
  if (seat.status) {
    const posts = log.filter((told) => told.type === "posted");
    const straddled = posts.some((post) => post.seat === seat.seat && post.kind === "straddle");
    return straddled && seat.bet && !hand?.board.length ? ["raise", "Straddle"] : ["", ""];
  }
  if (!seat.stack) return ["idle", "No chips"];
  return ["idle", seat.sittingOut ? "Sitting out" : seat.waiting ? "Waiting" : ""];
}

/** Only a certainty reads as 0% or 100%. @param {number} chance */
export function percent(chance) {
  const rounded = Math.round(chance * 100);
  return rounded === 0 && chance > 0 ? "<1%" : rounded === 100 && chance < 1 ? ">99%" : `${rounded}%`;
}

/** Neighbours differ most by seat; the name only shades it. @type {(name: string, seat: number) => number} */
function hueOf(name, seat) {
  return (200 + seat * 160 + (name.length % 4) * 5) % 360;
}
