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
        skips_spare_text: true,
        return_takes_line: false,
        sign_binds_first: false,
    },
    resolving: Resolving {
        significant_letters: 2,
        refuses_faults: false,
        suggests_dialects: true,
        warns_of_pitfalls: false,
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
        strings_own_names: false,
        dots_in_names: true,
        divides_integers: true,
        typed_arithmetic: false,
        value_comes_first: false,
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

const BASIC80: Rules = {
    let mut rules = MS;
    rules.syntax.whole_words = true;
    rules.syntax.splits_first_word = true;
    rules.syntax.spaces_inside_names = false;
    rules.syntax.name_marks = &['_', '.'];
    rules.syntax.long_numerals_are_double = true;
    rules.syntax.items_keep_spaces = false;
    rules.syntax.return_takes_line = true;
    rules.resolving.next_needs_for = true;
    rules.resolving.significant_letters = 40;
    rules.resolving.for_tests_first = true;
    rules.resolving.for_needs_next = true;
    rules.resolving.def_has_dynamic_scope = false;
    rules.resolving.for_has_one_next = true;
    rules.resolving.randomize_question = Some("Random number seed (-32768 to 32767)? ");
    rules.running.seconds_per_turn = Some(0.0012);
    rules.running.disk = Disk::Cpm;
    rules.running.to_integer = Rounding::Nearest;
    rules.running.rounds_indexes = true;
    rules.running.survives_overflow = true;
    rules.printing.numbers = NumberStyle::LongFractions;
    rules.printing.margin = Some(80);
    rules.printing.strings_at_margin = Wrap::MovesDown;
    rules.printing.first_column = 1;
    rules.printing.first_position = 1;
    rules.printing.expands_tabs = true;
    rules.printing.rounds_tab = true;
    rules.printing.tab_goes_to_next_line = true;
    rules.printing.tab_past_margin = TabPastMargin::WrapsRound;
    rules.replies.keeps_leading_digits = false;
    rules.replies.more = None;
    rules.replies.extra = None;
    rules.replies.redo = Redo::Says("?Redo from start");
    rules.replies.empty = EmptyReply::IsZeroOrEmptyString;
    rules.replies.colon_ends_reply = false;
    rules.replies.folds_case = false;
    rules.display.arrows = ["\0H", "\0P", "\0K", "\0M"];
    rules
};

const TRS80: Rules = {
    let mut rules = MS;
    rules.syntax.long_numerals_are_double = true;
    rules.syntax.then_is_optional = true;
    rules.running.seconds_per_turn = Some(0.002);
    rules.running.error_numbers = ErrorNumbers::Trs80;
    rules.running.lists_grow = true;
    rules.running.disk = Disk::Trsdos;
    rules.running.rnd_zero_repeats = false;
    rules.running.rnd_negative_reseeds = false;
    rules.running.rnd_rolls_dice = true;
    rules.printing.zone_width = 16;
    rules.printing.narrowest_zone = 16;
    rules.printing.margin = Some(64);
    rules.printing.line_feed_returns = true;
    rules.printing.pictures = Pictures::Trs80;
    rules.replies.redo = Redo::Says("?REDO");
    rules.display.size = Some((16, 64));
    rules.display.machine = Some(&TRS_80);
    rules.display.characters = Characters::Trs80;
    rules.display.arrows = ["[", "\n", "\x08", "\t"];
    rules
};

/// Microsoft's BASIC for the 6502 has 40-bit floats. Doubles hold them, and nine digits print.
const PET: Rules = {
    let mut rules = MS;
    rules.syntax.skips_escaped_spaces = false;
    rules.syntax.suffixes = &['$', '%'];
    rules.syntax.microsoft_numerals = false;
    rules.syntax.apostrophe = Apostrophe::Nothing;
    rules.resolving.real = Type::Double;
    rules.running.seconds_per_turn = Some(0.001);
    rules.running.disk = Disk::Commodore;
    rules.running.rnd_zero_repeats = false;
    rules.printing.digits = 9;
    rules.printing.zone_width = 10;
    rules.printing.narrowest_zone = 10;
    rules.printing.margin = Some(40);
    rules.display.machine = Some(&C64);
    rules.display.size = Some((25, 40));
    rules.display.characters = Characters::Pet;
    rules.display.arrows = ["\u{91}", "\x11", "\u{9d}", "\x1d"];
    rules
};

const APPLE: Rules = {
    let mut rules = PET;
    rules.syntax.spaces_inside_all_keywords = true;
    rules.syntax.sign_binds_first = true;
    rules.resolving.truth = 1.0;
    rules.running.handler_must_resume = false;
    rules.running.error_numbers = ErrorNumbers::Apple;
    rules.running.disk = Disk::AppleDos;
    rules.running.logic_bits = None;
    rules.running.rnd_zero_repeats = true;
    rules.printing.pads_numbers = false;
    rules.printing.zone_width = 16;
    rules.printing.narrowest_zone = 8;
    rules.printing.first_column = 1;
    rules.replies.keeps_leading_digits = false;
    rules.replies.prompt = "?";
    rules.replies.prompt_replaces_mark = true;
    rules.replies.more = Some("??");
    rules.replies.redo = Redo::Says("?REENTER");
    rules.replies.empty = EmptyReply::IsEmptyString;
    rules.display.characters = Characters::Unicode;
    rules.display.machine = Some(&APPLE_II);
    rules.display.size = Some((24, 40));
    rules.display.arrows = ["\x0b", "\n", "\x08", "\x15"];
    rules.display.get_waits = true;
    rules
};

/// What the dialects that are not Microsoft's have in common.
const DARTMOUTH: Rules = {
    let mut rules = MS;
    rules.syntax.skips_escaped_spaces = false;
    rules.syntax.spaces_inside_names = false;
    rules.syntax.suffixes = &['$'];
    rules.syntax.microsoft_numerals = false;
    rules.syntax.doubled_quotes = true;
    rules.syntax.lenient_numbers = false;
    rules.syntax.items_keep_spaces = false;
    rules.syntax.skips_spare_text = false;
    rules.resolving.next_needs_for = true;
    rules.resolving.significant_letters = usize::MAX;
    rules.resolving.dim_declares = true;
    rules.resolving.def_declares = true;
    rules.resolving.for_tests_first = true;
    rules.resolving.stacks_loops = false;
    rules.resolving.real = Type::Double;
    rules.running.handler_must_resume = false;
    rules.running.survives_overflow = true;
    rules.running.repeats_one_character = false;
    rules.running.instr_stops_at_end = false;
    rules.running.rnd_zero_repeats = false;
    rules.running.has_memory = false;
    rules.printing.numbers = NumberStyle::Shortest;
    rules.printing.narrowest_zone = 7;
    rules.printing.margin = Some(72);
    rules.printing.tab_holds_line = false;
    rules.replies.keeps_leading_digits = false;
    rules.replies.empty = EmptyReply::IsEmptyString;
    rules.replies.colon_ends_reply = false;
    rules
};

const EXTENDED: Rules = {
    let mut rules = DARTMOUTH;
    rules.syntax.unnumbered_lines = Unnumbered::Line;
    rules.syntax.underscore_continues = true;
    rules.syntax.whole_words = true;
    rules.syntax.strings_must_close = true;
    rules.syntax.data_stops = &[':', '\''];
    rules.syntax.labels = true;
    rules.syntax.advises_newcomers = true;
    rules.syntax.declarations = true;
    rules.syntax.brackets_hold_arguments = true;
    rules.syntax.refuses_c_inequality = true;
    rules.syntax.name_marks = &['_', '.'];
    rules.syntax.suffixes = &['$', '%', '&', '!', '#'];
    rules.resolving.suggests_dialects = false;
    rules.resolving.refuses_foreign_functions = true;
    rules.resolving.refuses_faults = true;
    rules.resolving.warns_of_pitfalls = true;
    rules.resolving.block_if = true;
    rules.resolving.end_takes_status = true;
    rules.resolving.dim_declares = false;
    rules.resolving.for_needs_next = true;
    rules.resolving.def_has_dynamic_scope = false;
    rules.resolving.resumes_at_colon = false;
    rules.resolving.dots_in_names = false;
    rules.resolving.divides_integers = false;
    rules.resolving.loops_must_nest = true;
    rules.running.seconds_per_turn = None;
    rules.running.on_out_of_range = OutOfRange::FallsThrough;
    rules.running.to_integer = Rounding::Even;
    rules.running.traps_all_errors = false;
    rules.running.error_numbers = ErrorNumbers::Few;
    rules.running.logic_bits = Some(32);
    rules.running.survives_overflow = false;
    rules.running.longest_string = 1 << 20;
    rules.running.highest_character = char::MAX as u32;
    rules.running.rnd_zero_repeats = true;
    rules.printing = MS.printing;
    rules.printing.digits = 15;
    rules.printing.numbers = NumberStyle::Shortest;
    rules.printing.line_feed_returns = true;
    rules.replies.folds_case = false;
    rules.replies.redoes_overflow = true;
    rules.display.wraps = false;
    rules
};

/// The structure of `extended`, with the numbers, errors and files of the PC's BASIC.
const QBASIC: Rules = {
    let mut rules = BASIC80;
    rules.syntax.unnumbered_lines = Unnumbered::Line;
    rules.syntax.underscore_continues = true;
    rules.syntax.splits_first_word = false;
    rules.syntax.suffixes = EXTENDED.syntax.suffixes;
    rules.syntax.labels = true;
    rules.syntax.declarations = true;
    rules.syntax.skips_spare_text = false;
    rules.resolving = EXTENDED.resolving;
    rules.resolving.warns_of_pitfalls = false;
    rules.resolving.end_takes_status = false;
    rules.resolving.dim_declares = true;
    rules.resolving.deftype_declares = true;
    rules.resolving.passes_by_reference = true;
    rules.resolving.strings_own_names = true;
    rules.resolving.refuses_foreign_words = false;
    rules.resolving.dots_in_names = true;
    rules.resolving.typed_arithmetic = true;
    rules.resolving.value_comes_first = true;
    rules.resolving.unset_character = '\0';
    rules.resolving.real = Type::Single;
    rules.resolving.randomize_question = Some("Random-number seed (-32768 to 32767)? ");
    rules.running.seconds_per_turn = Some(0.00005);
    rules.running.to_integer = Rounding::Even;
    rules.running.logic_bits = Some(32);
    rules.running.survives_overflow = false;
    rules.running.longest_string = 32_767;
    rules.running.long_files = true;
    rules.running.copies_elements = true;
    rules.running.ascii_case = true;
    rules.printing.digits = 7;
    rules.printing.numbers = NumberStyle::Shortest;
    rules.printing.strings_at_margin = Wrap::MovesDownWhole;
    rules.printing.line_feed_returns = true;
    rules.replies.redo = Redo::Says("\nRedo from start");
    rules.replies.redoes_overflow = true;
    rules.display.size = Some((25, 80));
    rules.display.is_pc_console = true;
    rules.display.characters = Characters::Pc;
    rules
};

const HP: Rules = {
    let mut rules = DARTMOUTH;
    rules.syntax.spaces_inside_keywords = true;
    rules.syntax.apostrophe = Apostrophe::CharacterCode;
    rules.syntax.chained_assignment = true;
    rules.resolving.slices = true;
    rules.resolving.real = Type::Single;
    rules.resolving.truth = 1.0;
    rules.resolving.lowest_subscript = 1;
    rules.running.on_out_of_range = OutOfRange::FallsThrough;
    rules.running.logic_bits = None;
    rules.running.rounds_indexes = true;
    rules.running.clamps_positions = true;
    rules.printing.tab_takes_any_column = true;
    rules.printing.numbers = NumberStyle::Fields;
    rules.printing.zone_width = 15;
    rules.printing.narrowest_zone = 0;
    rules.printing.comma_always_moves = false;
    rules.printing.comma_joins_after_tab = true;
    rules.printing.strings_at_margin = Wrap::MovesDown;
    rules.printing.tab_past_margin = TabPastMargin::EndsLine;
    rules.printing.lists_print_down = true;
    rules.printing.pictures = Pictures::Image;
    rules.replies.prompt = "?";
    rules.replies.more = Some("??");
    rules.replies.extra = Some("EXTRA INPUT - WARNING ONLY");
    rules.replies.redo = Redo::AsksForRest;
    rules.replies.lone_string_takes_line = true;
    rules
};

const DEC: Rules = {
    let mut rules = DARTMOUTH;
    rules.syntax.unnumbered_lines = Unnumbered::Continuation;
    rules.syntax.spaces_inside_keywords = true;
    rules.syntax.suffixes = &['$', '%'];
    rules.syntax.character_literals = true;
    rules.syntax.apostrophe = Apostrophe::CommentOrString;
    rules.syntax.data_stops = &[':', '\\', '\''];
    rules.syntax.chained_assignment = true;
    rules.syntax.modifiers = true;
    rules.syntax.then_is_optional = true;
    rules.resolving.jump_ends_if = true;
    rules.resolving.next_closes_while = true;
    rules.resolving.integer_arithmetic = true;
    rules.running.on_out_of_range = OutOfRange::Fails;
    rules.running.error_numbers = ErrorNumbers::Dec;
    rules.running.to_integer = Rounding::TowardsZero;
    rules.running.short_integers = false;
    rules.running.lists_grow = true;
    rules.running.longest_string = 32_767;
    rules.running.wraps_character_codes = true;
    rules.running.clamps_positions = true;
    rules.running.ignores_trailing_spaces = true;
    rules.running.rnd_negative_reseeds = false;
    rules.printing.tab_takes_any_column = true;
    rules.printing.pictures = Pictures::Dec;
    rules.replies.line_prompt = "? ";
    rules.replies.comma_is_zone = true;
    rules.replies.more = Some("? ");
    rules.replies.extra = Some("");
    rules.replies.redo = Redo::Says("%Data format error at line # ");
    rules.replies.empty = EmptyReply::IsZeroOrEmptyString;
    rules.replies.mat_input_is_one_line = true;
    rules
};

const ECMA55: Rules = {
    let mut rules = DARTMOUTH;
    rules.syntax.whole_words = true;
    rules.syntax.doubled_quotes = false;
    rules.syntax.strings_must_close = true;
    rules.syntax.apostrophe = Apostrophe::Nothing;
    rules.syntax.data_stops = &[];
    rules.syntax.standard_only = true;
    rules.resolving.suggests_dialects = false;
    rules.resolving.refuses_faults = true;
    rules.resolving.for_needs_next = true;
    rules.resolving.def_has_dynamic_scope = false;
    rules.resolving.announces_stop = false;
    rules.running.seconds_per_turn = None;
    rules.running.on_out_of_range = OutOfRange::Fails;
    rules.running.rounds_indexes = true;
    rules.running.rnd_negative_reseeds = false;
    rules.running.rnd_needs_randomize = true;
    rules.printing.tab_takes_any_column = true;
    rules.printing.digits = 7;
    rules.printing.numbers = NumberStyle::Standard;
    rules.printing.zone_width = 16;
    rules.printing.narrowest_zone = 8;
    rules.printing.margin = Some(80);
    rules.printing.strings_at_margin = Wrap::MovesDown;
    rules.printing.first_column = 1;
    rules.printing.rounds_tab = true;
    rules.printing.tab_goes_to_next_line = true;
    rules.printing.tab_past_margin = TabPastMargin::WrapsRound;
    rules.printing.warns_of_low_tab = true;
    rules.replies.more = None;
    rules.replies.extra = None;
    rules.replies.redo = Redo::Warns;
    rules.replies.plain_strings_only = true;
    rules.replies.folds_case = false;
    rules
};

/// MBASIC before version 5, whose keywords run together as those of `ms` do.
const VERSION_4: Rules = {
    let mut rules = MS;
    rules.syntax.long_numerals_are_double = true;
    rules.running.disk = Disk::Cpm;
    rules.printing.expands_tabs = true;
    rules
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
