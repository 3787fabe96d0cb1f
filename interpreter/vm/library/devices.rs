//! The parts of a machine that its driver sets up and looks at, and the library's own state.

use language::dialects::rules::Printing;
use language::limits;
use language::resolve::Program;
use language::resolve::needs::Needs;
use language::source::Span;

use super::micro::Micro;
use super::open_files::Files;
use super::pace::Pace;
use super::printer::Printer;
use super::random::{Random, Seed};
use super::screen::{Pen, Screen};
use super::sound::{Player, Sound};
use crate::event::{Answer, Change, Event};
use crate::step::Value;

#[derive(Clone, Debug)]
pub struct Settings {
    pub seed: Seed,
    /// If given, RND takes its numbers from here.
    pub scripted: Option<Vec<f64>>,
    pub keep_case: bool,
    /// Somebody is watching, at a terminal or in the page, so colour is worth a screen.
    pub has_player: bool,
    /// An old listing takes its machine's time, where its timing rests on that.
    pub keeps_pace: bool,
    /// STOP may be followed by CONT, so it leaves files open.
    pub can_continue: bool,
    /// Counted only in instrumented code.
    pub max_steps: Option<u64>,
    pub max_memory: usize,
    /// The program's name, and then its arguments.
    pub arguments: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: Seed::Given(0),
            scripted: None,
            keep_case: false,
            has_player: false,
            keeps_pace: false,
            can_continue: false,
            max_steps: None,
            max_memory: limits::MEMORY_BYTES,
            arguments: Vec::new(),
        }
    }
}

pub struct Devices {
    /// Holds what has been printed. The driver takes it after each event.
    pub printer: Printer,
    /// Holds what LPRINT has printed. The driver takes it too.
    pub line_printer: Printer,
    /// Once a screen program has begun to draw, its printing goes here instead.
    pub screen: Option<Screen>,
    /// The last SOUND or PLAY. A driver that can make it heard takes it after each event.
    pub sound: Option<Sound>,
    pub answer: Option<Answer>,
    pub random: Random,
    /// In instrumented code: report each statement and assignment.
    pub tracing: bool,
    /// In instrumented code: which statements have run.
    pub reached: Vec<bool>,
    /// In instrumented code: how many statements have run.
    pub steps: u64,
    /// In code that marks comparisons: those made since the driver last emptied this.
    pub comparisons: Vec<Comparison>,
    /// The budget used so far, which counts work on strings and arrays too.
    pub work: u64,
    pub needs: Needs,

    pub(crate) settings: Settings,
    /// The dialect's, as WIDTH and the size of the screen have changed it.
    pub(crate) printing: Printing,
    pub(crate) folds_replies: bool,
    /// TRON.
    pub(crate) prints_line_numbers: bool,
    pub(crate) pen: Pen,
    pub(crate) files: Files,
    pub(crate) collected: Collected,
    /// The values that an INPUT has yet to store, last first.
    pub(crate) replies: Vec<Value>,
    /// The line that CHAIN named, and whether it keeps all variables or none, if not those in COMMON.
    pub(crate) chaining: (Option<u32>, Option<bool>),
    pub(crate) library: Remembered,
    /// The home computer, in a dialect that has one.
    pub(crate) micro: Option<Box<Micro>>,
}

/// What one builtin leaves for another.
#[derive(Default)]
pub struct Remembered {
    /// ENTER's time limit and the time at which it began, until its reply has come.
    pub stopwatch: Option<(f64, f64)>,
    pub determinant: f64,
    pub input_count: usize,
    pub player: Player,
    /// When the last FRAME was due to end.
    pub frame_end: Option<f64>,
    /// What setting TI$ has added to the clock.
    pub clock_offset: f64,
    /// The keys that INPUT$ has so far.
    pub keys: String,
    pub pace: Pace,
    /// What a warning has already named as missing.
    pub missed: Vec<&'static str>,
    /// What PEEK and POKE reach. It is empty until one of them runs.
    pub bytes: Vec<u8>,
}

/// The replies so far to an INPUT that is still asking.
#[derive(Default)]
pub struct Collected {
    /// Those from `filled` on are left from before a redo. Microsoft's BASIC had set them.
    pub values: Vec<Value>,
    pub filled: usize,
    /// The next question is the one for the rest of a reply.
    pub asks_for_more: bool,
}

/// A comparison that instrumented code has made. `span` tells it from the others in the program.
pub struct Comparison {
    pub span: Span,
    pub left: Value,
    pub right: Value,
}

impl Devices {
    pub(crate) fn new(program: &Program, mut settings: Settings) -> Self {
        let (needs, display) = (Needs::of(program), program.rules.display);
        // On the PC's own screen, what is printed before the first LOCATE stays in view.
        let console = display
            .size
            .filter(|_| display.is_pc_console && needs.screen);
        Self {
            printer: Printer::default(),
            line_printer: Printer::default(),
            screen: console.map(super::pc::console),
            sound: None,
            answer: None,
            random: Random::new(settings.seed, settings.scripted.take(), &program.rules),
            tracing: false,
            reached: Vec::new(),
            steps: 0,
            comparisons: Vec::new(),
            work: 0,
            needs,
            printing: program.rules.printing,
            folds_replies: !settings.keep_case && program.folds_replies(),
            prints_line_numbers: false,
            settings,
            pen: Pen::default(),
            files: Files::default(),
            collected: Collected::default(),
            replies: Vec::new(),
            chaining: (None, None),
            library: Remembered::default(),
            micro: Micro::new(&program.rules),
        }
    }

    /// How many values the INPUT that is asking has been given so far.
    pub fn values_given(&self) -> usize {
        self.collected.filled
    }

    pub fn has_open_file(&self) -> bool {
        self.files.open.iter().any(Option::is_some)
    }

    /// What has been written to files before `event`, each with the file's name.
    pub fn take_file_changes(&mut self, event: &Event) -> Vec<(String, Change)> {
        let is_busy = !matches!(event, Event::Ask(_) | Event::Effect(_) | Event::Ended(_));
        self.files.take_changes(is_busy)
    }

    /// The whole lines that LPRINT has printed, or with `all` the rest too.
    pub fn take_printout(&mut self, all: bool) -> String {
        if all {
            self.line_printer.finish_line();
        }
        let length = self.line_printer.text.rfind('\n').map_or(0, |end| end + 1);
        self.line_printer.text.drain(..length).collect()
    }

    /// Gets ready for another command at the prompt.
    pub(crate) fn restart(&mut self, program: &Program) {
        (self.needs, self.steps, self.collected) = (Needs::of(program), 0, Collected::default());
    }

    /// Drops what a statement that has failed left half done.
    pub(crate) fn abandon_statement(&mut self) {
        self.files.channel = None;
        self.replies.clear();
    }

    pub(crate) fn print_to_screen(&mut self) {
        if let (Some(screen), None) = (&mut self.screen, &self.micro) {
            screen.write(&self.printer.text, self.pen);
            self.printer.text.clear();
        }
    }
}
