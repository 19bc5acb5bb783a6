-- Each seat's wait and bank, as JSON. Where it is null they follow from the record and the pauses.
ALTER TABLE games ADD COLUMN clocks TEXT;
-- Pauses that ended before this cannot move a deadline. Null stands for created_at.
ALTER TABLE games ADD COLUMN waiting_since BIGINT;

ALTER TABLE games ADD COLUMN in_event BIGINT NOT NULL DEFAULT 0;
UPDATE games SET in_event = 1
WHERE id IN (SELECT s.game_id FROM series s JOIN events e ON e.id = s.series_id);

-- Player 0 has the server's outages, and player -1 the times when its mailbox went unread.
CREATE INDEX pauses_by_end ON pauses (player_id, ends_at);

-- A letter that tells a seat of a wait names that wait. The seat's clock starts when it leaves.
ALTER TABLE outbox ADD COLUMN game_id TEXT;
ALTER TABLE outbox ADD COLUMN seat BIGINT;
ALTER TABLE outbox ADD COLUMN awaited_since BIGINT;
CREATE INDEX outbox_by_game ON outbox (game_id) WHERE game_id IS NOT NULL;

-- Whose command queued a letter, and so may have to pay for it from their budget.
ALTER TABLE outbox ADD COLUMN caused_by BIGINT;

-- Letters about a wait that did not leave at once: the start of the wait, and of the clock.
CREATE TABLE late_notices (
    game_id TEXT NOT NULL,
    seat BIGINT NOT NULL,
    awaited_since BIGINT NOT NULL,
    told_at BIGINT NOT NULL,
    PRIMARY KEY (game_id, seat, awaited_since)
);

-- Who invited a seat's player, until they answer.
ALTER TABLE seats ADD COLUMN invited_by BIGINT;

-- A seat has answered if the record has its join line, which is the only kind with a handle.
CREATE TABLE joined_seats AS
SELECT s.game_id, s.seat, s.player_id
FROM seats s JOIN (
    SELECT id AS game_id, tail AS lines FROM games WHERE status = 'inviting'
    UNION ALL
    SELECT p.game_id, p.lines FROM games g JOIN record_parts p ON p.game_id = g.id WHERE g.status = 'inviting'
) r ON r.game_id = s.game_id
WHERE r.lines LIKE '%"seat":"'
    || CASE s.seat WHEN 0 THEN 'white' WHEN 1 THEN 'black' ELSE CAST(s.seat - 1 AS TEXT) END
    || '","handle":%';
CREATE INDEX joined_seats_by_game ON joined_seats (game_id, seat);
UPDATE seats SET invited_by = (SELECT MIN(j.player_id) FROM joined_seats j WHERE j.game_id = seats.game_id)
WHERE game_id IN (SELECT game_id FROM joined_seats)
    AND NOT EXISTS (SELECT 1 FROM joined_seats j WHERE j.game_id = seats.game_id AND j.seat = seats.seat);
DROP TABLE joined_seats;

-- Version 0.1 marked no letter. A seat's one notice has the id GAME/SEAT.
UPDATE outbox SET
    game_id = substr(id, 1, 13),
    seat = CASE substr(id, 15) WHEN 'white' THEN 0 WHEN 'black' THEN 1 ELSE CAST(substr(id, 15) AS BIGINT) + 1 END,
    awaited_since = queued_at
WHERE id LIKE '_____________/%' AND id NOT LIKE '%/%/%';
