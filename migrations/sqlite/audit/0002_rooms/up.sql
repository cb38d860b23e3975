-- The records that everyone who sat in a room at the time may read.
CREATE TABLE audit_shared (
    seq     INTEGER PRIMARY KEY,
    room_id TEXT NOT NULL,
    -- Its place in the main database's sequence, in which seats begin and end.
    at      BIGINT NOT NULL,
    -- How many the room has up to and including it.
    nth     BIGINT NOT NULL
);
CREATE INDEX audit_shared_by_room ON audit_shared (room_id, at);

-- The ids, other than its room's, that a shared record mentions.
CREATE TABLE audit_shared_topics (
    topic   TEXT NOT NULL,
    seq     BIGINT NOT NULL,
    room_id TEXT NOT NULL,
    at      BIGINT NOT NULL,
    PRIMARY KEY (topic, seq)
) WITHOUT ROWID;
