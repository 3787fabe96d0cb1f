//! Picks names out of a listing's prompts, messages and remarks.

/// Words that name nothing: grammar, and the verbs and adverbs that games use most.
const PLAIN_WORDS: &str = "\
    a about above after again all already also am an and another any are around as at ate away \
    back be been before begins behind below between both but buy by came can cannot choose comes could did do \
    does don't down each either else enter even ever exactly far first for found from further get gets \
    give gives go goes going gone got had has have he her here him his how i i'll i'm i've if in \
    input into is it it's its just know last least leaves left let let's like lose loses lost made \
    make makes many may me more most much must my need new next no not now o of off ok okay on \
    once one only or other our out over own owns pays per pick please put remaining said same say see \
    shall she should so some sorry spend still such take taken takes than that that's the their \
    them then there there's these they think this those through to too took try two type under \
    until up upon us use very want was we well went were what what's when where which while who \
    whose why will win wins wish with won would yes yet you you'll you're you've your yours";
const ARTICLES: [&str; 4] = ["a", "an", "the", "your"];
/// Words that tie a name to the value after it.
const LINKS: [&str; 9] = [
    "is", "are", "was", "were", "now", "be", "will", "equals", "at",
];
const UNITS: [&str; 7] = [
    "people",
    "men",
    "countrymen",
    "workers",
    "feet",
    "percent",
    "mph",
];
const YES_OR_NO: [&str; 17] = [
    "do", "does", "did", "would", "are", "is", "am", "will", "want", "any", "another", "shall",
    "can", "have", "has", "need", "same",
];
const LONGEST_PHRASE: usize = 3;
const LONGEST_TITLE: usize = 5;
const LONGEST_QUOTATION: usize = 6;
const LONGEST_WORD: usize = 16;

/// A name, and a longer one for when that is taken.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Phrase {
    pub short: String,
    pub long: Option<String>,
}

type Words = Vec<String>;

impl Phrase {
    pub fn new(name: &str) -> Self {
        Self {
            short: name.into(),
            long: None,
        }
    }

    fn of(short: &[String], long: &[String]) -> Option<Self> {
        let long = (long.len() > short.len()).then(|| joined(long));
        (!short.is_empty()).then(|| Self {
            short: joined(short),
            long,
        })
    }
}

fn joined(words: &[String]) -> String {
    let bare = words
        .iter()
        .map(|word| word.trim_end_matches("'s").replace('\'', ""));
    Vec::from_iter(bare).join("_")
}

fn is_content(word: &str) -> bool {
    (3..=LONGEST_WORD).contains(&word.len())
        && word.chars().all(|c| c.is_ascii_alphabetic() || c == '\'')
        && !is_pattern(word)
        && !PLAIN_WORDS.split(' ').any(|plain| plain == word)
}

/// Three of one letter in a row are a part of a picture.
fn is_pattern(word: &str) -> bool {
    (word.as_bytes().windows(3)).any(|three| three[0] == three[1] && three[1] == three[2])
}

pub fn has_words(text: &str) -> bool {
    words(text)
        .iter()
        .any(|word| word.len() > 2 && !is_pattern(word) && word.contains(char::is_alphabetic))
}

fn is_plural(word: &str) -> bool {
    UNITS.contains(&word) || (word.ends_with('s') && !word.ends_with("ss") && !word.ends_with("'s"))
}

fn words(text: &str) -> Words {
    let parts = text.split(|c: char| !c.is_alphanumeric() && c != '\'');
    let parts = parts.map(|word| word.trim_matches('\'').to_lowercase());
    parts.filter(|word| !word.is_empty()).collect()
}

/// The text between its stops, without what is in brackets. The first and last may be empty.
fn clauses(text: &str) -> Vec<Words> {
    let mut depth = 0_u32;
    let mut outside = String::new();
    for c in text
        .replace("NO. OF", "NUMBER OF")
        .replace("SQ.", "SQUARE")
        .replace("--", ";")
        .chars()
    {
        depth += u32::from(c == '(');
        if depth == 0 {
            outside.push(c);
        }
        depth = depth.saturating_sub(u32::from(c == ')'));
    }
    outside
        .split(['.', ',', ';', ':', '!', '?', '*', '=', '<', '>'])
        .map(words)
        .collect()
}

/// How many words at the start make a noun phrase, such as `photon torpedoes` or `cost of item`.
fn phrase_length(words: &[String]) -> usize {
    let length = words
        .iter()
        .take(LONGEST_PHRASE)
        .take_while(|word| is_content(word))
        .count();
    match &words[length..] {
        [link, next, ..] if length == 1 && (link == "of" || link == "per") && is_content(next) => 3,
        [last, ..] if length > 0 && (last == "left" || last == "remaining") => length + 1,
        _ => length,
    }
}

fn first_phrase(words: &[String]) -> Option<Phrase> {
    let rest = &words[words.iter().position(|word| is_content(word))?..];
    Phrase::of(&rest[..phrase_length(rest)], &[])
}

/// `PRINT N;"BUSHELS IN STORE"`
pub fn counted(before: &str, after: &str) -> Option<Phrase> {
    let mut words = clauses(after).swap_remove(0);
    match &words[..] {
        _ if after.trim_start().starts_with('-') => return None,
        // `CAME TO THE CITY`
        [verb, _, ..] if verb == "came" && words.len() <= LONGEST_TITLE => {
            words.retain(|word| !ARTICLES.contains(&&word[..]));
            return Phrase::of(&words, &[]);
        }
        [units, ..] if units == "units" => {
            return first_phrase(words.strip_prefix(&["units".into(), "of".into()])?);
        }
        _ => {}
    }
    let content = words
        .iter()
        .take(LONGEST_PHRASE)
        .take_while(|word| is_content(word));
    let length = 1 + content.take(2).position(|word| is_plural(word))?;
    let (short, long) = match &words[length..] {
        [per, next, ..] if per == "per" && is_content(next) => (length + 2, 0),
        [link, next, ..] if ["of", "in", "to", "on"].contains(&&link[..]) && is_content(next) => {
            (length, length + 2)
        }
        [next, ..] if next.ends_with("ed") || next == "left" || next == "remaining" => {
            (length + 1, 0)
        }
        _ => (length, 0),
    };
    match &clauses(before).pop()?[..] {
        // `THE RATS ATE";N;"BUSHELS`
        [.., subject, verb]
            if long == 0 && is_content(subject) && verb != "and" && verb != "at" =>
        {
            let long = [&words[..short], &[subject.clone(), verb.clone()]].concat();
            Phrase::of(&words[..short], &long)
        }
        _ => Phrase::of(&words[..short], &words[..long]),
    }
}

/// `PRINT "YOUR SCORE IS";N`, with whether a word or sign ties the two together.
pub fn labelled(before: &str) -> Option<(Phrase, bool)> {
    let bare = before.trim_end_matches([' ', ':', '=', '#', '$', '.', '-']);
    let signs = &before[bare.len()..];
    let mut is_tied =
        signs.contains([':', '=', '#']) || signs.contains("..") || signs.contains("  ");
    if signs.contains('.') && !is_tied {
        return None;
    }
    let mut words = clauses(bare).pop()?;
    while let Some(link) = words.pop_if(|word| LINKS.contains(&&word[..])) {
        is_tied |= link != "at";
    }
    let end = words.len()
        - usize::from(
            words
                .last()
                .is_some_and(|word| word == "left" || word == "remaining"),
        );
    let length = words[..end]
        .iter()
        .rev()
        .take(2)
        .take_while(|word| is_content(word))
        .count();
    let mut start = end - length;
    if length == 0 {
        return None;
    }
    // With nothing to tie them, the word before a value is often a verb.
    let is_verb = |word: &String| word.ends_with("ed") && word != "speed" || word.ends_with("ing");
    let follows_subject =
        start > 0 && ["you", "i", "we", "he", "it", "they", "to"].contains(&&words[start - 1][..]);
    if !is_tied
        && (follows_subject
            || words[start..end].iter().any(is_verb)
            || (start > 0 || length > 1) && is_plural(&words[end - 1]))
    {
        return None;
    }
    // `THE DISTANCE TO THE TARGET IS`
    let article = usize::from(start > 0 && ARTICLES.contains(&&words[start - 1][..]));
    if let [.., head, link] = &words[..start - article]
        && length == 1
        && (link == "of" || link == "to" && is_tied)
        && is_content(head)
    {
        words.drain(start - article..start);
        start -= article + 2;
    } else if signs.contains('#') && words[end - 1] != "number" {
        return Some((
            Phrase::of(
                &words[start..],
                &[&words[start..], &["number".into()]].concat(),
            )?,
            true,
        ));
    }
    let owner = usize::from(start > 0 && ["my", "your"].contains(&&words[start - 1][..]));
    Some((
        Phrase::of(&words[start..], &words[start - owner..])?,
        is_tied,
    ))
}

fn question(prompt: &str) -> Words {
    let mut clauses = clauses(prompt);
    clauses.retain(|clause| {
        clause
            .iter()
            .any(|word| word.len() > 1 && word.starts_with(char::is_alphabetic))
    });
    let asks = |clause: &Words| ["how", "what", "what's", "which"].contains(&&clause[0][..]);
    match clauses.iter().position(asks) {
        Some(at) => clauses.swap_remove(at),
        None => clauses.pop().unwrap_or_default(),
    }
}

/// What a question asks for.
pub fn asked(prompt: &str) -> Option<Phrase> {
    let all = words(prompt);
    let words = question(prompt);
    let first = words.first()?.as_str();
    let purpose = words
        .windows(2)
        .skip(1)
        .find(|pair| pair[0] == "to" && pair[1].len() > 2 && !ARTICLES.contains(&&pair[1][..]));
    let is_menu = [["(1)", "(2)"], ["1=", "2="]]
        .iter()
        .any(|marks| marks.iter().all(|mark| prompt.contains(mark)));
    let has = |wanted: &str| all.iter().any(|word| word == wanted);
    match (first, words.get(1).map(String::as_str)) {
        ("how", Some(measure @ ("many" | "much"))) => {
            let mut name = words[2..2 + phrase_length(&words[2..])].to_vec();
            if name.is_empty() {
                name.push(
                    if measure == "many" {
                        "number"
                    } else {
                        "amount"
                    }
                    .into(),
                );
            }
            name.extend(purpose.into_iter().flatten().cloned());
            Phrase::of(&name, &[])
        }
        _ if YES_OR_NO.contains(&first) || has("yes") || (has("y") && has("n")) => {
            Some(Phrase::new("answer"))
        }
        _ if (is_menu || words.len() == 3 && words[1] == "or") && !first.starts_with("wh") => {
            Some(Phrase::new("choice"))
        }
        ("how", _) => None,
        ("where", _) if words.len() <= 2 => Some(Phrase::new("destination")),
        ("what" | "what's" | "which" | "enter" | "input" | "choose" | "your" | "please", _) => {
            first_phrase(&words)
        }
        _ if has("which") => first_phrase(&words[words.iter().position(|word| word == "which")?..]),
        _ if has("again") => None,
        _ if words.len() <= 4 && phrase_length(&words) > 0 => first_phrase(&words),
        _ => None,
    }
}

/// What a question asks for, if it lists so many things.
pub fn listed(prompt: &str, count: usize) -> Option<Vec<Phrase>> {
    let bracketed = prompt.split_once('(').map(|parts| parts.1);
    [bracketed, prompt.split('(').next()]
        .into_iter()
        .flatten()
        .find_map(|text| {
            let text = text.to_lowercase().replace(" and ", ",");
            let things = text.split(',').map(|part| first_phrase(&words(part)));
            things
                .collect::<Option<Vec<_>>>()
                .filter(|things| things.len() == count)
        })
}

/// What a legend such as `A IS THE LIMIT` says after the variable.
pub fn described(text: &str) -> Option<Phrase> {
    first_phrase(&clauses(text).swap_remove(0))
}

/// What a remark says that the one store below it works out, as in `COMPUTE THE SCORE`.
pub fn computed(remark: &str) -> Option<Phrase> {
    let words = clauses(remark)
        .into_iter()
        .rfind(|clause| !clause.is_empty())?;
    let is_lead = |word: &String| {
        word.parse::<u32>().is_ok()
            || [
                "compute",
                "calculate",
                "determine",
                "pick",
                "choose",
                "some",
                "many",
            ]
            .contains(&&word[..])
    };
    let mut rest = words[1 + words.iter().position(is_lead)?..].to_vec();
    rest.retain(|word| !ARTICLES.contains(&&word[..]));
    let whole = Some(&rest[..]).filter(|rest| rest.len() <= LONGEST_TITLE && is_name(rest));
    let short = &rest[..phrase_length(&rest)];
    match short.len() {
        0 => None,
        // `HOW MANY PEOPLE HAD FULL TUMMIES`
        1 => Phrase::of(whole?, &[]),
        _ => Phrase::of(short, &[]),
    }
}

/// The words that a remark puts directly before a variable, as in `FROM ROOM R`.
pub fn apposed(remark: &str) -> Vec<(String, Phrase)> {
    let mut found = Vec::new();
    for pair in clauses(remark).iter().flat_map(|clause| clause.windows(2)) {
        if is_content(&pair[0])
            && !is_plural(&pair[0])
            && pair[1].len() <= 2
            && !PLAIN_WORDS.split(' ').any(|plain| plain == pair[1])
        {
            found.push((pair[1].to_uppercase(), Phrase::new(&joined(&pair[..1]))));
        }
    }
    found
}

/// The opening words of a message.
pub fn quotation(message: &str) -> Option<String> {
    // `HAMURABI:  ...` names a speaker.
    let message = match message.split_once(":  ") {
        Some((speaker, rest)) if words(speaker).len() == 1 && words(rest).len() > 1 => rest,
        _ => message,
    };
    let mut words = clauses(message)
        .into_iter()
        .find(|clause| !clause.is_empty())?;
    if words.len() > LONGEST_QUOTATION {
        let ends = |&at: &usize| is_content(&words[at - 1]) && !is_content(&words[at]);
        words.truncate((3..=LONGEST_QUOTATION).rfind(ends)?);
    }
    while words.pop_if(|word| ARTICLES.contains(&&word[..])).is_some() {}
    is_name(&words).then(|| joined(&words))
}

/// A message that is only the name of an event, as in `JUMP SHOT.`
pub fn headline(message: &str) -> Option<String> {
    let mut words = words(message);
    words.retain(|word| word.parse::<u32>().is_err());
    let is_brief =
        (1..=LONGEST_PHRASE).contains(&words.len()) && words.iter().all(|word| is_content(word));
    (is_brief && is_name(&words)).then(|| joined(&words))
}

/// A question that wants a yes or a no, in a few words.
pub fn question_in_brief(prompt: &str) -> Option<String> {
    let words = question(prompt);
    quotation(&words.join(" ")).filter(|_| YES_OR_NO.contains(&&words[0][..]))
}

fn has_any(text: &str, wanted: &[&str]) -> bool {
    words(text).iter().any(|word| wanted.contains(&&word[..]))
}

pub fn offers_instructions(prompt: &str) -> bool {
    has_any(prompt, &["instructions", "rules", "directions"])
}

pub fn offers_replay(prompt: &str) -> bool {
    has_any(prompt, &["again", "another"]) && has_any(prompt, &["play", "game"])
}

/// One name for two, as in `acres_to_buy_or_sell`.
pub fn both(one: &str, other: &str) -> Option<String> {
    let name = match (one.rsplit_once("_to_"), other.rsplit_once("_to_")) {
        _ if one == other => one.into(),
        (Some((thing, _)), Some((same, verb))) if thing == same => format!("{one}_or_{verb}"),
        _ => match (one.rsplit_once('_'), other.rsplit_once('_')) {
            // A pair, as in `guess_x` and `guess_y`.
            (Some((thing, last)), Some((same, _))) if thing == same && last.len() <= 2 => {
                thing.into()
            }
            _ => format!("{one}_and_{other}"),
        },
    };
    Some(name).filter(|name| words(name).len() <= LONGEST_TITLE)
}

/// Whether the words are English, and not a picture or a statement that was remarked out.
fn is_name(words: &[String]) -> bool {
    let is_word = |word: &String| {
        word.chars().all(|c| c.is_ascii_alphabetic() || c == '\'')
            && word.len() <= LONGEST_WORD
            && !is_pattern(word)
    };
    words.iter().all(is_word)
        && words.iter().filter(|word| word.len() == 1).count() < 2
        && words.iter().map(String::len).sum::<usize>() >= 4
}

/// Whether a remark is a statement that has been put out of use.
fn is_code(remark: &str) -> bool {
    let rest = ["PRINT", "INPUT"]
        .iter()
        .find_map(|word| remark.strip_prefix(word));
    rest.is_some_and(|rest| rest.trim_start().starts_with('"'))
}

/// A function's name from the remark at its head.
pub fn title(text: &str) -> Option<String> {
    // `F=1 IF ...` describes a result.
    let text = match text.split_once(" IF ") {
        Some((result, rest)) if result.contains('=') => rest,
        _ if text.split(',').next()?.contains('=') || is_code(text) => return None,
        _ => text,
    };
    // A remark that asks is about the IF below it.
    if text.ends_with('?') {
        return None;
    }
    let mut words = clauses(&text.replace("S/R", "").replace("HERE ANY TIME", ""))
        .into_iter()
        .find(|clause| clause.iter().any(|word| is_content(word)) || clause.len() > 1)?;
    let filler = [
        "subroutine",
        "routine",
        "this",
        "sub",
        "to",
        "that",
        "which",
        "for",
        "now",
        "let's",
    ];
    words.drain(
        ..words
            .iter()
            .take_while(|word| filler.contains(&&word[..]))
            .count(),
    );
    words.retain(|word| !ARTICLES.contains(&&word[..]));
    while words
        .pop_if(|word| ["subroutine", "routine", "code", "here", "begins"].contains(&&word[..]))
        .is_some()
    {}
    if words.len() > LONGEST_TITLE {
        // Cut it where a phrase ends.
        let ends = |&at: &usize| is_content(&words[at - 1]) && !is_content(&words[at]);
        words.truncate((2..=LONGEST_TITLE).find(ends)?);
    }
    is_name(&words).then(|| joined(&words))
}

/// An identifier of lower-case words, from one in any style.
pub fn snake_case(name: &str) -> String {
    let mut spaced = String::new();
    for c in name.chars() {
        if c.is_ascii_uppercase() && spaced.ends_with(|last: char| last.is_ascii_lowercase()) {
            spaced.push('_');
        }
        spaced.push(c);
    }
    let parts = spaced
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|part| !part.is_empty());
    let plain = Vec::from_iter(parts).join("_").to_ascii_lowercase();
    if plain.starts_with(|c: char| c.is_ascii_alphabetic()) {
        plain
    } else {
        format!("v{plain}")
    }
}
