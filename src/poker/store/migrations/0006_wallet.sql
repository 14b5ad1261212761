ALTER TABLE hands ADD COLUMN rake BIGINT;  -- part of `pot`

-- The double-entry ledger. A row takes from one account what it gives to another.
CREATE TABLE wallet_transfers (
    id     TEXT PRIMARY KEY,  -- made from its cause, so that no cause is ever booked twice
    ts     BIGINT NOT NULL,
    source TEXT NOT NULL,
    target TEXT NOT NULL,
    amount BIGINT NOT NULL CHECK (amount > 0)
);

-- The sum of each account's transfers: 'wallet', 'leaving', 'rake', 'player:ID', 'table:CODE'.
CREATE TABLE wallet_accounts (
    name      TEXT PRIMARY KEY,
    balance   BIGINT NOT NULL,
    active_ts BIGINT NOT NULL  -- the last transfer, not counting chips back from a table
);
CREATE INDEX wallet_accounts_in_credit ON wallet_accounts (active_ts) WHERE balance > 0;

-- Buy-ins and cash-outs: what the outside wallet is asked to do, and what it said.
CREATE TABLE wallet_moves (
    guid          TEXT PRIMARY KEY,
    user_id       TEXT NOT NULL REFERENCES users (id),
    request_id    TEXT,  -- the player's own key, so that asking twice moves once
    wallet_name   TEXT NOT NULL,
    kind          TEXT NOT NULL,  -- 'buyin' or 'cashout'
    amount        BIGINT NOT NULL CHECK (amount > 0),
    idle          BOOLEAN NOT NULL,  -- a cash-out that the server began
    state         TEXT NOT NULL,  -- 'requested', 'claimed', 'funded' or 'rejected'
    created_ts    BIGINT NOT NULL,
    claimed_ts    BIGINT,  -- the latest claim
    settled_ts    BIGINT,
    reason        TEXT,
    balance_after DOUBLE PRECISION,
    flagged_ts    BIGINT,  -- when the wallet contradicted its own verdict
    UNIQUE (user_id, request_id)
);
CREATE INDEX wallet_moves_open ON wallet_moves (user_id) WHERE settled_ts IS NULL;
CREATE INDEX wallet_moves_by_user ON wallet_moves (user_id, created_ts);
CREATE INDEX wallet_moves_flagged ON wallet_moves (flagged_ts) WHERE flagged_ts IS NOT NULL;

-- One player's dealings with one table. The last four are from the table's last stored room.
CREATE TABLE wallet_stakes (
    table_code TEXT NOT NULL,
    user_id    TEXT NOT NULL,
    debited    BIGINT NOT NULL DEFAULT 0,
    debited_ts BIGINT NOT NULL DEFAULT 0,
    taken      BIGINT NOT NULL DEFAULT 0,  -- below `debited` while a debit is on its way
    returned   BIGINT NOT NULL DEFAULT 0,
    held       BIGINT NOT NULL DEFAULT 0,
    active_ts  BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (table_code, user_id)
);
CREATE INDEX wallet_stakes_by_user ON wallet_stakes (user_id);
CREATE INDEX wallet_stakes_open ON wallet_stakes (table_code) WHERE debited > taken OR held > 0;

CREATE TABLE wallet_rakes (
    table_code TEXT PRIMARY KEY,
    raked      BIGINT NOT NULL
);

-- Where accounts were seen, as keyed hashes: an address at one table, or a browser at any.
CREATE TABLE wallet_sightings (
    kind       TEXT NOT NULL,  -- 'address' or 'device'
    mark       TEXT NOT NULL,
    table_code TEXT NOT NULL,  -- empty for a device
    user_id    TEXT NOT NULL,
    seen_ts    BIGINT NOT NULL,
    PRIMARY KEY (kind, mark, table_code, user_id)
);
CREATE INDEX wallet_sightings_by_age ON wallet_sightings (seen_ts);
