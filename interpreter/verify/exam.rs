//! One set of plays, on which any number of ports can be tried.

use std::rc::Rc;

use language::resolve::Program;
use vm::compile::code::Code;
use vm::compile::{Options, compile};

use super::case::{Case, Exit, Port};
use super::clues;
use super::compare::{Aspect, Ignore};
use super::coverage::Coverage;
use super::failure::Failure;
use super::findings::Inquiry;
use super::habits::Habits;
use super::outside::USER;
use super::play::Play;
use super::randomness;
use super::search::{Found, search};
use super::transcript::{End, Transcript};
use super::verdict::Verdict;

pub struct Exam {
    /// The listing, and the same with 64-bit floats if a port may agree with either.
    codes: Vec<Rc<Code>>,
    pub ignore: Ignore,
    pub cases: Vec<Case>,
    pub coverage: Coverage,
    /// Where the listing fails by itself.
    pub failures: Vec<Failure>,
}

/// Where the plays come from.
pub enum Plays<'a> {
    Given(Vec<Play>),
    /// From a search with this seed, which tells the function how far it has come.
    Made(u64, &'a mut dyn FnMut(f64)),
}

impl Exam {
    /// The error is a failure of the listing that no play gets past.
    pub fn new(program: Program, plays: Plays, ignore: Ignore) -> Result<Self, Failure> {
        let watched = |program: &Rc<Program>, comparisons| {
            let options = Options {
                watched: true,
                comparisons,
                ..Options::default()
            };
            Rc::new(compile(program, options))
        };
        let program = Rc::new(program);
        let mut codes = vec![watched(&program, false)];
        if ignore.has(Aspect::NumberForm) {
            codes.push(watched(&Rc::new(program.widened()), false));
        }
        let Found {
            plays,
            mut failures,
        } = match plays {
            Plays::Made(seed, progress) => search(&watched(&program, true), seed, progress)?,
            // A recording of another program may have lines where this one takes keys.
            Plays::Given(plays) => Found {
                plays: plays
                    .iter()
                    .map(|play| Transcript::of(&codes[0], play).recording.into())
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
        // A screen program that is cut off at a limit shows nothing that could be compared.
        let shown = || {
            cases
                .iter()
                .map(Case::transcript)
                .filter(|t| !t.is_screen || t.end != End::Cut)
        };
        let has_run = |at: usize| shown().any(|transcript| transcript.reached[at]);
        Ok(Self {
            coverage: Coverage::new(&program, has_run),
            codes,
            ignore,
            cases,
            failures,
        })
    }

    pub fn program(&self) -> &Program {
        &self.codes[0].program
    }

    /// The user that the port should be told of, if the listing draws on a screen or keeps files.
    /// The port should then have an empty data folder too.
    pub fn user(&self) -> Option<(&'static str, u32)> {
        let program = self.program();
        let use_of_more = clues::first_use_of_files(program).or(clues::first_use_of_keys(program));
        use_of_more.map(|_| USER)
    }

    pub fn examine(&self, name: &str, port: &mut Port) -> Verdict {
        let mut verdict = Verdict::new(name);
        verdict.error = self.fill_in(&mut verdict, port).err();
        verdict
    }

    fn fill_in(&self, verdict: &mut Verdict, port: &mut Port) -> Result<(), String> {
        let runs = port(&self.cases)?;
        let all = || self.cases.iter().zip(&runs);
        let failed: Vec<_> = all()
            .filter(|(case, run)| !case.passes(run, self.ignore))
            .collect();
        (verdict.plays_run, verdict.plays_passed) = (runs.len(), runs.len() - failed.len());
        if failed.is_empty() {
            return Ok(());
        }
        if runs.len() == self.cases.len() {
            let passes = |ignore| failed.iter().all(|(case, run)| case.passes(run, ignore));
            verdict.remedy = self.ignore.least_for(passes);
        }
        // Each further run of a port that hangs could cost the whole time limit.
        let may_hang = failed
            .iter()
            .any(|(_, run)| matches!(run.exit, Exit::Hung(_)));
        let habits = Habits::new(&self.cases, &runs);
        if verdict.remedy.is_none() && !may_hang {
            verdict.randomness =
                randomness::diagnose(&self.codes, &self.cases, &runs, &habits, port)?;
        }

        let inquiry = Inquiry {
            codes: &self.codes,
            ignore: self.ignore,
            habits,
        };
        let may_shrink = !may_hang && verdict.randomness.is_none();
        verdict.findings = inquiry.findings(&failed, may_shrink.then_some(port))?;
        Ok(())
    }
}
