//! The ways in which each comparison should be tried: on, just under and just over for numbers,
//! and with the beginnings and extensions of a word for a reply.

use foldhash::{HashMap, HashSet};
use language::resolve::Program;
use language::resolve::program::Kind;
use language::source::Span;
use vm::{Comparison, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    Under,
    Equal,
    Over,
    // The rest say how a reply stands to the word that it is compared with.
    Initial,
    Beginning,
    Extension,
    /// YES for Y, or NO for N.
    SpeltOut,
    Unlike,
}

pub const WAYS: usize = Way::Unlike as usize + 1;

/// The nearest that a turn came to a goal, which is one way for one comparison to come out.
#[derive(Clone, Copy)]
pub struct Mark {
    pub site: usize,
    pub way: Way,
    /// The left side less the right.
    pub gap: f64,
    /// Whether that is near enough.
    pub is_hit: bool,
}

impl Mark {
    pub fn goal(&self) -> usize {
        self.site * WAYS + self.way as usize
    }

    pub fn distance(&self) -> f64 {
        if self.is_hit { 0.0 } else { self.gap.abs() }
    }
}

/// The comparisons that have been made so far, each of which is a site with a number.
#[derive(Default)]
pub struct Sites {
    numbers: HashMap<(Span, usize), usize>,
    /// For each site that looks at a reply, some of the words that it has expected.
    pub words: HashMap<usize, Vec<String>>,
    /// The tests that leave a loop, such as `IF A(K)<>K THEN 330:NEXT K`. A win may need them to fail
    /// every time, so each of the first few passes in a turn is a site of its own.
    loop_exits: HashSet<Span>,
    passes: HashMap<Span, usize>,
    /// Those of this turn, by their goals.
    marks: HashMap<usize, Mark>,
}

impl Sites {
    pub fn new(program: &Program) -> Self {
        let mut this = Self::default();
        for three in program.statements.windows(3) {
            if let [Kind::If { condition, .. }, Kind::Goto(_), Kind::Next { .. }] =
                [0, 1, 2].map(|at| &three[at].kind)
            {
                this.loop_exits.insert(condition.span);
            }
        }
        this
    }

    pub fn count(&self) -> usize {
        self.numbers.len()
    }

    pub fn note(&mut self, Comparison { span, left, right }: &Comparison, reply: &[char]) {
        const MOST_PASSES: usize = 12;
        let (mut pass, count) = (0, self.count());
        if self.loop_exits.contains(span) {
            let passes = self.passes.entry(*span).or_default();
            (pass, *passes) = (MOST_PASSES.min(*passes), *passes + 1);
        }
        let site = *self.numbers.entry((*span, pass)).or_insert(count);
        let outcome = match (left, right) {
            (Value::Text(left), Value::Text(right)) => self.compare_words(site, left, right, reply),
            (&Value::Number(left), &Value::Number(right)) => compare_numbers(left, right),
            _ => None,
        };
        if let Some((way, gap, is_hit)) = outcome {
            let mark = Mark {
                site,
                way,
                gap,
                is_hit,
            };
            let old = self.marks.entry(mark.goal()).or_insert(mark);
            if mark.distance() < old.distance() {
                *old = mark;
            }
        }
    }

    pub fn end_turn(&mut self) -> Vec<Mark> {
        self.passes.clear();
        let mut marks = Vec::from_iter(self.marks.drain().map(|(_, mark)| mark));
        marks.sort_unstable_by_key(Mark::goal);
        marks
    }

    fn compare_words(&mut self, site: usize, a: &[char], b: &[char], reply: &[char]) -> Outcome {
        const MOST_WORDS: usize = 32;
        let value_with = |part: &[char]| {
            let mut values = reply.split(|&c| c == ',');
            values.find(|value| !part.is_empty() && value.windows(part.len()).any(|w| w == part))
        };
        let (value, word) = match value_with(a) {
            Some(value) => (value, b),
            None => (value_with(b)?, a),
        };
        let words = self.words.entry(site).or_default();
        let is_known = |known: &String| known.chars().eq(word.iter().copied());
        if words.len() < MOST_WORDS && !words.iter().any(is_known) {
            words.push(word.iter().collect());
        }
        let way = match (value, word) {
            _ if value == word => Way::Equal,
            (['Y', 'E', 'S'], ['Y']) | (['N', 'O'], ['N']) => Way::SpeltOut,
            ([initial], [first, ..]) if initial == first => Way::Initial,
            _ if word.starts_with(value) => Way::Beginning,
            (_, [_, ..]) if value.starts_with(word) => Way::Extension,
            _ => Way::Unlike,
        };
        Some((way, 0.0, true))
    }
}

/// The last three fields of a [`Mark`].
type Outcome = Option<(Way, f64, bool)>;

/// Whole numbers are near within 1, and others within 1%.
fn compare_numbers(left: f64, right: f64) -> Outcome {
    let (gap, size) = (left - right, left.abs().max(right.abs()));
    let is_whole = |number: f64| number == number as i64 as f64;
    let is_hit = match is_whole(left) && is_whole(right) {
        true => gap.abs() <= 1.0,
        false => gap.abs() <= size.max(1.0) / 100.0,
    };
    match gap {
        0.0 => Some((Way::Equal, gap, is_hit)),
        // Rounding decides this one, and a port should not be judged by it.
        _ if gap.abs() < size * 1e-5 => None,
        ..0.0 => Some((Way::Under, gap, is_hit)),
        _ => Some((Way::Over, gap, is_hit)),
    }
}

/// Replies that tell a port that wants `word` from one that is nearly right.
pub fn near_misses(word: &str) -> Vec<String> {
    let length = word.chars().count();
    let start = |count: usize| word.chars().take(count).collect::<String>();
    let mut misses = vec![word.to_string(), format!("{word}X"), "Z".into()];
    match word {
        "Y" => misses.push("YES".into()),
        "N" => misses.push("NO".into()),
        _ if length > 1 => misses.extend([start(1), start(length - 1)]),
        _ => {}
    }
    misses
}
