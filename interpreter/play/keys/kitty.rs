//! The kitty keyboard protocol, in which a terminal says when each key goes down and comes up.
//!
//! A key is `ESC [ code:shifted:base ; modifiers:event ; text u`, and any part but the code may be
//! left out. A key that has an older sequence keeps its first number and its last character.

use super::Input;

/// A terminal that has the protocol answers this, and any other ignores it.
pub const QUESTION: &str = "\x1b[?u";
/// Asks for every key in this form with all its parts, and for changes of focus.
pub const START: &str = "\x1b[>31u\x1b[?1004h";
pub const STOP: &str = "\x1b[?1004l\x1b[<u";

const SHIFT: u32 = 1;
const CTRL: u32 = 4;
const RELEASE: u32 = 3;
/// Keys that type nothing have codes in Unicode's private area.
const PRIVATE: std::ops::RangeInclusive<u32> = 57344..=63743;
const KEYPAD_ZERO: u32 = 57399;
#[rustfmt::skip]
const KEYPAD: [&str; 28] = [
    "0", "1", "2", "3", "4", "5", "6", "7", "8", "9", ".", "/", "*", "-", "+", "\r", "=", ",",
    "LEFT", "RIGHT", "UP", "DOWN", "PAGEUP", "PAGEDOWN", "HOME", "END", "INSERT", "DELETE",
];

/// `name` is that of the key, if an older sequence gives it.
pub fn input(parameters: &str, name: Option<&str>) -> Input {
    let field = |at: usize| parameters.split(';').nth(at).unwrap_or_default().split(':');
    let number = |at: usize, part: usize| field(at).nth(part)?.parse::<u32>().ok();
    let character = |code: u32| char::from_u32(code).map(String::from).unwrap_or_default();
    let key = match (name, number(0, 0).unwrap_or(0)) {
        (Some(name), _) => name.into(),
        (_, 127) => "\x08".into(),
        (_, code @ KEYPAD_ZERO..57427) => KEYPAD[(code - KEYPAD_ZERO) as usize].into(),
        (_, code) if code == 0 || PRIVATE.contains(&code) => String::new(),
        (_, code) => character(code),
    };
    if number(1, 1) == Some(RELEASE) {
        return Input::Up(key);
    }
    let modifiers = number(1, 0).unwrap_or(1).saturating_sub(1);
    let text: String = field(2)
        .filter_map(|code| code.parse().ok().map(character))
        .collect();
    // On a keyboard with other letters, the base is the Latin one in the key's place.
    let letters = [number(0, 0), number(0, 2)].into_iter().flatten();
    let letter = letters.into_iter().find(|code| (97..=122).contains(code));
    let typed = match (letter, number(0, 1)) {
        _ if !text.is_empty() => text,
        (Some(letter), _) if modifiers & CTRL != 0 => character(letter % 32),
        (_, Some(shifted)) if modifiers & SHIFT != 0 => character(shifted),
        _ => key.clone(),
    };
    Input::Down { key, typed }
}
