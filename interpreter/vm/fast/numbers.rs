//! The primitives for numbers and their arrays. `x` is the accumulator.
//!
//! It may hold infinity or NaN, which arithmetic passes on, so one `check` serves a whole
//! expression. The translator puts that before any primitive that would hide them.

use std::hint::select_unpredictable;

use super::run::{Flow, Operands, Run, go_on};
use crate::array::Array;
use crate::real::Real;

/// What `function` can work out. `libm` gives the same digits on every platform.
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
            pub fn $name(&mut self, $op: &Operands, $x: N) -> Flow<N> {
                let $run = self;
                go_on($value)
            })*
        }
    };
}
pub(super) use values;

values! { run, op, x;
    load => run.r(op.a),
    store => { run.numbers[usize::from(op.a)] = x; x },
    check => x.is_in_range().then_some(x)?,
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

    floor => x.floor(),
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
    long => (x.abs() <= N::from_f64(i32::MAX.into())).then_some(x)?,
    short => is_short(x).then_some(x)?,
    single => N::from_f64((x.to_f64() as f32).into()),

    // `a` is the array. A name that ends in `at` has the last subscript in the accumulator.
    get_at => *run.list(op.a, x)?,
    set_at => { *run.list(op.a, x)? = run.r(op.b); x },
    set => { *run.list(op.a, run.r(op.b))? = x; x },
    get2 => *run.table(op.a, x, run.r(op.b))?,
    get2_at => *run.table(op.a, run.r(op.b), x)?,
    set2 => { *run.table(op.a, run.r(op.b), run.r(op.c))? = x; x },

    // The same for an array that belongs to a call.
    get_local_at => *in_list(run.arrays.bound(op.a)?, x)?,
    set_local => {
        let i = run.r(op.b);
        *in_list(run.arrays.bound(op.a)?, i)? = x;
        x
    },
    get2_local => {
        let j = run.r(op.b);
        *in_table(run.arrays.bound(op.a)?, x, j)?
    },
    set2_local => {
        let (i, j) = (run.r(op.b), run.r(op.c));
        *in_table(run.arrays.bound(op.a)?, i, j)? = x;
        x
    },
}

impl<N: Real> Run<'_, N> {
    #[inline(always)]
    fn list(&mut self, array: u16, i: N) -> Option<&mut N> {
        let array = self.arrays.globals.get_mut(usize::from(array))?;
        in_list(array, i)
    }

    #[inline(always)]
    fn table(&mut self, array: u16, i: N, j: N) -> Option<&mut N> {
        let array = self.arrays.globals.get_mut(usize::from(array))?;
        in_table(array, i, j)
    }
}

#[inline(always)]
fn in_list<N: Real>(array: &mut Array<N>, i: N) -> Option<&mut N> {
    array.list.get_mut(i.index(array.bases[0])?)
}

#[inline(always)]
fn in_table<N: Real>(array: &mut Array<N>, i: N, j: N) -> Option<&mut N> {
    let (rows, columns) = array.grid;
    let i = i.index(array.bases[0]).filter(|&i| i < rows)?;
    let j = j.index(array.bases[1]).filter(|&j| j < columns)?;
    array.table.get_mut(i * columns + j)
}

#[inline(always)]
pub fn is_short<N: Real>(x: N) -> bool {
    x.abs() <= N::from_f64(i16::MAX.into())
}

/// An operand of AND or OR, if it is whole and its size is below `target`.
#[inline(always)]
fn bits<N: Real>(x: N, op: &Operands) -> Option<i32> {
    // The sum has the integer in its low bits, in two's complement.
    let bias = N::WHOLE * N::from_f64(1.5);
    let is_usable = x.abs() < N::from_f64(op.target.into()) && (x + bias) - bias == x;
    is_usable.then(|| (x + bias).bits().wrapping_sub(bias.bits()) as i32)
}
