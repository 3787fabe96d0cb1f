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
pub fn handlers_for<N: Real>(primitives: &[Primitive], jumps: &[bool]) -> Vec<Handler<N>> {
    /// How often a run is taken to go on past a primitive that can jump.
    const GOES_ON: f32 = 0.4;
    let mut handlers: Vec<Handler<N>> = vec![|_, _, _, _| lost(); primitives.len()];
    let mut dispatches = vec![f32::MAX; primitives.len()];
    for start in (0..primitives.len()).rev() {
        let mut chance = 1.0;
        for last in (start..primitives.len()).take(LONGEST_ROW) {
            if primitives[last].ends_run() {
                chance = 0.0;
            } else if jumps[last] {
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
}

// tests/bench/superinstructions.py chooses the superinstructions, and writes them here.
handlers! {
    primitives:
    load store check add subtract subtract_from multiply divide divide_into negate square power
    modulo min max and or xor compare floor abs sqrt sign function random truncate round short
    nearest long single get_at set_at set get2 get2_at set2 get_local_at set_local get2_local set2_local
    read rewind

    view view_at view2_at skip keep keep_last set_aside length first_code digits find order
    store_text join_before join_after append character read_text set_text_at set_text2_at
    swap_text_at if_same if_different if_ordered save_text restore_text swap_scratch

    if_less if_at_most if_equal if_unequal if_at_least if_greater give_up jump on gosub go_back
    open test_and_open next next_paired require
    enter save restore bind unbind save_loop restore_loop leave
    fetch put find_element refer_to_element refer_to_global refer_to_saved refer_again drop_references;

    loops:
    next, next_paired, set_at next, set_at next_paired, load set2 load next,
    load set2 load next_paired,;

    superinstructions:
    add add check store go_back,
    add check,
    add check if_greater,
    add check set,
    add check set load next,
    add check store,
    add check store get2_at if_unequal,
    add check store load add store,
    add check store load multiply check,
    add check store load next,
    add check store load store load if_at_most,
    add get_at set load next,
    add round short,
    add short store load,
    add sqrt check store require load negate multiply,
    add store,
    add store load add store jump,
    add store on,
    character view append,
    character view append load view_at append give_up,
    check divide_into check store,
    check set load get_at divide floor if_greater,
    check store,
    check store give_up,
    check store load,
    check store load add sign add,
    check store load get2 subtract square add sqrt,
    check store load get_at if_less load if_at_most give_up,
    divide check function,
    divide floor multiply subtract_from check store,
    divide floor store multiply subtract_from check,
    divide truncate short store,
    enter save save jump,
    floor if_unequal load if_less,
    function check if_at_most,
    function check store load function multiply check function,
    get_at add check character give_up,
    get_at add check store load get_at,
    get_at add set,
    get_at get_at store load get_at,
    get_at if_at_least,
    get_at if_equal,
    get_at if_unequal,
    get_at multiply add check store,
    get_at multiply check store load get_at,
    get_at set load get_at,
    get_at store,
    get_at store load add get_at,
    get_at store load add get_at if_at_least,
    get_at store load get_at,
    get_at store load get_at if_at_least,
    get_at store load get_at if_unequal,
    if_at_least load add store jump,
    if_equal give_up,
    if_equal if_equal,
    if_equal load if_equal,
    if_equal load next_paired,
    if_greater give_up,
    if_less if_greater,
    if_same load next,
    if_unequal give_up,
    if_unequal load if_greater if_less load floor,
    load abs floor,
    load add,
    load add check,
    load add check if_at_least give_up,
    load add check store,
    load add check store load next,
    load add get2,
    load add get2_at add,
    load add get2_at add check store,
    load add get2_at store,
    load add get_at set load add set_at,
    load add multiply floor,
    load add store,
    load add store give_up,
    load add store if_greater,
    load add store jump,
    load add store load,
    load add store load add store,
    load character give_up,
    load compare store load,
    load divide,
    load divide floor,
    load floor,
    load floor subtract_from check if_equal,
    load get2,
    load get2 if_unequal,
    load get2 set2 load get2,
    load get2 store load get2,
    load get2 store load get2 store load get2,
    load get_at,
    load get_at add set load get_at if_at_most,
    load get_at if_at_most,
    load get_at if_equal,
    load get_at if_equal give_up,
    load get_at if_greater load get_at if_greater,
    load get_at store,
    load get_at store load add store load,
    load get_at store load get2,
    load get_at store load get_at,
    load get_at store load get_at set load set_at,
    load get_local_at,
    load if_at_least,
    load if_at_most,
    load if_equal,
    load if_equal give_up,
    load if_equal if_equal,
    load if_equal if_unequal,
    load if_equal load if_greater,
    load if_greater,
    load if_greater get_local_at store load get_local_at,
    load if_greater if_at_most,
    load if_less,
    load if_less if_equal if_less,
    load if_less if_greater,
    load if_unequal,
    load multiply,
    load multiply add,
    load multiply add check store,
    load multiply add check store multiply floor,
    load multiply add view check skip load keep,
    load multiply check store,
    load multiply check store load multiply check store,
    load multiply check store load store load,
    load multiply store load multiply floor if_unequal,
    load multiply subtract_from check,
    load multiply subtract_from check store load multiply multiply,
    load multiply subtract_from floor check store if_at_most,
    load negate store,
    load next,
    load next give_up,
    load next_paired,
    load on,
    load random store,
    load random store load next,
    load random store multiply add floor check store,
    load random store multiply floor,
    load random store multiply floor add check store,
    load random store multiply floor check store,
    load set2,
    load set2 load next,
    load set_at,
    load set_at give_up,
    load set_at set_at,
    load single check store give_up,
    load store,
    load store give_up,
    load store jump,
    load store leave,
    load store load next,
    load store load store,
    load store load store open view length if_at_least,
    load store open,
    load store open load,
    load store view length store open,
    load subtract,
    load subtract add set_at,
    load subtract check store,
    load subtract get_at,
    load subtract subtract check if_at_least,
    load test_and_open,
    load view_at,
    load view_at if_ordered,
    load view_at load,
    load view_at store_text give_up,
    load view_at store_text load add view_at load swap_text_at,
    modulo store,
    multiply add,
    multiply add check store,
    multiply add check store give_up,
    multiply add check store load next,
    multiply add check store load subtract,
    multiply add floor check store give_up,
    multiply check,
    multiply check if_equal load add store,
    multiply check store,
    multiply check store give_up,
    multiply check store load,
    multiply check store load multiply add check if_at_least,
    multiply floor,
    multiply subtract_from check store,
    next load if_equal multiply check store load subtract,
    read store,
    require load divide floor multiply subtract_from,
    require load divide floor multiply subtract_from check store,
    restore restore restore restore,
    restore restore restore store,
    restore restore store,
    save jump,
    set load next,
    set2 load next,
    set_aside load view_at if_different,
    set_aside view load skip load keep if_different,
    set_at next,
    short store,
    single add single,
    single check,
    single check function single,
    single check store,
    single multiply single,
    store enter save save save,
    store enter save save save jump,
    store give_up,
    store jump,
    store load,
    store load add check store load if_greater,
    store load add get2 add check store,
    store load get_at set load add store jump,
    store load power,
    store load subtract abs check,
    subtract abs check store,
    subtract_from check store load,
    view append,
    view append view append view join_after,
    view digits round short store if_less,
    view first_code store give_up,
    view if_different,
    view if_ordered view if_ordered view,
    view if_same,
    view if_same jump,
    view if_same view if_different,
    view if_same view if_same,
    view if_same view if_same view if_different,
    view if_same view if_same view if_same jump,
    view if_same view if_same view if_same view if_different,
    view join_after,
    view length,
    view length add view keep_last store_text,
    view length if_unequal,
    view load find,
    view load find store,
    view load keep,
    view load keep if_same,
    view load keep store_text,
    view load set_text_at,
    view load skip load keep,
    view load skip load keep first_code,
    view load skip load keep if_same load next,
    view load skip load keep store_text,
    view load skip load keep store_text give_up,
    view store_text,
    view_at if_different,
    view_at if_same give_up,
    view_at load keep if_different,
    view_at load set_text_at,
    view_at set_aside load add view_at if_ordered,
    view_at store_text give_up,
    view_at store_text load get_at,
}
