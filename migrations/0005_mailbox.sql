-- Mails before a folder's bookmark that the reader must come back to.
CREATE TABLE postponed_mail (
    folder TEXT NOT NULL,
    uid BIGINT NOT NULL,
    is_handled BIGINT NOT NULL, -- 1 if all that is left is to delete it
    strikes BIGINT NOT NULL, -- how often the server failed on it while it handed over other mail
    checked_at BIGINT NOT NULL,
    PRIMARY KEY (folder, uid)
);

-- The latest mails to postmaster.
CREATE TABLE postmaster_mail (
    id BYTEA NOT NULL PRIMARY KEY,
    received_at BIGINT NOT NULL,
    sealed BYTEA NOT NULL -- its sender, subject and first lines, padded and encrypted
);
