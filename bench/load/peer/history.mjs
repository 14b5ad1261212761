// Finished hands, written to SQLite in one transaction four times a second.
import Database from "better-sqlite3";

const BATCH_MS = 250;
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS hands (
    number INTEGER PRIMARY KEY, id TEXT UNIQUE, table_code TEXT, ended_ts INTEGER,
    commitment TEXT, salt TEXT, deck TEXT, board TEXT, moves TEXT
  );
  CREATE INDEX IF NOT EXISTS hands_by_table ON hands (table_code);
  CREATE TABLE IF NOT EXISTS hand_players (
    hand INTEGER, seat INTEGER, user_id TEXT, cards TEXT, stack INTEGER, net INTEGER,
    PRIMARY KEY (hand, seat)
  ) WITHOUT ROWID;
  CREATE INDEX IF NOT EXISTS hands_by_player ON hand_players (user_id);
`;

export class History {
  constructor(path) {
    const database = new Database(path);
    database.pragma("journal_mode = WAL");
    database.pragma("synchronous = NORMAL");
    database.exec(SCHEMA);
    const addHand = database.prepare("INSERT INTO hands VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)");
    const addPlayer = database.prepare("INSERT INTO hand_players VALUES (?, ?, ?, ?, ?, ?)");
    const write = database.transaction((batch) => {
      for (const { code, hand, players, stacks, ts } of batch) {
        const { id, commitment, salt, deck } = hand;
        const [board, moves] = [hand.board.join(""), JSON.stringify(hand.moves)];
        const row = addHand.run(id, code, ts, commitment, salt, deck, board, moves).lastInsertRowid;
        players.forEach((player, seat) => {
          const net = stacks[seat] - hand.stacks[seat];
          addPlayer.run(row, seat, player.id, hand.cards[seat].join(""), hand.stacks[seat], net);
        });
      }
    });
    this.waiting = [];
    setInterval(() => this.waiting.length && write(this.waiting.splice(0)), BATCH_MS);
  }

  add(code, hand, players, stacks) {
    this.waiting.push({ code, hand, players, stacks, ts: Date.now() });
  }
}
