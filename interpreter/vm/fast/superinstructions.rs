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
    load store check check_and_store add subtract subtract_from multiply divide divide_into negate not
    square power modulo min max and or xor compare floor whole abs sqrt sign function random
    truncate round short nearest long single read rewind
    get get_at get2 get2_at set set_at set2 get_local get2_local set_local set2_local

    length first_code digits find order join assign assign_plain append read_text swap_texts
    save_text restore_text swap_scratch

    // Those that jump.
    if_less if_at_most if_equal if_unequal if_at_least if_greater
    if_same if_same_plain if_ordered if_ordered_plain
    jump gosub test_and_open next next_paired

    give_up on go_back open require enter save restore bind unbind save_loop restore_loop leave
    fetch put find_element refer_to_element refer_to_global refer_to_saved refer_again drop_references;

    loops:
    next, next_paired, set_at next, set_at next_paired, load set2 load next,
    load set2 load next_paired,;

    superinstructions:
    abs if_greater,
    add add check_and_store,
    add add check_and_store go_back,
    add check,
    add check if_greater,
    add check set,
    add check set load next,
    add check_and_store,
    add check_and_store leave,
    add check_and_store load,
    add check_and_store load next,
    add check_and_store require load divide,
    add floor divide store,
    add short,
    add short store,
    add short store jump,
    add short store load,
    add single check_and_store subtract single,
    add store,
    add store get add,
    add store load,
    add store load add store jump,
    append jump,
    append load next,
    assign give_up,
    assign if_same_plain,
    assign if_same_plain if_same_plain,
    assign_plain assign_plain assign_plain,
    assign_plain give_up,
    assign_plain load next,
    check divide_into,
    check divide_into check_and_store,
    check function,
    check if_at_least,
    check if_at_most,
    check if_unequal,
    check set2 load next,
    check_and_store get if_less load if_at_most give_up,
    check_and_store give_up,
    check_and_store jump,
    check_and_store load divide floor,
    divide floor multiply subtract_from check_and_store,
    divide floor multiply subtract_from check_and_store go_back,
    divide floor store,
    divide truncate,
    divide_into floor store,
    enter save save jump,
    enter save save save,
    enter save save save jump,
    fetch add,
    find store,
    first_code add store,
    first_code single check_and_store first_code single check,
    first_code store,
    floor if_unequal load if_less,
    floor multiply subtract_from check_and_store,
    floor store,
    function store load function multiply,
    get add check_and_store,
    get add check_and_store get add check_and_store,
    get add set,
    get add set load next,
    get get_at,
    get get_at store,
    get if_at_least,
    get if_at_most,
    get if_equal,
    get if_greater,
    get if_less,
    get if_unequal,
    get multiply add check_and_store,
    get multiply store,
    get multiply store get multiply,
    get set,
    get set load set_at next,
    get store,
    get store assign give_up,
    get store get,
    get store get if_at_least,
    get store get if_at_most,
    get store get if_unequal,
    get store get set load set_at,
    get store get store,
    get store get store get,
    get store give_up,
    get store load add store,
    get store load next,
    get store load subtract,
    get subtract_from,
    get whole store get whole get2_at,
    get2 add,
    get2 add check_and_store,
    get2 add store get2 add,
    get2 if_at_least,
    get2 if_unequal,
    get2 if_unequal load add store,
    get2 set2,
    get2 store,
    get2 store get2,
    get2 store get2 add store,
    get2_at store,
    get_at add set,
    get_at if_equal,
    if_at_most add store,
    if_equal give_up,
    if_equal if_equal,
    if_equal load next,
    if_equal load next_paired,
    if_greater give_up,
    if_less if_greater,
    if_ordered_plain assign_plain,
    if_ordered_plain assign_plain swap_texts load,
    if_same load next,
    if_same_plain give_up,
    if_same_plain if_same_plain,
    if_same_plain if_same_plain if_same_plain,
    if_same_plain if_same_plain if_same_plain if_same_plain,
    if_same_plain if_same_plain if_same_plain if_same_plain if_same_plain,
    if_same_plain if_same_plain if_same_plain jump,
    if_same_plain jump,
    if_same_plain load next,
    if_unequal load if_greater if_less load,
    join assign_plain,
    join join,
    length if_at_least,
    length if_unequal,
    length store assign,
    length store assign join join join join join,
    load abs,
    load add,
    load add check_and_store,
    load add check_and_store give_up,
    load add check_and_store load if_greater,
    load add check_and_store load next,
    load add multiply floor store,
    load add short store jump,
    load add short store load add short store,
    load add store,
    load add store give_up,
    load add store if_at_most,
    load add store if_greater,
    load add store if_less,
    load add store jump,
    load add store load add store,
    load add store load next,
    load add store load store,
    load add store load store load store,
    load add store set_at set_at,
    load compare store load,
    load divide,
    load divide floor,
    load divide floor multiply subtract_from check_and_store,
    load divide floor store,
    load divide_into,
    load floor,
    load function,
    load if_at_least,
    load if_at_most,
    load if_equal,
    load if_equal give_up,
    load if_equal if_equal,
    load if_equal if_unequal,
    load if_equal jump,
    load if_equal load if_greater,
    load if_greater,
    load if_less,
    load if_less if_greater,
    load if_less if_greater load if_less if_greater get2,
    load if_unequal,
    load modulo,
    load multiply,
    load multiply add,
    load multiply add add check_and_store,
    load multiply add check_and_store,
    load multiply add check_and_store load multiply add check_and_store,
    load multiply add floor divide store give_up,
    load multiply check if_greater,
    load multiply check_and_store,
    load multiply check_and_store divide floor multiply subtract_from check_and_store,
    load multiply check_and_store load multiply check_and_store,
    load multiply multiply,
    load multiply store,
    load multiply store jump,
    load multiply store load multiply add sqrt check_and_store,
    load multiply store load multiply floor if_unequal,
    load multiply subtract_from check_and_store,
    load negate store,
    load next,
    load next give_up,
    load next load next,
    load next_paired,
    load next_paired load next_paired,
    load on,
    load random store,
    load random store load next,
    load random store multiply add floor store,
    load random store multiply floor,
    load random store multiply floor add store,
    load random store multiply floor store,
    load set2,
    load set2 load if_at_least,
    load set2 load next,
    load set_at,
    load set_at set_at,
    load single check_and_store give_up,
    load store,
    load store get store,
    load store get2,
    load store give_up,
    load store jump,
    load store leave,
    load store length store open,
    load store load add store,
    load store load if_at_most,
    load store load if_less,
    load store load next,
    load store load sqrt check_and_store,
    load store load store,
    load store load store enter,
    load store load store load store,
    load store load store load store open,
    load store load store open,
    load store open,
    load store open if_same,
    load subtract,
    load subtract abs check if_unequal,
    load subtract add check_and_store,
    load subtract check sign,
    load subtract check_and_store,
    load subtract check_and_store jump,
    load subtract_from,
    load test_and_open,
    load whole get_at if_equal give_up,
    load whole on,
    load whole store,
    load whole store load,
    load whole store load whole get2_at,
    modulo store modulo,
    multiply add,
    multiply add check_and_store,
    multiply add check_and_store give_up,
    multiply add check_and_store load next,
    multiply check,
    multiply check if_equal,
    multiply check if_unequal,
    multiply check set get,
    multiply check_and_store,
    multiply check_and_store give_up,
    multiply divide,
    multiply divide check function multiply add,
    multiply floor,
    multiply floor add store,
    multiply floor multiply subtract_from check_and_store,
    multiply floor multiply subtract_from check_and_store divide floor store,
    multiply floor multiply subtract_from check_and_store multiply,
    multiply single add single,
    multiply subtract_from,
    multiply subtract_from check set load next,
    multiply subtract_from check_and_store,
    put fetch,
    read store,
    require load add,
    require load divide floor multiply subtract_from,
    restore restore restore restore,
    restore restore restore store,
    restore restore store,
    restore store,
    save jump,
    save save save save save,
    set load next,
    set load whole get_at divide floor if_greater,
    set2 load next,
    set_at next,
    short store,
    short store jump,
    single check function single,
    single check_and_store,
    single multiply single,
    square add sqrt,
    store fetch,
    store get2 add check_and_store,
    store get2 store get2 if_equal,
    store give_up,
    store gosub,
    store if_equal if_equal,
    store load,
    store load add,
    store load add if_greater,
    store load multiply check function multiply add check_and_store,
    store load multiply subtract_from store load multiply,
    store load negate,
    store load power,
    store load set,
    store load store load store enter jump,
    store load subtract,
    subtract abs check_and_store,
    subtract check_and_store if_greater,
    subtract_from check if_equal,
    subtract_from check_and_store,
    subtract_from check_and_store load multiply store load multiply add,
    whole get_at,
    whole get_at set load,
    whole get_at store load,
    whole store,
    whole store if_same,
}
