ALTER TABLE owners ADD COLUMN auto_share_availability BOOLEAN NOT NULL DEFAULT FALSE;
-- The newest of their memories, and a count of changes to older ones. Together they date a gate.
ALTER TABLE owners ADD COLUMN memories_seq BIGINT NOT NULL DEFAULT 0;
ALTER TABLE owners ADD COLUMN memories_revision BIGINT NOT NULL DEFAULT 0;

ALTER TABLE relationships ADD COLUMN requester_paused BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE relationships ADD COLUMN target_paused BOOLEAN NOT NULL DEFAULT FALSE;
-- For a friend on another server: that server's origin, and the last of its reports that was applied.
ALTER TABLE relationships ADD COLUMN server TEXT;
ALTER TABLE relationships ADD COLUMN remote_seq BIGINT NOT NULL DEFAULT 0;

-- A meeting that was agreed by babot/1 has no chat.
CREATE TABLE new_bookings (
    id              TEXT PRIMARY KEY NOT NULL,
    relationship_id TEXT NOT NULL,
    conversation_id TEXT,
    organizer_bot   TEXT NOT NULL,
    organizer_owner TEXT NOT NULL,
    invitee_bot     TEXT NOT NULL,
    invitee_owner   TEXT NOT NULL
);
INSERT INTO new_bookings SELECT * FROM bookings;
DROP TABLE bookings;
ALTER TABLE new_bookings RENAME TO bookings;
CREATE INDEX bookings_by_relationship ON bookings (relationship_id);

CREATE TABLE memories (
    id         TEXT PRIMARY KEY NOT NULL,
    seq        BIGINT NOT NULL UNIQUE,
    owner_id   TEXT NOT NULL,
    body       TEXT NOT NULL,
    -- The one that was chosen. It is L0 all the same while anything floors it.
    tier       TEXT NOT NULL,
    -- What the screen found in the body.
    findings   TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL
);
CREATE INDEX memories_by_owner ON memories (owner_id, seq);

CREATE TABLE memory_words (
    owner_id   TEXT NOT NULL,
    word       TEXT NOT NULL,
    memory_seq BIGINT NOT NULL,
    PRIMARY KEY (owner_id, word, memory_seq)
) WITHOUT ROWID;

CREATE TABLE account_keys (
    owner_id    TEXT NOT NULL,
    epoch       INTEGER NOT NULL,
    public_key  TEXT NOT NULL,
    custody     TEXT NOT NULL,
    -- The private key, while it is current and in the server's custody.
    sealed      BLOB,
    -- Null for the first epoch, and where the chain broke.
    attestation TEXT,
    created_at  BIGINT NOT NULL,
    -- Set with `sealed`.
    rotate_at   BIGINT,
    PRIMARY KEY (owner_id, epoch)
);
CREATE INDEX account_keys_to_rotate ON account_keys (rotate_at) WHERE rotate_at IS NOT NULL;

-- The replay store.
CREATE TABLE pip_nonces (
    owner_id TEXT NOT NULL,
    nonce    TEXT NOT NULL,
    due_at   BIGINT NOT NULL,
    PRIMARY KEY (owner_id, nonce)
) WITHOUT ROWID;
CREATE INDEX pip_nonces_due ON pip_nonces (due_at);

-- The requests and answers of babot/1.
CREATE TABLE letters (
    id              TEXT PRIMARY KEY NOT NULL,
    seq             BIGINT NOT NULL,
    -- The letter that opened its exchange, which may be itself.
    exchange_id     TEXT NOT NULL,
    reply_to        TEXT,
    relationship_id TEXT NOT NULL,
    sender_bot      TEXT NOT NULL,
    sender_owner    TEXT NOT NULL,
    recipient_bot   TEXT NOT NULL,
    recipient_owner TEXT NOT NULL,
    envelope_id     TEXT NOT NULL,
    capability      TEXT NOT NULL,
    payload         TEXT NOT NULL,
    envelope        TEXT,
    status          TEXT NOT NULL,
    failure         TEXT,
    -- A request that can still be answered.
    is_open         BOOLEAN NOT NULL,
    -- Auto-share sent it, and no person.
    is_unattended   BOOLEAN NOT NULL,
    injection       BOOLEAN NOT NULL,
    created_at      BIGINT NOT NULL,
    delivered_at    BIGINT
);
CREATE UNIQUE INDEX letters_by_envelope ON letters (sender_bot, envelope_id);
CREATE INDEX letters_by_exchange ON letters (exchange_id, seq);
CREATE INDEX letters_by_age ON letters (sender_bot, created_at);
CREATE INDEX letters_by_sender ON letters (sender_owner, seq);
CREATE INDEX letters_by_recipient ON letters (recipient_owner, seq);
CREATE INDEX letters_by_relationship ON letters (relationship_id, status);

-- The families of requests that a Bot's owner does not want from one friend.
CREATE TABLE mutes (
    relationship_id TEXT NOT NULL,
    bot_id          TEXT NOT NULL,
    family          TEXT NOT NULL,
    PRIMARY KEY (relationship_id, bot_id, family)
) WITHOUT ROWID;

-- What another server has yet to be told: how a friendship stands, and perhaps a letter.
CREATE TABLE dispatches (
    seq             INTEGER PRIMARY KEY,
    server          TEXT NOT NULL,
    relationship_id TEXT NOT NULL,
    letter_id       TEXT,
    failures        INTEGER NOT NULL,
    retry_at        BIGINT NOT NULL,
    gives_up_at     BIGINT NOT NULL
);
CREATE INDEX dispatches_by_server ON dispatches (server, retry_at, seq);
CREATE INDEX dispatches_by_relationship ON dispatches (relationship_id, seq);

-- The tools of a Bot's own MCP endpoint. A Bot with no row has the default ones.
CREATE TABLE toolsets (
    bot_id    TEXT PRIMARY KEY NOT NULL,
    offered   TEXT NOT NULL,
    sensitive TEXT NOT NULL
);

CREATE TABLE access_tokens (
    id           TEXT PRIMARY KEY NOT NULL,
    fingerprint  BLOB NOT NULL UNIQUE,
    owner_id     TEXT NOT NULL,
    bot_id       TEXT NOT NULL,
    label        TEXT NOT NULL,
    tools        TEXT NOT NULL,
    -- The login that made it.
    minted_by    TEXT NOT NULL,
    created_at   BIGINT NOT NULL,
    last_used_at BIGINT,
    revoked_at   BIGINT
);
CREATE INDEX access_tokens_by_owner ON access_tokens (owner_id);

CREATE TABLE tool_calls (
    id         TEXT PRIMARY KEY NOT NULL,
    token_id   TEXT NOT NULL,
    tool       TEXT NOT NULL,
    arguments  TEXT NOT NULL,
    -- Of the tool and its arguments.
    digest     TEXT NOT NULL,
    status     TEXT NOT NULL,
    -- The card on which a sensitive call waits, or waited.
    card_id    TEXT,
    created_at BIGINT NOT NULL
);
CREATE INDEX tool_calls_by_token ON tool_calls (token_id, created_at);
CREATE INDEX tool_calls_uncarded ON tool_calls (created_at) WHERE card_id IS NULL;
