-- What the file system said of the audit log when the server last left it whole.
ALTER TABLE head ADD COLUMN audit_stamp TEXT;

-- Lists of rising seqs, between commas, in place of the indexes that every line adds to. A list's
-- newest seqs are in `list_ends`, and move to `list_parts` when that row is full.
CREATE TABLE list_ends (
    name TEXT PRIMARY KEY NOT NULL,
    seqs TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE list_parts (
    name TEXT NOT NULL,
    last BIGINT NOT NULL,
    seqs TEXT NOT NULL,
    PRIMARY KEY (name, last)
) WITHOUT ROWID;

INSERT INTO list_parts
SELECT name, max(seq), group_concat(seq, ',' ORDER BY seq)
FROM (
    SELECT name, seq, row_number() OVER (PARTITION BY name ORDER BY seq) / 25 AS part
    FROM (
        SELECT bot_id || ' inbox' AS name, seq FROM events
        UNION ALL SELECT sender_bot || ' drafts', seq FROM messages
        UNION ALL SELECT conversation_id || ' lines', seq FROM messages
    )
)
GROUP BY name, part;

DROP INDEX events_by_bot;
DROP INDEX messages_by_sender;
DROP INDEX messages_by_conversation;

-- It was approved as it was stored, and is in its owner's list instead of the index.
ALTER TABLE cards ADD COLUMN listed BOOLEAN NOT NULL DEFAULT FALSE;
DROP INDEX cards_by_owner;
CREATE INDEX cards_by_owner ON cards (owner_id, status, seq) WHERE NOT listed;
