//! KEYDOWN, and the names of the keys that can be held.

use language::diagnostic::{Cause, excerpt};

use crate::compile::code::Operand;
use crate::event::{Answer, Request};
use crate::real::Real;
use crate::state::Vm;
use crate::step::{Step, fault, unexpected};

const NAMES: &str = "UP DOWN LEFT RIGHT HOME END PAGEUP PAGEDOWN INSERT DELETE \
                     F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12";

/// The key that is written so, in either case, as INKEY$ gives it with no Shift.
pub fn key_called(written: &str) -> Result<String, String> {
    let name = written.to_uppercase();
    Ok(match &*name {
        _ if written.chars().count() == 1 => written.to_lowercase(),
        "SPACE" => " ".into(),
        "ENTER" => "\r".into(),
        "ESCAPE" => "\x1b".into(),
        "TAB" => "\t".into(),
        "BACKSPACE" => "\x08".into(),
        _ if NAMES.split(' ').any(|known| known == name) => name,
        _ => {
            return Err(format!(
                "there is no key \"{}\"; give one character, or a name such as LEFT, SPACE or ENTER",
                excerpt(written)
            ));
        }
    })
}

impl<N: Real> Vm<N> {
    pub fn key_down(&mut self, name: Operand) -> Step<f64> {
        let key = key_called(&self.string(name)).or_else(|why| fault(Cause::Argument, why))?;
        self.open_screen()?;
        self.held_key(&key).map(|held| self.truth(held.is_some()))
    }

    /// `key` is as [`key_called`] gives it, or "" for whichever is held.
    pub fn held_key(&mut self, key: &str) -> Step<Option<String>> {
        match self.ask(|_| Request::KeyDown(key.into()))? {
            Answer::Key(key) => Ok(Some(key)),
            Answer::Nothing => Ok(None),
            _ => unexpected(),
        }
    }
}
