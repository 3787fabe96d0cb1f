//! The programs that are built in.

use language::diagnostic::excerpt;

pub struct Game {
    pub name: &'static str,
    pub description: &'static str,
    pub source: &'static str,
    /// The text that recordings in format 1 were made with, if it has changed since.
    pub released: Option<&'static str>,
}

pub static GAMES: &[Game] = &[
    Game {
        name: "wumpus",
        description: "Hunt the Wumpus, to Gregory Yob's 1973 rules",
        source: include_str!("../../programs/wumpus.bas"),
        released: None,
    },
    Game {
        name: "wumpus-lite",
        description: "Hunt the Wumpus for beginners",
        source: include_str!("../../programs/wumpus-lite.bas"),
        released: Some(include_str!("released/wumpus-lite.bas")),
    },
    Game {
        name: "robots",
        description: "Lure the robots into each other (full screen)",
        source: include_str!("../../programs/robots.bas"),
        released: Some(include_str!("released/robots.bas")),
    },
    Game {
        name: "snake",
        description: "Eat, grow, and miss your tail (full screen)",
        source: include_str!("../../programs/snake.bas"),
        released: Some(include_str!("released/snake.bas")),
    },
    Game {
        name: "blocks",
        description: "Fit falling pieces into full rows (full screen)",
        source: include_str!("../../programs/blocks.bas"),
        released: None,
    },
    Game {
        name: "invaders",
        description: "Shoot the fleet before it lands (full screen)",
        source: include_str!("../../programs/invaders.bas"),
        released: None,
    },
];

/// What INCLUDE finds when the user has no listing of the name: its name and its bytes.
pub fn library(wanted: &str) -> Result<(String, Vec<u8>), String> {
    match wanted {
        "champion.bas" => Ok((
            wanted.into(),
            include_bytes!("../../programs/library/champion.bas").into(),
        )),
        _ => Err(format!(
            "there is no {} in the folder of this listing",
            excerpt(wanted)
        )),
    }
}

pub fn named(name: &str) -> Option<&'static Game> {
    GAMES.iter().find(|game| game.name == name)
}

/// The game that a listing is a copy of, as it is now or as it was released.
pub fn with_text(text: &str) -> Option<&'static Game> {
    let is_copy = |source: &str| source.lines().eq(text.lines());
    GAMES
        .iter()
        .find(|game| is_copy(game.source) || game.released.is_some_and(is_copy))
}
