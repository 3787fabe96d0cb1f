//! The compiler's state, the order of its work, and its labels.

use std::collections::HashMap;
use std::rc::Rc;

use language::diagnostic::Diagnostic;
use language::dialects::builtin::Builtin;
use language::resolve::pace;
use language::resolve::program::{Expr, Kind, Program, RoutineKind, SymbolId, Target, Type};
use language::source::Span;

use super::code::{Address, Code, List, Op, Operand, Reg, RoutineCode};
use super::registers::Registers;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Marks each statement and assignment, for step limits, tracing and coverage.
    pub instrumented: bool,
    /// In instrumented code, also marks each comparison.
    pub comparisons: bool,
    /// Passes the time that the machine took, where the program's timing rests on that.
    pub paced: bool,
    /// Uses 64-bit registers even for a program with no doubles, as a later command may have some.
    pub wide: bool,
    /// This many lines at the end are commands typed at the prompt. Each ends the run.
    pub commands: usize,
}

pub fn compile(program: &Rc<Program>, mut options: Options) -> Code {
    let count = program.statements.len();
    let first_command = program
        .line_starts
        .get(program.line_starts.len() - options.commands);
    // CHAIN may bring in a program with doubles, and TRON needs to hear of each line.
    options.wide |= program.uses(Builtin::Chain);
    options.instrumented |= program.uses(Builtin::TraceOn);
    let is_wide = options.wide || program.uses.doubles;
    let mut compiler = Compiler {
        program,
        options,
        code: Code::new(
            Rc::clone(program),
            is_wide,
            first_command.copied().unwrap_or(count),
        ),
        registers: Registers::new(program.symbols.len()),
        // A statement's label is its index. Then come the end and the declarations.
        labels: vec![0; count + 2],
        index: 0,
        missing: Vec::new(),
        loops: HashMap::new(),
        bindings: Vec::new(),
        call_span: None,
    };
    compiler.routines();
    compiler.declarations();
    compiler.statements();
    let mut code = compiler.link();
    // The debugger looks among what is saved, and a command or a handler may call anything.
    let has_handler = code.ops.iter().any(|op| matches!(op, Op::OnError { .. }));
    if !options.instrumented && options.commands == 0 && !has_handler {
        spare_saving(&mut code);
    }
    code
}

/// A procedure that can never be open twice has no numbers to save for an earlier call. Those are
/// the ones that call nothing, then those that call only such, and so on.
fn spare_saving(code: &mut Code) {
    let (program, count) = (Rc::clone(&code.program), code.routines.len());
    let (mut callers, mut calls_left) = (vec![Vec::new(); count], vec![0; count]);
    for (address, &op) in code.ops.iter().enumerate() {
        if let Op::Call(site) = op
            && let Some(caller) = program.routine_at(code.statement_at(address))
        {
            callers[code.calls[site as usize].routine.0 as usize].push(caller.0 as usize);
            calls_left[caller.0 as usize] += 1;
        }
    }
    let mut ready = Vec::from_iter((0..count).filter(|&id| calls_left[id] == 0));
    while let Some(id) = ready.pop() {
        if program.routines[id].kind == RoutineKind::Procedure {
            let routine = &mut code.routines[id];
            routine.unsaved = routine
                .locals
                .extract_if(.., |it| matches!(it, Operand::Number(_)))
                .collect();
            for &caller in &callers[id] {
                calls_left[caller] -= 1;
                ready.extend((calls_left[caller] == 0).then_some(caller));
            }
        }
    }
}

pub struct Compiler<'a> {
    pub program: &'a Program,
    pub options: Options,
    pub code: Code,
    pub registers: Registers,
    /// The address of each label.
    labels: Vec<Address>,
    /// The statement being compiled.
    pub index: usize,
    /// Its targets that do not exist, each with a label for the error.
    missing: Vec<(Address, Target)>,
    /// For each FOR, the id of its loop, its counter and the label of its body.
    pub loops: HashMap<usize, (u32, Reg, Address)>,
    /// Where the statement's temporaries are, and the parameters of a body compiled inline.
    pub bindings: Vec<(SymbolId, Operand)>,
    /// While a body is compiled inline, where it is called.
    pub call_span: Option<Span>,
}

impl Compiler<'_> {
    fn routines(&mut self) {
        for routine in &self.program.routines {
            let (references, values): (_, Vec<_>) = routine
                .parameters
                .iter()
                .partition(|&&symbol| self.program.symbol(symbol).by_reference);
            let code = RoutineCode {
                // A routine with a faulty head is entered there, and raises the fault.
                entry: routine.statements.start as Address,
                parameters: values
                    .into_iter()
                    .map(|symbol| self.variable(symbol))
                    .collect(),
                references,
                result: routine.result.map(|symbol| self.variable(symbol)),
                // The debugger shows the result as a variable.
                saves_result: routine.names_result
                    || routine.kind == RoutineKind::Def
                    || self.options.instrumented,
                ..RoutineCode::default()
            };
            self.code.routines.push(code);
        }
        for (id, symbol) in self.program.symbols.iter().enumerate() {
            if let Some(routine) = symbol.scope.owner()
                && !symbol.by_reference
            {
                let local = self.variable(SymbolId(id as u16));
                let code = &mut self.code.routines[routine.0 as usize];
                if code.result != Some(local) || code.saves_result {
                    code.locals.push(local);
                }
            }
        }
    }

    /// The declarations are a subroutine, so that RUN and CLEAR can make them again.
    fn declarations(&mut self) {
        let span = self
            .program
            .statements
            .first()
            .map(|first| first.span)
            .unwrap_or_default();
        let start = self.new_label();
        self.emit(Op::Jump(start), span);
        self.place(self.declarations_label());
        for declaration in &self.program.declarations {
            let span = self.program.statements[declaration.statement].span;
            match &declaration.kind {
                Kind::Define(routine) => self.emit(Op::Define(*routine), span),
                kind => self.statement(kind, span),
            }
            self.registers.release_all();
        }
        self.emit(Op::Return, span);
        self.place(start);
        self.emit(Op::Gosub(self.declarations_label()), span);
    }

    fn statements(&mut self) {
        let statements = &self.program.statements;
        let delays = if self.options.paced {
            pace::delays(self.program)
        } else {
            Vec::new()
        };
        for (index, statement) in statements.iter().enumerate() {
            if index >= self.code.first_command && self.program.line_starts[statement.line] == index
            {
                self.emit(self.ending_before(index), statement.span);
            }
            self.index = index;
            self.place(index as Address);
            if self.options.instrumented {
                self.emit(Op::Statement(index as u32), statement.span);
            }
            if let Some(&Some(delay)) = delays.get(index) {
                let values = [delay.seconds, delay.is_noticed.into()];
                let values = values.map(|value| {
                    Expr::number(value, self.program.rules.resolving.real, statement.span)
                });
                self.statement(
                    &Kind::Command(Builtin::PassTime, values.into()),
                    statement.span,
                );
            }
            self.statement(&statement.kind, statement.span);
            self.registers.release_all();
            self.bindings.clear();
            self.raise_missing_targets();
        }
        self.place(statements.len() as Address);
        let span = statements.last().map(|last| last.span).unwrap_or_default();
        self.emit(self.ending_before(statements.len()), span);
    }

    fn ending_before(&self, statement: usize) -> Op {
        if statement > self.code.first_command {
            Op::Ready
        } else {
            Op::End(None)
        }
    }

    /// Turns every label into its address.
    fn link(mut self) -> Code {
        let code = &mut self.code;
        let entries = code.routines.iter_mut().map(|routine| &mut routine.entry);
        let targets = code.ops.iter_mut().filter_map(Op::target_mut);
        for target in targets.chain(&mut code.choices).chain(entries) {
            *target = self.labels[*target as usize];
        }
        self.labels.truncate(self.program.statements.len() + 1);
        code.starts = self.labels;
        code.loop_count = self.loops.len();
        self.registers.finish(code);
        self.code
    }

    /// For a parameter that is passed by reference, how far that is from the top of their stack.
    pub fn depth(&self, id: SymbolId) -> Option<u16> {
        let symbol = self.program.symbol(id);
        let routine = symbol.scope.owner().filter(|_| symbol.by_reference)?;
        let mut references = self.code.routines[routine.0 as usize]
            .references
            .iter()
            .rev();
        references
            .position(|&own| own == id)
            .map(|at| at as u16 + 1)
    }

    /// Where a variable or an array is.
    pub fn variable(&self, id: SymbolId) -> Operand {
        let id = self.program.symbol(id).hides.unwrap_or(id);
        let symbol = self.program.symbol(id);
        match self.bindings.iter().rfind(|(bound, _)| *bound == id) {
            Some(&(_, operand)) => operand,
            None if symbol.is_array => Operand::Array(id),
            None if symbol.ty == Type::Text => Operand::Text(id.0.into()),
            None => Operand::Number(id.0),
        }
    }

    pub fn emit(&mut self, op: Op, span: Span) {
        self.code.ops.push(op);
        // What traces an assignment reads its operands again.
        if self.options.instrumented {
            self.keep_result();
        }
        self.code.spans.push(self.call_span.unwrap_or(span));
    }

    /// Notes that the last result may be read more than once.
    pub fn keep_result(&mut self) {
        self.code.reread.push(self.code.ops.len() as Address - 1);
    }

    pub fn raise(&mut self, fault: Diagnostic) {
        self.emit(Op::Raise(self.code.faults.len() as u32), fault.span);
        self.code.faults.push(fault);
    }

    pub fn list(&mut self, operands: &[Operand]) -> List {
        let start = self.code.operands.len() as u32;
        self.code.operands.extend_from_slice(operands);
        List {
            start,
            count: operands.len() as u16,
        }
    }

    pub fn new_label(&mut self) -> Address {
        self.labels.push(0);
        self.labels.len() as Address - 1
    }

    /// Makes `label` stand for the next instruction.
    pub fn place(&mut self, label: Address) {
        self.labels[label as usize] = self.code.ops.len() as Address;
    }

    pub fn declarations_label(&self) -> Address {
        self.program.statements.len() as Address + 1
    }

    /// The label of a statement that this one goes on to. It never runs on into a later command.
    pub fn onward(&self, statement: usize) -> Address {
        let statements = &self.program.statements;
        let is_later_command = statement >= self.code.first_command
            && statements
                .get(statement)
                .is_some_and(|s| s.line > statements[self.index].line);
        (if is_later_command {
            statements.len()
        } else {
            statement
        }) as Address
    }

    pub fn label_of(&mut self, target: &Target) -> Address {
        if let Some(statement) = target.statement {
            return statement as Address;
        }
        let label = self.new_label();
        self.missing.push((label, *target));
        label
    }

    fn raise_missing_targets(&mut self) {
        if let Some(&(_, first)) = self.missing.first() {
            self.emit(Op::Jump(self.onward(self.index + 1)), first.span);
        }
        while let Some((label, target)) = self.missing.pop() {
            self.place(label);
            self.raise(self.program.missing_target(&target));
        }
    }
}
