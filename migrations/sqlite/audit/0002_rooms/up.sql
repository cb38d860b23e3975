-- The records that everyone who sat in a room at the time may read.
CREATE TABLE audit_shared (
    seq     INTEGER PRIMARY KEY,
    room_id TEXT NOT NULL,
    -- Its place in the main database's sequence, in which seats begin and end.
    at      BIGINT NOT NULL,
    -- How many the room has up to and including it.
    nth     BIGINT NOT NULL,
    -- Its subject in lowercase, unless that is the room.
    topic   TEXT
);
CREATE INDEX audit_shared_by_room ON audit_shared (room_id, at);
CREATE INDEX audit_shared_by_topic ON audit_shared (topic) WHERE topic IS NOT NULL;
