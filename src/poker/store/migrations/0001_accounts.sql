CREATE TABLE users (
    id           TEXT PRIMARY KEY,
    display_name TEXT NOT NULL DEFAULT '',  -- empty until the profile is complete
    email        TEXT,
    phone        TEXT UNIQUE,  -- E.164
    oidc_issuer  TEXT,
    oidc_subject TEXT,
    wallet_name  TEXT UNIQUE,  -- fixed at the first OpenID sign-in
    unranked     BOOLEAN NOT NULL DEFAULT FALSE,
    created_ts   BIGINT NOT NULL DEFAULT 0,
    banned_ts    BIGINT,
    UNIQUE (oidc_issuer, oidc_subject)
);

-- One row for each sign-in: the family of refresh cookies that descend from it.
CREATE TABLE sessions (
    id         TEXT PRIMARY KEY,
    user_id    TEXT NOT NULL REFERENCES users (id),
    generation BIGINT NOT NULL DEFAULT 0,  -- of the one cookie that is current
    issued_ts  BIGINT NOT NULL,  -- when that cookie was issued
    revoked    BOOLEAN NOT NULL DEFAULT FALSE,
    changed_ts BIGINT  -- the last rotation or revocation, by the database's clock
);
CREATE INDEX sessions_by_user ON sessions (user_id);
CREATE INDEX sessions_by_change ON sessions (changed_ts);
CREATE INDEX sessions_by_age ON sessions (issued_ts);
