-- Topics come first. Ids rise with time, so the rows of new lines lie together whoever may read them.
CREATE TABLE new_postings (
    owner_id TEXT NOT NULL,
    -- An id that the records mention, or '' for all of the owner's.
    topic    TEXT NOT NULL,
    first    BIGINT NOT NULL,
    -- A JSON array of their seqs, rising from `first`.
    seqs     TEXT NOT NULL,
    PRIMARY KEY (topic, owner_id, first)
) WITHOUT ROWID;
INSERT INTO new_postings SELECT * FROM audit_postings ORDER BY topic, owner_id, first;
DROP TABLE audit_postings;
ALTER TABLE new_postings RENAME TO audit_postings;
