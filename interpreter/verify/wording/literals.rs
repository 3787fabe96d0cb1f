//! Tells the fixed words in what a statement prints from the values that it has computed.

use std::collections::{HashMap, HashSet};

use language::resolve::Program;
use language::resolve::program::{Expr, ExprKind, Kind, PrintItem};

use crate::compare::{text_of, tokens};

pub struct Literals {
    /// For each statement, the strings in it, and whether all that it prints is constant.
    statements: Vec<(Vec<String>, bool)>,
    /// For each statement, whether it draws a rule, as in `FOR I=1 TO 70:PRINT "*";:NEXT`.
    pub is_rule: Vec<bool>,
    /// Each word in any string or datum, in lower case.
    words: HashSet<String>,
}

impl Literals {
    pub fn new(program: &Program) -> Self {
        let mut texts: Vec<&str> = program.data.iter().map(|datum| &*datum.item.text).collect();
        program.walk(|_, expr| texts.extend(literal(expr)));
        let words = texts
            .iter()
            .flat_map(|text| text.split(|c: char| !c.is_alphabetic()));
        // A letter by itself is more likely a piece in the game.
        let words = words
            .filter(|word| word.chars().count() > 1)
            .map(str::to_lowercase);

        // Instructions often print a setting, such as the M of `M=7`.
        let kinds = || program.statements.iter().map(|statement| &statement.kind);
        let mut is_setting = HashMap::new();
        for kind in kinds() {
            let is_constant = matches!(kind, Kind::Assign(steps) if steps.iter().all(|step| step.value.unconverted().is_literal()));
            for place in kind.places() {
                is_setting
                    .entry(place.symbol)
                    .and_modify(|is| *is = false)
                    .or_insert(is_constant);
            }
        }
        let asks = kinds().any(|kind| matches!(kind, Kind::Input(_)));
        let is_constant = |expr: &Expr| match expr.unconverted().kind {
            ExprKind::Variable(symbol) => asks && is_setting.get(&symbol) == Some(&true),
            _ => expr.is_layout() || literal(expr).is_some(),
        };
        let statements = kinds().map(|kind| match kind {
            Kind::Input(input) => (vec![input.prompt.clone()], true),
            Kind::Print(print) => {
                let mut own = Vec::new();
                kind.walk(&mut |expr| {
                    own.extend(literal(expr).map(|text| text_of(text, &tokens(text)).into()))
                });
                (
                    own,
                    print
                        .items
                        .iter()
                        .filter_map(PrintItem::value)
                        .all(is_constant),
                )
            }
            _ => (Vec::new(), false),
        });
        let mut is_rule = vec![false; program.statements.len()];
        for (at, three) in program.statements.windows(3).enumerate() {
            if let [Kind::For(header), Kind::Print(print), Kind::Next { .. }] =
                [0, 1, 2].map(|at| &three[at].kind)
            {
                let is_mark =
                    |expr| literal(expr).is_some_and(|text| !text.contains(char::is_alphanumeric));
                let is_fixed = [&header.from, &header.to]
                    .iter()
                    .all(|it| it.unconverted().is_literal());
                is_rule[at + 1] = asks
                    && is_fixed
                    && print.items.iter().filter_map(PrintItem::value).all(is_mark);
            }
        }
        Self {
            is_rule,
            statements: statements.collect(),
            words: words.collect(),
        }
    }

    pub fn printed_by(&self, statement: usize) -> &[String] {
        &self.statements[statement].0
    }

    /// For each byte that a statement has printed, whether it is fixed. A word that the player
    /// has typed is a value, unless the statement itself holds it.
    pub fn fixed(&self, statement: usize, text: &str, replies: &HashSet<String>) -> Vec<bool> {
        let (own, is_constant) = &self.statements[statement];
        let (mut fixed, mut from) = (vec![*is_constant; text.len()], 0);
        for literal in own.iter().filter(|literal| literal.parse::<f64>().is_err()) {
            if let Some(at) = text[from..].find(literal) {
                from += at + literal.len();
                fixed[from - literal.len()..from].fill(true);
            }
        }
        let mut at = 0;
        for piece in text.split_inclusive(|c: char| !c.is_alphabetic()) {
            let word = piece.trim_end_matches(|c: char| !c.is_alphabetic());
            if self.words.contains(&word.to_lowercase()) && !replies.contains(&word.to_lowercase())
            {
                fixed[at..at + word.len()].fill(true);
            }
            at += piece.len();
        }
        fixed
    }
}

fn literal(expr: &Expr) -> Option<&str> {
    match &expr.kind {
        ExprKind::Text(text) => Some(text),
        _ => None,
    }
}
