//! What the text of a listing says about the replies that it expects.

use std::ops::Range;

use language::dialects::builtin::{Builtin, POSITIONS};
use language::resolve::Program;
use language::resolve::program::{Expr, ExprKind, Kind, SymbolId, Type};
use language::syntax::token::Token;

/// One of the values that an INPUT takes.
pub struct Field {
    pub is_text: bool,
    /// The clues just below the INPUT, and those anywhere.
    pub near: Clues,
    pub far: Clues,
}

/// The values that one reply to a statement holds, or `None` if it is not a plain INPUT.
pub fn fields(program: &Program, at: usize) -> Option<Vec<Field>> {
    const NEARBY: usize = 30;
    let Kind::Input(input) = &program.statements[at].kind else {
        return None;
    };
    let end = program.statements.len();
    let is_received = |expr: &Expr| matches!(expr.kind, ExprKind::Reply);
    let steps = input.assignments.iter();
    let received = steps.filter(|step| step.value.contains(is_received));
    let fields = received.map(|step| Field {
        is_text: step.value.ty == Type::Text,
        near: Clues::about(step.place.symbol, program, at..end.min(at + NEARBY)),
        far: Clues::about(step.place.symbol, program, 0..end),
    });
    Some(fields.collect())
}

pub fn uses_files(program: &Program) -> bool {
    use Builtin::*;
    let opens = |kind: &Kind| matches!(kind, Kind::Command(Open | Kill | Rename, _));
    program.statements.iter().any(|it| opens(&it.kind))
}

pub fn uses_keys(program: &Program) -> bool {
    let positions = |kind: &Kind| matches!(kind, Kind::Command(it, _) if it.has(POSITIONS));
    program.uses(Builtin::Inkey)
        || program.uses(Builtin::InputText)
        || program.statements.iter().any(|it| positions(&it.kind))
}

/// The first TAB or SPC whose argument is computed.
pub fn first_plot(program: &Program) -> Option<usize> {
    let mut first = None;
    program.walk(|at, expr| {
        if expr.is_layout() && expr.contains(|part| variable(part).is_some()) {
            first.get_or_insert(at);
        }
    });
    first
}

/// The fractions below 1 that the listing's own words name, as in `TRY .1 FIRST`.
pub fn named_fractions(program: &Program) -> Vec<String> {
    let is_fraction = |word: &&str| word.parse().is_ok_and(|n: f64| 0.0 < n && n < 1.0);
    let tokens = program.tree.tokens.iter();
    let strings = tokens.filter(|it| it.token == Token::Text);
    let words = strings.flat_map(|it| program.text(it.span).split([' ', '"', '(', ')', ',']));
    let words = words.map(|word| word.trim_end_matches('.'));
    words.filter(is_fraction).map(String::from).collect()
}

/// What a reply is compared with. A value that is compared often is listed often.
#[derive(Default)]
pub struct Clues {
    pub numbers: Vec<f64>,
    pub texts: Vec<String>,
    pub variables: Vec<SymbolId>,
}

impl Clues {
    /// Follows the reply in `name` through `statements`, and into the variables made from it.
    fn about(name: SymbolId, program: &Program, statements: Range<usize>) -> Self {
        const MOST_DERIVED: usize = 8;
        let (mut clues, mut names) = (Self::default(), vec![name]);
        for statement in &program.statements[statements] {
            let is_reply = |expr: &Expr| variable(expr).is_some_and(|v| names.contains(&v));
            statement.kind.walk(&mut |expr| {
                let ExprKind::Compare(_, left, right) = &expr.kind else {
                    return;
                };
                for (side, other) in [(left, right), (right, left)] {
                    if side.contains(is_reply) {
                        clues.add(other);
                        // Only a longer reply tells `LEFT$(A$,1)="Y"` from `A$="Y"`.
                        if let (ExprKind::Builtin(Builtin::Left, _), ExprKind::Text(start)) =
                            (&side.kind, &other.kind)
                        {
                            clues.texts.push(format!("{start}{start}"));
                        }
                    }
                }
                // `IF N<>INT(N)` is waiting for a fraction.
                let is_int = |e: &Expr| matches!(e.kind, ExprKind::Builtin(Builtin::Int, _));
                if left.contains(is_reply) && right.contains(is_reply) && expr.contains(is_int) {
                    clues.numbers.push(1.5);
                }
            });
            match &statement.kind {
                kind @ Kind::On { selector, .. } if selector.contains(is_reply) => {
                    let choices = 1..=kind.targets().len() as u32;
                    clues.numbers.extend(choices.map(f64::from));
                }
                // The tests of a SELECT read its temporary, which the next statement may use again.
                Kind::Select(select) if select.selector.value.contains(is_reply) => {
                    for (test, _) in &select.cases {
                        test.walk(&mut |expr| {
                            if let ExprKind::Compare(_, _, choice) = &expr.kind {
                                clues.add(choice);
                            }
                        });
                    }
                }
                Kind::Assign(steps) if names.len() < MOST_DERIVED => {
                    let made = steps[steps.len() - 1].place.symbol;
                    let is_derived = steps.iter().any(|step| step.value.contains(is_reply));
                    if is_derived && !names.contains(&made) {
                        names.push(made);
                    }
                }
                _ => {}
            }
        }
        clues
    }

    /// Every constant and variable in the listing.
    pub fn everything(program: &Program) -> Self {
        let mut clues = Self::default();
        program.walk(|_, expr| {
            clues.variables.extend(variable(expr));
            if let ExprKind::Compare(_, left, right) = &expr.kind {
                [left, right].into_iter().for_each(|side| clues.add(side));
            }
        });
        let data = program.data.iter().map(|datum| datum.item.text.clone());
        clues.texts.extend(data);
        clues.variables.sort();
        clues.variables.dedup();
        clues
    }

    fn add(&mut self, compared: &Expr) {
        if let Some(number) = compared.unconverted().constant() {
            return self.numbers.push(number);
        }
        compared.walk(&mut |expr| match &expr.kind {
            ExprKind::Text(text) => self.texts.push(text.clone()),
            _ => self.variables.extend(variable(expr)),
        });
    }
}

fn variable(expr: &Expr) -> Option<SymbolId> {
    match expr.kind {
        ExprKind::Variable(symbol) | ExprKind::Element(symbol, _) => Some(symbol),
        _ => None,
    }
}
