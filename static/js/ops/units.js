// Figures as an operator reads them.

/** @param {number | null} value */
export const count = (value) => (value === null ? "–" : value.toLocaleString("en-US", { maximumFractionDigits: value < 10 ? 1 : 0 }));

/** @param {number | null} ms */
export const millis = (ms) => (ms === null ? "–" : ms >= 1000 ? `${count(ms / 1000)} s` : `${ms < 1 ? ms.toFixed(2) : count(ms)} ms`);

/** @param {number} bytes */
export const size = (bytes) => (bytes >= 1e6 ? `${count(bytes / 1e6)} MB` : `${count(bytes / 1e3)} kB`);

/** @param {number} seconds */
export function span(seconds) {
  for (const [unit, length] of Object.entries({ d: 86_400, h: 3600, min: 60 })) {
    if (seconds >= 2 * length) return `${Math.floor(seconds / length)} ${unit}`;
  }
  return `${Math.round(seconds)} s`;
}

/** @param {number} ts */
export function moment(ts) {
  const then = new Date(ts);
  return then.toDateString() === new Date().toDateString() ? then.toLocaleTimeString() : then.toLocaleString();
}
