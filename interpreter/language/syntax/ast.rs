//! The syntax tree: the statements as the text has them.
//!
//! It is a list, in which the parts of a block, such as IF, ELSE and END IF, are statements of
//! their own. Old listings let blocks overlap, so a nested tree could not hold them.

use std::cmp::Ordering;

pub use super::literal::Datum;
use crate::diagnostic::Diagnostic;
use crate::dialects::builtin::Builtin;
use crate::dialects::types::Type;
use crate::source::Span;
use crate::syntax::names::Name;

#[derive(Clone, Debug)]
pub struct Statement {
    /// An index into the listing's lines.
    pub line: usize,
    pub span: Span,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Remark,
    /// Text that does not parse.
    Fault(Box<Diagnostic>),
    Label(Name),
    Option(Setting),

    Let(Vec<Place>, Box<Expr>),
    Const(Vec<(Place, Expr)>),
    Dim {
        word: DimWord,
        places: Vec<Place>,
        shared: bool,
    },
    Shared(Vec<Place>),
    Type(Name),
    /// A statement in a TYPE.
    Fields(Vec<Place>),
    EndType,
    /// `DEFINT A-C,X`
    DefType(Type, Vec<(Name, Name)>),
    Swap(Box<[Place; 2]>),
    /// `MID$(a$, 2) = b$`
    Overwrite(Builtin, Vec<Expr>, Box<Expr>),
    Clear,
    Command(Builtin, Vec<Expr>),
    Sugar(Box<Sugar>),
    /// `PRINT I FOR I=1 TO 3`. The second part is an IF, a WHILE or a FOR.
    Modified(Box<[Kind; 2]>),

    Print(Option<Box<Expr>>, Vec<PrintEntry>),
    Image(String),
    Input(Box<Input>),
    Read(Vec<Place>),
    Data(Vec<Datum>),
    Restore(Option<Target>),

    If(Box<Test>),
    ElseIf(Box<Test>),
    Else,
    EndIf,
    Select(Box<Expr>),
    /// With no choices, it is CASE ELSE.
    Case(Vec<Choice>),
    EndSelect,
    For(Box<For>),
    Next(Vec<Place>),
    While(Box<Test>),
    Wend,
    Do(Option<Box<Test>>),
    Loop(Option<Box<Test>>),
    Exit(Exit),

    Goto(Target),
    Gosub(Target),
    On {
        selector: Box<Expr>,
        targets: Vec<Target>,
        gosub: bool,
    },
    Return(Option<Box<Expr>>),
    OnError(Target),
    Resume(Option<Target>),
    ResumeNext,
    Run(Option<Target>),
    Stop,
    End(Option<Box<Expr>>),
    Assert(Box<Expr>),

    /// DEF, SUB or FUNCTION.
    Routine(Box<Routine>),
    EndRoutine(RoutineWord),
    Call(Name, Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DimWord {
    Dim,
    Redim,
    RedimPreserve,
    Static,
    Common,
}

#[derive(Clone, Debug)]
pub enum Setting {
    Base(f64),
    Explicit,
    Extended,
    Folder(String),
}

/// A statement that stands for other statements.
#[derive(Clone, Debug)]
pub enum Sugar {
    /// `CLOSE 1, 2` and `MAT READ A, B`: a command for each part.
    Each(Vec<(Builtin, Vec<Expr>)>),

    Write(Option<Expr>, Vec<Expr>),
    Field(Expr, Vec<(Expr, Place)>),
    Get(Vec<Place>),
    /// `RETURN 100`
    ReturnTo(Target),
    /// `RUN "MENU"`
    RunFile(Expr),
    Change(Expr, Place),
    Convert(Expr, Place, Option<Target>),
    Enter(Expr, Place, Place),
    /// `INPUT $A`
    InputKey(Place),
    /// `INPUT LINE A$`, which keeps the line end.
    InputLine(Option<Expr>, Place),
}

#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub span: Span,
    pub label: Label,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Label {
    Number(u32),
    Name(Name),
}

/// A name with any brackets after it, where it is set or declared.
#[derive(Clone, Debug)]
pub struct Place {
    pub span: Span,
    pub name: Name,
    pub subscripts: Option<Vec<Expr>>,
    /// Only a declaration has one.
    pub ty: Option<Box<TypeName>>,
}

/// `AS ship` or `AS STRING * 5`
#[derive(Clone, Debug)]
pub struct TypeName {
    pub span: Span,
    pub name: Name,
    pub length: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Test {
    pub condition: Expr,
    /// UNTIL and UNLESS.
    pub is_negated: bool,
}

#[derive(Clone, Debug)]
pub enum Choice {
    /// `5` and `IS > 5`
    Is(Relation, Expr),
    Between(Expr, Expr),
}

#[derive(Clone, Debug)]
pub struct For {
    pub counter: Place,
    pub from: Expr,
    pub limit: Limit,
    pub step: Option<Expr>,
}

#[derive(Clone, Debug)]
pub enum Limit {
    To(Expr),
    While(Test),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    For,
    While,
    Do,
    Routine(RoutineWord),
}

#[derive(Clone, Debug)]
pub struct Routine {
    pub word: RoutineWord,
    pub name: Name,
    /// Each with whether it has BYREF.
    pub parameters: Vec<(bool, Place)>,
    /// The type of a FUNCTION's result, if AS gives it.
    pub ty: Option<Box<TypeName>>,
    /// All its variables keep their values between calls.
    pub is_static: bool,
    /// The whole body of a DEF of one line.
    pub value: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoutineWord {
    Def,
    Sub,
    Function,
}

#[derive(Clone, Debug)]
pub enum PrintEntry {
    Value(Expr),
    Comma,
    Semicolon,
    /// A string, or the number of an IMAGE's line.
    Using(Expr),
    At(Expr),
}

#[derive(Clone, Debug)]
pub struct Input {
    pub channel: Option<Expr>,
    pub whole_line: bool,
    /// `INPUT;`
    pub holds_line: bool,
    pub questions: Vec<Question>,
}

#[derive(Clone, Debug)]
pub struct Question {
    /// The text, and whether a comma follows it.
    pub prompt: Option<(String, bool)>,
    pub places: Vec<Place>,
}

#[derive(Clone, Debug)]
pub struct Expr {
    /// With the brackets around it, if it has any.
    pub span: Span,
    pub kind: ExprKind,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// With the type that its suffix or its form gives it.
    Number(f64, Option<Type>),
    Text(String),
    /// A variable, an element, a slice or a call, with what is in its brackets if it has any.
    Name(Name, Option<Vec<Expr>>),
    /// `FNA(X)`
    Fn(Name, Vec<Expr>),
    Builtin(Builtin, Vec<Expr>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Compare(Relation, Box<Expr>, Box<Expr>),
    /// The `1 TO 9` of `DIM a(1 TO 9)`.
    Range(Box<[Expr; 2]>),
    /// The gap in `LOCATE ,5`, or the condition of a block whose first line does not parse.
    Missing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// Also joins strings.
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    /// `\`, which drops the fraction of the quotient.
    IntegerDivide,
    /// MOD with the sign of the divisor.
    Mod,
    /// MOD with the sign of the dividend.
    Remainder,
    Min,
    Max,
    And,
    Or,
    Xor,
    Eqv,
    Imp,
    /// These two evaluate their right side only if they need it.
    AndAlso,
    OrElse,
}

/// One bit each for less, equal and greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Less = 0b001,
    Equal = 0b010,
    LessOrEqual = 0b011,
    Greater = 0b100,
    NotEqual = 0b101,
    GreaterOrEqual = 0b110,
    /// `<=>`
    Always = 0b111,
}

impl Kind {
    /// The variables and elements that the statement sets or declares.
    pub fn places(&self) -> Vec<&Place> {
        match self {
            Self::Let(places, _)
            | Self::Read(places)
            | Self::Shared(places)
            | Self::Dim { places, .. } => places.iter().collect(),
            Self::Const(constants) => constants.iter().map(|(place, _)| place).collect(),
            Self::Input(input) => input.questions.iter().flat_map(|it| &it.places).collect(),
            Self::For(header) => vec![&header.counter],
            Self::Swap(pair) => pair.iter().collect(),
            Self::Routine(routine) => routine.parameters.iter().map(|(_, it)| it).collect(),
            Self::Modified(parts) => parts.iter().flat_map(Self::places).collect(),
            Self::Sugar(sugar) => match &**sugar {
                Sugar::Get(places) => places.iter().collect(),
                Sugar::Field(_, fields) => fields.iter().map(|(_, place)| place).collect(),
                Sugar::InputKey(place) | Sugar::InputLine(_, place) => vec![place],
                _ => Vec::new(),
            },
            _ => Vec::new(),
        }
    }
}

impl ExprKind {
    pub fn at(self, span: Span) -> Expr {
        Expr { span, kind: self }
    }
}

impl Place {
    /// The same text as a value.
    pub fn to_expr(&self) -> Expr {
        ExprKind::Name(self.name, self.subscripts.clone()).at(self.span)
    }

    pub fn is_array(&self) -> bool {
        self.subscripts.is_some()
    }
}

impl Expr {
    pub fn is_missing(&self) -> bool {
        matches!(self.kind, ExprKind::Missing)
    }

    /// The same text as something to set, if it is a name.
    pub fn to_place(&self) -> Option<Place> {
        let ExprKind::Name(name, subscripts) = self.kind.clone() else {
            return None;
        };
        Some(Place {
            span: self.span,
            name,
            subscripts,
            ty: None,
        })
    }
}

impl Relation {
    pub const ALL: [Self; 7] = [
        Self::Less,
        Self::Equal,
        Self::LessOrEqual,
        Self::Greater,
        Self::NotEqual,
        Self::GreaterOrEqual,
        Self::Always,
    ];

    pub fn symbol(self) -> &'static str {
        ["<", "=", "<=", ">", "<>", ">=", "<=>"][self as usize - 1]
    }

    pub fn holds(self, ordering: Ordering) -> bool {
        self as u8 >> (ordering as i8 + 1) & 1 == 1
    }

    /// The relation that holds whenever this one does not, if there is one.
    pub fn opposite(self) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|&other| other as u8 == 0b111 ^ self as u8)
    }
}
