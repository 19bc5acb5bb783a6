-- Mails to a player that bounced with no clear cause, since the player last wrote to us.
CREATE TABLE bounces (
    player_id BIGINT NOT NULL,
    mail BYTEA NOT NULL, -- a MAC of the mail's Message-ID, which holds a token
    bounced_at BIGINT NOT NULL,
    PRIMARY KEY (player_id, mail)
);

-- Players whose mail was stopped by bounces, and when their address is next tried.
CREATE TABLE stopped_addresses (
    player_id BIGINT NOT NULL PRIMARY KEY,
    stopped_at BIGINT NOT NULL, -- also the start of the vacation that this forced
    chosen_until BIGINT, -- the end of the vacation that the player was on already
    tries BIGINT NOT NULL,
    on_trial BIGINT NOT NULL, -- 1 while the latest try has not bounced
    due_at BIGINT NOT NULL
);

INSERT INTO stopped_addresses (player_id, stopped_at, tries, on_trial, due_at)
SELECT DISTINCT player_id, 0, 0, 0, 0 FROM addresses WHERE delivery = 'bounced';

-- Mails that could not be handled, kept for the operator.
CREATE TABLE set_aside (
    id TEXT NOT NULL PRIMARY KEY, -- a MAC of the mail
    player_id BIGINT NOT NULL, -- 0 if its sender is not proved
    reason TEXT NOT NULL, -- fit for the log
    sealed BYTEA NOT NULL, -- the start of the mail, padded and encrypted
    set_aside_at BIGINT NOT NULL
);
