ALTER TABLE players ADD COLUMN notation TEXT; -- the code of a language, once one is chosen
ALTER TABLE players ADD COLUMN passes_letters BIGINT NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN gets_digest BIGINT NOT NULL DEFAULT 0;

-- 1 while a turn's notice waits for its player's daily digest.
ALTER TABLE outbox ADD COLUMN for_digest BIGINT NOT NULL DEFAULT 0;

-- What a reply to one mail of ours can refer to. That mail's token carries the mark.
CREATE TABLE follow_ups (
    player_id BIGINT NOT NULL,
    kind TEXT NOT NULL, -- question, letter or list
    mark BIGINT NOT NULL,
    game_id TEXT NOT NULL, -- empty if it is about no one game
    sealed BYTEA NOT NULL,
    made_at BIGINT NOT NULL,
    PRIMARY KEY (player_id, kind, mark)
);
