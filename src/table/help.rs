//! The commands, explained for every door.

/// Groups of commands: a title, then each command as an example, with what it does.
pub const HELP: [(&str, &[(&str, &str)]); 5] = [
    (
        "Starting",
        &[
            (
                "new GAME bob@example.org",
                "invite someone by address or handle; NAME=VALUE options may follow",
            ),
            ("new GAME house", "play the house; with anyone in its place, post an open challenge"),
            (
                "challenges, join TAG",
                "list the open challenges; take one, or an invite link's seat",
            ),
            ("event GAME alice bob carol", "organise a round robin"),
            ("accept, decline", "answer an invitation"),
            ("seal CHOICE, seal random", "make your secret choice, which is final"),
            ("rules GAME", "a game's rules, and how its moves are written"),
        ],
    ),
    (
        "Playing",
        &[
            ("a move, alone on its line", "play it; a move is final"),
            ("if THEIRS then YOURS", "save a conditional move; if none clears them all"),
            ("draw, claim", "offer or accept a draw; claim a draw, or a win on time"),
            ("resign, abort", "give up; call a game off, or leave a table, before your first move"),
            ("show, record, pgn", "this game's position; its record and audit; its moves as PGN"),
            (
                "games, games finished",
                "your running games, to move in by one reply; your last ones",
            ),
        ],
    ),
    (
        "With others",
        &[
            ("say TEXT", "chat"),
            ("send", "by mail, pass on the letter that our answer quotes"),
            (
                "letters on, letters off",
                "pass on your letters from now on, or only when you say so",
            ),
            ("mute, unmute", "hide or show this game's chat"),
            ("block HANDLE, unblock HANDLE", "refuse or allow someone's invitations and chat"),
            ("rematch", "play again, with colours swapped"),
        ],
    ),
    (
        "Settings",
        &[
            ("settings", "show them all"),
            ("name HANDLE, zone Europe/London", "change your handle, or your time zone"),
            (
                "vacation 10d, vacation until 20 May",
                "stop your clocks; vacation end starts them again",
            ),
            ("notation de", "use another language's piece letters by mail"),
            ("digest daily, digest off", "get your turns in one list a day, or one by one"),
            ("custody own, custody moderator", "say who holds the secrets that you seal"),
        ],
    ),
    (
        "Your account",
        &[
            ("address NEW, address remove OLD", "have mail go to another address; drop one"),
            (
                "stop, mail off, resume",
                "end all mail and take a vacation; end only the mail; undo either",
            ),
            (
                "login, api-token LABEL",
                "get a link for signing in to the site; get a token for a program",
            ),
            ("revoke NUMBER, revoke all", "revoke a token; sign out everywhere"),
            ("export, delete account HANDLE", "get all your data; leave for good"),
        ],
    ),
];
