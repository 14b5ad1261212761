// One taken seat: face, name plate and clock, and whatever cards and chips the game gives it.

import { fitted, ordinal } from "../../amounts.js";
import { fill, h } from "../../dom.js";
import { icon } from "../../icons.js";
import { createCardSlot } from "./card-slot.js";
import { chipElement } from "./chips.js";
import { createClock } from "./clock.js";
import { isSmall, put } from "./geometry.js";
import { pop, SWEEP_MS } from "./motion.js";

/** @import { Frame, SeatLook } from "../game.js" */
/** @import { SeatView } from "../types.js" */
/** @import { Seating } from "./seats.js" */

/** @param {Pick<Frame, "ring">} frame */
export const exactStacksBelow = ({ ring }) => (isSmall(ring?.geometry) ? 1e6 : 1e7);

/** @param {SeatView} first */
export function createSeat(first) {
  const face = h("span", { class: "face", "aria-hidden": true });
  const name = h("bdi", { class: "seat-name" });
  const stack = h("span", { class: "seat-stack" });
  const position = h("span", { class: "visually-hidden" });
  const flag = h("span", { class: "seat-flag" });
  const tag = h("span", { class: "seat-tag" });
  const [chip, amount, meaning] = [chipElement(0), h("b"), h("span", { class: "visually-hidden" })];
  const front = h("span", { class: "front" }, chip, meaning, amount);
  const plate = h("span", { class: "plate" }, name, stack);
  const held = h("span", { class: "held" });
  const element = h("li", { class: "seat", "data-seat": first.seat }, face, plate, position, flag, held, tag, front);
  element.style.setProperty("--hue", String(hueOf(first.name, first.seat)));
  const clock = createClock();
  /** @type {ReturnType<typeof createCardSlot>[]} */
  const slots = [];
  /** @type {string | undefined} */
  let roundId;

  /** @type {(look: SeatLook, seating: Seating, frame: Frame) => void} */
  function showCards({ cards = [], drawCard }, { round }, { animate, ring }) {
    if (round?.id !== roundId) for (const slot of slots) slot.set(undefined, { animate: false });
    roundId = round?.id;
    for (const spare of slots.splice(cards.length)) spare.element.remove();
    const geometry = ring?.geometry;
    const at = geometry?.places[first.seat];
    const fromMiddle = at && { x: -at.x * geometry.unit, y: (geometry.middle.y - at.y) * geometry.unit };
    cards.forEach(({ card, mark = "", dealAfterMs }, i) => {
      if (!slots[i]) held.append((slots[i] = createCardSlot(drawCard)).element);
      slots[i].set(card, { animate, from: dealAfterMs === undefined ? undefined : fromMiddle, delay: dealAfterMs });
      slots[i].mark(mark);
    });
    held.style.setProperty("--count", String(cards.length));
    element.toggleAttribute("data-face-up", cards.some(({ card }) => card));
  }

  /** @type {(look: SeatLook, frame: Frame) => void} */
  function showFront(look, { animate }) {
    const { kind = "", text = "", tier = 0 } = look.front ?? {};
    if (text && text !== amount.textContent && animate) pop(front, kind === "won" ? SWEEP_MS + 300 : 120);
    amount.textContent = text;
    meaning.textContent = `${kind} `;
    front.hidden = !text;
    front.dataset.kind = kind;
    chip.dataset.tier = String(tier);
  }

  /** @type {(look: SeatLook, frame: Frame) => void} */
  function takePlace(look, { ring }) {
    const place = ring?.geometry.places[first.seat];
    if (!place) return;
    put(element, place);
    const down = place.bet.y - place.y;
    const underTwoLines = down > 60 && look.tag?.[1].includes("\n");
    // The pot is just below the seat at the very top, and below the whole top row of a wide table.
    put(front, { x: place.bet.x - place.x, y: down + (underTwoLines ? (place.x && ring.geometry.tall ? 12 : 4) : 0) });
    element.toggleAttribute("data-near", place.near);
    element.toggleAttribute("data-left", place.x < 0);
  }

  return {
    element,
    userId: first.userId,
    /** @type {(seat: SeatView, seating: Seating, frame: Frame) => void} */
    show(seat, seating, frame) {
      const { round, viewerSeat, chips, now } = seating;
      const look = seating.look(seat, frame);
      const dealtIn = Boolean(round?.seats.includes(seat.seat));
      const acting = Boolean(round?.clock?.seats.includes(seat.seat));
      takePlace(look, frame);
      Object.assign(element.dataset, { name: seat.name, stack: seat.stack, status: look.status ?? (dealtIn ? "in" : "out") });
      element.toggleAttribute("data-you", seat.seat === viewerSeat);
      element.toggleAttribute("data-acting", acting);
      element.toggleAttribute("data-winner", Boolean(look.winner));
      element.toggleAttribute("data-dim", Boolean(look.dim || seat.disconnected || (seat.sittingOut && !dealtIn)));
      fill(face, seat.bot ? icon("bot") : [...seat.name][0]?.toUpperCase());
      name.textContent = plate.title = seat.name;
      stack.textContent = look.figure ?? (chips ? fitted(seat.stack, exactStacksBelow(frame)) : "");
      position.textContent = [seat.seat === viewerSeat && "you", look.position, acting && "to act"].filter(Boolean).join(", ");
      const away = seat.sittingOut && dealtIn && !seat.place;
      flag.textContent = seat.bot ? "Bot" : seat.disconnected ? "Offline" : away ? "Away" : "";
      flag.dataset.kind = seat.bot ? "bot" : "away";

      const [kind, text] = tagOf(seat, look, { dealtIn, chips, banking: acting && round?.clock?.kind === "bank" });
      if (text && text !== tag.textContent && frame.animate) pop(tag);
      tag.textContent = text;
      tag.dataset.kind = kind;
      showCards(look, seating, frame);
      showFront(look, frame);
      if (acting && round?.clock && now) clock.start(element, round.clock, now);
      else clock.stop();
    },
    remove() {
      clock.stop();
      element.remove();
    },
  };
}

/** @type {(seat: SeatView, look: SeatLook, facts: Record<"dealtIn" | "chips" | "banking", boolean>) => [kind: string, text: string]} */
function tagOf(seat, look, { dealtIn, chips, banking }) {
  if (seat.place) return ["gold", seat.place === 1 ? "Winner" : `${ordinal(seat.place)} place`];
  if (banking) return ["info", "Time bank"];
  if (look.tag) return look.tag;
  if (dealtIn) return ["", ""];
  return ["idle", chips && !seat.stack ? "No chips" : seat.sittingOut ? "Sitting out" : ""];
}

/** Neighbours differ most by seat; the name only shades it. @type {(name: string, seat: number) => number} */
function hueOf(name, seat) {
  return (200 + seat * 160 + (name.length % 4) * 5) % 360;
}
