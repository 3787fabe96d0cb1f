//! A reply that is being typed, with cursor keys and history.

use language::diagnostic::is_unprintable;
use language::limits;

#[derive(Default)]
pub struct Line {
    pub text: String,
    /// An offset in the text.
    pub cursor: usize,
    /// How far back in the history the text is from.
    age: usize,
    /// What had been typed before the history was looked at.
    newest: String,
}

impl Line {
    /// Takes a key as INKEY$ names it. The latest of `history` is its last.
    pub fn press(&mut self, key: &str, history: &[String]) {
        let (before, after) = self.text.split_at(self.cursor);
        let previous = before.char_indices().next_back().map_or(0, |(at, _)| at);
        let next = self.cursor + after.chars().next().map_or(0, char::len_utf8);
        let word = before.trim_end().trim_end_matches(|c| c != ' ').len();
        // Ctrl and a letter do what they do in a shell.
        let erased = match key {
            "LEFT" | "\x02" => previous..previous,
            "RIGHT" | "\x06" => next..next,
            "HOME" | "\x01" => 0..0,
            "END" | "\x05" => self.text.len()..self.text.len(),
            "\x08" => previous..self.cursor,
            "DELETE" | "\x04" => self.cursor..next,
            "\x0b" => self.cursor..self.text.len(),
            "\x15" => 0..self.cursor,
            "\x17" => word..self.cursor,
            "UP" | "\x10" => return self.recall((self.age + 1).min(history.len()), history),
            "DOWN" | "\x0e" => return self.recall(self.age.saturating_sub(1), history),
            _ => return self.insert(key),
        };
        self.cursor = erased.start;
        self.text.replace_range(erased, "");
    }

    fn insert(&mut self, key: &str) {
        let is_character = key.chars().count() == 1 && !key.contains(is_unprintable);
        if is_character && self.text.len() < limits::REPLY_BYTES {
            self.text.insert_str(self.cursor, key);
            self.cursor += key.len();
        }
    }

    fn recall(&mut self, age: usize, history: &[String]) {
        if self.age == 0 {
            self.newest.clone_from(&self.text);
        }
        self.age = age;
        self.text
            .clone_from(history.get(history.len() - age).unwrap_or(&self.newest));
        self.cursor = self.text.len();
    }
}
