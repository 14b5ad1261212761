// The middle of the table: the pot, the board or boards, and the side pots.

import { fill, h } from "../../dom.js";
import { capitalised } from "../../format.js";
import { createCardSlot } from "../../table/pieces/card-slot.js";
import { fittedIn, total } from "./format.js";
import { kindOfHand, variantOf } from "./variants.js";

/** @import { Frame } from "../../table/game.js" */
/** @import { Geometry } from "../../table/pieces/geometry.js" */
/** @import { AwardView, HandView } from "./types.js" */
/** @import { Picture } from "./felt.js" */

/** Among many seats, what they won comes close to the pots, and most where text cannot shrink. @param {Geometry} [geometry] */
const mostPotsWithNames = (geometry) => (geometry && (geometry.tall || (geometry.places.length > 8 && geometry.unit < 1)) ? 2 : 3);

export function createMiddle() {
  const pot = h("p", { class: "pot" });
  const boards = ["Board", "Second board"].map((label) => {
    const slots = Array.from({ length: 5 }, () => createCardSlot());
    const row = h("div", { class: "board", role: "group", "aria-label": label }, slots.map((s) => s.element));
    return { row, slots };
  });
  const below = h("div", { class: "pots" });
  const element = h("div", { class: "community" }, pot, boards.map(({ row }) => row), below);
  /** @type {string | undefined} */
  let handId;

  /** @type {(run: number, picture: Picture, frame: Frame) => void} */
  function showBoard(run, { hand }, { animate, ring }) {
    const unit = ring?.geometry.unit ?? 1;
    const dealt = (run ? hand?.secondBoard : hand?.board) ?? [];
    const cards = [...dealt, ...((run ? hand?.secondRabbit : hand?.rabbit) ?? [])];
    // With side pots there are several winning fives. The board shows the main pot's.
    const won = hand?.awards?.filter((award) => award.run === run) ?? [];
    const best = won[0]?.best && won.filter((award) => award === won[0] || (award.half && award.pot === won[0].pot)).flatMap((award) => award.best ?? []);
    const firstNew = boards[run].slots.findIndex((slot) => !slot.element.firstChild);
    boards[run].slots.forEach((slot, i) => {
      if (hand?.id !== handId) slot.set(undefined, { animate: false });
      const from = { x: (2 - i) * 50 * unit, y: -60 * unit };
      slot.set(cards[i], { animate, from, delay: Math.max(i - firstNew, 0) * 110 });
      if (i >= dealt.length) slot.mark(cards[i] ? "rabbit" : "");
      else slot.mark(!best ? "" : best.includes(cards[i]) ? "best" : "spare");
    });
  }

  return {
    element,
    /** @type {(picture: Picture, frame: Frame) => void} */
    show(picture, frame) {
      const { hand, bigBlind } = picture;
      element.dataset.pot = String(hand?.pot ?? 0);
      element.hidden = !hand;
      element.toggleAttribute("data-omaha", variantOf(hand).holeCards > 2);
      element.toggleAttribute("data-twice", Boolean(hand?.secondBoard));
      boards[1].row.hidden = !hand?.secondBoard;
      showBoard(0, picture, frame);
      showBoard(1, picture, frame);
      handId = hand?.id;
      if (!hand) return;

      const awards = hand.awards ?? [];
      const amount = h("b", {}, fittedIn(hand.pot + total(awards), 1e7, bigBlind));
      const winners = new Set(awards.map((award) => award.seat));
      pot.toggleAttribute("data-won", winners.size > 0);
      const tied = awards.length === winners.size * new Set(awards.map((award) => `${award.pot}/${award.run}/${award.half}`)).size;
      if (winners.size === 1) fill(pot, h("bdi", {}, nameOf(awards[0].seat, picture)), " wins ", amount);
      else fill(pot, winners.size ? `${winners.size} winners ${tied ? "share" : "take"} ` : "Pot ", amount);
      fill(below, caption(hand, picture, mostPotsWithNames(frame.ring?.geometry)));
    },
  };
}

/** @type {(hand: HandView, picture: Picture, mostWithNames: number) => HTMLElement[]} */
function caption(hand, picture, mostWithNames) {
  const { awards = [], pots = [] } = hand;
  const parts = awards.length ? partsWon(hand, awards) : pots.map(({ amount }, index) => ({ label: potLabel(index), amount, won: [] }));
  if (parts.length < 2) {
    const words = verdict(hand);
    return words ? [h("p", { class: "verdict" }, words)] : [];
  }
  return parts.map(({ label, amount, won }) => {
    const winners = new Set(won.map((award) => award.seat));
    const named = winners.size > 0 && parts.length <= mostWithNames;
    const quartered = named && won.length === 2 && won.every(({ half, pot }) => half && !pot) && won[0].half === won[1].half && won[0].run === won[1].run;
    const figures = (quartered ? won.map((award) => award.amount) : [amount]).map((each) => fittedIn(each, parts.length > 5 || quartered ? 1e4 : 1e5, picture.bigBlind));
    return h(
      "p",
      { class: "side-pot" },
      h("span", {}, label, named && (winners.size > 1 ? " split" : h("bdi", {}, nameOf([...winners][0], picture)))),
      h("b", {}, figures.join(" + ")),
    );
  });
}

/** @param {number} index */
const potLabel = (index) => (index ? `Side ${index}` : "Main");

/** The side pots if there are any, or else the halves of the one pot. @type {(hand: HandView, awards: readonly AwardView[]) => { label: string, amount: number, won: AwardView[] }[]} */
function partsWon({ doubleBoard, secondBoard }, awards) {
  const [sidePots, halved] = [awards.some(({ pot }) => pot), awards.some(({ half }) => half)];
  /** @param {AwardView} award */
  function labelOf({ pot, run, half }) {
    if (sidePots) return potLabel(pot);
    if (halved) return `${half === "low" ? "Low" : "High"}${secondBoard ? ` ${run + 1}` : ""}`;
    return doubleBoard ? `Board ${run + 1}` : "";
  }
  return [...new Set(awards.map(labelOf))].map((label) => {
    const won = awards.filter((award) => labelOf(award) === label);
    return { label, amount: total(won), won };
  });
}

/** @param {HandView} hand */
function verdict(hand) {
  const { awards = [], bounty, doubleBoard, rabbit, secondBoard, variant } = hand;
  if (rabbit) return "Rabbit hunt";
  if (bounty) return "7-2 bounty";
  if (secondBoard && !doubleBoard) return "Run twice";
  if (!awards.length) return capitalised(kindOfHand(hand));
  const name = awards[0].handName;
  return name && variant === "omahaHiLo" ? `${name} · no low` : name;
}

/** @type {(seat: number, picture: Picture) => string} */
function nameOf(seat, { seats, left = [] }) {
  return [...left, ...seats].find((each) => each.seat === seat)?.name ?? `Seat ${seat + 1}`;
}
