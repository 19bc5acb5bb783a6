ALTER TABLE players ADD COLUMN has_zone BIGINT NOT NULL DEFAULT 0; -- 1 once a zone has been given
UPDATE players SET has_zone = 1 WHERE zone <> 'UTC';
ALTER TABLE players ADD COLUMN holds_secrets BIGINT NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN signed_out_at BIGINT NOT NULL DEFAULT 0; -- links mailed until then are void
ALTER TABLE players ADD COLUMN joined_into BIGINT; -- the player that this one has become part of
CREATE INDEX players_by_successor ON players (joined_into) WHERE joined_into IS NOT NULL;

-- Until now only a browser knew that its player holds their own secrets. Their records show it, in a
-- `commit` line of their seat. The pattern has a `_` for each character of the slip's name (1 to 32)
-- and of the commitment (64), since a `%` could run on into another seat's line.
WITH RECURSIVE slip_names (pattern) AS (
    SELECT CAST('_' AS TEXT) UNION ALL SELECT pattern || '_' FROM slip_names WHERE LENGTH(pattern) < 32
), held_in (game_id, lines) AS MATERIALIZED (
    SELECT game_id, lines FROM record_parts WHERE lines LIKE '%"holder":"player"%'
    UNION ALL SELECT id, tail FROM games WHERE tail LIKE '%"holder":"player"%'
)
UPDATE players SET holds_secrets = 1
WHERE id IN (SELECT player_id FROM tokens WHERE kind = 'session') AND id IN (
    SELECT s.player_id FROM held_in h JOIN seats s ON s.game_id = h.game_id
    WHERE EXISTS (SELECT 1 FROM slip_names n WHERE h.lines LIKE
        '%"seat":"' || CASE s.seat WHEN 0 THEN 'white' WHEN 1 THEN 'black' ELSE CAST(s.seat - 1 AS TEXT) END
        || '","slip":"' || n.pattern || '","commitment":"'
        || '________________________________________________________________' || '","holder":"player"%')
);

-- A value that is derived from each recovery phrase of a player's, and tells nothing of it.
CREATE TABLE phrases (
    player_id BIGINT NOT NULL,
    fingerprint TEXT NOT NULL,
    added_at BIGINT NOT NULL,
    PRIMARY KEY (player_id, fingerprint)
);

-- Handles that are easily taken for each other, as `Handle::look` has it.
CREATE INDEX handles_by_look ON handles
    ((replace(replace(replace(replace(replace(handle, 'rn', 'm'), 'i', 'l'), '1', 'l'), '0', 'o'), '_', '-')));

DELETE FROM blocks WHERE blocked_id = 1;

-- When two players are joined, each running seat keeps the vacations that it had, so that no deadline
-- moves. Of its player's vacations, only those that start after that count for it.
ALTER TABLE seats ADD COLUMN vacations_after BIGINT NOT NULL DEFAULT 0;
CREATE TABLE seat_vacations (
    game_id TEXT NOT NULL,
    seat BIGINT NOT NULL,
    starts_at BIGINT NOT NULL,
    ends_at BIGINT NOT NULL,
    PRIMARY KEY (game_id, seat, starts_at)
);

-- Players whose latest vacation began because their mail stopped.
CREATE TABLE forced_vacations (
    player_id BIGINT NOT NULL PRIMARY KEY,
    chosen_until BIGINT -- the end of the vacation that they were on already
);
INSERT INTO forced_vacations
SELECT a.player_id, (SELECT s.chosen_until FROM stopped_addresses s WHERE s.player_id = a.player_id)
FROM (SELECT DISTINCT player_id FROM addresses WHERE delivery <> 'on') a
-- A forced vacation takes all that is left of the year's 45 days.
WHERE (SELECT SUM(p.ends_at - p.starts_at) FROM pauses p WHERE p.player_id = a.player_id) > 3887000000;
ALTER TABLE stopped_addresses DROP COLUMN stopped_at;
ALTER TABLE stopped_addresses DROP COLUMN chosen_until;
