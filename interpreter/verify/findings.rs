//! Gathers the differences from all of a port's runs, and finds a short play for the first few.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use super::case::{Case, Exit, Expected, Port, PortRun};
use super::compare::{Aspect, Ignore};
use super::differences::Comparison;
use super::play::{Play, stdin_of};
use super::shrink::{Shrinker, shortened};
use super::suite::TestSuite;
use super::transcript::Transcript;
use super::verdict::{Category, Draws, Excerpt, Finding};
use super::wording::glossary::Glossary;
use super::wording::messages::Catalogue;
use super::wording::pair::Pair;

/// The first findings get their plays shrunk, each in at most so many runs of the port.
const SHRINKING_RUNS: [usize; 3] = [40, 12, 12];

/// What is known of one port from all its runs.
pub struct Grader<'a> {
    pub suite: &'a TestSuite,
    pub glossary: Glossary<'a>,
    /// It is not given the replies to waived questions.
    pub omits_waived: bool,
}

/// A difference, and the run in which it was seen.
struct Instance {
    finding: Finding,
    run: Rc<(Case, PortRun)>,
    statement: usize,
    /// Where it is in the transcript.
    offset: usize,
    /// The port stopped here, but perhaps only because it had no replies left.
    is_unclear: bool,
}

impl Instance {
    fn key(&self) -> (Category, u32) {
        (self.finding.category, self.finding.line)
    }

    /// The less, the better it shows the difference.
    fn rank(&self) -> (bool, bool, usize) {
        let Finding {
            follows, replies, ..
        } = &self.finding;
        (follows.is_some(), self.is_unclear, replies.len())
    }
}

impl<'a> Grader<'a> {
    pub fn new(suite: &'a TestSuite, cases: &[Case], runs: &[PortRun]) -> Self {
        let catalogue = suite
            .catalogue
            .get_or_init(|| Catalogue::new(suite.program(), &suite.cases, &suite.waived));
        let plays = cases
            .iter()
            .zip(runs)
            .filter(|(case, _)| !case.transcript().is_screen);
        let pairs: Vec<Pair> = plays
            .map(|(case, run)| Pair::new(catalogue, case, run))
            .collect();
        Self {
            suite,
            glossary: Glossary::learn(catalogue, &pairs),
            omits_waived: cases
                .iter()
                .any(|case| case.input != stdin_of(&case.play.replies)),
        }
    }

    pub fn case(&self, play: Play) -> Case {
        let case = Case::new(&self.suite.codes, play, self.suite.ignore);
        if self.omits_waived {
            self.suite.without_waived_replies(&case)
        } else {
            case
        }
    }

    /// It has no differences if the run passes.
    pub fn compare<'b>(&'b self, case: &'b Case, run: &'b PortRun) -> Comparison<'b> {
        let mut comparison = Comparison::new(case, run, &self.suite.waived);
        // A message may not be reworded in one play, and left as it is in another.
        if case.ignore.has(Aspect::Wording) && !case.transcript().is_screen
            || !case.passes(run, case.ignore)
        {
            comparison.find_differences(&self.glossary);
        }
        comparison
    }

    /// With no `port` to run again, plays are only cut off where the difference shows.
    pub fn findings(
        &self,
        failed: &[&Comparison],
        mut port: Option<&mut Port>,
    ) -> Result<Vec<Finding>, String> {
        let mut instances = self.distinct(failed);
        let causes = instances
            .iter_mut()
            .filter(|seen| seen.finding.follows.is_none());
        for (index, (seen, runs)) in causes.zip(SHRINKING_RUNS).enumerate() {
            let is_wording = seen.finding.category == Category::Wording;
            if index > 0 && (is_wording || port.is_none()) {
                break;
            }
            if let Some(port) = &mut port {
                self.shrink(seen, runs, *port)?;
            }
            seen.finding.rounding_line = self.rounding_line(seen);
            seen.finding.recording =
                Some(Transcript::of(&self.suite.codes.own, &self.cut_short(seen)).recording);
        }
        Ok(instances.into_iter().map(|seen| seen.finding).collect())
    }

    /// The best instance of each category of difference at each line: causes, then their effects,
    /// and then wording.
    fn distinct(&self, failed: &[&Comparison]) -> Vec<Instance> {
        let (mut distinct, mut has_followed) = (BTreeMap::<_, Instance>::new(), HashSet::new());
        for mut new in failed
            .iter()
            .flat_map(|comparison| self.instances(comparison))
        {
            has_followed.extend(new.finding.follows.map(|_| new.key()));
            if let Some(old) = distinct.get_mut(&new.key()) {
                old.finding.plays += 1;
                new.finding.plays = old.finding.plays;
                if old.rank() <= new.rank() {
                    continue;
                }
            }
            distinct.insert(new.key(), new);
        }
        let mut instances: Vec<_> = distinct.into_values().collect();
        instances.sort_by_key(|seen| match seen.finding.category {
            Category::Wording => (true, false, false, Category::Wording, 0),
            category => (
                false,
                seen.rank().0,
                has_followed.contains(&seen.key()),
                category,
                seen.rank().2,
            ),
        });
        instances
    }

    /// The first difference of each category at each line in one run.
    fn instances(&self, comparison: &Comparison) -> Vec<Instance> {
        let Comparison { case, run, .. } = *comparison;
        let (program, transcript) = (self.suite.program(), case.transcript());
        let shared = Rc::new((case.clone(), run.clone()));
        let (mut instances, mut cause) = (Vec::<Instance>::new(), None);
        for difference in &comparison.found {
            let (category, at) = (difference.category, difference.at);
            let source = program
                .statements
                .get(difference.statement)
                .map(|s| &program.listing.lines[s.line]);
            let line = source.map_or(0, |source| program.listing.label(source));
            if instances.iter().any(|old| old.key() == (category, line)) {
                continue;
            }
            let replies = &case.play.replies;
            let given = transcript.replies_before(at.expected).min(replies.len());
            let is_last_turn = given == replies.len() && !transcript.is_screen;
            let in_output = || {
                [
                    Excerpt::new(&transcript.output, at.expected),
                    comparison.port_excerpt(at.actual),
                ]
            };
            let [listing, port] = difference.in_file.clone().unwrap_or_else(in_output);
            let drew_otherwise = !run.draws.is_empty()
                && run.draws.len() != transcript.drawn
                && run.exit != Exit::Flooded;
            let drawers = transcript
                .trace
                .draws
                .iter()
                .map(|draw| format!("line {}", program.line_label(draw.statement)));
            let is_logic = category != Category::Wording;
            let finding = Finding {
                category,
                line,
                source: source
                    .map_or("", |source| program.text(source.body).trim())
                    .into(),
                summary: difference.summary.clone(),
                listing,
                port,
                replies: replies[..given].to_vec(),
                plays: 1,
                follows: cause.filter(|_| is_logic),
                errors: if difference.is_last {
                    run.errors.clone()
                } else {
                    String::new()
                },
                draws: (is_logic && is_last_turn && drew_otherwise)
                    .then(|| [Draws::new(drawers), Draws::new(run.draws.iter().cloned())]),
                rounding_line: None,
                recording: None,
                saved_as: None,
            };
            cause = cause.or((is_logic && !transcript.is_screen).then_some(line));
            instances.push(Instance {
                finding,
                run: Rc::clone(&shared),
                statement: difference.statement,
                offset: at.expected,
                is_unclear: difference.is_last
                    && is_last_turn
                    && case.expected.is_open(case.ignore),
            });
        }
        instances
    }

    /// If 64-bit floats would make the listing differ just where the port does, the line at which
    /// they first send it another way, or else the line of the difference.
    fn rounding_line(&self, seen: &Instance) -> Option<u32> {
        let (case, run) = &*seen.run;
        let (own, wide) = (
            case.transcript(),
            Transcript::traced(self.suite.codes.wide.as_ref()?, &case.play),
        );
        let at = case
            .expected
            .mismatch(&wide.output, Ignore::FORM.without(Aspect::Echo))?
            .expected;
        let mut steps = own.trace.path.windows(2).zip(wide.trace.path.windows(2));
        let fork = steps
            .find(|(a, b)| a != b)
            .map(|(step, _)| step[0] as usize);
        let is_same_row = !own.output[at.min(seen.offset)..at.max(seen.offset)].contains('\n');
        let agrees = Expected::new(wide)
            .mismatch(&run.output, Ignore::FORM)
            .is_none();
        (is_same_row || agrees).then(|| {
            fork.map_or(seen.finding.line, |fork| {
                self.suite.program().line_label(fork)
            })
        })
    }

    fn cut_short(&self, seen: &Instance) -> Play {
        shortened(
            &self.suite.codes.own,
            &seen.run.0.play,
            seen.finding.replies.len(),
        )
    }

    /// Replaces an instance with the same in as short a play as can be found.
    fn shrink(&self, best: &mut Instance, runs: usize, port: &mut Port) -> Result<(), String> {
        let (start, statement) = (self.cut_short(best), best.statement);
        let mut shows_fault = |play: Play| -> Result<Option<Play>, String> {
            let case = self.case(play);
            let Some(run) = port(std::slice::from_ref(&case))?.pop() else {
                return Ok(None);
            };
            // A port that only ran out of replies is not to be called a crash.
            let is_same = |new: &Instance| {
                let says_same = new.finding.summary == best.finding.summary;
                new.key() == best.key()
                    && new.finding.follows.is_none()
                    && (!new.is_unclear || says_same)
            };
            let Some(mut seen) = self
                .instances(&self.compare(&case, &run))
                .into_iter()
                .find(is_same)
            else {
                return Ok(None);
            };
            seen.finding.plays = best.finding.plays;
            *best = seen;
            Ok(Some(self.cut_short(best)))
        };
        shows_fault(start.clone())?;
        let mut shrinker = Shrinker {
            code: &self.suite.codes.own,
            statement,
            work: 0,
        };
        shrinker.shrink(start, runs, &mut shows_fault)
    }
}
