//! The rules of ECMA-55 that the shared grammar does not enforce. Messages cite its sections.

use std::collections::{HashMap, HashSet};

use super::program::*;
use crate::diagnostic::{Cause, Diagnostic};
use crate::dialects::builtin::Builtin;
use crate::source::Span;
use crate::syntax::ast;
use crate::syntax::listing::Line;
use crate::syntax::token::{Lexeme, Token};

const LONGEST_LINE: usize = 72;

pub fn check(program: &Program) -> Vec<Diagnostic> {
    let mut checker = Checker {
        program,
        breaches: Vec::new(),
        ranks: HashMap::new(),
        functions: HashSet::new(),
        base_is_fixed: false,
    };
    checker.program();
    for line in &program.listing.lines {
        checker.line(line, program.tree.tokens_in(line.body));
    }
    let mut declarations = program.declarations.iter().peekable();
    for (at, statement) in program.statements.iter().enumerate() {
        while let Some(declaration) = declarations.next_if(|next| next.statement == at) {
            if matches!(declaration.kind, Kind::Dim(_)) {
                checker.statement(&declaration.kind, statement.span);
            }
        }
        checker.statement(&statement.kind, statement.span);
    }
    checker.loops();
    checker.breaches
}

/// Whether DATA or a reply may hold `text` without quotes.
pub fn is_unquoted_string(text: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || " +-.".contains(c);
    !text.is_empty() && text.chars().all(is_plain)
}

fn is_standard(c: char) -> bool {
    matches!(c, ' '..='?' | 'A'..='Z' | '^' | '_')
}

struct Checker<'a> {
    program: &'a Program,
    breaches: Vec<Diagnostic>,
    /// How many subscripts each name has had so far.
    ranks: HashMap<&'a str, usize>,
    functions: HashSet<RoutineId>,
    base_is_fixed: bool,
}

impl Checker<'_> {
    fn require(&mut self, holds: bool, span: Span, section: u8, rule: &str) {
        if !holds {
            let message = format!("{rule} (ECMA-55 section {section})");
            let breach = Diagnostic::error(Cause::Nonstandard, span, message);
            self.breaches.push(breach);
        }
    }

    fn program(&mut self) {
        let (listing, statements) = (&self.program.listing, &self.program.tree.statements);
        for Diagnostic { code, span, .. } in &listing.problems {
            let rule = "every line begins with a line number";
            self.require(*code != Cause::SkippedText, *span, 5, rule);
        }
        for pair in listing.written.windows(2) {
            let rule = "each line number is higher than the last";
            self.require(pair[0].number < pair[1].number, pair[1].span, 5, rule);
        }
        let is_end = |statement: &ast::Statement| matches!(statement.kind, ast::Kind::End(_));
        let (last, rule) = (statements.last(), "a program ends with END");
        let span = last.map_or_else(Span::default, |last| last.span);
        self.require(last.is_some_and(is_end), span, 5, rule);
        for early in statements.iter().rev().skip(1) {
            let rule = "only the last line may be END; use STOP";
            self.require(!is_end(early), early.span, 5, rule);
        }
    }

    fn line(&mut self, line: &Line, tokens: &[Lexeme]) {
        let source = &self.program.listing.source;
        let (text, number) = (source.slice(line.span), line.digits());
        let is_indented = source.rows[source.row_of(line.span)].start < line.span.start;
        let rule = "no space comes before a line number";
        self.require(!is_indented, number, 5, rule);
        let in_range = number.range().len() <= 4 && line.number != Some(0);
        let rule = "a line number is 1 to 9999, in four digits at most";
        self.require(in_range, number, 5, rule);
        let fits = text.chars().count() <= LONGEST_LINE;
        self.require(fits, line.span, 5, "a line has 72 characters at most");
        if let Some((at, c)) = text.char_indices().find(|it| !is_standard(it.1)) {
            let start = line.span.start as usize + at;
            let rule = format!("{c:?} is not in the character set, which has no lower case");
            self.require(false, Span::new(start, start + c.len_utf8()), 4, &rule);
        }
        self.require(!tokens.is_empty(), number, 5, "a line holds a statement");
        self.words(tokens);
    }

    fn words(&mut self, tokens: &[Lexeme]) {
        use Token::*;
        let text = &self.program.listing.source.text;
        let mut previous = None;
        for (at, &Lexeme { token, span }) in tokens.iter().enumerate() {
            let next = tokens.get(at + 1).map(|lexeme| lexeme.token);
            let written = &text[span.range()];
            let spaced_before = text[..span.start as usize].ends_with(' ');
            let spaced_after = next.is_none() || text[span.end as usize..].starts_with(' ');
            let is_keyword =
                written.starts_with(|c: char| c.is_ascii_alphabetic()) && !token.takes_brackets();
            let spaced = !is_keyword || (spaced_before && spaced_after);
            self.require(spaced, span, 5, "a keyword has a space on each side");
            if let Some((section, rule)) = broken_rule(tokens, at, written) {
                self.require(false, span, section, rule);
            }
            let rule = "one OPTION may come, before any array is declared or used";
            self.require(token != OptionBase || !self.base_is_fixed, span, 18, rule);
            self.base_is_fixed |= matches!((token, next), (Name(_), Some(Open)) | (OptionBase, _));
            let opens_arguments = token == Open && previous.is_some_and(Token::takes_brackets);
            let abuts = previous.is_some_and(Token::ends_value) && token.starts_value();
            let separated = tokens[0].token != Print || !abuts || opens_arguments;
            let rule = "a comma or a semicolon comes between PRINT items";
            self.require(separated, span, 14, rule);
            previous = Some(token);
        }
    }

    fn statement(&mut self, kind: &Kind, span: Span) {
        let mut test = None;
        match kind {
            Kind::Dim(arrays) => arrays.iter().for_each(|dim| self.declaration(&dim.place)),
            Kind::Define(id) => self.definition(*id, span),
            Kind::Data(items) => {
                for Datum { span, item } in &self.program.data[items.clone()] {
                    let sound = match item.quoted {
                        true => !item.malformed && !item.unclosed,
                        false => is_unquoted_string(&item.text),
                    };
                    let rule = "a datum is a number, a quoted string, or letters and digits";
                    self.require(sound, *span, 17, rule);
                }
            }
            Kind::If { condition, .. } => {
                let (span, kind) = (condition.span, &condition.kind);
                let compares =
                    matches!(kind, ExprKind::Compare(_, left, _) if left.span.start == span.start);
                self.require(compares, span, 12, "IF compares two values");
                test = Some(span);
            }
            _ => {}
        }
        for place in kind.places() {
            self.rank(place.symbol, place.subscripts.len(), place.span);
        }
        kind.walk(&mut |expr| self.expression(expr, test == Some(expr.span)));
    }

    fn definition(&mut self, id: RoutineId, span: Span) {
        let routine = self.program.routine(id);
        let numeric = match routine.parameters[..] {
            [] => true,
            [only] => self.program.symbol(only).ty != Type::Text,
            _ => false,
        };
        let rule = "a function has one numeric parameter at most";
        self.require(numeric, span, 10, rule);
        self.require(routine.first == id, span, 10, "a function is defined once");
        if let Some(value) = &routine.value {
            value.walk(&mut |expr| self.expression(expr, false));
        }
        self.functions.insert(routine.first);
    }

    fn declaration(&mut self, array: &Place) {
        let name = self.program.symbol(array.symbol).name.as_str();
        let is_new = !self.ranks.contains_key(name);
        let rule = "an array is declared once, before its name is used";
        self.require(is_new, array.span, 18, rule);
        let lowest = self.program.rules.resolving.lowest_subscript as f64;
        let mut bounds = array.subscripts.iter().map(Expr::constant);
        let sound = bounds.all(|it| it.is_some_and(|n| n >= lowest && n.fract() == 0.0));
        let rule = "a bound is an integer, not below the OPTION BASE";
        self.require(sound, array.span, 18, rule);
        self.rank(array.symbol, array.subscripts.len(), array.span);
    }

    fn rank(&mut self, symbol: SymbolId, subscripts: usize, span: Span) {
        let Symbol { name, scope, .. } = self.program.symbol(symbol);
        if *scope != Scope::Global {
            return;
        }
        let rule = "an array has one or two subscripts";
        self.require(subscripts <= 2, span, 7, rule);
        let same = *self.ranks.entry(name).or_insert(subscripts) == subscripts;
        let rule = "a name has the same number of subscripts everywhere";
        self.require(same, span, 7, rule);
    }

    fn expression(&mut self, expr: &Expr, is_condition: bool) {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Variable(name) => self.rank(*name, 0, span),
            ExprKind::Element(name, subscripts) => self.rank(*name, subscripts.len(), span),
            ExprKind::Binary(..) => {
                self.require(!expr.is_text(), span, 8, "strings cannot be joined")
            }
            ExprKind::Compare(relation, left, _) => {
                self.require(is_condition, span, 12, "a comparison belongs only in IF");
                let orders =
                    left.is_text() && !matches!(relation, Relation::Equal | Relation::NotEqual);
                self.require(!orders, span, 12, "strings are compared only with = and <>");
            }
            ExprKind::Builtin(Builtin::Rnd, arguments) => {
                self.require(arguments.is_empty(), span, 9, "RND has no argument");
            }
            ExprKind::Call(name, _) => {
                let defined = self.functions.contains(name);
                let rule = "a function is defined above every use of it";
                self.require(defined, span, 10, rule);
            }
            _ => {}
        }
    }

    fn loops(&mut self) {
        let statements = &self.program.statements;
        let mut open: Vec<(usize, &For)> = Vec::new();
        let mut counting = HashSet::new();
        // For each statement, the start and the end of the innermost loop whose body holds it.
        let mut owners = Vec::new();
        for (index, Statement { kind, span, .. }) in statements.iter().enumerate() {
            let extent =
                |&(start, header): &(usize, &For)| (start, header.exit.unwrap_or(usize::MAX));
            owners.push(open.last().map(extent));
            match kind {
                Kind::For(header) => {
                    let is_free = counting.insert(header.counter.symbol);
                    self.require(is_free, *span, 13, "nested loops have different variables");
                    open.push((index, header));
                }
                Kind::Next { opener, .. } => {
                    let closed = open
                        .pop()
                        .inspect(|it| _ = counting.remove(&it.1.counter.symbol));
                    let nests = closed.map(|(start, _)| start) == *opener;
                    self.require(nests, *span, 13, "NEXT closes the innermost open FOR");
                }
                _ => {}
            }
        }
        for (index, statement) in statements.iter().enumerate() {
            for target in statement.kind.targets() {
                let owner = target.statement.and_then(|to| owners[to]);
                let inside = owner.is_none_or(|(start, end)| (start..end).contains(&index));
                let rule = "no jump may enter a FOR loop from outside";
                self.require(inside, target.span, 13, rule);
            }
        }
    }
}

/// The rule that a token of a line breaks, if it breaks one, and that rule's section.
fn broken_rule(tokens: &[Lexeme], at: usize, written: &str) -> Option<(u8, &'static str)> {
    use Token::*;
    let token = |at: usize| tokens.get(at).map(|lexeme| lexeme.token);
    let (first, previous, next) = (token(0)?, token(at.wrapping_sub(1)), token(at + 1));
    let is_bound = |it: &Lexeme| matches!(it.token, Name(_) | Open | Close | Comma | Number);
    Some(match token(at)? {
        Colon => (5, "a line holds one statement"),
        Name(_) if at == 0 => (11, "an assignment begins with LET"),
        Name(_) if next == Some(Open) && written.len() > 1 => (7, "an array's name is one letter"),
        Name(_) if !matches!(written.as_bytes(), [_] | [_, b'0'..=b'9' | b'$']) => (
            7,
            "a variable's name is a letter, alone or with a digit or `$`",
        ),
        FnName(_) if written.len() != 3 => (10, "a function's name is FN and one letter"),
        Number if written == "." => (6, "a number has a digit"),
        Plus | Minus if matches!(previous, Some(Plus | Minus | Star | Slash | Caret)) => {
            (8, "two operators may not touch; put the sign in brackets")
        }
        Relation(_) if !matches!(written, "<" | "<=" | "<>" | ">=" | ">") => {
            (12, "the relations are =, <>, <, <=, >= and >")
        }
        Then if (first, next) != (If, Some(LineNumber)) => {
            (12, "THEN belongs to IF, and takes a line number")
        }
        Goto if first == On => return None,
        Goto | Gosub if at > 0 => (12, "the conditional jumps are IF..THEN and ON..GO TO"),
        Input if next == Some(Text) => (15, "INPUT has no prompt; use PRINT"),
        Restore | Command(_) if next.is_some() => (5, "nothing follows this keyword"),
        Next if tokens.len() != 2 => (13, "NEXT names one variable"),
        Dim if !tokens[1..].iter().all(is_bound) => (18, "the bounds in DIM are integers"),
        Close if previous == Some(Open) => (8, "brackets hold something"),
        OptionExtended => (18, "the only option is BASE"),
        _ => return None,
    })
}
