// The mark that shows this browser's own check of each deal: quiet if it holds, loud if not.

import { byId, fill, h } from "../dom.js";
import { counted } from "../format.js";
import { icon } from "../icons.js";
import { links } from "../links.js";
import { saveFile } from "../take-away.js";
import { openTableSheet, toast } from "./notices.js";
import { glyph, iconButton } from "./parts.js";
import { createWitness } from "./witness.js";

/** @import { Page } from "./main.js" */
/** @import { Finding } from "./witness.js" */

/**
 * @param {Page} page
 * @param {HTMLElement} area
 */
export function mountFairness(page, area) {
  /** The latest, or for good the first that failed. @type {Finding | null} */
  let shown = null;
  let [passed, replaced] = [0, 0];
  const mark = iconButton("Fairness: no deal checked yet", icon("shield"), open);
  mark.classList.add("corner", "fair-mark");
  area.append(mark);

  /** @param {Finding} finding */
  function onFinding(finding) {
    if (holds(finding)) passed++;
    if (shown && !holds(shown)) return;
    shown = finding;
    mark.dataset.verdict = holds(finding) ? "ok" : "failed";
    mark.title = `Fairness: ${nameOf(finding)} ${holds(finding) ? "checked out" : "failed its check"}`;
    mark.setAttribute("aria-label", mark.title);
    if (holds(finding)) return;
    fill(mark, glyph("warning"));
    const details = h("button", { onclick: open }, "Details");
    byId("strip").append(h("p", { class: "alarm", role: "alert" }, `The deal of ${nameOf(finding)} failed its fairness check.`, details));
  }

  function onReplaced() {
    if (page.demo) return; // starting over is no doing of a server's
    replaced++;
    toast("The server replaced the next deck without dealing it. A restart does this.");
  }

  function open() {
    /** @type {(ok: boolean, claim: string) => HTMLElement} */
    const check = (ok, claim) => h("li", { class: ok ? "good" : "bad" }, icon(ok ? "check" : "close"), `${ok ? "Passed" : "Failed"}: ${claim}`);
    const finding = shown;
    const save = () => saveFile(`proof-${finding?.proof.handId}.json`, new Blob([JSON.stringify(finding?.proof)], { type: "application/json" }));
    openTableSheet(
      "Is the deal fair?",
      h("p", {}, "The server commits to each deck before the hand. Afterwards, this browser checks the cards against that promise for itself."),
      finding && [
        h("h3", {}, `In ${nameOf(finding)}`),
        h(
          "ul",
          { class: "checks" },
          check(finding.commitment, `the cards match the commitment${finding.foreseen ? " that you saw before the deal" : ""}`),
          check(finding.deal, `they were dealt in the right order${finding.stirred ? ", shuffled with your own randomness" : ""}`),
        ),
      ],
      h("p", { class: "hint" }, `${counted(passed, "deal")} passed since you opened this page.`, replaced > 0 && ` The server replaced ${counted(replaced, "deck")} undealt.`),
      h(
        "div",
        { class: "menu-row" },
        finding && h("button", { onclick: save }, icon("download"), "Save the proof"),
        h("a", { class: "button", href: links.fairness(), target: "_blank" }, "How it works"),
      ),
    );
  }

  page.store.subscribe(createWitness({ request: page.link.request, onFinding, onReplaced }));
}

/** @param {Finding} finding */
const holds = ({ commitment, deal }) => commitment && deal;

/** @param {Finding} finding */
const nameOf = ({ number }) => (number ? `hand ${number}` : "the last hand");
