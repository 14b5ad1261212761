// What every panel is given: the store, the connection, and the game once it has been loaded.

import { byId, h } from "../dom.js";
import { addStylesheet, importTournament, isLostFile } from "../load-later.js";
import { onPrefChange } from "../prefs.js";
import { trackEntropy } from "./entropy.js";
import { toast } from "./notices.js";
import { createStore } from "./store.js";

/** @import { Game, OffTurn, Page, View } from "./game.js" */
/** @import { State } from "./store.js" */

/**
 * @typedef {object} Inner What only the shell and a connection use.
 * @property {ReturnType<typeof createStore>} store
 * @property {boolean} replay Whether the recording is of a round in the record, and not the demo.
 * @property {Game} game
 * @property {View} view
 * @property {{ offTurn(usual: OffTurn): OffTurn, sign(): [string, string] | null } | null} tournament It has the last word on both.
 * @property {(name: string, tournament?: string) => Promise<boolean>} loadGame Once it is true, a sync may be fed.
 * @property {{ reason: string, reload?: boolean } | null} barred Why this table cannot be shown.
 * @property {string | null} answering The turn whose move is on its way to the server.
 * @property {(draw: () => void) => void} onRedraw For changes that are not the store's.
 *
 * @typedef {Omit<Page, "store"> & Inner} Shell
 */

export const DEFAULT_GAME = "poker";
const LOADING_MS = 20_000;

/** Until a sync says which game this is, the table stands empty. @type {View} */
const NO_VIEW = { middle: h("div"), draw() {} };
/** @type {Game} */
const NO_GAME = { title: "", roundName: "round", narrate: () => null, mount: () => NO_VIEW };

/** @param {State} state */
export const turnOf = ({ prompt }) => prompt && `${prompt.roundId}/${prompt.turn}`;

/**
 * @param {object} parts
 * @param {boolean} parts.demo
 * @param {boolean} [parts.replay]
 * @param {(page: Shell) => Page["connection"]} parts.connect It feeds nothing before it returns.
 * @param {(page: Shell) => unknown} parts.mountPanels It may return a promise.
 */
export function createPage({ demo, replay = false, connect, mountPanels }) {
  /** @type {(() => void)[]} */
  const drawers = [];
  /** @type {Promise<boolean> | undefined} */
  let loaded;

  /** @type {Shell} */
  const page = {
    store: createStore((state, message, before) => page.game.reduce?.(state, message, before) ?? state),
    game: NO_GAME,
    view: NO_VIEW,
    demo,
    replay,
    status: "connecting",
    tournament: null,
    barred: null,
    answering: null,
    slots: { table: byId("table"), strip: byId("strip"), buttons: byId("buttons") },
    get connection() {
      return connection;
    },
    commitment: (roundId) => commitments.get(roundId),
    async ask(type, fields) {
      const ack = await connection.request(type, fields);
      if (ack.error) toast(ack.error.message);
      return ack;
    },
    play,
    loadGame: (name, tournament) => (loaded ??= load(name, tournament)),
    onRedraw: (draw) => void drawers.push(draw),
    onChange(draw) {
      page.store.subscribe(draw);
      drawers.push(draw);
    },
    redraw: () => drawers.forEach((draw) => draw()),
  };

  /** @param {unknown} move */
  async function play(move) {
    const { state } = page.store;
    // An aside answers no prompt, so on a slow connection it must not hold up the move that does.
    const aside = state.you?.moves?.some((each) => JSON.stringify(each) === JSON.stringify(move));
    const [round, turn] = [state.table?.round, aside ? null : turnOf(state)];
    if (!round || (turn && turn === page.answering)) return;
    page.answering = turn ?? page.answering;
    queueMicrotask(page.redraw); // a move may be played in the middle of a draw
    await (page.game.send?.(page, move) ?? page.ask("game:move", { roundId: round.id, turn: round.turn, move }));
    if (page.answering === turn) page.answering = null;
    page.redraw();
  }

  /** @type {(name: string, tournament?: string) => Promise<boolean>} */
  async function load(name, tournament) {
    const folder = new URL(`../games/${encodeURIComponent(name)}/`, import.meta.url);
    const stalled = setTimeout(() => window.stop(), LOADING_MS); // which makes the import fail
    try {
      const more = tournament ? importTournament("at-table") : null;
      const [{ game }, , directed] = await Promise.all([import(`${folder}index.js`), addStylesheet(`${folder}style.css`), more]);
      await panels;
      Object.assign(page, { game, view: game.mount(page) });
      page.tournament = directed?.mountTournament(page, tournament) ?? null;
      document.body.dataset.game = name;
    } catch (error) {
      if (!isLostFile(error)) reportError(error);
      // A browser remembers that an import failed, so only a reload can try again.
      page.barred = { reason: "This game could not be loaded.", reload: true };
      dispatchEvent(new CustomEvent("importfailed", { detail: `${folder}index.js` }));
    }
    clearTimeout(stalled);
    page.redraw();
    return !page.barred;
  }

  const connection = connect(page);
  const commitments = trackEntropy(page);
  const panels = mountPanels(page);
  // A failure is reported where this is awaited. Leaving to sign in aborts it, and is no fault.
  Promise.resolve(panels).catch(() => {});
  onPrefChange(page.redraw);
}
