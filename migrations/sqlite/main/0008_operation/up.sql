-- The signed end of the audit chain. It is kept apart from the log, so that a cut or a rewrite shows.
ALTER TABLE head ADD COLUMN audit_checkpoint TEXT;
-- A log from before there were checkpoints is signed as it stands, at the next start.
UPDATE head SET audit_checkpoint = 'unsigned' WHERE EXISTS (SELECT 1 FROM platform_keys);
-- The master key before a rotation, sealed with the new one, until every attachment has been resealed.
ALTER TABLE head ADD COLUMN sealed_retired_key BLOB;

ALTER TABLE owners ADD COLUMN signed_up_from TEXT;
ALTER TABLE owners ADD COLUMN suspended_at BIGINT;
-- Its owner is suspended. It works again when they are reinstated.
ALTER TABLE tokens ADD COLUMN suspended BOOLEAN NOT NULL DEFAULT FALSE;

CREATE TABLE signup_codes (
    id          TEXT PRIMARY KEY NOT NULL,
    fingerprint BLOB NOT NULL UNIQUE,
    label       TEXT NOT NULL,
    uses        BIGINT NOT NULL,
    max_uses    BIGINT NOT NULL,
    created_at  BIGINT NOT NULL,
    expires_at  BIGINT NOT NULL
);
