//! What is kept while a program is lowered: its routines, the graph in hand, and the refusals.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use language::diagnostic::{Cause, Diagnostic, excerpt};
use language::dialects::Rules;
use language::resolve::Program as Basic;
use language::resolve::program::{Kind, RoutineId, SymbolId};
use language::source::Span;

use super::pairing::Pairing;
use super::remarks::Remarks;
use super::traps::Traps;
use super::uses::Uses;
use crate::code::{Op, Program, Stmt};
use crate::graph::{Exit, Graph, Node, RETURN};
use crate::job::Job;
use crate::plan::Plan;
use crate::value::{Type, Value, Var};

pub type Lowered<T> = Result<T, Box<Diagnostic>>;

/// What a routine of the port is made from.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Source {
    #[default]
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
    pub found: Found,
    pub here: Current,
}

/// What has been made or found so far.
#[derive(Default)]
pub struct Found {
    /// That of each routine, in order, and the reverse.
    pub sources: Vec<Source>,
    pub routines: HashMap<Source, usize>,
    pub symbols: HashMap<SymbolId, Var>,
    pub companions: HashMap<(Owner, String), Var>,
    /// Whether each function needs its [`Source::Versions`].
    pub has_versions: HashMap<RoutineId, bool>,
    /// The globals that each routine with a BYREF parameter can name.
    pub globals: HashMap<RoutineId, HashSet<SymbolId>>,
    /// For each FOR, whether a NEXT can run before it has.
    pub can_miss_start: HashMap<usize, bool>,
    /// The INPUTs at which a draft forgets the value that an empty reply would keep.
    pub forgetful: BTreeSet<usize>,
    pub refusals: BTreeMap<Span, Diagnostic>,
}

/// The routine in hand.
#[derive(Default)]
pub struct Current {
    pub index: usize,
    pub source: Source,
    pub graph: Graph,
    pub pairing: Pairing,
    /// The node of each statement, and the statements that are still to be lowered.
    pub nodes: HashMap<usize, usize>,
    pub pending: Vec<usize>,
    /// For each FOR, the node at which a pass begins.
    pub loop_headers: HashMap<usize, usize>,
    pub tail_calls: HashMap<usize, usize>,
    /// The datum or the reply that the assignment in hand takes.
    pub received: Option<Value>,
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

pub fn steps(at: usize, ops: impl IntoIterator<Item = Op>) -> Vec<Stmt> {
    ops.into_iter().map(|op| op.at(at)).collect()
}

impl<'a> Lowerer<'a> {
    pub fn new(job: Job<'a>) -> Self {
        let (basic, plan) = (job.basic, Plan::new(job.basic, !job.idiomatic));
        Self {
            job,
            basic,
            rules: job.rules,
            uses: Uses::new(basic, &plan),
            remarks: Remarks::new(basic, &plan.flow),
            traps: Traps::new(basic, &plan.flow),
            plan,
            program: Program::default(),
            found: Found::default(),
            here: Current::default(),
        }
    }

    /// Notes a refusal, so that lowering can go on to look for more.
    pub fn note<T>(&mut self, result: Lowered<T>) -> Option<T> {
        let refusals = &mut self.found.refusals;
        result
            .map_err(|it| _ = refusals.entry(it.span).or_insert(*it))
            .ok()
    }

    pub fn unsupported<T>(&self, span: Span, why: &str) -> Lowered<T> {
        let text = excerpt(self.basic.text(span));
        let message = format!("cannot translate `{text}`: {why}");
        Err(Diagnostic::error(Cause::Other("untranslatable"), span, message).into())
    }

    pub fn lacks<T>(&self, span: Span, what: &str) -> Lowered<T> {
        let (language, dialect) = (self.job.backend.name, self.rules.name);
        let why = format!("a {language} port of {dialect} BASIC has no {what}");
        self.unsupported(span, &why)
    }

    /// Refuses what needs a helper that the runtime lacks.
    pub fn require(&self, helper: &str, span: Span, what: &str) -> Lowered<()> {
        if self.job.runtime.has(helper) {
            Ok(())
        } else {
            self.lacks(span, what)
        }
    }

    /// `None` is the end of the program.
    pub fn kind(&self, at: usize) -> Option<&'a Kind> {
        Some(&self.basic.statements.get(at)?.kind)
    }

    pub fn add(&mut self, node: Node) -> usize {
        self.here.graph.push(node);
        self.here.graph.len() - 1
    }

    /// The node of a statement, which is queued for lowering if it is new.
    pub fn node(&mut self, at: usize) -> usize {
        *self.here.nodes.entry(at).or_insert_with(|| {
            self.here.pending.push(at);
            self.here.graph.push(Node::bare(at, RETURN));
            self.here.graph.len() - 1
        })
    }

    pub fn fail(&self, at: usize, message: &str) -> Exit {
        failure(format!("line {}: {message}", self.job.line_of(at)))
    }
}
