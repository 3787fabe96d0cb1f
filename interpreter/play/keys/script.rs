//! A test script: which keys go down and up on which frames, and where to print the screen.
//!
//! A frame ends whenever the program waits. A frame's keys change as it begins, and its screen is
//! printed as it ends.

use std::collections::VecDeque;

use language::diagnostic::excerpt;
use language::dialects::rules::SCREEN_SIZE;
use vm::event::{Answer, Effect, Request};
use vm::library::held::key_called;
use vm::screen::Screen;

use crate::files::{Files, Memory};
use crate::pipe::{POLLS_IN_FRAME, VirtualClock, key_down_answer};
use crate::recording::rows;
use crate::{Halt, World};

/// Over four hours, at 60 frames a second.
const LAST_FRAME: u32 = 1_000_000;

pub struct Script(VecDeque<(u32, Cue)>);

enum Cue {
    /// A key as KEYDOWN names it, and what it types.
    Down(String, String),
    Press(String, String),
    Up(String),
    Reply(String),
    Screen,
    End,
}

impl Script {
    /// A failure has its row.
    pub fn parse(text: &str) -> Result<Self, (usize, String)> {
        let (mut script, mut down) = (Self(VecDeque::new()), Vec::new());
        for (line, row) in rows(text).map(str::trim).zip(1..) {
            if !line.is_empty() && !line.starts_with(['#', '\'']) {
                script
                    .read_line(line, &mut down)
                    .map_err(|why| (row, why))?;
            }
        }
        if script.0.is_empty() {
            return Err((
                1,
                "the script is empty; a line is such as `30 down LEFT`".into(),
            ));
        }
        Ok(script)
    }

    fn read_line(&mut self, line: &str, down: &mut Vec<String>) -> Result<(), String> {
        let (number, rest) = first_word(line);
        let (verb, rest) = first_word(rest);
        let Ok(frame @ 1..=LAST_FRAME) = number.parse() else {
            let number = excerpt(number);
            return Err(format!(
                "a line begins with a frame from 1 to {LAST_FRAME}, not `{number}`"
            ));
        };
        match self.0.back() {
            Some((_, Cue::End)) => return Err("nothing can follow `end`".into()),
            Some(&(last, _)) if frame < last => {
                return Err(format!(
                    "frames must be in order, and {frame} is before {last}"
                ));
            }
            _ => {}
        }
        let verb = verb.to_lowercase();
        let words = rest.split_whitespace().take_while(|&word| word != "#");
        let mut add = |cue| self.0.push_back((frame, cue));
        match (&*verb, words.clone().count()) {
            ("screen", 0) => add(Cue::Screen),
            ("end", 0) => add(Cue::End),
            ("screen" | "end", _) => return Err(format!("`{verb}` takes nothing after it")),
            ("reply", _) => add(Cue::Reply(rest.into())),
            ("down" | "up" | "press", 0) => return Err(format!("`{verb}` needs a key")),
            ("down" | "up" | "press", _) => {
                for word in words {
                    let key = key_called(word)?;
                    let typed = if word.chars().count() == 1 {
                        word
                    } else {
                        &key
                    }
                    .to_string();
                    let was_down = down.contains(&key);
                    down.retain(|other| *other != key);
                    down.extend((verb == "down").then(|| key.clone()));
                    add(match &*verb {
                        "up" if !was_down => return Err(format!("{} is not down", excerpt(word))),
                        "up" => Cue::Up(key),
                        "down" => Cue::Down(key, typed),
                        _ => Cue::Press(key, typed),
                    });
                }
            }
            _ => {
                let verb = excerpt(&verb);
                return Err(format!(
                    "expected down, up, press, reply, screen or end, not `{verb}`"
                ));
            }
        }
        Ok(())
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}

/// A world that plays a script, with a virtual clock and files in memory.
pub struct ScriptPlayer<'a> {
    /// It only shows the output, and may stop the run.
    outer: &'a mut dyn World,
    script: Script,
    files: Files<Memory>,
    clock: VirtualClock,
    frame: u32,
    polls: usize,
    /// Each with whether it comes up at the end of the frame.
    down: Vec<(String, bool)>,
    /// What INKEY$ has yet to give, each with its frame.
    typed: VecDeque<(u32, String)>,
    replies: VecDeque<String>,
    prints_screen: bool,
    /// The script has run out, and has printed the last screen.
    is_over: bool,
}

impl<'a> ScriptPlayer<'a> {
    pub fn new(script: Script, outer: &'a mut dyn World) -> Self {
        let mut player = Self {
            outer,
            script,
            files: Files::default(),
            clock: VirtualClock::default(),
            frame: 0,
            polls: 0,
            down: Vec::new(),
            typed: VecDeque::new(),
            replies: VecDeque::new(),
            prints_screen: false,
            is_over: false,
        };
        player.begin_frame();
        player
    }

    fn begin_frame(&mut self) {
        (self.frame, self.polls, self.prints_screen) = (self.frame + 1, 0, false);
        self.down.retain(|&(_, is_brief)| !is_brief);
        while self
            .script
            .0
            .front()
            .is_some_and(|(frame, _)| *frame == self.frame)
            && let Some((_, cue)) = self.script.0.pop_front()
        {
            let is_brief = matches!(cue, Cue::Press(..));
            match cue {
                Cue::Down(key, typed) | Cue::Press(key, typed) => {
                    self.down.retain(|(other, _)| *other != key);
                    self.down.push((key, is_brief));
                    self.typed.push_back((self.frame, typed));
                }
                Cue::Up(key) => self.down.retain(|(other, _)| *other != key),
                Cue::Reply(reply) => self.replies.push_back(reply),
                Cue::Screen => self.prints_screen = true,
                Cue::End => {}
            }
        }
    }

    fn end_frame(&mut self, seconds: f64, screen: Option<&Screen>) -> Result<(), Halt> {
        self.is_over = self.script.0.is_empty();
        if self.prints_screen || self.is_over {
            self.print(&format!("frame {}", self.frame), screen)?;
        }
        if self.is_over {
            // It has seen all that it wanted to, which is no error.
            return Err(Halt::OutputClosed);
        }
        self.clock.sleep(seconds);
        self.begin_frame();
        Ok(())
    }

    fn print(&mut self, title: &str, screen: Option<&Screen>) -> Result<(), Halt> {
        screen.map_or(Ok(()), |screen| {
            self.write(&format!("--- {title} ---\n{}", screen.text()))
        })
    }

    fn count_poll(&mut self, screen: Option<&Screen>) -> Result<(), Halt> {
        self.polls += 1;
        if self.polls > POLLS_IN_FRAME {
            self.end_frame(1.0 / 60.0, screen)?;
        }
        Ok(())
    }

    fn key(&mut self, limit: Option<f64>, screen: Option<&Screen>) -> Result<Answer, Halt> {
        match limit {
            Some(0.0) => self.count_poll(screen)?,
            Some(seconds) if self.typed.is_empty() => {
                return self.end_frame(seconds, screen).map(|()| Answer::Nothing);
            }
            _ => {
                while self.typed.is_empty() {
                    self.end_frame(0.0, screen)?;
                }
            }
        }
        Ok(self
            .typed
            .pop_front()
            .map_or(Answer::Nothing, |(_, key)| Answer::Key(key)))
    }

    fn reply(&mut self, line_end: &str, screen: Option<&Screen>) -> Result<Answer, Halt> {
        while self.replies.is_empty() {
            self.end_frame(0.0, screen)?;
        }
        let reply = self.replies.pop_front().unwrap_or_default();
        if screen.is_none() {
            self.write(&format!("{reply}{line_end}"))?;
        }
        Ok(Answer::Line(reply))
    }
}

impl World for ScriptPlayer<'_> {
    fn write(&mut self, text: &str) -> Result<(), Halt> {
        self.outer.write(text)
    }

    fn warn(&mut self, line: &str) {
        self.outer.warn(line);
    }

    fn answer(&mut self, request: &Request, screen: Option<&Screen>) -> Result<Answer, Halt> {
        Ok(match request {
            Request::Line(_) | Request::Phrase => self.reply(request.line_end(), screen)?,
            Request::Key(limit) => self.key(*limit, screen)?,
            Request::KeyDown(wanted) => {
                self.count_poll(screen)?;
                key_down_answer(wanted, self.down.iter().map(|(key, _)| &key[..]))
            }
            Request::Clock => Answer::Clock(self.clock.read()),
            Request::Date | Request::LocalDate => Answer::Date(self.clock.read()),
            Request::Size => Answer::Size(SCREEN_SIZE.0, SCREEN_SIZE.1),
            Request::User => Answer::User("player".into(), 0),
            Request::File(action, name) => self.files.serve(action, name),
        })
    }

    fn perform(&mut self, effect: Effect, screen: Option<&Screen>) -> Result<(), Halt> {
        match effect {
            Effect::Sleep(seconds) | Effect::SleepUntilKey(seconds) => {
                self.end_frame(seconds, screen)?
            }
            Effect::DiscardKeys => self.typed.retain(|&(frame, _)| frame == self.frame),
            _ => {}
        }
        Ok(())
    }

    fn files(&mut self) -> Option<&mut Files> {
        Some(&mut self.files)
    }

    fn poll(&mut self, _: Option<&Screen>) -> Result<(), Halt> {
        self.outer.poll(None)
    }

    fn finish(&mut self, screen: Option<&Screen>) -> Result<(), Halt> {
        let screen = screen.filter(|_| !self.is_over);
        self.print(&format!("the end, in frame {}", self.frame), screen)
    }
}
