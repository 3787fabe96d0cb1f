//! Takes a listing through the parser and the resolver.

use std::collections::HashSet;
use std::rc::Rc;

use super::aliases::needless_references;
use super::pitfalls::pitfalls;
use super::program::{Program, RoutineId, SymbolId, Type};
use super::resolver::Resolver;
use super::targets;
use super::uses::uses;
use crate::dialects::Rules;
use crate::resolve::standard;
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

    /// The listing's last lines are commands from the prompt, one for each of `scopes`. A command
    /// sees the variables of its routine, if it has one.
    pub fn with_commands(mut listing: Listing, rules: Rules, scopes: &[Option<RoutineId>]) -> Self {
        let tree = parse(&mut listing, &rules);
        let problems = listing.problems.len();
        let program = Self::resolve(listing, tree, rules, scopes, HashSet::new());
        let by_value = needless_references(&program, scopes.len());
        if by_value.is_empty() {
            return program;
        }
        let Self {
            mut listing, tree, ..
        } = program;
        listing.problems.truncate(problems);
        Self::resolve(listing, tree, rules, scopes, by_value)
    }

    fn resolve(
        mut listing: Listing,
        tree: Tree,
        rules: Rules,
        scopes: &[Option<RoutineId>],
        by_value: HashSet<SymbolId>,
    ) -> Self {
        let mut resolver = Resolver::new(&tree, &listing, rules);
        resolver.by_value = by_value;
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

        let Resolver {
            rules,
            layout,
            symbols,
            routines,
            declarations,
            data,
            data_folder,
            labels,
            default_types,
            record_types,
            record_moves,
            ..
        } = resolver;
        let problems = symbols.problems(&listing.source);
        let (symbols, records, short_names) = symbols.finish();
        listing.problems.extend(default_types.warnings);
        listing.problems.extend(problems);
        let ids = (0..routines.len()).map(|at| RoutineId(at as u32));
        let bodies = ids
            .filter(|id| routines[id.0 as usize].statements.len() > 1)
            .collect();
        let mut program = Self {
            listing,
            tree,
            rules,
            symbols,
            short_names,
            record_types: record_types.list,
            records,
            record_moves,
            routines,
            bodies,
            declarations,
            statements: layout.statements,
            data,
            line_starts: layout.line_starts,
            labels: Vec::new(),
            uses: Default::default(),
            reads_better_as: Default::default(),
            data_folder,
        };
        targets::backpatch(&mut program, labels);
        program.uses = uses(&program);
        if rules.resolving.warns_of_qbasic_habits {
            let warnings = pitfalls(&program);
            program.listing.problems.extend(warnings);
        }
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
