//! Every way in which one dialect can differ from another, apart from its words.

use super::dialect::Dialect;
use super::machines::Machine;
use super::types::Type;

/// The rows and columns of a screen where neither the dialect nor a terminal gives them.
pub const SCREEN_SIZE: (usize, usize) = (24, 80);

/// Grouped by the first phase that reads them. The last three serve the machine's library.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    pub dialect: Dialect,
    pub name: &'static str,
    pub syntax: Syntax,
    pub resolving: Resolving,
    pub running: Running,
    pub printing: Printing,
    pub replies: Replies,
    pub display: Display,
}

/// How the lexer and the parser read the text.
#[derive(Clone, Copy, Debug)]
pub struct Syntax {
    pub unnumbered_lines: Unnumbered,
    /// A row that ends in `_` goes on in the next.
    pub underscore_continues: bool,
    /// If not, a keyword is found anywhere, as in `FORI=1TO9`.
    pub whole_words: bool,
    /// `GOSUB100` and `REMARK` begin with a keyword all the same, as nothing else could be meant.
    pub splits_first_word: bool,
    /// `A B` is the name `AB`, and `5 0` is 50.
    pub spaces_inside_names: bool,
    /// `L ET` is `LET` at the start of a statement.
    pub spaces_inside_keywords: bool,
    /// And `T O` is `TO`, anywhere.
    pub spaces_inside_all_keywords: bool,
    /// What a name may hold besides letters and digits.
    pub name_marks: &'static [char],
    /// What may end a name or a number, to give its type.
    pub suffixes: &'static [char],
    /// `&HFF`, `&O17` and `1D20`.
    pub microsoft_numerals: bool,
    /// `\n` and `\t` between words are spaces, as some detokenisers write them.
    pub skips_escaped_spaces: bool,
    /// A number of more than seven digits is a double, even in a statement with no other double.
    pub long_numerals_are_double: bool,
    /// `ASC(*)` and `#"*"` are the number 42.
    pub character_literals: bool,
    /// `""` inside a string is one quote.
    pub doubled_quotes: bool,
    /// If not, a string may run to the end of its line.
    pub strings_must_close: bool,
    pub apostrophe: Apostrophe,
    /// What ends a DATA statement before the end of its line.
    pub data_stops: &'static [char],
    /// In DATA, replies and files, `1 2` is 12, and `-` or nothing at all is 0.
    pub lenient_numbers: bool,
    /// An item without quotes keeps the spaces at its end.
    pub items_keep_spaces: bool,
    /// Whatever ECMA-55 does not define is a fault.
    pub standard_only: bool,
    /// `A=B=0` sets both. If not, it compares B with 0.
    pub chained_assignment: bool,
    /// `PRINT I FOR I=1 TO 3`, and `FOR I=1 WHILE I<3`.
    pub modifiers: bool,
    pub labels: bool,
    /// A parse error says what to write for another language's form, such as `!=`.
    pub advises_newcomers: bool,
    /// AS, BYREF and the other words of declarations.
    pub declarations: bool,
    /// `hurt(hp)` is `CALL hurt(hp)`. If not, its brackets make a copy of `hp`.
    pub brackets_hold_arguments: bool,
    /// `n!=2` is a syntax error. If not, it compares `n!` with 2.
    pub refuses_c_inequality: bool,
    /// `IF A=1 PRINT "ONE"`. Every dialect may leave THEN out before GOTO.
    pub then_is_optional: bool,
    /// `GOSUB 100 SHOW TOTAL`, `IF A=1, THEN` and `ON A GOTO 10,20,`
    pub skips_spare_text: bool,
    /// `RETURN 100`
    pub return_takes_line: bool,
    /// `-2^2` is 4.
    pub sign_binds_first: bool,
}

/// What the resolver takes a statement or a name to mean.
#[derive(Clone, Copy, Debug)]
pub struct Resolving {
    pub significant_letters: usize,
    /// A faulty program does not start. If not, a fault is an error when it is reached.
    pub refuses_faults: bool,
    /// A fault may come with the advice to try another dialect.
    pub suggests_dialects: bool,
    /// A run first warns of what would do nothing, such as a name that is read but never set.
    pub warns_of_pitfalls: bool,
    /// Another dialect's function is a fault. If not, it is a variable that nothing sets.
    pub refuses_foreign_words: bool,
    /// Another dialect's function, such as `CINT(x)`, is a fault. If not, it is an array.
    pub refuses_foreign_functions: bool,
    /// An IF with nothing after its THEN lasts until END IF.
    pub block_if: bool,
    /// A false `IF .. THEN 100` goes on with the next statement, not with the next line.
    pub jump_ends_if: bool,
    /// `END 3`
    pub end_takes_status: bool,
    /// `A$(1,3)` is part of a string, and `DIM A$(9)` gives its greatest length.
    pub slices: bool,
    /// A DIM with constant bounds holds from the start, and does nothing when reached.
    pub dim_declares: bool,
    /// `DIM A$(9,72)` is a list of strings, and the second bound is their length.
    pub dim_gives_lengths: bool,
    /// A DEF holds from the start. If not, it holds once it has run.
    pub def_declares: bool,
    /// A DEFINT holds for the text below it. If not, it holds once it has run.
    pub deftype_declares: bool,
    /// Every parameter of a procedure is BYREF.
    pub passes_by_reference: bool,
    /// After `FUNCTION name$` or `CONST name$`, `name` means it too.
    pub strings_own_names: bool,
    /// `high.score` may be a plain variable, and not only a field.
    pub dots_in_names: bool,
    /// `\` works on integers of 16 bits. If not, on any whole numbers.
    pub divides_integers: bool,
    /// Every literal and result has a type of its own, so `200 * 200` overflows an integer.
    pub typed_arithmetic: bool,
    /// `a(n) = f` evaluates `f` before `n`, and so does `FOR i = f TO n`.
    pub value_comes_first: bool,
    /// What a `STRING * n` is full of until it is set.
    pub unset_character: char,
    /// A DEF's parameter hides the global of its name from the functions that it calls, too.
    pub def_has_dynamic_scope: bool,
    /// RESUME knows statements only by the colons between them.
    pub resumes_at_colon: bool,
    /// If not, the body runs at least once.
    pub for_tests_first: bool,
    /// NEXT searches a stack of open loops. If not, it belongs to the FOR above it in the text.
    pub stacks_loops: bool,
    /// A FOR with no NEXT below it is a fault.
    pub for_needs_next: bool,
    /// A NEXT with no FOR above it is a fault.
    pub next_needs_for: bool,
    /// A second NEXT for one FOR is a fault.
    pub for_has_one_next: bool,
    /// A NEXT for any but the innermost block is a fault.
    pub loops_must_nest: bool,
    /// A WHILE loop ends with NEXT, not WEND.
    pub next_closes_while: bool,
    /// STOP names its line on stderr. If not, it is the same as END.
    pub announces_stop: bool,
    /// The type of a number with no suffix.
    pub real: Type,
    /// Arithmetic on integers gives an integer, so `7%/2` is 3.
    pub integer_arithmetic: bool,
    pub truth: f64,
    pub lowest_subscript: usize,
    /// What a bare RANDOMIZE asks, if it asks for a seed.
    pub randomize_question: Option<&'static str>,
}

/// What the machine does with a value, and with an error.
#[derive(Clone, Copy, Debug)]
pub struct Running {
    pub on_out_of_range: OutOfRange,
    /// ON ERROR traps every error. If not, it traps only those of files.
    pub traps_all_errors: bool,
    /// Until RESUME, a second error is fatal.
    pub handler_must_resume: bool,
    pub error_numbers: ErrorNumbers,
    pub to_integer: Rounding,
    /// An integer has 16 bits. If not, it is any whole number.
    pub short_integers: bool,
    /// AND, OR and NOT work on integers of this many bits, or else on truth values.
    pub logic_bits: Option<u32>,
    /// Subscripts, ON, counts and the operands of AND round to the nearest integer. If not, they round down.
    pub rounds_indexes: bool,
    /// A list with no DIM is as long as the program needs.
    pub lists_grow: bool,
    /// Overflow and division by zero are reported, and give the largest number.
    pub survives_overflow: bool,
    pub longest_string: usize,
    pub highest_character: u32,
    /// CHR$ drops all but the lowest eight bits.
    pub wraps_character_codes: bool,
    /// A position or length outside a string is moved inside. If not, it is an error.
    pub clamps_positions: bool,
    /// STRING$ repeats only the first character of a string.
    pub repeats_one_character: bool,
    /// INSTR finds nothing, not even an empty string, past the last character.
    pub instr_stops_at_end: bool,
    /// Strings that differ only in the spaces at their ends are equal.
    pub ignores_trailing_spaces: bool,
    pub rnd_zero_repeats: bool,
    pub rnd_negative_reseeds: bool,
    /// RND(6) is a whole number from 1 to 6.
    pub rnd_rolls_dice: bool,
    /// Every run has the same numbers until RANDOMIZE.
    pub rnd_needs_randomize: bool,
    /// PEEK and POKE work on 64 KB of plain memory. If not, they are errors.
    pub has_memory: bool,
    /// How long a turn of an empty FOR loop took. With none, a program never waits for its machine.
    pub seconds_per_turn: Option<f64>,
    /// The disk system whose names and records a program's files follow.
    pub disk: Disk,
    /// LOF counts bytes, and a record's number may be a long.
    pub long_files: bool,
    /// An element that is passed by reference is copied in, and copied back when the call ends.
    pub copies_elements: bool,
    /// UCASE$ and LCASE$ change only A to Z.
    pub ascii_case: bool,
}

/// What a line without a number is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unnumbered {
    Stray,
    Continuation,
    Line,
}

/// What `'` begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Apostrophe {
    Nothing,
    Comment,
    /// A string where a value is expected and a second `'` follows, and otherwise a comment.
    CommentOrString,
    /// `'7` is the character with code 7.
    CharacterCode,
}

/// What ON does when its value selects no target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutOfRange {
    FallsThrough,
    /// Falls through for 0 to 255, and fails beyond.
    FallsThroughInByte,
    Fails,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    Down,
    /// Halves go away from zero.
    Nearest,
    /// Halves go to the even number.
    Even,
    TowardsZero,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Disk {
    Plain,
    /// `B:NAME.EXT`, as in DOS too.
    Cpm,
    /// `NAME/EXT:1`, with records of 256 bytes.
    Trsdos,
    /// Commands that are printed after CHR$(4).
    AppleDos,
    /// `OPEN 2,8,2,"NAME,S,W"`
    Commodore,
}

/// Whose numbers ERR gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorNumbers {
    Microsoft,
    /// A few of Microsoft's, and 57 for all the rest.
    Few,
    Trs80,
    Apple,
    Dec,
}

#[derive(Clone, Copy, Debug)]
pub struct Printing {
    pub digits: usize,
    pub numbers: NumberStyle,
    /// A number has a space or a sign before it, and a space after.
    pub pads_numbers: bool,
    pub zone_width: usize,
    /// A comma starts a new line rather than a zone with less room than this. With 0, it never
    /// does, and the next item starts the line.
    pub narrowest_zone: usize,
    /// A comma at the very start of a zone goes on to the next.
    pub comma_always_moves: bool,
    /// A comma after TAB or SPC only joins.
    pub comma_joins_after_tab: bool,
    /// A number or a zone that would pass this column starts a new line. WIDTH changes it.
    pub margin: Option<usize>,
    pub strings_at_margin: Wrap,
    /// What TAB calls the leftmost column, and what POS gives there.
    pub first_column: usize,
    pub first_position: usize,
    /// TAB rounds its column to the nearest. If not, it rounds down.
    pub rounds_tab: bool,
    /// TAB takes any column. If not, one below 0 or past the longest string is an error.
    pub tab_takes_any_column: bool,
    /// TAB to a column already passed starts a new line. If not, it does nothing.
    pub tab_goes_to_next_line: bool,
    pub tab_past_margin: TabPastMargin,
    /// TAB before the first column is a warning.
    pub warns_of_low_tab: bool,
    /// A PRINT that ends in TAB or SPC does not end the line.
    pub tab_holds_line: bool,
    /// Printing CHR$(10) goes back to the first column, as CHR$(13) does.
    pub line_feed_returns: bool,
    /// CHR$(9) is printed as spaces, up to the next multiple of 8.
    pub expands_tabs: bool,
    /// MAT PRINT shows a list as a column. If not, as a row.
    pub lists_print_down: bool,
    pub pictures: Pictures,
}

/// The language of PRINT USING formats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pictures {
    /// `###.##` and `\  \`
    Microsoft,
    /// As Microsoft's, with `%  %` for a string and `[[[[` for an exponent.
    Trs80,
    /// As Microsoft's, with fewer marks, and a line for each round of the format.
    Dec,
    /// `3D.2D,2X,5A`
    Image,
}

/// When a number gets an exponent, and how that is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberStyle {
    /// `1E+06`, and `5E-03` for anything below .01.
    Microsoft,
    /// `1E+06`, only when the plain form would need too many digits.
    Shortest,
    /// As `Shortest`, but a fraction may take one more place.
    LongFractions,
    /// As `Shortest`, but rounded to a single after scaling, so that .6+.1 is `.7000001`.
    Pc,
    /// As `LongFractions`, written `1D+20`.
    Double,
    /// As `Shortest`, written `1D+20`.
    ShortestDouble,
    /// As `Shortest`, written `1.E+6`.
    Standard,
    /// As `Shortest`, written `1.00000E+06`. Each number is padded to a field.
    Fields,
}

/// What a string does at the margin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    Breaks,
    /// It starts a new line if it would not fit, and breaks if it is longer than a line.
    MovesDown,
    /// As `MovesDown`, but the screen does the breaking, so the text gets no line end there.
    MovesDownWhole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TabPastMargin {
    RunsOn,
    WrapsRound,
    EndsLine,
}

/// How INPUT asks, and what it does about an odd reply.
#[derive(Clone, Copy, Debug)]
pub struct Replies {
    pub prompt: &'static str,
    /// For a LINE INPUT that has no prompt of its own.
    pub line_prompt: &'static str,
    /// A prompt of the program's own is not followed by the question mark.
    pub prompt_replaces_mark: bool,
    /// A comma after a prompt moves to the next zone. If not, it drops the question mark.
    pub comma_is_zone: bool,
    /// Asks for the rest of a short reply. With none, a short reply is a bad one.
    pub more: Option<&'static str>,
    /// What is said of too many values. With none, such a reply is a bad one.
    pub extra: Option<&'static str>,
    pub redo: Redo,
    /// A number that is too large for its integer is a bad reply. If not, it is an error.
    pub redoes_overflow: bool,
    pub empty: EmptyReply,
    pub colon_ends_reply: bool,
    /// A bad number still sets its variable, from the digits that it starts with.
    pub keeps_leading_digits: bool,
    /// A string must be quoted unless it is only letters, digits, spaces, signs and points.
    pub plain_strings_only: bool,
    /// An INPUT of one string takes the whole reply, commas and all.
    pub lone_string_takes_line: bool,
    /// A letter will do for a number, and stands for the variable of that name.
    pub takes_variables: bool,
    /// Replies become upper case when the listing has no lower-case text.
    pub folds_case: bool,
    /// MAT INPUT reads one line, however few values it has.
    pub mat_input_is_one_line: bool,
}

/// What follows a bad reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Redo {
    /// This message, in which `#` stands for the line number, and the whole question again.
    Says(&'static str),
    /// A warning on stderr, and the whole question again.
    Warns,
    /// The question for the rest, from the bad value on.
    AsksForRest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EmptyReply {
    KeepsValues,
    /// It will do for a string, but not for a number.
    IsEmptyString,
    IsZeroOrEmptyString,
}

/// The screen and the keyboard.
#[derive(Clone, Copy, Debug)]
pub struct Display {
    /// Rows and columns. With none, the screen is as large as the terminal.
    pub size: Option<(usize, usize)>,
    /// Text goes on in the next row at the right edge. If not, it is clipped.
    pub wraps: bool,
    /// The home computer whose screen and keyboard PEEK and POKE reach.
    pub machine: Option<&'static Machine>,
    pub characters: Characters,
    /// What INKEY$ gives for up, down, left and right.
    pub arrows: [&'static str; 4],
    /// GET waits for a key. If not, it gives `""` at once.
    pub get_waits: bool,
    /// A pixel past an edge is one at the other side. If not, it is an error.
    pub pixels_wrap: bool,
    /// The PC's own text screen: a control code shows a face or moves the cursor, the last row does
    /// not scroll, and a position outside it is an error.
    pub is_pc_console: bool,
}

/// What the codes outside printable ASCII mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Characters {
    Unicode,
    /// Cursor moves, blocks from 128, and runs of spaces from 192.
    Trs80,
    /// Cursor moves, clearing and reverse video.
    Pet,
    /// CHR$ and ASC follow code page 437, with its lines and shades.
    Pc,
}

impl Characters {
    /// Whether some codes move the cursor, so that a string cannot be printed as it is.
    pub fn has_own_codes(self) -> bool {
        matches!(self, Self::Trs80 | Self::Pet)
    }
}
