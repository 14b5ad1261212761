// The connection to a real table: joins it on every socket, and asks for the whole state when lost.

import { isStatic, links, pathId } from "../links.js";
import { accessToken, ApiError, requireUser } from "../session.js";
import { openSocket } from "../socket.js";
import { toast } from "./notices.js";
import { DEFAULT_GAME } from "./page.js";
import { saysFrozen } from "./store.js";

/** @import { Refusal, RoomView, ServerMessage } from "./types.js" */
/** @import { Shell } from "./page.js" */

const FINAL = ["no_such_table", "removed", "table_closed", "too_many_spectators", "by_correspondence", "bad_request"];

/**
 * @param {Shell} page
 * @returns {Shell["connection"]}
 */
export function connect(page) {
  if (isStatic) location.replace(links.demo());
  const { store } = page;
  const signedIn = requireUser();
  /** From a sync on, until its game has been loaded. @type {ServerMessage[] | null} */
  let held = null;
  const socket = openSocket({
    async token(refresh) {
      await signedIn;
      return accessToken(refresh).catch((error) => {
        if (error instanceof ApiError && error.signedOut) return null;
        throw error;
      });
    },
    table: pathId,
    onMessage(message) {
      if (message.type === "state:sync" && !store.state.table && !held) void holdFor(message.table.room);
      if (held) held.push(message);
      else feed(message);
    },
    onStatus(status) {
      held = null; // the next socket brings a newer sync
      if (status === "signedOut") location.replace(links.home(location.pathname));
      else if (status === "connected") void join();
      else become(status);
    },
  });

  /** @param {RoomView} room */
  async function holdFor({ rules, tournament }) {
    held = [];
    if (!(await page.loadGame(rules.game ?? DEFAULT_GAME, tournament?.code))) return hangUp();
    const messages = held ?? [];
    held = null;
    messages.forEach(feed);
  }

  /** @param {ServerMessage} message */
  function feed(message) {
    // Before any panel draws it.
    if (message.type === "state:sync" || saysFrozen(message)) page.status = "connected";
    store.feed(message);
  }

  /** @param {Shell["status"]} status */
  function become(status) {
    page.status = status;
    page.redraw();
  }

  async function join() {
    const { error, url } = await socket.request("table:join", { code: pathId() });
    if (!error || error.code === "offline") return;
    if (error.code === "moved" && url) return socket.moveTo(url);
    const gone = ["no_such_table", "table_closed"].includes(error.code) && store.state.table?.room.tournament;
    if (gone || error.code === "is_tournament") return location.replace(links.tournament(gone ? gone.code : pathId()));
    refuse(error);
    if (!page.barred) socket.retry();
  }

  /** No page is loaded, which on a weak signal could cost a turn, and would silence its bell. @param {string} code */
  function visit(code) {
    if (code === pathId().toUpperCase()) return;
    history.replaceState(null, "", links.table(code));
    if (page.status === "connected") become("connecting");
    void join();
  }

  /** @param {Refusal} error */
  function refuse({ code, message }) {
    if (!FINAL.includes(code)) return toast(message);
    page.barred = { reason: message };
    hangUp();
  }

  function hangUp() {
    socket.close();
    become("disconnected");
  }

  async function resync() {
    become("reconnecting");
    const { error } = await socket.request("state:resync");
    if (error && error.code !== "offline") socket.retry();
  }

  /** @type {Shell["ask"]} */
  async function request(type, fields) {
    const ack = await socket.request(type, fields);
    const lost = ack.error?.code === "not_at_table" || ack.error?.code === "moved";
    if (lost && page.status === "connected") socket.retry();
    return ack;
  }

  store.subscribe((state, message, before) => {
    if (state.stale && !before.stale) void resync();
    if (message.type === "table:error" && !saysFrozen(message)) refuse(message.error);
  });

  return { request, now: socket.now, wake: socket.wake, visit };
}
