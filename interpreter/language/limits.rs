//! Every limit on a listing or a run. docs/language.md states them for users.
//! The longest string depends on the dialect, and is in `dialects/table.rs`.

/// Bytes in a listing, or in a file that a program reads or writes.
pub const FILE_BYTES: usize = 16 << 20;
/// Rows in a listing, with the blank ones.
pub const ROWS: usize = 500_000;
/// Bytes in one line of a listing.
pub const LINE_BYTES: usize = 16_384;
/// This also bounds the depth of a tree, and so the recursion of everything that walks one.
pub const TOKENS_PER_LINE: usize = 1_000;
/// Each DATA item counts as one. The tree, the program and the code take about 200 bytes for each.
pub const TOKENS: usize = 2_000_000;
pub const STATEMENTS: usize = 500_000;
/// Statements that do not parse. They cost far more than those that do.
pub const UNREAD_STATEMENTS: usize = 20_000;
pub const HIGHEST_LINE_NUMBER: u32 = 999_999_999;
/// Different names in a program.
pub const NAMES: usize = 20_000;
/// Variables and arrays, those of each routine apart. Each has a register.
pub const SYMBOLS: usize = 45_000;
/// Numbers and strings in a record, with those of the records inside it.
pub const RECORD_LEAVES: usize = 250;
/// The length of a `STRING * n`.
pub const FIXED_LENGTH: u16 = 32_767;
/// Open GOSUBs, calls and FOR loops together.
pub const CONTROL_DEPTH: usize = 100_000;
pub const CALL_DEPTH: usize = 20_000;
/// Bytes in arrays and strings, unless `--max-memory` says otherwise.
pub const MEMORY_BYTES: usize = 256 << 20;
/// Bytes in one reply to INPUT.
pub const REPLY_BYTES: usize = 1 << 20;
pub const OPEN_FILES: usize = 15;
/// Rows or columns in a MAT product or inverse, which cannot be interrupted.
pub const MATRIX_SIDE: usize = 500;
/// Rows or columns of the screen model, however large the terminal.
pub const SCREEN_SIDE: usize = 1_000;
pub const RECORDING_BYTES: usize = 64 << 20;
/// Errors and warnings that are shown for one listing.
pub const FINDINGS: usize = 10_000;
/// Variables and calls that `xref` lists under subroutines that share lines, and its bytes.
pub const GATHERED_ITEMS: usize = 20_000_000;
pub const REPORT_BYTES: usize = 64 << 20;
