// The timer ring: two half rings, each turning behind its own window, and the seconds left.

import { h } from "../dom.js";
import { isStill } from "./motion.js";

/** @import { ClockView } from "../wire.js" */

// A step this short moves the ring by a pixel, and lets a phone's screen rest between steps.
const TICK_MS = 200;
const SMOOTH_UP_TO_MS = 60_000;
export const HURRY_MS = 7000;

export function createRing() {
  const [right, left, seconds] = [h("i"), h("i"), h("b")];
  const element = h("span", { class: "ring", "aria-hidden": true }, h("span", {}, left), h("span", {}, right), seconds);
  let timer = 0;

  /** @type {(clock: ClockView, now: number) => number} Returns the time until the next step. */
  function draw({ deadlineTs, totalMs, kind }, now) {
    const leftMs = Math.max(deadlineTs - now, 0);
    const spent = 360 * (1 - Math.min(leftMs / totalMs, 1));
    right.style.transform = `rotate(${Math.min(spent, 180)}deg)`;
    left.style.transform = `rotate(${Math.max(spent - 180, 0)}deg)`;
    const [digits, pace] = [String(Math.ceil(leftMs / 1000)), leftMs < HURRY_MS ? "hurry" : kind];
    if (seconds.textContent !== digits) seconds.textContent = digits;
    if (element.dataset.pace !== pace) element.dataset.pace = pace;
    // Steps fall on whole seconds, so that the number never lingers or skips.
    const stepMs = isStill() || totalMs > SMOOTH_UP_TO_MS ? 1000 : TICK_MS;
    return leftMs % stepMs || stepMs;
  }

  return {
    element,
    /** @type {(seat: Element, clock: ClockView, now: () => number) => void} */
    start(seat, clock, now) {
      clearTimeout(timer);
      if (element.parentNode !== seat) seat.append(element);
      const tick = () => void (timer = setTimeout(tick, Math.max(draw(clock, now()), TICK_MS / 2)));
      tick();
    },
    stop() {
      clearTimeout(timer);
      element.remove();
    },
  };
}
