// One socket that keeps itself connected. Nothing is ever queued: a request made while offline is
// refused at once, since a raise that was sent a minute late would be worse than none.

/** @import { Ack, ClientMessage, ServerMessage } from "./table/types.js" */

/**
 * @typedef {"connecting" | "connected" | "reconnecting" | "disconnected" | "signedOut"} Status
 * @typedef {ReturnType<typeof openSocket>} Socket
 * @typedef {<T extends ClientMessage["type"]>(
 *   type: T,
 *   fields?: Omit<Extract<ClientMessage, { type: T }>, "type" | "id">,
 * ) => Promise<Ack>} Request Never rejects: a lost connection is the error `offline`.
 */

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 10_000;
const HEARTBEAT_MS = 10_000;
const SILENCE_MS = 5000; // after a ping
const JOINING_MS = 20_000; // a ping waits behind a join, which may wait for a dead node's lease
const HANDSHAKE_MS = 10_000;
const FAILURES_TO_DISCONNECTED = 5;
const SIGNED_OUT = 4001;
const HANDSHAKE_JOIN_ID = 0;

/** @param {number} failures */
export function retryDelayMs(failures) {
  const least = FIRST_RETRY_MS * 2 ** failures;
  const jittered = least * (1 + Math.random() / 2);
  // Jitter at the cap too, or every phone would return to a restarted server in step.
  return least < LONGEST_RETRY_MS
    ? Math.min(jittered, LONGEST_RETRY_MS)
    : LONGEST_RETRY_MS * (1 - Math.random() / 5);
}

/**
 * @param {object} options
 * @param {(doubted: boolean) => Promise<string | null>} options.token Null once signed out.
 * @param {(message: ServerMessage) => void} [options.onMessage] Everything but acks.
 * @param {(status: Status) => void} [options.onStatus]
 * @param {() => string} [options.table] The code that `onStatus` will join. The handshake asks for it, a round trip sooner.
 */
export function openSocket({ token, onMessage, onStatus, table }) {
  const home = `${location.protocol === "https:" ? "wss" : "ws"}://${location.host}/ws`;
  /** @type {Map<number, (ack: Ack) => void>} */
  const pending = new Map();
  /** @type {WebSocket | null} */
  let socket = null;
  /** @type {Status} */
  let status = "connecting";
  let [lastId, joinId, failures, attempt, timer] = [0, 0, 0, 0, 0];
  let [doubted, closed] = [false, false];
  let offsetMs = 0; // the server's clock less this device's
  let timed = false; // by a ping
  let joining = ""; // the subprotocol of a join that the handshake made, until `request` claims it

  /** @param {Status} next */
  function become(next) {
    if (next === status) return;
    status = next;
    onStatus?.(next);
  }

  /** @type {(ms: number, then: () => void) => void} */
  function after(ms, then) {
    clearTimeout(timer);
    timer = setTimeout(then, ms);
  }

  /** A node that we were moved to may have died, so each retry starts from home. */
  async function dial(url = home) {
    hangUp();
    const mine = attempt;
    after(HANDSHAKE_MS, retry);
    const bearer = await token(doubted).catch(() => undefined);
    if (mine !== attempt) return;
    if (bearer === undefined) return retry();
    if (bearer === null) return close(), become("signedOut");
    doubted = true; // a browser does not say why a handshake failed, so it may be the token
    const code = table?.() ?? "";
    socket = new WebSocket(url, ["poker", `bearer.${bearer}`, ...(/^[\da-z]{1,32}$/i.test(code) ? [`join.${code}`] : [])]);
    socket.onopen = () => {
      doubted = false;
      joining = socket?.protocol ?? "";
      // A ping would wait behind the join, and so misjudge the server's clock.
      if (joining.startsWith("join.")) after(JOINING_MS, retry);
      else void ping();
      become("connected");
    };
    socket.onmessage = (event) => receive(JSON.parse(event.data));
    socket.onclose = (event) => {
      doubted ||= event.code === SIGNED_OUT;
      retry();
    };
  }

  /** @param {ServerMessage} message */
  function receive(message) {
    // A sync may have waited in a queue, so it only corrects a clock that is plainly wrong.
    if (message.type === "state:sync" && Math.abs(message.nowTs - now()) > (timed ? 2000 : 0)) {
      offsetMs = message.nowTs - Date.now();
    }
    if (message.type !== "ack") return onMessage?.(message);
    pending.get(message.id)?.(message);
    pending.delete(message.id);
    if (message.id === HANDSHAKE_JOIN_ID) void ping();
  }

  async function ping() {
    const [sent, mine] = [Date.now(), attempt];
    after(pending.has(joinId) ? JOINING_MS : SILENCE_MS, retry);
    const ack = await request("ping");
    if (mine !== attempt) return;
    if (ack.nowTs) [offsetMs, timed] = [ack.nowTs - (sent + Date.now()) / 2, true];
    after(HEARTBEAT_MS, () => {
      failures = 0; // only now: a server that accepts and drops at once still gets the backoff
      void ping();
    });
  }

  function retry() {
    hangUp();
    after(retryDelayMs(failures++), dial);
    const gone = failures >= FAILURES_TO_DISCONNECTED || !navigator.onLine;
    become(gone ? "disconnected" : "reconnecting");
  }

  function hangUp() {
    attempt++;
    clearTimeout(timer);
    if (socket) {
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.close();
      socket = null;
    }
    for (const [id, answer] of pending) answer(offline(id));
    pending.clear();
  }

  function wake() {
    if (closed || document.hidden) return;
    if (status === "connected") void ping();
    else void dial();
  }

  function close() {
    closed = true;
    hangUp();
  }

  /** @type {Request} */
  const request = (type, fields) => {
    const made = type === "table:join" && joining === `join.${/** @type {{ code?: string }} */ (fields)?.code}`;
    const id = made ? HANDSHAKE_JOIN_ID : ++lastId;
    if (socket?.readyState !== WebSocket.OPEN) return Promise.resolve(offline(id));
    if (type === "table:join") [joinId, joining] = [id, ""];
    if (!made) socket.send(JSON.stringify({ ...fields, type, id }));
    return new Promise((answer) => pending.set(id, answer));
  };

  const now = () => Date.now() + offsetMs;

  document.addEventListener("visibilitychange", wake);
  addEventListener("online", wake);
  addEventListener("offline", wake);
  void dial();

  return {
    request,
    /** The server's time. */
    now,
    close,
    /** Try now, without waiting for the next retry. */
    wake,
    /** Drop this connection, and make another after the usual delay. */
    retry,
    /** @param {string} url From an ack with the error `moved`. */
    moveTo(url) {
      hangUp();
      // Two nodes can each name the other while a table changes hands.
      after(failures++ ? retryDelayMs(failures - 2) : 0, () => dial(url));
      become("connecting");
    },
  };
}

/** @type {(id: number) => Ack} */
function offline(id) {
  const error = { code: "offline", message: "You are not connected. Try again in a moment." };
  return { type: "ack", id, ok: false, error };
}
