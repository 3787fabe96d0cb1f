//! What every emitter keeps while it writes, and the parts of a file that differ only in spelling.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};

use super::page::{INDENT, Page};
use crate::code::{self, Program, Routine, Scope};
use crate::job::Job;
use crate::value::{Type, Value, Var};

/// `L` is what one language needs besides.
pub struct Writer<'a, L> {
    pub job: Job<'a>,
    pub program: &'a Program,
    pub page: Page,
    /// The index of the routine in hand.
    pub routine: usize,
    /// The names that the code takes from the runtime.
    pub needs: RefCell<HashSet<&'static str>>,
    pub own: L,
}

impl<'a, L> Writer<'a, L> {
    pub fn new(job: Job<'a>, program: &'a Program, own: L) -> Self {
        Self {
            job,
            program,
            page: Page::new(job.backend.comment_mark),
            routine: 0,
            needs: RefCell::default(),
            own,
        }
    }

    pub fn need(&self, name: &'static str) -> &'static str {
        debug_assert!(self.job.runtime.has(name), "there is no helper {name}");
        self.needs.borrow_mut().insert(name);
        name
    }

    pub fn current(&self) -> &'a Routine {
        &self.program.routines[self.routine]
    }

    pub fn type_of(&self, value: &Value) -> Type {
        self.program.type_of(value)
    }

    pub fn zero(&self, variable: Var) -> Value {
        Value::zero(self.program.variables[variable].ty)
    }

    /// The literal that a value is, or that a constant stands for.
    pub fn literal<'v>(&'v self, value: &'v Value) -> Option<&'v Value> {
        match value.variable().map(|v| &self.program.variables[v]) {
            Some(about) if about.scope == Scope::Constant => about.initial.as_ref(),
            _ => value.is_literal().then_some(value),
        }
    }

    /// The statement that gives an array its bounds.
    pub fn dim_of(&self, variable: Var) -> Option<usize> {
        self.program.array(variable)?.at
    }

    /// The variables of one scope that the code names. All but constants are in alphabetical order.
    pub fn variables_in(&self, scope: Scope) -> Vec<Var> {
        let Program {
            routines,
            variables,
            ..
        } = self.program;
        let used = BTreeSet::from_iter(routines.iter().flat_map(|one| code::variables(&one.body)));
        let mut found = Vec::from_iter(used.into_iter().filter(|&v| variables[v].scope == scope));
        if scope != Scope::Constant {
            found.sort_by_key(|&variable| &variables[variable].name);
        }
        found
    }

    /// The arrays that the routine in hand must make for itself.
    pub fn local_arrays(&self) -> BTreeSet<Var> {
        let (program, routine) = (self.program, self.current());
        let arrays = code::variables(&routine.body).filter(|&v| program.is_array(v));
        BTreeSet::from_iter(
            arrays.filter(|&v| program.is_local(v) && !routine.parameters.contains(&v)),
        )
    }

    /// Writes the constants, given the row for each name and value.
    pub fn constants(&mut self, row: impl Fn(&Self, &str, &Value) -> String) {
        let constants = self.variables_in(Scope::Constant);
        self.page.blanks(constants.len().min(1));
        for about in constants.iter().map(|&v| &self.program.variables[v]) {
            let text = about.initial.iter().map(|it| row(self, &about.name, it));
            self.page.row(None, String::from_iter(text));
        }
    }

    /// Writes the main program, and then the routines that are called, in the order of the listing.
    /// `write` is told whether the routine never comes back.
    pub fn routines(&mut self, gap: usize, write: impl Fn(&mut Self, bool)) {
        let (callers, never_return) = (self.program.callers(), self.program.never_return());
        let mut order = Vec::from_iter((1..callers.len()).filter(|&at| !callers[at].is_empty()));
        order.sort_by_key(|&routine| self.program.routines[routine].at);
        for routine in [0].into_iter().chain(order) {
            self.routine = routine;
            self.page.blanks(gap);
            self.page.remarks(self.current().split_heading().0);
            write(self, never_return[routine]);
        }
    }

    /// Writes the last remarks, and the DATA between two rows if anything reads it.
    pub fn data(
        &mut self,
        gap: usize,
        [open, close]: [&str; 2],
        item: fn(&Self, &Value) -> String,
    ) {
        let Program {
            data, last_remarks, ..
        } = self.program;
        let is_read = self.needs.borrow().iter().any(|it| it.starts_with("read_"));
        let rows = data.as_ref().filter(|_| is_read);
        if rows.is_some() || !last_remarks.is_empty() {
            self.page.blanks(gap);
            self.page.remarks(last_remarks);
        }
        let Some(rows) = rows else { return };
        self.page.row(None, open);
        for (at, items) in rows {
            let items = items.iter().map(|one| item(self, one) + ",").collect();
            self.page.wrapped(Some(*at), INDENT, items, " ");
        }
        self.page.row(None, close);
    }
}
