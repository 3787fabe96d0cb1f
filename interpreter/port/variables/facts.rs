//! What is known of the numbers at one place in the program.

use analysis::range::Range;
use language::dialects::rules::Rounding;

use crate::code::{self, Count, Op, Program, Routine};
use crate::job::Job;
use crate::value::{Effect, Operator, Relation, Type, Value, Var};

/// The most variables of which more is known here than everywhere.
const MOST_KNOWN: usize = 24;

/// A double holds every integer up to this.
pub const EXACT_INTEGERS: f64 = (1u64 << 53) as f64 - 1.0;

/// Narrower ranges for a few variables.
pub type Known = Vec<(Var, Range)>;

pub struct Facts<'a> {
    pub job: Job<'a>,
    pub program: &'a Program,
    /// All that each variable can ever hold.
    pub ranges: Vec<Range>,
    pub known: Known,

    /// RND can be asked for its last number again.
    pub repeats_numbers: bool,
    /// For each routine, whether a call can change anything, and whether it can also fail.
    acts: Vec<bool>,
    fails: Vec<bool>,
    data: Range,
    /// No type depends on these facts, so a float can be known to be whole.
    is_before_types: bool,
}

/// What holds after either of two paths.
pub fn either(one: &Known, other: &Known) -> Known {
    let joined = |&(variable, range): &(Var, Range)| {
        let same = other.iter().find(|known| known.0 == variable)?;
        Some((variable, range.join(same.1)))
    };
    one.iter().filter_map(joined).collect()
}

impl<'a> Facts<'a> {
    pub fn new(job: Job<'a>, program: &'a Program) -> Self {
        let acts = |routine: &Routine| {
            let elements = code::ops(&routine.body)
                .flat_map(Op::places)
                .filter_map(Value::variable);
            let mut stored = code::ops(&routine.body)
                .flat_map(Op::stored)
                .chain(elements);
            code::ops(&routine.body).any(Op::is_print)
                || stored.any(|v| !program.is_local(v) || program.is_array(v))
                || code::values(&routine.body).any(|value| value.effect() == Effect::Acts)
        };
        let fails = |routine: &Routine| {
            let mut values = code::ops(&routine.body).flat_map(Op::values);
            !values.all(Value::is_harmless)
        };
        let items = program.data.iter().flatten().flat_map(|row| &row.1);
        let number = |item: &Value| match item {
            Value::Text(text)
                if text.contains(|c: char| c.is_ascii_digit()) && !text.starts_with('"') =>
            {
                let is_numeral = text.chars().all(|c| "0123456789 +-.EeDd&".contains(c));
                match text.trim().parse() {
                    Ok(number) => Range::only(number),
                    Err(_) if is_numeral => Range::ANY,
                    Err(_) => Range::EMPTY,
                }
            }
            _ => Range::only(item.constant().unwrap_or(0.0)),
        };
        Self {
            job,
            program,
            ranges: vec![Range::EMPTY; program.variables.len()],
            known: Known::new(),
            repeats_numbers: job.rules.running.rnd_zero_repeats && program.uses("rnd_of"),
            acts: program.reaches(acts),
            fails: program.reaches(fails),
            data: items.map(number).fold(Range::EMPTY, Range::join),
            is_before_types: false,
        }
    }

    /// With nothing known of any variable.
    pub fn before_types(job: Job<'a>, program: &'a Program) -> Self {
        Self {
            ranges: vec![Range::ANY; program.variables.len()],
            is_before_types: true,
            ..Self::new(job, program)
        }
    }

    /// The largest integer that a number of this type can become. Negative if it may not.
    pub fn largest_integer(&self, ty: Type) -> f64 {
        match ty {
            _ if self.job.idiomatic => f64::INFINITY,
            Type::Int => f64::INFINITY,
            // An integer prints as a plain number does, and so cannot stand for a wider one.
            _ if ty != self.job.real => -1.0,
            Type::Single => 2f64.powi(24) - 1.0,
            _ => EXACT_INTEGERS,
        }
    }

    /// A number that only moves by the first of these is taken to stay within the second.
    pub fn counting(&self) -> (f64, f64) {
        if self.job.real == Type::Single {
            (1.0, 2f64.powi(24) - 1.0)
        } else {
            (1e4, 2f64.powi(36))
        }
    }

    pub fn forget(&mut self, is_stale: impl Fn(Var) -> bool) {
        self.known.retain(|known| !is_stale(known.0));
    }

    pub fn learn(&mut self, variable: Var, range: Range) {
        self.forget(|other| other == variable);
        if self.known.len() >= MOST_KNOWN {
            self.known.remove(0);
        }
        self.known.push((variable, range));
    }

    /// Learns what follows if a test comes out this way.
    pub fn assume(&mut self, test: &Value, holds: bool) {
        match test {
            _ if test.calls() => {}
            Value::Not(inner) => self.assume(inner, !holds),
            Value::Logic(logic, left, right) if logic.and == holds => {
                self.assume(left, holds);
                self.assume(right, holds);
            }
            Value::Compare(..) if !holds => self.assume(&test.negated(), true),
            Value::Compare(relation, left, right) if self.program.type_of(left).is_number() => {
                self.compare(left, *relation, right);
                self.compare(right, relation.mirrored(), left);
            }
            _ => {}
        }
    }

    fn compare(&mut self, side: &Value, relation: Relation, other: &Value) {
        if let Value::Variable(variable) = *side {
            let range = self.range(side).given(relation, self.range(other));
            self.learn(variable, range);
        }
    }

    pub fn range(&self, value: &Value) -> Range {
        let ty = self.program.type_of(value);
        let range = match value {
            Value::Number(number, _) => Range::only(*number),
            Value::Variable(variable) | Value::Element(variable, _) => {
                let always = self.ranges[*variable];
                match self.known.iter().find(|known| known.0 == *variable) {
                    Some((_, here)) if self.is_before_types => *here,
                    // A float is still a float, even where it is known to be whole.
                    Some((_, here)) => always.intersect(here.low, here.high),
                    None => always,
                }
            }
            Value::Call(routine, _) => match self.program.routines[*routine].results[..] {
                [only] => self.ranges[only],
                _ => Range::ANY,
            },
            Value::Convert(_, inner) => self.range(inner),
            Value::Negate(inner) => self.range(inner).map(|bound| -bound),
            Value::Arithmetic(operator, left, right) => {
                self.arithmetic(*operator, self.range(left), self.range(right))
            }
            Value::Helper(helper, arguments) => self.helper(helper.name, ty, arguments),
            _ => Range::ANY,
        };
        match ty {
            // The largest single stands for an overflow in some dialects.
            Type::Single => {
                range.map(|bound| f64::from(bound as f32).clamp(f32::MIN.into(), f32::MAX.into()))
            }
            _ => range,
        }
    }

    fn arithmetic(&self, operator: Operator, a: Range, b: Range) -> Range {
        let sum = match operator {
            Operator::Add => a.combine(b, |a, b| a + b),
            Operator::Subtract => a.combine(b, |a, b| a - b),
            Operator::Multiply => {
                let size = self.usual_size(a) * self.usual_size(b);
                return self.product(a.combine(b, |a, b| a * b), size);
            }
            Operator::Divide if a.is_empty() || b.is_empty() => return Range::EMPTY,
            Operator::Divide if !b.has_zero() => {
                let mut quotient = a.combine(b, |a, b| a / b);
                quotient.whole &= a.low == a.high && b.low == b.high && a.low % b.low == 0.0;
                return quotient;
            }
            Operator::Divide if a.low >= 0.0 && b.low >= 0.0 => {
                return Range::ANY.intersect(0.0, f64::INFINITY);
            }
            Operator::Divide => return Range::ANY,
            Operator::Quotient | Operator::Remainder => return Range::INTEGERS,
        };
        let (step, count) = self.counting();
        let counts = (a.fits(step) && b.fits(count)) || (a.fits(count) && b.fits(step));
        if counts && sum.low < sum.high {
            sum.map(|bound| bound.clamp(-count, count))
        } else {
            sum
        }
    }

    /// A number with no known bound, such as a reply or a sum, is taken to be of an ordinary size.
    fn usual_size(&self, range: Range) -> f64 {
        let size = range.abs().high.max(0.0);
        let is_unknown = range.low < range.high && size >= self.counting().1;
        if is_unknown { 1e7 } else { size }
    }

    /// In a draft, a product that can pass a double's digits is a float, as it is in the listing.
    fn product(&self, range: Range, usual_size: f64) -> Range {
        let is_large = self.job.idiomatic && usual_size > EXACT_INTEGERS;
        if is_large { range.fractional() } else { range }
    }

    pub fn can_overflow(&self, operator: Operator, left: &Value, right: &Value) -> bool {
        let (a, b) = (self.range(left).abs(), self.range(right).abs());
        let is_single = self.job.real == Type::Single;
        let largest = if is_single { 1e38 } else { 1e308 };
        match operator {
            Operator::Multiply => a.high.min(b.high) > 1.0 && a.high * b.high > largest,
            Operator::Divide => b.low < 1.0 && a.high / b.low > largest,
            // Less than this is lost in rounding, when it is added to the largest float.
            _ => a.high.min(b.high) > 1e20,
        }
    }

    fn helper(&self, name: &str, ty: Type, arguments: &[Value]) -> Range {
        let rules = self.job.rules;
        let of = |at: usize| self.range(&arguments[at]);
        let to_even = || of(0).rounded(f64::round_ties_even);
        let below_one = if ty == Type::Single {
            1f32.next_down().into()
        } else if self.job.idiomatic {
            // It rolls integers directly, so rounding never takes a roll past its last face.
            1.0 - 2f64.powi(-40)
        } else {
            1f64.next_down()
        };
        match name {
            "abs" => of(0).abs(),
            "min" => of(0).combine(of(1), f64::min),
            "max" => of(0).combine(of(1), f64::max),
            "floor" => of(0).rounded(f64::floor),
            "fix" => of(0).rounded(f64::trunc),
            "nearest" => of(0).rounded(f64::round),
            "whole" if !rules.running.rounds_indexes => of(0).rounded(f64::floor),
            "whole" if rules.running.to_integer == Rounding::Even => to_even(),
            "whole" => of(0).rounded(|bound| (bound + 0.5).floor()),
            "long" => to_even().intersect(i32::MIN.into(), i32::MAX.into()),
            "integer" => {
                let either = of(0).rounded(f64::floor).join(of(0).rounded(f64::ceil));
                either.intersect(-32768.0, 32767.0)
            }
            "on" => of(0),
            "sgn" => Range::of_integers(-1.0, 1.0),
            "truth" => Range::only(0.0).join(Range::only(rules.resolving.truth)),
            "rnd_of" if rules.running.rnd_rolls_dice => Range {
                whole: of(0).low >= 1.0,
                ..Range::ANY.intersect(0.0, 32767.0)
            },
            "rnd" | "rnd_of" => Range::of_reals(0.0, below_one),
            "sin" | "cos" => Range::of_reals(-1.0, 1.0),
            "sqr" => of(0).map(|bound| bound.max(0.0).sqrt()).fractional(),
            "len" => Range::of_integers(0.0, rules.running.longest_string as f64),
            "read_number" => self.data,
            "ask_int" | "ask_int_or" | "ask_ints" => Range::INTEGERS,
            "divide" => self.arithmetic(Operator::Divide, of(0), of(1)),
            "quotient" if !of(1).has_zero() || of(1).whole => {
                let size = if of(1).whole { of(0) } else { Range::ANY }.abs().high;
                let is_positive = of(0).low >= 0.0 && of(1).low >= 0.0;
                Range::INTEGERS.intersect(if is_positive { 0.0 } else { -size }, size)
            }
            // The first has the sign of its divisor, and the second that of its dividend.
            "modulo" | "remainder" => Range {
                whole: of(0).whole && of(1).whole,
                ..of(usize::from(name == "modulo")).join(Range::only(0.0))
            },
            "power" if of(1).whole && of(1).low >= 0.0 => {
                let size = of(0).abs().high.max(1.0).powf(of(1).high.max(0.0));
                let is_positive = of(0).low >= 0.0 || arguments[1].constant() == Some(2.0);
                let all = Range {
                    low: if is_positive { 0.0 } else { -size },
                    high: size,
                    whole: of(0).whole,
                };
                self.product(all, self.usual_size(of(0)).max(1.0).powf(of(1).high))
            }
            _ if name.starts_with("bit_") => {
                let size = 2f64.powi(rules.running.logic_bits.unwrap_or(32) as i32 - 1);
                Range::of_integers(-size, size - 1.0)
            }
            // Lengths, positions and codes.
            _ if ty == Type::Int => Range::of_integers(-1.0, self.counting().1 / 8.0),
            _ => Range::ANY,
        }
    }

    /// What a loop's counter holds on its passes.
    pub fn counter(&self, count: &Count) -> Range {
        let [from, to, step] = count.parts().map(|part| self.range(part));
        if from.is_empty() || to.is_empty() || step.is_empty() {
            return Range::EMPTY;
        }
        let (low, high) = (from.low.min(to.low), from.high.max(to.high));
        let mut range = Range {
            low: if step.low > 0.0 { from.low } else { low },
            high: if step.high < 0.0 { from.high } else { high },
            // Without this, a count of integers cannot be written as a plain range.
            whole: from.whole
                && step.whole
                && (step.low > 0.0 || count.step.constant().is_some_and(|step| step < 0.0))
                && (self.job.rules.resolving.for_tests_first || !count.from.acts()),
        };
        let (small, large) = self.counting();
        if step.fits(small) && from.fits(large) {
            range = range.intersect(-large, large);
        }
        range.intersect(f64::NEG_INFINITY, f64::INFINITY)
    }

    /// Whether RND with this argument only gives the next number.
    pub fn is_plain_draw(&self, argument: &Value) -> bool {
        self.range(argument).low > 0.0
            && argument.is_harmless()
            && !self.job.rules.running.rnd_rolls_dice
    }

    /// Whether evaluating `value` can change anything, or depends on what has been printed.
    pub fn acts(&self, value: &Value) -> bool {
        value.contains(|part| match part {
            Value::Call(routine, _) => self.acts[*routine],
            _ => part.effect() == Effect::Acts,
        })
    }

    /// Whether evaluating `value` can stop the program, when `earlier` values have not.
    pub fn can_fail_after(&self, value: &Value, earlier: &[Value]) -> bool {
        let is_new = |part: &Value| !earlier.iter().flat_map(Value::all).any(|done| done == part);
        !self.job.idiomatic && value.contains(|part| self.can_fail(part) && is_new(part))
    }

    fn can_fail(&self, value: &Value) -> bool {
        match value {
            Value::Element(array, subscripts) => {
                !self.program.is_field(*array) && !self.is_in_bounds(*array, subscripts)
            }
            Value::Call(routine, _) => self.fails[*routine],
            Value::Helper(helper, arguments) => match helper.name {
                "divide" | "modulo" | "quotient" | "remainder" => {
                    self.range(&arguments[1]).has_zero()
                }
                "left" | "right" | "mid" | "mid_to_end" | "character" => {
                    let mut counts = arguments
                        .iter()
                        .filter(|it| self.program.type_of(it) == Type::Int);
                    counts.any(|count| !self.range(count).is_within(1.0, 255.0))
                }
                _ => helper.effect == Effect::Fails,
            },
            _ => false,
        }
    }

    fn is_in_bounds(&self, array: Var, subscripts: &[Value]) -> bool {
        let lowest = self.job.rules.resolving.lowest_subscript as f64;
        let about = self.program.array(array).filter(|about| about.rank > 0);
        let bounds = about.and_then(|about| about.bounds.as_ref());
        bounds.is_some_and(|bounds| {
            let mut pairs = subscripts.iter().zip(bounds);
            pairs.all(|(subscript, &bound)| self.range(subscript).is_within(lowest, bound))
        })
    }
}
