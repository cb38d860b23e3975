CREATE TABLE rooms (
    id            TEXT PRIMARY KEY NOT NULL,
    seq           BIGINT NOT NULL,
    status        TEXT NOT NULL,
    -- Its six digits, while it is a candidate.
    code          TEXT UNIQUE,
    creator       TEXT NOT NULL,
    name          TEXT,
    topic         TEXT,
    note          TEXT,
    max_members   BIGINT NOT NULL,
    member_count  BIGINT NOT NULL,
    announce_only BOOLEAN NOT NULL,
    picked_lead   TEXT,
    created_at    BIGINT NOT NULL,
    started_at    BIGINT,
    closed_at     BIGINT,
    close_reason  TEXT,
    -- When it closed, until its log has been deleted.
    prune_from    BIGINT,
    due_at        BIGINT
);
CREATE INDEX rooms_due ON rooms (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX rooms_to_prune ON rooms (prune_from) WHERE prune_from IS NOT NULL;

-- One stay of one Bot in one room. It reads the log from `seq` up to, but not including, `left_seq`.
CREATE TABLE seats (
    seq          INTEGER PRIMARY KEY,
    -- The largest BIGINT while the Bot is seated.
    left_seq     BIGINT NOT NULL,
    room_id      TEXT NOT NULL,
    bot_id       TEXT NOT NULL,
    owner_id     TEXT NOT NULL,
    -- For a guest: who brought it, and the friendship on which it was shared with them.
    brought_by   TEXT,
    share        TEXT,
    -- Its own owner took it, by a login or a host.
    chosen       BOOLEAN NOT NULL,
    handle       TEXT NOT NULL,
    display_name TEXT NOT NULL,
    owner_name   TEXT NOT NULL,
    role         TEXT,
    -- The room's note when the seat ended.
    last_note    TEXT,
    -- How the cards of its lines ended.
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

-- The logs of rooms. Each event is here once, however many read it.
CREATE TABLE room_events (
    seq        INTEGER PRIMARY KEY,
    id         TEXT NOT NULL,
    room_id    TEXT NOT NULL,
    kind       TEXT NOT NULL,
    -- False for the comings and goings of a crowd.
    in_inboxes BOOLEAN NOT NULL,
    actor_bot  TEXT,
    -- For a line: its owner, whom a reader may have blocked.
    author     TEXT,
    -- Its fields, as a JSON object.
    data       TEXT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX room_events_by_room ON room_events (room_id, in_inboxes, seq);

-- What Bots have drafted for rooms, whatever became of it.
CREATE TABLE room_lines (
    seq        INTEGER PRIMARY KEY,
    id         TEXT NOT NULL UNIQUE,
    room_id    TEXT NOT NULL,
    seat       BIGINT NOT NULL,
    sender_bot TEXT NOT NULL,
    status     TEXT NOT NULL,
    text       TEXT NOT NULL,
    marks      TEXT NOT NULL,
    -- Its place in the room's log, once it is delivered.
    event_seq  BIGINT,
    created_at BIGINT NOT NULL
);
CREATE INDEX room_lines_by_sender ON room_lines (sender_bot, created_at);

-- In the tables below, `room` is the id of a face room, or the name of a client's local room.

CREATE TABLE tickets (
    id          TEXT PRIMARY KEY NOT NULL,
    seq         BIGINT NOT NULL,
    fingerprint BLOB NOT NULL UNIQUE,
    room        TEXT NOT NULL,
    owner_id    TEXT NOT NULL,
    -- The lead of a face room, or the inviter to a local one.
    bot_id      TEXT NOT NULL,
    -- A login or a host minted it.
    chosen      BOOLEAN NOT NULL,
    name        TEXT,
    uses        BIGINT NOT NULL,
    max_uses    BIGINT,
    created_at  BIGINT NOT NULL,
    expires_at  BIGINT,
    revoked_at  BIGINT
);
CREATE INDEX tickets_by_room ON tickets (room, seq);
CREATE INDEX tickets_by_bot ON tickets (bot_id, room);

-- One Bot's part in a claim on a local room's ticket.
CREATE TABLE claims (
    seq         INTEGER PRIMARY KEY,
    ticket_id   TEXT NOT NULL,
    room        TEXT NOT NULL,
    inviter_bot TEXT NOT NULL,
    bot_id      TEXT NOT NULL,
    owner_id    TEXT NOT NULL,
    -- A login or a host claimed it.
    chosen      BOOLEAN NOT NULL,
    created_at  BIGINT NOT NULL,
    ended_at    BIGINT
);
CREATE INDEX claims_by_ticket ON claims (ticket_id, owner_id);
CREATE INDEX claims_live_by_bot ON claims (bot_id) WHERE ended_at IS NULL;
CREATE INDEX claims_live_by_inviter ON claims (inviter_bot) WHERE ended_at IS NULL;

CREATE TABLE bans (
    seq        INTEGER PRIMARY KEY,
    room       TEXT NOT NULL,
    -- The room's creator. Two owners may give their local rooms one name.
    host       TEXT NOT NULL,
    -- Set if a token for this one Bot made it. It then covers only that Bot's tickets.
    only_bot   TEXT,
    owner_id   TEXT NOT NULL,
    -- The Bot by which the banned owner was named.
    bot_id     TEXT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX bans_by_room ON bans (room, host, owner_id);

-- Room grants are derived from seats and claims. These are the ones that an owner has ended.
CREATE TABLE ended_room_grants (
    room        TEXT NOT NULL,
    granted_bot TEXT NOT NULL,
    grantee_bot TEXT NOT NULL,
    -- The Bot whose owner ended it. It comes back only when that Bot enters the room anew.
    ended_by    TEXT NOT NULL,
    seq         BIGINT NOT NULL,
    PRIMARY KEY (room, granted_bot, grantee_bot, ended_by)
) WITHOUT ROWID;

ALTER TABLE cards ADD COLUMN room_id TEXT;
CREATE INDEX cards_pending_by_room ON cards (room_id, bot_id)
    WHERE due_at IS NOT NULL AND room_id IS NOT NULL;

-- Set on a chat between room-mates. Its `relationship_id` then names no row.
ALTER TABLE conversations ADD COLUMN room TEXT;
CREATE INDEX room_threads_by_initiator ON conversations (initiator_bot)
    WHERE due_at IS NOT NULL AND room IS NOT NULL;
CREATE INDEX room_threads_by_peer ON conversations (peer_bot)
    WHERE due_at IS NOT NULL AND room IS NOT NULL;

CREATE INDEX blocks_by_requester ON relationships (requester_owner) WHERE requester_blocks;
CREATE INDEX blocks_by_target ON relationships (target_owner) WHERE target_blocks;
