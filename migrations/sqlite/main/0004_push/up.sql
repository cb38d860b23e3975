CREATE TABLE webhooks (
    bot_id        TEXT PRIMARY KEY NOT NULL,
    sealed_secret BLOB NOT NULL,
    -- Its URL and headers. Null while the Bot gets no pushes.
    sealed_target BLOB,
    -- The events after this one wait for a push. This is the whole outbox.
    pushed_to     BIGINT NOT NULL,
    updated_at    BIGINT
);

-- One row for each batch of events, and for each test.
CREATE TABLE pushes (
    id              TEXT PRIMARY KEY NOT NULL,
    seq             BIGINT NOT NULL,
    bot_id          TEXT NOT NULL,
    kind            TEXT NOT NULL,
    status          TEXT NOT NULL,
    event_types     TEXT NOT NULL,
    -- Redacted.
    url             TEXT NOT NULL,
    -- What every attempt sends, until the last.
    first_event     TEXT,
    body            TEXT,
    attempts        INTEGER NOT NULL,
    response_status INTEGER,
    error           TEXT,
    -- When it took its share of the hourly cap. Null while it waits for one.
    counted_at      BIGINT,
    retry_at        BIGINT,
    created_at      BIGINT NOT NULL,
    finished_at     BIGINT
);
CREATE INDEX pushes_by_bot ON pushes (bot_id, seq);
CREATE INDEX pushes_by_age ON pushes (bot_id, counted_at);
CREATE INDEX pushes_unfinished ON pushes (bot_id) WHERE finished_at IS NULL;
