//! One set of plays, on which any number of ports can be tried.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::rc::Rc;

use language::dialects::builtin::Builtin;
use language::resolve::Program;
use language::resolve::program::Type;
use vm::compile::{Options, compile};

use crate::case::{Case, Codes};
use crate::clues;
use crate::compare::{Aspect, Ignore};
use crate::coverage::Coverage;
use crate::play::{Failure, Play, stdin_of};
use crate::search::search;
use crate::session::USER;
use crate::transcript::{End, Transcript};
use crate::wording::{Catalogue, Literals};

pub struct TestSuite {
    pub(crate) codes: Codes,
    pub ignore: Ignore,
    /// For each statement, whether a port may print anything for it.
    pub(crate) waived: Vec<bool>,
    pub cases: Vec<Case>,
    pub(crate) coverage: Coverage,
    /// Where the listing fails by itself.
    pub failures: Vec<Failure>,
    /// It is made when a port first needs it.
    pub(crate) catalogue: OnceCell<Catalogue>,
}

/// Where the plays come from.
pub enum Plays<'a> {
    Given(Vec<Play>),
    /// From a search with this seed, which tells the function how far it has come.
    Made(u64, &'a mut dyn FnMut(f64)),
}

impl TestSuite {
    /// The error is a failure of the listing that no play gets past.
    pub fn new(
        program: Program,
        plays: Plays,
        ignore: Ignore,
        waived_lines: &[RangeInclusive<u32>],
    ) -> Result<Self, Failure> {
        let instrumented = |program: &Rc<Program>, comparisons| {
            let options = Options {
                instrumented: true,
                comparisons,
                ..Options::default()
            };
            Rc::new(compile(program, options))
        };
        let program = Rc::new(program);
        let is_narrow = program.rules.resolving.real != Type::Double;
        let codes = Codes {
            own: instrumented(&program, false),
            wide: is_narrow.then(|| instrumented(&Rc::new(program.widened()), false)),
        };
        // A recording of another program may have lines where this one takes keys.
        let retaken = |play| Transcript::new(&codes.own, play).recording.into();
        let (plays, mut failures) = match plays {
            Plays::Made(seed, progress) => search(&instrumented(&program, true), seed, progress)?,
            Plays::Given(ref plays) => (plays.iter().map(retaken).collect(), Vec::new()),
        };
        let ignore = match ignore.has(Aspect::Wording) && Literals::new(&program).has_picture {
            true => ignore.plus(Ignore::PICTURE),
            false => ignore,
        };
        let case = |play| Case::new(&codes, play, ignore);
        let cases: Vec<Case> = plays.into_iter().map(case).collect();
        let mut sound = cases.len();
        for case in &cases {
            if let End::Failed(failure) = &case.transcript.end {
                sound -= 1;
                if failures.iter().all(|known| known.line != failure.line) {
                    failures.push(failure.clone());
                }
            }
        }
        if sound == 0 {
            return Err(failures.swap_remove(0));
        }
        let lines = (0..program.statements.len()).map(|at| program.line_label(at));
        let waived = lines.map(|line| waived_lines.iter().any(|it| it.contains(&line)));
        // One more, for a listing that has no statements.
        let waived: Vec<bool> = waived.chain([false]).collect();
        // A screen program that is cut off at a limit shows nothing that could be compared.
        let mut shown = Vec::from_iter(cases.iter().map(|case| &*case.transcript));
        shown.retain(|transcript| !transcript.is_screen || transcript.end != End::Cut);
        Ok(Self {
            coverage: Coverage::new(&program, &shown, &waived),
            codes,
            ignore,
            waived,
            cases,
            failures,
            catalogue: OnceCell::new(),
        })
    }

    pub fn program(&self) -> &Program {
        &self.codes.own.program
    }

    /// The number of a statement's line, and its text.
    pub(crate) fn line(&self, statement: usize) -> (u32, &str) {
        let (program, listing) = (self.program(), &self.program().listing);
        let line = program
            .statements
            .get(statement)
            .map(|it| &listing.lines[it.line]);
        line.map_or((0, ""), |it| {
            (listing.label(it), program.text(it.body).trim())
        })
    }

    /// The user that the port should be told of, if the listing draws on a screen or keeps files.
    pub fn user(&self) -> Option<(&'static str, u32)> {
        (clues::uses_keys(self.program()) || clues::uses_files(self.program())).then_some(USER)
    }

    /// If the listing keeps files, the key of each that a play has written.
    pub fn file_names(&self) -> Option<BTreeSet<String>> {
        let names = self
            .cases
            .iter()
            .flat_map(|case| case.transcript.files.keys());
        clues::uses_files(self.program()).then(|| names.cloned().collect())
    }

    /// Whether the listing takes nothing from outside, so that one play shows all that it can do.
    pub fn is_exhaustive(&self) -> bool {
        let is_closed = |Case { transcript, .. }: &Case| {
            transcript.recording.entries.is_empty() && matches!(transcript.end, End::Exited(_))
        };
        let uses = |builtin| self.program().uses(builtin);
        !uses(Builtin::Arg) && !uses(Builtin::ArgCount) && self.cases.iter().all(is_closed)
    }

    /// A line whose columns mean something, if they are ignored.
    pub fn uncompared_plot(&self) -> Option<u32> {
        let is_ignored = self.cases.iter().all(|it| it.ignore.has(Aspect::Spacing));
        let plot = clues::first_plot(self.program()).filter(|_| is_ignored)?;
        Some(self.program().line_label(plot))
    }

    pub(crate) fn without_waived_replies(&self, mut case: Case) -> Case {
        let replies = case.play.replies.iter().zip(&case.transcript.questions);
        let kept = replies.filter(|(_, question)| !self.waived[question.statement]);
        if self.waived.contains(&true) {
            case.input = stdin_of(kept.map(|(reply, _)| reply));
        }
        case
    }
}
