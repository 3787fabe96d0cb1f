//! One set of plays, on which any number of ports can be tried.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::rc::Rc;

use language::dialects::builtin::Builtin;
use language::resolve::Program;
use language::resolve::program::Type;
use vm::compile::{Options, compile};

use super::case::{Case, Codes};
use super::clues;
use super::compare::{Aspect, Ignore};
use super::coverage::Coverage;
use super::failure::Failure;
use super::outside::USER;
use super::play::{Play, stdin_of};
use super::search::{Found, search};
use super::transcript::{End, Transcript};
use super::wording::messages::Catalogue;

pub struct TestSuite {
    pub(crate) codes: Codes,
    pub ignore: Ignore,
    /// For each statement, whether a port may print anything for it.
    pub(crate) waived: Vec<bool>,
    pub cases: Vec<Case>,
    pub coverage: Coverage,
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
        let Found {
            plays,
            mut failures,
        } = match plays {
            Plays::Made(seed, progress) => search(&instrumented(&program, true), seed, progress)?,
            // A recording of another program may have lines where this one takes keys.
            Plays::Given(plays) => Found {
                plays: plays
                    .iter()
                    .map(|play| Transcript::of(&codes.own, play).recording.into())
                    .collect(),
                failures: Vec::new(),
            },
        };

        let cases: Vec<Case> = plays
            .into_iter()
            .map(|play| Case::new(&codes, play, ignore))
            .collect();
        let mut sound = cases.len();
        for case in &cases {
            if let End::Failed(failure) = &case.transcript().end {
                sound -= 1;
                if failures.iter().all(|known| known.line != failure.line) {
                    failures.push(failure.clone());
                }
            }
        }
        if sound == 0 {
            return Err(failures.swap_remove(0));
        }
        let is_waived = |at| {
            waived_lines
                .iter()
                .any(|lines| lines.contains(&program.line_label(at)))
        };
        // One more, for a listing that has no statements.
        let waived: Vec<bool> = (0..program.statements.len())
            .map(is_waived)
            .chain([false])
            .collect();
        // A screen program that is cut off at a limit shows nothing that could be compared.
        let shown = cases.iter().map(Case::transcript);
        let shown: Vec<_> = shown
            .filter(|t| !t.is_screen || t.end != End::Cut)
            .collect();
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

    /// The user that the port should be told of, if the listing draws on a screen or keeps files.
    pub fn user(&self) -> Option<(&'static str, u32)> {
        let uses_keys = clues::first_use_of_keys(self.program()).is_some();
        (uses_keys || self.file_names().is_some()).then_some(USER)
    }

    /// If the listing keeps files, the key of each that a play has written.
    pub fn file_names(&self) -> Option<BTreeSet<String>> {
        clues::first_use_of_files(self.program())?;
        let files = self.cases.iter().flat_map(|case| &case.transcript().files);
        Some(files.flat_map(|files| files.keys().cloned()).collect())
    }

    /// Whether the listing takes nothing from outside, so that one play shows all that it can do.
    pub fn is_exhaustive(&self) -> bool {
        let is_closed =
            |t: &Transcript| t.recording.entries.is_empty() && matches!(t.end, End::Exited(_));
        let has_arguments = [Builtin::Arg, Builtin::ArgCount]
            .into_iter()
            .any(|it| self.program().uses(it));
        !has_arguments && self.cases.iter().map(Case::transcript).all(is_closed)
    }

    /// A line whose columns mean something, if they are ignored.
    pub fn uncompared_plot(&self) -> Option<u32> {
        let plot = clues::first_plot(self.program()).map(|at| self.program().line_label(at));
        plot.filter(|_| {
            self.cases
                .iter()
                .all(|case| case.ignore.has(Aspect::Spacing))
        })
    }

    pub(crate) fn without_waived_replies(&self, case: &Case) -> Case {
        let replies = case.play.replies.iter().zip(&case.transcript().questions);
        let kept = replies.filter(|(_, question)| !self.waived[question.statement]);
        match self.waived.contains(&true) {
            true => Case {
                input: stdin_of(kept.map(|(reply, _)| reply)),
                ..case.clone()
            },
            false => case.clone(),
        }
    }
}
