//! A real terminal: taking it over for keys and for the screen, and always giving it back.

mod reply;

use std::io;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crossterm::cursor::{MoveTo, Show};
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType, DisableLineWrap, EnableLineWrap};
use crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{execute, queue};
use language::dialects::rules::SCREEN_SIZE;
use language::limits;
use play::Halt;
use play::keys::kitty;
use play::pipe::key_down_answer;
use vm::event::{Answer, Effect};
use vm::screen::{Pen, Screen};

use super::keyboard::{Keyboard, deadline_in, sleep_until, stop_telling_releases, tells_releases};
use super::output::{is_dumb, say, send};
use super::painter::{self, Painter};
use super::signals::SIGNALS;
use super::system;

/// How long a program may work before its unfinished screen is shown.
const LONGEST_UNPAINTED: Duration = Duration::from_millis(50);

/// Static, so that a panic can undo them.
static IS_RAW: AtomicBool = AtomicBool::new(false);
static IS_ON_SCREEN: AtomicBool = AtomicBool::new(false);

pub struct Terminal {
    /// `None` when what the terminal shows is not known.
    painter: Option<Painter>,
    painted_at: Instant,
    /// The size that the program was last told.
    size: (usize, usize),
    /// The size of the screen, in a dialect whose machine fixes it.
    machine_size: Option<(usize, usize)>,
    /// When a wait for a key that a resize cut short is to end.
    resumed_wait: Option<Option<Instant>>,
    is_coloured: bool,
    /// The program uses KEYDOWN, and the terminal has been asked whether it can tell releases.
    follows_held_keys: bool,
    /// A dumb terminal gets each new screen as plain lines. This is the last that it got.
    printed: Option<String>,
}

/// Rows and columns.
pub fn size() -> (usize, usize) {
    let side = |length: u16| usize::from(length).min(limits::SCREEN_SIDE);
    match system::terminal_size() {
        Ok((columns @ 1.., rows @ 1..)) => (side(rows), side(columns)),
        _ => SCREEN_SIZE,
    }
}

pub fn is_on_screen() -> bool {
    IS_ON_SCREEN.load(Relaxed)
}

pub fn is_raw() -> bool {
    IS_RAW.load(Relaxed)
}

/// Keys come one by one and are not echoed.
fn take_keys() -> io::Result<()> {
    static RESTORE_ON_PANIC: Once = Once::new();
    RESTORE_ON_PANIC.call_once(|| {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
        }));
    });
    if IS_RAW.swap(true, Relaxed) {
        return Ok(());
    }
    SIGNALS.guard_terminal(true);
    terminal::enable_raw_mode()?;
    system::soften_raw_mode()
}

fn restore() {
    stop_telling_releases();
    if IS_ON_SCREEN.swap(false, Relaxed) {
        let pen = painter::pen_codes(Pen::default());
        _ = execute!(
            io::stdout(),
            Print(pen),
            EnableLineWrap,
            LeaveAlternateScreen,
            Show
        );
    }
    if IS_RAW.swap(false, Relaxed) {
        _ = terminal::disable_raw_mode();
        SIGNALS.guard_terminal(false);
    }
}

/// A terminal that cannot be read or written has been closed.
fn gone(_: io::Error) -> Halt {
    Halt::InputEnded
}

impl Terminal {
    pub fn new(machine_size: Option<(usize, usize)>) -> Self {
        Self {
            machine_size,
            painter: None,
            painted_at: Instant::now(),
            size: size(),
            resumed_wait: None,
            is_coloured: false,
            follows_held_keys: false,
            printed: is_dumb().then(String::new),
        }
    }

    /// Whether a reply is put together from keys. A dumb terminal does it better by itself.
    pub fn edits_replies(&self) -> bool {
        self.printed.is_none() || is_raw() || system::KEY_EVENTS.is_some()
    }

    fn paint(&mut self, screen: Option<&Screen>) -> Result<(), Halt> {
        let Some(screen) = screen else { return Ok(()) };
        take_keys().map_err(gone)?;
        self.painted_at = Instant::now();
        if let Some(printed) = &mut self.printed {
            let text = screen.text();
            if *printed != text {
                send(&text).map_err(gone)?;
                *printed = text;
            }
            return Ok(());
        }
        let mut out = String::new();
        if !IS_ON_SCREEN.swap(true, Relaxed) {
            // Each of a terminal's two screens has its own keyboard mode.
            stop_telling_releases();
            self.follows_held_keys = false;
            queue!(io::stdout(), EnterAlternateScreen, DisableLineWrap).map_err(gone)?;
            self.painter = None;
        }
        let size = size();
        self.painter.take_if(|painter| painter.size() != size);
        let painter = self.painter.get_or_insert_with(|| {
            let (painter, blank) = Painter::new(size);
            out.push_str(&blank);
            painter
        });
        if self.machine_size.is_some() {
            painter.follow_cursor(screen);
        }
        out.push_str(&painter.paint(screen));
        send(&out).map_err(gone)
    }

    /// Deals with signals, and shows the screen of a program that is long in waiting.
    pub fn poll(&mut self, keyboard: &mut Keyboard, screen: Option<&Screen>) -> Result<(), Halt> {
        if tells_releases() {
            // Ctrl-C is among the keys.
            keyboard.take_in(Some(Instant::now()));
        }
        if SIGNALS.should_stop() {
            return Err(Halt::Interrupted);
        }
        if is_raw() && SIGNALS.take_suspend() {
            restore();
            SIGNALS.suspend_now();
            self.follows_held_keys = false;
            take_keys().map_err(gone)?;
        }
        if SIGNALS.take_redraw() {
            self.painter = None;
            self.paint(screen)?;
        } else if self.printed.is_none() && self.painted_at.elapsed() > LONGEST_UNPAINTED {
            self.paint(screen)?;
        }
        Ok(())
    }

    pub fn tell_size(&mut self) -> Answer {
        self.size = size();
        Answer::Size(self.size.0, self.size.1)
    }

    pub fn key(
        &mut self,
        keyboard: &mut Keyboard,
        limit: Option<f64>,
        screen: Option<&Screen>,
    ) -> Result<Answer, Halt> {
        // A loop that polls need not take a whole processor.
        const SHORTEST_WAIT: f64 = 0.001;
        let fresh = || limit.and_then(|seconds| deadline_in(seconds.max(SHORTEST_WAIT)));
        let deadline = self.resumed_wait.take().unwrap_or_else(fresh);
        loop {
            if screen.is_some() && self.size != size() {
                self.resumed_wait = Some(deadline);
                return Ok(self.tell_size());
            }
            if let Some(answer) = self.try_key(keyboard, deadline, screen)? {
                return Ok(answer);
            }
        }
    }

    /// Gives `None` when something other than a key or the deadline ended the wait.
    fn try_key(
        &mut self,
        keyboard: &mut Keyboard,
        deadline: Option<Instant>,
        screen: Option<&Screen>,
    ) -> Result<Option<Answer>, Halt> {
        const CTRL_L: &str = "\x0c";
        take_keys().map_err(gone)?;
        self.paint(screen)?;
        let key = keyboard.typed_key(deadline);
        self.painted_at = Instant::now();
        match key {
            Ok(Some(key)) if key.is_empty() => Ok(None),
            Ok(Some(key)) => {
                if key == CTRL_L {
                    self.painter = None;
                }
                Ok(Some(Answer::Key(key)))
            }
            Err(error) if error.kind() == io::ErrorKind::TimedOut => Ok(Some(Answer::Nothing)),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                self.poll(keyboard, screen).map(|()| None)
            }
            Ok(None) | Err(_) => Err(Halt::InputEnded),
        }
    }

    pub fn key_down(
        &mut self,
        keyboard: &mut Keyboard,
        key: &str,
        screen: Option<&Screen>,
    ) -> Result<Answer, Halt> {
        take_keys().map_err(gone)?;
        if !is_on_screen() {
            self.paint(screen)?;
        }
        if !std::mem::replace(&mut self.follows_held_keys, true) {
            keyboard.start_holding();
            if self.printed.is_none() && system::KEY_EVENTS.is_none() {
                send(kitty::QUESTION).map_err(gone)?;
            }
        }
        self.sleep_until(keyboard, Some(Instant::now()))?;
        Ok(key_down_answer(key, keyboard.keys_down()))
    }

    /// Returns whether it slept to the deadline. Held keys are followed meanwhile, to time them.
    fn sleep_until(
        &mut self,
        keyboard: &mut Keyboard,
        deadline: Option<Instant>,
    ) -> Result<bool, Halt> {
        if !self.follows_held_keys {
            return Ok(sleep_until(deadline));
        }
        let cause = keyboard.take_in(deadline);
        match cause.kind() {
            io::ErrorKind::TimedOut => Ok(true),
            io::ErrorKind::WouldBlock => Ok(false),
            _ => Err(gone(cause)),
        }
    }

    pub fn perform(
        &mut self,
        keyboard: &mut Keyboard,
        effect: Effect,
        screen: Option<&Screen>,
    ) -> Result<(), Halt> {
        match effect {
            Effect::Sleep(seconds) => {
                let deadline = deadline_in(seconds);
                self.paint(screen)?;
                while !self.sleep_until(keyboard, deadline)? {
                    self.poll(keyboard, screen)?;
                }
                self.painted_at = Instant::now();
            }
            Effect::SleepUntilKey(seconds) => {
                let deadline = deadline_in(seconds).filter(|_| seconds > 0.0);
                // The key that ended the last SLEEP must not end this one.
                keyboard.drop_unread();
                loop {
                    match self.try_key(keyboard, deadline, screen)? {
                        Some(Answer::Key(key)) => break keyboard.put_back(key),
                        Some(_) => break,
                        None => {}
                    }
                }
            }
            Effect::DiscardKeys if is_raw() => keyboard.discard_keys(),
            Effect::DiscardKeys => keyboard.discard(),
            Effect::Bell => send("\x07").map_err(gone)?,
            Effect::Clear | Effect::Pen(_) if self.printed.is_some() => {}
            Effect::Clear => {
                send(format!("{}{}", Clear(ClearType::All), MoveTo(0, 0))).map_err(gone)?
            }
            Effect::Pen(pen) => {
                self.is_coloured = true;
                send(painter::pen_codes(pen)).map_err(gone)?;
            }
        }
        Ok(())
    }

    /// Gives the terminal back, and leaves the last screen on it as text.
    pub fn finish(&mut self, keyboard: &mut Keyboard, screen: Option<&Screen>) -> Result<(), Halt> {
        if self.follows_held_keys {
            // Repeats, releases and the terminal's answer would be litter in the shell.
            stop_telling_releases();
            keyboard.take_in(deadline_in(0.03));
            keyboard.discard();
        }
        restore();
        let mut out = screen.map(painter::as_lines).unwrap_or_default();
        if self.printed.as_ref() == Some(&out) {
            out.clear();
        }
        if self.is_coloured {
            out.push_str(&painter::pen_codes(Pen::default()));
        }
        send(&out).map_err(gone)?;
        if let (Some((rows, columns)), Some(_)) = (self.machine_size, &self.painter)
            && (rows > size().0 || columns > size().1)
        {
            say(&format!(
                "note: this machine's screen has {rows} rows of {columns} columns; a window of that size shows all of it"
            ));
        }
        Ok(())
    }
}
