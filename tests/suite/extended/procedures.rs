//! SUB and FUNCTION, what their names mean, and OPTION EXPLICIT.

use insta::assert_snapshot;

use super::run::{failures, prints, refusals, run};

#[test]
fn every_form_of_call() {
    prints(
        "DECLARE SUB show (n, s$)
         SUB ping: PRINT \"ping\": END SUB
         show 1, \"a\": CALL show(2, \"b\"): show(3, \"c\"): show (1 + 1) * 2, \"d\"
         ping: CALL ping: ping(): CALL ping()
         IF 1 THEN ping ELSE show 0, \"no\"
         SUB show(n, s$)
           PRINT n; s$
         END SUB
         PRINT \"after\"",
        "1 a 2 b 3 c 4 d ping ping ping ping ping after",
    );
}

#[test]
fn every_way_to_give_a_result() {
    prints(
        "PRINT named(2); returned(2); early(2); unset; unset(); \"[\"; blank$; \"]\"; twice$(\"a\")
         FUNCTION named(n): named = n: named = named + 1: END FUNCTION
         FUNCTION returned(n): returned = 9: RETURN n * 2: returned = 9: END FUNCTION
         FUNCTION early(n): early = 5: EXIT FUNCTION: early = 9: END FUNCTION
         FUNCTION unset: END FUNCTION
         FUNCTION blank$: END FUNCTION
         FUNCTION twice$(s$): RETURN s$ + s$: END FUNCTION",
        "3 4 5 0 0 []aa",
    );
}

#[test]
fn a_loop_that_was_left_is_not_the_next_calls() {
    prints(
        "count 0: count 1
         SUB count(skips)
           IF skips THEN GOTO inside
           FOR i = 1 TO 3
             IF skips = 0 THEN EXIT SUB
             inside: PRINT i;
           NEXT
         END SUB",
        "0",
    );
}

#[test]
fn a_subscript_is_converted_in_a_hot_program_too() {
    prints(
        "FOR warm = 1 TO 999: NEXT
         DIM a(16777216 TO 16777217): a(16777217) = 7: n& = 16777217
         PRINT a(n&); a(CSNG(n&))",
        "7 0",
    );
}

#[test]
fn values_are_copied_and_arrays_are_not() {
    prints(
        "DIM a(2), w$(2, 2): n = 1: s$ = \"s\"
         change n, s$, a(1), a(), w$()
         PRINT n; s$; a(1); a(2); w$(2, 2)
         SUB change(n, s$, element, list(), words$())
           n = 9: s$ = \"x\": element = 9: list(2) = n + element - 11 * LEN(s$)
           pass_on words$()
         END SUB
         SUB pass_on(w$()): w$(2, 2) = \"deep\": END SUB",
        "1 s 0 7 deep",
    );
}

#[test]
fn an_array_is_the_same_under_every_name() {
    prints(
        "DIM SHARED a(1)
         both a(), a()
         PRINT UBOUND(a); a(5)
         SUB both(x(), y())
           x(1) = 4: PRINT y(1); a(1)
           REDIM x(5): y(5) = 6
         END SUB",
        "4 4 5 6",
    );
}

#[test]
fn locals_are_fresh_in_each_call() {
    prints(
        "FOR i = 1 TO 2: visit: PRINT i: NEXT
         SUB visit
           DIM a(2)
           FOR i = 1 TO 5: NEXT
           n = n + 1: s$ = s$ + \"x\": a(2) = a(2) + 1: b(3) = b(3) + 1
           PRINT n; s$; a(2); b(3)
         END SUB",
        "1 x 1 1 1 1 x 1 1 2",
    );
}

#[test]
fn what_a_procedure_shares() {
    prints(
        "DIM SHARED everywhere, grid(2)
         DIM list(2): n = 1: other = 1: everywhere = 1
         asks: hides 5
         PRINT n; other; everywhere; list(1); grid(1)
         SUB asks
           SHARED n, list()
           n = 2: other = 2: everywhere = 2: list(1) = LATER: grid(1) = FNscaled(2)
         END SUB
         SUB hides(everywhere): everywhere = everywhere + 1: ASSERT everywhere = 6: END SUB
         CONST LATER = 3
         DEF FNscaled(x) = x * other",
        "2 1 2 3 2",
    );
}

#[test]
fn recursion_keeps_variables_arrays_and_loops_apart() {
    prints(
        "PRINT fib(15); even(7); backward$(\"abc\")
         arrange \"\", \"abc\"
         nest 2
         FUNCTION fib(n)
           IF n < 2 THEN RETURN n
           RETURN fib(n - 1) + fib(n - 2)
         END FUNCTION
         FUNCTION even(n): RETURN n = 0 ORELSE odd(n - 1): END FUNCTION
         FUNCTION odd(n): RETURN n <> 0 ANDALSO even(n - 1): END FUNCTION
         FUNCTION backward$(s$)
           IF s$ <> \"\" THEN backward$ = backward$(MID$(s$, 2)) + LEFT$(s$, 1)
         END FUNCTION
         SUB arrange(done$, rest$)
           IF rest$ = \"\" THEN PRINT done$
           FOR i = 1 TO LEN(rest$)
             arrange done$ + MID$(rest$, i, 1), LEFT$(rest$, i - 1) + MID$(rest$, i + 1)
           NEXT
         END SUB
         SUB nest(n)
           DIM own(n): own(n) = n * 10
           IF n > 0 THEN nest n - 1
           PRINT UBOUND(own); own(n)
         END SUB",
        "610 0 cba abc acb bac bca cab cba 0 0 1 10 2 20",
    );
}

#[test]
fn a_recursive_call_may_exchange_its_arguments() {
    prints(
        "DIM a(0), b(0): a(0) = 1: b(0) = 2
         turn 2, \"x\", \"y\", a(), b()
         PRINT ackermann(2, 3)
         SUB turn(n, s$, t$, p(), q())
           IF n > 0 THEN turn n - 1, t$, s$, q(), p()
           PRINT s$; p(0)
         END SUB
         FUNCTION ackermann(m, n)
           IF m = 0 THEN RETURN n + 1
           IF n = 0 THEN RETURN ackermann(m - 1, 1)
           RETURN ackermann(m - 1, ackermann(m, n - 1))
         END FUNCTION",
        "x 1 y 2 x 1 9",
    );
}

#[test]
fn a_recursive_call_may_be_given_its_callers_array() {
    prints(
        "DIM top(0): descend 2, top(): PRINT top(0)
         SUB descend(n, outer())
           DIM own(0): own(0) = 100
           IF n > 0 THEN descend n - 1, own()
           outer(0) = outer(0) + own(0) + n
         END SUB",
        "303",
    );
}

#[test]
fn values_are_worked_out_from_left_to_right() {
    prints(
        "DIM SHARED n, s$, a(9)
         PRINT n + bump + n
         pair n, bump
         a(n) = bump: PRINT a(2)
         s$ = \"a\": PRINT s$ + STR$(bump) + s$
         FUNCTION bump: n = n + 1: s$ = \"b\": RETURN n: END FUNCTION
         SUB pair(x, y): PRINT x; y: END SUB",
        "2 1 2 3 a 4b",
    );
}

#[test]
fn leaving_from_a_loop_or_a_gosub_leaves_nothing_behind() {
    prints(
        "FOR i = 1 TO 120000: total = total + first(): inner: NEXT
         GOSUB outer: PRINT total: END
         outer: inner: RETURN
         FUNCTION first()
           FOR i = 1 TO 9: RETURN i: NEXT
         END FUNCTION
         SUB inner
           GOSUB deeper
           PRINT \"no\"
         deeper: EXIT SUB
         END SUB",
        "120000",
    );
}

#[test]
fn labels_and_gosubs_are_a_procedures_own() {
    prints(
        "one: two: GOTO done
         done: PRINT \"main\"
         SUB one
           GOSUB done: PRINT \"back\": EXIT SUB
         done: PRINT \"one\": RETURN
         END SUB
         SUB two
           GOTO done
         done: RESTORE items: READ n: PRINT n: RETURN
           PRINT \"no\"
         END SUB
         DATA 1
         items: DATA 2",
        "one back 2 main",
    );
}

#[test]
fn a_file_failure_is_caught_in_a_procedure_or_in_the_main_program() {
    prints(
        "PRINT 1 + guarded(5)
         ON ERROR GOTO lost
         PRINT 1 + unguarded()
         lost: PRINT \"main\"; ERR; 1 + guarded(6)
         FUNCTION guarded(n)
           ON ERROR GOTO missing
           RETURN 100 + unguarded()
         missing: ON ERROR GOTO 0: RETURN n
         END FUNCTION
         FUNCTION unguarded(): OPEN \"none\" FOR INPUT AS #1: END FUNCTION",
        "6 main 53 7",
    );
}

#[test]
fn a_handler_ends_with_its_procedure() {
    let run = run(
        "arm\nOPEN \"none\" FOR INPUT AS #1\nSUB arm\nON ERROR GOTO caught\nEXIT SUB\ncaught: PRINT \"no\"\nEND SUB",
        "",
    );
    assert_eq!((run.status, &*run.stdout), (1, ""), "{run:?}");
}

#[test]
fn a_procedure_may_wait_print_and_end() {
    let run = run(
        "PRINT \"a\"; asked(); \"c\"\nleave\nPRINT \"no\"\n\
         FUNCTION asked(): INPUT \"b\"; asked: END FUNCTION\nSUB leave: END 4: END SUB",
        "7\n",
    );
    assert_eq!((&*run.stdout, run.status), ("ab? 7\n 7 c\n", 4));
}

#[test]
fn calls_may_go_20000_deep() {
    let depth =
        "FUNCTION depth(n)\nIF n > 1 THEN RETURN depth(n - 1) + 1 ELSE RETURN 1\nEND FUNCTION";
    prints(&format!("PRINT depth(20000)\n{depth}"), "20000");
    assert_snapshot!(run(&format!("PRINT depth(20001)\n{depth}"), "").stderr);
}

#[test]
fn an_error_shows_the_calls_that_led_to_it() {
    let program = "outer 0\nSUB outer(n)\nPRINT inverse(n)\nEND SUB\nFUNCTION inverse(n)\nRETURN 1 / n\nEND FUNCTION";
    assert_snapshot!(run(program, "").stderr);
}

#[test]
fn definitions_that_are_wrong() {
    assert_snapshot!(refusals(&[
        "SUB a\nPRINT 1",
        "FUNCTION f\nEND SUB",
        "END FUNCTION",
        "SUB a\nSUB b\nEND SUB",
        "SUB a\nEND SUB\nSUB a\nEND SUB",
        "SUB a(x, x)\nEND SUB",
        "SUB a(x(3))\nEND SUB",
        "CONST x = 1\nSUB a(x)\nEND SUB",
        "SUB a\nFOR i = 1 TO 2\nEND SUB",
        "SUB a\nRETURN 1\nEND SUB",
        "SUB a\nEXIT FUNCTION\nEND SUB",
        "EXIT SUB",
        "FUNCTION f$\nRETURN 1\nEND FUNCTION",
        "f = 1\nFUNCTION f\nEND FUNCTION",
        "SHARED x",
        "SUB a\nDIM SHARED x\nEND SUB",
        "back: a\nSUB a\nGOTO back\nEND SUB",
        "GOTO inside\nSUB a\ninside: PRINT\nEND SUB",
    ]));
}

#[test]
fn calls_that_are_wrong() {
    assert_snapshot!(refusals(&[
        "CALL missing(1)",
        "missing 1",
        "a 1\nSUB a(x, y): END SUB",
        "a \"s\"\nSUB a(x): END SUB",
        "a 1\nSUB a(x()): END SUB",
        "DIM s$(1): a s$()\nSUB a(x()): END SUB",
        "DIM n(1): a n()\nSUB a(x): END SUB",
        "PRINT f(1, 2)\nFUNCTION f(x): END FUNCTION",
        "PRINT f\nFUNCTION f(x): END FUNCTION",
        "f 1\nFUNCTION f(x): END FUNCTION",
        "OPTION EXPLICIT\nPRINT a(1)\nSUB a(x): END SUB",
    ]));
}

#[test]
fn arrays_that_do_not_fit_their_parameter() {
    assert_snapshot!(failures(&[
        "DIM n(1): a n()\nSUB a(x()): x(2) = 1: END SUB",
        "DIM n(1): a n()\nSUB a(x()): x(1, 1) = 1: END SUB",
    ]));
}

#[test]
fn option_explicit_accepts_what_is_declared() {
    prints(
        "OPTION EXPLICIT
         CONST K = 1
         DIM n, s$, a(2), later()
         DIM SHARED g
         REDIM later(1), fresh(1)
         DEF FNf(x) = x + n
         FOR i = 1 TO 2: a(i) = f(i): NEXT
         PRINT a(2); FNf(K); s$; later(1); fresh(1); PI > 3
         FUNCTION f(p)
           SHARED n
           DIM own
           own = p + g + n + K: f = own
         END FUNCTION",
        "3 1 0 0 -1",
    );
}

#[test]
fn option_explicit_refuses_the_rest() {
    assert_snapshot!(refusals(&[
        "OPTION EXPLICIT\nDIM score\nscroe = 1",
        "OPTION EXPLICIT\nDIM a\nPRINT a$; a(1)",
        "OPTION EXPLICIT\nINPUT n",
        "OPTION EXPLICIT\nDIM n\nSUB a: PRINT n: END SUB",
        "OPTION EXPLICIT\nSUB a: SHARED n: n = 1: END SUB",
        "OPTION EXPLICIT\nPRINT biggest(1, 2)",
    ]));
}

#[test]
fn without_it_a_name_that_is_never_set_gets_a_warning() {
    let run = run(
        "score = 1\nPRINT scroe; biggest(1, 2)\nshow\nSUB show: PRINT score: END SUB",
        "",
    );
    assert_eq!((run.status, &*run.stdout), (0, " 0  0 \n 0 \n"));
    assert_snapshot!(run.stderr);
}
