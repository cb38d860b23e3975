CREATE TABLE calendar_entries (
    id          TEXT PRIMARY KEY NOT NULL,
    owner_id    TEXT NOT NULL,
    starts_at   BIGINT NOT NULL,
    ends_at     BIGINT NOT NULL,
    title       TEXT,
    location    TEXT,
    status      TEXT NOT NULL,
    -- For a meeting, of which each of the two owners has an entry.
    booking_id  TEXT,
    -- An invitation that keeps its owner busy until it is answered.
    holds_slot  BOOLEAN NOT NULL,
    created_at  BIGINT NOT NULL
);
CREATE INDEX calendar_entries_by_owner ON calendar_entries (owner_id, ends_at);
CREATE INDEX calendar_entries_by_booking ON calendar_entries (booking_id) WHERE booking_id IS NOT NULL;

CREATE TABLE bookings (
    id              TEXT PRIMARY KEY NOT NULL,
    relationship_id TEXT NOT NULL,
    conversation_id TEXT NOT NULL,
    organizer_bot   TEXT NOT NULL,
    organizer_owner TEXT NOT NULL,
    invitee_bot     TEXT NOT NULL,
    invitee_owner   TEXT NOT NULL
);
CREATE INDEX bookings_by_relationship ON bookings (relationship_id);

-- What Bots have asked to do in their owners' names.
CREATE TABLE actions (
    id              TEXT PRIMARY KEY NOT NULL,
    seq             BIGINT NOT NULL,
    conversation_id TEXT NOT NULL,
    actor_bot       TEXT NOT NULL,
    kind            TEXT NOT NULL,
    -- As drafted, never the owner's edit.
    params          TEXT NOT NULL,
    justification   TEXT,
    status          TEXT NOT NULL,
    result          TEXT,
    created_at      BIGINT NOT NULL
);
CREATE INDEX actions_by_conversation ON actions (conversation_id, seq);
CREATE INDEX actions_by_bot ON actions (actor_bot, created_at);

CREATE TABLE caldav_accounts (
    owner_id     TEXT PRIMARY KEY NOT NULL,
    -- Its credentials and calendars.
    sealed       BLOB NOT NULL,
    connected_at BIGINT NOT NULL,
    -- Of the writes that have failed in a row.
    failures     INTEGER NOT NULL,
    last_error   TEXT,
    -- Set while any write waits.
    retry_at     BIGINT
);
CREATE INDEX caldav_accounts_waiting ON caldav_accounts (retry_at) WHERE retry_at IS NOT NULL;

-- Entries that have changed since they were last written to, or deleted from, a CalDAV calendar.
CREATE TABLE caldav_writes (
    seq      INTEGER PRIMARY KEY,
    owner_id TEXT NOT NULL,
    entry_id TEXT NOT NULL
);
CREATE INDEX caldav_writes_by_owner ON caldav_writes (owner_id, seq);
