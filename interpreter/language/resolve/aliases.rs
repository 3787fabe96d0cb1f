//! Finds the parameters that QBasic passes by reference, but for which a copy would do as well.
//!
//! That is most of them, and a copy is quicker to run and plainer in a port. A reference shows only
//! if the routine sets the parameter, or if the argument changes by another name during the call:
//!
//! ```text
//! show n          SUB show (a): PRINT a: END SUB            a copy will do
//! both n, n       SUB both (a, b): a = 1: PRINT b: END SUB  a is set, and so is b's argument
//! ```

use foldhash::HashSet;

use super::program::*;

/// A chain of calls that is longer than this keeps all its references.
const MOST_ROUNDS: usize = 30;

/// The listing's last `commands` lines are from the prompt, and must not change its code.
pub fn needless_references(program: &Program, commands: usize) -> HashSet<SymbolId> {
    let lines = program.listing.lines.len() - commands;
    let statements =
        &program.statements[..program.statements.partition_point(|one| one.line < lines)];
    let has = |test: fn(&Kind) -> bool| statements.iter().any(|one| test(&one.kind));
    if !program.rules.resolving.passes_by_reference || has(Kind::is_fault) {
        return HashSet::default();
    }
    // An error handler of the main program runs while calls are open.
    let has_handler = has(|kind| matches!(kind, Kind::OnError(_)));
    let is_in_call = |at: usize| has_handler || program.routine_at(at).is_some();
    // What may change, or be seen to change, while a call is open.
    let mut changing = HashSet::default();
    for (_, Statement { kind, .. }) in (0..).zip(statements).filter(|it| is_in_call(it.0)) {
        changing.extend(kind.places().map(|place| place.symbol));
        if let Kind::Command(_, arguments) = kind {
            changing.extend(arguments.iter().filter_map(referent));
        }
    }
    let mut calls = program.calls();
    calls.retain(|&(at, ..)| at < statements.len());

    let is_array = |symbol: &SymbolId| program.symbol(*symbol).is_array;
    for _ in 0..MOST_ROUNDS {
        let (known, any_array) = (changing.len(), changing.iter().any(is_array));
        for &(_, id, arguments) in &calls {
            let pairs = || program.routine(id).parameters.iter().zip(arguments);
            let passed = || {
                pairs().filter_map(|(&parameter, argument)| Some((parameter, referent(argument)?)))
            };
            let set_here: HashSet<SymbolId> = passed()
                .filter(|(parameter, _)| changing.contains(parameter))
                .map(|(_, symbol)| symbol)
                .collect();
            let has_inner_reference = arguments.iter().any(|argument| {
                argument.has_call() && argument.contains(|part| referent(part).is_some())
            });
            for (parameter, symbol) in passed() {
                let argument = program.symbol(symbol);
                let can_be_reached = argument.scope == Scope::Global || argument.by_reference;
                if has_inner_reference
                    || set_here.contains(&symbol)
                    || (argument.is_array && any_array)
                    || (can_be_reached && changing.contains(&symbol))
                {
                    changing.insert(parameter);
                }
            }
            changing.extend(set_here);
        }
        if changing.len() == known {
            let parameters = program.routines.iter().flat_map(|it| &it.parameters);
            let is_needless = |id: &SymbolId| {
                let symbol = program.symbol(*id);
                symbol.by_reference && symbol.record.is_none() && !changing.contains(id)
            };
            return parameters.copied().filter(is_needless).collect();
        }
    }
    HashSet::default()
}

fn referent(argument: &Expr) -> Option<SymbolId> {
    match &argument.kind {
        ExprKind::Reference(place) => Some(place.symbol),
        _ => None,
    }
}
