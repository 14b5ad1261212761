// Seats round a cloth, with the viewer's at the bottom, in a container of any shape.

import { h } from "../../dom.js";
import { isSmall, measure, put } from "./geometry.js";
import { flights, isStill } from "./motion.js";
import { createSeats } from "./seats.js";

/** @import { Geometry } from "./geometry.js" */
/** @import { Layout, Seating } from "./seats.js" */

/**
 * @param {HTMLElement} container It needs a height of its own.
 * @param {Pick<import("../game.js").View, "middle" | "overlay" | "measure">} game
 * @returns {Layout}
 */
export function createSeatRing(container, game) {
  const seats = createSeats();
  const [middle, sign, vacancies] = [h("div", { class: "middle" }, game.middle), h("div", { class: "sign" }), h("div", { class: "vacancies" })];
  const air = h("div", { class: "air", "aria-hidden": true });
  const stage = h("div", { class: "stage" }, h("div", { class: "cloth" }), middle, sign, seats.element, vacancies, game.overlay, air);
  const element = h("div", { class: "felt" }, stage);
  container.prepend(element);

  /** @type {Seating | null} */
  let last = null;
  let size = { width: element.clientWidth, height: element.clientHeight };
  let vacancyKey = "";

  const resizes = new ResizeObserver(([{ contentRect }]) => {
    size = contentRect;
    if (last) show({ ...last, told: undefined });
  });
  resizes.observe(element);

  /** @param {Seating} seating */
  function show(seating) {
    const { round, seatCount, viewerSeat, told } = seating;
    const geometry = game.measure?.(size.width, size.height, seating) ?? measure(size.width, size.height, Math.max(seatCount, 2), viewerSeat ?? 0);
    const frame = { told: told ?? [], animate: Boolean(told && last) && !isStill(), ring: { geometry, fly: flights(air, geometry.unit) } };
    last = seating;
    stage.style.setProperty("--u", `${geometry.unit}px`);
    stage.style.setProperty("--width", String(geometry.width));
    stage.style.setProperty("--height", String(geometry.height));
    stage.dataset.shape = geometry.tall ? "tall" : "wide";
    stage.toggleAttribute("data-small", isSmall(geometry));
    element.toggleAttribute("data-over", Boolean(round?.over));
    for (const centred of [middle, sign]) put(centred, geometry.middle);
    middle.hidden = !round;
    sign.hidden = Boolean(round);
    seats.show(seating, frame);
    showVacancies(seating, geometry);
    seating.draw(frame);
  }

  /** @type {(seating: Seating, geometry: Geometry) => void} */
  function showVacancies({ seats, seatCount, onSit }, { places }) {
    const free = onSit ? [...Array(seatCount).keys()].filter((index) => !seats.some(({ seat }) => seat === index)) : [];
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

  function remove() {
    resizes.disconnect();
    seats.clear();
    element.remove();
  }

  return { show, sign, remove };
}
