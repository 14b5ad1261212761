// The Socket.IO baseline: acknowledges each action, and sends each seat a view of its own.
// It is set up for speed: WebSocket only, no compression, no rooms, and nothing is stored.
import { createServer } from "node:http";
import { Server } from "socket.io";

const http = createServer();
const io = new Server(http, { transports: ["websocket"], serveClient: false });
const tables = new Map();

io.on("connection", (socket) => {
  socket.on("join", ({ table: code, seat }, ack) => {
    if (!tables.has(code)) tables.set(code, { code, version: 0, sockets: [] });
    const table = tables.get(code);
    table.sockets[seat] = socket;
    socket.data.table = table;
    ack({ ok: true });
  });

  socket.on("action", ({ handId, action }, ack) => {
    const { table } = socket.data;
    table.version += 1;
    table.sockets.forEach((viewer, seat) => viewer.emit("state", view(table, seat, handId, action)));
    ack({ ok: true });
  });
});

function view({ code, version }, seat, handId, lastAction) {
  return {
    version,
    code,
    seat,
    handId,
    lastAction,
    cards: ["As", "Kd"],
    board: ["2c", "7h", "Td"],
    pot: 1250,
    stacks: [9800, 10400, 7350, 12000, 9100, 10100],
    bets: [0, 200, 200, 0, 0, 0],
    toAct: version % 6,
    deadlineTs: Date.now() + 30000,
  };
}

http.listen(0, "127.0.0.1", 4096, () => console.log(http.address().port));
