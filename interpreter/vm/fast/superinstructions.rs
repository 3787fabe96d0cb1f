//! The names of the primitives, and the runs of them that have a handler of their own.

use super::run::{Handler, lost, stop_at};
use crate::real::Real;

/// Performs each primitive in turn, and goes on to the next handler. With `$repeats`, the last of
/// them jumps to the first, so the optimiser can read the operands once for the whole loop.
macro_rules! handler {
    ($repeats:literal; $($primitive:ident)+) => {
        |run, first, mut x| loop {
            let (mut cells, count) = (first, [$(Primitive::$primitive),+].len());
            // One test here spares all the bounds checks below.
            if cells.len() <= count {
                return lost();
            }
            $(match run.$primitive(&cells[0].operands, x) {
                Some((None, value)) => (cells, x) = (&cells[1..], value),
                Some((Some(_), value))
                    if $repeats && first.len() - cells.len() == count - 1 && run.jumps_left > 1 =>
                {
                    (x, run.jumps_left) = (value, run.jumps_left - 1);
                    continue;
                }
                Some((Some(target), value)) => return run.jump_to(target, value),
                None => return stop_at(&cells[0].operands),
            })+
            return (cells[0].handler)(run, cells, x);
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

        /// The handler for the first row that `primitives` starts with.
        pub fn handler_for<N: Real>(primitives: &[Primitive]) -> Handler<N> {
            use Primitive::*;
            match primitives {
                $([$($primitive),+, ..] => handler!(false; $($primitive)+),)*
                $([$name, ..] => handler!(false; $name),)+
                [] => handler!(false; give_up),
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

// docs/performance.md says how the rows were chosen. Of two that start alike, the longer is first.
handlers! {
    primitives:
    load store check add subtract subtract_from multiply divide divide_into negate square power
    modulo min max and or xor compare floor abs sqrt sign function random truncate round short
    single get_at set_at set get2 get2_at set2 get_local_at set_local get2_local set2_local
    read rewind

    view view_at view2_at skip keep keep_last set_aside length first_code digits find order
    store_text join_before join_after append character read_text set_text_at set_text2_at
    if_same if_different save_text restore_text swap_scratch

    if_less if_at_most if_equal if_unequal if_at_least if_greater give_up jump on gosub go_back
    open test_and_open next next_paired require
    enter save restore bind unbind save_loop restore_loop leave;

    loops:
    next, next_paired, set_at next, set_at next_paired, load set2 load next,
    load set2 load next_paired,;

    superinstructions:
    add add check store go_back,
    add check store go_back,
    add check store leave,
    add check store require load divide floor multiply subtract_from,
    add check store,
    add set_at load subtract add set_at jump,
    add set_at load subtract add set_at,
    add store load add store jump,
    add store,
    character give_up,
    character view append load view_at append,
    check divide_into check store,
    check divide_into,
    check function,
    check get_local_at store load store load store,
    check if_at_most,
    check if_equal,
    check if_greater load multiply multiply add check store,
    check if_greater,
    check if_less,
    check set,
    check set2 load next load next,
    check set2,
    check store add store on,
    check store give_up,
    check store load add sign add,
    check store load multiply,
    check store,
    check view_at first_code add check store go_back,
    compare max,
    compare min if_unequal,
    compare min,
    compare store,
    divide floor,
    divide truncate short store get_at if_at_least,
    enter jump,
    enter save jump,
    enter save save jump,
    enter save save save jump,
    enter save save save save jump,
    enter save save save save save jump,
    floor check store,
    floor store,
    get2 add check store load add store,
    get2 if_equal,
    get_at add check store,
    get_at get_at store load get_at get_at add check store,
    get_at if_equal load add store load if_greater,
    get_at if_equal,
    get_at multiply add check store divide floor store,
    get_at store load get_at get_at add check store,
    get_at store load store,
    get_at store,
    if_equal give_up,
    if_equal if_equal,
    if_less if_greater,
    load add add check set2 load subtract add,
    load add add check store go_back,
    load add check store go_back,
    load add check store leave,
    load add check store load next load next,
    load add check store,
    load add get2_at add check store load add get2_at,
    load add get2_at add check store load add store,
    load add get2_at add check store load add,
    load add get2_at add check store load set2,
    load add get_at if_equal load subtract add get_at if_equal,
    load add get_at,
    load add round divide truncate,
    load add short store jump,
    load add store enter save save jump,
    load add store enter save save save jump,
    load add store enter save save save save jump,
    load add store if_equal get_at store set_at,
    load add store if_greater get_at if_equal,
    load add store jump,
    load add store leave,
    load add store load add get2_at store load add,
    load add store load add store,
    load add store load add,
    load add store load if_equal add store jump,
    load add store load next,
    load add store load store open load get_at,
    load add store,
    load add,
    load character give_up,
    load character,
    load compare store load compare store load get2 compare,
    load divide floor multiply subtract_from,
    load divide,
    load floor,
    load function check if_at_most load sqrt floor,
    load function,
    load get2 if_equal,
    load get2 if_unequal,
    load get2 set2 load next load next,
    load get2 store load get2 multiply add check store,
    load get2 store,
    load get2,
    load get_at add check store get2_at if_unequal,
    load get_at add check store,
    load get_at add set load get_at if_at_most,
    load get_at add,
    load get_at get_at add check store,
    load get_at get_at if_unequal,
    load get_at if_equal,
    load get_at if_greater,
    load get_at if_less,
    load get_at if_unequal,
    load get_at set_at load negate store gosub,
    load get_at set_at load negate store load get_at if_at_least,
    load get_at store load get_at store,
    load get_at store load get_at,
    load get_at store,
    load get_at,
    load get_local_at if_at_least load add store jump,
    load get_local_at if_at_most load add store jump,
    load if_at_least add round short,
    load if_at_least load set2 load next load next,
    load if_at_least,
    load if_at_most give_up,
    load if_at_most load add store load add view find,
    load if_at_most,
    load if_equal give_up,
    load if_equal if_equal if_equal,
    load if_equal if_unequal,
    load if_equal jump,
    load if_equal load modulo short store,
    load if_equal,
    load if_greater get_local_at store load get_local_at,
    load if_greater,
    load if_less add store load add store jump,
    load if_less if_greater,
    load if_less view append load subtract check store jump,
    load if_less,
    load if_unequal,
    load leave,
    load multiply add check store load if_equal,
    load multiply add check store,
    load multiply add,
    load multiply check if_unequal,
    load multiply check store load multiply add,
    load multiply check store load multiply check store add,
    load multiply check store load store load if_less,
    load multiply check store,
    load multiply floor,
    load multiply store,
    load multiply subtract_from check store jump,
    load multiply subtract_from check store,
    load multiply subtract_from,
    load multiply,
    load negate store,
    load negate,
    load next give_up,
    load next load if_greater,
    load next load if_unequal,
    load next load next,
    load next load set2 load next load next,
    load next,
    load next_paired load next_paired,
    load next_paired,
    load on,
    load power,
    load random store multiply add floor check store,
    load random store multiply add,
    load random store multiply floor add check store,
    load random store multiply floor check store,
    load random store multiply floor,
    load random store,
    load set2 load add store set_at set_at load next,
    load set2 load next load next,
    load set2,
    load set_at give_up,
    load set_at load next,
    load set_at load set_at,
    load set_at next,
    load set_at,
    load set_text_at next,
    load set_text_at,
    load single,
    load square,
    load store give_up,
    load store go_back,
    load store gosub,
    load store jump,
    load store leave,
    load store load add store if_greater get_at if_equal,
    load store load add store,
    load store load if_equal if_equal if_equal if_equal if_equal gosub,
    load store load store jump,
    load store load store open,
    load store load store,
    load store open load get_at add check store,
    load store open load get_at,
    load store open,
    load store,
    load subtract abs,
    load subtract add check store load add store if_less,
    load subtract check store if_greater load set_at load next,
    load subtract check store,
    load subtract get_at if_at_most load subtract get_at set,
    load subtract,
    load test_and_open,
    load view_at length,
    load view_at set_aside load add view_at order,
    load view_at set_aside load view_at order,
    load view_at store_text load add view_at,
    load view_at,
    max min if_equal load set2 add check store,
    multiply add check store,
    multiply add,
    multiply check store load add,
    multiply check store load get_at,
    multiply check store,
    multiply divide,
    multiply floor add character view append load next,
    multiply floor multiply subtract_from check store load set2,
    multiply floor multiply subtract_from check store set load next,
    multiply floor multiply subtract_from check store,
    multiply floor,
    multiply subtract_from check set load next,
    multiply subtract_from check store,
    multiply subtract_from,
    require require load divide floor multiply subtract_from add abs,
    read store,
    restore restore restore restore restore store,
    restore restore restore restore restore,
    restore restore restore restore store,
    restore restore restore restore,
    restore restore restore store,
    restore restore restore,
    restore restore store,
    restore restore,
    restore store,
    save jump,
    save save jump,
    save save save save,
    set load next,
    set_at next,
    set_local load set_local load add store load add store,
    short store,
    single check store,
    single multiply single,
    skip load keep,
    store give_up,
    store jump,
    store leave,
    store_text give_up,
    store_text load set_text_at add set_text_at load next load next,
    subtract_from check store,
    view append give_up,
    view append,
    view if_different,
    view if_same load add check store load next,
    view if_same view append jump,
    view if_same view if_different,
    view if_same view if_same,
    view if_same,
    view join_after,
    view length,
    view load find store,
    view load keep set_aside load view_at if_different,
    view load keep,
    view load skip load keep join_before load next,
    view load skip load keep order if_greater,
    view load skip load keep store_text,
    view load skip load keep,
    view store_text give_up,
    view store_text load next load next,
    view store_text load store view length store open,
    view store_text,
    view_at set_aside load add view_at order if_at_least,
    view_at set_aside load add view_at order if_at_most,
    view_at set_aside load view_at order,
    view_at store_text give_up,
}
