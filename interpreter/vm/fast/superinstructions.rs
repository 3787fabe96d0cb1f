//! The names of the primitives, and the runs of them that have a handler of their own.

use super::run::{Handler, Run, lost};
use crate::real::Real;

/// Performs each primitive in turn, and goes on to the next handler. With `$repeats`, the last of
/// them jumps to the first, so the optimiser can read the operands once for the whole loop.
macro_rules! handler {
    ($repeats:literal; $($primitive:ident)+) => {
        |run, first, mut x, mut jumps_left| loop {
            let (mut cells, count) = (first, [$(Primitive::$primitive),+].len());
            // One test here spares all the bounds checks below.
            if cells.len() <= count {
                return lost();
            }
            $(#[cfg(trace_primitives)]
            print!(" @{}", stringify!($primitive));
            // Through a pointer, which only an optimised build inlines. A debug build is made sooner.
            let perform: fn(&mut _, &_, _) -> _ = Run::$primitive;
            match perform(run, &cells[0].operands, x) {
                Some((None, value)) => (cells, x) = (&cells[1..], value),
                Some((Some(_), value))
                    if $repeats && first.len() - cells.len() == count - 1 && jumps_left > 1 =>
                {
                    (x, jumps_left) = (value, jumps_left - 1);
                    continue;
                }
                Some((Some(target), value)) => return run.jump_to(target, value, jumps_left),
                None => return run.stop_at(&cells[0].operands, jumps_left),
            })+
            return (cells[0].handler)(run, cells, x, jumps_left);
        }
    };
}

macro_rules! handlers {
    (
        primitives: $($name:ident)+;
        loops: $($($step:ident)+,)*;
        superinstructions: $($($primitive:ident)+,)*
    ) => {
        /// Each is named as the method of `Run` that performs it.
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Primitive { $($name),+ }

        /// The handler for just these primitives, if they are a row or there is only one.
        fn handler_for<N: Real>(primitives: &[Primitive]) -> Option<Handler<N>> {
            use Primitive::*;
            match primitives {
                $([$($primitive),+] => Some(handler!(false; $($primitive)+)),)*
                $([$name] => Some(handler!(false; $name)),)+
                _ => None,
            }
        }

        /// The handler for a whole loop, if it has one.
        pub fn loop_handler_for<N: Real>(body: &[Primitive]) -> Option<Handler<N>> {
            use Primitive::*;
            match body {
                $([$($step),+] => Some(handler!(true; $($step)+)),)*
                _ => None,
            }
        }
    };
}

const LONGEST_ROW: usize = 8;

/// A handler for each primitive: the one that starts the fewest dispatches from there on. That need
/// not be the longest. With the rows `a b`, `a b c` and `c d e`, `a b c d e` takes `a b` first.
pub fn handlers_for<N: Real>(primitives: &[Primitive]) -> Vec<Handler<N>> {
    /// How often a run is taken to go on past a primitive that can jump.
    const GOES_ON: f32 = 0.4;
    let mut handlers: Vec<Handler<N>> = vec![|_, _, _, _| lost(); primitives.len()];
    let mut dispatches = vec![f32::MAX; primitives.len()];
    for start in (0..primitives.len()).rev() {
        let mut chance = 1.0;
        for last in (start..primitives.len()).take(LONGEST_ROW) {
            if primitives[last].ends_run() {
                chance = 0.0;
            } else if primitives[last].jumps() {
                chance *= GOES_ON;
            }
            let cost = 1.0 + chance * dispatches.get(last + 1).unwrap_or(&0.0);
            if cost <= dispatches[start]
                && let Some(handler) = handler_for(&primitives[start..=last])
            {
                (handlers[start], dispatches[start]) = (handler, cost);
            }
        }
    }
    handlers
}

impl Primitive {
    /// Whether it never goes on to the next cell.
    pub fn ends_run(self) -> bool {
        use Primitive::*;
        matches!(self, give_up | jump | on | gosub | go_back | leave)
    }

    /// Whether it may go to its `target`.
    pub fn jumps(self) -> bool {
        (Self::if_less as u8..=Self::next_paired as u8).contains(&(self as u8))
    }
}

// tests/bench/superinstructions.py chooses the superinstructions, and writes them here.
handlers! {
    primitives:
    load store check check_and_store add subtract subtract_from multiply divide divide_into negate
    square power modulo min max and or xor compare floor whole abs sqrt sign function random
    truncate round short nearest long single read rewind
    get get_at get2 get2_at set set_at set2 get_local get2_local set_local set2_local

    length first_code digits find order assign append read_text swap_texts
    save_text restore_text swap_scratch

    // Those that jump.
    if_less if_at_most if_equal if_unequal if_at_least if_greater if_same if_ordered
    jump gosub test_and_open next next_paired

    give_up on go_back open require enter save restore bind unbind save_loop restore_loop leave
    fetch put find_element refer_to_element refer_to_global refer_to_saved refer_again drop_references;

    loops:
    next, next_paired, set_at next, set_at next_paired, load set2 load next,
    load set2 load next_paired,;

    superinstructions:
    load store,
}
