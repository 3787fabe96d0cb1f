//! The ways in which each comparison should be tried: on, just under and just over for numbers,
//! and with the beginnings and extensions of a word for a reply.

use std::collections::HashMap;

use vm::{Comparison, Value};

/// One way for one comparison to come out. A site is a comparison's index in [`Sites`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    pub site: usize,
    pub way: Way,
}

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

impl Goal {
    pub fn index(self) -> usize {
        self.site * WAYS + self.way as usize
    }
}

/// The nearest that a turn came to a goal.
#[derive(Clone, Copy)]
pub struct Mark {
    pub goal: Goal,
    /// The left side less the right.
    pub gap: f64,
    /// Whether that is near enough.
    pub is_hit: bool,
}

impl Mark {
    pub fn distance(&self) -> f64 {
        if self.is_hit { 0.0 } else { self.gap.abs() }
    }
}

/// The comparisons that have been made so far.
#[derive(Default)]
pub struct Sites {
    /// For each offset in the source, the sites that start there, with their ends.
    by_start: Vec<Vec<(usize, usize)>>,
    /// For each site that looks at a reply, some of the words that it has expected.
    pub words: HashMap<usize, Vec<String>>,
    pub count: usize,
    /// The marks of this turn, and for each goal its place among them.
    marks: Vec<Mark>,
    places: Vec<usize>,
}

impl Sites {
    pub fn note(&mut self, comparison: &Comparison, reply: &[char]) {
        let site = self.site_of(comparison);
        let mark = match (&comparison.left, &comparison.right) {
            (Value::Text(left), Value::Text(right)) => self.mark_words(site, left, right, reply),
            (&Value::Number(left), &Value::Number(right)) => mark_numbers(site, left, right),
            _ => None,
        };
        let Some(mark) = mark else { return };
        let place = &mut self.places[mark.goal.index()];
        match self.marks.get_mut(*place) {
            Some(old) if old.goal == mark.goal => {
                if mark.distance() < old.distance() {
                    *old = mark;
                }
            }
            _ => {
                *place = self.marks.len();
                self.marks.push(mark);
            }
        }
    }

    pub fn end_turn(&mut self) -> Vec<Mark> {
        self.marks.drain(..).collect()
    }

    fn site_of(&mut self, comparison: &Comparison) -> usize {
        let span = comparison.span.range();
        if self.by_start.len() <= span.start {
            self.by_start.resize_with(span.start + 1, Vec::new);
        }
        let sites = &mut self.by_start[span.start];
        if let Some(&(site, _)) = sites.iter().find(|&&(_, end)| end == span.end) {
            return site;
        }
        sites.push((self.count, span.end));
        self.count += 1;
        self.places.resize(self.count * WAYS, 0);
        self.count - 1
    }

    fn mark_words(
        &mut self,
        site: usize,
        left: &[char],
        right: &[char],
        reply: &[char],
    ) -> Option<Mark> {
        const MOST_WORDS: usize = 32;
        let value_with = |part: &[char]| {
            let mut values = reply.split(|&c| c == ',');
            values.find(|value| !part.is_empty() && value.windows(part.len()).any(|w| w == part))
        };
        let (value, word) = match value_with(left) {
            Some(value) => (value, right),
            None => (value_with(right)?, left),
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
        Some(Mark {
            goal: Goal { site, way },
            gap: 0.0,
            is_hit: true,
        })
    }
}

fn mark_numbers(site: usize, left: f64, right: f64) -> Option<Mark> {
    let (gap, size) = (left - right, left.abs().max(right.abs()));
    let is_whole = |number: f64| number == number as i64 as f64;
    let are_whole = is_whole(left) && is_whole(right);
    let way = if gap == 0.0 {
        Way::Equal
    } else if gap.abs() < size * 1e-5 {
        // Rounding decides this one, and a port should not be judged by it.
        return None;
    } else if gap < 0.0 {
        Way::Under
    } else {
        Way::Over
    };
    let near = if are_whole {
        1.0
    } else {
        size.max(1.0) / 100.0
    };
    Some(Mark {
        goal: Goal { site, way },
        gap,
        is_hit: gap.abs() <= near,
    })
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
