//! Lines and keys from standard input, in waits that a signal or a deadline can end.
//!
//! A wait fails with `TimedOut` at its deadline, and with `WouldBlock` when a signal is waiting.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};
use std::time::{Duration, Instant};

use play::keys::{KeySource, read_key};
use play::pipe::read_line;

use super::signals::SIGNALS;
use super::system;

/// How long the rest of a key's bytes may take over a slow line. Escape alone is this much late.
const REST_OF_KEY: Duration = Duration::from_millis(100);

pub struct Keyboard {
    bytes: BufReader<Stdin>,
    /// What the line editor read beyond the line that was wanted, as when many are pasted.
    ahead: VecDeque<char>,
}

struct Stdin {
    deadline: Option<Instant>,
}

impl Keyboard {
    pub fn new() -> Self {
        Self {
            bytes: BufReader::new(Stdin { deadline: None }),
            ahead: VecDeque::new(),
        }
    }

    /// The next line, or `None` at the end of the input.
    pub fn line(&mut self, deadline: Option<Instant>) -> io::Result<Option<String>> {
        self.bytes.get_mut().deadline = deadline;
        read_line(&mut self.bytes)
    }

    /// The next key in a pipe, or `None` at its end.
    pub fn piped_key(&mut self) -> io::Result<Option<String>> {
        self.bytes.get_mut().deadline = None;
        read_key(&mut self.bytes)
    }

    /// The next key at a terminal in raw mode, or `None` if the terminal has gone.
    pub fn typed_key(&mut self, deadline: Option<Instant>) -> io::Result<Option<String>> {
        match (self.ahead.pop_front(), system::KEY_EVENTS) {
            (Some('\n'), _) => Ok(Some("\r".into())),
            (Some(character), _) => Ok(Some(character.into())),
            (None, Some(next_event)) => wait(deadline, next_event).map(Some),
            (None, None) => {
                self.bytes.get_mut().deadline = deadline;
                read_key(&mut self.bytes)
            }
        }
    }

    /// Keeps a line for whatever reads next: the prompt, INPUT or INKEY$.
    pub fn keep_ahead(&mut self, line: &str) {
        self.ahead.extend(line.chars().chain(['\n']));
    }

    pub fn line_ahead(&mut self) -> Option<String> {
        let end = self.ahead.iter().position(|&c| c == '\n')?;
        Some(self.ahead.drain(..=end).take(end).collect())
    }

    /// The line editor cannot see bytes that have been read already. This keeps the whole lines
    /// among them, and drops the rest, which are keys that a game left.
    pub fn hand_over(&mut self) {
        let mut unread = self.bytes.buffer();
        let (length, mut line) = (unread.len(), String::new());
        let mut lines = Vec::new();
        while let Ok(Some(key)) = read_key(&mut unread) {
            match *key.chars().collect::<Vec<char>>() {
                ['\r'] => lines.push(std::mem::take(&mut line)),
                [character] if !character.is_control() => line.push(character),
                _ => {}
            }
        }
        self.bytes.consume(length);
        lines.iter().for_each(|line| self.keep_ahead(line));
    }

    /// Drops all that has been typed and not yet used.
    pub fn discard(&mut self) {
        self.ahead.clear();
        self.bytes.consume(self.bytes.buffer().len());
        system::discard_input();
    }
}

impl Read for Stdin {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        wait(self.deadline, |pause| system::read_input(buffer, pause))
    }
}

impl KeySource for Stdin {
    fn expect_rest_of_key(&mut self) {
        self.deadline = Some(Instant::now() + REST_OF_KEY);
    }
}

/// Returns whether it slept to the deadline, rather than being woken by a signal.
pub fn sleep_until(deadline: Option<Instant>) -> bool {
    let woken = wait(deadline, |pause| {
        system::sleep(pause);
        Ok(None::<()>)
    });
    woken.is_err_and(|error| error.kind() == io::ErrorKind::TimedOut)
}

/// `None` for a time too far off to matter.
pub fn deadline_in(seconds: f64) -> Option<Instant> {
    Instant::now().checked_add(Duration::try_from_secs_f64(seconds.max(0.0)).ok()?)
}

/// Gives `attempt` a little time after another, until it gets something.
fn wait<T>(
    deadline: Option<Instant>,
    mut attempt: impl FnMut(Duration) -> io::Result<Option<T>>,
) -> io::Result<T> {
    while !SIGNALS.any_waiting() {
        let left = deadline.map_or(Duration::MAX, |deadline| deadline - Instant::now());
        if let Some(result) = attempt(left.min(system::LONGEST_WAIT))? {
            return Ok(result);
        }
        if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Err(io::ErrorKind::TimedOut.into());
        }
    }
    Err(io::ErrorKind::WouldBlock.into())
}
