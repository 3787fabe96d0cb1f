//! What the lowering must know of each variable before it meets the variable.

use std::collections::{BTreeSet, HashMap, HashSet};

use language::resolve::Program as Basic;
use language::resolve::program::{
    Declaration, Dim, Expr, ExprKind, Kind, RoutineId, Statement, SymbolId,
};
use language::source::Span;

use super::records::{place_in, root};
use crate::plan::Plan;

/// Where the program names each variable and each function. A record goes by its first leaf.
#[derive(Default)]
pub struct Uses {
    pub arrays: HashMap<SymbolId, ArrayUses>,
    pub calls: HashMap<RoutineId, HashSet<usize>>,
    /// Where each variable is first named.
    pub spellings: HashMap<SymbolId, Span>,
    /// How many INPUTs can set each variable that is set, and how many other statements.
    pub set: HashMap<SymbolId, [usize; 2]>,
    pub read: HashSet<SymbolId>,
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
    /// `constant` gives the value of a bound that is known before the program runs.
    pub fn new(basic: &Basic, plan: &Plan, constant: impl Fn(&Expr) -> Option<f64>) -> Self {
        let mut uses = Self::default();
        let bounds =
            |dim: &Dim| Option::<Vec<_>>::from_iter(dim.place.subscripts.iter().map(&constant));
        for Declaration { statement, kind } in &basic.declarations {
            for dim in dims(basic, kind) {
                let about = uses.dim(dim, &constant);
                about.declared = bounds(dim).map(|bounds| (*statement, bounds));
                about.lows = about.lows.max(if about.declared.is_none() {
                    Lows::Other
                } else {
                    Lows::Usual
                });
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
            untouched &= matches!(
                kind,
                Kind::Remark | Kind::Nothing | Kind::Print(_) | Kind::Clear
            );
            kind.walk(&mut |expr| untouched &= !matches!(expr.kind, ExprKind::Element(..)));
            for dim in dims(basic, kind) {
                uses.dim(dim, &constant).dims.push((at, bounds(dim)));
            }
            for place in kind.places() {
                uses.mention(basic, at, place.symbol, place.subscripts.len(), place.span);
                uses.set.entry(place.symbol).or_default()
                    [usize::from(!matches!(kind, Kind::Input(_)))] += 1;
            }
        }
        basic.walk(|at, expr| {
            if let ExprKind::Call(routine, _) = expr.kind {
                uses.calls.entry(routine).or_default().insert(at);
            }
            let Some((symbol, subscripts)) = place_in(expr) else {
                return;
            };
            if matches!(expr.kind, ExprKind::Reference(_)) {
                uses.set.entry(symbol).or_default()[1] += 1;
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

    fn dim(&mut self, dim: &Dim, constant: impl Fn(&Expr) -> Option<f64>) -> &mut ArrayUses {
        let about = self.array(dim.place.symbol, dim.place.subscripts.len(), dim.place.span);
        let is_small = |low: &Expr| constant(low).is_some_and(|low| (0.0..100.0).contains(&low));
        about.lows = about.lows.max(match dim.lowest.len() {
            _ if dim.keeps || !dim.lowest.iter().all(is_small) => Lows::Other,
            0 => Lows::Usual,
            _ => Lows::Small,
        });
        about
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
    let arrays = if let Kind::Dim(arrays) = kind {
        &arrays[..]
    } else {
        &[]
    };
    arrays
        .iter()
        .filter(|dim| root(basic, dim.place.symbol) == dim.place.symbol)
}
