//! The table of builtins: every function and command that is a word and a list of values.
//!
//! A row gives the arguments, the result, the effects, the helper that a port calls, and the
//! spellings. A row with no spelling is what the resolver makes of some other form.

use crate::dialects::spelling::Found::{BeforeBracket, Head, Reserved, Unset, WholeHead};
use crate::dialects::spelling::*;

/// What a builtin gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gives {
    /// The dialect's plain number.
    Number,
    /// A plain number that never has a fraction.
    Whole,
    /// The type of its widest argument.
    Same,
    Integer,
    Single,
    Double,
    Text,
    /// A movement such as TAB, which only PRINT can use.
    Layout,
    /// It is a statement.
    Nothing,
}

/// What a builtin can do besides giving a value, as bits.
pub type Effects = u8;
pub const PURE: Effects = 0;
/// Some arguments make it fail.
pub const FAILS: Effects = 1;
/// Its result depends on more than its arguments.
pub const READS: Effects = 2;
/// It changes something, so it may not be repeated, dropped or moved.
pub const ACTS: Effects = 4;
/// It works on the screen, if the program has one.
pub const DRAWS: Effects = 8 | ACTS;
/// It cannot be shown in a transcript, so the program has a screen.
pub const POSITIONS: Effects = 16 | DRAWS;
/// It waits or polls, so without a terminal the program needs a virtual clock.
pub const WAITS: Effects = 32 | ACTS;

/// What a builtin gets for an argument that is left out between commas.
pub const LEFT_OUT: f64 = -1.0;

pub struct Row {
    pub builtin: Builtin,
    /// The forms of its arguments, split by `|`. `n` is a number, `i` one that is used as an
    /// integer, `o` one that may be left out between commas, `s` a string, `a` an array of
    /// numbers, and `w` an array of either kind. In capitals, the argument is set.
    pub arguments: &'static str,
    pub gives: Gives,
    pub effects: Effects,
    /// A port calls this. If a language's runtime lacks it, `port` refuses the builtin.
    pub helper: &'static str,
    pub spellings: &'static [Spelling],
}

macro_rules! builtins {
    ($($(#[$doc:meta])* $name:ident($arguments:literal) -> $gives:ident, $effects:expr,
        $helper:literal $(, $text:literal $found:ident $dialects:expr)*;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Builtin { $($(#[$doc])* $name,)* }

        pub static BUILTINS: &[Row] = &[$(Row {
            builtin: Builtin::$name,
            arguments: $arguments,
            gives: Gives::$gives,
            effects: $effects,
            helper: $helper,
            spellings: &[$(Spelling { text: $text, found: $found, dialects: $dialects }),*],
        }),*];
    };
}

impl Builtin {
    pub fn row(self) -> &'static Row {
        &BUILTINS[self as usize]
    }

    pub fn has(self, effect: Effects) -> bool {
        self.row().effects & effect == effect
    }
}

builtins! {
    // Numbers.
    Abs("n") -> Same, PURE, "abs", "ABS" Reserved ALL, "A." BeforeBracket TRS;
    Atn("n") -> Number, PURE, "atn", "ATN" Reserved ALL;
    Cos("n") -> Number, PURE, "cos", "COS" Reserved ALL;
    Cot("n") -> Number, FAILS, "cot", "COT" Unset DEC;
    Exp("n") -> Number, FAILS, "exp", "EXP" Reserved ALL;
    Fix("n") -> Same, PURE, "fix", "FIX" Unset DEC | EXT | LATER;
    Int("n") -> Same, PURE, "floor", "INT" Reserved ALL, "I." BeforeBracket TRS;
    Log("n") -> Number, FAILS, "log", "LOG" Reserved ALL;
    Log10("n") -> Number, FAILS, "log10", "LOG10" BeforeBracket DEC;
    Max("nn") -> Same, PURE, "max", "MAX" Unset EXT;
    Min("nn") -> Same, PURE, "min", "MIN" Unset EXT;
    Round("n|ni") -> Same, PURE, "rounded", "ROUND" Unset EXT;
    Sgn("n") -> Whole, PURE, "sgn", "SGN" Reserved ALL;
    Sin("n") -> Number, PURE, "sin", "SIN" Reserved ALL;
    Sqr("n") -> Number, FAILS, "sqr", "SQR" Reserved ALL;
    Tan("n") -> Number, PURE, "tan", "TAN" Reserved ALL;
    Pi("") -> Number, PURE, "pi", "PI" Unset DEC | EXT, "π" Reserved PET, "~" Reserved PET, "{PI}" Reserved PET;
    /// These six become literals and conversions.
    True("") -> Whole, PURE, "", "TRUE" Unset EXT;
    False("") -> Whole, PURE, "", "FALSE" Unset EXT;
    ToInteger("n") -> Integer, FAILS, "", "CINT" BeforeBracket LATER, "CINT" Unset EXT;
    ToLong("n") -> Whole, FAILS, "", "CLNG" Unset EXT | QB;
    ToSingle("n") -> Single, FAILS, "", "CSNG" Unset EXT | LATER;
    ToDouble("n") -> Double, PURE, "", "CDBL" Unset EXT | LATER;
    /// A literal that is too large.
    Overflow("") -> Number, FAILS, "overflow";
    /// A single as seven digits show it, where plain numbers show more.
    SevenDigits("n") -> Number, PURE, "seven_digits";
    /// `a==b`: whether two numbers print alike.
    Near("nn") -> Whole, PURE, "near";
    Rnd("|n") -> Number, ACTS, "rnd", "RND" Reserved ALL, "R." BeforeBracket TRS;
    Randomize("|n") -> Nothing, ACTS, "randomize", "RANDOMIZE" Head ALL, "RANDOM" Head DEC | TRS, "RAN" Head DEC;
    AskForSeed("") -> Nothing, ACTS, "ask_for_seed";

    // Strings.
    Asc("s") -> Whole, FAILS, "asc", "ASC" Reserved MOST, "ASCII" Reserved DEC, "NUM" Unset HP;
    Chr("i") -> Text, FAILS, "character", "CHR$" Reserved MOST;
    /// ASC and CHR$ in code page 437.
    PcAsc("s") -> Whole, FAILS, "pc_asc";
    PcChr("i") -> Text, FAILS, "pc_chr";
    /// A number as a string, with no space for its sign.
    Digits("n") -> Text, PURE, "digits", "STR$" Reserved DEC | APPLE;
    /// A string cut or padded with spaces to a length. An empty one is filled with the character.
    Fit("sii") -> Text, PURE, "fit";
    Hex("i") -> Text, FAILS, "hexadecimal", "HEX$" Unset EXT | MS | B80 | QB;
    Instr("ss|iss") -> Whole, FAILS, "find", "INSTR" Unset DEC | EXT | LATER;
    /// Whether CONVERT can read the string as a number.
    IsNumber("s") -> Whole, PURE, "is_number";
    Lcase("s") -> Text, PURE, "lower", "LCASE$" Unset EXT | QB;
    Left("si") -> Text, FAILS, "left", "LEFT$" Reserved MOST, "LEFT" Unset DEC;
    Len("s") -> Whole, PURE, "len", "LEN" Reserved MOST;
    Ltrim("s") -> Text, PURE, "trim_left", "LTRIM$" Unset EXT | QB;
    /// DEC's RIGHT takes a position, not a length.
    Mid("si|sii") -> Text, FAILS, "mid", "MID$" Reserved MOST, "MID" Unset DEC, "RIGHT" Unset DEC;
    /// A number as PRINT shows it, with a space on each side.
    Num("n") -> Text, PURE, "num", "NUM$" Unset DEC;
    Oct("i") -> Text, FAILS, "octal", "OCT$" Unset MS | B80 | QB;
    /// `MID$(s$,start[,n])=new$`, as `s$`, `new$`, `start` and `n`.
    Overwrite("ssi|ssii") -> Text, FAILS, "overwritten";
    /// The print column, or, given strings, where the second is found in the first.
    Pos("n|ss|ssi") -> Whole, READS | FAILS, "pos", "POS" BeforeBracket MOST;
    Repeat("is|ii") -> Text, FAILS, "repeat", "STRING$" Unset DEC | EXT | LATER;
    Right("si") -> Text, FAILS, "right", "RIGHT$" Reserved MOST;
    Rtrim("s") -> Text, PURE, "trim_right", "RTRIM$" Unset EXT | QB;
    /// What follows `X` in a tune. It was the string's address, and here is the string.
    TuneAt("s") -> Text, PURE, "tune_at", "VARPTR$" BeforeBracket B80 | QB;
    /// From one position to another.
    Segment("sii") -> Text, FAILS, "segment", "SEG$" Unset DEC;
    /// `A$[I]` and `A$[I,J]`, which are padded with spaces.
    Slice("si|sii") -> Text, FAILS, "part";
    /// `s$[i,j]=new$`, as `s$`, `new$`, `i` and `j`.
    Splice("ssi|ssii") -> Text, FAILS, "with_part";
    Spaces("i") -> Text, FAILS, "spaces", "SPACE$" Unset DEC | EXT | LATER;
    Str("n") -> Text, PURE, "to_text", "STR$" Reserved MOST & !(DEC | APPLE);
    Ucase("s") -> Text, PURE, "upper", "UCASE$" Unset EXT | QB, "UPS$" Unset HP;
    Val("s") -> Number, FAILS, "val", "VAL" Reserved MOST;
    /// A value as WRITE shows it.
    Written("n|s") -> Text, PURE, "written";

    // Printing.
    Lin("i") -> Layout, ACTS, "lin", "LIN" Unset HP;
    Spc("i") -> Layout, ACTS, "spc", "SPC" BeforeBracket MOST, "SPA" Unset HP;
    Tab("i") -> Layout, ACTS, "tab", "TAB" BeforeBracket ALL, "T." BeforeBracket TRS;
    Width("i|ii|si") -> Nothing, ACTS, "set_width", "WIDTH" Head MS | B80;
    /// The columns and rows of the screen, or a device and its columns.
    PcWidth("i|oi|si") -> Nothing, DRAWS, "set_console_size", "WIDTH" Head QB;
    /// The channel to which LPRINT prints, and that printer's column.
    LinePrinter("") -> Whole, READS, "line_printer";
    PrinterColumn("n") -> Whole, READS, "paper_column", "LPOS" Unset B80 | QB;
    TraceOn("") -> Nothing, ACTS, "trace_on", "TRON" Head LATER;
    TraceOff("") -> Nothing, ACTS, "trace_off", "TROFF" Head LATER;

    // Arrays and DATA.
    /// Forgets an array.
    Erase("W") -> Nothing, ACTS, "erase";
    /// Empties every element, and lets DIM run for the array again.
    Empty("W") -> Nothing, ACTS, "blank";
    LowerBound("w|wi") -> Whole, READS | FAILS, "lower_bound", "LBOUND" Unset EXT | QB;
    UpperBound("w|wi") -> Whole, READS | FAILS, "upper_bound", "UBOUND" Unset EXT | QB;
    /// CHANGE, between a string and an array of its length and codes.
    Pack("a") -> Text, READS | FAILS, "to_chars";
    Unpack("As") -> Nothing, ACTS, "set_chars";
    DatumType("n") -> Whole, READS, "datum_type", "TYP" Unset HP;
    Determinant("") -> Number, READS, "determinant", "DET" Unset DEC;
    /// How many values the last MAT INPUT read.
    InputCount("") -> Whole, READS, "input_count", "NUM" Unset DEC;
    MatAdd("Aaa") -> Nothing, ACTS, "mat_add";
    MatCopy("Aa") -> Nothing, ACTS, "copy_from";
    MatIdentity("A|Aii") -> Nothing, ACTS, "mat_identity";
    MatInput("W|Wi|Wii") -> Nothing, ACTS, "mat_input";
    MatInverse("Aa") -> Nothing, ACTS, "mat_inverse";
    MatMultiply("Aaa") -> Nothing, ACTS, "mat_multiply";
    MatOnes("A|Ai|Aii") -> Nothing, ACTS, "mat_ones";
    MatPrint("w") -> Nothing, ACTS, "print_zoned";
    MatPrintPacked("w") -> Nothing, ACTS, "print_packed";
    MatRead("W|Wi|Wii") -> Nothing, ACTS, "mat_read";
    MatScale("Ana") -> Nothing, ACTS, "mat_scale";
    MatSubtract("Aaa") -> Nothing, ACTS, "mat_subtract";
    MatTranspose("Aa") -> Nothing, ACTS, "mat_transpose";
    MatZeros("W|Wi|Wii") -> Nothing, ACTS, "mat_zeros";

    // Control and errors.
    /// The condition's text, and then its value, or else its left side, its relation and its right.
    Assert("sn|snsn|ssss") -> Nothing, ACTS, "check";
    /// The name, the line to start at or -1, and 1 to keep all variables or 0 to keep none.
    Chain("s|soi|si") -> Nothing, ACTS, "chain", "CHAIN" Head HP | DEC | B80 | QB, "CHAIN$" Head DEC;
    ErrorCode("") -> Whole, READS, "error_code", "ERR" Unset DEC | EXT | LATER;
    ErrorLine("") -> Whole, READS, "error_line", "ERL" Unset DEC | LATER;
    ErrorText("") -> Text, READS, "error_text", "ERR$" Unset EXT;
    Raise("i") -> Nothing, ACTS, "raise_error", "ERROR" Head LATER;
    /// Forgets the innermost GOSUB.
    Pop("") -> Nothing, ACTS, "pop_gosub", "POP" Head APPLE;

    // The machine that is not there.
    Free("|n|s") -> Whole, READS, "free_memory", "FRE" BeforeBracket MICROSOFT, "MEM" Unset TRS, "M." Reserved TRS;
    Peek("i") -> Whole, READS | FAILS, "peek", "PEEK" BeforeBracket MOST;
    Poke("ii") -> Nothing, ACTS, "poke", "POKE" Head MOST;
    HardwareFunction("n") -> Number, FAILS, "hardware", "USR" BeforeBracket MOST & !QB, "INP" BeforeBracket MS;
    Address("n|s") -> Number, FAILS, "hardware", "VARPTR" BeforeBracket B80 | TRS | QB;
    /// Ports with nothing behind them.
    In("i") -> Whole, ACTS, "inp", "INP" BeforeBracket B80 | TRS | QB;
    Out("ii") -> Nothing, ACTS, "out", "OUT" Head B80 | TRS | QB;
    /// A routine in the machine's ROM.
    Monitor("i") -> Nothing, DRAWS, "monitor", "CALL" Head APPLE, "SYS" Head PET;
    /// Waits for a bit at an address.
    Wait("ii|iii") -> Nothing, WAITS, "wait_for_bits", "WAIT" Head APPLE | PET;
    /// The seconds that the next statement took on its machine, and whether it would be noticed.
    PassTime("nn") -> Nothing, ACTS, "";
    /// `PR#`, which sends the output through a card.
    Slot("i") -> Nothing, DRAWS, "choose_slot", "PR #" Head APPLE;
    HardwareCommand("n|nn|nnn") -> Nothing, ACTS, "hardware", "OUT" Head MS, "WAIT" Head MICROSOFT & !(APPLE | PET);
    /// What paced a teletype or set up a display.
    Ignored("|n|s|nn|ns") -> Nothing, PURE, "ignore", "TIMER OFF" Head QB, "TIMER ON" Head QB, "TIMER STOP" Head QB, "LOCK" Head QB, "UNLOCK" Head QB, "NULL" Head MS | B80, "PLAY ON" Head B80 | QB, "PLAY OFF" Head B80 | QB, "KEY OFF" Head B80 | QB, "KEY ON" Head B80 | QB, "KEY LIST" Head B80 | QB, "KEY" Head B80 | QB, "WIDTH LPRINT" Head MS | B80 | QB, "WIDTH #" Head B80 | QB, "DEF SEG =" Head B80 | QB, "DEF SEG" Head B80 | QB, "SPEED =" Head APPLE, "HIMEM :" Head APPLE, "LOMEM :" Head APPLE, "NOTRACE" Head APPLE;

    // Time.
    Clk("|n") -> Number, READS, "clk", "CLK" Unset DEC;
    DateText("") -> Text, READS, "date_text", "DATE$" Unset EXT | B80 | QB;
    /// The two halves of ENTER: set a time limit on the next INPUT, and read the time taken.
    EnterLimit("n") -> Nothing, ACTS, "enter_limit";
    EnterTime("") -> Whole, ACTS, "enter_time";
    Frame("n") -> Nothing, WAITS, "frame", "FRAME" Head EXT;
    /// Sixtieths of a second since the start, and the same time as HHMMSS.
    Jiffies("") -> Whole, READS, "jiffies", "TI" Unset PET, "TIME" Unset PET;
    JiffyText("") -> Text, READS, "jiffy_text", "TI$" Unset PET, "TIME$" Unset PET;
    SetJiffies("s") -> Nothing, ACTS, "set_jiffies", "TI$ =" Head PET, "TIME$ =" Head PET;
    Sleep("n") -> Nothing, WAITS, "sleep", "SLEEP" Head MOST & !QB;
    /// A key ends it early, and is still there for INKEY$. With no time, only a key ends it.
    PcSleep("|i") -> Nothing, WAITS, "sleep_until_key", "SLEEP" Head QB;
    Tim("i") -> Whole, READS | FAILS, "tim", "TIM" Unset HP;
    Time("n") -> Whole, READS, "time_of_day", "TIME" Unset DEC;
    TimeText("") -> Text, READS, "time_text", "TIME$" Unset EXT | B80 | TRS | QB;
    Timer("") -> Number, READS, "timer", "TIMER" Unset MOST & !QB;
    /// Seconds since midnight.
    PcTimer("") -> Number, READS, "day_timer", "TIMER" Unset QB;

    // The screen and the keyboard.
    Beep("") -> Nothing, ACTS, "beep", "BEEP" Head MOST;
    Cls("") -> Nothing, DRAWS, "cls", "CLS" Head MOST & !QB, "HOME" Head APPLE;
    PcCls("|i") -> Nothing, DRAWS, "pc_cls", "CLS" Head QB;
    /// `VIEW PRINT top TO bottom`, and `VIEW PRINT` alone.
    ViewRows("ii") -> Nothing, POSITIONS, "view_rows";
    ViewAll("") -> Nothing, DRAWS, "ignore";
    /// `COLOR , background`
    Background("oi") -> Nothing, DRAWS, "background";
    Color("|i|ii") -> Nothing, DRAWS, "color", "COLOR" Head MOST & !(QB | B80 | APPLE);
    Cursor("ii") -> Nothing, POSITIONS, "cursor", "CURSOR" Head MOST, "LOCATE" Head MOST & !(QB | B80);
    CursorOff("") -> Nothing, DRAWS, "cursor_off", "CURSOR OFF" Head MOST;
    CursorOn("") -> Nothing, DRAWS, "cursor_on", "CURSOR ON" Head MOST;
    CursorRow("") -> Whole, READS, "cursor_row", "CSRLIN" Unset EXT | B80 | QB;
    DiscardKeys("") -> Nothing, ACTS, "discard_keys", "CLEAR KEYS" Head EXT;
    Htab("i") -> Nothing, DRAWS, "htab", "HTAB" Head APPLE;
    Inkey("|n") -> Text, WAITS, "inkey", "INKEY$" Unset MOST;
    KeyDown("s") -> Whole, WAITS | FAILS, "key_down", "KEYDOWN" Unset EXT;
    /// So many keys, or so many characters of a file.
    InputText("i|ii") -> Text, WAITS | FAILS, "input_text", "INPUT$" Unset EXT, "INPUT$" BeforeBracket B80 | QB;
    /// GW-BASIC's, whose arguments may be left out.
    PcColor("o|oo|ooo") -> Nothing, DRAWS, "pc_color", "COLOR" Head B80 | QB;
    PcLocate("|o|oo|ooo|oooo|ooooo") -> Nothing, POSITIONS, "pc_locate", "LOCATE" Head B80 | QB;
    PcScreen("o|oo|ooo|oooo") -> Nothing, ACTS, "pc_screen", "SCREEN" Head B80 | QB;
    PcCharacter("ii|iii") -> Whole, POSITIONS | READS | FAILS, "pc_character", "SCREEN" Unset EXT | B80 | QB;
    /// It is always 0, so `ON KEY(1) GOSUB` never calls.
    KeyTrap("i") -> Whole, ACTS, "key_trap", "KEY" Unset B80 | QB;
    /// The TRS-80's blocks, six to a character.
    PixelOn("ii") -> Nothing, POSITIONS, "pixel_on";
    PixelOff("ii") -> Nothing, POSITIONS, "pixel_off";
    Point("ii") -> Whole, READS | FAILS, "point", "POINT" BeforeBracket TRS, "P." BeforeBracket TRS;
    /// `PRINT@`, which counts cells from the top left.
    PrintAt("i") -> Nothing, POSITIONS, "print_at";
    ReverseOff("") -> Nothing, DRAWS, "reverse_off", "REVERSE OFF" Head MOST, "NORMAL" Head APPLE;
    ReverseOn("") -> Nothing, DRAWS, "reverse_on", "REVERSE ON" Head MOST, "INVERSE" Head APPLE;
    Flash("") -> Nothing, DRAWS, "reverse_on", "FLASH" Head APPLE;
    Rgb("iii") -> Whole, FAILS, "rgb", "RGB" Unset EXT;
    ScreenHeight("") -> Whole, READS, "screen_height", "SCREENHEIGHT" Unset MOST;
    ScreenWidth("") -> Whole, READS, "screen_width", "SCREENWIDTH" Unset MOST;
    Vtab("i") -> Nothing, POSITIONS, "vtab", "VTAB" Head APPLE;

    // Pixels, two to a character. The last argument is the colour.
    Pset("nn|nni") -> Nothing, POSITIONS, "pset", "PSET" Head EXT;
    PixelAt("nn") -> Whole, POSITIONS | READS, "pixel_at", "POINT" Unset EXT;
    DrawLine("nnnn|nnnni") -> Nothing, POSITIONS, "draw_line", "LINE" Head EXT;
    DrawBox("nnnn|nnnni") -> Nothing, POSITIONS, "draw_box", "BOX" Head EXT;
    DrawSprite("nns|nnsi") -> Nothing, POSITIONS, "draw_sprite", "SPRITE" Head EXT;

    // The Apple II's blocks and paddles.
    Graphics("") -> Nothing, POSITIONS, "low_resolution", "GR" WholeHead APPLE;
    TextMode("") -> Nothing, ACTS, "ignore", "TEXT" Head APPLE;
    PlotColour("i") -> Nothing, POSITIONS, "low_resolution", "COLOR =" Head APPLE;
    Plot("ii") -> Nothing, POSITIONS, "low_resolution", "PLOT" Head APPLE;
    Hlin("iii") -> Nothing, POSITIONS, "low_resolution", "HLIN" Head APPLE;
    Vlin("iii") -> Nothing, POSITIONS, "low_resolution", "VLIN" Head APPLE;
    BlockColour("ii") -> Whole, READS | FAILS, "low_resolution", "SCRN" BeforeBracket APPLE;
    Paddle("i") -> Whole, WAITS | FAILS, "paddle", "PDL" BeforeBracket APPLE;

    // Commodore's devices.
    /// The file's number, the device, its channel, and the name.
    OpenDevice("i|ii|iii|iiis") -> Nothing, ACTS, "open_device", "OPEN" Head PET;
    GetFromDevice("iS|iSS|iSSS|iSSSS") -> Nothing, ACTS, "get_from_device", "GET #" Head PET;
    Redirect("i") -> Nothing, ACTS, "redirect_output", "CMD" Head PET;
    DeviceStatus("") -> Whole, READS, "device_status", "ST" Unset PET;

    // Sound, which a port does not make. The PC counts SOUND's time in ticks, and may wait for it.
    Sound("nn") -> Nothing, ACTS, "ignore", "SOUND" Head EXT;
    Play("s") -> Nothing, ACTS, "ignore", "PLAY" Head EXT;
    PcSound("nn") -> Nothing, WAITS, "ignore", "SOUND" Head B80 | QB;
    PcPlay("s") -> Nothing, WAITS, "ignore", "PLAY" Head B80 | QB;

    // The user.
    Arg("i") -> Text, READS | FAILS, "argument", "ARG$" Unset EXT;
    ArgCount("") -> Whole, READS, "argument_count", "ARGC" Unset EXT;
    UserId("") -> Whole, READS, "user_id", "UID" Unset EXT;
    UserName("") -> Text, READS, "user_name", "USER$" Unset EXT;

    // Files.
    CloseFile("|i") -> Nothing, ACTS, "close_file";
    Eof("i") -> Whole, READS | FAILS, "at_end", "EOF" Unset EXT | B80 | TRS | QB;
    /// Prints the names that fit a pattern.
    Files("|s") -> Nothing, ACTS, "list_files", "FILES" Head B80 | QB;
    Kill("s") -> Nothing, ACTS, "kill", "KILL" Head EXT | B80 | TRS | QB;
    Lock("s") -> Nothing, ACTS, "lock", "LOCK" Head EXT;
    /// The mode as a letter, the file's number, its name, and the length of a record.
    Open("sis|sisi") -> Nothing, ACTS, "open_file";
    Rename("ss") -> Nothing, ACTS, "rename";
    /// Writes the listing.
    Save("s") -> Nothing, ACTS, "save", "SAVE" Head B80 | TRS;
    Unlock("") -> Nothing, ACTS, "unlock", "UNLOCK" Head EXT;

    // Files of records.
    /// The file's number, whether this is the statement's first field, its width and its string.
    Field("iiiS") -> Nothing, ACTS, "field";
    GetRecord("i|ii") -> Nothing, ACTS, "get_record", "GET" Head B80 | TRS | QB;
    PutRecord("i|ii") -> Nothing, ACTS, "put_record", "PUT" Head B80 | TRS | QB;
    Loc("i") -> Whole, READS | FAILS, "loc", "LOC" Unset B80 | TRS | QB;
    Lof("i") -> Whole, READS | FAILS, "lof", "LOF" Unset B80 | TRS | QB;
    Lset("sS") -> Nothing, ACTS, "lset";
    Rset("sS") -> Nothing, ACTS, "rset";
    Mki("n") -> Text, FAILS, "mki", "MKI$" Unset B80 | TRS | QB;
    Mks("n") -> Text, FAILS, "mks", "MKSMBF$" Unset QB, "MKS$" Unset B80 | TRS;
    Mkd("n") -> Text, FAILS, "mkd", "MKDMBF$" Unset QB, "MKD$" Unset B80 | TRS;
    Cvi("s") -> Integer, FAILS, "cvi", "CVI" Unset B80 | TRS | QB;
    Cvs("s") -> Single, FAILS, "cvs", "CVSMBF" Unset QB, "CVS" Unset B80 | TRS;
    Cvd("s") -> Double, FAILS, "cvd", "CVDMBF" Unset QB, "CVD" Unset B80 | TRS;
    /// QBasic's numbers as bytes, in which a float is IEEE's.
    Mkl("n") -> Text, FAILS, "mkl", "MKL$" Unset QB;
    MksIeee("n") -> Text, FAILS, "mks_ieee", "MKS$" Unset QB;
    MkdIeee("n") -> Text, FAILS, "mkd_ieee", "MKD$" Unset QB;
    Cvl("s") -> Whole, FAILS, "cvl", "CVL" Unset QB;
    CvsIeee("s") -> Single, FAILS, "cvs_ieee", "CVS" Unset QB;
    CvdIeee("s") -> Double, FAILS, "cvd_ieee", "CVD" Unset QB;
    /// GET and PUT of a variable: the file, the position, the count of bytes or the bytes, and
    /// whether it is a string of any length.
    GetBytes("ioii") -> Text, ACTS, "get_bytes";
    PutBytes("iosi") -> Whole, ACTS, "put_bytes";
    FreeFile("") -> Whole, READS, "free_file", "FREEFILE" Unset QB;
    Seek("ii") -> Nothing, ACTS, "seek", "SEEK" Head QB;
    NextPosition("i") -> Whole, READS | FAILS, "next_position", "SEEK" Unset QB;
}
