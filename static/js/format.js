// Numbers and times as people read them, and as they type them.

/** @import { Rules } from "./wire.js" */

/** @param {number} amount */
export const chips = (amount) => amount.toLocaleString("en-US", { maximumFractionDigits: 1 });

/** @param {number} amount */
export const signed = (amount) => (amount > 0 ? "+" : amount < 0 ? "−" : "") + chips(Math.abs(amount));

/** The class that colours a gain or a loss. @param {number} amount */
export const tone = (amount) => (amount > 0 ? "good" : amount < 0 ? "bad" : "muted");

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${chips(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {Rules} rules */
export function stakes({ smallBlind, bigBlind, ante, sitAndGo }) {
  const blinds = `${chips(smallBlind)}/${chips(bigBlind)}${ante ? `, ante ${chips(ante)}` : ""}`;
  return sitAndGo ? `Sit-and-go, ${blinds}` : `Blinds ${blinds}`;
}

/** The time of day, with the date unless that is today. @param {number} ts */
export function when(ts) {
  const [then, now] = [new Date(ts), new Date()];
  const time = then.toLocaleTimeString([], { hour: "numeric", minute: "2-digit" });
  return then.toDateString() === now.toDateString() ? time : `${day(ts)}, ${time}`;
}

/** @param {number} ts */
export function day(ts) {
  const year = new Date(ts).getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return new Date(ts).toLocaleDateString([], { day: "numeric", month: "short", year });
}

/**
 * "1500", "1,500", "1.500", "1 500" and "1.5k" are all 1500. Anything but a whole number is null.
 * @param {string} typed
 */
export function readWhole(typed) {
  const text = typed.normalize("NFKC").trim().toLowerCase();
  if (/^(\d+|\d{1,3}([,. '’]\d{3})+)$/.test(text)) return Number(text.replace(/\D/g, ""));
  const [, whole, fraction = "", unit] = /^(\d+)(?:[.,](\d{1,3}))? ?([km])$/.exec(text) ?? [];
  return unit ? Number(whole + fraction.padEnd(unit === "k" ? 3 : 6, "0")) : null;
}
