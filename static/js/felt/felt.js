// Draws a table into a container of any shape. The live page, the demo and replays all use it.

import { h } from "../dom.js";
import { measure, put } from "./geometry.js";
import { createMiddle } from "./middle.js";
import { flights, isStill, pop, slide, SWEEP_MS } from "./motion.js";
import { createRing } from "./ring.js";
import { createSeat } from "./seat.js";

/** @import { Chance, HandView, SeatView, Telling } from "../wire.js" */
/** @import { Geometry } from "./geometry.js" */

/**
 * @typedef {{ seats: readonly SeatView[], hand: HandView | null }} View
 *
 * @typedef {object} Options
 * @property {number} seatCount
 * @property {number | null} [viewerSeat] Turned to the bottom.
 * @property {readonly Telling[]} [events] What led to this view. Without them nothing moves.
 * @property {readonly Telling[]} [log] The hand so far, to tell a bet from a raise.
 * @property {readonly Chance[]} [chances]
 * @property {number} [bigBlind] Given, amounts are in big blinds.
 * @property {() => number} [now] The server's time. Without it there is no timer ring.
 * @property {(seat: number) => void} [onSit] Given, the empty seats are buttons.
 *
 * @typedef {View & Options & Required<Pick<Options, "events" | "log" | "chances">> &
 *   { geometry: Geometry, animate: boolean }} Scene
 */

/** @param {HTMLElement} container It needs a height of its own. */
export function createFelt(container) {
  const [middle, ring] = [createMiddle(), createRing()];
  const list = h("ul", { class: "seats", "aria-label": "Players" });
  const vacancies = h("div", { class: "vacancies" });
  const button = h("span", { class: "dealer", "aria-hidden": true }, "D");
  const air = h("div", { class: "air", "aria-hidden": true });
  const sign = h("div", { class: "sign" });
  const stage = h("div", { class: "stage" }, h("div", { class: "cloth" }), middle.element, sign, list, vacancies, button, air);
  const element = h("div", { class: "felt" }, stage);
  container.append(element);

  /** @type {Map<number, ReturnType<typeof createSeat>>} */
  const drawn = new Map();
  /** @type {Scene | null} */
  let last = null;
  let size = { width: element.clientWidth, height: element.clientHeight };
  let vacancyKey = "";

  new ResizeObserver(([{ contentRect }]) => {
    size = contentRect;
    if (last) show(last, { ...last, events: undefined });
  }).observe(element);

  /** @type {(view: View, options: Options) => void} */
  function show({ seats, hand }, options) {
    const { seatCount, viewerSeat, events = [], log = events, chances = [] } = options;
    const geometry = measure(size.width, size.height, seatCount, viewerSeat ?? 0);
    const animate = Boolean(options.events && last) && !isStill();
    const scene = { ...options, seats, hand, events, log, chances, geometry, animate };
    stage.style.setProperty("--u", `${geometry.unit}px`);
    stage.style.setProperty("--width", String(geometry.width));
    stage.style.setProperty("--height", String(geometry.height));
    stage.dataset.shape = geometry.tall ? "tall" : "wide";
    element.dataset.pot = String(hand?.pot ?? 0);
    element.toggleAttribute("data-over", Boolean(hand?.over));
    put(sign, geometry.board);
    sign.hidden = Boolean(hand);

    middle.show(scene);
    showSeats(scene);
    showVacancies(scene);
    showButton(scene);
    const acting = drawn.get(hand?.clock?.seat ?? -1);
    if (acting && hand?.clock && options.now) ring.start(acting.element, hand.clock, options.now);
    else ring.stop();
    if (animate) moveChips(scene);
    last = scene;
  }

  /** @param {Scene} scene */
  function showSeats(scene) {
    for (const [index, seat] of drawn) {
      if (scene.seats.some((each) => each.seat === index && each.userId === seat.userId)) continue;
      seat.element.remove();
      drawn.delete(index);
    }
    scene.seats.forEach((view, order) => {
      let seat = drawn.get(view.seat);
      if (!seat) {
        drawn.set(view.seat, (seat = createSeat(view)));
        list.insertBefore(seat.element, list.children[order] ?? null);
        if (scene.animate) pop(seat.element);
      }
      seat.show(view, scene);
    });
  }

  /** @param {Scene} scene */
  function showVacancies({ geometry: { places }, onSit }) {
    const free = onSit ? [...places.keys()].filter((index) => !drawn.has(index)) : [];
    const key = JSON.stringify(free.map((index) => [index, places[index]]));
    if (key === vacancyKey) return; // a button that is replaced loses the focus, and a tap
    vacancyKey = key;
    vacancies.replaceChildren(
      ...free.map((index) => {
        const label = `Sit in seat ${index + 1}`;
        const vacancy = h("button", { class: "vacancy", "aria-label": label, onclick: () => last?.onSit?.(index) }, "Sit");
        put(vacancy, places[index]);
        return vacancy;
      }),
    );
  }

  /** @param {Scene} scene */
  function showButton({ hand, geometry: { places, unit }, animate }) {
    button.hidden = !hand;
    if (!hand) return;
    const to = places[hand.button].button;
    put(button, to);
    if (!animate || !last?.hand || last.hand.button === hand.button) return;
    const from = places[last.hand.button].button;
    slide(button, { x: (from.x - to.x) * unit, y: (from.y - to.y) * unit });
  }

  /** @param {Scene} scene */
  function moveChips({ events, geometry: { places, pot, board, unit } }) {
    const fly = flights(air, unit);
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
          if (told.action === "fold") fly.muck(places[told.seat], board);
          if (!told.amount) break;
          betting.add(told.seat);
          fly.chips(places[told.seat], places[told.seat].bet, told.allIn ? 5 : 2);
          break;
        case "mucked":
          fly.muck(places[told.seat], board);
          break;
        case "returned":
          fly.chips(places[told.seat].bet, places[told.seat], 2);
          break;
        case "gathered":
          for (const seat of betting) fly.chips(places[seat].bet, pot, 3);
          betting.clear();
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

  /** `sign` is the middle of the cloth, on view while there is no hand. */
  return { show, sign };
}
