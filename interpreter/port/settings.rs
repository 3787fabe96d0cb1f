//! What a runtime is told about the dialect and the program.

use language::dialects::builtin::{Builtin, DRAWS, WAITS};
use language::dialects::machines::Make;

use language::dialects::rules::{
    Characters, Disk, EmptyReply, NumberStyle, Pictures, Redo, Rounding, Rules, SCREEN_SIZE,
    TabPastMargin, Wrap,
};
use language::resolve::Program as Basic;
use language::resolve::needs::Needs;
use language::resolve::program::{ExprKind, Kind, Type};

use super::lower::is_all_numbers;
use super::options::Options;
use super::runtime::Settings;

/// Whether the language's own printing and input can do all that the program asks.
fn has_plain_io(basic: &Basic) -> bool {
    use Builtin::*;
    let is_basics_own = |&builtin: &Builtin| match builtin {
        Cls | PcCls | Sleep => false,
        PcChr => basic.rules.display.is_pc_console,
        Open | Lock | Kill | CloseFile | Eof => true,
        MatPrint | MatPrintPacked | Lin | Width | AskForSeed => true,
        _ => builtin.has(DRAWS) || builtin.has(WAITS),
    };
    let mut asks_for_column = false;
    basic.walk(|_, expr| {
        asks_for_column |= matches!(&expr.kind, ExprKind::Builtin(Pos, dummy) if dummy.len() == 1)
    });
    let has_files = basic.statements.iter().any(|one| match &one.kind {
        Kind::Print(print) => print.channel.is_some(),
        Kind::Input(input) => input.channel.is_some(),
        kind => matches!(kind, Kind::OnError(_)),
    });
    !asks_for_column && !has_files && !basic.uses.builtins.iter().any(is_basics_own)
}

/// The plain names of files that an OPEN spells out.
fn named_files(basic: &Basic) -> impl Iterator<Item = &str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_. ".contains(c);
    basic.statements.iter().filter_map(move |statement| {
        let Kind::Command(Builtin::Open, arguments) = &statement.kind else {
            return None;
        };
        let ExprKind::Text(name) = &arguments.get(2)?.kind else {
            return None;
        };
        (name.chars().all(is_plain) && !name.starts_with('.')).then_some(&name[..])
    })
}

#[rustfmt::skip]
pub fn settings(basic: &Basic, options: &Options) -> Settings {
    let Rules { syntax, resolving, running, printing, replies, display, .. } = &basic.rules;
    let (idiomatic, needs) = (options.idiomatic, Needs::of(basic));
    let uses = |builtin| basic.uses(builtin);
    let is_single = resolving.real == Type::Single && !idiomatic;
    let make = display.machine.map(|machine| machine.make);
    let switches = [
        ("IDIOMATIC", idiomatic),
        ("PLAIN_IO", idiomatic && has_plain_io(basic)),
        ("TRACKS_COLUMN", true),
        ("SINGLE", is_single),
        ("DATA_IS_NUMBERS", is_all_numbers(basic)),
        ("SCREEN", needs.screen && !display.characters.has_own_codes() && !display.is_pc_console),
        ("PC_CONSOLE", display.is_pc_console),
        ("PACING", needs.pacing),
        ("KEYS", uses(Builtin::Inkey) || uses(Builtin::InputText) || needs.screen),
        ("FILES", uses(Builtin::Open)),
        ("BLANKS_ARRAYS", uses(Builtin::Empty)),
        ("DIM_DECLARES", resolving.dim_declares),
        ("LISTS_GROW", running.lists_grow),
        ("FOR_TESTS_FIRST", resolving.for_tests_first),
        ("STACKS_LOOPS", resolving.stacks_loops),
        ("ROUNDS_INDEXES", running.rounds_indexes),
        ("ROUNDS_INTEGERS", running.to_integer == Rounding::Nearest),
        ("ROUNDS_TO_EVEN", running.to_integer == Rounding::Even),
        ("WIDE_WORDS", running.logic_bits == Some(32)),
        ("HAS_TYPES", syntax.declarations),
        ("RECORDS", !basic.record_types.is_empty()),
        ("SURVIVES_OVERFLOW", running.survives_overflow),
        ("HAS_BITS", running.logic_bits.is_some()),
        ("CLAMPS_POSITIONS", running.clamps_positions),
        ("WRAPS_CODES", running.wraps_character_codes),
        ("REPEATS_ONE", running.repeats_one_character),
        ("INSTR_STOPS", running.instr_stops_at_end),
        ("RND_ZERO_REPEATS", running.rnd_zero_repeats),
        ("RND_NEGATIVE_RESEEDS", running.rnd_negative_reseeds),
        ("RND_ROLLS_DICE", running.rnd_rolls_dice),
        ("RND_NEEDS_RANDOMIZE", running.rnd_needs_randomize),
        ("PLAIN_MEMORY", running.has_memory && make.is_none()),
        ("LENIENT_NUMBERS", syntax.lenient_numbers),
        ("MICROSOFT_NUMERALS", syntax.microsoft_numerals),
        ("DOUBLED_QUOTES", syntax.doubled_quotes),
        ("ITEMS_KEEP_SPACES", syntax.items_keep_spaces),
        ("PADS_NUMBERS", printing.pads_numbers),
        ("MICROSOFT_NUMBERS", printing.numbers == NumberStyle::Microsoft),
        ("PC_NUMBERS", printing.numbers == NumberStyle::Pc),
        ("LONG_FRACTIONS", printing.numbers == NumberStyle::LongFractions),
        ("STANDARD_NUMBERS", printing.numbers == NumberStyle::Standard),
        ("NUMBER_FIELDS", printing.numbers == NumberStyle::Fields),
        ("HAS_MARGIN", printing.margin.is_some() || uses(Builtin::Width)),
        ("MOVES_STRINGS_DOWN", printing.strings_at_margin != Wrap::Breaks),
        ("SCREEN_BREAKS_STRINGS", printing.strings_at_margin == Wrap::MovesDownWhole),
        ("HOME_COMPUTER", make.is_some()),
        ("BREAKS_NUMBERS", make.is_some_and(|make| make != Make::Tandy)),
        ("EXPANDS_TABS", printing.expands_tabs),
        ("OLD_DISK", running.disk != Disk::Plain),
        ("PC_CODES", display.characters == Characters::Pc),
        ("ZONES_WRAP", printing.narrowest_zone > 0 && make != Some(Make::Commodore)),
        ("COMMA_ALWAYS_MOVES", printing.comma_always_moves),
        ("CHECKS_TAB", !printing.tab_takes_any_column),
        ("TAB_GOES_DOWN", printing.tab_goes_to_next_line),
        ("TAB_WRAPS", printing.tab_past_margin == TabPastMargin::WrapsRound || make == Some(Make::Tandy)),
        ("TAB_ENDS_LINE", printing.tab_past_margin == TabPastMargin::EndsLine),
        ("LINE_FEED_RETURNS", printing.line_feed_returns || display.characters.has_own_codes()),
        ("LISTS_PRINT_DOWN", printing.lists_print_down),
        ("HASH_PICTURES", printing.pictures != Pictures::Image),
        ("DEC_PICTURES", printing.pictures == Pictures::Dec),
        ("TRS_PICTURES", printing.pictures == Pictures::Trs80),
        ("OWN_CODES", display.characters.has_own_codes()),
        ("OWN_ARROWS", display.arrows[0] != "UP"),
        ("TRAPS_ALL", running.traps_all_errors),
        ("PET_CODES", display.characters == Characters::Pet),
        ("FIXED_SCREEN", display.size.is_some()),
        ("SCREEN_WRAPS", display.wraps),
        ("FOLDS_REPLIES", basic.folds_replies()),
        ("ASKS_FOR_MORE", replies.more.is_some()),
        ("NOTES_EXTRA", replies.extra.is_some_and(|extra| !extra.is_empty())),
        ("REDO_SAYS", matches!(replies.redo, Redo::Says(_))),
        ("REDO_NAMES_LINE", matches!(replies.redo, Redo::Says(redo) if redo.contains('#'))),
        ("REDO_ASKS_FOR_REST", replies.redo == Redo::AsksForRest),
        ("ASCII_CASE", basic.rules.running.ascii_case && !idiomatic),
        ("EMPTY_KEEPS", replies.empty == EmptyReply::KeepsValues),
        ("KEEPS_LEADING_DIGITS", replies.keeps_leading_digits),
        ("EMPTY_WILL_DO", replies.empty != EmptyReply::IsEmptyString),
        ("EMPTY_IS_ZERO", replies.empty == EmptyReply::IsZeroOrEmptyString),
        ("PLAIN_STRINGS_ONLY", replies.plain_strings_only),
        ("LONE_STRING_TAKES_LINE", replies.lone_string_takes_line),
    ];
    let text = |text: &str| format!("{text:?}");
    let real = |single: f32, double: f64| format!("{:?}", if is_single { single.into() } else { double });
    let codes = |key: &str| Vec::from_iter(key.chars().map(|c| u32::from(c).to_string())).join(", ");
    let (rows, columns) = display.size.unwrap_or(SCREEN_SIZE);
    let has_six_digits = resolving.real == Type::Single && syntax.suffixes.contains(&'!') && !resolving.typed_arithmetic;
    // Each is written the same way in every language.
    let values = [
        ("LARGEST", real(f32::MAX, f64::MAX)),
        ("BELOW_ONE", real(1f32.next_down(), 1f64.next_down())),
        ("TRUE", resolving.truth.to_string()),
        ("BIT_LIMIT", (1u64 << (running.logic_bits.unwrap_or(1) - 1)).to_string()),
        ("LOWEST_SUBSCRIPT", resolving.lowest_subscript.to_string()),
        ("LONGEST_STRING", running.longest_string.to_string()),
        ("HIGHEST_CHARACTER", running.highest_character.to_string()),
        ("EXPONENTS", (if syntax.long_numerals_are_double { "EeDd" } else { "Ee" }).into()),
        ("STOPS", (if replies.colon_ends_reply { ",:" } else { "," }).into()),
        ("DIGITS", printing.digits.to_string()),
        ("USING_DIGITS", (if has_six_digits { 6 } else { 15 }).to_string()),
        ("ZONE_WIDTH", printing.zone_width.to_string()),
        ("NARROWEST_ZONE", printing.narrowest_zone.to_string()),
        ("MARGIN", printing.margin.unwrap_or(1 << 30).to_string()),
        ("FIRST_COLUMN", printing.first_column.to_string()),
        ("FIRST_POSITION", printing.first_position.to_string()),
        ("MORE", text(replies.more.unwrap_or_default())),
        ("EXTRA", text(replies.extra.unwrap_or_default())),
        ("REDO", text(if let Redo::Says(redo) = replies.redo { redo } else { "" })),
        ("SEED_QUESTION", text(resolving.randomize_question.unwrap_or_default())),
        ("ARROWS", display.arrows.map(|key| format!("[{}]", codes(key))).join(", ")),
        ("ROWS", rows.to_string()),
        ("COLUMNS", columns.to_string()),
        ("CODE_PAGE", text(if display.characters == Characters::Pc { "cp437" } else { "latin-1" })),
        ("NAMED_FILES", Vec::from_iter(named_files(basic).map(text)).join(", ")),
        ("FOLDER", text(&options.data_folder)),
    ];
    Settings { switches: switches.into(), values: values.into() }
}
