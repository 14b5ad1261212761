// The table page. A link (the socket, or the demo's recording) feeds the store, and each panel
// draws from the store. Nothing here changes the state: a click is only ever a request.

import { byId } from "../dom.js";
import { onPrefChange } from "../prefs.js";
import { createStore } from "../store.js";
import { mountAlerts } from "./alerts.js";
import { mountDock } from "./dock.js";
import { mountFairness } from "./fairness.js";
import { mountHeader } from "./header.js";
import { mountLastHand } from "./last-hand.js";
import { mountMenu } from "./menu.js";
import { toast } from "./notices.js";
import { mountScene } from "./scene.js";
import { mountSide } from "./side.js";

/** @import { Request, Status } from "../socket.js" */
/** @import { Store } from "../store.js" */

/**
 * @typedef {object} Link
 * @property {Request} request
 * @property {() => number} now The server's time.
 * @property {() => void} wake Try to reconnect now.
 *
 * @typedef {object} Page What every panel is given.
 * @property {Store} store
 * @property {boolean} demo
 * @property {Status} status "connected" only once the state is current.
 * @property {string | null} barred Why this table cannot be joined.
 * @property {Link} link
 * @property {Request} ask A request whose refusal is shown to the player.
 * @property {(draw: () => void) => void} onRedraw For changes that are not the store's.
 * @property {() => void} redraw
 */

/** @type {(() => void)[]} */
const drawers = [];
const demo = new URLSearchParams(location.search).has("fixture");
const { connect } = await (demo ? import("./demo.js") : import("./live.js"));

/** @type {Page} */
const page = {
  store: createStore(),
  demo,
  status: "connecting",
  barred: null,
  get link() {
    return link;
  },
  async ask(type, fields) {
    const ack = await link.request(type, fields);
    if (ack.error) toast(ack.error.message);
    return ack;
  },
  onRedraw: (draw) => void drawers.push(draw),
  redraw: () => drawers.forEach((draw) => draw()),
};

const tray = mountScene(page, byId("table"));
const link = connect(page, { menu: byId("tools"), tray });
mountHeader(page);
mountDock(page, byId("dock"), mountAlerts(page));
mountSide(page, byId("side"), byId("buttons"));
mountMenu(page, byId("buttons"));
mountLastHand(page, byId("table"));
mountFairness(page, byId("table"));
onPrefChange(page.redraw);
page.redraw();
