ALTER TABLE tokens ADD COLUMN audience BYTEA;
ALTER TABLE tokens ADD COLUMN expires_at BIGINT;

CREATE TABLE oauth_codes (
    fingerprint  BYTEA PRIMARY KEY,
    owner_id     BYTEA NOT NULL,
    login_id     BYTEA NOT NULL,
    bot_id       BYTEA NOT NULL,
    client_id    BYTEA NOT NULL,
    label        BYTEA NOT NULL,
    redirect_uri BYTEA NOT NULL,
    audience     BYTEA NOT NULL,
    challenge    BYTEA NOT NULL,
    token_id     BYTEA,
    due_at       BIGINT NOT NULL
);
CREATE INDEX oauth_codes_by_owner ON oauth_codes (owner_id);
CREATE INDEX oauth_codes_due ON oauth_codes (due_at);

CREATE TABLE oauth_grants (
    token_id   BYTEA PRIMARY KEY,
    client_id  BYTEA NOT NULL,
    family     BYTEA NOT NULL UNIQUE,
    latest     BYTEA NOT NULL,
    previous   BYTEA NOT NULL,
    salt       BYTEA NOT NULL,
    renewed_at BIGINT NOT NULL
);

-- No query reads it.
DROP INDEX letters_by_relationship;
