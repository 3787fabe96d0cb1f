//! Each machine's tokens.

use crate::dialects::Dialect;
use crate::source::{blocks, code_page, petscii};

pub struct Format {
    pub dialect: Dialect,
    /// The first token of each run of words, and the words. A token above 255 is two bytes.
    pub words: &'static [(u16, &'static str)],
    /// Constants are in binary, and keywords are whole words.
    pub is_version_5: bool,
    /// The file keeps no spaces between words.
    pub drops_spaces: bool,
    /// What a byte in a string, a remark or DATA is as text.
    pub text: fn(u8) -> String,
}

const FUNCTIONS: &str = "LEFT$ RIGHT$ MID$ SGN INT ABS SQR RND SIN LOG EXP COS TAN ATN FRE INP POS \
    LEN STR$ VAL ASC CHR$ PEEK SPACE$ OCT$ HEX$ LPOS CINT CSNG CDBL FIX";
const FIRST_STATEMENTS: &str = "END FOR NEXT DATA INPUT DIM READ LET GOTO RUN IF RESTORE GOSUB \
    RETURN REM STOP PRINT CLEAR LIST NEW ON";
const LATER_STATEMENTS: &str = "WIDTH ELSE TRON TROFF SWAP ERASE EDIT ERROR RESUME DELETE AUTO \
    RENUM DEFSTR DEFINT DEFSNG DEFDBL LINE";
const OPERATORS: &str = "> = < + - * / ^ AND OR XOR EQV IMP MOD \\";

#[rustfmt::skip]
pub const MBASIC: Format = Format {
    dialect: Dialect::Basic80,
    words: &[
        (0x81, FIRST_STATEMENTS),
        (0x96, "NULL WAIT DEF POKE CONT"),
        (0x9D, "OUT LPRINT LLIST"),
        (0xA1, LATER_STATEMENTS),
        (0xB4, "WHILE WEND CALL WRITE COMMON CHAIN OPTION RANDOMIZE"),
        (0xBD, "SYSTEM"),
        (0xBF, "OPEN FIELD GET PUT CLOSE LOAD MERGE FILES NAME KILL LSET RSET SAVE RESET"),
        (0xCE, "TO THEN TAB( STEP USR FN SPC( NOT ERL ERR STRING$ USING INSTR ' VARPTR INKEY$"),
        (0xEF, OPERATORS),
        (0xFF81, FUNCTIONS),
        (0xFFAB, "CVI CVS CVD"),
        (0xFFAF, "EOF LOC LOF MKI$ MKS$ MKD$"),
    ],
    is_version_5: true,
    drops_spaces: false,
    text: |byte| char::from(byte).into(),
};

#[rustfmt::skip]
pub const GW_BASIC: Format = Format {
    dialect: Dialect::GwBasic,
    words: &[
        (0x81, FIRST_STATEMENTS),
        (0x96, "WAIT DEF POKE CONT"),
        (0x9C, "OUT LPRINT LLIST"),
        (0xA0, LATER_STATEMENTS),
        (0xB1, "WHILE WEND CALL"),
        (0xB7, "WRITE OPTION RANDOMIZE OPEN CLOSE LOAD MERGE SAVE COLOR CLS MOTOR BSAVE BLOAD SOUND \
            BEEP PSET PRESET SCREEN KEY LOCATE"),
        (0xCC, "TO THEN TAB( STEP USR FN SPC( NOT ERL ERR STRING$ USING INSTR ' VARPTR CSRLIN POINT \
            OFF INKEY$"),
        (0xE6, OPERATORS),
        (0xFD81, "CVI CVS CVD MKI$ MKS$ MKD$"),
        (0xFD8B, "EXTERR"),
        (0xFE81, "FILES FIELD SYSTEM NAME LSET RSET KILL PUT GET RESET COMMON CHAIN DATE$ TIME$ PAINT \
            COM CIRCLE DRAW PLAY TIMER ERDEV IOCTL CHDIR MKDIR RMDIR SHELL ENVIRON VIEW WINDOW PMAP \
            PALETTE LCOPY CALLS"),
        (0xFEA4, "NOISE PCOPY TERM LOCK UNLOCK"),
        (0xFF81, FUNCTIONS),
        (0xFFA0, "PEN STICK STRIG EOF LOC LOF"),
    ],
    text: |byte| code_page::glyph(byte).into(),
    ..MBASIC
};

#[rustfmt::skip]
pub const TRS80: Format = Format {
    dialect: Dialect::Trs80,
    words: &[(0x80, "END FOR RESET SET CLS CMD RANDOM NEXT DATA INPUT DIM READ LET GOTO RUN IF \
        RESTORE GOSUB RETURN REM STOP ELSE TRON TROFF DEFSTR DEFINT DEFSNG DEFDBL LINE EDIT ERROR \
        RESUME OUT ON OPEN FIELD GET PUT CLOSE LOAD MERGE NAME KILL LSET RSET SAVE SYSTEM LPRINT DEF \
        POKE PRINT CONT LIST LLIST DELETE AUTO CLEAR CLOAD CSAVE NEW TAB( TO FN USING VARPTR USR ERL \
        ERR STRING$ INSTR POINT TIME$ MEM INKEY$ THEN NOT STEP + - * / [ AND OR > = < SGN INT ABS FRE \
        INP POS SQR RND LOG EXP COS SIN TAN ATN PEEK CVI CVS CVD EOF LOC LOF MKI$ MKS$ MKD$ CINT CSNG \
        CDBL FIX LEN STR$ VAL ASC CHR$ LEFT$ RIGHT$ MID$ '")],
    is_version_5: false,
    drops_spaces: false,
    text: |byte| if (129..192).contains(&byte) { blocks::glyph(byte) } else { byte.into() }.into(),
};

#[rustfmt::skip]
pub const APPLESOFT: Format = Format {
    dialect: Dialect::Apple,
    words: &[(0x80, "END FOR NEXT DATA INPUT DEL DIM READ GR TEXT PR# IN# CALL PLOT HLIN VLIN HGR2 \
        HGR HCOLOR= HPLOT DRAW XDRAW HTAB HOME ROT= SCALE= SHLOAD TRACE NOTRACE NORMAL INVERSE FLASH \
        COLOR= POP VTAB HIMEM: LOMEM: ONERR RESUME RECALL STORE SPEED= LET GOTO RUN IF RESTORE & \
        GOSUB RETURN REM STOP ON WAIT LOAD SAVE DEF POKE PRINT CONT LIST CLEAR GET NEW TAB( TO FN \
        SPC( THEN AT NOT STEP + - * / ^ AND OR > = < SGN INT ABS USR FRE SCRN( PDL POS SQR RND LOG \
        EXP COS SIN TAN ATN PEEK LEN STR$ VAL ASC CHR$ LEFT$ RIGHT$ MID$")],
    is_version_5: false,
    drops_spaces: true,
    text: |byte| char::from(byte & 127).into(),
};

#[rustfmt::skip]
pub const COMMODORE: Format = Format {
    dialect: Dialect::Pet,
    words: &[
        (0x80, "END FOR NEXT DATA INPUT# INPUT DIM READ LET GOTO RUN IF RESTORE GOSUB RETURN REM STOP \
            ON WAIT LOAD SAVE VERIFY DEF POKE PRINT# PRINT CONT LIST CLR CMD SYS OPEN CLOSE GET NEW \
            TAB( TO FN SPC( THEN NOT STEP + - * / ^ AND OR > = < SGN INT ABS USR FRE POS SQR RND LOG \
            EXP COS SIN TAN ATN PEEK LEN STR$ VAL ASC CHR$ LEFT$ RIGHT$ MID$ GO"),
        (0xFF, "π"),
    ],
    is_version_5: false,
    drops_spaces: false,
    text: petscii::escaped,
};

impl Format {
    pub fn word(&self, token: u16) -> Option<&'static str> {
        let (first, words) = self.words.iter().rfind(|(first, _)| *first <= token)?;
        words.split(' ').nth(usize::from(token - first))
    }

    /// Whether this byte is the first of a token's two.
    pub fn is_prefix(&self, byte: u8) -> bool {
        self.words
            .iter()
            .any(|(first, _)| first >> 8 == byte.into())
    }
}
