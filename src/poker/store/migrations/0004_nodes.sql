-- A node's lease is its `renewed_ts`, on the database's clock.
CREATE TABLE nodes (
    url        TEXT PRIMARY KEY,
    started_ts BIGINT NOT NULL,
    renewed_ts BIGINT NOT NULL,
    draining   BOOLEAN NOT NULL,
    is_full    BOOLEAN NOT NULL,
    tables     BIGINT NOT NULL,
    sockets    BIGINT NOT NULL,
    verdict    TEXT NOT NULL
);

-- The owner's `url`; '' for a server that runs alone, and NULL for a game by correspondence.
ALTER TABLE tables ADD COLUMN node TEXT;

-- Whose turn it is to run each periodic job.
CREATE TABLE jobs (
    name     TEXT PRIMARY KEY,
    node     TEXT NOT NULL,
    until_ts BIGINT NOT NULL
);

-- Hands that a node played at a table it had lost. They moved no chips, and no route shows them.
CREATE TABLE fenced_hands (
    id         TEXT PRIMARY KEY,
    table_code TEXT NOT NULL,
    node       TEXT NOT NULL,
    epoch      BIGINT NOT NULL,
    ended_ts   BIGINT NOT NULL,
    hand       TEXT NOT NULL  -- JSON: the deal, every step and the outcome
);
