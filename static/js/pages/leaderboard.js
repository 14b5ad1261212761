import { byId, fill, h } from "../dom.js";
import { counted, tone } from "../format.js";
import { segments } from "../forms.js";
import { links } from "../links.js";
import { api } from "../session.js";
import { HANDS_FOR_A_RATE, METRICS, PERIODS, score } from "./boards.js";
import { avatar, emptyPanel, enter, pausedBanner, show } from "./frame.js";
import { cardRow } from "./hand-row.js";

/** @import { Metric, Standing } from "./records.js" */

const query = new URLSearchParams(location.search);

/** @type {<Name extends string>(key: string, names: Record<Name, string>, usual: NoInfer<Name>) => Name} */
const asked = (key, names, usual) => /** @type {(keyof names)[]} */ (Object.keys(names)).find((name) => name === query.get(key)) ?? usual;

const period = segments("Period", PERIODS, asked("period", PERIODS, "alltime"), choose);
const options = Object.entries(METRICS).map(([value, name]) => h("option", { value }, name));
const menu = h("select", { "aria-label": "Ranked by", onchange: choose }, options);
menu.value = asked("metric", METRICS, "net");
fill(byId("filters"), period.element, menu);
const user = await enter();
choose();

function choose() {
  const metric = /** @type {Metric} */ (menu.value);
  const address = `${links.leaderboard()}?metric=${metric}&period=${period.read()}`;
  history.replaceState(null, "", address);
  void show(byId("content"), async () => board(metric, await api(address)));
}

/** @type {(metric: Metric, reply: { rows: Standing[], you: Standing | null, statsPaused: boolean }) => import("../dom.js").Child} */
function board(metric, { rows, you, statsPaused }) {
  const isRate = metric === "winrate" || metric === "bb100";
  const why = isRate ? `A rate needs ${HANDS_FOR_A_RATE} hands in the period.` : "Play a hand with friends to get on the board.";
  // Far down a long board, your own row would have to be hunted for.
  const pinned = you && !rows.slice(0, 5).some(({ userId }) => userId === you.userId);
  return [
    statsPaused && pausedBanner(),
    pinned && h("ul", { class: "list", "aria-label": "Your place" }, row(metric, you)),
    rows.length
      ? h("ol", { class: "list", "aria-label": METRICS[metric] }, rows.map((standing) => row(metric, standing)))
      : emptyPanel("trophy", "Nobody is ranked yet", why),
    h("p", { class: "hint" }, "The top 50, in play-money chips. Hands with a bot, sit-and-gos and unranked tables do not count. Weeks and months follow UTC."),
  ];
}

/** @type {(metric: Metric, standing: Standing) => HTMLElement} */
function row(metric, standing) {
  const { rank, userId, name, value, hands, handsRemaining, cards } = standing;
  const isYou = userId === user.id;
  const detail = handsRemaining ? `${counted(handsRemaining, "more hand")} to be ranked` : cards ? score(metric, standing) : counted(hands, "hand");
  const colour = value !== null && (metric === "net" || metric === "bb100") ? tone(value) : "";
  return h(
    "li",
    {},
    h(
      "a",
      { class: `row standing ${isYou ? "you" : ""}`, href: links.player(userId) },
      h("b", { class: "rank number", "data-rank": rank }, rank ?? "–"),
      avatar(name),
      h(
        "span",
        { class: "grow" },
        h("span", { class: "row" }, h("bdi", { class: "clip" }, name), isYou && h("span", { class: "badge" }, "You")),
        h("small", {}, detail),
      ),
      cards ? cardRow(cards) : value !== null && h("b", { class: `number ${colour}` }, score(metric, standing)),
    ),
  );
}
