// The link to a real table: joins it on every connection, and asks for the whole state when lost.

import { mountHostTools } from "../host/index.js";
import { isStatic, links, pathId } from "../links.js";
import { accessToken, ApiError, requireUser } from "../session.js";
import { openSocket } from "../socket.js";
import { toast } from "./notices.js";

/** @import { Error as Refusal } from "../wire.js" */
/** @import { Link, Page } from "./main.js" */

const FINAL = ["no_such_table", "removed", "table_closed", "too_many_spectators", "bad_request"];

/**
 * @param {Page} page
 * @param {{ menu: HTMLElement, tray: HTMLElement }} places
 * @returns {Link}
 */
export function connect(page, places) {
  if (isStatic) location.replace(links.demo());
  const { store } = page;
  const signedIn = requireUser();
  const socket = openSocket({
    async token(refresh) {
      await signedIn;
      return accessToken(refresh).catch((error) => {
        if (error instanceof ApiError && error.signedOut) return null;
        throw error;
      });
    },
    onMessage(message) {
      if (message.type === "state:sync") page.status = "connected"; // before any panel draws it
      store.feed(message);
    },
    onStatus(status) {
      if (status === "signedOut") location.replace(links.home(location.pathname));
      else if (status === "connected") void join();
      else become(status);
    },
  });

  /** @param {Page["status"]} status */
  function become(status) {
    page.status = status;
    page.redraw();
  }

  async function join() {
    const { error, url } = await socket.request("table:join", { code: pathId() });
    if (!error || error.code === "offline") return;
    if (error.code === "moved" && url) return socket.moveTo(url);
    refuse(error);
    if (!page.barred) socket.retry();
  }

  /** @param {Refusal} error */
  function refuse({ code, message }) {
    if (!FINAL.includes(code)) return toast(message);
    page.barred = message;
    socket.close();
    become("disconnected");
  }

  async function resync() {
    become("reconnecting");
    const { error } = await socket.request("state:resync");
    if (error && error.code !== "offline") socket.retry();
  }

  /** @type {Link["request"]} */
  async function request(type, fields) {
    const ack = await socket.request(type, fields);
    const lost = ack.error?.code === "not_at_table" || ack.error?.code === "moved";
    if (lost && page.status === "connected") socket.retry();
    return ack;
  }

  store.subscribe((state, message, before) => {
    if (state.stale && !before.stale) void resync();
    if (message.type === "table:error") refuse(message.error);
    if (message.type === "state:sync" && !before.table) mountHostTools({ ...places, store, request });
  });

  return { request, now: socket.now, wake: socket.wake };
}
