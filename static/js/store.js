// The page's copy of a table, fed only by the server's messages. It knows no poker.

/** @import { Chances, Chat, Patch, Prompt, SeatView, ServerMessage } from "./wire.js" */
/** @import { Sync, TableView, Telling, You } from "./wire.js" */

/**
 * @typedef {object} State
 * @property {number} version
 * @property {TableView | null} table What everyone sees: the viewer's own cards are in `you`.
 * @property {You | null} you
 * @property {Prompt | null} prompt While it is the viewer's turn.
 * @property {readonly Telling[]} log The hand on the felt, so far.
 * @property {Chances | null} chances During an all-in, until the next card.
 * @property {readonly Chat[]} chat
 * @property {boolean} stale A patch was missed or made no sense. Only a sync mends this.
 *
 * @typedef {(state: State, message: ServerMessage, before: State) => void} Listener
 * @typedef {ReturnType<typeof createStore>} Store
 */

const CHAT_LINES = 200;

/** @type {State} */
export const EMPTY = {
  version: 0,
  table: null,
  you: null,
  prompt: null,
  log: [],
  chances: null,
  chat: [],
  stale: false,
};

/**
 * @param {State} state
 * @param {ServerMessage} message
 * @returns {State}
 */
export function reduce(state, message) {
  if (message.type === "state:sync") return synced(message);
  if (state.stale) return state;
  switch (message.type) {
    case "state:patch":
      return patched(state, message) ?? { ...state, prompt: null, stale: true };
    case "player:state":
      return { ...state, you: message.you };
    case "action:prompt":
      return { ...state, prompt: message };
    case "hand:chances": {
      // They are computed off to the side, so they can arrive after the next card.
      const hand = state.table?.hand;
      const current = hand?.id === message.handId && hand.board.length === message.board.length;
      return current && !hand.over ? { ...state, chances: message } : state;
    }
    case "chat:message":
      return { ...state, chat: [...state.chat, message].slice(-CHAT_LINES) };
    default:
      return state;
  }
}

/**
 * The viewer's cards in the hand on the felt. `you` trails the patch that starts a hand.
 * @param {State} state
 */
export function ownCards({ table, you }) {
  return (you?.handId && you.handId === table?.hand?.id && you.cards) || null;
}

/** @param {State} state */
export function ownSeat({ table, you }) {
  return table?.seats.find((seat) => seat.userId === you?.userId) ?? null;
}

/**
 * The seats as a sync shows them, with the viewer's own cards.
 * @param {State} state
 * @returns {readonly SeatView[]}
 */
export function seatsWithOwnCards(state) {
  const [seats, cards] = [state.table?.seats ?? [], ownCards(state)];
  return cards ? seats.map((s) => (s.seat === state.you?.seat ? { ...s, cards } : s)) : seats;
}

export function createStore() {
  /** @type {Set<Listener>} */
  const listeners = new Set();
  let state = EMPTY;
  return {
    get state() {
      return state;
    },
    /**
     * The listener hears every message, whether or not it changed the state.
     * @param {Listener} listener
     */
    subscribe(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    /** @param {ServerMessage} message */
    feed(message) {
      const before = state;
      state = reduce(before, message);
      for (const listener of listeners) {
        try {
          listener(state, message, before);
        } catch (error) {
          reportError(error); // a fault in one panel must not freeze the action bar
        }
      }
    },
  };
}

/** @type {(sync: Sync) => State} */
function synced({ version, table, you, log = [], chat = [] }) {
  const shown = log.filter((told) => told.type === "shown").findLast((s) => s.seat === you.seat);
  const seats = table.seats.map((seat) =>
    you.cards && seat.seat === you.seat ? { ...seat, cards: shown?.cards ?? null } : seat,
  );
  return { ...EMPTY, version, table: { ...table, seats }, you, log, chat };
}

/** @type {(state: State, patch: Patch) => State | null} */
function patched(state, { version, events }) {
  if (!state.table || version !== state.version + 1) return null;
  const table = { ...state.table };
  const seats = new Map(table.seats.map((seat) => [seat.seat, seat]));
  let { prompt, log, chances } = state;
  for (const event of events) {
    switch (event.type) {
      case "seat":
        seats.set(event.seat.seat, event.seat);
        break;
      case "vacated":
        if (!seats.delete(event.seat)) return null;
        break;
      case "hand":
        table.hand = event.hand;
        if (!event.hand?.clock) prompt = null;
        if (!event.hand) [log, chances] = [[], null];
        break;
      case "room":
        table.room = event.room;
        break;
      case "nextDeal":
        table.nextDeal = event.nextDeal;
        break;
      case "started":
        [prompt, log, chances] = [null, [event], null];
        break;
      case "acted":
        [prompt, log] = [null, [...log, event]];
        break;
      case "board":
      case "won":
        [chances, log] = [null, [...log, event]];
        break;
      case "shown":
      case "rabbit":
        if (!event.handId || event.handId === table.hand?.id) log = [...log, event];
        break;
      case "posted":
      case "timedOut":
      case "returned":
      case "gathered":
      case "mucked":
        log = [...log, event];
        break;
      case "notice":
        break;
      default:
        return null; // from a newer server: the whole state is the safe way to learn its effect
    }
  }
  table.seats = [...seats.values()].sort((a, b) => a.seat - b.seat);
  return { ...state, version, table, prompt, log, chances };
}
