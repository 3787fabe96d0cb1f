//! The cross-reference: who sets and reads each variable, and who calls each routine.

use std::collections::{BTreeMap, BTreeSet};

use language::diagnostic::{excerpt, printable};
use language::limits;
use language::resolve::Program;
use language::resolve::program::{Kind, Record, RoutineId, RoutineKind, SymbolId};

use super::flow::{Flow, callees};
use super::tokens::Tokens;
use super::usage::{Access, Usage, usage};

const WIDTH: usize = 80;

/// The whole report, with a line end after each line, or why there is none.
pub fn xref(program: &Program) -> Result<String, String> {
    let (usage, flow) = (usage(program), Flow::new(program));
    let mut report = Report {
        program,
        tokens: Tokens::new(program),
        uses: vec![Vec::new(); program.statements.len()],
        text: String::new(),
    };
    for (&symbol, uses) in &usage {
        for found in uses {
            match found.access {
                Access::Dim => {}
                Access::Set => report.uses[found.statement].push(Use::Sets(symbol)),
                Access::Read => report.uses[found.statement].push(Use::Reads(symbol)),
            }
        }
    }
    let mut callers: BTreeMap<RoutineId, Vec<usize>> = BTreeMap::new();
    let mut calls = program.calls();
    calls.sort_by_key(|&(at, ..)| at);
    for (at, id, _) in calls {
        callers.entry(id).or_default().push(at);
        if program.routine(id).kind == RoutineKind::Procedure {
            report.uses[at].push(Use::Calls(id));
        }
    }
    for at in (0..program.statements.len()).filter(|&at| program.statements[at].kind.is_gosub()) {
        report.uses[at].extend(callees(program, at).into_iter().map(Use::Gosubs));
    }

    report.types();
    report.variables(&usage);
    report.functions(&callers);
    report.procedures(&callers);
    report.subroutines(&flow).ok_or(
        "the subroutines share so many lines that their cross-reference is over the limit",
    )?;
    Ok(report.text)
}

/// What a statement does that a routine's entry lists.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    Gosubs(usize),
    Calls(RoutineId),
    Sets(SymbolId),
    Reads(SymbolId),
}

struct Report<'a> {
    program: &'a Program,
    tokens: Tokens<'a>,
    /// Those of each statement.
    uses: Vec<Vec<Use>>,
    text: String,
}

impl Report<'_> {
    fn types(&mut self) {
        let program = self.program;
        if program.record_types.is_empty() {
            return;
        }
        self.heading("Types", program.record_types.len());
        let mut records = vec![BTreeSet::new(); program.record_types.len()];
        for record in &program.records {
            records[record.ty.0 as usize].insert(record_name(record));
        }
        for (ty, records) in program.record_types.iter().zip(records) {
            self.entry(&excerpt(&ty.name));
            self.row("fields", ty.fields.iter().map(|field| excerpt(&field.name)));
            self.row("records", records);
        }
    }

    /// Those of the main program. A procedure's own are listed with it.
    fn variables(&mut self, usage: &Usage) {
        let mut globals: Vec<_> = usage
            .iter()
            .filter(|&(&symbol, _)| self.program.symbol(symbol).scope.owner().is_none())
            .map(|(&symbol, uses)| (self.variable_name(symbol), uses))
            .collect();
        globals.sort_by(|a, b| a.0.cmp(&b.0));
        self.heading("Variables", globals.len());
        for (name, uses) in globals {
            self.entry(&name);
            for (verb, access) in [
                ("dim", Access::Dim),
                ("set", Access::Set),
                ("read", Access::Read),
            ] {
                let uses = uses.iter().filter(|found| found.access == access);
                self.lines(verb, uses.map(|found| found.statement));
            }
        }
    }

    /// The routines of one kind, by name. A function may have several DEFs.
    fn named(&self, kind: RoutineKind) -> BTreeMap<String, Vec<RoutineId>> {
        let mut named: BTreeMap<String, Vec<RoutineId>> = BTreeMap::new();
        for (id, routine) in self.program.routines.iter().enumerate() {
            if routine.kind == kind && !routine.statements.is_empty() {
                let ids = named.entry(routine.name.clone()).or_default();
                ids.push(RoutineId(id as u32));
            }
        }
        named
    }

    fn functions(&mut self, callers: &BTreeMap<RoutineId, Vec<usize>>) {
        let (program, functions) = (self.program, self.named(RoutineKind::Def));
        self.heading("Functions", functions.len());
        for (name, ids) in functions {
            self.entry(&name);
            let heads = ids.iter().map(|&id| program.routine(id).statements.start);
            self.lines("def", heads);
            let calls = ids.iter().filter_map(|id| callers.get(id));
            self.lines("callers", calls.flatten().copied());
        }
    }

    fn procedures(&mut self, callers: &BTreeMap<RoutineId, Vec<usize>>) {
        let (program, procedures) = (self.program, self.named(RoutineKind::Procedure));
        if procedures.is_empty() {
            return;
        }
        self.heading("Procedures", procedures.values().map(Vec::len).sum());
        for id in procedures.into_values().flatten() {
            let routine = program.routine(id);
            let word = routine.result.map_or("SUB", |_| "FUNCTION");
            let name = |&id: &SymbolId| {
                program
                    .record_of(id)
                    .map_or_else(|| self.variable_name(id), record_name)
            };
            let mut parameters = Vec::from_iter(routine.parameters.iter().map(name));
            parameters.dedup();
            let parameters = parameters.join(", ");
            self.entry(&format!("{word} {}({parameters})", routine.name));
            self.lines("def", [routine.statements.start]);
            self.lines("callers", callers.get(&id).into_iter().flatten().copied());

            let (mut shared, mut locals) = (BTreeSet::new(), BTreeSet::new());
            for &one in self.uses[routine.statements.clone()].iter().flatten() {
                match one {
                    Use::Sets(symbol) | Use::Reads(symbol)
                        if program.symbol(symbol).scope.owner().is_some() =>
                    {
                        if routine.result != Some(symbol) && !routine.parameters.contains(&symbol) {
                            locals.insert(self.variable_name(symbol));
                        }
                    }
                    _ => _ = shared.insert(one),
                }
            }
            self.uses(shared);
            self.row("locals", locals);
        }
    }

    /// `None` if the report would be too large.
    fn subroutines(&mut self, flow: &Flow) -> Option<()> {
        let all: BTreeSet<Use> = self.uses.iter().flatten().copied().collect();
        let all: Vec<Use> = all.into_iter().collect();
        let entries: Vec<usize> = flow.subroutines.iter().map(|called| called.entry).collect();
        let totals = flow.graph().gather(&entries, |at| {
            let indexes = self.uses[at].iter().flat_map(|one| all.binary_search(one));
            indexes.map(|index| index as u32).collect()
        })?;
        self.heading("Subroutines", entries.len());
        for (subroutine, total) in flow.subroutines.iter().zip(totals) {
            let entry = subroutine.entry;
            self.entry(&(self.subroutine_name(entry) + &self.heading_remark(entry)));
            self.lines("callers", subroutine.callers.iter().copied());
            self.uses(total.iter().map(|&(index, _)| all[index as usize]));
            if self.text.len() > limits::REPORT_BYTES {
                return None;
            }
        }
        Some(())
    }

    fn uses(&mut self, uses: impl IntoIterator<Item = Use>) {
        let (mut calls, mut sets, mut reads) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
        for one in uses {
            match one {
                Use::Gosubs(entry) => calls.push(self.subroutine_name(entry)),
                Use::Calls(id) => calls.push(excerpt(&self.program.routine(id).name)),
                Use::Sets(symbol) => _ = sets.insert(self.variable_name(symbol)),
                Use::Reads(symbol) => _ = reads.insert(self.variable_name(symbol)),
            }
        }
        self.row("calls", calls);
        self.row("sets", sets);
        self.row("reads", reads);
    }

    /// `A`, or `A()` for an array, or `A().X` for a field of its records.
    fn variable_name(&self, symbol: SymbolId) -> String {
        let (record, symbol) = (self.program.record_of(symbol), self.program.symbol(symbol));
        match record {
            Some(record) => {
                record_name(record)
                    + &excerpt(symbol.name.strip_prefix(&record.name).unwrap_or_default())
            }
            None => excerpt(&symbol.name) + if symbol.is_array { "()" } else { "" },
        }
    }

    /// A subroutine's label, or else its line number.
    fn subroutine_name(&self, entry: usize) -> String {
        let line = self.program.line_of(entry);
        match self.tokens.label_of(line) {
            Some(label) if line.number.is_none() => excerpt(label),
            _ => self.program.line_label(entry).to_string(),
        }
    }

    /// The remark at the start of a subroutine or just above it.
    fn heading_remark(&self, entry: usize) -> String {
        let near = [entry, entry.saturating_sub(1)].map(|at| &self.program.statements[at]);
        match near.iter().find(|it| matches!(it.kind, Kind::Remark)) {
            Some(remark) => format!("  {}", printable(&excerpt(self.program.text(remark.span)))),
            None => String::new(),
        }
    }

    fn heading(&mut self, title: &str, count: usize) {
        let gap = if self.text.is_empty() { "" } else { "\n" };
        self.text += &format!("{gap}{title} ({count})\n");
    }

    fn entry(&mut self, name: &str) {
        self.text += &format!("  {}\n", name.trim_end());
    }

    /// A row that names the lines of some statements, each once.
    fn lines(&mut self, verb: &str, statements: impl IntoIterator<Item = usize>) {
        let program = self.program;
        let label = |at: usize| match program.listing.included_at(program.statements[at].span) {
            Some(file) => format!("{}:{}", printable(file.file_name()), program.line_label(at)),
            None => program.line_label(at).to_string(),
        };
        let mut labels: Vec<String> = statements.into_iter().map(label).collect();
        labels.dedup();
        self.row(verb, labels);
    }

    /// Nothing if there are no items, and several rows if there are many.
    fn row(&mut self, verb: &str, items: impl IntoIterator<Item = String>) {
        let mut row = format!("    {verb:7}");
        let margin = row.len();
        for item in items {
            if row.len() > margin && row.len() + 1 + item.len() > WIDTH {
                self.text += &format!("{row}\n");
                row = " ".repeat(margin);
            }
            row.push(' ');
            row += &item;
        }
        if row.len() > margin {
            self.text += &format!("{row}\n");
        }
    }
}

fn record_name(record: &Record) -> String {
    excerpt(&record.name) + if record.is_array { "()" } else { "" }
}
