CREATE TABLE audit_events (
    seq       INTEGER PRIMARY KEY,
    id        TEXT NOT NULL,
    ts        TEXT NOT NULL,
    actor     TEXT NOT NULL,
    action    TEXT NOT NULL,
    subject   TEXT,
    owners    TEXT NOT NULL,
    data      TEXT NOT NULL,
    prev_hash TEXT NOT NULL,
    hash      TEXT NOT NULL
);

CREATE TRIGGER audit_events_no_update BEFORE UPDATE ON audit_events
BEGIN SELECT RAISE(ABORT, 'the audit log is append-only'); END;

CREATE TRIGGER audit_events_no_delete BEFORE DELETE ON audit_events
BEGIN SELECT RAISE(ABORT, 'the audit log is append-only'); END;

-- Which records an owner may read. Those appended together share a row.
CREATE TABLE audit_postings (
    owner_id TEXT NOT NULL,
    -- An id that the records mention, or '' for all of the owner's.
    topic    TEXT NOT NULL,
    first    BIGINT NOT NULL,
    -- A JSON array of their seqs, rising from `first`.
    seqs     TEXT NOT NULL,
    PRIMARY KEY (owner_id, topic, first)
) WITHOUT ROWID;

CREATE TABLE audit_totals (
    owner_id TEXT PRIMARY KEY NOT NULL,
    records  BIGINT NOT NULL
) WITHOUT ROWID;

-- One row: the last outbox row that was appended. It moves in the same transaction.
CREATE TABLE audit_progress (
    id         INTEGER PRIMARY KEY CHECK (id = 1),
    outbox_seq BIGINT NOT NULL
);
INSERT INTO audit_progress VALUES (1, 0);
