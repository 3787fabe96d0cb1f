//! Picks names out of a listing's prompts, labels and remarks.
//!
//! The only vocabulary is English grammar: a name is a short run of the listing's own words, with
//! no function word at either end. Where the words do not have that form, there is no name.

const DETERMINERS: &str = "a an the my your his her its our their this that these those";
const AUXILIARIES: &str = "am is are was were be been do does did have has had can could will \
    would shall should may might must";
const PREPOSITIONS: &str = "of per to in on at for from by with";
const OTHER_FUNCTION_WORDS: &str = "i you he she it we they me him us them who whose what which \
    where when why how there here some any no each every another all both either other same such \
    many much more most one about above after against around as away back before behind below \
    between down during inside instead into like near off out over since than through under until \
    up upon within without and but or so if then else because while not now again only just also \
    very too still already yes okay please sorry plus minus equals least less fewer";
/// The verbs with which a prompt asks for a value.
const REQUESTS: &str = "enter input type give choose select pick press hit";

const LONGEST_NOUN_PHRASE: usize = 4;
const LONGEST_QUOTATION: usize = 6;
const LONGEST_WORD: usize = 16;

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// Three of one letter in a row are a part of a picture.
fn is_word(word: &str) -> bool {
    let is_triple = |three: &[u8]| three[0] == three[1] && three[1] == three[2];
    word.len() <= LONGEST_WORD
        && word.chars().all(|c| c.is_ascii_alphabetic() || c == '\'')
        && !word.as_bytes().windows(3).any(is_triple)
}

fn is_content(word: &str) -> bool {
    let word = word.trim_end_matches("'s");
    let lists = [DETERMINERS, AUXILIARIES, PREPOSITIONS, OTHER_FUNCTION_WORDS];
    word.len() > 2 && is_word(word) && !word.contains('\'') && !is_in(&lists.join(" "), word)
}

fn is_plural(word: &str) -> bool {
    word.ends_with('s') && !["ss", "us", "'s"].iter().any(|end| word.ends_with(end))
        || is_in("people men women children feet", word)
}

/// The words between each pair of stops, without determiners and without what is in brackets.
fn clauses(text: &str) -> Vec<Vec<String>> {
    let text = text.to_lowercase().replace("--", ";");
    let text = text
        .replace("no. of", "number of")
        .replace("# of", "number of");
    let mut parts = text.split(['(', '[']);
    let start = parts.next().unwrap_or_default();
    let rest = parts.filter_map(|part| Some(part.split_once([')', ']'])?.1));
    let outside = String::from_iter([start].into_iter().chain(rest));
    let words = |clause: &str| {
        let words = clause.split(|c: char| !c.is_alphanumeric() && c != '\'');
        let words = words.map(|word| word.trim_matches('\'').to_owned());
        Vec::from_iter(words.filter(|word| !word.is_empty() && !is_in(DETERMINERS, word)))
    };
    let stops = ['.', ',', ';', ':', '!', '?', '*', '=', '<', '>'];
    outside.split(stops).map(words).collect()
}

fn joined(words: &[String]) -> String {
    words.join("_").replace('\'', "")
}

/// The noun phrase that the words start with, such as `cost of item`, and the words after it.
fn noun_phrase(words: &[String]) -> Option<(String, &[String])> {
    let is_link = |at: usize| {
        let next = words.get(at + 1);
        at > 0 && is_in(PREPOSITIONS, &words[at]) && next.is_some_and(|next| is_content(next))
    };
    let end = (0..words.len()).find(|&at| !is_content(&words[at]) && !is_link(at));
    let (phrase, rest) = words.split_at(end.unwrap_or(words.len()));
    let fits = (1..=LONGEST_NOUN_PHRASE).contains(&phrase.len());
    fits.then(|| (joined(phrase), rest))
}

fn only_noun_phrase(words: &[String]) -> Option<String> {
    noun_phrase(words).and_then(|(name, rest)| rest.is_empty().then_some(name))
}

/// `PRINT "YOUR SCORE IS";N`, `"SCORE:";N` or `"YOU ARE IN ROOM";N`. The flag says whether a sign
/// or a verb ties the words to the value.
pub fn label(before: &str) -> Option<(String, bool)> {
    let bare = before.trim_end_matches([' ', ':', '=', '#', '$', '-']);
    let mut is_tied = before[bare.len()..].contains([':', '=']) || bare.ends_with("..");
    // `MAG. VAR. STAR` is not a star.
    let plain = bare.trim_end_matches(['.', ' ']);
    if plain.replace("NO. OF", "").contains(". ") {
        return None;
    }
    let mut words = clauses(if is_tied { plain } else { bare }).pop()?;
    let is_link = |word: &mut String| is_in("is are was were now be will equals", word);
    while words.pop_if(is_link).is_some() {
        is_tied = true;
    }
    let name = match &words[..] {
        [.., noun, last] if last == "number" && is_content(noun) => Some(format!("{noun}_number")),
        [.., before, noun] if !is_tied && is_in("in on at for of is", before) => Some(noun.clone())
            .filter(|noun| {
                is_content(noun) && !is_plural(noun) && bare.ends_with(char::is_alphabetic)
            }),
        _ => only_noun_phrase(&words[usize::from(words.first()? == "and")..]),
    };
    Some((name?, is_tied))
}

/// `PRINT N;"PHOTON TORPEDOES"`
pub fn unit(after: &str) -> Option<String> {
    let words = clauses(after).swap_remove(0);
    let mut content = words.iter().take(2).take_while(|word| is_content(word));
    let length = 1 + content.position(|word| is_plural(word))?;
    // In `PAYS EVEN MONEY`, what looks like a plural is a verb.
    let is_object = |next: &String| {
        is_content(next) && !["ed", "ing", "left"].iter().any(|end| next.ends_with(end))
    };
    if words.get(length).is_some_and(is_object) {
        return None;
    }
    let is_rate = words.get(length).is_some_and(|next| next == "per");
    let name = only_noun_phrase(words.get(..length + 2 * usize::from(is_rate))?);
    name.filter(|_| after.trim_start().to_lowercase().starts_with(&words[0]))
}

/// The clause of a prompt that asks.
fn question(prompt: &str) -> Option<Vec<String>> {
    let mut clauses = clauses(prompt);
    clauses.retain(|clause| clause.iter().any(|word| word.len() > 2 && is_word(word)));
    let asks = |clause: &&Vec<String>| is_in("how what what's which", &clause[0]);
    // A menu, such as `SIDE: NORTH(1), SOUTH(2)`, ends with only one of its choices.
    let plain = match prompt.matches('(').count() {
        ..=1 => clauses.last(),
        _ => clauses
            .first()
            .filter(|_| prompt.contains("--") || prompt.contains(':')),
    };
    clauses.iter().rfind(asks).or(plain).cloned()
}

/// What a prompt asks for outright, as `HOW MANY ACRES` and `ENTER YOUR NAME` do.
pub fn requested(prompt: &str) -> Option<String> {
    let words = question(prompt)?;
    let words = &words[usize::from(words[0] == "please")..];
    let lead = match Vec::from_iter(words.iter().map(String::as_str))[..] {
        ["how", measure @ ("many" | "much"), ..] => {
            let plain = if measure == "many" {
                "number"
            } else {
                "amount"
            };
            let (name, rest) = noun_phrase(&words[2..]).unwrap_or((plain.into(), &words[2..]));
            let purpose = rest
                .windows(2)
                .find(|it| it[0] == "to" && is_content(&it[1]));
            return Some(purpose.map_or(name.clone(), |pair| format!("{name}_{}", joined(pair))));
        }
        ["what" | "which", "is" | "are" | "was", ..] => 2,
        [first, ..] if is_in("what what's which enter input choose select", first) => 1,
        _ => return None,
    };
    Some(noun_phrase(&words[lead..])?.0)
}

/// What a prompt asks for, outright or as a bare `WIND SPEED` does.
pub fn asked(prompt: &str) -> Option<String> {
    let (words, lower) = (question(prompt)?, prompt.to_lowercase());
    let all = Vec::from_iter(lower.split(|c: char| !c.is_alphabetic()));
    let has = |wanted: &str| all.contains(&wanted);
    if is_in(AUXILIARIES, &words[0]) || has("yes") || has("y") && has("n") {
        return Some("answer".into());
    }
    let labelled = || label(prompt.trim_end_matches(['?', ' '])).filter(|label| label.1);
    let name = requested(prompt)
        .or_else(|| only_noun_phrase(&words))
        .or_else(|| Some(labelled()?.0));
    name.filter(|name| !is_in(REQUESTS, name.split('_').next().unwrap_or_default()))
}

/// What a prompt asks for, if it lists so many things, as `ROW, COLUMN` lists two.
pub fn listed(prompt: &str, count: usize) -> Option<Vec<String>> {
    prompt.rsplit('(').find_map(|text| {
        let text = text.to_lowercase().replace(" and ", ",");
        let things = Option::<Vec<_>>::from_iter(text.split(',').map(asked));
        things.filter(|things| things.len() == count)
    })
}

/// What a legend such as `A IS THE LIMIT` says after the variable.
pub fn described(text: &str) -> Option<String> {
    let words = clauses(text).swap_remove(0);
    let start = words.iter().position(|word| is_content(word))?;
    Some(noun_phrase(&words[start..])?.0).filter(|_| !words[..start].contains(&"not".into()))
}

/// Words as an identifier, if they are a few words of English. Too many are cut where a phrase ends.
fn quoted(mut words: Vec<String>) -> Option<String> {
    if words.len() > LONGEST_QUOTATION {
        let ends = |&at: &usize| is_content(&words[at - 1]) && !is_content(&words[at]);
        words.truncate((2..=LONGEST_QUOTATION).rfind(ends)?);
        // The start of a long sentence is no summary of it.
        if words[1..].iter().any(|word| is_in(AUXILIARIES, word)) {
            return None;
        }
    }
    let is_english = words.iter().all(|word| is_word(word))
        && words.iter().any(|word| is_content(word))
        && words.iter().filter(|word| word.len() == 1).count() < 2;
    is_english.then(|| joined(&words))
}

/// The opening words of a message, after any such lead as `WARNING:` or `OH,`.
pub fn quotation(message: &str) -> Option<String> {
    let mut clauses = clauses(message);
    clauses.retain(|clause| !clause.is_empty());
    let first = clauses.iter().take(2).position(|it| it.len() > 1);
    let mut words = clauses.into_iter().nth(first.unwrap_or(0))?;
    if words[0] == "is" && message.to_lowercase().contains("this is") {
        words.insert(0, "this".into());
    } else if words[0] == "s" {
        words.remove(0);
    }
    quoted(words)
}

/// A function's name from a remark, unless that is a question or a statement put out of use.
pub fn heading(remark: &str) -> Option<String> {
    if remark.contains('"') || remark.ends_with('?') || remark.trim_matches('=').contains('=') {
        return None;
    }
    let is_filler = |word: &String| is_in("subroutine subroutines routine sub", word);
    clauses(remark).into_iter().find_map(|mut words| {
        let length = words.len();
        words.retain(|word| !is_filler(word));
        if words.len() < length && words.first().is_some_and(|word| is_in("to for", word)) {
            words.remove(0);
        }
        (!words.is_empty()).then(|| quoted(words))
    })?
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
    let parts = spaced.split(|c: char| !c.is_ascii_alphanumeric());
    let plain = Vec::from_iter(parts.filter(|part| !part.is_empty())).join("_");
    let is_identifier = plain.starts_with(|c: char| c.is_ascii_alphabetic());
    format!("{}{plain}", if is_identifier { "" } else { "v" }).to_ascii_lowercase()
}
