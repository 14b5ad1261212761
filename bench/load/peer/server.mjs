// The server that someone would write instead of ours: Socket.IO, zod, poker-ts and SQLite.
// It is set up for speed, as the relay is. It has no accounts, since they cost nothing per action.
//
//     node server.mjs HISTORY.db
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { Server } from "socket.io";
import { z } from "zod";
import { History } from "./history.mjs";
import { Refusal, Table } from "./table.mjs";

const Join = z.object({
  table: z.string().min(1).max(16),
  seats: z.int().min(2).max(9),
  seat: z.int().min(0).max(8),
  name: z.string().min(1).max(24),
});
const Action = z.object({
  handId: z.string().max(36),
  turn: z.int().nonnegative(),
  action: z.enum(["fold", "check", "call", "raise"]),
  to: z.int().positive().optional(),
});

const http = createServer();
const io = new Server(http, { transports: ["websocket"], serveClient: false });
const history = new History(process.argv[2]);
const tables = new Map();

io.on("connection", (socket) => {
  answer(socket, "join", Join, ({ table: code, seats, seat, name }) => {
    if (socket.data.table) throw new Refusal("You already have a seat.");
    if (!tables.has(code)) tables.set(code, new Table(code, seats, io.to(code), history));
    const table = tables.get(code);
    table.sit(seat, { id: randomUUID(), name, socket });
    socket.join(code);
    socket.data = { table, seat };
  });

  answer(socket, "action", Action, (move) => {
    const { table, seat } = socket.data;
    if (!table) throw new Refusal("Join a table first.");
    table.act(seat, move);
  });
});

function answer(socket, event, schema, handle) {
  socket.on(event, (payload, ack) => {
    if (typeof ack !== "function") return;
    const parsed = schema.safeParse(payload);
    if (!parsed.success) return ack({ ok: false, error: z.prettifyError(parsed.error) });
    try {
      handle(parsed.data);
      ack({ ok: true });
    } catch (error) {
      if (!(error instanceof Refusal)) console.error(error);
      ack({ ok: false, error: error.message });
    }
  });
}

http.listen(0, "127.0.0.1", 4096, () => console.log(http.address().port));
