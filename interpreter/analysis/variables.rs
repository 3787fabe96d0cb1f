//! Findings about variables. Most typos in a name leave a valid program, and show only here.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use language::diagnostic::{Cause, Diagnostic, counted, excerpt};
use language::dialects::builtin::Builtin;
use language::resolve::program::*;
use language::source::Span;
use language::syntax::token::{Lexeme, Token, extent};

use super::tokens::Tokens;
use super::typos::{Advice, Keywords, Known, number_like, shapes};
use super::usage::{Access, Usage, Use, has};

/// Adds to `findings`, and advises on the undeclared names among them.
pub fn check(
    program: &Program,
    tokens: &Tokens,
    keywords: &Keywords,
    usage: &Usage,
    findings: &mut Vec<Diagnostic>,
) {
    let mut checker = Checker::new(program, tokens, keywords, usage);
    checker.undeclared(findings);
    checker.hidden_keywords();
    for (&variable, uses) in usage {
        match program.record_of(variable) {
            // A wrong field is an error already, and a record's leaves all have one shape.
            Some(record) if record.leaves[0] == variable => checker.subscripts(uses),
            Some(_) => {}
            None => {
                checker.subscripts(uses);
                checker.one_sided(variable, uses);
                checker.stray_twin(variable, uses);
            }
        }
    }
    checker.unset_records();
    checker.small_ls();
    checker.collisions();
    findings.extend(checker.findings);
}

const SET_IT: &str = "give it a value first, or correct the name";

struct Checker<'a> {
    program: &'a Program,
    tokens: &'a Tokens<'a>,
    keywords: &'a Keywords,
    usage: &'a Usage,
    /// No name or keyword has a small letter, unless it is an L.
    is_in_capitals: bool,
    /// Of the variables that look alike, the one with the most uses: by owner, shape and whether
    /// it is an array.
    commonest: HashMap<(Option<RoutineId>, String, bool), SymbolId>,
    set_names: Known<'a>,
    read_names: Known<'a>,
    dummies: HashSet<Span>,
    /// The resolver's warnings, by where they start. It knows when SHARED is what is missing.
    never_set: HashMap<u32, &'a Diagnostic>,
    /// Names in statements that did not parse, which may set them or read them.
    in_faults: HashSet<&'a str>,
    /// Where the names start that have a finding, since one is enough.
    explained: HashSet<u32>,
    findings: Vec<Diagnostic>,
}

fn is_name(lexeme: &Lexeme) -> bool {
    matches!(lexeme.token, Token::Name(_))
}

/// The name that a symbol would have, if this token is a name.
fn short_name<'a>(program: &'a Program, lexeme: &Lexeme) -> Option<&'a str> {
    match lexeme.token {
        Token::Name(name) => Some(&program.short_names[usize::from(name.0)]),
        _ => None,
    }
}

/// The names of the variables that pass a test.
fn known<'a>(program: &'a Program, tokens: &Tokens, test: impl Fn(SymbolId) -> bool) -> Known<'a> {
    let ids = (0..program.symbols.len()).map(|index| SymbolId(index as u16));
    let owner = |id: SymbolId| program.symbol(id).scope.owner();
    let name = |id: SymbolId| (program.text(tokens.name_of(id)), owner(id));
    Known::new(program, ids.filter(|&id| test(id)).map(name).collect())
}

/// The arguments whose value does not matter, as in `RND(X)`.
fn dummy_arguments(program: &Program) -> HashSet<Span> {
    let mut ignore_arguments = HashSet::new();
    for routine in &program.routines {
        if let (Some(value), [parameter]) = (&routine.value, &routine.parameters[..])
            && !value.contains(|e| matches!(e.kind, ExprKind::Variable(read) if read == *parameter))
        {
            ignore_arguments.insert(routine.first);
        }
    }
    let mut dummies = HashSet::new();
    program.walk(|_, expr| match &expr.kind {
        ExprKind::Builtin(Builtin::Rnd, list) if !program.rules.running.rnd_zero_repeats => {
            dummies.extend(list.iter().map(|argument| argument.span));
        }
        ExprKind::Builtin(Builtin::Pos | Builtin::Free, list) if list.len() == 1 => {
            dummies.insert(list[0].span);
        }
        ExprKind::Call(name, list) if ignore_arguments.contains(name) => {
            dummies.extend(list.iter().map(|argument| argument.span));
        }
        _ => {}
    });
    dummies
}

impl<'a> Checker<'a> {
    fn new(
        program: &'a Program,
        tokens: &'a Tokens<'a>,
        keywords: &'a Keywords,
        usage: &'a Usage,
    ) -> Self {
        let is_used =
            |id: SymbolId, access: Access| usage.get(&id).is_some_and(|uses| has(uses, access));
        let is_parameter = |id: SymbolId| matches!(program.symbol(id).scope, Scope::Parameter(_));
        let has_small_letter = |lexeme: &Lexeme| {
            let is_small = |c: char| c.is_lowercase() && c != 'l';
            (is_name(lexeme) || tokens.is_keyword(lexeme))
                && program.text(lexeme.span).contains(is_small)
        };
        let problems = program.listing.problems.iter();
        let never_set = problems.filter(|it| it.code == Cause::NeverSet);
        let mut checker = Self {
            program,
            tokens,
            keywords,
            usage,
            is_in_capitals: !tokens.all.iter().any(has_small_letter),
            commonest: HashMap::new(),
            set_names: known(program, tokens, |id| {
                is_used(id, Access::Set) || is_parameter(id)
            }),
            read_names: known(program, tokens, |id| is_used(id, Access::Read)),
            dummies: dummy_arguments(program),
            never_set: never_set.map(|it| (it.span.start, it)).collect(),
            in_faults: HashSet::new(),
            explained: HashSet::new(),
            findings: Vec::new(),
        };
        for (&variable, uses) in usage {
            let (symbol, shape) = (program.symbol(variable), shapes(checker.spelling(variable)));
            let key = (symbol.scope.owner(), shape, symbol.is_array);
            let best = checker.commonest.entry(key).or_insert(variable);
            if uses.len() > usage[best].len() {
                *best = variable;
            }
        }
        let faulty = program.statements.iter().filter(|s| s.kind.is_fault());
        for lexeme in faulty.flat_map(|statement| tokens.within(statement.span)) {
            checker.in_faults.extend(short_name(program, lexeme));
            checker.explained.insert(lexeme.span.start);
        }
        checker
    }

    /// A variable's name as a reader sees it. `XI` looks like `X1`, but `xi` does not.
    fn spelling(&self, variable: SymbolId) -> &'a str {
        if self.is_in_capitals {
            &self.program.symbol(variable).name
        } else {
            self.program.text(self.tokens.name_of(variable))
        }
    }

    fn warn(&mut self, code: Cause, span: Span, message: String, advice: Option<Advice>) {
        if self.explained.insert(span.start) {
            let mut finding = Diagnostic::warning(code, span, message);
            if let Some(advice) = advice {
                advice.give(&mut finding);
            }
            self.findings.push(finding);
        }
    }

    /// Says which declared name each error of OPTION EXPLICIT may be a typo for.
    fn undeclared(&mut self, findings: &mut [Diagnostic]) {
        let (program, tokens) = (self.program, self.tokens);
        let mut errors: HashMap<u32, &mut Diagnostic> = findings
            .iter_mut()
            .filter(|finding| finding.code == Cause::Undeclared)
            .map(|finding| (finding.span.start, finding))
            .collect();
        let mut declared = known(program, tokens, |id| {
            program.symbol(id).scope != Scope::Temporary
                && !errors.contains_key(&tokens.name_of(id).start)
        });
        for (&variable, uses) in self.usage {
            let span = tokens.name_of(variable);
            let Some(error) = errors.get_mut(&span.start) else {
                continue;
            };
            self.explained
                .extend(uses.iter().map(|found| tokens.name_in(found.span).start));
            if let Some(advice) = declared.advice(span, program.symbol(variable).scope.owner()) {
                error.help = None;
                advice.give(error);
            }
        }
    }

    /// `PRINT SCORE` prints `SC OR E`. It differs from `IFAORB` in that a piece is no variable.
    fn hidden_keywords(&mut self) {
        let sound = self.usage.iter().filter(|(_, uses)| has(uses, Access::Set));
        let sound = sound.filter(|(_, uses)| has(uses, Access::Read) || self.must_be_set(uses));
        let program = self.program;
        let parameters = program.routines.iter().flat_map(|it| &it.parameters);
        let sound = sound.map(|(variable, _)| variable).chain(parameters);
        let sound: HashSet<&str> = sound.map(|&id| program.symbol(id).name.as_str()).collect();
        let tokens = self.tokens;
        let lines = program.listing.lines.iter();
        let words = lines.flat_map(|line| tokens.words(tokens.within(line.body)));
        // Where keywords touch real variables all the time, a word means nothing.
        let (crunched, suspects): (Vec<_>, Vec<_>) = words
            .filter(|word| word.len() > 1 && word.iter().any(is_name))
            .partition(|word| {
                word.iter()
                    .filter_map(|lexeme| short_name(program, lexeme))
                    .all(|name| sound.contains(name))
            });
        for word in suspects.iter().filter(|_| crunched.len() <= suspects.len()) {
            let Some(keyword) = tokens.hidden_keyword(word) else {
                continue;
            };
            let pieces = Vec::from_iter(word.iter().map(|it| program.text(it.span)));
            let (name, read_as) = (excerpt(&pieces.concat()), excerpt(&pieces.join(" ")));
            let message =
                format!("`{name}` holds the keyword `{keyword}`, and is read as `{read_as}`");
            self.warn(Cause::Other("hidden-keyword"), extent(word), message, None);
            self.explained
                .extend(word.iter().map(|lexeme| lexeme.span.start));
        }
    }

    fn subscripts(&mut self, uses: &[Use]) {
        // MAT statements can give an array another shape.
        let sets_whole = |it: &Use| it.subscripts == 0 && it.access == Access::Set;
        if uses.iter().any(sets_whole) {
            return;
        }
        let elements = || uses.iter().filter(|found| found.subscripts > 0);
        let mut counts: BTreeMap<usize, usize> = BTreeMap::new();
        elements().for_each(|found| *counts.entry(found.subscripts).or_default() += 1);
        // A program may choose between two DIMs, or CLEAR one and run the other.
        let declared = || elements().filter(|found| found.access == Access::Dim);
        let allowed: BTreeSet<usize> = declared().map(|found| found.subscripts).collect();
        let usual = elements().min_by_key(|found| std::cmp::Reverse(counts[&found.subscripts]));
        let Some(model) = declared().next().or(usual) else {
            return;
        };
        let mut reported = HashSet::new();
        for wrong in elements().filter(|found| found.subscripts != model.subscripts) {
            if allowed.contains(&wrong.subscripts) || !reported.insert(wrong.statement) {
                continue;
            }
            let name = excerpt(self.program.text(self.tokens.name_in(wrong.span)));
            let (here, usual) = (counted(wrong.subscripts, "subscript"), model.subscripts);
            let line = self.program.line_place(model.statement);
            let message = format!("`{name}` has {here} here, but {usual} in line {line}");
            let like = excerpt(self.program.text(model.span));
            let help = format!("give it {}, as in `{like}`", counted(usual, "subscript"));
            self.findings
                .push(Diagnostic::error(Cause::Subscripts, wrong.span, message).with_help(help));
        }
    }

    /// Whether a statement needs the variable though nothing reads it: to count, to wait for a
    /// reply, to skip a datum or to draw a random number.
    fn must_be_set(&self, uses: &[Use]) -> bool {
        use Builtin::{EnterTime, Inkey, Rnd};
        let acts = |it: &Expr| matches!(it.kind, ExprKind::Builtin(Rnd | Inkey | EnterTime, _));
        let mut sets = uses.iter().filter(|found| found.access == Access::Set);
        sets.any(|it| match &self.program.statements[it.statement].kind {
            Kind::Assign(steps) => steps.iter().any(|step| acts(step.value.unconverted())),
            kind => matches!(kind, Kind::For(_) | Kind::Input(_) | Kind::Read(_)),
        })
    }

    /// A variable that is only read, or only set.
    fn one_sided(&mut self, variable: SymbolId, uses: &[Use]) {
        let (is_set, is_read) = (has(uses, Access::Set), has(uses, Access::Read));
        let counts =
            |found: &&Use| found.access != Access::Dim && !self.dummies.contains(&found.span);
        let Some(first) = uses.iter().find(counts) else {
            return;
        };
        let symbol = self.program.symbol(variable);
        // A caller or another program sets or reads these.
        let is_passed = match symbol.scope {
            Scope::Parameter(_) => true,
            Scope::Local(id) => self.program.routine(id).result == Some(variable),
            Scope::Global | Scope::Constant | Scope::Temporary => symbol.is_common,
        };
        if is_set == is_read || is_passed || self.in_faults.contains(symbol.name.as_str()) {
            return;
        }
        let span = self.tokens.name_in(first.span);
        let written = self.program.text(span);
        let name = excerpt(written) + if symbol.is_array { "()" } else { "" };
        let (typo, owner) = (self.typo(variable, span), symbol.scope.owner());
        let (code, message, cure, near) = if is_read {
            let value = if symbol.ty == Type::Text {
                "empty"
            } else {
                "0"
            };
            let message = match self.never_set.get(&span.start) {
                Some(problem) => problem.message.clone(),
                None => format!("`{name}` is never set, so it is always {value}"),
            };
            (Cause::NeverSet, message, SET_IT, &mut self.set_names)
        } else if typo.is_some() || !self.must_be_set(uses) {
            let message = format!("`{name}` is set, but never read");
            let cure = match owner {
                Some(_) => {
                    "remove it or correct the name; if it should outlast the call, it needs SHARED"
                }
                None => "remove it, or correct the name",
            };
            (
                Cause::Other("never-read"),
                message,
                cure,
                &mut self.read_names,
            )
        } else {
            return;
        };
        let near = near.advice(span, owner);
        let advice = typo.or(near.filter(|near| !self.is_typo_of(near, variable)));
        let other_kind = (owner, shapes(self.spelling(variable)), !symbol.is_array);
        let plain = match self.commonest.get(&other_kind) {
            Some(&other) if self.program.symbol(other).name == symbol.name => {
                format!("`{written}` and `{written}()` are two variables; otherwise, {cure}")
            }
            _ => cure.into(),
        };
        self.warn(code, span, message, advice.or(Some(Advice::plain(plain))));
    }

    /// `score` may be only set and `scroe` only read, so that each suggests the other. The typo is
    /// the one that is used less, or else later.
    fn is_typo_of(&self, advice: &Advice, variable: SymbolId) -> bool {
        let weight = |uses: &[Use]| (uses.len(), std::cmp::Reverse(uses[0].span));
        let suggested = advice.fix.as_ref().map(|fix| fix.replacement.as_str());
        self.usage.iter().any(|(&other, uses)| {
            has(uses, Access::Set) != has(uses, Access::Read)
                && self.program.symbol(other).scope == self.program.symbol(variable).scope
                && weight(uses) < weight(&self.usage[&variable])
                && suggested == Some(self.program.text(self.tokens.name_of(other)))
        })
    }

    /// A record that is read, though none of its fields is ever set.
    fn unset_records(&mut self) {
        for record in &self.program.records {
            let of_leaves = record.leaves.iter().filter_map(|it| self.usage.get(it));
            let uses: Vec<Use> = of_leaves.flatten().copied().collect();
            let first = uses
                .iter()
                .filter(|it| it.access == Access::Read)
                .min_by_key(|it| it.statement);
            let is_set = matches!(record.scope, Scope::Parameter(_))
                || has(&uses, Access::Set)
                || self.program.symbol(record.leaves[0]).is_common;
            if let Some(first) = first.filter(|_| !is_set && self.in_faults.is_empty()) {
                let name = excerpt(&record.name.to_lowercase());
                let message = format!("no field of `{name}` is ever set");
                self.warn(
                    Cause::NeverSet,
                    first.span,
                    message,
                    Some(Advice::plain(SET_IT)),
                );
            }
        }
    }

    /// What the name at `span` is a typo for: a variable, a keyword or a number.
    fn typo(&self, variable: SymbolId, span: Span) -> Option<Advice> {
        let written = self.program.text(span);
        let twin = self.twin(written, variable).map(|twin| self.spelling(twin));
        let is_array = self.program.symbol(variable).is_array;
        let keyword = self
            .keywords
            .mistaken_at(written)
            .find(|it| it.len() == written.len());
        let could_be_call = is_array && written.trim_end_matches('$').len() > 2;
        let mut near = self.keywords.near(written).filter(|_| could_be_call);
        let function = near
            .find(|it| matches!(it.1, Token::Function(_)))
            .map(|it| it.0);
        // `S1` and `B` are everyday names, but `l0` and `O5` are not.
        let number = number_like(written).filter(|_| !is_array && !written.starts_with(['S', 'B']));
        let number = number.filter(|_| !has(&self.usage[&variable], Access::Set));
        if let Some(meant) = twin.or(keyword).or(function).or(number.as_deref()) {
            return Some(Advice::did_you_mean(meant, span, self.program));
        }
        // Spaces do not end a name, so `N 5TEP 2` is one.
        written.match_indices(' ').find_map(|(space, _)| {
            let keyword = self.keywords.mistaken_at(&written[space + 1..]).next()?;
            let start = span.range().start + space + 1;
            let word = Span::new(start, start + keyword.len());
            Some(Advice::did_you_mean(keyword, word, self.program))
        })
    }

    /// Another variable in sight that looks like `written`.
    fn twin(&self, written: &str, variable: SymbolId) -> Option<SymbolId> {
        let symbol = self.program.symbol(variable);
        for text in [written, self.spelling(variable)] {
            for owner in [symbol.scope.owner(), None] {
                if let Some(&twin) = self.commonest.get(&(owner, shapes(text), symbol.is_array))
                    && self.program.symbol(twin).name != symbol.name
                {
                    return Some(twin);
                }
            }
        }
        None
    }

    /// `FI=FI+1`, or `DIM FI(20)`, in a program that otherwise says `F1`.
    fn stray_twin(&mut self, variable: SymbolId, uses: &[Use]) {
        let line = |found: &Use| self.program.statements[found.statement].line;
        let span = self.tokens.name_in(uses[0].span);
        let written = self.program.text(span);
        // A procedure's head has named its parameters and its result already.
        if span == self.tokens.name_of(variable)
            && let Some(twin) = self.twin(written, variable)
            && uses.iter().all(|found| line(found) == line(&uses[0]))
        {
            let meant = self.spelling(twin);
            let (written, like) = (excerpt(written), excerpt(meant));
            let message = format!("`{written}` is used only in this line, and looks like `{like}`");
            let advice = Advice::did_you_mean(meant, span, self.program);
            self.warn(Cause::Other("look-alike"), span, message, Some(advice));
        }
    }

    /// A small L among capitals reads as the variable L, but was an I or a 1 on paper.
    fn small_ls(&mut self) {
        let (program, tokens) = (self.program, self.tokens);
        if !self.is_in_capitals {
            return;
        }
        let names: HashSet<&str> = self.usage.keys().map(|&id| self.spelling(id)).collect();
        for name in tokens.all.iter().filter(|lexeme| is_name(lexeme)) {
            let written = program.text(name.span);
            if written.contains('l') {
                let [letter, digit] = ["I", "1"].map(|meant| written.replace('l', meant));
                let meant = if names.contains(&*letter) {
                    letter
                } else {
                    digit
                };
                let written = excerpt(written);
                let message = format!("`{written}` has a small L in a listing of capitals");
                let advice = Advice::did_you_mean(&meant, name.span, program);
                self.warn(Cause::Other("look-alike"), name.span, message, Some(advice));
            }
        }
    }

    /// `SPEED` and `SPACE` are one variable where two letters count.
    fn collisions(&mut self) {
        let (program, tokens) = (self.program, self.tokens);
        if program.rules.syntax.whole_words {
            return;
        }
        let in_full = |found: &Use| {
            let span = tokens.name_in(found.span);
            match tokens.within(span).first()?.token {
                Token::Name(name) => Some((span, program.tree.names.spelling(name))),
                _ => None,
            }
        };
        // `A` and `A!` are one name.
        let letters = |name: &'a str| name.trim_end_matches(|c| Type::of_suffix(c).is_some());
        for uses in self.usage.values() {
            let Some((_, first)) = in_full(&uses[0]) else {
                continue;
            };
            let mut seen = HashSet::from([letters(first)]);
            for (span, other) in uses.iter().filter_map(in_full) {
                if !seen.insert(letters(other)) {
                    continue;
                }
                let message = format!(
                    "`{}` and `{}` in line {} are one variable, as only {} letters count",
                    excerpt(other),
                    excerpt(first),
                    program.line_place(uses[0].statement),
                    program.rules.resolving.significant_letters
                );
                let help = "spell them alike if they are one, or else rename one of them";
                let advice = Some(Advice::plain(help));
                self.warn(Cause::Other("same-variable"), span, message, advice);
            }
        }
    }
}
