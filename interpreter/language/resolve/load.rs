//! Takes a listing through the parser and the resolver.

use std::rc::Rc;

use foldhash::HashSet;

use super::aliases::needless_references;
use super::pitfalls::pitfalls;
use super::program::*;
use super::{Resolver, standard, targets};
use crate::dialects::Rules;

use crate::source::Source;
use crate::syntax::listing::Listing;
use crate::syntax::{Tree, parse};

impl Program {
    pub fn new(source: Rc<Source>, rules: Rules) -> Self {
        Self::of_listing(Listing::new(source, &rules), rules)
    }

    pub fn of_listing(listing: Listing, rules: Rules) -> Self {
        Self::with_commands(listing, rules, &[])
    }

    /// `text` as the body of a single line, with no other lines.
    pub fn of_line(text: &str, rules: Rules) -> Option<Self> {
        let source = Rc::new(Source::decode("", text.as_bytes()).ok()?);
        Some(Self::of_listing(Listing::of_one_line(source), rules))
    }

    /// The listing's last lines are commands from the prompt, one for each of `scopes`. A command
    /// sees the variables of its routine, if it has one.
    pub fn with_commands(mut listing: Listing, rules: Rules, scopes: &[Option<RoutineId>]) -> Self {
        let tree = parse(&mut listing, &rules);
        let problems = listing.problems.len();
        let program = Self::resolve(listing, tree, rules, scopes, HashSet::default());
        // Which arguments need a reference shows only in the resolved program, so it may take two goes.
        let by_value = needless_references(&program, scopes.len());
        if by_value.is_empty() {
            return program;
        }
        let (mut listing, tree) = (program.listing, program.tree);
        listing.problems.truncate(problems);
        Self::resolve(listing, tree, rules, scopes, by_value)
    }

    fn resolve(
        listing: Listing,
        tree: Tree,
        rules: Rules,
        scopes: &[Option<RoutineId>],
        by_value: HashSet<SymbolId>,
    ) -> Self {
        let mut resolver = Resolver::new(&tree, &listing, rules);
        resolver.ahead.by_value = by_value;
        resolver.layout.statements.reserve(tree.statements.len());
        let first_command = listing.lines.len() - scopes.len();
        resolver.declare_all(0..first_command);
        let mut statements = tree.statements.iter().enumerate().peekable();
        for (index, line) in listing.lines.iter().enumerate() {
            resolver.layout.begin_line();
            if let Some(command) = index.checked_sub(first_command) {
                resolver.begin_command(scopes[command]);
                resolver.declare_all(index..index + 1);
            }
            while let Some((at, statement)) = statements.next_if(|(_, next)| next.line == index) {
                resolver.add(at, statement);
            }
            resolver.layout.end_line(line.span);
        }
        resolver.abandon_routine();
        resolver.layout.close_all();
        resolver.narrow_hiding();

        let mut problems = resolver.default_types.warnings;
        problems.extend(resolver.symbols.problems(&listing.source));
        let has_body = |id: &RoutineId| resolver.routines[id.0 as usize].statements.len() > 1;
        let ids = (0..resolver.routines.len() as u32).map(RoutineId);
        let (labels, names) = (resolver.labels, resolver.symbols.parts.into_iter());
        let mut program = Self {
            rules: resolver.rules,
            symbols: resolver.symbols.list,
            short_names: names.map(|name| name.shown).collect(),
            record_types: resolver.record_types,
            records: resolver.symbols.records,
            record_moves: resolver.record_moves,
            bodies: ids.filter(has_body).collect(),
            routines: resolver.routines,
            declarations: resolver.declarations,
            statements: resolver.layout.statements,
            data: resolver.data,
            line_starts: resolver.layout.line_starts,
            data_folder: resolver.data_folder,
            labels: Vec::new(),
            uses: Uses::default(),
            reads_better_as: Default::default(),
            listing,
            tree,
        };
        targets::backpatch(&mut program, labels);
        program.uses = uses(&program);
        if rules.resolving.warns_of_pitfalls {
            problems.extend(pitfalls(&program));
        }
        program.listing.problems.extend(problems);
        if rules.syntax.standard_only {
            let breaches = standard::check(&program);
            program.listing.problems.extend(breaches);
        }
        program
    }

    /// The same listing, with 64-bit floats where the dialect has 32.
    pub fn widened(&self) -> Self {
        let mut rules = self.rules;
        rules.resolving.real = Type::Double;
        Self::new(Rc::clone(&self.listing.source), rules)
    }
}

fn uses(program: &Program) -> Uses {
    let is_wide = |ty: Type| matches!(ty, Type::Double | Type::Long);
    let mut uses = Uses::default();
    for statement in &program.statements {
        if let Kind::Command(builtin, _) = statement.kind {
            uses.builtins.insert(builtin);
        }
    }
    program.walk(|_, expr| {
        uses.doubles |= is_wide(expr.ty);
        if let ExprKind::Builtin(builtin, _) = expr.kind {
            uses.builtins.insert(builtin);
        }
    });
    uses.doubles |= is_wide(program.rules.resolving.real);
    uses.doubles |= program.symbols.iter().any(|symbol| is_wide(symbol.ty));
    uses
}
