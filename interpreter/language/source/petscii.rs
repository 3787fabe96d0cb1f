//! Commodore's codes as `petcat` and the magazines write them in strings: `{clr}`, `{3 down}`.

/// The names of each code, without their blanks.
#[rustfmt::skip]
const CODES: &[(&str, char)] = &[
    ("clr clear", '\u{93}'), ("home", '\x13'), ("return", '\r'), ("del delete", '\x14'),
    ("down", '\x11'), ("up", '\u{91}'), ("left", '\u{9d}'), ("right rght", '\x1d'),
    ("rvon rvs rvson reverseon", '\x12'), ("rvof off rvsoff reverseoff", '\u{92}'),
    ("space spaces shspace shift-space", ' '), ("pound", '£'), ("arrowleft", '←'), ("pi", 'π'),
    ("blk black", '\u{90}'), ("wht white", '\x05'), ("red", '\x1c'), ("cyn cyan", '\u{9f}'),
    ("pur purple", '\u{9c}'), ("grn green", '\x1e'), ("blu blue", '\x1f'), ("yel yellow", '\u{9e}'),
    ("orng orange", '\u{81}'), ("brn brown", '\u{95}'), ("lred pink lightred", '\u{96}'),
    ("gry1 darkgray", '\u{97}'), ("gry2 gray", '\u{98}'), ("gry3 lightgray", '\u{9b}'),
    ("lgrn lightgreen", '\u{99}'), ("lblu lightblue", '\u{9a}'),
    ("f1", '\u{85}'), ("f3", '\u{86}'), ("f5", '\u{87}'), ("f7", '\u{88}'),
    ("f2", '\u{89}'), ("f4", '\u{8a}'), ("f6", '\u{8b}'), ("f8", '\u{8c}'),
];

/// Stands for any of the graphic characters, which are typed with Shift or the Commodore key.
const GRAPHIC: char = '▒';

/// Braces that hold no code are left as they are.
pub fn unescaped(text: &str) -> String {
    let mut pieces = text.split('{');
    let mut result = pieces.next().unwrap_or_default().to_string();
    for piece in pieces {
        match piece
            .split_once('}')
            .and_then(|(inside, rest)| Some((escape(inside)?, rest)))
        {
            Some(((code, count), rest)) => {
                result.extend(std::iter::repeat_n(code, count.into()));
                result.push_str(rest);
            }
            None => result.extend(["{", piece]),
        }
    }
    result
}

pub fn has_escape(text: &str) -> bool {
    let mut insides = text
        .split('{')
        .skip(1)
        .filter_map(|piece| piece.split_once('}'));
    insides.any(|(inside, _)| inside.contains(char::is_alphabetic) && escape(inside).is_some())
}

/// The character of `down`, `3 down` or `down*3`, and how many there are.
fn escape(inside: &str) -> Option<(char, u8)> {
    let before = inside
        .split_once(' ')
        .and_then(|(count, name)| Some((name, count.parse().ok()?)));
    let after = inside
        .rsplit_once('*')
        .and_then(|(name, count)| Some((name, count.parse().ok()?)));
    let (name, count) = before.or(after).unwrap_or((inside, 1));
    let name = name.to_lowercase();
    let joined = name.replace(' ', "");
    let named = CODES
        .iter()
        .find(|(names, _)| names.split(' ').any(|known| known == joined));
    let code = match (named, name.strip_prefix('$')) {
        (Some(&(_, code)), _) => code,
        (_, Some(digits)) => u8::from_str_radix(digits, 16).ok()?.into(),
        _ if ["sh ", "cm ", "shift-", "cbm-"]
            .iter()
            .any(|key| name.starts_with(key)) =>
        {
            GRAPHIC
        }
        _ => name.parse::<u8>().ok()?.into(),
    };
    Some((code, count))
}
