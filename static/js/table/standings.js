// The live leaderboard. CSS pins the viewer's row to an edge when it would scroll out of sight.

import { fitted, ordinal } from "../amounts.js";
import { h } from "../dom.js";
import { signed, tone } from "../format.js";
import { getPref, setPref } from "../prefs.js";
import { always, keyed } from "./parts.js";
import { bigBlindUnit } from "./scene.js";

/** @import { Page } from "./main.js" */

/**
 * @param {Page} page
 * @param {boolean} roomy
 */
export function createStandings(page, roomy) {
  const body = h("tbody");
  const setRows = keyed(body);
  const columns = [["Seat"], ["Player"], ["Stack"], ["Net"], ["Won", "Hands won"], ["Best", "Biggest pot"]];
  const head = h("tr", {}, columns.map(([text, title]) => h("th", { scope: "col", title, "aria-label": title }, text)));
  const grid = h("div", { class: "standings-rows", tabindex: 0, role: "group", "aria-label": "Standings" }, h("table", {}, h("thead", {}, head), body));
  const summary = h("summary", { onclick: () => setPref("standings", !element.open) }, "Standings");
  /** @type {HTMLDetailsElement} */
  const element = h("details", { class: "standings", open: getPref("standings", roomy) }, summary, grid);

  always(page, () => {
    const { state } = page.store;
    const unit = bigBlindUnit(state);
    const rows = [...(state.table?.seats ?? [])]
      .sort((a, b) => b.stack - a.stack || (a.place ?? 0) - (b.place ?? 0))
      .map(({ seat, userId, name, stack, net = 0, handsWon = 0, biggestPot = 0, place, bot }) => {
        return { seat, own: userId === state.you?.userId, name, stack, net, handsWon, biggestPot, place, bot };
      });
    setRows([rows, unit], () =>
      rows.map(({ seat, own, name, stack, net, handsWon, biggestPot, place, bot }) =>
        h(
          "tr",
          { "data-own": own },
          h("td", { class: "muted" }, seat + 1),
          h("th", { scope: "row", title: name }, h("bdi", {}, name), bot && !/\bbot\b/i.test(name) && h("small", {}, " bot")),
          h("td", {}, place && !stack ? ordinal(place) : fitted(stack, 1e7, unit)),
          h("td", { class: tone(net), title: signed(net) }, signed(net).replace(/[\d,]+/, fitted(Math.abs(net), 1e5))),
          h("td", {}, handsWon),
          h("td", {}, biggestPot ? fitted(biggestPot, 1e4) : "–"),
        ),
      ),
    );
  });
  return element;
}
