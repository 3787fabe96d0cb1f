//! What is kept while a program is lowered: its routines, its variables and its refusals.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use language::diagnostic::{Diagnostic, excerpt};
use language::dialects::Rules;
use language::resolve::Program as Basic;
use language::resolve::program::{self as basic, Expr, ExprKind, Kind, RoutineId, SymbolId};
use language::source::Span;

use super::records::root;
use super::remarks::Remarks;
use super::traps::Traps;
use super::uses::{Lows, Uses};
use crate::code::{Array, Jump, Op, Program, RoutineKind, Scope};
use crate::graph::Exit;
use crate::job::Job;
use crate::names::english::snake_case;
use crate::plan::Plan;
use crate::value::{Type, Value, Var};

pub type Lowered<T> = Result<T, Box<Diagnostic>>;

pub const RETURN: Exit = Exit::Leave(Op::Jump(Jump::Return));
/// The highest subscript of an array that has no DIM.
const IMPLIED_BOUND: f64 = 10.0;

/// What a routine of the port is made from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Source {
    Main,
    /// With its first statement.
    Subroutine(usize),
    /// A DEF, SUB or FUNCTION.
    Own(RoutineId),
    /// Calls whichever DEF of a name has run last.
    Versions(RoutineId),
    /// What CLEAR and RUN do.
    Clear,
}

/// What a variable that the listing does not have is made for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Owner {
    Program,
    /// One call of the routine in hand, and an index that tells its variables apart.
    Call(usize, usize),
    Statement(usize),
}

pub struct Lowerer<'a> {
    pub job: Job<'a>,
    pub basic: &'a Basic,
    pub rules: &'a Rules,
    pub plan: Plan<'a>,
    pub uses: Uses,
    pub remarks: Remarks,
    pub traps: Traps,
    pub program: Program,
    pub sources: Vec<Source>,
    /// The routine in hand.
    pub current: usize,
    pub source: Source,
    /// What stands for [`ExprKind::Datum`] or [`ExprKind::Reply`].
    pub received: Option<Value>,
    /// Whether each function looked at needs its [`Source::Versions`].
    pub has_versions: HashMap<RoutineId, bool>,
    pub refusals: BTreeMap<Span, Diagnostic>,
    /// The CONSTs whose values are known.
    pub constants: HashMap<SymbolId, ExprKind>,
    /// The globals that each routine with a BYREF parameter can name.
    pub globals: HashMap<RoutineId, HashSet<SymbolId>>,
    /// The INPUTs at which a draft forgets the value that an empty reply would keep.
    pub forgetful: BTreeSet<usize>,
    labels: HashMap<usize, &'a str>,
    routines: HashMap<Source, usize>,
    symbols: HashMap<SymbolId, Var>,
    companions: HashMap<(Owner, String), Var>,
}

pub fn refusal(span: Span, message: impl Into<String>) -> Box<Diagnostic> {
    Box::new(Diagnostic::error("untranslatable", span, message))
}

pub fn command(name: &'static str, arguments: impl Into<Vec<Value>>) -> Op {
    Op::Do(Value::action(name, Type::Nothing, arguments))
}

pub fn halt(name: &'static str, arguments: impl Into<Vec<Value>>) -> Exit {
    Exit::Leave(Op::Halt(Value::action(name, Type::Nothing, arguments)))
}

pub fn failure(message: String) -> Exit {
    halt("fail", [Value::Text(message)])
}

/// The value of a number made only of literals and known CONSTs.
fn folded(expr: &Expr, constants: &HashMap<SymbolId, ExprKind>) -> Option<f64> {
    let of = |inner| folded(inner, constants);
    let exact = match &expr.kind {
        ExprKind::Number(number) => return Some(*number),
        ExprKind::Variable(symbol) => match constants.get(symbol)? {
            ExprKind::Number(number) => *number,
            _ => return None,
        },
        ExprKind::Negate(inner) => -of(inner)?,
        ExprKind::Convert(inner) => {
            of(inner).filter(|number| number.fract() == 0.0 && number.abs() < 32768.0)?
        }
        ExprKind::Binary(basic::Operator::Add, left, right) => of(left)? + of(right)?,
        ExprKind::Binary(basic::Operator::Subtract, left, right) => of(left)? - of(right)?,
        ExprKind::Binary(basic::Operator::Multiply, left, right) => of(left)? * of(right)?,
        _ => return None,
    };
    let is_exact =
        expr.ty == basic::Type::Double || (exact.fract() == 0.0 && exact.abs() < 32768.0);
    (is_exact && exact.is_finite()).then_some(exact)
}

impl<'a> Lowerer<'a> {
    pub fn new(job: Job<'a>) -> Self {
        let (basic, plan) = (job.basic, Plan::new(job.basic, !job.idiomatic));
        let mut constants = HashMap::new();
        for step in basic
            .declarations
            .iter()
            .flat_map(|declaration| declaration.kind.assignments())
        {
            let known = match &step.value.kind {
                text @ ExprKind::Text(_) => Some(text.clone()),
                _ => folded(&step.value, &constants).map(ExprKind::Number),
            };
            constants.extend(known.map(|known| (step.place.symbol, known)));
        }
        let half = if basic.rules.running.rounds_indexes {
            0.5
        } else {
            0.0
        };
        let whole = |bound: f64| (bound + half).floor().clamp(-1e9, 1e9);
        Self {
            job,
            basic,
            rules: &basic.rules,
            uses: Uses::new(basic, &plan, |bound| folded(bound, &constants).map(whole)),
            remarks: Remarks::new(basic, &plan.flow),
            traps: Traps::new(basic, &plan.flow),
            plan,
            program: Program::default(),
            sources: Vec::new(),
            current: 0,
            source: Source::Main,
            received: None,
            has_versions: HashMap::new(),
            refusals: BTreeMap::new(),
            constants,
            labels: (basic.labels.iter().rev().map(|(name, at)| (*at, &name[..]))).collect(),
            globals: HashMap::new(),
            forgetful: BTreeSet::new(),
            routines: HashMap::new(),
            symbols: HashMap::new(),
            companions: HashMap::new(),
        }
    }

    pub fn refuse(&mut self, refusal: Diagnostic) {
        self.refusals.entry(refusal.span).or_insert(refusal);
    }

    pub fn unsupported<T>(&self, span: Span, why: &str) -> Lowered<T> {
        let text = excerpt(self.basic.text(span));
        Err(refusal(span, format!("cannot translate `{text}`: {why}")))
    }

    pub fn lacks<T>(&self, span: Span, what: &str) -> Lowered<T> {
        let (language, dialect) = (self.job.backend.name, self.rules.name);
        self.unsupported(
            span,
            &format!("a {language} port of {dialect} BASIC has no {what}"),
        )
    }

    pub fn refuse_for(&mut self, span: Span, what: &str) {
        if let Err(refusal) = self.lacks::<()>(span, what) {
            self.refuse(*refusal);
        }
    }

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
        if let Some(&known) = self.routines.get(&source) {
            return known;
        }
        let (name, kind, at) = match source {
            Source::Main => ("main".into(), RoutineKind::Main, None),
            Source::Clear => ("clear_variables".into(), RoutineKind::Subroutine, None),
            Source::Subroutine(entry) => {
                (self.label_at(entry), RoutineKind::Subroutine, Some(entry))
            }
            Source::Own(id) | Source::Versions(id) => {
                let own = self.basic.routine(id);
                let name = match own.name.strip_prefix("FN") {
                    Some(rest) if own.kind == basic::RoutineKind::Def => format!("fn_{rest}"),
                    _ => {
                        self.as_written(&own.name, self.basic.statements[own.statements.start].span)
                    }
                };
                let kind = if own.value.is_some() {
                    RoutineKind::Formula
                } else {
                    RoutineKind::Declared
                };
                (snake_case(&name), kind, Some(own.statements.start))
            }
        };
        let index = self.program.add_routine(name, kind, at);
        self.sources.push(source);
        self.routines.insert(source, index);
        if let Source::Own(id) | Source::Versions(id) = source {
            let (basic, back) = (self.basic, self.handed_back(id));
            let own = basic.routine(id);
            let mut copy = |symbol: &SymbolId| match source {
                Source::Own(_) => self.variable(*symbol),
                _ => self.add_symbol(*symbol),
            };
            let parameters = own
                .parameters
                .iter()
                .filter(|&&one| root(basic, one) == one);
            let parameters = parameters.map(&mut copy).collect();
            let results = own.result.iter().chain(&back).map(copy).collect();
            (
                self.program.routines[index].parameters,
                self.program.routines[index].results,
            ) = (parameters, results);
        }
        index
    }

    fn label_at(&self, entry: usize) -> String {
        match self.labels.get(&entry) {
            Some(label) => snake_case(label),
            None => format!("sub_{}", self.job.line_of(entry)),
        }
    }

    /// A name with the case and all the letters that the text gives it.
    pub fn as_written(&self, name: &str, span: Span) -> String {
        let stem = name.trim_end_matches(['$', '%', '!', '#']);
        let mut words = self
            .basic
            .text(span)
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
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
                let owner = Owner::Call(self.current, id.0.into());
                Ok(self.companion(owner, "value".into(), self.type_of(symbol.ty)))
            }
            (basic::Scope::Local(owner) | basic::Scope::Parameter(owner), _)
                if self.source != Source::Own(owner) =>
            {
                self.unsupported(
                    span,
                    "a jump reaches it from outside the routine that it belongs to",
                )
            }
            _ => Ok(self.variable(id)),
        }
    }

    pub fn variable(&mut self, id: SymbolId) -> Var {
        if let Some(&known) = self.symbols.get(&id) {
            return known;
        }
        let variable = self.add_symbol(id);
        *self.symbols.entry(id).or_insert(variable)
    }

    fn add_symbol(&mut self, id: SymbolId) -> Var {
        let symbol = self.basic.symbol(id);
        let record = symbol.record.map(|id| &self.basic.records[id.0 as usize]);
        let ty = record.map_or(self.type_of(symbol.ty), |record| Type::Record(record.ty.0));
        let written = record.map_or(&symbol.name, |record| &record.name);
        let initial = self.constants.get(&id).map(|known| match known {
            ExprKind::Text(text) => Value::Text(text.clone()),
            ExprKind::Number(number) => Value::Number(*number, ty),
            _ => unreachable!("only literals are known"),
        });
        let scope = match symbol.scope {
            _ if initial.is_some() => Scope::Constant,
            basic::Scope::Global | basic::Scope::Constant => Scope::Global,
            basic::Scope::Parameter(_) | basic::Scope::Local(_) | basic::Scope::Temporary => {
                Scope::Local
            }
        };
        let is_result = matches!(symbol.scope, basic::Scope::Local(owner) if self.basic.routine(owner).result == Some(id));
        let name = match self.uses.spellings.get(&id) {
            _ if is_result => "result".into(),
            Some(&span) => snake_case(&self.as_written(written, span)),
            None => snake_case(written),
        };
        let one_record = record.map(|_| Array {
            is_record: true,
            ..Array::default()
        });
        let array = symbol.is_array.then(|| self.array(id)).or(one_record);
        let variable = self.program.add_variable(name, ty, scope);
        let about = &mut self.program.variables[variable];
        about.basic = written.clone() + if symbol.is_array { "()" } else { "" };
        (about.array, about.initial) = (array, initial);
        variable
    }

    /// A variable that the listing does not have. It is the same one for the same owner and name.
    pub fn companion(&mut self, owner: Owner, name: String, ty: Type) -> Var {
        let scope = if matches!(owner, Owner::Call(..)) {
            Scope::Local
        } else {
            Scope::Global
        };
        let program = &mut self.program;
        let known = self.companions.entry((owner, name.clone()));
        *known.or_insert_with(|| program.add_variable(name, ty, scope))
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
        let is_steady = self.uses.clears.is_empty() && ranks.len() == 1;
        let rank = if is_steady { ranks[0] } else { 0 };
        // A list can leave its first few elements unused.
        let is_list = self.job.idiomatic && rank > 0;
        if uses.lows == Lows::Other || uses.lows == Lows::Small && !is_list {
            return Array::default();
        }
        let lowest = self.rules.resolving.lowest_subscript as f64;
        let settled = |at, bounds: &[f64], rank| Array {
            rank,
            bounds: Some(bounds.to_vec()),
            at,
            is_record: false,
        };
        let is_plain = |bounds: &[f64]| {
            bounds
                .iter()
                .all(|&bound| bound >= lowest && bound.fract() == 0.0)
                && bounds.iter().product::<f64>() < 1e7
        };
        match (&uses.declared, &uses.dims[..]) {
            (Some((at, bounds)), dims) => settled(
                Some(*at),
                bounds,
                if dims.is_empty() && is_plain(bounds) {
                    rank
                } else {
                    0
                },
            ),
            (None, []) => match ranks[..] {
                [1] if self.rules.running.lists_grow => Array::default(),
                [count @ 1..=3] => settled(None, &vec![IMPLIED_BOUND; count], rank),
                _ => Array::default(),
            },
            (None, [(at, bounds)])
                if self.uses.clears.is_empty() && self.plan.comes_first(*at, &uses.mentions) =>
            {
                // A second DIM is an error, which an idiomatic port need not repeat.
                let runs_once = self.plan.runs_at_most_once(*at)
                    || (self.job.idiomatic && !self.rules.resolving.dim_declares && rank > 0);
                match bounds {
                    Some(bounds) if runs_once && is_plain(bounds) => {
                        settled(Some(*at), bounds, rank)
                    }
                    _ => Array {
                        rank,
                        ..Array::default()
                    },
                }
            }
            (None, _) => Array::default(),
        }
    }

    pub fn is_tail_call(&self, from: usize, to: usize) -> bool {
        let entry = match self.source {
            Source::Subroutine(entry) => Some(entry),
            _ => None,
        };
        self.plan.is_tail_call(entry, from, to)
    }

    /// `None` is the end of the program.
    pub fn kind(&self, at: usize) -> Option<&'a Kind> {
        self.basic
            .statements
            .get(at)
            .map(|statement| &statement.kind)
    }
}
