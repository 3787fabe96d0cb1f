//! What a program means: its symbols, its routines, and one flat list of typed statements.
//!
//! Jumps are indexes into that list, and an index equal to its length is the end of the program.
//! Operands are evaluated from left to right, and a place's subscripts before its new value.

use std::collections::BTreeSet;
use std::ops::Range;

use foldhash::HashMap;

use crate::diagnostic::Diagnostic;
use crate::dialects::Rules;
use crate::dialects::builtin::Builtin;
pub use crate::dialects::types::Type;
use crate::source::Span;
use crate::syntax::Tree;
pub use crate::syntax::ast::{Datum, Label, Operator, Relation};
use crate::syntax::listing::Listing;

#[derive(Debug)]
pub struct Program {
    pub listing: Listing,
    /// The tokens and the statements as they were written.
    pub tree: Tree,
    /// The dialect's rules, with the lowest subscript that OPTION BASE gives.
    pub rules: Rules,
    pub symbols: Vec<Symbol>,
    /// Each of the tree's names as [`Symbol::name`] has it, for text that did not resolve.
    pub short_names: Vec<String>,
    pub record_types: Vec<RecordType>,
    pub records: Vec<Record>,
    /// The statements that copy or swap whole records, by their index.
    pub record_moves: HashMap<usize, RecordMove>,
    pub routines: Vec<Routine>,
    /// The routines that have statements of their own, in order.
    pub bodies: Vec<RoutineId>,
    /// What is done before the first statement, and again after CLEAR or RUN.
    pub declarations: Vec<Declaration>,
    pub statements: Vec<Statement>,
    /// The items of all the DATA statements.
    pub data: Vec<Datum>,
    /// The first statement of each of the listing's lines.
    pub line_starts: Vec<usize>,
    /// Each label, in upper case, and the statement that it names.
    pub labels: Vec<(String, usize)>,
    /// From OPTION FOLDER.
    pub data_folder: Option<String>,
    pub uses: Uses,
    /// For each dialect, whether it reads more of the listing, once a hint has asked.
    pub reads_better_as: [std::cell::OnceCell<bool>; 9],
}

/// What appears anywhere in a program.
#[derive(Debug, Default)]
pub struct Uses {
    pub builtins: BTreeSet<Builtin>,
    pub doubles: bool,
}

/// An index into [`Program::symbols`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SymbolId(pub u16);

/// An index into [`Program::routines`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RoutineId(pub u32);

/// An index into [`Program::record_types`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RecordTypeId(pub u32);

/// An index into [`Program::records`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RecordId(pub u32);

/// `TYPE … END TYPE`
#[derive(Clone, Debug)]
pub struct RecordType {
    pub name: String,
    pub span: Span,
    pub fields: Vec<Field>,
    /// The path, the type and the length of each number and string in it, as in `.AT.X`.
    pub leaves: Vec<(String, Type, Option<u16>)>,
}

#[derive(Clone, Debug)]
pub struct Field {
    /// In upper case, with any suffix.
    pub name: String,
    pub ty: FieldType,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldType {
    /// A number or a string, with the length of a `STRING * n`.
    Plain(Type, Option<u16>),
    Record(RecordTypeId),
}

/// A variable or an array whose type is a TYPE.
///
/// Each number and string in it, at any depth, is a symbol of its own: a leaf. So
/// `fleet(2).at.x` is element 2 of the array `FLEET.AT.X`, and costs no more than any element.
/// A statement that takes a whole record takes each of its leaves, in order.
#[derive(Clone, Debug)]
pub struct Record {
    pub name: String,
    pub span: Span,
    pub ty: RecordTypeId,
    pub is_array: bool,
    pub scope: Scope,
    pub leaves: Vec<SymbolId>,
}

/// `a = b` or `SWAP a, b`, of whole records. Its [`Kind::Assign`] does the same, a leaf at a time.
#[derive(Clone, Debug)]
pub struct RecordMove {
    pub is_swap: bool,
    /// The first leaves of `a` and `b`, with their subscripts as they are written.
    pub first_leaves: [Place; 2],
    /// How many fields lead from each record down to that leaf.
    pub depth: usize,
}

/// A variable or an array. `A`, `A$` and `A(1)` are three symbols.
#[derive(Clone, Debug)]
pub struct Symbol {
    /// The letters that count, in upper case, and any suffix.
    pub name: String,
    /// Where it is first mentioned.
    pub span: Span,
    pub ty: Type,
    pub is_array: bool,
    pub scope: Scope,
    /// Where DEF has dynamic scope, its parameter hides the global of that name from all the
    /// program while a call is open. This is that global, where other code could tell.
    pub hides: Option<SymbolId>,
    /// COMMON keeps it across CHAIN.
    pub is_common: bool,
    /// The record of which it is a leaf.
    pub record: Option<RecordId>,
    /// A parameter that is another name for its argument, if that is an [`ExprKind::Reference`].
    /// An array always is, and does not say so.
    pub by_reference: bool,
    /// The length of a `STRING * n`.
    pub length: Option<u16>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    Global,
    /// A CONST, which a declaration sets.
    Constant,
    Parameter(RoutineId),
    /// It starts as zero, empty or unmade in each call. A function's result is one of these.
    Local(RoutineId),
    /// Not in the text. A statement sets it and then reads it, and it is dead after that.
    Temporary,
}

#[derive(Clone, Debug)]
pub struct Routine {
    /// In upper case, with any `FN` and suffix.
    pub name: String,
    pub kind: RoutineKind,
    pub parameters: Vec<SymbolId>,
    /// The local that holds a function's result.
    pub result: Option<SymbolId>,
    /// The text names the result as a variable. If not, only `RETURN value` sets it.
    pub names_result: bool,
    /// The [`Kind::Leave`] of each `RETURN value`. The statement before it sets the result.
    pub value_returns: Vec<usize>,
    /// The whole body of a DEF of one line.
    pub value: Option<Expr>,
    /// From its [`Kind::Define`] to the statement after its end.
    pub statements: Range<usize>,
    /// Calls name the first DEF of a function, which may have several.
    pub first: RoutineId,
    pub has_namesakes: bool,
    /// A call means whichever DEF of this name has run last, and fails if none has.
    pub is_late_bound: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoutineKind {
    Def,
    /// A SUB or a FUNCTION. No jump enters or leaves one.
    Procedure,
}

/// A CONST as [`Kind::Assign`], a DIM that holds from the start, or a late-bound DEF that does.
#[derive(Clone, Debug)]
pub struct Declaration {
    /// The statement where it is written.
    pub statement: usize,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub struct Statement {
    /// An index into the listing's lines. Every line has at least one statement.
    pub line: usize,
    pub span: Span,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub enum Kind {
    /// Only a place to jump to, such as a label, END IF or a CONST.
    Nothing,
    /// Its span holds the keyword and the text.
    Remark,
    /// Where these items of [`Program::data`] are written.
    Data(Range<usize>),
    /// Raises its error when it is reached.
    Fault(Box<Diagnostic>),

    /// One after the other. `A=B=0` and SWAP are several.
    Assign(Vec<Assignment>),
    Dim(Vec<Dim>),
    /// A builtin that gives nothing.
    Command(Builtin, Vec<Expr>),
    Print(Box<Print>),
    Input(Box<Input>),
    /// Each of these takes an [`ExprKind::Datum`].
    Read(Vec<Assignment>),
    /// Makes this index of [`Program::data`] the next to be read.
    Restore(usize, Option<Target>),

    /// Goes on when the condition holds, and to `otherwise` when it does not.
    If {
        condition: Box<Expr>,
        otherwise: usize,
    },
    Select(Box<Select>),
    /// A jump that the text implies: over an ELSE, back from WEND, or an EXIT.
    Jump(usize),
    Goto(Target),
    Gosub(Target),
    On {
        selector: Box<Expr>,
        targets: Vec<Target>,
        gosub: bool,
    },
    Return,
    For(Box<For>),
    /// `NEXT I,J` is two of these. `opener` is the FOR that the text suggests.
    Next {
        counter: Option<Box<Place>>,
        opener: Option<usize>,
    },

    /// The head of a routine. Control goes on after its end.
    Define(RoutineId),
    /// A call of a SUB.
    Call(RoutineId, Vec<Expr>),
    /// Returns from the routine that it is in.
    Leave(RoutineId),

    /// Where a trapped error goes. `None` makes errors fatal again.
    OnError(Option<Target>),
    Resume(Resume),
    /// Forgets all variables, and makes the declarations again.
    Clear,
    /// CLEAR, and a jump to the target or the start.
    Run(Option<Target>),
    Stop,
    /// With an exit status, or without.
    End(Option<Box<Expr>>),
}

#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub span: Span,
    pub label: Label,
    /// `None` when there is no such line.
    pub statement: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub enum Resume {
    /// At the statement that failed.
    Again,
    Next,
    At(Target),
}

/// A variable, an element, or an array as a whole.
#[derive(Clone, Debug)]
pub struct Place {
    pub span: Span,
    pub symbol: SymbolId,
    pub subscripts: Vec<Expr>,
}

/// Makes an array.
#[derive(Clone, Debug)]
pub struct Dim {
    /// Its subscripts are the upper bounds.
    pub place: Place,
    /// The lower bounds, which are evaluated first. With none, each is the dialect's.
    pub lowest: Vec<Expr>,
    /// `REDIM PRESERVE`: the array may exist, and keeps the elements that are within the bounds.
    pub keeps: bool,
}

/// The value has the type of the place. Where the order could show, earlier assignments have put
/// the subscripts or the value in temporaries, so a port may evaluate either first.
#[derive(Clone, Debug)]
pub struct Assignment {
    pub place: Place,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct For {
    pub counter: Place,
    /// The body may not run at all, and `from` is evaluated last. If not, it runs at least once,
    /// and `from` is stored first, so `FOR I=1 TO I+2` counts to 3.
    pub tests_first: bool,
    /// `from` is evaluated first even so, though it is stored last.
    pub from_first: bool,
    pub from: Expr,
    pub to: Expr,
    pub step: Option<Expr>,
    /// The statement after the last NEXT that the text suggests.
    pub exit: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Select {
    /// Sets the temporary that the tests read.
    pub selector: Assignment,
    /// Each test, and the statement to go to if it is the first that holds.
    pub cases: Vec<(Expr, usize)>,
    pub otherwise: usize,
}

#[derive(Clone, Debug)]
pub struct Print {
    pub channel: Option<Expr>,
    /// For PRINT USING, whose values are all evaluated before any is printed.
    pub format: Option<Expr>,
    pub items: Vec<PrintItem>,
    pub ends_line: bool,
}

#[derive(Clone, Debug)]
pub enum PrintItem {
    Value(Expr),
    /// A comma.
    NextZone,
}

#[derive(Clone, Debug)]
pub struct Input {
    pub channel: Option<Expr>,
    /// All that is printed before the reply, with the question mark if there is one.
    pub prompt: String,
    /// Each variable takes a whole reply.
    pub whole_line: bool,
    /// The line end that follows the reply is not shown.
    pub holds_line: bool,
    /// Each of these takes an [`ExprKind::Reply`].
    pub assignments: Vec<Assignment>,
}

#[derive(Clone, Debug)]
pub struct Expr {
    /// With the brackets around it, if it has any.
    pub span: Span,
    pub ty: Type,
    pub kind: ExprKind,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// As written, with any sign. It is in range for its type, but not yet rounded to it.
    Number(f64),
    Text(String),
    Variable(SymbolId),
    Element(SymbolId, Vec<Expr>),
    /// A whole array, as an argument.
    Array(SymbolId),
    /// An argument that a builtin may set, or that a routine takes by reference.
    Reference(Box<Place>),
    /// The next item of DATA.
    Datum,
    /// The next value of the reply to INPUT.
    Reply,
    /// An error node. It stands for a faulty condition, and follows its fault, so it is never reached.
    Error,

    /// From another type of number to this expression's.
    Convert(Box<Expr>),
    /// A variable as it is now, where a call later in the statement could change it.
    Copy(Box<Expr>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    /// In arithmetic and comparisons, the two sides have one type.
    Binary(Operator, Box<Expr>, Box<Expr>),
    Compare(Relation, Box<Expr>, Box<Expr>),
    Builtin(Builtin, Vec<Expr>),
    /// The arguments have the types of the parameters. Where a record is an element, only its first
    /// leaf has the subscripts, and they hold for the others.
    Call(RoutineId, Vec<Expr>),
}
