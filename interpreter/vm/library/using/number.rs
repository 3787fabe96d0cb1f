//! Lays a number out in a field such as `$$#,###.##`.

/// The figures of a number's size, rounded in decimal as the originals did: 2.675 gives 2.68.
#[derive(Clone, Debug)]
pub struct Decimal {
    is_negative: bool,
    /// ASCII digits, with no zero at either end. Zero has none.
    digits: Vec<u8>,
    /// How many of the digits stand before the point. It may be negative, or more than there are.
    point: i32,
    /// `E`, or `D` for Microsoft's doubles.
    letter: char,
}

impl Decimal {
    pub fn new(value: f64, precision: usize, letter: char) -> Self {
        let scientific = format!("{:.20e}", value.abs());
        let (mantissa, power) = scientific.split_once('e').unwrap_or_default();
        let exact = Self {
            is_negative: value < 0.0,
            digits: mantissa.bytes().filter(u8::is_ascii_digit).collect(),
            point: power.parse().unwrap_or(0) + 1,
            letter,
        };
        exact.rounded(precision as i32)
    }

    /// Keeps the first `count` digits. A tie goes away from zero.
    fn rounded(mut self, count: i32) -> Self {
        let goes_up = self.digit(count) >= '5';
        self.digits.truncate(count.max(0) as usize);
        let dropped = if goes_up { b'9' } else { b'0' };
        while self.digits.pop_if(|last| *last == dropped).is_some() {}
        match self.digits.last_mut() {
            Some(last) if goes_up => *last += 1,
            Some(_) => {}
            None if goes_up => (self.digits, self.point) = (vec![b'1'], self.point + 1),
            None => self.point = 0,
        }
        self
    }

    fn digit(&self, at: i32) -> char {
        let digit = usize::try_from(at).ok().and_then(|at| self.digits.get(at));
        digit.map_or('0', |&digit| digit.into())
    }

    fn figures(&self, positions: std::ops::Range<i32>) -> String {
        positions.map(|at| self.digit(at)).collect()
    }

    /// As PRINT writes a large number, with an exponent past `most` whole digits.
    fn unformatted(&self, most: i32) -> String {
        let sign = if self.is_negative { '-' } else { ' ' };
        let (point, exponent) = if self.point > most {
            (1, format!("{}{:+03}", self.letter, self.point - 1))
        } else {
            (self.point, String::new())
        };
        let whole = self.figures(0..point);
        let fraction = self.figures(point..self.digits.len() as i32);
        let dot = if fraction.is_empty() { "" } else { "." };
        format!("{sign}{whole}{dot}{fraction}{exponent}")
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sign {
    /// A minus takes one of the columns for digits.
    #[default]
    LeadingMinus,
    Leading,
    TrailingMinus,
    Trailing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exponent {
    /// ` 1.23E+03`: the first column is for the sign, even where none is printed.
    AfterSignColumn,
    /// `12.35E+02`
    Signed,
    /// `12.35E 02`
    SpaceForPlus,
}

#[derive(Clone, Debug, Default)]
pub struct Picture {
    /// The columns before the point, which a leading sign and `$` share with the digits.
    pub whole: usize,
    /// The digits after the point, if there is one.
    pub fraction: Option<usize>,
    pub exponent: Option<Exponent>,
    pub sign: Sign,
    pub commas: bool,
    pub dollar: bool,
    pub stars: bool,
    /// A number that is too wide follows its `%` as PRINT would write it, not in this layout.
    pub overflows_as_print: bool,
}

/// Microsoft gives up the layout for a number with more whole digits than this.
const MOST_WHOLE_DIGITS: i32 = 16;
const PRINT_DIGITS: i32 = 6;

impl Picture {
    /// A number too wide for its picture is shown whole after a `%`, so no digit is lost.
    pub fn show(&self, value: &Decimal) -> String {
        let (before, after) = match (self.sign, value.is_negative) {
            (Sign::LeadingMinus | Sign::Leading, true) => ("-", ""),
            (Sign::TrailingMinus | Sign::Trailing, true) => ("", "-"),
            (Sign::LeadingMinus, false) => ("", ""),
            (Sign::Leading, false) => ("+", ""),
            (Sign::TrailingMinus, false) => ("", " "),
            (Sign::Trailing, false) => ("", "+"),
        };
        let mut lead = format!("{before}{}", if self.dollar { "$" } else { "" });
        let places = self.fraction.unwrap_or(0) as i32;
        let (number, exponent) = match self.exponent {
            Some(style) => self.scaled(value, style, lead.len()),
            None => (value.clone().rounded(value.point + places), String::new()),
        };
        for at in 0..number.point {
            if self.commas && self.exponent.is_none() && at > 0 && (number.point - at) % 3 == 0 {
                lead.push(',');
            }
            lead.push(number.digit(at));
        }
        if number.point <= 0 && (lead.len() < self.whole || places == 0) {
            lead.push('0');
        }
        let fill = match self.whole.checked_sub(lead.len()) {
            Some(gap) => if self.stars { "*" } else { " " }.repeat(gap),
            None if self.overflows_as_print => {
                let printed = value.clone().rounded(PRINT_DIGITS);
                return format!("%{} ", printed.unformatted(PRINT_DIGITS));
            }
            None if number.point > MOST_WHOLE_DIGITS => {
                return format!("%{}", value.unformatted(MOST_WHOLE_DIGITS));
            }
            None => "%".into(),
        };
        let dot = if self.fraction.is_some() { "." } else { "" };
        let fraction = number.figures(number.point..number.point + places);
        format!("{fill}{lead}{dot}{fraction}{exponent}{after}")
    }

    /// The number with its point moved so that it fills the field, and the exponent to match.
    fn scaled(&self, value: &Decimal, style: Exponent, lead: usize) -> (Decimal, String) {
        let sign_leads = matches!(self.sign, Sign::LeadingMinus | Sign::Leading);
        let reserved = lead.max(usize::from(
            style == Exponent::AfterSignColumn && sign_leads,
        ));
        let places = self.fraction.unwrap_or(0);
        let fewest = usize::from(places == 0);
        let whole = self.whole.saturating_sub(reserved).max(fewest) as i32;
        let mut number = value.clone().rounded(whole + places as i32);
        let mut power = 0;
        if !number.digits.is_empty() {
            (power, number.point) = (number.point - whole, whole);
        }
        let mut exponent = format!("{}{power:+03}", value.letter);
        if style == Exponent::SpaceForPlus {
            exponent = exponent.replace('+', " ");
        }
        (number, exponent)
    }
}
