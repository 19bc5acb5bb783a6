-- Posts that have changed something, each written in the commit of its change, and their answers.
CREATE TABLE answers (
    id BYTEA NOT NULL PRIMARY KEY, -- a MAC of the post's key, its sender and its path
    body BYTEA NOT NULL, -- a MAC of what was posted
    sealed BYTEA NOT NULL, -- the answer, padded and encrypted; empty until it is known
    expires_at BIGINT NOT NULL
);
CREATE INDEX answers_by_expiry ON answers (expires_at);
