-- One row for each control that an operator used.
CREATE TABLE audit_log (
    id      TEXT PRIMARY KEY,  -- made by the node, so that a retried write adds nothing
    ts      BIGINT NOT NULL,
    control TEXT NOT NULL,
    target  TEXT NOT NULL,
    detail  TEXT NOT NULL,
    address TEXT NOT NULL,  -- whence the request came
    node    TEXT NOT NULL  -- empty where there is only one
);
CREATE INDEX audit_log_by_time ON audit_log (ts);

CREATE INDEX users_banned ON users (id) WHERE banned_ts IS NOT NULL;
