//! `--dump`: what each stage of the interpreter makes of a listing.

use std::rc::Rc;

use language::diagnostic::printable;
use language::resolve::program::*;
use language::syntax::listing::Line;
use vm::compile::disassemble::disassemble;
use vm::compile::{Options, compile};

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Stage {
    /// The words, numbers and signs of each line
    Tokens,
    /// The symbols and the statements, with their types and conversions
    Tree,
    /// The instructions of the register machine
    Bytecode,
}

pub fn dump(program: &Rc<Program>, stage: Stage) -> String {
    let rows = match stage {
        Stage::Tokens => program
            .listing
            .lines
            .iter()
            .flat_map(|line| tokens(program, line))
            .collect(),
        Stage::Tree => Outline {
            program,
            rows: Vec::new(),
        }
        .program(),
        Stage::Bytecode => return disassemble(&compile(program, Options::default())),
    };
    rows.iter()
        .map(|row| printable(row.trim_end()) + "\n")
        .collect()
}

/// The name of an enum's variant, without its fields.
fn variant(value: &impl std::fmt::Debug) -> String {
    format!("{value:?}")
        .chars()
        .take_while(char::is_ascii_alphanumeric)
        .collect()
}

fn tokens(program: &Program, line: &Line) -> Vec<String> {
    let tokens = program.tree.tokens_in(line.body).iter();
    let rows = tokens.map(|lexeme| {
        format!(
            "    {:15}{}",
            variant(&lexeme.token),
            program.text(lexeme.span)
        )
    });
    [program.text(line.span).into()]
        .into_iter()
        .chain(rows)
        .collect()
}

/// A tree as an outline, with a node on each row and its parts indented under it.
struct Outline<'a> {
    program: &'a Program,
    rows: Vec<String>,
}

impl Outline<'_> {
    fn program(mut self) -> Vec<String> {
        let program = self.program;
        self.rows.push("(symbols)".into());
        for symbol in &program.symbols {
            let scope = match symbol.scope {
                Scope::Parameter(id) | Scope::Local(id) => {
                    format!("{} of {}", variant(&symbol.scope), program.routine(id).name)
                }
                scope => variant(&scope),
            };
            self.node(
                0,
                format!(
                    "{}{}: {:?}, {scope}",
                    symbol.name,
                    if symbol.is_array { "()" } else { "" },
                    symbol.ty
                ),
            );
        }
        if !program.declarations.is_empty() {
            self.rows.push("(declarations)".into());
        }
        for declaration in &program.declarations {
            self.statement(&declaration.kind);
        }
        for (at, statement) in program.statements.iter().enumerate() {
            if program.line_starts[statement.line] == at {
                self.rows.push(
                    program
                        .text(program.listing.lines[statement.line].span)
                        .into(),
                );
            }
            let first = self.rows.len();
            self.statement(&statement.kind);
            self.rows[first].replace_range(..MARGIN, &format!("{at:8}  "));
        }
        self.rows
    }

    fn node(&mut self, depth: usize, text: String) {
        // An expression may be a thousand deep, and its outline must not be a thousand times as long.
        const DEEPEST: usize = 30;
        self.rows.push(format!(
            "{}{text}",
            " ".repeat(MARGIN + 2 * depth.min(DEEPEST))
        ));
    }

    fn statement(&mut self, kind: &Kind) {
        let program = self.program;
        let name = match kind {
            Kind::Command(builtin, _) => format!("Command {builtin:?}"),
            Kind::Fault(fault) => format!("Fault: {}", fault.message),
            Kind::If { otherwise, .. } => format!("If, otherwise -> {otherwise}"),
            Kind::Select(select) => {
                let bodies: Vec<usize> = select.cases.iter().map(|&(_, body)| body).collect();
                format!("Select -> {bodies:?}, otherwise -> {}", select.otherwise)
            }
            Kind::Jump(statement) => format!("Jump -> {statement}"),
            Kind::Define(id) | Kind::Call(id, _) | Kind::Leave(id) => {
                format!("{} {}", variant(kind), program.routine(*id).name)
            }
            Kind::For(header) => format!("For {}", program.symbol(header.counter.symbol).name),
            Kind::Next {
                opener: Some(opener),
                ..
            } => format!("Next, of the For at {opener}"),
            Kind::Input(input) => format!("Input \"{}\"", input.prompt),
            Kind::Print(print) if print.ends_line => "Print, and end the line".into(),
            Kind::Data(items) => format!("Data, items {items:?}"),
            Kind::Restore(item, _) => format!("Restore to item {item}"),
            _ => variant(kind),
        };
        let targets = kind.targets().iter().map(|target| {
            target
                .statement
                .map_or(" -> nowhere".into(), |to| format!(" -> {to}"))
        });
        self.node(0, name + &targets.collect::<String>());

        for Assignment { place, value } in kind.assignments() {
            self.place("Set", place, 1);
            self.expression(value, 2);
        }
        match kind {
            Kind::Dim(arrays) => arrays
                .iter()
                .for_each(|dim| self.place("Make", &dim.place, 1)),
            Kind::Define(id) => program
                .routine(*id)
                .value
                .iter()
                .for_each(|value| self.expression(value, 1)),
            Kind::Print(print) => {
                print
                    .channel
                    .iter()
                    .chain(&print.format)
                    .for_each(|value| self.expression(value, 1));
                for item in &print.items {
                    match item {
                        PrintItem::Value(value) => self.expression(value, 1),
                        PrintItem::NextZone => self.node(1, "NextZone".into()),
                    }
                }
            }
            _ => kind.for_each_operand(&mut |operand| self.expression(operand, 1)),
        }
    }

    fn place(&mut self, verb: &str, place: &Place, depth: usize) {
        let symbol = self.program.symbol(place.symbol);
        self.node(
            depth,
            format!(
                "{verb} {}{}",
                symbol.name,
                if symbol.is_array { "()" } else { "" }
            ),
        );
        place
            .subscripts
            .iter()
            .for_each(|subscript| self.expression(subscript, depth + 1));
    }

    fn expression(&mut self, expr: &Expr, depth: usize) {
        use ExprKind::*;
        let program = self.program;
        let name = match &expr.kind {
            Number(value) => format!("Number {value}"),
            Text(text) => format!("Text \"{text}\""),
            Variable(symbol) => format!("Variable {}", program.symbol(*symbol).name),
            Element(symbol, _) => format!("Element {}", program.symbol(*symbol).name),
            Array(symbol) => format!("Array {}", program.symbol(*symbol).name),
            Reference(place) => return self.place("Reference", place, depth),
            Binary(operator, ..) => format!("{operator:?}"),
            Compare(relation, ..) => format!("{relation:?}"),
            Builtin(builtin, _) => format!("Builtin {builtin:?}"),
            Call(routine, _) => format!("Call {}", program.routine(*routine).name),
            Datum => "Datum".into(),
            Reply => "Reply".into(),
            Error => "Error".into(),
            Convert(_) => "Convert".into(),
            Copy(_) => "Copy".into(),
            Negate(_) => "Negate".into(),
            Not(_) => "Not".into(),
        };
        self.node(depth, format!("{name}: {:?}", expr.ty));
        expr.for_each_operand(&mut |operand| self.expression(operand, depth + 1));
    }
}

/// The columns before a node, which hold the number of a statement.
const MARGIN: usize = 10;
