//! Replies from a stream of bytes, and the clock of a run with no terminal.

use std::io::{self, BufRead, Read};

use language::limits;
use vm::event::Answer;
use vm::library::held::key_called;

use super::world::Halt;

/// The next line without its end, or `None` at the end of the input.
pub fn read_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut line = Vec::new();
    input
        .take(limits::REPLY_BYTES as u64 + 2)
        .read_until(b'\n', &mut line)?;
    let text = String::from_utf8_lossy(&line);
    let reply = text
        .trim_start_matches('\u{feff}')
        .trim_end_matches(['\r', '\n']);
    if reply.len() > limits::REPLY_BYTES {
        let limit = limits::REPLY_BYTES >> 20;
        return Err(io::Error::other(format!(
            "the line is over the limit of {limit} MB"
        )));
    }
    Ok((!line.is_empty()).then(|| reply.into()))
}

/// Time that passes only when the program waits.
#[derive(Default)]
pub struct VirtualClock {
    /// Whole microseconds, so that ten tenths make exactly one second.
    now: u64,
    last_read: Option<u64>,
    input_ended: Option<u64>,
    /// The key from the input that is down until the program next sleeps.
    held: Option<HeldKey>,
}

struct HeldKey {
    key: String,
    /// INKEY$ has not given it.
    is_unread: bool,
    polls: usize,
}

/// A program that polls the keys this often with no wait between has had a frame all the same.
pub const POLLS_IN_FRAME: usize = 200;

const MICROSECONDS: f64 = 1e6;

impl VirtualClock {
    pub fn sleep(&mut self, seconds: f64) {
        self.held = None;
        self.pass(seconds);
    }

    fn pass(&mut self, seconds: f64) {
        self.now = self
            .now
            .saturating_add((seconds * MICROSECONDS).round() as u64);
    }

    pub fn read(&mut self) -> f64 {
        // A loop that watches the clock must see it move.
        if self.last_read == Some(self.now) {
            self.pass(0.001);
        }
        self.last_read = Some(self.now);
        self.now as f64 / MICROSECONDS
    }

    /// INKEY$, with `read` giving the next key in the input.
    pub fn key(
        &mut self,
        limit: Option<f64>,
        read: impl FnOnce() -> Result<Option<String>, Halt>,
    ) -> Result<Answer, Halt> {
        let key = match self.held.take().filter(|held| held.is_unread) {
            Some(held) => Some(held.key),
            None => read()?,
        };
        self.held = key.clone().map(|key| HeldKey {
            key,
            is_unread: false,
            polls: 0,
        });
        self.wait_for(key, limit)
    }

    /// KEYDOWN. Each key in the input is down for one frame.
    pub fn key_down(
        &mut self,
        wanted: &str,
        read: impl FnOnce() -> Result<Option<String>, Halt>,
    ) -> Result<Answer, Halt> {
        let held = match self.held.take().filter(|held| held.polls < POLLS_IN_FRAME) {
            Some(held) => held,
            None => match self.wait_for(read()?, Some(0.0))? {
                Answer::Key(key) => HeldKey {
                    key,
                    is_unread: true,
                    polls: 0,
                },
                _ => HeldKey {
                    key: String::new(),
                    is_unread: false,
                    polls: 0,
                },
            },
        };
        let held = self.held.insert(held);
        held.polls += 1;
        Ok(key_down_answer(wanted, key_called(&held.key).as_deref()))
    }

    /// Answers a wait of up to `limit` seconds, given the next key in the input.
    pub fn wait_for(&mut self, key: Option<String>, limit: Option<f64>) -> Result<Answer, Halt> {
        const POLL_SECONDS: f64 = 0.01;
        const PATIENCE_SECONDS: f64 = 60.0;
        if key.is_none() {
            let waited = self.now - *self.input_ended.get_or_insert(self.now);
            if limit.is_none() || waited as f64 >= PATIENCE_SECONDS * MICROSECONDS {
                return Err(Halt::InputEnded);
            }
        }
        self.pass(limit.map_or(0.0, |seconds| seconds.max(POLL_SECONDS)));
        Ok(key.map_or(Answer::Nothing, Answer::Key))
    }
}

/// `down` has the keys that are held, with the latest last.
pub fn key_down_answer<'a>(wanted: &str, down: impl IntoIterator<Item = &'a str>) -> Answer {
    let fits = |key: &&str| !key.is_empty() && (wanted.is_empty() || *key == wanted);
    let key = down.into_iter().filter(fits).last();
    key.map_or(Answer::Nothing, |key| Answer::Key(key.into()))
}
