//! Where each variable, routine and line is defined and mentioned, and a program's outline.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use language::resolve::Program;
use language::resolve::program::{Kind, Routine, RoutineId, Scope, SymbolId};
use language::source::Span;
use language::syntax::token::Token;

use crate::tokens::Tokens;
use crate::usage::usage;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Variable(SymbolId),
    Routine(RoutineId),
    /// An index into the listing's lines, for its number or its label.
    Line(usize),
}

#[derive(Clone, Copy, Debug)]
pub struct Mention {
    pub span: Span,
    pub subject: Subject,
    /// For a variable, this is its first mention, which is its DIM if it has one above its uses.
    pub is_definition: bool,
}

/// In the order of the file.
pub fn mentions(program: &Program) -> Vec<Mention> {
    let tokens = Tokens::new(program);
    let mut subjects = variables(program, &tokens);
    let mut definitions = BTreeSet::new();

    // A FUNCTION's name is also a variable inside it, but to a reader it is the function.
    let mut routines = HashMap::new();
    for routine in routines_of(program) {
        routines.insert(routine.name.as_str(), routine.first);
        definitions.insert(tokens.name_in(program.statements[routine.statements.start].span));
    }
    for lexeme in tokens.all {
        if let Token::Name(name) | Token::FnName(name) | Token::SubName(name) = lexeme.token
            && let Some(&id) = routines.get(program.short_names[usize::from(name.0)].as_str())
        {
            subjects.insert(lexeme.span, Subject::Routine(id));
        }
    }

    for line in 0..program.listing.lines.len() {
        for span in line_names(program, line) {
            subjects.insert(span, Subject::Line(line));
            definitions.insert(span);
        }
    }
    for target in program.statements.iter().flat_map(|it| it.kind.targets()) {
        if let Some(statement) = target.statement.and_then(|at| program.statements.get(at)) {
            subjects.insert(target.span, Subject::Line(statement.line));
        }
    }

    let mut seen = BTreeSet::new();
    let mention = |(span, subject)| Mention {
        span,
        subject,
        is_definition: match subject {
            Subject::Variable(id) => seen.insert(id),
            Subject::Routine(_) | Subject::Line(_) => definitions.contains(&span),
        },
    };
    subjects.into_iter().map(mention).collect()
}

fn variables(program: &Program, tokens: &Tokens) -> BTreeMap<Span, Subject> {
    let mut by_name = HashMap::new();
    for (symbol, id) in program.symbols.iter().zip(0..) {
        if symbol.scope != Scope::Temporary {
            let key = (symbol.scope.owner(), symbol.name.as_str(), symbol.is_array);
            by_name.insert(key, Subject::Variable(SymbolId(id)));
        }
    }
    // The resolver keeps no place for a name in SHARED, or in a statement that it cannot read.
    let mut found = BTreeMap::new();
    for (index, line) in program.listing.lines.iter().enumerate() {
        let (owner, lexemes) = (owner_of(program, index), tokens.within(line.body));
        for (at, lexeme) in lexemes.iter().enumerate() {
            if let Token::Name(name) = lexeme.token {
                let name = program.short_names[usize::from(name.0)].as_str();
                let is_array = lexemes
                    .get(at + 1)
                    .is_some_and(|it| it.token == Token::Open);
                let meaning = |owner| by_name.get(&(owner, name, is_array));
                let subject = meaning(owner).or(meaning(None));
                found.extend(subject.map(|&it| (lexeme.span, it)));
            }
        }
    }
    for (symbol, uses) in usage(program) {
        let spans = uses.into_iter().map(|it| tokens.name_in(it.span));
        found.extend(spans.map(|span| (span, Subject::Variable(symbol))));
    }
    found
}

/// The routine whose variables a line sees. Its head sees them too.
pub(super) fn owner_of(program: &Program, line: usize) -> Option<RoutineId> {
    let first = *program.line_starts.get(line)?;
    match program.statements.get(first)?.kind {
        Kind::Define(id) => Some(id),
        _ => program.routine_at(first),
    }
}

/// Leaves out any whose head was not where a routine can begin.
fn routines_of(program: &Program) -> impl Iterator<Item = &Routine> {
    program
        .routines
        .iter()
        .filter(|it| !it.statements.is_empty())
}

/// A line's label, and then its number.
fn line_names(program: &Program, index: usize) -> impl Iterator<Item = Span> {
    let line = &program.listing.lines[index];
    let first = program.tree.tokens_in(line.body).first();
    let label = first.filter(|it| matches!(it.token, Token::Label(_)));

    let label = label.map(|it| it.span).into_iter();
    label.chain(line.number.map(|_| line.digits()))
}

/// A routine, a label, or a line that a GOSUB names.
pub struct Section {
    pub name: String,
    pub is_routine: bool,
    pub whole: Span,
    /// Where its name is written.
    pub head: Span,
}

/// In the order of the file.
pub fn outline(program: &Program) -> Vec<Section> {
    let (statements, lines) = (&program.statements, &program.listing.lines);
    let mut sections = Vec::new();
    for routine in routines_of(program) {
        let head = Tokens::new(program).name_in(statements[routine.statements.start].span);
        let spans = statements[routine.statements.clone()]
            .iter()
            .map(|it| it.span);
        sections.push(Section {
            name: program.text(head).into(),
            is_routine: true,
            whole: spans.fold(head, |a, b| {
                Span::of(a.start.min(b.start), a.end.max(b.end))
            }),
            head,
        });
    }
    let gosubs = statements.iter().filter(|it| it.kind.is_gosub());
    let targets = gosubs.flat_map(|it| it.kind.targets());
    let called = targets.filter_map(|target| Some(statements.get(target.statement?)?.line));
    let called: BTreeSet<usize> = called.collect();
    for (index, line) in lines.iter().enumerate() {
        let is_routine = called.contains(&index);
        let Some(head) = line_names(program, index).next() else {
            continue;
        };
        let is_label = head.start >= line.body.start;
        if is_routine || is_label {
            // A number says little, but its line is often a remark that says more.
            let name = program.text(if is_label { head } else { line.span });
            sections.push(Section {
                name: language::diagnostic::excerpt(name),
                is_routine,
                whole: line.span,
                head,
            });
        }
    }
    sections.sort_by_key(|section| section.head.start);
    sections
}
