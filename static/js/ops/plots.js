// One small plot for each figure that explains most trouble.

import { h, svg } from "../dom.js";
import { count, millis, size, span } from "./units.js";

/** @import { Figures, Point } from "./readings.js" */

/** @type {[Exclude<keyof Point, "ts">, string, (value: number) => string, number][]} The last is the least height, so that noise looks flat. */
const PLOTS = [
  ["actionsPerSecond", "Actions a second", count, 5],
  ["actionP99Ms", "Action latency, p99", millis, 20],
  ["loopLagMaxMs", "Event-loop lag", millis, 50],
  ["cpuPercent", "CPU", (value) => `${count(value)}%`, 100],
  ["memoryBytes", "Memory", size, 200e6],
  ["writerBacklog", "Writer backlog", count, 100],
];

/**
 * @param {Point[]} points Oldest first.
 * @param {Figures} now
 */
export function plots(points, now) {
  const end = points.at(-1)?.ts ?? 0;
  const width = Math.max(end - (points[0]?.ts ?? 0), 60_000);
  return PLOTS.map(([key, title, show, least]) => {
    const values = points.map((point) => point[key] ?? 0);
    const peak = Math.max(0, ...values);
    const xs = points.map(({ ts }) => (100 - (100 * (end - ts)) / width).toFixed(2));
    const line = values.map((value, i) => `${i ? "L" : "M"}${xs[i]} ${(100 - (100 * value) / Math.max(peak, least)).toFixed(1)}`).join("");
    const value = now[key];
    return h(
      "figure",
      { class: "panel" },
      h("figcaption", {}, h("small", {}, title), h("b", { class: "number" }, value === null ? "–" : show(value))),
      svg(
        "svg",
        { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": true },
        line && [svg("path", { class: "area", d: `${line}V100H${xs[0]}z` }), svg("path", { class: "line", d: line })],
      ),
      h("div", { class: "axis" }, h("span", {}, `last ${span(width / 1000)}`), h("span", {}, `peak ${show(peak)}`)),
    );
  });
}
