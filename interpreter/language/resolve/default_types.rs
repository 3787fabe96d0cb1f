//! What DEFINT and its like make of the names in each statement.
//!
//! The originals obeyed them as they ran, and a compiler must know beforehand. So this is a
//! data-flow analysis, which finds the types that each letter can have on reaching each statement:
//!
//! ```text
//! 10 GOSUB 40         R is a single
//! 20 R=7/2: END       R is an integer
//! 40 DEFINT R: RETURN
//! ```
//!
//! It first sums up what the code from each statement to its RETURN does to the types. A GOSUB
//! applies that summary to its own types, so the callers of one subroutine are not confused.

use std::collections::HashSet;

use super::written_flow::WrittenFlow;
use crate::diagnostic::{Cause, Diagnostic, excerpt};
use crate::dialects::Rules;
use crate::dialects::types::Type;
use crate::syntax::Tree;
use crate::syntax::ast::Kind;
use crate::syntax::listing::Listing;
use crate::syntax::names::Name;
use crate::syntax::token::Token;

/// The type of a name with no suffix, by its first letter.
pub type Letters = [Type; 26];

/// A bit for each letter and each of `TYPES`, and then [`TRAPPED`].
type Possible = u128;
const TYPES: [Type; 4] = [Type::Integer, Type::Single, Type::Double, Type::Text];
/// An ON ERROR may have run.
const TRAPPED: Possible = 1 << (26 * TYPES.len());

fn bit(letter: usize, ty: Type) -> Possible {
    let index = TYPES.iter().position(|&known| known == ty);
    1 << (letter * TYPES.len() + index.unwrap_or_default())
}

fn types_of(letter: usize, possible: Possible) -> impl Iterator<Item = Type> {
    TYPES
        .into_iter()
        .filter(move |&ty| possible & bit(letter, ty) != 0)
}

/// What some code does to the types. If it neither keeps nor sets any, it never ends.
#[derive(Clone, Copy, Default, PartialEq)]
struct Effect {
    keeps: Possible,
    sets: Possible,
}

impl Effect {
    const NONE: Self = Self { keeps: !0, sets: 0 };

    fn of(kind: &Kind, tree: &Tree, real: Type) -> Self {
        let mut effect = Self::NONE;
        for (letter, ty) in declared(kind, tree, real) {
            effect.keeps &= !(0b1111 << (letter * TYPES.len()));
            effect.sets |= bit(letter, ty);
        }
        if matches!(kind, Kind::OnError(_)) {
            effect.sets |= TRAPPED;
        }
        effect
    }

    fn on(self, before: Possible) -> Possible {
        match before {
            0 => 0,
            _ => before & self.keeps | self.sets,
        }
    }

    fn then(self, next: Self) -> Self {
        if self == Self::default() {
            return self;
        }
        Self {
            keeps: self.keeps & next.keeps,
            sets: self.sets & next.keeps | next.sets,
        }
    }

    fn or(self, other: Self) -> Self {
        Self {
            keeps: self.keeps | other.keeps,
            sets: self.sets | other.sets,
        }
    }
}

fn initial(name: Name, tree: &Tree, is_function: bool) -> usize {
    usize::from(tree.names.spelling(name).as_bytes()[if is_function { 2 } else { 0 }] - b'A')
}

/// The letters to which a statement gives a type.
fn declared(kind: &Kind, tree: &Tree, real: Type) -> Vec<(usize, Type)> {
    match kind {
        Kind::DefType(ty, ranges) => ranges
            .iter()
            .flat_map(|&(first, last)| initial(first, tree, false)..=initial(last, tree, false))
            .map(|letter| (letter, *ty))
            .collect(),
        Kind::Clear | Kind::Run(_) => (0..26).map(|letter| (letter, real)).collect(),
        _ => Vec::new(),
    }
}

pub struct DefaultTypes {
    /// Each statement of the tree from which the types change, and what they become.
    changes: Vec<(usize, Letters)>,
    /// About the names that two types can reach.
    pub warnings: Vec<Diagnostic>,
}

impl DefaultTypes {
    pub fn new(tree: &Tree, listing: &Listing, rules: &Rules) -> Self {
        let real = rules.resolving.real;
        let (changes, warnings) = (vec![(0, [real; 26])], Vec::new());
        let mut types = Self { changes, warnings };
        if !tree.kinds().any(|kind| matches!(kind, Kind::DefType(..))) {
            return types;
        }
        let reaching = if rules.resolving.deftype_declares {
            vec![0; tree.statements.len()]
        } else {
            reaching(tree, listing, real)
        };
        let (mut in_text, mut warned) = ([real; 26], HashSet::new());
        for (index, statement) in tree.statements.iter().enumerate() {
            // The text decides where the flow does not: between two types, and in dead code.
            let possible = reaching[index];
            let letters: Letters = std::array::from_fn(|letter| {
                let first = types_of(letter, possible).next();
                let other = first.filter(|_| possible & bit(letter, in_text[letter]) == 0);
                other.unwrap_or(in_text[letter])
            });
            if letters != types.at(index) {
                types.changes.push((index, letters));
            }
            if let Kind::DefType(..) = statement.kind {
                for (letter, ty) in declared(&statement.kind, tree, real) {
                    in_text[letter] = ty;
                }
                continue;
            }
            for lexeme in tree.tokens_in(statement.span) {
                let (Token::Name(name) | Token::FnName(name)) = lexeme.token else {
                    continue;
                };
                let spelling = tree.names.spelling(name);
                let letter = initial(name, tree, lexeme.token == Token::FnName(name));
                if spelling.ends_with(rules.syntax.suffixes) {
                    continue;
                }
                let other = types_of(letter, possible).find(|&ty| ty != letters[letter]);
                if let Some(other) = other
                    && warned.insert(name)
                {
                    let (name, other) = (excerpt(spelling), other.described());
                    let taken = letters[letter].described();
                    let message = format!(
                        "`{name}` can be {taken} or {other} here, by the way that the run comes; it is taken as {taken}"
                    );
                    let warning = Diagnostic::warning(Cause::DefaultType, lexeme.span, message);
                    let help = "give it a suffix, or declare its type before any use";
                    types.warnings.push(warning.with_help(help));
                }
            }
        }
        types
    }

    pub fn at(&self, statement: usize) -> Letters {
        self.changes[self.changes.partition_point(|&(from, _)| from <= statement) - 1].1
    }

    pub fn has(&self, ty: Type) -> bool {
        self.changes.iter().any(|(_, types)| types.contains(&ty))
    }
}

/// The types that can reach each statement.
fn reaching(tree: &Tree, listing: &Listing, real: Type) -> Vec<Possible> {
    let flow = WrittenFlow::new(tree, listing);
    let effects = Vec::from_iter(tree.kinds().map(|kind| Effect::of(kind, tree, real)));
    let summaries = summaries(tree, &flow, &effects);

    let mut reaching = vec![0; effects.len()];
    let mut pending = vec![(0, Effect::of(&Kind::Clear, tree, real).sets)];
    let mut in_handlers = 0;
    while let Some((at, arriving)) = pending.pop() {
        if reaching.get(at).is_none_or(|known| arriving & !known == 0) {
            continue;
        }
        reaching[at] |= arriving;
        let (before, after) = (reaching[at], effects[at].on(reaching[at]));
        pending.extend(flow.jumps[at].iter().map(|&next| (next, after)));
        for &entry in &flow.calls[at] {
            pending.extend([(entry, after), (at + 1, summaries[entry].on(after))]);
        }
        use Kind::{Clear, DefType, Gosub, Goto, Remark, Run};
        let kind = &tree.statements[at].kind;
        let can_fail = !matches!(
            kind,
            DefType(..) | Remark | Goto(_) | Gosub(_) | Clear | Run(_)
        );
        if can_fail && before & TRAPPED != 0 && before & !in_handlers != 0 {
            in_handlers |= before;
            pending.extend(flow.handlers.iter().map(|&handler| (handler, before)));
        }
    }

    // The names in a DEF take their types when it is called. A DEF usually follows those it calls.
    let mut in_calls = vec![0; tree.names.spellings.len()];
    let is_def = |at: &usize| matches!(tree.statements[*at].kind, Kind::Routine(_));
    let (defs, others): (Vec<usize>, Vec<usize>) = (0..reaching.len()).partition(is_def);
    for at in others.into_iter().chain(defs.into_iter().rev()) {
        let mut own = None;
        if let Kind::Routine(def) = &tree.statements[at].kind {
            (reaching[at], own) = (in_calls[usize::from(def.name.0)], Some(def.name));
        }
        for lexeme in tree.tokens_in(tree.statements[at].span) {
            if let Token::FnName(name) = lexeme.token
                && Some(name) != own
            {
                in_calls[usize::from(name.0)] |= reaching[at];
            }
        }
    }
    reaching
}

/// What the code does from each statement up to a RETURN.
fn summaries(tree: &Tree, flow: &WrittenFlow, effects: &[Effect]) -> Vec<Effect> {
    let mut dependants = vec![Vec::new(); effects.len() + 1];
    for at in 0..effects.len() {
        let way_back = flow.calls[at].first().map(|_| at + 1);
        for &next in flow.jumps[at]
            .iter()
            .chain(&flow.calls[at])
            .chain(&way_back)
        {
            dependants[next].push(at);
        }
    }
    let mut summaries = vec![Effect::default(); effects.len() + 1];
    let mut pending: Vec<usize> = (0..effects.len()).collect();
    while let Some(at) = pending.pop() {
        let jumps = flow.jumps[at].iter().map(|&next| summaries[next]);
        let calls = flow.calls[at]
            .iter()
            .map(|&entry| summaries[entry].then(summaries[at + 1]));
        let rest = match tree.statements[at].kind {
            Kind::Return(_) => Effect::NONE,
            _ => jumps.chain(calls).fold(Effect::default(), Effect::or),
        };
        let summary = effects[at].then(rest);
        if summary != summaries[at] {
            summaries[at] = summary;
            pending.extend(&dependants[at]);
        }
    }
    summaries
}
