// Net chips over time. Points are evenly spaced: on a true time axis an evening would be one pixel.

import { h, svg } from "../dom.js";
import { signed, when } from "../format.js";

/** @param {{ ts: number, net: number }[]} points Two or more, oldest first. */
export function plot(points) {
  const nets = points.map(({ net }) => net);
  const [low, high, last] = [Math.min(0, ...nets), Math.max(0, ...nets), points.length - 1];
  /** @param {number} index */
  const x = (index) => (100 * index) / last;
  /** @param {number} net */
  const y = (net) => (high === low ? 50 : (100 * (high - net)) / (high - low));

  const line = nets.map((net, index) => `${index ? "L" : "M"}${x(index).toFixed(2)} ${y(net).toFixed(2)}`).join("");
  const summary = `From ${signed(nets[0])} to ${signed(nets[last])}, between ${signed(low)} and ${signed(high)}`;
  const drawing = svg(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": summary },
    svg("path", { class: "area", d: `${line}V${y(0)}H0z` }),
    svg("path", { class: "zero", d: `M0 ${y(0)}H100` }),
    svg("path", { class: "line", d: line }),
  );
  const [dot, reading] = [h("span", { class: "dot" }), h("p", { class: "reading hint" })];
  const canvas = h("div", { class: "canvas" }, drawing, dot);

  /** @param {number} index */
  function point(index) {
    dot.style.left = `${x(index)}%`;
    dot.style.top = `${y(nets[index])}%`;
    reading.replaceChildren(h("b", {}, signed(nets[index])), ` · ${when(points[index].ts)}`);
  }
  /** @param {PointerEvent} event */
  function follow({ clientX }) {
    const { left, width } = canvas.getBoundingClientRect();
    point(Math.round(last * Math.min(Math.max((clientX - left) / width, 0), 1)));
  }
  canvas.addEventListener("pointerdown", follow);
  canvas.addEventListener("pointermove", follow);
  point(last);

  /** @type {(name: string, first: string, second: string) => HTMLElement} */
  const axis = (name, first, second) => h("div", { class: name, "aria-hidden": true }, h("small", {}, first), h("small", {}, second));
  const axes = [axis("amounts", signed(high), signed(low)), axis("dates", when(points[0].ts), when(points[last].ts))];
  return h("div", { class: "plot" }, reading, canvas, axes);
}
