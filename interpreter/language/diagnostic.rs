//! Errors and warnings.

use crate::limits;
use crate::span::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

macro_rules! causes {
    ($($cause:ident $code:literal,)*) => {
        /// What a diagnostic is about.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Cause {
            $($cause,)*
            /// A code that only a tool or a front end gives.
            Other(&'static str),
        }

        impl Cause {
            /// The code that users see. Scripts and editors match on it, so it never changes.
            pub fn name(self) -> &'static str {
                match self { $(Self::$cause => $code,)* Self::Other(code) => code }
            }
        }
    };
}

causes! {
    Argument "argument", Arguments "arguments", Assertion "assertion", Constant "constant",
    Data "data", DefaultType "default-type", Dialect "dialect",
    DivisionByZero "division-by-zero", File "file", Format "format", Hardware "hardware",
    Include "include", Limit "limit", LostChange "lost-change", Matrix "matrix",
    Memory "memory", MissingTarget "missing-target", NeverSet "never-set",
    NextWithoutFor "next-without-for", NoLineNumbers "no-line-numbers",
    Nonstandard "nonstandard", NotUtf8 "not-utf8", OutOfData "out-of-data",
    OutOfNumbers "out-of-numbers", Overflow "overflow", Pace "pace", PcKey "pc-key",
    Raised "raised", Redimensioned "redimensioned", RepeatedLine "repeated-line",
    Replay "replay", Reply "reply", ReservedWord "reserved-word",
    ResumeWithoutError "resume-without-error", ReturnWithoutGosub "return-without-gosub",
    SkippedText "skipped-text", Stop "stop", StringTooLong "string-too-long",
    Structure "structure", Subscript "subscript", Subscripts "subscripts", Syntax "syntax",
    TypeMismatch "type-mismatch", Undeclared "undeclared", UndefinedField "undefined-field",
    UndefinedFunction "undefined-function", UndefinedType "undefined-type",
    WrappedRow "wrapped-row",
}

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Cause,
    pub span: Span,
    pub message: String,
    pub notes: Vec<String>,
    pub help: Option<String>,
    pub fix: Option<Fix>,
    /// Microsoft's number for the error, where the code does not tell it.
    pub number: Option<u8>,
}

/// An edit that does what the help says.
#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub span: Span,
    pub replacement: String,
}

impl Diagnostic {
    pub fn error(code: Cause, span: Span, message: impl Into<String>) -> Self {
        let message = message.into();
        Self {
            severity: Severity::Error,
            code,
            span,
            message,
            notes: Vec::new(),
            help: None,
            fix: None,
            number: None,
        }
    }

    pub fn warning(code: Cause, span: Span, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::error(code, span, message)
        }
    }

    pub fn note(code: Cause, span: Span, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Note,
            ..Self::error(code, span, message)
        }
    }

    /// `what` is what the limit counts.
    pub fn over_limit(span: Span, limit: usize, what: &str) -> Self {
        let message = format!("this is over the limit of {limit} {what}");
        Self::error(Cause::Limit, span, message)
    }

    pub fn numbered(mut self, number: u8) -> Self {
        self.number = Some(number);
        self
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }
}

/// Replaces the findings past the limit with one that says so, and is as grave as any of them.
pub fn cut_short(findings: &mut Vec<Diagnostic>) {
    let limit = limits::FINDINGS;
    if let Some(rest @ [next, ..]) = findings.get(limit..) {
        let message = format!("this is over the limit of {limit} findings, so no more are shown");
        let mut last = Diagnostic::warning(Cause::Limit, next.span, message);
        if rest.iter().any(|other| other.severity == Severity::Error) {
            last.severity = Severity::Error;
        }
        findings.truncate(limit);
        findings.push(last.with_help("correct those above first"));
    }
}

/// Replaces whatever a terminal would obey, so that a listing's text stays text.
pub fn printable(text: &str) -> String {
    let visible = |c: char| match c {
        '\t' => ' ',
        // Unicode has a picture for each of these: ␛, ␇ and so on.
        '\0'..='\x1f' => char::from_u32(0x2400 + c as u32).unwrap_or('?'),
        _ if is_unprintable(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(visible).collect()
}

/// JSON lets some characters through that a terminal would obey. This escapes them.
pub fn printable_json(json: &str) -> String {
    let escaped = |c: char| match c {
        _ if is_unprintable(c) && c != '\n' => format!("\\u{:04x}", c as u32),
        _ => c.into(),
    };
    json.chars().map(escaped).collect()
}

/// Control characters, line separators, and the marks that reorder text.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The start of a text that may be too long to quote in a message.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}

/// "1 subscript", "2 subscripts".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
