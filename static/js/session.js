// Who is signed in. The access token lives only in this module; the refresh cookie renews it.

import { isStatic, links } from "./links.js";
import { handOver, noteOwner } from "./page-owner.js";
import { getPref, setPref } from "./prefs.js";

/**
 * @typedef {{ id: string, displayName: string | null, profileComplete: boolean, guest: boolean, email: string | null }} User
 * @typedef {{ accessToken: string, expiresInSeconds: number, user: User, invite?: string }} Grant
 * @typedef {{ method?: string, body?: unknown, token?: string, patienceMs?: number }} Options A body makes it a POST, of JSON unless it is a Blob.
 */

const PATIENCE_MS = 15_000;
const FIRST_PATIENCE_MS = 4000;
const RENEW_EARLY_MS = 60_000;

/** The server's refusal, or with status 0 its silence. The message is fit to show. */
export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {{ error?: { code: string, message: string }, statsPaused?: boolean }} body
   */
  constructor(status, body) {
    super(body.error?.message ?? "The server cannot be reached. Check your connection and try again.");
    this.status = status;
    this.code = body.error?.code ?? "unreachable";
    this.body = body;
  }

  /** Whether only signing in again can help. */
  get signedOut() {
    return this.status === 401 || this.code === "banned";
  }

  /** Whether the same request may well work in a moment. */
  get passing() {
    return this.status === 0 || this.status >= 500;
  }
}

/** @type {(Grant & { renewAt: number }) | null} */
let held = null;
/** @type {Promise<Grant> | null} */
let renewing = null;
let silences = 0; // in a row
let banned = false;

/** Whether a ban is why nobody is signed in. */
export const isBanned = () => banned;

/** Tells the server that a request is this browser's own again, after a reply that was lost. */
export function retryKey() {
  if (!/^[\da-f]{32}$/.test(getPref("retryKey", ""))) {
    setPref("retryKey", [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join(""));
  }
  return getPref("retryKey", "");
}

async function renew() {
  // Asking again is safe, and a turn may be running, so the first wait is short.
  const patienceMs = Math.min(FIRST_PATIENCE_MS * (silences + 1), PATIENCE_MS);
  try {
    /** @type {Grant} */
    const granted = await openApi("/auth/refresh", { body: { retryKey: retryKey(), keepCookie: true }, patienceMs });
    held = { ...granted, renewAt: Date.now() + granted.expiresInSeconds * 1000 - RENEW_EARLY_MS };
    silences = 0;
    noteOwner(granted.user.id);
    return granted;
  } catch (error) {
    silences++;
    if (error instanceof ApiError && error.signedOut) {
      [held, banned] = [null, error.code === "banned"];
      noteOwner("");
    }
    throw error;
  }
}

/** @param {boolean} [fresh] Renew even a token that looks current. */
async function grant(fresh = false) {
  if (held && !fresh && Date.now() < held.renewAt) return held;
  return (renewing ??= renew().finally(() => (renewing = null)));
}

/**
 * A current access token. Rejects with an ApiError.
 * @param {boolean} [doubted] After a failed handshake, of which a browser never gives the reason.
 */
export async function accessToken(doubted = false) {
  const token = (await grant()).accessToken;
  const refused = doubted && (await openApi("/auth/me", { token, patienceMs: FIRST_PATIENCE_MS }).then(() => false, (error) => error.signedOut));
  return refused ? (await grant(true)).accessToken : token;
}

/** What lets this user's friends past the server's join code, if it has one. */
export const ownInvite = () => held?.invite;

/** The invite that the visitor came with. It is a fragment, which reaches no log. */
export const inviteInAddress = () => /^#invite=([\w-]+)/.exec(location.hash)?.[1];

/** @param {string | undefined} invite */
export const inviteFragment = (invite) => (invite ? `#invite=${invite}` : "");

/** The signed-in user, or null. Rejects if the server cannot say. */
export async function currentUser() {
  if (isStatic) return null;
  try {
    return (await grant()).user;
  } catch (error) {
    if (error instanceof ApiError && error.signedOut) return null;
    throw error;
  }
}

/**
 * The signed-in user, who has a name. Anyone else is led through signing in and back to this page.
 * While the server is away this keeps trying, so a reload during a restart signs nobody out.
 * @param {(error: unknown) => void} [onAttempt] Told why each attempt failed, and null at the end.
 * @returns {Promise<User>}
 */
export async function requireUser(onAttempt) {
  for (let waitMs = 500; ; waitMs = Math.min(waitMs * 2, 5000)) {
    const user = await currentUser().catch((error) => void onAttempt?.(error));
    if (user !== undefined) onAttempt?.(null);
    if (user?.profileComplete) return user;
    if (user !== undefined) {
      const here = location.pathname + location.search;
      location.replace(user ? links.profile(here) : links.home(here) + inviteFragment(inviteInAddress()));
      return new Promise(() => {});
    }
    await new Promise((resume) => setTimeout(resume, waitMs));
  }
}

/**
 * Start a session by one of the routes that give one.
 * @param {string} path
 * @param {unknown} body
 * @returns {Promise<User>}
 */
export async function signIn(path, body) {
  const { user } = await openApi(path, { body });
  await renewing?.catch(() => {}); // it speaks of the cookie before
  held = null;
  handOver(user.id);
  if (!(await currentUser().catch(() => user))) throw new Error("This browser blocks cookies, which signing in needs.");
  return user;
}

/** @param {string} [next] Where signing in again leads. */
export async function signOut(next) {
  await openApi("/auth/logout", { method: "POST" });
  held = null;
  setPref("retryKey", ""); // or the next person here could use a sign-in link again
  handOver("");
  location.replace(links.home(next));
}

/** The JSON of a route that needs no token. @type {(path: string, options?: Options) => Promise<any>} */
export const openApi = (path, options) => send(path, options, true);

/** The JSON of a route, as the signed-in user. @type {(path: string, options?: Options) => Promise<any>} */
export const api = (path, options) => asUser((token) => send(path, { ...options, token }, true));

/** A reply whose body may stream for as long as it takes. @type {(path: string) => Promise<Response>} */
export const authorized = (path) => asUser((token) => send(path, { token }, false));

/** @type {<T>(ask: (token: string) => Promise<T>) => Promise<T>} */
async function asUser(ask) {
  const token = await accessToken();
  try {
    return await ask(token);
  } catch (error) {
    if (!(error instanceof ApiError && error.signedOut)) throw error;
    return ask((await grant(true)).accessToken);
  }
}

/**
 * @param {string} path
 * @param {Options | undefined} options
 * @param {boolean} asJson Or else the Response, as soon as it begins.
 */
async function send(path, { method, body, token, patienceMs = PATIENCE_MS } = {}, asJson) {
  const headers = new Headers({ Accept: "application/json" });
  if (token) headers.set("Authorization", `Bearer ${token}`);
  if (body && !(body instanceof Blob)) headers.set("Content-Type", "application/json");
  const abandon = new AbortController();
  const timer = setTimeout(() => abandon.abort(), patienceMs);
  const response = await fetch(path, {
    method: method ?? (body ? "POST" : "GET"),
    headers,
    body: body instanceof Blob ? body : body ? JSON.stringify(body) : undefined,
    signal: abandon.signal,
  }).catch(() => null);
  const reply = response?.ok && !asJson ? response : await response?.json().catch(() => null);
  clearTimeout(timer);
  if (response?.ok && reply) return reply;
  // A reply that was cut short counts as none.
  throw new ApiError(response && !response.ok ? response.status : 0, reply ?? {});
}
