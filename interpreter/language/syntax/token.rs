//! The tokens that the lexer gives to the grammar.

use super::ast::{Operator, Relation};
use crate::dialects::builtin::Builtin;
use crate::dialects::types::Type;
use crate::source::Span;
use crate::syntax::names::Name;

/// Numbers, strings, remarks, DATA and IMAGE are read from the source by their span.
#[derive(Clone, Copy, Debug, PartialEq)]
#[rustfmt::skip]
pub enum Token {
    Number,
    Text,
    Name(Name),
    /// `FNA`
    FnName(Name),
    /// The `.x` of `a(1).x`. The name before the brackets has become `A.X`.
    Member,
    /// A function whose word is a keyword.
    Function(Builtin),
    /// A statement that is a word and a list of values.
    Command(Builtin),

    // The lexer gives these as numbers and names, and `clauses` and `labels` find what they are.
    LineNumber,
    Label(Name),
    /// The name of a SUB, at the start of a statement.
    SubName(Name),
    /// The name of a field, at the start of a statement in a TYPE.
    FieldName(Name),
    /// Text after the target of a jump, which Microsoft's BASIC never looked at.
    Skipped,

    Plus, Minus, Star, Slash, Backslash, Caret, Equals, Relation(Relation), Near,
    Open, Close, Comma, Semicolon, Colon, Hash, At,
    And, AndAlso, Or, OrElse, Xor, Eqv, Imp, Not, Modulo(Operator), Min, Max,
    /// A NOT that binds as tightly as a sign.
    TightNot,
    /// A sign that binds more tightly than `^`.
    TightMinus,

    Remark,
    /// `'` or `!`, which unlike REM needs no colon before it.
    Comment,
    Let, Const, Dim, Redim, Preserve, Static, Erase(Builtin), Swap, Clear, DefType(Type), Common, Shared,
    Print, PrintAt, LinePrint, ViewPrint, Using, Image, Write, Input, LineInput, Data, Read, Restore,
    If, Then, ElseIf, Else, EndIf, Select, Case, CaseElse, Is, EndSelect, Unless,
    For, To, Step, Next, While, Wend, Do, Loop, Until, Exit,
    Goto, Gosub, Return, On, Of, OnError, Resume, Run, Load, Stop, End, Assert,
    Type, EndType, Fields, ByRef,
    Def, FnEnd, Sub, EndSub, FunctionHead, EndFunction, Call,
    OptionBase, OptionExplicit, OptionExtended, OptionFolder,
    OpenFile, OpenMode(u8), RecordLength, CloseFile, Field, As, All, Justify(Builtin), Rename,
    Mat, MatFill(Builtin), MatFunction(Builtin),
    Change, Convert, Enter, Get, InputKey, InputLine, Pixel(Builtin),

    /// A word of another dialect that would otherwise pass for part of a name.
    Foreign,
    /// A character that means nothing here.
    Unknown,
}

impl Token {
    pub fn at(self, span: Span) -> Lexeme {
        Lexeme { token: self, span }
    }

    pub fn ends_value(self) -> bool {
        self.is_atom() || matches!(self, Self::Close | Self::Member)
    }

    /// Not counting a sign, which after a value is an operator.
    pub fn starts_value(self) -> bool {
        self.is_atom() || matches!(self, Self::Open | Self::Not | Self::TightNot)
    }

    /// A bracket after this opens its subscripts or arguments.
    pub fn takes_brackets(self) -> bool {
        matches!(self, Self::Name(_) | Self::FnName(_) | Self::Function(_))
    }

    /// A statement may begin after this.
    pub fn ends_clause(self) -> bool {
        matches!(self, Self::Colon | Self::Then | Self::Else)
    }

    /// Whether it is a comparison, or an operator of arithmetic.
    pub fn is_tighter_than_not(self) -> bool {
        use Token::*;
        matches!(self, Equals | Relation(_) | Near | Min | Max)
            || matches!(
                self,
                Plus | Minus | Modulo(_) | Backslash | Star | Slash | Caret
            )
    }

    fn is_atom(self) -> bool {
        self.takes_brackets() || matches!(self, Self::Number | Self::Text)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lexeme {
    pub token: Token,
    pub span: Span,
}

/// What is inside the brackets that `tokens` starts with, and what follows them.
pub fn brackets(tokens: &[Lexeme]) -> Option<(&[Lexeme], &[Lexeme])> {
    let mut depth = 0;
    for (at, lexeme) in tokens.iter().enumerate() {
        match lexeme.token {
            Token::Open => depth += 1,
            _ if depth == 0 => return None,
            Token::Close if depth == 1 => return Some((&tokens[1..at], &tokens[at + 1..])),
            Token::Close => depth -= 1,
            _ => {}
        }
    }
    None
}

/// If `tokens` starts with a variable or an element and then `=`, where that `=` is.
pub fn equals_after_place(tokens: &[Lexeme]) -> Option<usize> {
    let (first, rest) = tokens.split_first()?;
    let rest = brackets(rest).map_or(rest, |(_, after)| after);
    let is_assignment = matches!(
        (first.token, rest.first()?.token),
        (Token::Name(_), Token::Equals)
    );
    is_assignment.then_some(tokens.len() - rest.len())
}

/// From the first of some tokens to the last. There must be one.
pub fn extent(tokens: &[Lexeme]) -> Span {
    tokens[0].span.to(tokens[tokens.len() - 1].span)
}
