//! What the lowering must know of each variable before it meets the variable.

use std::collections::{BTreeSet, HashMap, HashSet};

use language::resolve::Program as Basic;
use language::resolve::program::{
    Declaration, Dim, Expr, ExprKind, Kind, Operator, RoutineId, Statement, SymbolId, Type,
};
use language::source::Span;

use crate::plan::Plan;
use crate::value::Value;

/// Where the program names each variable and each function. A record goes by its first leaf.
#[derive(Default)]
pub struct Uses {
    pub arrays: HashMap<SymbolId, ArrayUses>,
    pub calls: HashMap<RoutineId, HashSet<usize>>,
    /// Where each variable is first named.
    pub spellings: HashMap<SymbolId, Span>,
    /// How many statements can set each variable that is set, and how many of them are INPUTs.
    pub set: HashMap<SymbolId, usize>,
    pub asked: HashMap<SymbolId, usize>,
    /// The variables that are given a literal other than 0 or "".
    pub defaulted: HashSet<SymbolId>,
    pub read: HashSet<SymbolId>,
    /// The CONSTs whose values are known.
    pub constants: HashMap<SymbolId, Value>,
    /// The first label of each statement that has one.
    pub labels: HashMap<usize, String>,
    /// The RUN and CLEAR statements that can find something to forget.
    pub clears: Vec<usize>,
}

#[derive(Default)]
pub struct ArrayUses {
    /// The DIM that holds from the start, and its bounds.
    pub declared: Option<(usize, Vec<f64>)>,
    /// Each DIM that runs, with its bounds if they are constants.
    pub dims: Vec<(usize, Option<Vec<f64>>)>,
    pub lows: Lows,
    pub mentions: HashSet<usize>,
    /// Its numbers of subscripts, with 0 for the whole array.
    pub ranks: BTreeSet<usize>,
}

/// An array's lower bounds. REDIM PRESERVE counts as `Other`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lows {
    #[default]
    Usual,
    Small,
    Other,
}

impl Uses {
    pub fn new(basic: &Basic, plan: &Plan) -> Self {
        let mut uses = Self::default();
        for (name, at) in basic.labels.iter().rev() {
            uses.labels.insert(*at, name.clone());
        }
        for step in basic
            .declarations
            .iter()
            .flat_map(|one| one.kind.assignments())
        {
            let known = match &step.value.kind {
                ExprKind::Text(text) => Some(Value::Text(text.clone())),
                _ => uses.folded(&step.value).map(Value::int),
            };
            uses.constants
                .extend(known.map(|known| (step.place.symbol, known)));
        }
        for Declaration { statement, kind } in &basic.declarations {
            for dim in dims(basic, kind) {
                let (about, bounds) = uses.dim(basic, dim);
                about.lows = if bounds.is_some() {
                    about.lows
                } else {
                    Lows::Other
                };
                about.declared = bounds.map(|bounds| (*statement, bounds));
            }
        }
        let mut untouched = true;
        for (at, Statement { kind, .. }) in basic.statements.iter().enumerate() {
            if !plan.flow.is_reachable(at) {
                continue;
            }
            match kind {
                Kind::Clear if untouched && plan.runs_at_most_once(at) => {}
                Kind::Run(_) | Kind::Clear => uses.clears.push(at),
                _ => {}
            }
            use Kind::{Clear, Nothing, Print, Remark};
            untouched &= matches!(kind, Remark | Nothing | Print(_) | Clear);
            kind.walk(&mut |expr| untouched &= !matches!(expr.kind, ExprKind::Element(..)));
            for dim in dims(basic, kind) {
                let (about, bounds) = uses.dim(basic, dim);
                about.dims.push((at, bounds));
            }
            for place in kind.places() {
                uses.mention(basic, at, place.symbol, place.subscripts.len(), place.span);
                *uses.set.entry(place.symbol).or_default() += 1;
                *uses.asked.entry(place.symbol).or_default() +=
                    usize::from(matches!(kind, Kind::Input(_)));
            }
            let defaults = kind
                .assignments()
                .iter()
                .filter(|step| match &step.value.kind {
                    ExprKind::Text(text) => !text.is_empty(),
                    _ => step.value.constant().is_some_and(|number| number != 0.0),
                });
            uses.defaulted
                .extend(defaults.map(|step| step.place.symbol));
        }
        basic.walk(|at, expr| {
            if let ExprKind::Call(routine, _) = expr.kind {
                uses.calls.entry(routine).or_default().insert(at);
            }
            let Some((symbol, subscripts)) = place_in(expr) else {
                return;
            };
            if matches!(expr.kind, ExprKind::Reference(_)) {
                *uses.set.entry(symbol).or_default() += 1;
            }
            uses.read.insert(symbol);
            // The other leaves of a record repeat the first's subscripts or bounds, by naming it whole.
            let in_dim =
                || dims(basic, &basic.statements[at].kind).any(|dim| dim.place.span == expr.span);
            if !subscripts.is_empty() || root(basic, symbol) == symbol && !in_dim() {
                uses.mention(basic, at, symbol, subscripts.len(), expr.span);
            }
        });
        uses
    }

    /// The value of a number made only of literals and known CONSTs.
    fn folded(&self, expr: &Expr) -> Option<f64> {
        let of = |inner| self.folded(inner);
        let is_small = |number: &f64| number.fract() == 0.0 && number.abs() < 32768.0;
        let exact = match &expr.kind {
            ExprKind::Number(number) => return Some(*number),
            ExprKind::Variable(symbol) => self.constants.get(symbol)?.constant()?,
            ExprKind::Negate(inner) => -of(inner)?,
            ExprKind::Convert(inner) => of(inner).filter(is_small)?,
            ExprKind::Binary(Operator::Add, left, right) => of(left)? + of(right)?,
            ExprKind::Binary(Operator::Subtract, left, right) => of(left)? - of(right)?,
            ExprKind::Binary(Operator::Multiply, left, right) => of(left)? * of(right)?,
            _ => return None,
        };
        (expr.ty == Type::Double && exact.is_finite() || is_small(&exact)).then_some(exact)
    }

    /// With its bounds, if they are known before the program runs.
    fn dim(&mut self, basic: &Basic, dim: &Dim) -> (&mut ArrayUses, Option<Vec<f64>>) {
        let half = f64::from(basic.rules.running.rounds_indexes) / 2.0;
        let whole = |bound: &Expr| Some((self.folded(bound)? + half).floor().clamp(-1e9, 1e9));
        let is_small = |low: &Expr| whole(low).is_some_and(|low| (0.0..100.0).contains(&low));
        let lows = match dim.lowest.len() {
            _ if dim.keeps || !dim.lowest.iter().all(is_small) => Lows::Other,
            0 => Lows::Usual,
            _ => Lows::Small,
        };
        let bounds = dim.place.subscripts.iter().map(whole).collect();
        let about = self.array(dim.place.symbol, dim.place.subscripts.len(), dim.place.span);
        about.lows = about.lows.max(lows);
        (about, bounds)
    }

    fn array(&mut self, symbol: SymbolId, rank: usize, span: Span) -> &mut ArrayUses {
        self.spellings.entry(symbol).or_insert(span);
        let about = self.arrays.entry(symbol).or_default();
        about.ranks.insert(rank);
        about
    }

    fn mention(&mut self, basic: &Basic, at: usize, symbol: SymbolId, rank: usize, span: Span) {
        let symbol = root(basic, symbol);
        self.spellings.entry(symbol).or_insert(span);
        if basic.symbol(symbol).is_array {
            self.array(symbol, rank, span).mentions.insert(at);
        }
    }
}

fn dims<'a>(basic: &Basic, kind: &'a Kind) -> impl Iterator<Item = &'a Dim> {
    let arrays = match kind {
        Kind::Dim(arrays) => arrays.iter(),
        _ => [].iter(),
    };
    arrays.filter(|dim| root(basic, dim.place.symbol) == dim.place.symbol)
}

/// The symbol itself, or the first leaf of its record.
pub fn root(basic: &Basic, id: SymbolId) -> SymbolId {
    let record = basic.symbol(id).record;
    record.map_or(id, |record| basic.records[record.0 as usize].leaves[0])
}

/// The variable or the element that an expression reads or refers to.
pub fn place_in(expr: &Expr) -> Option<(SymbolId, &[Expr])> {
    match &expr.kind {
        ExprKind::Variable(symbol) | ExprKind::Array(symbol) => Some((*symbol, &[])),
        ExprKind::Element(symbol, subscripts) => Some((*symbol, subscripts)),
        ExprKind::Reference(place) => Some((place.symbol, &place.subscripts)),
        _ => None,
    }
}
