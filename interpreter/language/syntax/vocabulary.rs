//! The keywords and optional symbols, and the dialects that know each.
//!
//! The words of builtins are in their own table, `dialects/builtin.rs`.

use crate::dialects::builtin::{BUILTINS, Builtin as B, Gives};
use crate::dialects::spelling::Found::*;
use crate::dialects::spelling::*;
use crate::dialects::types::Type;
use crate::syntax::ast::{Operator as Op, Relation};
use crate::syntax::token::Token::{self, *};

#[derive(Clone, Copy, Debug)]
pub struct Word {
    pub spelling: Spelling,
    pub token: Token,
}

/// The keywords, and then the words of the builtins.
pub fn words() -> impl Iterator<Item = Word> {
    let keywords = KEYWORDS.iter().map(|&(text, token, found, dialects)| Word {
        spelling: Spelling {
            text,
            found,
            dialects,
        },
        token,
    });
    let builtins = BUILTINS.iter().flat_map(|row| {
        let token = match row.gives {
            Gives::Nothing => Command(row.builtin),
            _ => Function(row.builtin),
        };
        let word = move |&spelling: &Spelling| Word { spelling, token };
        row.spellings.iter().map(word)
    });
    keywords.chain(builtins)
}

/// The words with a spelling, in either case and with any spaces.
pub fn spelt(text: &str) -> impl Iterator<Item = Word> {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        text.chars()
            .filter(|c| !c.is_whitespace())
            .map(|c| c.to_ascii_uppercase())
    }
    words().filter(move |word| letters(text).eq(letters(word.spelling.text)))
}

#[rustfmt::skip]
static KEYWORDS: &[(&str, Token, Found, Dialects)] = &[
    ("AND", And, Reserved, MOST),
    ("CLEAR", Clear, Head, MOST),
    ("DATA", Data, Reserved, ALL),
    ("DEF", Def, Reserved, ALL),
    ("DIM", Dim, Reserved, ALL),
    ("ELSE", Else, Reserved, MOST),
    ("END", End, Reserved, ALL),
    ("FOR", For, Reserved, ALL),
    ("GO SUB", Gosub, Reserved, ALL),
    ("GO TO", Goto, Reserved, ALL),
    ("IF", If, Reserved, ALL),
    ("INPUT", Input, Reserved, ALL),
    ("LET", Let, Reserved, ALL),
    ("LINE INPUT", LineInput, Head, MOST),
    ("NEXT", Next, Reserved, ALL),
    ("NOT", Not, Reserved, MOST & !(HP | APPLE)),
    ("NOT", TightNot, Reserved, HP | APPLE),
    ("ON", On, Reserved, ALL),
    ("OPTION BASE", OptionBase, Head, EXT | HP | DEC | ECMA | B80 | QB),
    ("OPTION EXTENDED", OptionExtended, Head, ALL),
    ("OR", Or, Reserved, MOST),
    ("PRINT", Print, Reserved, ALL),
    ("?", Print, Reserved, MOST & !HP),
    ("READ", Read, Reserved, ALL),
    ("REM", Remark, Reserved, ALL),
    ("REM", Remark, Prefix, ECMA),
    ("RESTORE", Restore, Reserved, ALL),
    ("RETURN", Return, Reserved, ALL),
    ("RUN", Run, Head, MOST),
    ("STEP", Step, Reserved, ALL),
    ("STOP", Stop, Reserved, ALL),
    ("THEN", Then, Reserved, ALL),
    ("TO", To, Reserved, ALL),

    // These would otherwise be read as names, and print nonsense.
    ("MAT", Foreign, WholeHead, MS),
    ("MAX", Foreign, SpacedInfix, MS | DEC),
    ("MIN", Foreign, SpacedInfix, MS | DEC),
    ("MOD", Foreign, SpacedInfix, HP | DEC),
    ("XOR", Foreign, SpacedInfix, HP | DEC),

    // Files and errors.
    ("#", Hash, Reserved, EXT | DEC | B80 | TRS | QB | PET),
    ("CLOSE", CloseFile, Head, EXT | DEC | B80 | TRS | QB | PET),
    ("FOR APPEND AS", OpenMode(b'A'), Reserved, EXT | B80),
    ("FOR INPUT AS", OpenMode(b'I'), Reserved, EXT | B80),
    ("FOR OUTPUT AS", OpenMode(b'O'), Reserved, EXT | B80),
    ("ON ERROR GO TO", OnError, Reserved, EXT | DEC | LATER),
    ("OPEN", OpenFile, Head, EXT | DEC | B80 | TRS | QB),
    ("RESUME", Resume, Head, DEC | LATER | APPLE),
    ("WRITE", Write, Head, EXT | B80 | QB),

    // Microsoft's Extended BASIC, and what the extended dialect takes from it.
    ("\\", Backslash, Reserved, EXT | MS | B80 | QB),
    ("DEFDBL", DefType(Type::Double), Head, LATER),
    ("DEFINT", DefType(Type::Integer), Head, LATER),
    ("DEFSNG", DefType(Type::Single), Head, LATER),
    ("DEFSTR", DefType(Type::Text), Head, LATER),
    ("EQV", Eqv, Infix, MS | B80 | QB),
    ("ERASE", Erase(B::Erase), Head, MS | B80),
    ("ERASE", Erase(B::Empty), Head, EXT | QB),
    ("IMP", Imp, Infix, MS | B80 | QB),
    ("LPRINT", LinePrint, Head, LATER),
    ("MOD", Modulo(Op::Remainder), Infix, MS | B80),
    ("VIEW PRINT", ViewPrint, Head, EXT | B80 | QB),
    ("SWAP", Swap, Head, EXT | MS | B80 | QB),
    ("SYSTEM", End, Head, MS | B80 | QB),
    ("USING", Using, Reserved, EXT | HP | DEC | LATER),
    ("XOR", Xor, Infix, EXT | MS | B80 | QB),

    // BASIC-80, and the TRS-80's Disk BASIC.
    ("AS", As, Within("FIELD"), B80 | TRS | QB),
    ("AS", As, Within("NAME"), B80 | QB),
    ("AS", OpenMode(b'R'), Within("OPEN"), B80 | QB),
    ("FOR RANDOM AS", OpenMode(b'R'), Reserved, B80),
    ("LEN =", RecordLength, Within("OPEN"), B80 | QB),
    ("ALL", All, Within("CHAIN"), B80),
    ("COMMON", Common, Head, B80 | QB),
    ("FIELD", Field, Head, B80 | TRS | QB),
    ("LOAD", Load, Head, B80 | TRS),
    ("LSET", Justify(B::Lset), Reserved, B80 | TRS | QB),
    ("NAME", Rename, Head, B80 | QB),
    ("RESET", CloseFile, Head, B80 | QB),
    ("RSET", Justify(B::Rset), Reserved, B80 | TRS | QB),
    ("WEND", Wend, Reserved, EXT | B80 | QB),
    ("WHILE", While, Reserved, EXT | DEC | B80 | QB),

    // Extended.
    ("CONST", Const, Reserved, EXT | QB),
    ("ELSEIF", ElseIf, Reserved, EXT | QB),
    ("END IF", EndIf, Reserved, EXT | QB),
    ("MOD", Modulo(Op::Mod), Reserved, EXT),
    ("ANDALSO", AndAlso, Infix, EXT),
    ("ASSERT", Assert, Reserved, EXT),
    ("CALL", Call, Reserved, EXT | QB),
    ("CASE", Case, Reserved, EXT | QB),
    ("CASE ELSE", CaseElse, Head, EXT | QB),
    ("DECLARE FUNCTION", Remark, SpacedHead, EXT | QB),
    ("DECLARE SUB", Remark, SpacedHead, EXT | QB),
    ("DO", Do, Reserved, EXT | QB),
    ("END FUNCTION", EndFunction, Head, EXT | QB),
    ("END SELECT", EndSelect, Head, EXT | QB),
    ("END SUB", EndSub, Head, EXT | QB),
    ("EXIT", Exit, Reserved, EXT | QB),
    ("FUNCTION", FunctionHead, Reserved, EXT | QB),
    ("IS", Is, Within("CASE"), EXT | QB),
    ("LOOP", Loop, Reserved, EXT | QB),
    ("OPTION EXPLICIT", OptionExplicit, Head, EXT),
    ("OPTION FOLDER", OptionFolder, Head, MOST),
    ("ORELSE", OrElse, Infix, EXT),
    ("REDIM", Redim, Head, EXT | QB),
    ("SELECT", Foreign, Reserved, EXT),
    ("SELECT CASE", Select, Head, EXT | QB),
    ("SHARED", Shared, Reserved, EXT | QB),
    ("SUB", Sub, Reserved, EXT | QB),
    ("STATIC", Static, Head, EXT | QB),
    ("TYPE", Token::Type, Head, EXT | QB),
    ("END TYPE", EndType, Head, EXT | QB),
    ("UNTIL", Until, Within("DO"), EXT | QB),
    ("UNTIL", Until, Within("LOOP"), EXT | QB),

    // QBasic. How a file is shared makes no difference here.
    ("ACCESS READ", Skipped, Within("OPEN"), QB),
    ("ACCESS READ WRITE", Skipped, Within("OPEN"), QB),
    ("ACCESS WRITE", Skipped, Within("OPEN"), QB),
    ("LOCK READ", Skipped, Within("OPEN"), QB),
    ("LOCK READ WRITE", Skipped, Within("OPEN"), QB),
    ("LOCK WRITE", Skipped, Within("OPEN"), QB),
    ("FOR APPEND", OpenMode(b'A'), Within("OPEN"), QB),
    ("FOR BINARY", OpenMode(b'B'), Within("OPEN"), QB),
    ("FOR INPUT", OpenMode(b'I'), Within("OPEN"), QB),
    ("FOR OUTPUT", OpenMode(b'O'), Within("OPEN"), QB),
    ("FOR RANDOM", OpenMode(b'R'), Within("OPEN"), QB),
    ("REM_", Remark, Prefix, QB),
    ("DEFLNG", DefType(Type::Long), Head, QB),
    ("END DEF", FnEnd, Reserved, QB),
    ("MOD", Modulo(Op::Remainder), Reserved, QB),
    // These would otherwise be arrays of zeros.
    ("ENVIRON$", Foreign, Reserved, QB),
    ("FILEATTR", Foreign, Reserved, QB),
    ("ON TIMER", Foreign, Reserved, QB),
    ("POINT", Foreign, BeforeBracket, QB),
    ("SADD", Foreign, Reserved, QB),
    ("VARSEG", Foreign, Reserved, QB),

    // The TRS-80, with Level I's abbreviations.
    ("@", At, Reserved, TRS),
    ("PRINT AT", PrintAt, SpacedHead, TRS),
    ("[", Caret, Reserved, TRS),
    ("RESET", Pixel(B::PixelOff), Head, TRS),
    ("SET", Pixel(B::PixelOn), Head, TRS),
    ("D.", Data, Head, TRS),
    ("E.", End, Head, TRS),
    ("F.", For, Head, TRS),
    ("G.", Goto, Reserved, TRS),
    ("GOS.", Gosub, Reserved, TRS),
    ("IN.", Input, Reserved, TRS),
    ("N.", Next, Head, TRS),
    ("P.", Print, Head, TRS),
    ("P.A.", PrintAt, Head, TRS),
    ("P.AT", PrintAt, Head, TRS),
    ("R.", Pixel(B::PixelOff), Head, TRS),
    ("REA.", Read, Head, TRS),
    ("REST.", Restore, Head, TRS),
    ("RET.", Return, Head, TRS),
    ("S.", Pixel(B::PixelOn), BeforeBracket, TRS),
    ("S.", Step, Reserved, TRS),
    ("ST.", Stop, Head, TRS),
    ("T.", Then, Infix, TRS),

    // The Apple II and the PET.
    ("AT", Comma, Within("HLIN"), APPLE),
    ("AT", Comma, Within("VLIN"), APPLE),
    ("CLR", Clear, Head, PET),
    ("GET", Get, Head, APPLE | PET),
    ("ONERR GO TO", OnError, Reserved, APPLE),

    // HP and DEC.
    ("!", Comment, Reserved, HP | DEC),
    ("**", Caret, Reserved, HP | DEC),
    ("CON", MatFill(B::MatOnes), Reserved, HP | DEC),
    ("IDN", MatFill(B::MatIdentity), Reserved, HP | DEC),
    ("INV", MatFunction(B::MatInverse), BeforeBracket, HP | DEC),
    ("LINPUT", LineInput, Head, HP | DEC),
    ("MAT", Mat, Reserved, HP | DEC),
    ("TRN", MatFunction(B::MatTranspose), BeforeBracket, HP | DEC),
    ("ZER", MatFill(B::MatZeros), Reserved, HP | DEC),

    // HP.
    ("#", Relation(Relation::NotEqual), Reserved, HP),
    ("[", Open, Reserved, HP | B80),
    ("]", Close, Reserved, HP | B80),
    ("COM", Dim, Head, HP),
    ("CONVERT", Convert, Head, HP),
    ("ENTER", Enter, Head, HP),
    ("IMAGE", Image, Reserved, HP),
    ("MAX", Max, Reserved, HP),
    ("MIN", Min, Reserved, HP),
    ("OF", Of, Reserved, HP),

    // DEC and Dartmouth.
    ("&", Plus, Infix, DEC),
    ("&", Print, Reserved, DEC),
    ("==", Near, Reserved, DEC),
    ("\\", Colon, Reserved, DEC),
    ("CHANGE", Change, Head, DEC),
    ("FN END", FnEnd, Reserved, DEC),
    ("FOR INPUT AS FILE", OpenMode(b'I'), Reserved, DEC),
    ("FOR OUTPUT AS FILE", OpenMode(b'O'), Reserved, DEC),
    ("INPUT $", InputKey, Head, DEC),
    ("INPUT LINE", InputLine, Head, DEC),
    ("NUL$", MatFill(B::MatZeros), Reserved, DEC),
    ("UNLESS", Unless, Reserved, DEC),
    ("UNTIL", Until, Reserved, DEC),

    // EduSystem's abbreviations. As a part of a word, PR would make a statement of the typo PRNT.
    ("DAT", Data, Head, DEC),
    ("GOS", Gosub, Head, DEC),
    ("GOT", Goto, Head, DEC),
    ("INP", Input, Head, DEC),
    ("NEX", Next, Head, DEC),
    ("PR", Print, WholeHead, DEC),
    ("PRI", Print, Head, DEC),
    ("REA", Read, Head, DEC),
    ("RES", Restore, Head, DEC),
    ("RET", Return, Head, DEC),
    ("STE", Step, SpacedInfix, DEC),
    ("STO", Stop, Head, DEC),
    ("THE", Then, SpacedInfix, DEC),
];
