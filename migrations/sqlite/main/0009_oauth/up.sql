-- Only an OAuth access token has these: the one URL at which it works, and until when.
ALTER TABLE tokens ADD COLUMN audience TEXT;
ALTER TABLE tokens ADD COLUMN expires_at BIGINT;

-- What an owner has allowed, until its client fetches the tokens.
CREATE TABLE oauth_codes (
    fingerprint  BLOB PRIMARY KEY NOT NULL,
    owner_id     TEXT NOT NULL,
    login_id     TEXT NOT NULL,
    bot_id       TEXT NOT NULL,
    client_id    TEXT NOT NULL,
    label        TEXT NOT NULL,
    redirect_uri TEXT NOT NULL,
    audience     TEXT NOT NULL,
    challenge    TEXT NOT NULL,
    -- The connector that it was spent on.
    token_id     TEXT,
    due_at       BIGINT NOT NULL
);
CREATE INDEX oauth_codes_by_owner ON oauth_codes (owner_id);
CREATE INDEX oauth_codes_due ON oauth_codes (due_at);

-- The refresh tokens of one connector, as fingerprints. All of them begin with its family.
CREATE TABLE oauth_grants (
    token_id   TEXT PRIMARY KEY NOT NULL,
    client_id  TEXT NOT NULL,
    family     BLOB NOT NULL UNIQUE,
    latest     BLOB NOT NULL,
    previous   BLOB NOT NULL,
    -- With the previous secret, it gives the latest tokens.
    salt       BLOB NOT NULL,
    renewed_at BIGINT NOT NULL
);

-- No query reads it.
DROP INDEX letters_by_relationship;
