//! The port's routine or variable for each of the listing's, and those that it adds.

use language::resolve::program::{self as basic, RoutineId, SymbolId};
use language::source::Span;

use super::lowerer::{Lowered, Lowerer, Owner, Source};
use super::uses::{Lows, root};
use crate::code::{Array, RoutineKind, Scope};
use crate::names::english::snake_case;
use crate::value::{Type, Value, Var};

/// The highest subscript of an array that has no DIM.
const IMPLIED_BOUND: f64 = 10.0;

impl Lowerer<'_> {
    /// BASIC's integers are lowered as plain numbers, and inferred again with the others.
    pub fn type_of(&self, ty: basic::Type) -> Type {
        match ty {
            basic::Type::Text => Type::Text,
            basic::Type::Double | basic::Type::Long => Type::Double,
            basic::Type::Single | basic::Type::Integer => self.job.real,
        }
    }

    /// The index of a routine, which is queued for lowering if it is new.
    pub fn routine(&mut self, source: Source) -> usize {
        if let Some(&known) = self.found.routines.get(&source) {
            return known;
        }
        let (name, kind, at) = match source {
            Source::Main => ("main".into(), RoutineKind::Main, None),
            Source::Clear => ("clear_variables".into(), RoutineKind::Subroutine, None),
            Source::Subroutine(entry) => {
                let label = self.uses.labels.get(&entry).cloned();
                let name = label.unwrap_or(format!("sub_{}", self.job.line_of(entry)));
                (name, RoutineKind::Subroutine, Some(entry))
            }
            Source::Own(id) | Source::Versions(id) => self.declared(id),
        };
        let index = self.program.add_routine(snake_case(&name), kind, at);
        self.found.sources.push(source);
        self.found.routines.insert(source, index);
        if let Source::Own(id) | Source::Versions(id) = source {
            let (basic, results) = (self.basic, self.results(id));
            let mut copy = |symbol: SymbolId| match source {
                Source::Own(_) => self.variable(symbol),
                _ => self.add_symbol(symbol),
            };
            let parameters = basic.routine(id).parameters.iter().copied();
            let parameters = parameters.filter(|&one| root(basic, one) == one);
            let parameters = parameters.map(&mut copy).collect();
            let results = results.into_iter().map(copy).collect();
            let routine = &mut self.program.routines[index];
            (routine.parameters, routine.results) = (parameters, results);
        }
        index
    }

    fn declared(&self, id: RoutineId) -> (String, RoutineKind, Option<usize>) {
        let own = self.basic.routine(id);
        let at = own.statements.start;
        let name = match own.name.strip_prefix("FN") {
            Some(rest) if own.kind == basic::RoutineKind::Def => format!("fn_{rest}"),
            _ => self.as_written(&own.name, self.basic.statements[at].span),
        };
        match own.value {
            Some(_) => (name, RoutineKind::Formula, Some(at)),
            None => (name, RoutineKind::Declared, Some(at)),
        }
    }

    /// A name with the case and all the letters that the text gives it.
    pub fn as_written(&self, name: &str, span: Span) -> String {
        let (stem, text) = (
            name.trim_end_matches(['$', '%', '!', '#']),
            self.basic.text(span),
        );
        let mut words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let may_be_cut = stem.len() == self.rules.resolving.significant_letters;
        let is_it = |word: &&str| {
            word.eq_ignore_ascii_case(stem)
                || may_be_cut && word.to_ascii_uppercase().starts_with(stem)
        };
        words.find(is_it).unwrap_or(stem).into()
    }

    /// The variable that a symbol means in the routine in hand.
    pub fn symbol(&mut self, id: SymbolId, span: Span) -> Lowered<Var> {
        let symbol = self.basic.symbol(id);
        match (symbol.scope, symbol.hides) {
            (_, Some(global)) => Ok(self.variable(global)),
            (basic::Scope::Temporary, _) => {
                let owner = Owner::Call(self.here.index, id.0.into());
                Ok(self.companion(owner, "value".into(), self.type_of(symbol.ty)))
            }
            (basic::Scope::Local(owner) | basic::Scope::Parameter(owner), _)
                if self.here.source != Source::Own(owner) =>
            {
                self.unsupported(span, "a jump reaches it from outside its routine")
            }
            _ => Ok(self.variable(id)),
        }
    }

    pub fn variable(&mut self, id: SymbolId) -> Var {
        if let Some(&known) = self.found.symbols.get(&id) {
            return known;
        }
        let variable = self.add_symbol(id);
        *self.found.symbols.entry(id).or_insert(variable)
    }

    fn add_symbol(&mut self, id: SymbolId) -> Var {
        let symbol = self.basic.symbol(id);
        let record = symbol.record.map(|id| &self.basic.records[id.0 as usize]);
        let ty = record.map_or(self.type_of(symbol.ty), |record| Type::Record(record.ty.0));
        let written = record.map_or(&symbol.name, |record| &record.name);
        let initial = self.uses.constants.get(&id).map(|known| match known {
            Value::Number(number, _) => Value::Number(*number, ty),
            text => text.clone(),
        });
        let scope = match symbol.scope {
            _ if initial.is_some() => Scope::Constant,
            basic::Scope::Global | basic::Scope::Constant => Scope::Global,
            _ => Scope::Local,
        };
        let is_result = |owner: RoutineId| self.basic.routine(owner).result == Some(id);
        let name = match (symbol.scope, self.uses.spellings.get(&id)) {
            (basic::Scope::Local(owner), _) if is_result(owner) => "result".into(),
            (_, Some(&span)) => snake_case(&self.as_written(written, span)),
            (_, None) => snake_case(written),
        };
        let mut array = symbol.is_array.then(|| self.array(id));
        if record.is_some() && !symbol.is_array {
            array.insert(Array::default()).is_record = true;
        }
        let variable = self.program.add_variable(name, ty, scope);
        let about = &mut self.program.variables[variable];
        about.basic = written.clone() + if symbol.is_array { "()" } else { "" };
        (about.array, about.initial) = (array, initial);
        variable
    }

    /// A variable that the listing does not have. It is the same one for the same owner and name.
    pub fn companion(&mut self, owner: Owner, name: String, ty: Type) -> Var {
        let scope = match owner {
            Owner::Call(..) => Scope::Local,
            Owner::Program | Owner::Statement(_) => Scope::Global,
        };
        let known = self.found.companions.entry((owner, name.clone()));
        *known.or_insert_with(|| self.program.add_variable(name, ty, scope))
    }

    pub fn temporary(&mut self, name: &str, ty: Type) -> Value {
        Value::Variable(self.program.add_variable(name, ty, Scope::Local))
    }

    /// Settles an array's bounds, if it can be made when its routine starts.
    fn array(&mut self, id: SymbolId) -> Array {
        let is_given = matches!(self.basic.symbol(id).scope, basic::Scope::Parameter(_));
        let (Some(uses), false) = (self.uses.arrays.get(&id), is_given) else {
            return Array::default();
        };
        let ranks = Vec::from_iter(uses.ranks.iter().copied());
        let is_kept = self.uses.clears.is_empty();
        let rank = if is_kept && ranks.len() == 1 {
            ranks[0]
        } else {
            0
        };
        // A list can leave its first few elements unused.
        let is_list = self.job.idiomatic && rank > 0;
        let lowest = self.rules.resolving.lowest_subscript as f64;
        let is_plain = |bounds: &[f64]| {
            bounds.iter().all(|&bound| bound >= lowest) && bounds.iter().product::<f64>() < 1e7
        };
        let (rank, bounds, at) = match (&uses.declared, &uses.dims[..], &ranks[..]) {
            _ if uses.lows == Lows::Other || uses.lows == Lows::Small && !is_list => {
                (0, None, None)
            }
            (Some((at, bounds)), [], _) if is_plain(bounds) => {
                (rank, Some(bounds.clone()), Some(*at))
            }
            (Some((at, bounds)), ..) => (0, Some(bounds.clone()), Some(*at)),
            (None, [], [1]) if self.rules.running.lists_grow => (0, None, None),
            (None, [], &[count @ 1..=3]) => (rank, Some(vec![IMPLIED_BOUND; count]), None),
            (None, [(at, bounds)], _) if is_kept && self.plan.comes_first(*at, &uses.mentions) => {
                // A second DIM is an error, which an idiomatic port need not repeat.
                let runs_once = self.plan.runs_at_most_once(*at)
                    || is_list && !self.rules.resolving.dim_declares;
                let bounds = bounds.clone().filter(|all| runs_once && is_plain(all));
                let at = bounds.is_some().then_some(*at);
                (rank, bounds, at)
            }
            _ => (0, None, None),
        };
        Array {
            rank,
            bounds,
            at,
            is_record: false,
        }
    }
}
