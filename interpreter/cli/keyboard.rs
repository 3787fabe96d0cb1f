//! Lines and keys from standard input, in waits that a signal or a deadline can end.
//!
//! A wait fails with `TimedOut` at its deadline, and with `WouldBlock` when a signal is waiting.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use play::keys::{HeldKeys, Input, KeySource, kitty, read_input, read_key};
use play::pipe::read_line;

use super::output::send;
use super::signals::SIGNALS;
use super::system;

/// How long the rest of a key's bytes may take over a slow line. Escape alone is this much late.
const REST_OF_KEY: Duration = Duration::from_millis(100);

/// The terminal is using the kitty protocol. Static, so that a panic can undo it.
static TELLS_RELEASES: AtomicBool = AtomicBool::new(false);

pub fn tells_releases() -> bool {
    TELLS_RELEASES.load(Relaxed)
}

pub fn stop_telling_releases() {
    if TELLS_RELEASES.swap(false, Relaxed) {
        _ = send(kitty::STOP);
    }
}

pub struct Keyboard {
    bytes: BufReader<Stdin>,
    /// What the line editor read beyond the line that was wanted, as when many are pasted.
    ahead: VecDeque<char>,
    /// Keys that were taken in for KEYDOWN, and that INKEY$ has yet to give.
    unread: VecDeque<String>,
    held: HeldKeys,
    started: Instant,
    /// The replies that have been typed, oldest first.
    pub replies: Vec<String>,
}

struct Stdin {
    deadline: Option<Instant>,
}

impl Keyboard {
    pub fn new() -> Self {
        Self {
            bytes: BufReader::new(Stdin { deadline: None }),
            ahead: VecDeque::new(),
            unread: VecDeque::new(),
            held: HeldKeys::default(),
            started: Instant::now(),
            replies: Vec::new(),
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
        match self.ahead.pop_front() {
            Some('\n') => Ok(Some("\r".into())),
            Some(character) => Ok(Some(character.into())),
            None if self.unread.is_empty() => self.next_key(deadline),
            None => Ok(self.unread.pop_front()),
        }
    }

    fn next_key(&mut self, deadline: Option<Instant>) -> io::Result<Option<String>> {
        self.bytes.get_mut().deadline = deadline;
        let input = match system::KEY_EVENTS {
            Some(next_event) => Some(wait(deadline, next_event)?),
            None => read_input(&mut self.bytes)?,
        };
        let Some(input) = input else { return Ok(None) };
        self.held.note(&input, self.started.elapsed().as_secs_f64());
        // At once, so that no release is missed.
        if input == Input::CanTellReleases && !TELLS_RELEASES.swap(true, Relaxed) {
            _ = send(kitty::START);
        }
        // In the kitty protocol the terminal leaves Ctrl-C and Ctrl-Z to us.
        if matches!(&input, Input::Down { typed, .. } if SIGNALS.raise_for_key(typed)) {
            return Ok(Some(String::new()));
        }
        Ok(Some(input.typed()))
    }

    /// Reads keys until the deadline, and keeps them. It fails as any wait does.
    pub fn take_in(&mut self, deadline: Option<Instant>) -> io::Error {
        const MOST_UNREAD: usize = 256;
        loop {
            match self.next_key(deadline) {
                Ok(Some(key)) if key.is_empty() || self.unread.len() == MOST_UNREAD => {}
                Ok(Some(key)) => self.unread.push_back(key),
                Ok(None) => return io::ErrorKind::UnexpectedEof.into(),
                Err(error) => return error,
            }
        }
    }

    pub fn put_back(&mut self, key: String) {
        self.unread.push_front(key);
    }

    pub fn drop_unread(&mut self) {
        self.unread.clear();
    }

    pub fn keys_down(&mut self) -> Vec<&str> {
        self.held.down(self.started.elapsed().as_secs_f64())
    }

    /// Forgets what the terminal has said of releases. Windows always tells them.
    pub fn start_holding(&mut self) {
        self.held.start_again();
        if system::KEY_EVENTS.is_some() {
            self.held.note(&Input::CanTellReleases, 0.0);
        }
    }

    pub fn remember(&mut self, reply: &str) {
        if !reply.is_empty() && self.replies.last().is_none_or(|last| last != reply) {
            self.replies.push(reply.into());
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

    /// Drops what has been typed, but still notes which keys went down and up.
    pub fn discard_keys(&mut self) {
        self.take_in(Some(Instant::now()));
        self.ahead.clear();
        self.unread.clear();
    }

    /// Drops all that has been typed and not yet used.
    pub fn discard(&mut self) {
        self.ahead.clear();
        self.unread.clear();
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
