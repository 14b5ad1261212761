// How a player who is not looking learns of their turn: sound, vibration, the title, and speech.

import { chips } from "../amounts.js";
import { cardName } from "../cards.js";
import { HURRY_MS } from "../felt/ring.js";
import { getPref } from "../prefs.js";
import { ownCards, ownSeat } from "../store.js";
import { interrupt, speak } from "./notices.js";
import { always } from "./parts.js";
import { play } from "./sounds.js";

/** @import { State } from "../store.js" */
/** @import { PatchEvent } from "../wire.js" */
/** @import { Page } from "./main.js" */

/**
 * @param {Page} page
 * @returns {(turn: string | null) => void}
 */
export function mountAlerts(page) {
  /** @type {string | null} */
  let current = null;
  let hurriedFor = 0;

  page.store.subscribe((state, message, before) => {
    if (message.type === "state:patch") for (const event of message.events) sound(event, state);
    if (message.type === "chat:message" && message.userId !== state.you?.userId) play("chat");
    const cards = ownCards(state);
    if (cards && (!ownCards(before) || before.you?.handId !== state.you?.handId)) {
      speak(`You have the ${cards.map(cardName).join(" and the ")}.`);
    }
  });
  setInterval(() => {
    const deadlineTs = page.store.state.prompt?.deadlineTs;
    if (!current || !deadlineTs || deadlineTs === hurriedFor || deadlineTs - page.link.now() > HURRY_MS) return;
    hurriedFor = deadlineTs;
    play("hurry");
    vibrate([60, 60, 60, 60, 60]);
    interrupt("Your time is nearly up.");
  }, 500);
  keepAwake(page);

  return (turn) => {
    const { state } = page.store;
    const title = `${turn ? "● Your turn · " : ""}${state.table?.code ?? "Table"} · Trio Poker`;
    if (document.title !== title) document.title = title;
    if (turn === current) return;
    current = turn;
    document.body.toggleAttribute("data-your-turn", turn !== null);
    if (!turn) return;
    play("turn");
    vibrate([120, 70, 120]);
    if (state.prompt) speak(briefing(state));
  };
}

/** All that a decision rests on, for someone who cannot glance at the table. @param {State} state */
function briefing(state) {
  const { prompt, table, you } = state;
  const price = prompt?.toCall ? `${chips(prompt.toCall)} to call, pot odds ${prompt.potOdds ?? 0}%` : "You can check";
  const stack = chips(ownSeat(state)?.stack ?? 0);
  return `Your turn. ${price}. ${you?.handName}. The pot is ${chips(table?.hand?.pot ?? 0)}, and you have ${stack}.`;
}

/** @type {(event: PatchEvent, state: State) => void} */
function sound(event, { you }) {
  if (document.hidden) return; // from another tab, only one's own turn is worth a noise
  if (event.type === "started") play("deal");
  if (event.type === "board") play("card");
  if (event.type === "acted") play(event.amount ? "chips" : event.action === "check" ? "knock" : "card");
  if (event.type === "won") play(event.awards.some((award) => award.seat === you?.seat) ? "win" : "chips");
}

/** @param {number[]} pattern */
function vibrate(pattern) {
  const allowed = navigator.userActivation?.hasBeenActive ?? true;
  if (allowed && getPref("vibration", true)) navigator.vibrate?.(pattern);
}

/** The screen stays on while the viewer is playing. @param {Page} page */
function keepAwake(page) {
  /** @type {Promise<WakeLockSentinel | null> | null} */
  let lock = null;
  function update() {
    const { state } = page.store;
    const seat = ownSeat(state);
    const playing = seat && (!seat.sittingOut || seat.status) && !state.table?.room.ended;
    if (playing && !document.hidden && !page.barred) {
      // Absent over plain HTTP, and refused on a low battery.
      lock ??= navigator.wakeLock?.request("screen").catch(() => null) ?? null;
    } else {
      void lock?.then((held) => held?.release());
      lock = null;
    }
  }
  always(page, update);
  document.addEventListener("visibilitychange", update);
}
