//! Tells the fixed words in what a statement prints from the values that it has computed.

use std::collections::{HashMap, HashSet};

use language::resolve::Program;
use language::resolve::program::{Expr, ExprKind, Kind, PrintItem};

use crate::compare::PICTURE_MARKS;

pub struct Literals {
    pub statements: Vec<Printer>,
    /// A loop prints marks that would otherwise be taken for punctuation.
    pub has_picture: bool,
    /// Each word in any string or datum, in lower case.
    words: HashSet<String>,
}

#[derive(Default)]
pub struct Printer {
    pub strings: Vec<String>,
    /// It prints the same each time.
    is_constant: bool,
    /// It draws a rule, as in `FOR I=1 TO 70:PRINT "*";:NEXT`, whose length is only wording.
    pub is_rule: bool,
}

impl Literals {
    pub fn new(program: &Program) -> Self {
        let mut texts: Vec<&str> = program.data.iter().map(|datum| &*datum.item.text).collect();
        program.walk(|_, expr| texts.extend(string(expr)));
        let words = texts.iter().flat_map(|text| words(text));
        // A letter by itself is more likely a piece in the game.
        let words = words.filter(|word| word.chars().count() > 1);

        // Instructions often print a setting, such as the M of `M=7`, which is set only once.
        let kinds = Vec::from_iter(program.statements.iter().map(|statement| &statement.kind));
        let is_literal = |expr: &Expr| expr.unconverted().is_literal();
        let mut is_setting = HashMap::new();
        for kind in &kinds {
            let is_fixed = matches!(kind, Kind::Assign(steps) if is_literal(&steps[0].value));
            for place in kind.places() {
                let is_first = !is_setting.contains_key(&place.symbol);
                is_setting.insert(place.symbol, is_fixed && is_first);
            }
        }
        // In a listing that asks nothing, settings and rules are the result.
        let asks = kinds.iter().any(|kind| matches!(kind, Kind::Input(_)));
        let is_constant = |expr: &Expr| match expr.unconverted().kind {
            ExprKind::Variable(symbol) => asks && is_setting.get(&symbol) == Some(&true),
            _ => expr.is_layout() || string(expr).is_some(),
        };
        let is_mark = |expr| string(expr).is_some_and(|it| !it.contains(char::is_alphanumeric));
        let (mut statements, mut has_picture, mut loop_end) = (Vec::new(), false, None);
        for (at, kind) in kinds.iter().enumerate() {
            let mut own = Printer::default();
            if let Kind::For(header) = kind {
                loop_end = loop_end.max(header.exit);
            } else if let Kind::Input(input) = kind {
                (own.strings, own.is_constant) = (vec![input.prompt.clone()], true);
            } else if let Kind::Print(print) = kind {
                let values = || print.items.iter().filter_map(PrintItem::value);
                kind.walk(&mut |expr| own.strings.extend(string(expr).map(String::from)));
                own.is_constant = values().all(is_constant);
                if let [Kind::For(it), _, Kind::Next { .. }, ..] = kinds[at.saturating_sub(1)..] {
                    let is_fixed = is_literal(&it.from) && is_literal(&it.to);
                    own.is_rule = asks && is_fixed && values().all(is_mark);
                }
                let is_drawn = |text: &String| {
                    text.contains(PICTURE_MARKS)
                        && text.replace(PICTURE_MARKS, "").trim().is_empty()
                };
                has_picture |= Some(at) < loop_end
                    && !own.is_rule
                    && own.is_constant
                    && matches!(&own.strings[..], [one] if is_drawn(one));
            }
            statements.push(own);
        }
        let words = words.map(str::to_lowercase).collect();
        Self {
            statements,
            has_picture,
            words,
        }
    }

    /// For each byte that a statement has printed, whether it is fixed. A word that the player
    /// has typed is a value, unless the statement itself holds it.
    pub fn fixed(&self, statement: usize, text: &str, replies: &HashSet<String>) -> Vec<bool> {
        let own = &self.statements[statement];
        let (mut fixed, mut from) = (vec![own.is_constant; text.len()], 0);
        for string in own.strings.iter().map(|string| string.trim()) {
            if let (Some(at), Err(_)) = (text[from..].find(string), string.parse::<f64>()) {
                from += at + string.len();
                fixed[from - string.len()..from].fill(true);
            }
        }
        for word in words(text) {
            let (at, lower) = (
                word.as_ptr().addr() - text.as_ptr().addr(),
                word.to_lowercase(),
            );
            if self.words.contains(&lower) && !replies.contains(&lower) {
                fixed[at..at + word.len()].fill(true);
            }
        }
        fixed
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic())
}

fn string(expr: &Expr) -> Option<&str> {
    match &expr.kind {
        ExprKind::Text(text) => Some(text),
        _ => None,
    }
}
