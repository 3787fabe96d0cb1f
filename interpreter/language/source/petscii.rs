//! Commodore's characters: how a listing writes them, and how the screen shows them.
//!
//! A string holds PETSCII codes. The screen has codes of its own, and two sets of shapes for them.

/// Screen codes 64 to 127 in the set with capitals and graphics.
const GRAPHICS: &str = "─♠│─🭷🭶🭺🭱🭴╮╰╯🭼╲╱🭽🭾●🭻♥🭰╭╳○♣🭵♦┼🮌│π◥ ▌▄▔▁▏▒▕🮏◤🮇├▗└┐▂┌┴┬┤▎▍🮈🮂🮃▃🭿▖▝┘▘▚";

/// The screen code of a character that prints.
pub fn screen_code(code: u8) -> Option<u8> {
    Some(match code {
        0..32 | 128..160 => return None,
        32..64 => code,
        96..128 => code - 32,
        64..96 | 160..192 => code - 64,
        192..255 => code - 128,
        255 => 94,
    })
}

/// The shape of a screen code. Its top bit, for reverse video, does not count.
pub fn glyph(screen_code: u8, has_lower_case: bool) -> char {
    match (screen_code & 127, has_lower_case) {
        (letter @ 1..=26, true) => (letter + 96).into(),
        (letter @ 65..=90, true) => letter.into(),
        (94, true) => '🮖',
        (95, true) => '🮘',
        (105, true) => '🮙',
        (122, true) => '✓',
        (28, _) => '£',
        (30, _) => '↑',
        (31, _) => '←',
        (code @ ..32, _) => (code + 64).into(),
        (code @ ..=63, _) => code.into(),
        (code, _) => GRAPHICS.chars().nth(usize::from(code - 64)).unwrap_or(' '),
    }
}

/// The names that `petcat`, tok64 and the magazines give to codes, without spaces and points.
#[rustfmt::skip]
const NAMES: &[(&str, u8)] = &[
    ("clr clear", 147), ("home", 19), ("return", 13), ("sret shiftreturn", 141), ("stop", 3),
    ("del delete", 20), ("inst insert", 148), ("esc", 27),
    ("down", 17), ("up", 145), ("left", 157), ("rght right", 29),
    ("rvon rvs rvson reverseon", 18), ("rvof off rvsoff reverseoff", 146),
    ("swlc lowercase", 14), ("swuc uppercase", 142), ("dish up/lolockon", 8), ("ensh up/lolockoff", 9),
    ("space spaces", 32), ("pound", 92), ("arrowleft", 95), ("pi", 255),
    ("blk black", 144), ("wht white", 5), ("red", 28), ("cyn cyan", 159), ("pur purple", 156),
    ("grn green", 30), ("blu blue", 31), ("yel yellow", 158), ("orng orange", 129), ("brn brown", 149),
    ("lred pink lightred ltred ligred", 150), ("lgrn lightgreen ltgreen liggreen", 153),
    ("lblu lightblue ltblue ligblue", 154), ("gry1 grey1 darkgray", 151), ("gry2 grey2 gray", 152),
    ("gry3 grey3 lightgray", 155),
    ("f1", 133), ("f3", 134), ("f5", 135), ("f7", 136), ("f2", 137), ("f4", 138), ("f6", 139), ("f8", 140),
];

/// The keys that give codes 160 to 223: `S` is Shift, and `C` the Commodore key.
const KEYS: &str = "Sspace Ck Ci Ct C@ Cg C+ Cm Cpound Spound Cn Cq Cd Cz Cs Cp Ca Ce Cr Cw Ch Cj \
    Cl Cy Cu Co S@ Cf Cc Cx Cv Cb S* Sa Sb Sc Sd Se Sf Sg Sh Si Sj Sk Sl Sm Sn So Sp Sq Sr Ss St Su \
    Sv Sw Sx Sy Sz S+ C- S- S^ C*";
const FIRST_KEY: u8 = 160;

/// The codes of a string in a listing: `{clr}`, `{3 down}`, `{CBM-A}`, `♥` and letters. Braces that
/// hold no code are left as they are.
pub fn decoded(mut text: &str, shifts_capitals: bool) -> String {
    let mut codes = String::with_capacity(text.len());
    while let Some(first) = text.chars().next() {
        let braces = text.strip_prefix('{').and_then(|rest| rest.split_once('}'));
        if let Some(((code, count), rest)) =
            braces.and_then(|(inside, rest)| Some((escape(inside)?, rest)))
        {
            codes.extend(std::iter::repeat_n(char::from(code), count.into()));
            text = rest;
            continue;
        }
        let shaped = |&code: &u8| screen_code(code).is_some_and(|code| glyph(code, false) == first);
        codes.push(match first {
            'A'..='Z' if shifts_capitals => (first as u8 + 128).into(),
            '~' | 'π' => '\u{ff}',
            '|' => '\u{dd}',
            _ if first.is_ascii() => first.to_ascii_uppercase(),
            _ => (92..96)
                .chain(161..224)
                .find(shaped)
                .map_or(first, char::from),
        });
        text = &text[first.len_utf8()..];
    }
    codes
}

/// A code as a listing in capitals writes it.
pub fn escaped(code: u8) -> String {
    let key = code
        .checked_sub(FIRST_KEY)
        .and_then(|at| KEYS.split(' ').nth(at.into()));
    let name = NAMES
        .iter()
        .find(|&&(_, known)| known == code)
        .and_then(|(names, _)| names.split(' ').next());
    match (code, key.map(|key| key.split_at(1)), name) {
        (32..96, ..) => char::from(code).into(),
        (_, Some(("S", key)), _) => format!("{{shift-{key}}}"),
        (_, Some((_, key)), _) => format!("{{cbm-{key}}}"),
        (_, _, Some(name)) => format!("{{{name}}}"),
        _ => format!("{{${code:02x}}}"),
    }
}

/// Whether the text names a code in braces.
pub fn has_escape(text: &str) -> bool {
    escapes(text).any(|(inside, _)| inside.contains(char::is_alphabetic))
}

/// What is inside each pair of braces that holds a code, and that code.
fn escapes(text: &str) -> impl Iterator<Item = (&str, u8)> {
    let insides = text
        .split('{')
        .skip(1)
        .filter_map(|piece| piece.split_once('}'));
    insides.filter_map(|(inside, _)| Some((inside, escape(inside)?.0)))
}

/// The code of `down`, `3 down` or `down*3`, and how many there are.
fn escape(inside: &str) -> Option<(u8, u8)> {
    let before = inside.split_once(' ').map(|(count, name)| (name, count));
    let counted = |(name, count): (_, &str)| Some((name, count.parse().ok()?));
    let after = inside.rsplit_once('*').and_then(counted);
    let (name, count) = before.and_then(counted).or(after).unwrap_or((inside, 1));
    let name = name.to_lowercase().replace("asterisk", "*");
    let after_any =
        |prefixes: [&str; 3]| prefixes.iter().find_map(|prefix| name.strip_prefix(prefix));
    let with_key = |modifier: char, key: &str| {
        let at = KEYS
            .split(' ')
            .position(|known| known.strip_prefix(modifier) == Some(key));
        at.map(|at| FIRST_KEY + at as u8)
    };
    let joined = name.replace([' ', '.'], "");
    let is_named = |row: &&(&str, u8)| row.0.split(' ').any(|known| known == joined);
    let code = if let Some(&(_, code)) = NAMES.iter().find(is_named) {
        code
    } else if let Some(key) = after_any(["shift-", "shift ", "sh "]) {
        with_key('S', key)?
    } else if let Some(key) = after_any(["cbm-", "cbm ", "cm "]) {
        with_key('C', key).or(with_key('S', key).filter(|_| key == "^"))?
    } else if let Some([letter @ b'a'..=b'z']) = name.strip_prefix("ctrl-").map(str::as_bytes) {
        letter & 31
    } else if let Some(digits) = name.strip_prefix('$') {
        u8::from_str_radix(digits, 16).ok()?
    } else if let ([character], true) = (name.as_bytes(), name != inside.to_lowercase()) {
        // A character that is only repeated, as in `{-*20}`.
        character.to_ascii_uppercase()
    } else {
        name.parse().ok()?
    };
    Some((code, count))
}

/// Whether a listing's capitals are shifted letters, which are graphics in the first set. They are
/// where it writes plain letters in lower case, as `petcat` does, unless they spell words that the
/// first set would garble.
pub fn shifts_capitals(text: &str) -> bool {
    let is_number = |c: char| c.is_ascii_digit() || c == ' ';
    let is_remark = |line: &str| {
        line.get(..3)
            .is_some_and(|it| it.eq_ignore_ascii_case("REM"))
    };
    let lines = text.lines().map(|line| line.trim_start_matches(is_number));
    let lines: Vec<&str> = lines.filter(|line| !is_remark(line)).collect();
    let strings = lines.iter().flat_map(|it| it.split('"').skip(1).step_by(2));
    let outside_braces = |it: &str| Vec::from_iter(it.split(['{', '}']).step_by(2)).join(" ");
    let strings: Vec<String> = strings.map(outside_braces).collect();
    let count = |test: &dyn Fn(&str) -> bool| strings.iter().filter(|string| test(string)).count();
    let small = count(&|string| string.contains(char::is_lowercase));
    let capital = count(&|string| string.contains(char::is_uppercase));
    let small_lines = lines.iter().filter(|it| it.starts_with(char::is_lowercase));
    let has_small_keywords = 2 * small_lines.count() > lines.len();
    if !has_small_keywords && 2 * small < capital {
        return false;
    }
    let is_word = |word: &str| {
        let is_vowel = |c: char| "AEIOUYaeiouy".contains(c);
        let is_text = word.contains(char::is_lowercase) || small < capital;
        word.starts_with(char::is_uppercase)
            && is_text
            && word.contains(is_vowel)
            && !word.chars().all(is_vowel)
    };
    let prose = count(&|string| string.split(|c: char| !c.is_alphabetic()).any(is_word));
    let code = text.to_ascii_uppercase().replace(' ', "");
    let switches = ["CHR$(14)", "53272,23", "59468,14", "36869,242"];
    switches.iter().any(|form| code.contains(form))
        || escapes(text).any(|(_, code)| code == 14)
        || is_from_petcat(text)
        || 3 * prose < capital
}

/// Whether the text starts with `petcat`'s header, such as `;game.prg ==0801==`.
pub fn is_from_petcat(text: &str) -> bool {
    let first = text.trim_start().lines().next().unwrap_or_default();
    first.starts_with(';') && first.trim_end().ends_with("01==")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_code_reads_back_from_its_name() {
        assert_eq!(
            (GRAPHICS.chars().count(), KEYS.split(' ').count()),
            (64, 64)
        );
        for code in 0..=u8::MAX {
            assert_eq!(decoded(&escaped(code), false), char::from(code).to_string());
        }
        assert_eq!(
            decoded("{2 cm +}{-*2}{sh asterisk}aA♥{none}", true),
            "¦¦--ÀAÁÓ{NONE}"
        );
    }

    #[test]
    fn capitals_are_shifted_where_they_are_not_words() {
        for listing in [
            "10 print \"QQQ\"",
            "10 PRINT \"score\";\"UI\"",
            "10 print chr$(14)\"Hello\"",
        ] {
            assert!(shifts_capitals(listing), "{listing}");
        }
        for listing in [
            "10 PRINT \"{clr}QQQ\"",
            "10 print \"HELLO\"",
            "10 PRINT \"Hello\"",
        ] {
            assert!(!shifts_capitals(listing), "{listing}");
        }
    }
}
