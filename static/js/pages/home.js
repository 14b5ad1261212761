import { cardElement } from "../cards.js";
import { byId, fill, h } from "../dom.js";
import { attempt, problemLine } from "../forms.js";
import { isStatic, links, nextPage } from "../links.js";
import { ApiError, currentUser, inviteInAddress, isBanned, signIn, signOut } from "../session.js";
import { drawTop, show } from "./frame.js";
import { DEMO_CODE, phoneForm, waysToSignIn } from "./phone.js";

// The address carries only a code, so that no link can put its own words on this page.
const CLUB_REFUSALS = new Map([
  ["oidc_denied", "The club did not sign you in."],
  ["oidc_expired", "That sign-in took too long. Try again."],
  ["banned", "This account is banned from the server."],
  ["rate_limited", "Too many sign-ins from here. Try again in a few minutes."],
  ["unavailable", "Signing in is unavailable just now. Try again shortly."],
]);

const next = nextPage();
const goOn = () => location.replace(next ?? links.lobby());

drawTop();
fill(byId("fan"), ["Ts", "Js", "Qs", "Ks", "As"].map(cardElement));
byId("demo", HTMLAnchorElement).href = links.demo();
byId("fairness", HTMLAnchorElement).href = links.fairness();

function invite() {
  const [, kind, code] = /^\/(table|tournament)\/(\w{6})\/?(\?|$)/.exec(next ?? "") ?? [];
  if (!code) return;
  byId("headline").textContent = "You’re invited to play";
  fill(byId("pitch"), `Say who you are, and ${kind === "table" ? "take a seat at table" : "go on to tournament"} `, h("b", { class: "mono" }, code.toUpperCase()), ".");
}

const refusal = new URLSearchParams(location.search).get("error");
if (refusal) byId("refusal").textContent = CLUB_REFUSALS.get(refusal) ?? "The club’s sign-in failed. Try again.";

const joinCode = byId("join-code", HTMLInputElement);

function askForJoinCode() {
  byId("join-field").hidden = false;
  joinCode.required = true;
}

async function playAsGuest() {
  const body = { displayName: byId("name", HTMLInputElement).value, joinCode: joinCode.value, invite: inviteInAddress() };
  // Another tab may have signed in since, and a second account would replace the one with a seat.
  if ((await currentUser())?.profileComplete) return goOn();
  try {
    await signIn("/auth/guest", body);
  } catch (error) {
    if (error instanceof ApiError && ["invite_expired", "join_code_needed", "wrong_join_code"].includes(error.code)) {
      askForJoinCode();
      joinCode.focus();
    }
    throw error;
  }
  goOn();
}
byId("guest").addEventListener("submit", attempt(byId("guest-problem"), playAsGuest));

function bannedPanel() {
  byId("headline").textContent = "This account is banned";
  byId("pitch").textContent = "It cannot play or watch at any table on this server.";
  const problem = problemLine();
  const leave = h("button", { onclick: attempt(problem, () => signOut(next)) }, "Sign out");
  return h("div", { class: "panel stack" }, h("p", {}, "If this is a mistake, ask whoever runs the server. If the account is not yours, sign out of it."), problem, leave);
}

void show(byId("status"), async () => {
  const [user, ways] = await Promise.all([currentUser(), waysToSignIn()]);
  if (user?.profileComplete) return void goOn();
  if (isBanned()) return bannedPanel();
  invite();

  const club = byId("club", HTMLAnchorElement);
  club.href = `/auth/oidc/start?${new URLSearchParams({ next: next ?? links.lobby() })}`;
  club.textContent = ways.oidc && `Sign in with ${ways.oidc.name}`;
  club.hidden = !ways.oidc;
  byId("guest").hidden = !ways.guests;
  if (ways.joinCode && !inviteInAddress()) askForJoinCode();
  byId("guest").querySelector("button")?.classList.toggle("primary", !ways.oidc);
  fill(byId("phone"), phoneForm({ adding: false, primary: !ways.guests && !ways.oidc }));
  byId("phone").hidden = !ways.phone;
  byId("ways").hidden = false;
  return isStatic && h("p", { class: "banner" }, `This is a demo with no server. Any number signs in with ${DEMO_CODE}.`);
});
