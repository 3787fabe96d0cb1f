//! One set of plays, on which any number of ports can be tried.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::rc::Rc;

use language::dialects::builtin::Builtin;
use language::resolve::Program;
use language::resolve::program::Type;
use vm::compile::{Options, compile};

use super::case::{Case, Codes, Exit, Port, PortRun};
use super::clues;
use super::compare::{Aspect, Ignore};
use super::coverage::Coverage;
use super::differences::Comparison;
use super::failure::Failure;
use super::findings::Grader;
use super::outside::USER;
use super::play::{Play, stdin_of};
use super::randomness;
use super::search::{Found, search};
use super::transcript::{End, Transcript};
use super::verdict::{Category, Verdict};
use super::wording::glossary::{Glossary, Pair};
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
    catalogue: OnceCell<Catalogue>,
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
                watched: true,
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

    pub fn verify(&self, name: &str, port: &mut Port) -> Verdict {
        let verdict = self.verdict(&self.cases, port).and_then(|first| {
            // A port need not ask a question that is waived.
            let cases: Vec<Case> = self
                .cases
                .iter()
                .map(|case| self.without_waived_replies(case))
                .collect();
            if first.agrees()
                || cases
                    .iter()
                    .zip(&self.cases)
                    .all(|(a, b)| a.input == b.input)
            {
                return Ok(first);
            }
            let second = self.verdict(&cases, port)?;
            Ok(if second.score > first.score {
                second
            } else {
                first
            })
        });
        Verdict {
            name: name.into(),
            ..verdict.unwrap_or_else(Verdict::from_error)
        }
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

    pub(crate) fn grader<'a>(&'a self, cases: &[Case], runs: &[PortRun]) -> Grader<'a> {
        let catalogue = self
            .catalogue
            .get_or_init(|| Catalogue::new(self.program(), &self.cases, &self.waived));
        let plays = cases
            .iter()
            .zip(runs)
            .filter(|(case, _)| !case.transcript().is_screen);
        let pairs: Vec<Pair> = plays
            .map(|(case, run)| Pair::new(catalogue, case, run))
            .collect();
        Grader {
            suite: self,
            glossary: Glossary::learn(catalogue, &pairs),
            omits_waived: cases
                .iter()
                .any(|case| case.input != stdin_of(&case.play.replies)),
        }
    }

    fn verdict(&self, cases: &[Case], port: &mut Port) -> Result<Verdict, String> {
        let runs = port(cases)?;
        let all = || cases.iter().zip(&runs);
        let mut verdict = Verdict {
            plays_run: runs.len(),
            plays_passed: runs.len(),
            score: 100,
            ..Verdict::default()
        };
        if runs.len() == cases.len() && all().all(|(case, run)| case.passes(run, self.ignore)) {
            return Ok(verdict);
        }
        let grader = self.grader(cases, &runs);
        let comparisons: Vec<Comparison> =
            all().map(|(case, run)| grader.compare(case, run)).collect();
        let failed: Vec<_> = comparisons
            .iter()
            .filter(|one| !one.found.is_empty())
            .collect();
        verdict.plays_passed -= failed.len();
        if self.ignore.has(Aspect::Wording) {
            verdict.rewordings = grader.glossary.rewordings(self.program());
        }
        if failed.is_empty() {
            return Ok(verdict);
        }

        let is_wording = |one: &&Comparison| {
            one.found
                .iter()
                .all(|found| found.category == Category::Wording)
        };
        if runs.len() == cases.len() {
            let passes = |ignore| failed.iter().all(|one| one.case.passes(one.run, ignore));
            let can_reword = failed
                .iter()
                .all(|one| is_wording(one) && !one.case.transcript().is_screen);
            let reworded = can_reword.then_some(self.ignore.with(Aspect::Wording));
            verdict.remedy = self.ignore.least_for(passes).or(reworded);
        }
        // Each further run of a port that hangs could cost the whole time limit.
        let may_hang = failed
            .iter()
            .any(|one| matches!(one.run.exit, Exit::Hung(_)));
        if verdict.remedy.is_none() && !may_hang {
            verdict.randomness = randomness::diagnose(&grader, cases, &runs, port)?;
        }
        let may_rerun = !may_hang && verdict.randomness.is_none();
        if may_rerun && verdict.remedy.is_none() {
            verdict.mirrored = randomness::mirrored_line(self, cases, &failed, port)?;
        }
        verdict.findings = grader.findings(&failed, may_rerun.then_some(port))?;
        verdict.score = self.score(&comparisons);
        Ok(verdict)
    }

    /// For a port that fails: the share of the lines that print which it got to, and never got wrong.
    fn score(&self, comparisons: &[Comparison]) -> usize {
        let line = |statement: usize| self.program().statements.get(statement).map(|s| s.line);
        let lines_before = |case: &Case, end: usize| -> Vec<_> {
            let Transcript { trace, output, .. } = case.transcript();
            trace
                .printers_of(&output[..end.min(output.len())])
                .map(line)
                .collect()
        };
        let all: BTreeSet<_> = self
            .cases
            .iter()
            .flat_map(|case| lines_before(case, usize::MAX))
            .collect();
        let mut right: BTreeSet<_> = comparisons
            .iter()
            .flat_map(|one| lines_before(one.case, one.followed_to))
            .collect();
        for found in comparisons.iter().flat_map(|one| &one.found) {
            right.remove(&line(found.statement));
        }
        (100 * right.len() / all.len().max(1)).min(99)
    }
}
