-- The bytes of each are a sealed file beside the database, named by its id.
CREATE TABLE attachments (
    id         TEXT PRIMARY KEY NOT NULL,
    seq        BIGINT NOT NULL,
    owner_id   TEXT NOT NULL,
    bot_id     TEXT NOT NULL,
    name       TEXT NOT NULL,
    mime       TEXT NOT NULL,
    size       BIGINT NOT NULL,
    sha256     TEXT NOT NULL,
    -- The one line that carries it, pending or delivered.
    message_id TEXT,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    due_at     BIGINT
);
CREATE INDEX attachments_by_owner ON attachments (owner_id, seq);
CREATE INDEX attachments_due ON attachments (due_at) WHERE due_at IS NOT NULL;

-- Links with which an assistant moves a file that it cannot type out.
CREATE TABLE file_links (
    fingerprint BLOB PRIMARY KEY NOT NULL,
    -- The token that asked for it. The link can do no more than that token still could.
    token_id    TEXT NOT NULL,
    purpose     TEXT NOT NULL,
    due_at      BIGINT NOT NULL
) WITHOUT ROWID;
CREATE INDEX file_links_by_token ON file_links (token_id, due_at);
CREATE INDEX file_links_due ON file_links (due_at);
