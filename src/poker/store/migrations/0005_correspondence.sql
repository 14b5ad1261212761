-- What a sleeping table needs beyond its rows in `tables` and `hands`.
CREATE TABLE correspondence_games (
    table_code   TEXT PRIMARY KEY,
    invite       TEXT NOT NULL UNIQUE,
    version      BIGINT NOT NULL,
    next_hand_id TEXT NOT NULL,
    next_nonce   TEXT,  -- NULL once discarded, as in a backup
    deadline_ts  BIGINT  -- NULL while nobody is on the clock
);
CREATE INDEX correspondence_by_deadline ON correspondence_games (deadline_ts, table_code)
    WHERE deadline_ts IS NOT NULL;

-- These players have no account. The row outlives the seat, so that they can read their hands.
CREATE TABLE correspondence_players (
    user_id     TEXT PRIMARY KEY,
    table_code  TEXT NOT NULL,
    name        TEXT NOT NULL,
    secret_hash TEXT NOT NULL UNIQUE,  -- SHA-256 of the end of their private address
    last_move   TEXT  -- JSON: so that the same form, sent again, is known for what it is
);
