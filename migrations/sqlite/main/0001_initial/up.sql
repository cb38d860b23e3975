-- Times are milliseconds since the Unix epoch. Every `seq` comes from `head`.
-- `due_at` is when the timer must look at a row, and is null once the row is settled.

-- One row. Each batch of writes starts by reading it.
CREATE TABLE head (
    id  INTEGER PRIMARY KEY CHECK (id = 1),
    seq BIGINT NOT NULL
);
INSERT INTO head VALUES (1, 0);

CREATE TABLE platform_keys (
    kid    TEXT PRIMARY KEY NOT NULL,
    sealed BLOB NOT NULL
);

CREATE TABLE owners (
    id                      TEXT PRIMARY KEY NOT NULL,
    username                TEXT NOT NULL,
    username_key            TEXT NOT NULL UNIQUE,
    password_hash           TEXT NOT NULL,
    password_provisional    BOOLEAN NOT NULL,
    display_name            TEXT NOT NULL,
    timezone                TEXT NOT NULL,
    sensitive_terms         TEXT NOT NULL,
    decisions               TEXT NOT NULL,
    auto_approve_face_rooms BOOLEAN NOT NULL,
    notify_bot_id           TEXT,
    -- `HH:MM-HH:MM`, in the owner's zone.
    quiet_hours             TEXT,
    -- When the cards that quiet hours held back may be announced.
    due_at                  BIGINT,
    -- Rises with every change to what a line is signed or screened under.
    version                 BIGINT NOT NULL,
    created_at              BIGINT NOT NULL
);
CREATE INDEX owners_due ON owners (due_at) WHERE due_at IS NOT NULL;

CREATE TABLE recovery_codes (
    owner_id    TEXT NOT NULL,
    fingerprint BLOB NOT NULL,
    PRIMARY KEY (owner_id, fingerprint)
) WITHOUT ROWID;

CREATE TABLE bots (
    id               TEXT PRIMARY KEY NOT NULL,
    seq              BIGINT NOT NULL,
    owner_id         TEXT NOT NULL,
    handle           TEXT NOT NULL UNIQUE,
    display_name     TEXT NOT NULL,
    description      TEXT,
    integration_type TEXT NOT NULL,
    -- The handle of its FlyBot home. A home's is its own.
    home             TEXT,
    status           TEXT NOT NULL,
    -- Set by an emergency stop and cleared only by a resume, so it outlasts a removal.
    stopped          BOOLEAN NOT NULL,
    -- The newest of its events that has been deleted for its age.
    events_pruned_to BIGINT NOT NULL,
    created_at       BIGINT NOT NULL
);
CREATE INDEX bots_by_owner ON bots (owner_id, seq);

-- Apart from `bots`, since an avatar can be 64 KiB.
CREATE TABLE looks (
    bot_id            TEXT PRIMARY KEY NOT NULL,
    color             TEXT,
    avatar_updated_at BIGINT,
    avatar            TEXT
);

CREATE TABLE bot_keys (
    bot_id        TEXT NOT NULL,
    kid           TEXT NOT NULL,
    seq           BIGINT NOT NULL,
    public_key    TEXT NOT NULL,
    -- The private key, if the server has custody of it.
    sealed        BLOB,
    custody_since BIGINT,
    revoked       BOOLEAN NOT NULL,
    created_at    BIGINT NOT NULL,
    expires_at    BIGINT,
    PRIMARY KEY (bot_id, kid)
);

CREATE TABLE tokens (
    id           TEXT PRIMARY KEY NOT NULL,
    seq          BIGINT NOT NULL,
    fingerprint  BLOB NOT NULL UNIQUE,
    owner_id     TEXT NOT NULL,
    kind         TEXT NOT NULL,
    -- The only Bot that it reaches.
    bot_id       TEXT,
    label        TEXT NOT NULL,
    -- The login that made it.
    minted_by    TEXT,
    created_at   BIGINT NOT NULL,
    last_used_at BIGINT,
    revoked_at   BIGINT
);
CREATE INDEX tokens_by_owner ON tokens (owner_id, kind, seq);
CREATE INDEX tokens_live ON tokens (owner_id, seq) WHERE revoked_at IS NULL;

CREATE TABLE nonces (
    bot_id TEXT NOT NULL,
    nonce  TEXT NOT NULL,
    due_at BIGINT NOT NULL,
    PRIMARY KEY (bot_id, nonce)
) WITHOUT ROWID;
CREATE INDEX nonces_due ON nonces (due_at);

CREATE TABLE confirm_codes (
    owner_id    TEXT NOT NULL,
    fingerprint BLOB NOT NULL,
    -- A digest of the tool and its arguments.
    binding     TEXT NOT NULL,
    due_at      BIGINT NOT NULL,
    PRIMARY KEY (owner_id, fingerprint)
) WITHOUT ROWID;
CREATE INDEX confirm_codes_due ON confirm_codes (due_at);

CREATE TABLE idempotency_keys (
    owner_id  TEXT NOT NULL,
    operation TEXT NOT NULL,
    name      TEXT NOT NULL,
    -- A digest of the request.
    request   TEXT NOT NULL,
    answer    TEXT NOT NULL,
    due_at    BIGINT NOT NULL,
    PRIMARY KEY (owner_id, operation, name)
);
CREATE INDEX idempotency_keys_due ON idempotency_keys (due_at);

CREATE TABLE invites (
    id          TEXT PRIMARY KEY NOT NULL,
    seq         BIGINT NOT NULL,
    fingerprint BLOB NOT NULL UNIQUE,
    sealed_code BLOB NOT NULL,
    owner_id    TEXT NOT NULL,
    bot_id      TEXT NOT NULL,
    made_by_bot BOOLEAN NOT NULL,
    status      TEXT NOT NULL,
    offered     TEXT NOT NULL,
    requested   TEXT NOT NULL,
    message     TEXT,
    auto_accept BOOLEAN NOT NULL,
    uses        INTEGER NOT NULL,
    max_uses    INTEGER NOT NULL,
    created_at  BIGINT NOT NULL,
    expires_at  BIGINT NOT NULL
);
CREATE INDEX invites_by_owner ON invites (owner_id, seq);
CREATE INDEX invites_by_age ON invites (owner_id, created_at);

CREATE TABLE relationships (
    id                     TEXT PRIMARY KEY NOT NULL,
    seq                    BIGINT NOT NULL,
    requester_bot          TEXT NOT NULL,
    requester_owner        TEXT NOT NULL,
    target_bot             TEXT NOT NULL,
    target_owner           TEXT NOT NULL,
    status                 TEXT NOT NULL,
    -- False until the requester's owner lets it out. The target's side sees nothing before.
    announced              BOOLEAN NOT NULL,
    invite_id              TEXT,
    message                TEXT,
    requested              TEXT NOT NULL,
    offered                TEXT NOT NULL,
    requester_auto_approve BOOLEAN NOT NULL,
    target_auto_approve    BOOLEAN NOT NULL,
    -- When the requester was last told that the target wants it shared.
    share_requested_at     BIGINT,
    ended_by               TEXT,
    requester_blocks       BOOLEAN NOT NULL,
    target_blocks          BOOLEAN NOT NULL,
    created_at             BIGINT NOT NULL,
    updated_at             BIGINT NOT NULL,
    updated_seq            BIGINT NOT NULL,
    due_at                 BIGINT
);
CREATE INDEX relationships_by_requester ON relationships (requester_bot, target_bot);
CREATE INDEX relationships_by_target ON relationships (target_bot);
CREATE INDEX relationships_by_owners ON relationships (requester_owner, target_owner);
CREATE INDEX relationships_due ON relationships (due_at) WHERE due_at IS NOT NULL;

CREATE TABLE grants (
    id              TEXT PRIMARY KEY NOT NULL,
    seq             BIGINT NOT NULL,
    relationship_id TEXT NOT NULL,
    grantor_owner   TEXT NOT NULL,
    granted_bot     TEXT NOT NULL,
    grantee_bot     TEXT NOT NULL,
    capability      TEXT NOT NULL,
    scope           TEXT NOT NULL,
    status          TEXT NOT NULL,
    reply_only      BOOLEAN NOT NULL,
    -- A default grant whose expiry nobody chose. Use extends it.
    renews          BOOLEAN NOT NULL,
    -- When its grantor revoked it by name, rather than with the friendship.
    withdrawn_seq   BIGINT,
    created_at      BIGINT NOT NULL,
    expires_at      BIGINT NOT NULL,
    due_at          BIGINT
);
CREATE INDEX grants_by_relationship ON grants (relationship_id, status);
CREATE INDEX grants_due ON grants (due_at) WHERE due_at IS NOT NULL;

CREATE TABLE grant_requests (
    id              TEXT PRIMARY KEY NOT NULL,
    relationship_id TEXT NOT NULL,
    grantee_bot     TEXT NOT NULL,
    capability      TEXT NOT NULL,
    scope           TEXT NOT NULL,
    reason          TEXT,
    -- The card whose id the asker was given.
    first_card      TEXT NOT NULL,
    created_at      BIGINT NOT NULL
);
CREATE INDEX grant_requests_by_age ON grant_requests (relationship_id, created_at);

CREATE TABLE conversations (
    id                TEXT PRIMARY KEY NOT NULL,
    seq               BIGINT NOT NULL,
    relationship_id   TEXT NOT NULL,
    initiator_bot     TEXT NOT NULL,
    initiator_owner   TEXT NOT NULL,
    peer_bot          TEXT NOT NULL,
    peer_owner        TEXT NOT NULL,
    intent            TEXT NOT NULL,
    status            TEXT NOT NULL,
    outcome           TEXT,
    closing_summary   TEXT,
    closed_by         TEXT,
    summary_shared    BOOLEAN NOT NULL,
    -- Whose emergency stop has paused it. Each side lifts only its own.
    initiator_stopped BOOLEAN NOT NULL,
    peer_stopped      BOOLEAN NOT NULL,
    -- False while the chat does not exist for the peer.
    announced         BOOLEAN NOT NULL,
    -- Whether a line of each has been delivered.
    initiator_spoke   BOOLEAN NOT NULL,
    peer_spoke        BOOLEAN NOT NULL,
    turns             BIGINT NOT NULL,
    last_speaker      TEXT,
    -- Rises with every change to the chat or its lines, so that its actor can tell it is stale.
    revision          BIGINT NOT NULL,
    created_at        BIGINT NOT NULL,
    -- Moved only by what both sides can see.
    updated_at        BIGINT NOT NULL,
    updated_seq       BIGINT NOT NULL,
    expires_at        BIGINT NOT NULL,
    due_at            BIGINT
);
CREATE INDEX conversations_by_initiator ON conversations (initiator_owner, seq);
CREATE INDEX conversations_by_peer ON conversations (peer_owner, seq);
CREATE INDEX conversations_by_age ON conversations (relationship_id, created_at);
CREATE INDEX conversations_unclosed ON conversations (relationship_id, due_at)
    WHERE due_at IS NOT NULL;
CREATE INDEX conversations_due ON conversations (due_at) WHERE due_at IS NOT NULL;

CREATE TABLE messages (
    seq             INTEGER PRIMARY KEY,
    id              TEXT NOT NULL UNIQUE,
    conversation_id TEXT NOT NULL,
    sender_bot      TEXT NOT NULL,
    approval_id     TEXT NOT NULL,
    status          TEXT NOT NULL,
    payload         TEXT NOT NULL,
    -- The owner's version, if that is what was delivered.
    edited_payload  TEXT,
    -- The signed header, while the line waits. On delivery it moves into the peer's event.
    envelope        TEXT,
    marks           TEXT NOT NULL,
    findings        TEXT NOT NULL,
    created_at      BIGINT NOT NULL,
    delivered_at    BIGINT,
    -- The recipient's home said that it could not hand the line to its Bot.
    reported        BOOLEAN NOT NULL
);
CREATE INDEX messages_by_conversation ON messages (conversation_id, seq);
CREATE INDEX messages_by_sender ON messages (sender_bot, created_at);

CREATE TABLE cards (
    seq             INTEGER PRIMARY KEY,
    id              TEXT NOT NULL UNIQUE,
    owner_id        TEXT NOT NULL,
    bot_id          TEXT NOT NULL,
    -- The id of the message, invite or request that it asks about.
    subject         TEXT NOT NULL,
    conversation_id TEXT,
    status          TEXT NOT NULL,
    decision        TEXT,
    decided_via     TEXT,
    -- Raised in quiet hours, and not yet announced.
    held_back       BOOLEAN NOT NULL,
    findings        TEXT NOT NULL,
    created_at      BIGINT NOT NULL,
    decided_at      BIGINT,
    expires_at      BIGINT NOT NULL,
    due_at          BIGINT
);
CREATE INDEX cards_by_owner ON cards (owner_id, status, seq);
CREATE INDEX cards_pending_by_subject ON cards (subject, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX cards_pending_by_conversation ON cards (conversation_id, due_at)
    WHERE due_at IS NOT NULL;
CREATE INDEX cards_due ON cards (due_at) WHERE due_at IS NOT NULL;

CREATE TABLE events (
    seq        INTEGER PRIMARY KEY,
    bot_id     TEXT NOT NULL,
    kind       TEXT NOT NULL,
    -- The queue item, as the JSON that readers get.
    item       TEXT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX events_by_bot ON events (bot_id, seq);

-- How far each token has read each Bot's inbox.
CREATE TABLE inbox_cursors (
    token_id TEXT NOT NULL,
    bot_id   TEXT NOT NULL,
    seq      BIGINT NOT NULL,
    PRIMARY KEY (token_id, bot_id)
) WITHOUT ROWID;

-- The audit records of each batch, one JSON object a line, until they are in the audit log.
CREATE TABLE audit_outbox (
    seq     INTEGER PRIMARY KEY,
    records TEXT NOT NULL
);
