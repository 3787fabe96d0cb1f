//! The keys that are waiting or held, and the joystick as the arrow keys.

use language::dialects::machines::Make;

use crate::library::held::key_called;
use crate::real::Real;
use crate::state::Vm;
use crate::step::Step;

/// The top bit of the Apple's last key, until the strobe is touched.
const NEW_KEY: u8 = 128;
const LAST_KEY: u16 = 0xC000;

impl<N: Real> Vm<N> {
    /// A key that the program has seen and not taken.
    pub fn waiting_key(&mut self) -> Option<String> {
        let micro = self.devices.micro.as_mut()?;
        let latch = micro
            .memory
            .get_mut(&LAST_KEY)
            .filter(|_| micro.machine.make == Make::Apple);
        if let Some(latch) = latch.filter(|latch| **latch >= NEW_KEY) {
            *latch -= NEW_KEY;
            return Some(char::from(*latch).into());
        }
        micro.keys_waiting.pop_front().map(String::from)
    }

    /// The machine's code for a key that has a name, or another code on a terminal.
    pub fn machine_key(&self, key: String) -> String {
        let Some(micro) = &self.devices.micro else {
            return key;
        };
        let function_key = key
            .strip_prefix('F')
            .and_then(|number| number.parse::<u8>().ok());
        match (micro.machine.make, &*key, function_key) {
            (Make::Commodore, "\x08" | "DELETE", _) => "\x14".into(),
            (Make::Commodore, "HOME", _) => "\x13".into(),
            (Make::Commodore, _, Some(number @ 1..=8)) => {
                char::from(133 + (number - 1) / 2 + (number - 1) % 2 * 4).into()
            }
            _ if key.chars().count() > 1 => "\0".into(),
            (Make::Commodore, ..) => key.to_ascii_uppercase(),
            _ => key,
        }
    }

    pub(super) fn last_key(&mut self) -> Step<u8> {
        let latch = self.micro()?.memory.get(&LAST_KEY).copied().unwrap_or(0);
        if latch >= NEW_KEY {
            return Ok(latch);
        }
        let key = self.inkey(0.0)?.chars().next();
        let latch = key.map_or(latch, |key| key as u8 | NEW_KEY);
        self.micro()?.memory.insert(LAST_KEY, latch);
        Ok(latch)
    }

    pub(super) fn count_waiting_keys(&mut self) -> Step<u8> {
        if self.micro()?.keys_waiting.is_empty() {
            let key = self.inkey(0.0)?;
            self.micro()?.keys_waiting.extend(key.chars());
        }
        Ok(self.micro()?.keys_waiting.len() as u8)
    }

    /// The number in the keyboard's matrix of the key that is held.
    pub(super) fn held_key_number(&mut self) -> Step<Option<usize>> {
        let Some(held) = self.held_key("")? else {
            return Ok(None);
        };
        let keys = self.micro()?.machine.keys.split(' ');
        let find = |wanted: &str| {
            keys.clone()
                .position(|name| name != "_" && key_called(name).is_ok_and(|key| key == wanted))
        };
        // On a Commodore, these two are Shift with the other two.
        Ok(find(&held).or_else(|| match &*held {
            "UP" => find("DOWN"),
            "LEFT" => find("RIGHT"),
            _ => None,
        }))
    }

    /// A bit for each of up to eight keys, from the lowest, which is set if that key is held.
    pub(super) fn held_bits<'a>(&mut self, names: impl Iterator<Item = &'a str>) -> Step<u8> {
        // The instruction starts again after each answer, so the answers so far are kept.
        let asked = self.micro()?.keys_held.len();
        for name in names.take(8).skip(asked) {
            let key = key_called(name).ok().filter(|_| name != "_");
            let is_held = match key {
                Some(key) => self.held_key(&key)?.is_some(),
                None => false,
            };
            self.micro()?.keys_held.push(is_held);
        }
        let held = std::mem::take(&mut self.micro()?.keys_held);
        Ok(held
            .iter()
            .rev()
            .fold(0, |bits, &is_held| bits << 1 | u8::from(is_held)))
    }

    /// The TRS-80's keys that are held in the rows that have a bit in `rows`.
    pub(super) fn key_rows(&mut self, rows: usize) -> Step<u8> {
        if rows.is_power_of_two() {
            let keys = self.micro()?.machine.keys.split(' ');
            return self.held_bits(keys.skip(8 * rows.trailing_zeros() as usize));
        }
        let held = self
            .held_key_number()?
            .filter(|number| rows >> (number / 8) & 1 == 1);
        Ok(held.map_or(0, |number| 1 << (number % 8)))
    }

    /// PDL. The first paddle is the joystick's left and right, and the second its up and down.
    pub fn paddle(&mut self, number: usize) -> Step<u8> {
        let keys = if number.is_multiple_of(2) {
            "LEFT RIGHT"
        } else {
            "UP DOWN"
        };
        Ok([127, 0, 255, 127][usize::from(self.held_bits(keys.split(' '))?)])
    }
}
