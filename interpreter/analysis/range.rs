//! Interval arithmetic.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Less,
    LessOrEqual,
    Equal,
    NotEqual,
    GreaterOrEqual,
    Greater,
}

impl Relation {
    pub fn opposite(self) -> Self {
        match self {
            Self::Less => Self::GreaterOrEqual,
            Self::LessOrEqual => Self::Greater,
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::GreaterOrEqual => Self::Less,
            Self::Greater => Self::LessOrEqual,
        }
    }

    /// The relation with its two sides exchanged.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Equal | Self::NotEqual => self,
            Self::GreaterOrEqual => Self::LessOrEqual,
            Self::Greater => Self::Less,
        }
    }

    pub fn holds(self, left: f64, right: f64) -> bool {
        match self {
            Self::Less => left < right,
            Self::LessOrEqual => left <= right,
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::GreaterOrEqual => left >= right,
            Self::Greater => left > right,
        }
    }
}

/// The values that a number can have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub low: f64,
    pub high: f64,
    pub whole: bool,
}

impl Range {
    pub const EMPTY: Self = Self::of_integers(f64::INFINITY, f64::NEG_INFINITY);
    pub const ANY: Self = Self::of_reals(f64::NEG_INFINITY, f64::INFINITY);
    pub const INTEGERS: Self = Self::of_integers(f64::NEG_INFINITY, f64::INFINITY);

    pub const fn of_integers(low: f64, high: f64) -> Self {
        Self {
            low,
            high,
            whole: true,
        }
    }

    pub const fn of_reals(low: f64, high: f64) -> Self {
        Self {
            low,
            high,
            whole: false,
        }
    }

    /// A huge literal stands for infinity more often than for an integer.
    pub fn only(number: f64) -> Self {
        Self {
            whole: number.fract() == 0.0 && number.abs() < 1e15,
            ..Self::of_reals(number, number)
        }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn is_within(self, low: f64, high: f64) -> bool {
        low <= self.low && self.high <= high
    }

    /// Whether it has only integers, of at most this size.
    pub fn fits(self, size: f64) -> bool {
        self.whole && size >= 0.0 && self.is_within(-size, size)
    }

    pub fn has_zero(self) -> bool {
        self.low <= 0.0 && 0.0 <= self.high
    }

    pub fn join(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            whole: self.whole && other.whole,
        }
    }

    /// The part between two bounds.
    pub fn intersect(self, low: f64, high: f64) -> Self {
        let (low, high) = (self.low.max(low), self.high.min(high));
        let part = if self.whole {
            Self::of_integers(low.ceil(), high.floor())
        } else {
            Self::of_reals(low, high)
        };
        if part.is_empty() { Self::EMPTY } else { part }
    }

    /// The part that can have this relation to some value of `other`.
    pub fn given(self, relation: Relation, other: Self) -> Self {
        let (least, most) = (f64::NEG_INFINITY, f64::INFINITY);
        match relation {
            Relation::Less => self.intersect(least, other.high.next_down()),
            Relation::LessOrEqual => self.intersect(least, other.high),
            Relation::Equal => self.intersect(other.low, other.high),
            Relation::GreaterOrEqual => self.intersect(other.low, most),
            Relation::Greater => self.intersect(other.low.next_up(), most),
            Relation::NotEqual if other.is_within(self.low, self.low) => {
                self.intersect(self.low.next_up(), most)
            }
            Relation::NotEqual if other.is_within(self.high, self.high) => {
                self.intersect(least, self.high.next_down())
            }
            Relation::NotEqual => self,
        }
    }

    /// The results of an operation that has its extremes at the corners.
    pub fn combine(self, other: Self, operation: impl Fn(f64, f64) -> f64) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::EMPTY;
        }
        let mut result = Self {
            whole: self.whole && other.whole,
            ..Self::EMPTY
        };
        for a in [self.low, self.high] {
            for b in [other.low, other.high] {
                // An infinite bound is never reached, so the other corners cover a NaN.
                let corner = operation(a, b);
                let corner = if corner.is_nan() { 0.0 } else { corner };
                (result.low, result.high) = (result.low.min(corner), result.high.max(corner));
            }
        }
        result
    }

    pub fn map(self, rising_or_falling: impl Fn(f64) -> f64) -> Self {
        self.combine(self, |a, _| rising_or_falling(a))
    }

    /// The results of a function that gives integers.
    pub fn rounded(self, round: impl Fn(f64) -> f64) -> Self {
        Self {
            whole: true,
            ..self.map(round)
        }
    }

    pub fn fractional(self) -> Self {
        Self {
            whole: self.is_empty(),
            ..self
        }
    }

    pub fn abs(self) -> Self {
        let sizes = self.map(f64::abs);
        if self.has_zero() {
            Self { low: 0.0, ..sizes }
        } else {
            sizes
        }
    }

    /// Moves each bound that has passed `old` out to a round one, so that a loop's growth ends.
    pub fn widened(self, old: Self, large: f64) -> Self {
        let beyond = |bound: f64| {
            [-1.0, 0.0, 1.0, large]
                .into_iter()
                .find(|&step| step >= bound)
        };
        let mut wide = self;
        if self.low < old.low {
            wide.low = -beyond(-self.low).unwrap_or(f64::INFINITY);
        }
        if self.high > old.high {
            wide.high = beyond(self.high).unwrap_or(f64::INFINITY);
        }
        wide
    }
}
