//! The primitives for numbers and their arrays. `x` is the accumulator.
//!
//! It may hold infinity or NaN, which arithmetic passes on, so one `check` serves a whole
//! expression. The translator puts that before any primitive that would hide them.

use std::hint::select_unpredictable;

use super::run::{Flow, Operands, Run, go_on};
use crate::array::Array;
use crate::real::{Real, cold_path};

/// What `function` can evaluate. `libm` gives the same digits on every platform.
pub const FUNCTIONS: [fn(f64) -> f64; 6] = [
    libm::atan,
    libm::cos,
    libm::exp,
    libm::log,
    libm::sin,
    libm::tan,
];

/// Defines primitives that give the accumulator a new value, or give up with `?`.
macro_rules! values {
    ($run:ident, $op:ident, $x:ident; $($name:ident => $value:expr,)*) => {
        #[allow(unused_variables)]
        impl<N: Real> Run<'_, N> {
            $(#[inline(always)]
            pub fn $name(&mut self, $op: &Operands<N>, $x: N) -> Flow<N> {
                let $run = self;
                go_on($value)
            })*
        }
    };
}
pub(super) use values;

values! { run, op, x;
    load => run.r(op.a),
    store => { run.set_r(op.a, x); x },
    check => x.is_in_range().then_some(x)?,
    check_and_store => { run.set_r(op.a, x.is_in_range().then_some(x)?); x },
    read => {
        let value = *run.data_numbers.get(*run.next_datum)?;
        *run.next_datum += value.is_in_range().then_some(1)?;
        value
    },
    rewind => { *run.next_datum = op.target as usize; x },

    add => x + run.r(op.a),
    subtract => x - run.r(op.a),
    subtract_from => run.r(op.a) - x,
    multiply => x * run.r(op.a),
    divide => x / run.r(op.a),
    divide_into => run.r(op.a) / x,
    negate => -x,
    not => N::from_f64((!bits(x, op)?).into()),
    square => x * x,
    power => N::from_f64(libm::pow(x.to_f64(), run.r(op.a).to_f64())),
    modulo => N::from_natural(x.natural()?.checked_rem(run.r(op.a).natural()?)?),
    min => if x < run.r(op.a) { x } else { run.r(op.a) },
    max => if x > run.r(op.a) { x } else { run.r(op.a) },
    and => N::from_f64((bits(x, op)? & bits(run.r(op.a), op)?).into()),
    or => N::from_f64((bits(x, op)? | bits(run.r(op.a), op)?).into()),
    xor => N::from_f64((bits(x, op)? ^ bits(run.r(op.a), op)?).into()),
    // `b` is the relation, as one bit each for less, equal and greater.
    compare => {
        let case = u8::from(x >= run.r(op.a)) + u8::from(x > run.r(op.a));
        select_unpredictable(op.b >> case & 1 != 0, N::from_f64(run.rules.resolving.truth), N::ZERO)
    },

    floor => if x.is_small() { x.floor() } else { x.is_in_range().then(|| x.floor())? },
    // As a subscript or a count is rounded.
    whole => if x.has_fraction() { cold_path(); (!run.rules.running.rounds_indexes).then(|| x.floor())? } else { x },
    abs => x.abs(),
    sqrt => x.sqrt(),
    sign => N::from_f64(f64::from(i8::from(x > N::ZERO) - i8::from(x < N::ZERO))),
    function => N::from_f64(FUNCTIONS.get(usize::from(op.a))?(x.to_f64())),
    // `a` says whether RND has an argument. A draw cannot be undone, so it is stored at once.
    random => N::from_f64(run.random.rnd((op.a != 0).then(|| x.to_f64()), run.rules).ok()?),
    truncate => x.abs().floor().copysign(x),
    round => match x.nearest() {
        nearest if nearest == x => x,
        nearest if (nearest - x).abs() == N::from_f64(0.5) => x + N::from_f64(0.5).copysign(x),
        nearest => nearest,
    },
    nearest => x.nearest(),
    long => is_long(x).then_some(x)?,
    short => is_short(x).then_some(x)?,
    single => N::from_f64((x.to_f64() as f32).into()),

    // `a` is the array, and `b` and `c` are its subscripts, which are whole. A name that ends in
    // `at` has the last of them in the accumulator.
    get => *in_list(op, run.r(op.b), run.global(op)?)?,
    get_at => *in_list(op, x, run.global(op)?)?,
    get2 => *in_table(op, run.r(op.b), run.r(op.c), run.global(op)?)?,
    get2_at => *in_table(op, run.r(op.b), x, run.global(op)?)?,
    set => { *in_list(op, run.r(op.b), run.global(op)?)? = x; x },
    set_at => { *in_list(op, x, run.global(op)?)? = run.r(op.b); x },
    set2 => { *in_table(op, run.r(op.b), run.r(op.c), run.global(op)?)? = x; x },

    // The same for an array that belongs to a call.
    get_local => *in_list(op, run.r(op.b), run.local(op)?)?,
    get2_local => *in_table(op, run.r(op.b), run.r(op.c), run.local(op)?)?,
    set_local => { *in_list(op, run.r(op.b), run.local(op)?)? = x; x },
    set2_local => { *in_table(op, run.r(op.b), run.r(op.c), run.local(op)?)? = x; x },
}

impl<N> Run<'_, N> {
    #[inline(always)]
    fn global(&mut self, op: &Operands<N>) -> Option<&mut Array<N>> {
        self.variables.arrays.get_mut(usize::from(op.a))
    }

    #[inline(always)]
    fn local(&mut self, op: &Operands<N>) -> Option<&mut Array<N>> {
        self.variables.arrays.get_mut(self.variables.binding(op.a)?)
    }
}

#[inline(always)]
fn in_list<'a, N: Real>(op: &Operands<N>, i: N, array: &'a mut Array<N>) -> Option<&'a mut N> {
    let index = array.in_list((i + op.biases[0]).bits())?;
    array.numbers.get_mut(index)
}

#[inline(always)]
fn in_table<'a, N: Real>(
    op: &Operands<N>,
    i: N,
    j: N,
    array: &'a mut Array<N>,
) -> Option<&'a mut N> {
    let index = array.in_table((i + op.biases[0]).bits(), (j + op.biases[1]).bits())?;
    array.numbers.get_mut(index)
}

#[inline(always)]
pub fn is_short<N: Real>(x: N) -> bool {
    x.abs() <= N::from_f64(i16::MAX.into())
}

#[inline(always)]
pub fn is_long<N: Real>(x: N) -> bool {
    x.abs() < N::from_f64(i32::MAX.into())
}

/// An operand of AND or OR, if it is whole and its size is below `target`.
#[inline(always)]
fn bits<N: Real>(x: N, op: &Operands<N>) -> Option<i32> {
    let limit = i64::from(op.target).min((N::BIAS - N::WHOLE).to_f64() as i64);
    let is_usable = (x.integer().wrapping_add(limit) as u64) < 2 * limit as u64;
    (is_usable && !x.has_fraction()).then(|| x.integer() as i32)
}
