//! What a listing finds around it during a play: a clock, a user, and an empty data folder.

use language::dialects::rules::SCREEN_SIZE;
use play::files::{Files, Memory};
use play::pipe::VirtualClock;
use vm::event::{Answer, Request};

/// The name and id of the user. The port is told the same.
pub const USER: (&str, u32) = ("player", 0);

#[derive(Default)]
pub struct Outside {
    pub clock: VirtualClock,
    pub files: Files<Memory>,
}

impl Outside {
    /// `None` for what only the player can answer.
    pub fn answer(&mut self, request: &Request) -> Option<Answer> {
        Some(match request {
            Request::Line(_) | Request::Phrase | Request::Key(_) => return None,
            Request::KeyDown(_) => Answer::Nothing,
            Request::Clock => Answer::Clock(self.clock.read()),
            Request::Date | Request::LocalDate => Answer::Date(self.clock.read()),
            Request::Size => Answer::Size(SCREEN_SIZE.0, SCREEN_SIZE.1),
            Request::User => Answer::User(USER.0.into(), USER.1),
            Request::File(action, name) => self.files.serve(action, name),
        })
    }
}
