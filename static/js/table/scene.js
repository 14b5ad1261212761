// The felt on the live page, and the sign that stands on it while there is no hand.

import { byId, h } from "../dom.js";
import { createFelt } from "../felt/felt.js";
import { links } from "../links.js";
import { getPref } from "../prefs.js";
import { ownCards, ownSeat, seatsWithOwnCards } from "../store.js";
import { maySit, openSit } from "./buy-in.js";
import { keyed, setText } from "./parts.js";

/** @import { State } from "../store.js" */
/** @import { Telling } from "../wire.js" */
/** @import { Page } from "./main.js" */

/**
 * @param {Page} page
 * @param {HTMLElement} area
 * @returns {HTMLElement} The tray for the host's cards.
 */
export function mountScene(page, area) {
  const felt = createFelt(area);
  const [headline, detail, tray] = [h("strong"), h("p"), h("div", { class: "tray" })];
  const setDetail = keyed(detail);
  felt.sign.append(headline, detail);

  function drawSign() {
    if (felt.sign.hidden) return;
    const [title, words] = page.barred ? [page.barred, ""] : signFor(page.store.state, page.link.now());
    setText(headline, title);
    setDetail([words, page.barred], () => (page.barred ? h("a", { class: "button primary", href: links.lobby() }, "Go to the lobby") : words));
  }

  /** @param {readonly Telling[]} [events] */
  function draw(events) {
    const { state } = page.store;
    const { you, log, chances } = state;
    const table = page.barred ? null : state.table;
    const mine = ownSeat(state);
    const handName = ownCards(state) && mine?.status !== "folded" ? you?.handName : null;
    const seats = seatsWithOwnCards(state).map((seat) =>
      handName && seat.seat === mine?.seat ? { ...seat, handName } : seat,
    );
    felt.show(table ? { seats, hand: table.hand } : { seats: [], hand: null }, {
      seatCount: table?.room.rules.seats ?? 9,
      viewerSeat: mine?.seat,
      events,
      log,
      chances: chances?.chances,
      bigBlind: bigBlindUnit(state),
      now: page.link.now,
      onSit: page.status === "connected" && maySit(state) ? (seat) => openSit(page, seat) : undefined,
    });
    Object.assign(document.body.dataset, { hand: table?.hand?.id ?? "", version: state.version });
    // A request to the host needs more width than the sign has, and must cover no seat.
    const asked = you?.petitions?.some(({ userId }) => userId !== you.userId);
    const home = table?.hand || asked ? byId("strip") : felt.sign;
    if (tray.parentNode !== home) home.append(tray);
    tray.hidden = !table;
    drawSign();
  }

  page.onRedraw(draw);
  page.store.subscribe((state, message, before) => {
    if (state === before || message.type === "chat:message") return;
    if (message.type === "state:sync" || state.stale) return draw();
    draw(message.type === "state:patch" ? tellings(message.events) : []);
  });
  setInterval(drawSign, 250);
  return tray;
}

/** @type {(events: readonly import("../wire.js").PatchEvent[]) => Telling[]} */
export function tellings(events) {
  const settings = ["seat", "vacated", "hand", "room", "nextDeal"];
  return /** @type {Telling[]} */ (events.filter((event) => !settings.includes(event.type)));
}

/** The big blind, if the player counts in those. @param {State} state */
export function bigBlindUnit({ table }) {
  return getPref("bigBlinds", false) ? (table?.hand?.bigBlind ?? table?.room.rules.bigBlind) : undefined;
}

/** @type {(state: State, now: number) => [headline: string, detail: string]} */
function signFor({ table, you }, now) {
  if (!table) return ["Finding the table…", ""];
  const { room, seats } = table;
  const champion = seats.find((seat) => seat.place === 1);
  if (room.closed) return ["This table is closed", ""];
  if (room.ended) return ["The game is over", champion ? `${champion.name} wins` : ""];
  if (you?.shutOut) return ["Players only", "Take a seat to see the hands"];
  if (room.paused) return ["Paused", ""];
  if (room.draining) return ["The server is restarting", "Your seat and chips are kept"];
  if (room.startsTs) return [`Dealing in ${Math.max(Math.ceil((room.startsTs - now) / 1000), 1)}`, ""];
  const ready = seats.filter((seat) => !seat.sittingOut && seat.stack).length;
  if (room.rules.sitAndGo && !room.level) return ["Sit-and-go", `${ready} of ${room.rules.seats} are in`];
  return ["Waiting for players", seats.length > 1 ? `${ready} in, and it takes two` : ""];
}
