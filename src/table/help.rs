//! The commands, explained for every door.

/// Groups of commands: a title, then each command as an example, with what it does.
pub const HELP: [(&str, &[(&str, &str)]); 4] = [
    (
        "Starting",
        &[
            (
                "new GAME bob@example.org",
                "invite someone by address or handle; NAME=VALUE options may follow",
            ),
            ("new GAME house", "play the house; with anyone in its place, post an open challenge"),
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
            ("resign, abort", "give up; call a game off before your first move"),
            ("show, games", "this game's position; all your running games"),
        ],
    ),
    (
        "With others",
        &[
            ("say TEXT", "chat; nothing else that you write is passed on"),
            ("mute, unmute", "hide or show this game's chat"),
            ("block HANDLE, unblock HANDLE", "refuse or allow someone's invitations and chat"),
            ("rematch", "play again, with colours swapped"),
        ],
    ),
    (
        "Settings",
        &[
            ("name HANDLE, zone Europe/London", "change your handle, or your time zone"),
            ("vacation 10d, vacation end", "stop your clocks for a while, or start them again"),
            ("custody own, custody moderator", "say who holds the secrets that you seal"),
            ("stop, resume", "end all mail to you, or start it again"),
        ],
    ),
];
