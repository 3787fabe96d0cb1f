//! The rules of each dialect. `MS` gives them all, and the others say how they differ.

use super::dialect::Dialect;
use super::machines::{APPLE_II, C64, PET_2001, TRS_80, VIC_20};
use super::rules::*;
use super::types::Type;

impl Dialect {
    #[doc(hidden)]
    pub fn rules(self) -> Rules {
        let row = match self {
            Self::Ms => MS,
            Self::MsRnd => with_new_rnd(MS),
            Self::Extended => EXTENDED,
            Self::Hp => HP,
            Self::Dec => DEC,
            Self::DecOs8 => OS8,
            Self::Ecma55 => ECMA55,
            Self::Basic80 | Self::Basic80V5 => BASIC80,
            Self::Basic80V4 => VERSION_4,
            Self::Basic80Caps => BASIC80_CAPS,
            Self::Basic80Rnd => with_new_rnd(BASIC80_CAPS),
            Self::GwBasic => GW_BASIC,
            Self::Trs80 | Self::Trs80Level2 => TRS80,
            Self::Trs80Level1 => LEVEL_1,
            Self::Apple => APPLE,
            Self::Pet | Self::C64 => PET,
            Self::Vic20 => VIC,
            Self::Pet2001 => OLD_PET,
            Self::Qbasic => QBASIC,
        };
        Rules {
            dialect: self,
            name: self.name(),
            ..row
        }
    }
}

const MS: Rules = Rules {
    dialect: Dialect::Ms,
    name: "ms",
    syntax: Syntax {
        unnumbered_lines: Unnumbered::Stray,
        underscore_continues: false,
        whole_words: false,
        splits_first_word: false,
        spaces_inside_names: true,
        spaces_inside_keywords: false,
        spaces_inside_all_keywords: false,
        name_marks: &['_'],
        suffixes: &['$', '%', '!', '#'],
        microsoft_numerals: true,
        skips_escaped_spaces: true,
        long_numerals_are_double: false,
        character_literals: false,
        doubled_quotes: false,
        strings_must_close: false,
        apostrophe: Apostrophe::Comment,
        data_stops: &[':'],
        lenient_numbers: true,
        items_keep_spaces: true,
        standard_only: false,
        chained_assignment: false,
        modifiers: false,
        labels: false,
        advises_newcomers: false,
        declarations: false,
        brackets_hold_arguments: false,
        refuses_c_inequality: false,
        then_is_optional: false,
        skips_text_after_target: true,
        allows_spare_commas: true,
        return_takes_line: false,
        sign_binds_first: false,
    },
    resolving: Resolving {
        significant_letters: 2,
        refuses_faults: false,
        suggests_dialects: true,
        warns_of_unset_names: false,
        warns_of_qbasic_habits: false,
        constants_are_global: false,
        refuses_foreign_functions: false,
        refuses_foreign_words: true,
        block_if: false,
        jump_ends_if: false,
        end_takes_status: false,
        slices: false,
        dim_declares: false,
        dim_gives_lengths: false,
        def_declares: false,
        deftype_declares: false,
        passes_by_reference: false,
        procedures_own_names: false,
        dots_in_names: true,
        divides_integers: true,
        typed_arithmetic: false,
        unset_character: ' ',
        def_has_dynamic_scope: true,
        resumes_at_colon: true,
        for_tests_first: false,
        stacks_loops: true,
        for_needs_next: false,
        next_needs_for: false,
        for_has_one_next: false,
        loops_must_nest: false,
        next_closes_while: false,
        announces_stop: true,
        real: Type::Single,
        integer_arithmetic: false,
        truth: -1.0,
        lowest_subscript: 0,
        randomize_question: None,
    },
    running: Running {
        on_out_of_range: OutOfRange::FallsThroughInByte,
        traps_all_errors: true,
        handler_must_resume: true,
        error_numbers: ErrorNumbers::Microsoft,
        to_integer: Rounding::Down,
        short_integers: true,
        logic_bits: Some(16),
        rounds_indexes: false,
        lists_grow: false,
        survives_overflow: false,
        longest_string: 255,
        highest_character: 255,
        wraps_character_codes: false,
        clamps_positions: false,
        repeats_one_character: true,
        instr_stops_at_end: true,
        ignores_trailing_spaces: false,
        rnd_zero_repeats: true,
        rnd_negative_reseeds: true,
        rnd_rolls_dice: false,
        rnd_needs_randomize: false,
        has_memory: true,
        seconds_per_turn: Some(0.0017),
        disk: Disk::Plain,
        long_files: false,
        copies_elements: false,
        ascii_case: false,
    },
    printing: Printing {
        digits: 6,
        numbers: NumberStyle::Microsoft,
        pads_numbers: true,
        zone_width: 14,
        narrowest_zone: 14,
        comma_always_moves: true,
        comma_joins_after_tab: false,
        margin: None,
        strings_at_margin: Wrap::Breaks,
        first_column: 0,
        first_position: 0,
        rounds_tab: false,
        tab_takes_any_column: false,
        tab_goes_to_next_line: false,
        tab_past_margin: TabPastMargin::RunsOn,
        warns_of_low_tab: false,
        tab_holds_line: true,
        line_feed_returns: false,
        expands_tabs: false,
        lists_print_down: false,
        pictures: Pictures::Microsoft,
    },
    replies: Replies {
        prompt: "? ",
        line_prompt: "",
        prompt_replaces_mark: false,
        comma_is_zone: false,
        more: Some("?? "),
        extra: Some("?EXTRA IGNORED"),
        redo: Redo::Says("?REDO FROM START"),
        redoes_overflow: false,
        empty: EmptyReply::KeepsValues,
        colon_ends_reply: true,
        keeps_leading_digits: true,
        plain_strings_only: false,
        lone_string_takes_line: false,
        takes_variables: false,
        folds_case: true,
        mat_input_is_one_line: false,
    },
    display: Display {
        size: None,
        wraps: true,
        machine: None,
        characters: Characters::Unicode,
        arrows: ["UP", "DOWN", "LEFT", "RIGHT"],
        get_waits: false,
        pixels_wrap: false,
        is_pc_console: false,
    },
};

const BASIC80: Rules = Rules {
    syntax: Syntax {
        whole_words: true,
        splits_first_word: true,
        spaces_inside_names: false,
        name_marks: &['_', '.'],
        long_numerals_are_double: true,
        items_keep_spaces: false,
        return_takes_line: true,
        ..MS.syntax
    },
    resolving: Resolving {
        next_needs_for: true,
        significant_letters: 40,
        for_tests_first: true,
        for_needs_next: true,
        def_has_dynamic_scope: false,
        for_has_one_next: true,
        randomize_question: Some("Random number seed (-32768 to 32767)? "),
        ..MS.resolving
    },
    running: Running {
        seconds_per_turn: Some(0.0012),
        disk: Disk::Cpm,
        to_integer: Rounding::Nearest,
        rounds_indexes: true,
        survives_overflow: true,
        ..MS.running
    },
    printing: Printing {
        numbers: NumberStyle::LongFractions,
        margin: Some(80),
        strings_at_margin: Wrap::MovesDown,
        first_column: 1,
        first_position: 1,
        expands_tabs: true,
        rounds_tab: true,
        tab_goes_to_next_line: true,
        tab_past_margin: TabPastMargin::WrapsRound,
        ..MS.printing
    },
    replies: Replies {
        keeps_leading_digits: false,
        more: None,
        extra: None,
        redo: Redo::Says("?Redo from start"),
        empty: EmptyReply::IsZeroOrEmptyString,
        colon_ends_reply: false,
        folds_case: false,
        ..MS.replies
    },
    display: Display {
        arrows: ["\0H", "\0P", "\0K", "\0M"],
        ..MS.display
    },
    ..MS
};

const TRS80: Rules = Rules {
    syntax: Syntax {
        long_numerals_are_double: true,
        then_is_optional: true,
        ..MS.syntax
    },
    running: Running {
        seconds_per_turn: Some(0.002),
        error_numbers: ErrorNumbers::Trs80,
        lists_grow: true,
        disk: Disk::Trsdos,
        rnd_zero_repeats: false,
        rnd_negative_reseeds: false,
        rnd_rolls_dice: true,
        ..MS.running
    },
    printing: Printing {
        zone_width: 16,
        narrowest_zone: 16,
        margin: Some(64),
        line_feed_returns: true,
        pictures: Pictures::Trs80,
        ..MS.printing
    },
    replies: Replies {
        redo: Redo::Says("?REDO"),
        ..MS.replies
    },
    display: Display {
        size: Some((16, 64)),
        machine: Some(&TRS_80),
        characters: Characters::Trs80,
        arrows: ["[", "\n", "\x08", "\t"],
        ..MS.display
    },
    ..MS
};

/// Microsoft's BASIC for the 6502 has 40-bit floats. Doubles hold them, and nine digits print.
const PET: Rules = Rules {
    syntax: Syntax {
        skips_escaped_spaces: false,
        suffixes: &['$', '%'],
        microsoft_numerals: false,
        apostrophe: Apostrophe::Nothing,
        ..MS.syntax
    },
    resolving: Resolving {
        real: Type::Double,
        ..MS.resolving
    },
    running: Running {
        seconds_per_turn: Some(0.001),
        disk: Disk::Commodore,
        rnd_zero_repeats: false,
        ..MS.running
    },
    printing: Printing {
        digits: 9,
        zone_width: 10,
        narrowest_zone: 10,
        margin: Some(40),
        ..MS.printing
    },
    display: Display {
        machine: Some(&C64),
        size: Some((25, 40)),
        characters: Characters::Pet,
        arrows: ["\u{91}", "\x11", "\u{9d}", "\x1d"],
        ..MS.display
    },
    ..MS
};

const APPLE: Rules = Rules {
    syntax: Syntax {
        spaces_inside_all_keywords: true,
        sign_binds_first: true,
        ..PET.syntax
    },
    resolving: Resolving {
        truth: 1.0,
        ..PET.resolving
    },
    running: Running {
        handler_must_resume: false,
        error_numbers: ErrorNumbers::Apple,
        disk: Disk::AppleDos,
        logic_bits: None,
        rnd_zero_repeats: true,
        ..PET.running
    },
    printing: Printing {
        pads_numbers: false,
        zone_width: 16,
        narrowest_zone: 8,
        first_column: 1,
        ..PET.printing
    },
    replies: Replies {
        keeps_leading_digits: false,
        prompt: "?",
        prompt_replaces_mark: true,
        more: Some("??"),
        redo: Redo::Says("?REENTER"),
        empty: EmptyReply::IsEmptyString,
        ..MS.replies
    },
    display: Display {
        machine: Some(&APPLE_II),
        size: Some((24, 40)),
        arrows: ["\x0b", "\n", "\x08", "\x15"],
        get_waits: true,
        ..MS.display
    },
    ..PET
};

/// What the dialects that are not Microsoft's have in common.
const DARTMOUTH: Rules = Rules {
    syntax: Syntax {
        skips_escaped_spaces: false,
        spaces_inside_names: false,
        suffixes: &['$'],
        microsoft_numerals: false,
        doubled_quotes: true,
        lenient_numbers: false,
        items_keep_spaces: false,
        skips_text_after_target: false,
        allows_spare_commas: false,
        ..MS.syntax
    },
    resolving: Resolving {
        next_needs_for: true,
        significant_letters: usize::MAX,
        dim_declares: true,
        def_declares: true,
        for_tests_first: true,
        stacks_loops: false,
        real: Type::Double,
        ..MS.resolving
    },
    running: Running {
        handler_must_resume: false,
        survives_overflow: true,
        repeats_one_character: false,
        instr_stops_at_end: false,
        rnd_zero_repeats: false,
        has_memory: false,
        ..MS.running
    },
    printing: Printing {
        numbers: NumberStyle::Shortest,
        narrowest_zone: 7,
        margin: Some(72),
        tab_holds_line: false,
        ..MS.printing
    },
    replies: Replies {
        keeps_leading_digits: false,
        empty: EmptyReply::IsEmptyString,
        colon_ends_reply: false,
        ..MS.replies
    },
    ..MS
};

const EXTENDED: Rules = Rules {
    syntax: Syntax {
        unnumbered_lines: Unnumbered::Line,
        underscore_continues: true,
        whole_words: true,
        strings_must_close: true,
        data_stops: &[':', '\''],
        labels: true,
        advises_newcomers: true,
        declarations: true,
        brackets_hold_arguments: true,
        refuses_c_inequality: true,
        name_marks: &['_', '.'],
        suffixes: &['$', '%', '&', '!', '#'],
        ..DARTMOUTH.syntax
    },
    resolving: Resolving {
        suggests_dialects: false,
        refuses_foreign_functions: true,
        refuses_faults: true,
        warns_of_unset_names: true,
        warns_of_qbasic_habits: true,
        block_if: true,
        end_takes_status: true,
        dim_declares: false,
        for_needs_next: true,
        def_has_dynamic_scope: false,
        resumes_at_colon: false,
        dots_in_names: false,
        divides_integers: false,
        loops_must_nest: true,
        ..DARTMOUTH.resolving
    },
    running: Running {
        seconds_per_turn: None,
        on_out_of_range: OutOfRange::FallsThrough,
        to_integer: Rounding::Even,
        traps_all_errors: false,
        error_numbers: ErrorNumbers::Few,
        logic_bits: Some(32),
        survives_overflow: false,
        longest_string: 1 << 20,
        highest_character: char::MAX as u32,
        rnd_zero_repeats: true,
        ..DARTMOUTH.running
    },
    printing: Printing {
        digits: 15,
        numbers: NumberStyle::Shortest,
        line_feed_returns: true,
        ..MS.printing
    },
    replies: Replies {
        folds_case: false,
        redoes_overflow: true,
        ..DARTMOUTH.replies
    },
    display: Display {
        wraps: false,
        ..MS.display
    },
    ..DARTMOUTH
};

/// The structure of `extended`, with the numbers, errors and files of the PC's BASIC.
const QBASIC: Rules = Rules {
    syntax: Syntax {
        unnumbered_lines: Unnumbered::Line,
        underscore_continues: true,
        splits_first_word: false,
        suffixes: EXTENDED.syntax.suffixes,
        labels: true,
        declarations: true,
        skips_text_after_target: false,
        allows_spare_commas: false,
        ..BASIC80.syntax
    },
    resolving: Resolving {
        warns_of_unset_names: false,
        warns_of_qbasic_habits: false,
        end_takes_status: false,
        dim_declares: true,
        deftype_declares: true,
        passes_by_reference: true,
        procedures_own_names: true,
        refuses_foreign_words: false,
        dots_in_names: true,
        typed_arithmetic: true,
        unset_character: '\0',
        real: Type::Single,
        randomize_question: Some("Random-number seed (-32768 to 32767)? "),
        ..EXTENDED.resolving
    },
    running: Running {
        seconds_per_turn: Some(0.00005),
        to_integer: Rounding::Even,
        logic_bits: Some(32),
        survives_overflow: false,
        longest_string: 32_767,
        long_files: true,
        copies_elements: true,
        ascii_case: true,
        ..BASIC80.running
    },
    printing: Printing {
        digits: 7,
        numbers: NumberStyle::Shortest,
        strings_at_margin: Wrap::MovesDownWhole,
        line_feed_returns: true,
        ..BASIC80.printing
    },
    replies: Replies {
        redo: Redo::Says("\nRedo from start"),
        redoes_overflow: true,
        ..BASIC80.replies
    },
    display: Display {
        size: Some((25, 80)),
        is_pc_console: true,
        characters: Characters::Pc,
        ..BASIC80.display
    },
    ..BASIC80
};

const HP: Rules = Rules {
    syntax: Syntax {
        spaces_inside_keywords: true,
        apostrophe: Apostrophe::CharacterCode,
        chained_assignment: true,
        ..DARTMOUTH.syntax
    },
    resolving: Resolving {
        slices: true,
        real: Type::Single,
        truth: 1.0,
        lowest_subscript: 1,
        ..DARTMOUTH.resolving
    },
    running: Running {
        on_out_of_range: OutOfRange::FallsThrough,
        logic_bits: None,
        rounds_indexes: true,
        clamps_positions: true,
        ..DARTMOUTH.running
    },
    printing: Printing {
        tab_takes_any_column: true,
        numbers: NumberStyle::Fields,
        zone_width: 15,
        narrowest_zone: 0,
        comma_always_moves: false,
        comma_joins_after_tab: true,
        strings_at_margin: Wrap::MovesDown,
        tab_past_margin: TabPastMargin::EndsLine,
        lists_print_down: true,
        pictures: Pictures::Image,
        ..DARTMOUTH.printing
    },
    replies: Replies {
        prompt: "?",
        more: Some("??"),
        extra: Some("EXTRA INPUT - WARNING ONLY"),
        redo: Redo::AsksForRest,
        lone_string_takes_line: true,
        ..DARTMOUTH.replies
    },
    ..DARTMOUTH
};

const DEC: Rules = Rules {
    syntax: Syntax {
        unnumbered_lines: Unnumbered::Continuation,
        spaces_inside_keywords: true,
        suffixes: &['$', '%'],
        character_literals: true,
        apostrophe: Apostrophe::CommentOrString,
        data_stops: &[':', '\\', '\''],
        chained_assignment: true,
        modifiers: true,
        then_is_optional: true,
        ..DARTMOUTH.syntax
    },
    resolving: Resolving {
        jump_ends_if: true,
        next_closes_while: true,
        integer_arithmetic: true,
        ..DARTMOUTH.resolving
    },
    running: Running {
        on_out_of_range: OutOfRange::Fails,
        error_numbers: ErrorNumbers::Dec,
        to_integer: Rounding::TowardsZero,
        short_integers: false,
        lists_grow: true,
        longest_string: 32_767,
        wraps_character_codes: true,
        clamps_positions: true,
        ignores_trailing_spaces: true,
        rnd_negative_reseeds: false,
        ..DARTMOUTH.running
    },
    printing: Printing {
        tab_takes_any_column: true,
        pictures: Pictures::Dec,
        ..DARTMOUTH.printing
    },
    replies: Replies {
        line_prompt: "? ",
        comma_is_zone: true,
        more: Some("? "),
        extra: Some(""),
        redo: Redo::Says("%Data format error at line # "),
        empty: EmptyReply::IsZeroOrEmptyString,
        mat_input_is_one_line: true,
        ..DARTMOUTH.replies
    },
    ..DARTMOUTH
};

const ECMA55: Rules = Rules {
    syntax: Syntax {
        whole_words: true,
        doubled_quotes: false,
        strings_must_close: true,
        apostrophe: Apostrophe::Nothing,
        data_stops: &[],
        standard_only: true,
        ..DARTMOUTH.syntax
    },
    resolving: Resolving {
        suggests_dialects: false,
        refuses_faults: true,
        for_needs_next: true,
        def_has_dynamic_scope: false,
        announces_stop: false,
        ..DARTMOUTH.resolving
    },
    running: Running {
        seconds_per_turn: None,
        on_out_of_range: OutOfRange::Fails,
        rounds_indexes: true,
        rnd_negative_reseeds: false,
        rnd_needs_randomize: true,
        ..DARTMOUTH.running
    },
    printing: Printing {
        tab_takes_any_column: true,
        digits: 7,
        numbers: NumberStyle::Standard,
        zone_width: 16,
        narrowest_zone: 8,
        margin: Some(80),
        strings_at_margin: Wrap::MovesDown,
        first_column: 1,
        rounds_tab: true,
        tab_goes_to_next_line: true,
        tab_past_margin: TabPastMargin::WrapsRound,
        warns_of_low_tab: true,
        ..DARTMOUTH.printing
    },
    replies: Replies {
        more: None,
        extra: None,
        redo: Redo::Warns,
        plain_strings_only: true,
        folds_case: false,
        ..DARTMOUTH.replies
    },
    ..DARTMOUTH
};

/// MBASIC before version 5, whose keywords run together as those of `ms` do.
const VERSION_4: Rules = Rules {
    syntax: Syntax {
        long_numerals_are_double: true,
        ..MS.syntax
    },
    running: Running {
        disk: Disk::Cpm,
        ..MS.running
    },
    printing: Printing {
        expands_tabs: true,
        ..MS.printing
    },
    ..MS
};

const BASIC80_CAPS: Rules = {
    let mut rules = BASIC80;
    rules.replies.folds_case = true;
    rules
};

const GW_BASIC: Rules = {
    let mut rules = BASIC80_CAPS;
    rules.printing.digits = 7;
    rules.printing.numbers = NumberStyle::Pc;
    rules.display.characters = Characters::Pc;
    rules
};

const LEVEL_1: Rules = {
    let mut rules = TRS80;
    rules.resolving.truth = 1.0;
    rules.replies.takes_variables = true;
    rules.display.pixels_wrap = true;
    rules
};

const VIC: Rules = {
    let mut rules = PET;
    rules.printing.zone_width = 11;
    rules.printing.margin = Some(22);
    rules.display.size = Some((23, 22));
    rules.display.machine = Some(&VIC_20);
    rules
};

const OLD_PET: Rules = {
    let mut rules = PET;
    rules.running.seconds_per_turn = Some(0.0013);
    rules.display.machine = Some(&PET_2001);
    rules
};

const OS8: Rules = {
    let mut rules = DEC;
    rules.resolving.dim_gives_lengths = true;
    rules
};

/// For a listing that was carried over from a machine whose RND ignored its argument.
const fn with_new_rnd(mut rules: Rules) -> Rules {
    rules.running.rnd_zero_repeats = false;
    rules.running.rnd_negative_reseeds = false;
    rules
}
