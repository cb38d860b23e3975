-- The tables of SQLite's two databases, whose migrations say what each column means, and then those
-- that only a cluster has. Text is BYTEA, since it may hold NUL and must sort by its bytes.

CREATE TABLE head (
    id                 INTEGER PRIMARY KEY,
    seq                BIGINT NOT NULL,
    audit_stamp        BYTEA,
    audit_checkpoint   BYTEA,
    sealed_retired_key BYTEA,
    last_commit        BIGINT NOT NULL DEFAULT 0,
    -- The last commit that may have changed a token, owner, Bot, relationship, grant or lease.
    last_unsettling    BIGINT NOT NULL DEFAULT 0,
    -- A node that started before this commit has an old master key, and may not write.
    barred_before      BIGINT NOT NULL DEFAULT 0,
    -- What its subjects on NATS are named after.
    cluster            BIGINT
);
INSERT INTO head (id, seq) VALUES (1, 0);

CREATE TABLE platform_keys (
    kid    BYTEA PRIMARY KEY,
    sealed BYTEA NOT NULL
);

CREATE TABLE owners (
    id                      BYTEA PRIMARY KEY,
    username                BYTEA NOT NULL,
    username_key            BYTEA NOT NULL UNIQUE,
    password_hash           BYTEA NOT NULL,
    password_provisional    BOOLEAN NOT NULL,
    display_name            BYTEA NOT NULL,
    timezone                BYTEA NOT NULL,
    sensitive_terms         BYTEA NOT NULL,
    decisions               BYTEA NOT NULL,
    auto_approve_face_rooms BOOLEAN NOT NULL,
    notify_bot_id           BYTEA,
    quiet_hours             BYTEA,
    due_at                  BIGINT,
    version                 BIGINT NOT NULL,
    created_at              BIGINT NOT NULL,
    auto_share_availability BOOLEAN NOT NULL DEFAULT FALSE,
    memories_seq            BIGINT NOT NULL DEFAULT 0,
    memories_revision       BIGINT NOT NULL DEFAULT 0,
    signed_up_from          BYTEA,
    suspended_at            BIGINT
);
CREATE INDEX owners_due ON owners (due_at) WHERE due_at IS NOT NULL;

CREATE TABLE recovery_codes (
    owner_id    BYTEA NOT NULL,
    fingerprint BYTEA NOT NULL,
    PRIMARY KEY (owner_id, fingerprint)
);

CREATE TABLE bots (
    id               BYTEA PRIMARY KEY,
    seq              BIGINT NOT NULL,
    owner_id         BYTEA NOT NULL,
    handle           BYTEA NOT NULL UNIQUE,
    display_name     BYTEA NOT NULL,
    description      BYTEA,
    integration_type BYTEA NOT NULL,
    home             BYTEA,
    status           BYTEA NOT NULL,
    stopped          BOOLEAN NOT NULL,
    events_pruned_to BIGINT NOT NULL,
    created_at       BIGINT NOT NULL
);
CREATE INDEX bots_by_owner ON bots (owner_id, seq);

CREATE TABLE looks (
    bot_id            BYTEA PRIMARY KEY,
    color             BYTEA,
    avatar_updated_at BIGINT,
    avatar            BYTEA
);

CREATE TABLE bot_keys (
    bot_id        BYTEA NOT NULL,
    kid           BYTEA NOT NULL,
    seq           BIGINT NOT NULL,
    public_key    BYTEA NOT NULL,
    sealed        BYTEA,
    custody_since BIGINT,
    revoked       BOOLEAN NOT NULL,
    created_at    BIGINT NOT NULL,
    expires_at    BIGINT,
    PRIMARY KEY (bot_id, kid)
);

CREATE TABLE tokens (
    id           BYTEA PRIMARY KEY,
    seq          BIGINT NOT NULL,
    fingerprint  BYTEA NOT NULL UNIQUE,
    owner_id     BYTEA NOT NULL,
    kind         BYTEA NOT NULL,
    bot_id       BYTEA,
    label        BYTEA NOT NULL,
    minted_by    BYTEA,
    created_at   BIGINT NOT NULL,
    last_used_at BIGINT,
    revoked_at   BIGINT,
    suspended    BOOLEAN NOT NULL DEFAULT FALSE
);
CREATE INDEX tokens_by_owner ON tokens (owner_id, kind, seq);
CREATE INDEX tokens_live ON tokens (owner_id, seq) WHERE revoked_at IS NULL;

CREATE TABLE nonces (
    bot_id BYTEA NOT NULL,
    nonce  BYTEA NOT NULL,
    due_at BIGINT NOT NULL,
    PRIMARY KEY (bot_id, nonce)
);
CREATE INDEX nonces_due ON nonces (due_at);

CREATE TABLE confirm_codes (
    owner_id    BYTEA NOT NULL,
    fingerprint BYTEA NOT NULL,
    binding     BYTEA NOT NULL,
    due_at      BIGINT NOT NULL,
    PRIMARY KEY (owner_id, fingerprint)
);
CREATE INDEX confirm_codes_due ON confirm_codes (due_at);

CREATE TABLE idempotency_keys (
    owner_id  BYTEA NOT NULL,
    operation BYTEA NOT NULL,
    name      BYTEA NOT NULL,
    request   BYTEA NOT NULL,
    answer    BYTEA NOT NULL,
    due_at    BIGINT NOT NULL,
    PRIMARY KEY (owner_id, operation, name)
);
CREATE INDEX idempotency_keys_due ON idempotency_keys (due_at);

CREATE TABLE invites (
    id          BYTEA PRIMARY KEY,
    seq         BIGINT NOT NULL,
    fingerprint BYTEA NOT NULL UNIQUE,
    sealed_code BYTEA NOT NULL,
    owner_id    BYTEA NOT NULL,
    bot_id      BYTEA NOT NULL,
    made_by_bot BOOLEAN NOT NULL,
    status      BYTEA NOT NULL,
    offered     BYTEA NOT NULL,
    requested   BYTEA NOT NULL,
    message     BYTEA,
    auto_accept BOOLEAN NOT NULL,
    uses        INTEGER NOT NULL,
    max_uses    INTEGER NOT NULL,
    created_at  BIGINT NOT NULL,
    expires_at  BIGINT NOT NULL
);
CREATE INDEX invites_by_owner ON invites (owner_id, seq);
CREATE INDEX invites_by_age ON invites (owner_id, created_at);

CREATE TABLE relationships (
    id                     BYTEA PRIMARY KEY,
    seq                    BIGINT NOT NULL,
    requester_bot          BYTEA NOT NULL,
    requester_owner        BYTEA NOT NULL,
    target_bot             BYTEA NOT NULL,
    target_owner           BYTEA NOT NULL,
    status                 BYTEA NOT NULL,
    announced              BOOLEAN NOT NULL,
    invite_id              BYTEA,
    message                BYTEA,
    requested              BYTEA NOT NULL,
    offered                BYTEA NOT NULL,
    requester_auto_approve BOOLEAN NOT NULL,
    target_auto_approve    BOOLEAN NOT NULL,
    share_requested_at     BIGINT,
    ended_by               BYTEA,
    requester_blocks       BOOLEAN NOT NULL,
    target_blocks          BOOLEAN NOT NULL,
    created_at             BIGINT NOT NULL,
    updated_at             BIGINT NOT NULL,
    updated_seq            BIGINT NOT NULL,
    due_at                 BIGINT,
    requester_paused       BOOLEAN NOT NULL DEFAULT FALSE,
    target_paused          BOOLEAN NOT NULL DEFAULT FALSE,
    server                 BYTEA,
    remote_seq             BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX relationships_by_requester ON relationships (requester_bot, target_bot);
CREATE INDEX relationships_by_target ON relationships (target_bot);
CREATE INDEX relationships_by_owners ON relationships (requester_owner, target_owner);
CREATE INDEX relationships_due ON relationships (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX blocks_by_requester ON relationships (requester_owner) WHERE requester_blocks;
CREATE INDEX blocks_by_target ON relationships (target_owner) WHERE target_blocks;

CREATE TABLE grants (
    id              BYTEA PRIMARY KEY,
    seq             BIGINT NOT NULL,
    relationship_id BYTEA NOT NULL,
    grantor_owner   BYTEA NOT NULL,
    granted_bot     BYTEA NOT NULL,
    grantee_bot     BYTEA NOT NULL,
    capability      BYTEA NOT NULL,
    scope           BYTEA NOT NULL,
    status          BYTEA NOT NULL,
    reply_only      BOOLEAN NOT NULL,
    renews          BOOLEAN NOT NULL,
    withdrawn_seq   BIGINT,
    created_at      BIGINT NOT NULL,
    expires_at      BIGINT NOT NULL,
    due_at          BIGINT
);
CREATE INDEX grants_by_relationship ON grants (relationship_id, status);
CREATE INDEX grants_due ON grants (due_at) WHERE due_at IS NOT NULL;

CREATE TABLE grant_requests (
    id              BYTEA PRIMARY KEY,
    relationship_id BYTEA NOT NULL,
    grantee_bot     BYTEA NOT NULL,
    capability      BYTEA NOT NULL,
    scope           BYTEA NOT NULL,
    reason          BYTEA,
    first_card      BYTEA NOT NULL,
    created_at      BIGINT NOT NULL
);
CREATE INDEX grant_requests_by_age ON grant_requests (relationship_id, created_at);

CREATE TABLE conversations (
    id                BYTEA PRIMARY KEY,
    seq               BIGINT NOT NULL,
    relationship_id   BYTEA NOT NULL,
    initiator_bot     BYTEA NOT NULL,
    initiator_owner   BYTEA NOT NULL,
    peer_bot          BYTEA NOT NULL,
    peer_owner        BYTEA NOT NULL,
    intent            BYTEA NOT NULL,
    status            BYTEA NOT NULL,
    outcome           BYTEA,
    closing_summary   BYTEA,
    closed_by         BYTEA,
    summary_shared    BOOLEAN NOT NULL,
    initiator_stopped BOOLEAN NOT NULL,
    peer_stopped      BOOLEAN NOT NULL,
    announced         BOOLEAN NOT NULL,
    initiator_spoke   BOOLEAN NOT NULL,
    peer_spoke        BOOLEAN NOT NULL,
    turns             BIGINT NOT NULL,
    last_speaker      BYTEA,
    revision          BIGINT NOT NULL,
    created_at        BIGINT NOT NULL,
    updated_at        BIGINT NOT NULL,
    updated_seq       BIGINT NOT NULL,
    expires_at        BIGINT NOT NULL,
    due_at            BIGINT,
    room              BYTEA
);
CREATE INDEX conversations_by_initiator ON conversations (initiator_owner, seq);
CREATE INDEX conversations_by_peer ON conversations (peer_owner, seq);
CREATE INDEX conversations_by_age ON conversations (relationship_id, created_at);
CREATE INDEX conversations_unclosed ON conversations (relationship_id, due_at)
    WHERE due_at IS NOT NULL;
CREATE INDEX conversations_due ON conversations (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX room_threads_by_initiator ON conversations (initiator_bot)
    WHERE due_at IS NOT NULL AND room IS NOT NULL;
CREATE INDEX room_threads_by_peer ON conversations (peer_bot)
    WHERE due_at IS NOT NULL AND room IS NOT NULL;

CREATE TABLE messages (
    seq             BIGINT PRIMARY KEY,
    id              BYTEA NOT NULL UNIQUE,
    conversation_id BYTEA NOT NULL,
    sender_bot      BYTEA NOT NULL,
    approval_id     BYTEA NOT NULL,
    status          BYTEA NOT NULL,
    payload         BYTEA NOT NULL,
    edited_payload  BYTEA,
    envelope        BYTEA,
    marks           BYTEA NOT NULL,
    findings        BYTEA NOT NULL,
    created_at      BIGINT NOT NULL,
    delivered_at    BIGINT,
    reported        BOOLEAN NOT NULL
);

CREATE TABLE cards (
    seq             BIGINT PRIMARY KEY,
    id              BYTEA NOT NULL UNIQUE,
    owner_id        BYTEA NOT NULL,
    bot_id          BYTEA NOT NULL,
    subject         BYTEA NOT NULL,
    conversation_id BYTEA,
    status          BYTEA NOT NULL,
    decision        BYTEA,
    decided_via     BYTEA,
    held_back       BOOLEAN NOT NULL,
    findings        BYTEA NOT NULL,
    created_at      BIGINT NOT NULL,
    decided_at      BIGINT,
    expires_at      BIGINT NOT NULL,
    due_at          BIGINT,
    room_id         BYTEA,
    listed          BOOLEAN NOT NULL DEFAULT FALSE
);
CREATE INDEX cards_pending_by_subject ON cards (subject, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX cards_pending_by_conversation ON cards (conversation_id, due_at)
    WHERE due_at IS NOT NULL;
CREATE INDEX cards_due ON cards (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX cards_pending_by_room ON cards (room_id, bot_id)
    WHERE due_at IS NOT NULL AND room_id IS NOT NULL;
CREATE INDEX cards_by_owner ON cards (owner_id, status, seq) WHERE NOT listed;

CREATE TABLE events (
    seq        BIGINT PRIMARY KEY,
    bot_id     BYTEA NOT NULL,
    kind       BYTEA NOT NULL,
    item       BYTEA NOT NULL,
    created_at BIGINT NOT NULL
);

CREATE TABLE inbox_cursors (
    token_id BYTEA NOT NULL,
    bot_id   BYTEA NOT NULL,
    seq      BIGINT NOT NULL,
    PRIMARY KEY (token_id, bot_id)
);

CREATE TABLE audit_outbox (
    seq     BIGINT PRIMARY KEY,
    records BYTEA NOT NULL
);

CREATE TABLE rooms (
    id            BYTEA PRIMARY KEY,
    seq           BIGINT NOT NULL,
    status        BYTEA NOT NULL,
    code          BYTEA UNIQUE,
    creator       BYTEA NOT NULL,
    name          BYTEA,
    topic         BYTEA,
    note          BYTEA,
    max_members   BIGINT NOT NULL,
    member_count  BIGINT NOT NULL,
    announce_only BOOLEAN NOT NULL,
    picked_lead   BYTEA,
    created_at    BIGINT NOT NULL,
    started_at    BIGINT,
    closed_at     BIGINT,
    close_reason  BYTEA,
    prune_from    BIGINT,
    due_at        BIGINT
);
CREATE INDEX rooms_due ON rooms (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX rooms_to_prune ON rooms (prune_from) WHERE prune_from IS NOT NULL;

CREATE TABLE seats (
    seq          BIGINT PRIMARY KEY,
    left_seq     BIGINT NOT NULL,
    room_id      BYTEA NOT NULL,
    bot_id       BYTEA NOT NULL,
    owner_id     BYTEA NOT NULL,
    brought_by   BYTEA,
    share        BYTEA,
    chosen       BOOLEAN NOT NULL,
    handle       BYTEA NOT NULL,
    display_name BYTEA NOT NULL,
    owner_name   BYTEA NOT NULL,
    role         BYTEA,
    last_note    BYTEA,
    approved     BIGINT NOT NULL,
    rejected     BIGINT NOT NULL,
    cancelled    BIGINT NOT NULL,
    expired      BIGINT NOT NULL,
    joined_at    BIGINT NOT NULL
);
CREATE INDEX seats_by_room ON seats (room_id, left_seq, seq);
CREATE INDEX seats_by_bot ON seats (bot_id, left_seq, room_id);
CREATE INDEX seats_by_owner ON seats (owner_id, room_id, left_seq);
CREATE INDEX seats_by_bringer ON seats (brought_by, left_seq, room_id) WHERE brought_by IS NOT NULL;

CREATE TABLE room_events (
    seq        BIGINT PRIMARY KEY,
    id         BYTEA NOT NULL,
    room_id    BYTEA NOT NULL,
    kind       BYTEA NOT NULL,
    in_inboxes BOOLEAN NOT NULL,
    actor_bot  BYTEA,
    author     BYTEA,
    data       BYTEA NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX room_events_by_room ON room_events (room_id, in_inboxes, seq);

CREATE TABLE room_lines (
    seq        BIGINT PRIMARY KEY,
    id         BYTEA NOT NULL UNIQUE,
    room_id    BYTEA NOT NULL,
    seat       BIGINT NOT NULL,
    sender_bot BYTEA NOT NULL,
    status     BYTEA NOT NULL,
    text       BYTEA NOT NULL,
    marks      BYTEA NOT NULL,
    event_seq  BIGINT,
    created_at BIGINT NOT NULL
);
CREATE INDEX room_lines_by_sender ON room_lines (sender_bot, created_at);

CREATE TABLE tickets (
    id          BYTEA PRIMARY KEY,
    seq         BIGINT NOT NULL,
    fingerprint BYTEA NOT NULL UNIQUE,
    room        BYTEA NOT NULL,
    owner_id    BYTEA NOT NULL,
    bot_id      BYTEA NOT NULL,
    chosen      BOOLEAN NOT NULL,
    name        BYTEA,
    uses        BIGINT NOT NULL,
    max_uses    BIGINT,
    created_at  BIGINT NOT NULL,
    expires_at  BIGINT,
    revoked_at  BIGINT
);
CREATE INDEX tickets_by_room ON tickets (room, seq);
CREATE INDEX tickets_by_bot ON tickets (bot_id, room);

CREATE TABLE claims (
    seq         BIGINT PRIMARY KEY,
    ticket_id   BYTEA NOT NULL,
    room        BYTEA NOT NULL,
    inviter_bot BYTEA NOT NULL,
    bot_id      BYTEA NOT NULL,
    owner_id    BYTEA NOT NULL,
    chosen      BOOLEAN NOT NULL,
    created_at  BIGINT NOT NULL,
    ended_at    BIGINT
);
CREATE INDEX claims_by_ticket ON claims (ticket_id, owner_id);
CREATE INDEX claims_live_by_bot ON claims (bot_id) WHERE ended_at IS NULL;
CREATE INDEX claims_live_by_inviter ON claims (inviter_bot) WHERE ended_at IS NULL;

CREATE TABLE bans (
    seq        BIGINT PRIMARY KEY,
    room       BYTEA NOT NULL,
    host       BYTEA NOT NULL,
    only_bot   BYTEA,
    owner_id   BYTEA NOT NULL,
    bot_id     BYTEA NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX bans_by_room ON bans (room, host, owner_id);

CREATE TABLE ended_room_grants (
    room        BYTEA NOT NULL,
    granted_bot BYTEA NOT NULL,
    grantee_bot BYTEA NOT NULL,
    ended_by    BYTEA NOT NULL,
    seq         BIGINT NOT NULL,
    PRIMARY KEY (room, granted_bot, grantee_bot, ended_by)
);

CREATE TABLE attachments (
    id         BYTEA PRIMARY KEY,
    seq        BIGINT NOT NULL,
    owner_id   BYTEA NOT NULL,
    bot_id     BYTEA NOT NULL,
    name       BYTEA NOT NULL,
    mime       BYTEA NOT NULL,
    size       BIGINT NOT NULL,
    sha256     BYTEA NOT NULL,
    message_id BYTEA,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    due_at     BIGINT
);
CREATE INDEX attachments_by_owner ON attachments (owner_id, seq);
CREATE INDEX attachments_due ON attachments (due_at) WHERE due_at IS NOT NULL;

CREATE TABLE file_links (
    fingerprint BYTEA PRIMARY KEY,
    token_id    BYTEA NOT NULL,
    purpose     BYTEA NOT NULL,
    due_at      BIGINT NOT NULL
);
CREATE INDEX file_links_by_token ON file_links (token_id, due_at);
CREATE INDEX file_links_due ON file_links (due_at);

CREATE TABLE webhooks (
    bot_id        BYTEA PRIMARY KEY,
    sealed_secret BYTEA NOT NULL,
    sealed_target BYTEA,
    pushed_to     BIGINT NOT NULL,
    updated_at    BIGINT
);

CREATE TABLE pushes (
    id              BYTEA PRIMARY KEY,
    seq             BIGINT NOT NULL,
    bot_id          BYTEA NOT NULL,
    kind            BYTEA NOT NULL,
    status          BYTEA NOT NULL,
    event_types     BYTEA NOT NULL,
    url             BYTEA NOT NULL,
    first_event     BYTEA,
    body            BYTEA,
    attempts        INTEGER NOT NULL,
    response_status INTEGER,
    error           BYTEA,
    counted_at      BIGINT,
    retry_at        BIGINT,
    created_at      BIGINT NOT NULL,
    finished_at     BIGINT
);
CREATE INDEX pushes_by_bot ON pushes (bot_id, seq);
CREATE INDEX pushes_by_age ON pushes (bot_id, counted_at);
CREATE INDEX pushes_unfinished ON pushes (bot_id) WHERE finished_at IS NULL;

CREATE TABLE calendar_entries (
    id         BYTEA PRIMARY KEY,
    owner_id   BYTEA NOT NULL,
    starts_at  BIGINT NOT NULL,
    ends_at    BIGINT NOT NULL,
    title      BYTEA,
    location   BYTEA,
    status     BYTEA NOT NULL,
    booking_id BYTEA,
    holds_slot BOOLEAN NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX calendar_entries_by_owner ON calendar_entries (owner_id, ends_at);
CREATE INDEX calendar_entries_by_booking ON calendar_entries (booking_id) WHERE booking_id IS NOT NULL;

CREATE TABLE actions (
    id              BYTEA PRIMARY KEY,
    seq             BIGINT NOT NULL,
    conversation_id BYTEA NOT NULL,
    actor_bot       BYTEA NOT NULL,
    kind            BYTEA NOT NULL,
    params          BYTEA NOT NULL,
    justification   BYTEA,
    status          BYTEA NOT NULL,
    result          BYTEA,
    created_at      BIGINT NOT NULL
);
CREATE INDEX actions_by_conversation ON actions (conversation_id, seq);
CREATE INDEX actions_by_bot ON actions (actor_bot, created_at);

CREATE TABLE caldav_accounts (
    owner_id     BYTEA PRIMARY KEY,
    sealed       BYTEA NOT NULL,
    connected_at BIGINT NOT NULL,
    failures     INTEGER NOT NULL,
    last_error   BYTEA,
    retry_at     BIGINT
);
CREATE INDEX caldav_accounts_waiting ON caldav_accounts (retry_at) WHERE retry_at IS NOT NULL;

CREATE TABLE caldav_writes (
    seq      BIGINT PRIMARY KEY,
    owner_id BYTEA NOT NULL,
    entry_id BYTEA NOT NULL
);
CREATE INDEX caldav_writes_by_owner ON caldav_writes (owner_id, seq);

CREATE TABLE bookings (
    id              BYTEA PRIMARY KEY,
    relationship_id BYTEA NOT NULL,
    conversation_id BYTEA,
    organizer_bot   BYTEA NOT NULL,
    organizer_owner BYTEA NOT NULL,
    invitee_bot     BYTEA NOT NULL,
    invitee_owner   BYTEA NOT NULL
);
CREATE INDEX bookings_by_relationship ON bookings (relationship_id);

CREATE TABLE memories (
    id         BYTEA PRIMARY KEY,
    seq        BIGINT NOT NULL UNIQUE,
    owner_id   BYTEA NOT NULL,
    body       BYTEA NOT NULL,
    tier       BYTEA NOT NULL,
    findings   BYTEA NOT NULL,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL
);
CREATE INDEX memories_by_owner ON memories (owner_id, seq);

CREATE TABLE memory_words (
    owner_id   BYTEA NOT NULL,
    word       BYTEA NOT NULL,
    memory_seq BIGINT NOT NULL,
    PRIMARY KEY (owner_id, word, memory_seq)
);

CREATE TABLE account_keys (
    owner_id    BYTEA NOT NULL,
    epoch       INTEGER NOT NULL,
    public_key  BYTEA NOT NULL,
    custody     BYTEA NOT NULL,
    sealed      BYTEA,
    attestation BYTEA,
    created_at  BIGINT NOT NULL,
    rotate_at   BIGINT,
    PRIMARY KEY (owner_id, epoch)
);
CREATE INDEX account_keys_to_rotate ON account_keys (rotate_at) WHERE rotate_at IS NOT NULL;

CREATE TABLE pip_nonces (
    owner_id BYTEA NOT NULL,
    nonce    BYTEA NOT NULL,
    due_at   BIGINT NOT NULL,
    PRIMARY KEY (owner_id, nonce)
);
CREATE INDEX pip_nonces_due ON pip_nonces (due_at);

CREATE TABLE letters (
    id              BYTEA PRIMARY KEY,
    seq             BIGINT NOT NULL,
    exchange_id     BYTEA NOT NULL,
    reply_to        BYTEA,
    relationship_id BYTEA NOT NULL,
    sender_bot      BYTEA NOT NULL,
    sender_owner    BYTEA NOT NULL,
    recipient_bot   BYTEA NOT NULL,
    recipient_owner BYTEA NOT NULL,
    envelope_id     BYTEA NOT NULL,
    capability      BYTEA NOT NULL,
    payload         BYTEA NOT NULL,
    envelope        BYTEA,
    status          BYTEA NOT NULL,
    failure         BYTEA,
    is_open         BOOLEAN NOT NULL,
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

CREATE TABLE mutes (
    relationship_id BYTEA NOT NULL,
    bot_id          BYTEA NOT NULL,
    family          BYTEA NOT NULL,
    PRIMARY KEY (relationship_id, bot_id, family)
);

CREATE TABLE dispatches (
    seq             BIGINT PRIMARY KEY,
    server          BYTEA NOT NULL,
    relationship_id BYTEA NOT NULL,
    letter_id       BYTEA,
    failures        INTEGER NOT NULL,
    retry_at        BIGINT NOT NULL,
    gives_up_at     BIGINT NOT NULL
);
CREATE INDEX dispatches_by_server ON dispatches (server, retry_at, seq);
CREATE INDEX dispatches_by_relationship ON dispatches (relationship_id, seq);

CREATE TABLE toolsets (
    bot_id    BYTEA PRIMARY KEY,
    offered   BYTEA NOT NULL,
    sensitive BYTEA NOT NULL
);

CREATE TABLE access_tokens (
    id           BYTEA PRIMARY KEY,
    fingerprint  BYTEA NOT NULL UNIQUE,
    owner_id     BYTEA NOT NULL,
    bot_id       BYTEA NOT NULL,
    label        BYTEA NOT NULL,
    tools        BYTEA NOT NULL,
    minted_by    BYTEA NOT NULL,
    created_at   BIGINT NOT NULL,
    last_used_at BIGINT,
    revoked_at   BIGINT
);
CREATE INDEX access_tokens_by_owner ON access_tokens (owner_id);

CREATE TABLE tool_calls (
    id         BYTEA PRIMARY KEY,
    token_id   BYTEA NOT NULL,
    tool       BYTEA NOT NULL,
    arguments  BYTEA NOT NULL,
    digest     BYTEA NOT NULL,
    status     BYTEA NOT NULL,
    card_id    BYTEA,
    created_at BIGINT NOT NULL
);
CREATE INDEX tool_calls_by_token ON tool_calls (token_id, created_at);
CREATE INDEX tool_calls_uncarded ON tool_calls (created_at) WHERE card_id IS NULL;

CREATE TABLE list_ends (
    name BYTEA PRIMARY KEY,
    seqs BYTEA NOT NULL
);

CREATE TABLE list_parts (
    name BYTEA NOT NULL,
    last BIGINT NOT NULL,
    seqs BYTEA NOT NULL,
    PRIMARY KEY (name, last)
);

CREATE TABLE signup_codes (
    id          BYTEA PRIMARY KEY,
    fingerprint BYTEA NOT NULL UNIQUE,
    label       BYTEA NOT NULL,
    uses        BIGINT NOT NULL,
    max_uses    BIGINT NOT NULL,
    created_at  BIGINT NOT NULL,
    expires_at  BIGINT NOT NULL
);

CREATE TABLE audit_events (
    seq       BIGINT PRIMARY KEY,
    id        BYTEA NOT NULL,
    ts        BYTEA NOT NULL,
    actor     BYTEA NOT NULL,
    action    BYTEA NOT NULL,
    subject   BYTEA,
    owners    BYTEA NOT NULL,
    data      BYTEA NOT NULL,
    prev_hash BYTEA NOT NULL,
    hash      BYTEA NOT NULL
);

CREATE TABLE audit_totals (
    owner_id BYTEA PRIMARY KEY,
    records  BIGINT NOT NULL
);

CREATE TABLE audit_progress (
    id         INTEGER PRIMARY KEY,
    outbox_seq BIGINT NOT NULL,
    checkpoint BYTEA
);
INSERT INTO audit_progress (id, outbox_seq) VALUES (1, 0);

CREATE TABLE audit_shared (
    seq     BIGINT PRIMARY KEY,
    room_id BYTEA NOT NULL,
    at      BIGINT NOT NULL,
    nth     BIGINT NOT NULL
);
CREATE INDEX audit_shared_by_room ON audit_shared (room_id, at);

CREATE TABLE audit_shared_topics (
    topic   BYTEA NOT NULL,
    seq     BIGINT NOT NULL,
    room_id BYTEA NOT NULL,
    at      BIGINT NOT NULL,
    PRIMARY KEY (topic, seq)
);

CREATE TABLE audit_postings (
    owner_id BYTEA NOT NULL,
    topic    BYTEA NOT NULL,
    first    BIGINT NOT NULL,
    seqs     BYTEA NOT NULL,
    PRIMARY KEY (topic, owner_id, first)
);

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql
AS $$ BEGIN RAISE 'the audit log is append-only'; END $$;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_events
    EXECUTE FUNCTION refuse_change();
ALTER TABLE audit_events ENABLE ALWAYS TRIGGER append_only;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_postings
    EXECUTE FUNCTION refuse_change();
ALTER TABLE audit_postings ENABLE ALWAYS TRIGGER append_only;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_shared
    EXECUTE FUNCTION refuse_change();
ALTER TABLE audit_shared ENABLE ALWAYS TRIGGER append_only;

-- The one clock of a cluster, in milliseconds since the Unix epoch, as it will read `later`.
CREATE FUNCTION clock_ms(later BIGINT) RETURNS BIGINT LANGUAGE sql STABLE
AS $$ SELECT (date_part('epoch', statement_timestamp()) * 1000)::BIGINT + later $$;

-- What each recent commit announced, for a node that did not hear it.
CREATE TABLE commits (
    number BIGINT PRIMARY KEY,
    at     BIGINT NOT NULL DEFAULT clock_ms(0),
    body   BYTEA NOT NULL
);

CREATE TABLE nodes (
    id          BIGINT PRIMARY KEY,
    lives_until BIGINT NOT NULL,
    -- Whether the others can call it, so that it may hold leases.
    takes_calls BOOLEAN NOT NULL
);

-- Which node runs the actors of each partition. A write from an actor checks its `fence`.
CREATE TABLE leases (
    partition INTEGER PRIMARY KEY,
    node      BIGINT NOT NULL,
    fence     BIGINT NOT NULL
);
INSERT INTO leases SELECT generate_series(0, 255), 0, 0;

-- The budgets that no actor holds. One node at a time has each.
CREATE TABLE ledgers (
    -- A digest of whose budget it is.
    key        BYTEA PRIMARY KEY,
    holder     BIGINT,
    held_until BIGINT NOT NULL DEFAULT 0,
    kept_until BIGINT NOT NULL,
    body       BYTEA NOT NULL
);

-- The bytes are stored before the attachment's row commits, and deleted after that row is.
CREATE TABLE attachment_bytes (
    id     BYTEA PRIMARY KEY,
    at     BIGINT NOT NULL DEFAULT clock_ms(0),
    sealed BYTEA NOT NULL
);

-- What is sealed does not compress, and what soon goes is not worth it.
ALTER TABLE attachment_bytes ALTER sealed SET STORAGE EXTERNAL;
ALTER TABLE audit_outbox ALTER records SET STORAGE EXTERNAL;
ALTER TABLE commits ALTER body SET STORAGE EXTERNAL;
