// The timer ring: two half rings, each turning behind its own window, and the seconds left.

import { h } from "../dom.js";

/** @import { ClockView } from "../wire.js" */

// A step this short moves the ring by a pixel, and lets a phone's screen rest between steps.
const TICK_MS = 200;
export const HURRY_MS = 7000;

export function createRing() {
  const [right, left, seconds] = [h("i"), h("i"), h("b")];
  const element = h("span", { class: "ring", "aria-hidden": true }, h("span", {}, left), h("span", {}, right), seconds);
  let timer = 0;

  /** @type {(clock: ClockView, now: number) => void} */
  function draw({ deadlineTs, totalMs, kind }, now) {
    const leftMs = Math.max(deadlineTs - now, 0);
    const spent = 360 * (1 - Math.min(leftMs / totalMs, 1));
    right.style.transform = `rotate(${Math.min(spent, 180)}deg)`;
    left.style.transform = `rotate(${Math.max(spent - 180, 0)}deg)`;
    seconds.textContent = String(Math.ceil(leftMs / 1000));
    element.dataset.pace = leftMs < HURRY_MS ? "hurry" : kind;
  }

  return {
    element,
    /** @type {(seat: Element, clock: ClockView, now: () => number) => void} */
    start(seat, clock, now) {
      clearInterval(timer);
      if (element.parentNode !== seat) seat.append(element);
      draw(clock, now());
      timer = setInterval(() => draw(clock, now()), TICK_MS);
    },
    stop() {
      clearInterval(timer);
      element.remove();
    },
  };
}
