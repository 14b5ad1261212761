// The buttons and cards that run a game night. The server checks every power again.

import { h } from "../dom.js";
import { icon } from "../icons.js";
import { createDesk } from "./desk.js";
import { openInvite } from "./invite.js";
import { openLedger } from "./ledger.js";
import { openPanel } from "./panel.js";
import { mountTray } from "./tray.js";

/**
 * @param {object} table
 * @param {HTMLElement} table.menu Takes the buttons.
 * @param {HTMLElement} table.tray Takes cards that wait for an answer, and blocks nothing.
 * @param {import("../store.js").Store} table.store It has had its first sync.
 * @param {import("../socket.js").Request} table.request
 */
export function mountHostTools({ menu, tray, store, request }) {
  const desk = createDesk(store, request);
  /** @type {(label: string, picture: Parameters<typeof icon>[0], open: typeof openPanel) => HTMLElement} */
  const tool = (label, picture, open) =>
    h("button", { class: "quiet host-tool", "data-key": label, "aria-label": label, title: label, onclick: () => open(desk) }, icon(picture), h("span", {}, label));
  const tools = menu.appendChild(h("div", { class: "host-tools" }));
  desk.live(tools, desk.hosts, (hosting) => [
    tool("Invite", "invite", openInvite),
    tool("Ledger", "ledger", openLedger),
    hosting && tool("Host", "crown", openPanel),
  ]);
  mountTray(desk, tray);
}
