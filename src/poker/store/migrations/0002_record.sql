-- No foreign keys: bots have no account, and a hand is stored even if its first records were lost.

CREATE TABLE tables (
    code        TEXT PRIMARY KEY,
    creator     TEXT NOT NULL,
    room        TEXT NOT NULL,  -- JSON: the settings, the host, and who sits where with what
    epoch       BIGINT NOT NULL DEFAULT 0,  -- rises with each claim, and fences older writers
    claimed_seq BIGINT NOT NULL DEFAULT 0,  -- `seq` when this epoch began
    seq         BIGINT NOT NULL DEFAULT 0,  -- of the last record stored
    version     BIGINT NOT NULL DEFAULT 0,
    created_ts  BIGINT NOT NULL,
    updated_ts  BIGINT NOT NULL
);
CREATE INDEX tables_by_creator ON tables (creator, created_ts);

-- One row for each sitting: a stay at a table, from the buy-in to standing up.
CREATE TABLE table_sessions (
    table_code TEXT NOT NULL,
    sitting    BIGINT NOT NULL,
    user_id    TEXT NOT NULL,
    name       TEXT NOT NULL,
    seat       INTEGER NOT NULL,
    started_ts BIGINT NOT NULL,
    bought     BIGINT NOT NULL,  -- the buy-in and every rebuy
    adjusted   BIGINT NOT NULL,  -- the host's corrections
    ended_ts   BIGINT,
    cashed     BIGINT,
    PRIMARY KEY (table_code, sitting)
);
CREATE INDEX table_sessions_by_user ON table_sessions (user_id, started_ts);

CREATE TABLE hands (
    id            TEXT PRIMARY KEY,
    table_code    TEXT NOT NULL,
    number        BIGINT NOT NULL,
    status        TEXT NOT NULL,  -- 'open', 'finished' or 'voided'
    started_ts    BIGINT NOT NULL,
    start         TEXT NOT NULL,  -- JSON: all that was known at the deal, but for the nonce
    nonce         TEXT,  -- only while the hand is open
    -- The rest is NULL until the transaction that ends the hand.
    ended_ts      BIGINT,
    ranked        BOOLEAN,
    seed          TEXT,
    board         TEXT,
    second_board  TEXT,
    pot           BIGINT,
    rabbit_hunted BOOLEAN,
    void_reason   TEXT
);
CREATE INDEX hands_by_table ON hands (table_code, number);
CREATE INDEX hands_open ON hands (table_code) WHERE status = 'open';

CREATE TABLE hand_players (
    hand_id  TEXT NOT NULL,
    seat     INTEGER NOT NULL,
    user_id  TEXT NOT NULL,
    stack    BIGINT NOT NULL,  -- at the deal
    -- The rest is NULL until the transaction that ends the hand.
    ended_ts BIGINT,
    number   BIGINT,  -- the hand's, to order two that end in one millisecond
    cards    TEXT,
    exposed  INTEGER,  -- 1 if everyone may see the first card, plus 2 for the second
    wagered  BIGINT,
    won      BIGINT,
    showdown BOOLEAN,
    ranked   BOOLEAN,
    PRIMARY KEY (hand_id, seat)
);
CREATE INDEX hand_players_by_user ON hand_players (user_id, ended_ts, number)
    WHERE ended_ts IS NOT NULL;

-- Each move, the dealer's too. None names a card: the deck says what a 'deal' turned over.
CREATE TABLE hand_actions (
    hand_id   TEXT NOT NULL,
    step      INTEGER NOT NULL,
    action    TEXT NOT NULL,
    seat      INTEGER,
    raise_to  BIGINT NOT NULL,
    timed_out BOOLEAN NOT NULL,
    PRIMARY KEY (hand_id, step)
);

CREATE TABLE player_stats (
    user_id         TEXT PRIMARY KEY,
    hands           BIGINT NOT NULL,
    hands_won       BIGINT NOT NULL,
    showdowns       BIGINT NOT NULL,
    showdowns_won   BIGINT NOT NULL,
    net             BIGINT NOT NULL,
    wagered         BIGINT NOT NULL,
    big_blinds      BIGINT NOT NULL,  -- the big blind of each hand, summed
    biggest_pot     BIGINT,
    opening_streak  BIGINT NOT NULL,  -- wins before the first loss
    streak          BIGINT NOT NULL,
    longest_streak  BIGINT NOT NULL,
    best_hand       BIGINT,  -- a strength, as poker.engine.ranking gives it
    best_hand_cards TEXT,  -- all seven
    best_hand_id    TEXT,
    best_hand_ts    BIGINT,
    winrate         DOUBLE PRECISION,  -- both rates are NULL under 200 hands
    bb100           DOUBLE PRECISION
);
CREATE INDEX player_stats_by_net ON player_stats (net, user_id);
CREATE INDEX player_stats_by_hands ON player_stats (hands, user_id);
CREATE INDEX player_stats_by_biggest_pot ON player_stats (biggest_pot, user_id)
    WHERE biggest_pot IS NOT NULL;
CREATE INDEX player_stats_by_best_hand ON player_stats (best_hand, user_id)
    WHERE best_hand IS NOT NULL;
CREATE INDEX player_stats_by_winrate ON player_stats (winrate, user_id)
    WHERE winrate IS NOT NULL;
CREATE INDEX player_stats_by_bb100 ON player_stats (bb100, user_id)
    WHERE bb100 IS NOT NULL;

CREATE TABLE player_stat_periods (
    period          TEXT NOT NULL,  -- '2026-12' or '2026-W52', in UTC
    user_id         TEXT NOT NULL,
    hands           BIGINT NOT NULL,
    hands_won       BIGINT NOT NULL,
    showdowns       BIGINT NOT NULL,
    showdowns_won   BIGINT NOT NULL,
    net             BIGINT NOT NULL,
    wagered         BIGINT NOT NULL,
    big_blinds      BIGINT NOT NULL,
    biggest_pot     BIGINT,
    opening_streak  BIGINT NOT NULL,
    streak          BIGINT NOT NULL,
    longest_streak  BIGINT NOT NULL,
    best_hand       BIGINT,
    best_hand_cards TEXT,
    best_hand_id    TEXT,
    best_hand_ts    BIGINT,
    winrate         DOUBLE PRECISION,
    bb100           DOUBLE PRECISION,
    PRIMARY KEY (period, user_id)
);
CREATE INDEX player_stat_periods_by_net ON player_stat_periods (period, net, user_id);
CREATE INDEX player_stat_periods_by_hands ON player_stat_periods (period, hands, user_id);
CREATE INDEX player_stat_periods_by_biggest_pot ON player_stat_periods (period, biggest_pot, user_id)
    WHERE biggest_pot IS NOT NULL;
CREATE INDEX player_stat_periods_by_best_hand ON player_stat_periods (period, best_hand, user_id)
    WHERE best_hand IS NOT NULL;
CREATE INDEX player_stat_periods_by_winrate ON player_stat_periods (period, winrate, user_id)
    WHERE winrate IS NOT NULL;
CREATE INDEX player_stat_periods_by_bb100 ON player_stat_periods (period, bb100, user_id)
    WHERE bb100 IS NOT NULL;
