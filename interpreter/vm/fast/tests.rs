//! The superinstructions must never change what a program does.

use std::rc::Rc;

use language::detect;
use language::dialects::Dialect;
use language::resolve::program::Kind;
use language::source::Source;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::compile::code::Code;
use crate::compile::{Options, compile};
use crate::event::Event;
use crate::real::Real;
use crate::state::Vm;
use crate::{Machine, Settings};

/// In a form, `a` and `b` stand for numbers, `s` and `u` for strings, and `t` for a later line.
const ATOMS: &str = "I J X Y 0 1 2 3 .5 2.5 7 1E30 8388609";
const NUMBERS: &str = "a+b; a-b; a*b; a/b; a/2; (a)*(b); (-a); (a<b); (a AND b); (a OR b); (a)^2; (NOT (a)); \
    (a)^(b); SGN(a); INT(a); ABS(a); SQR(a); SIN(a); EXP(a); LOG(a); A(a); A(I+a); A(9-a); B(a,b); B(I-1,J+1); A(J-1); \
    a-INT(a/b)*b; FNA(a); FNB(INT(a/b)); INT(RND(1)*3)";
const STATEMENTS: &str = "X=a; Y=a; X=a+b:Y=X*X; A(I)=a; A(a)=X; A(I+1)=a; B(I,2)=a; B(a,J-1)=b; I=INT(a); J=J+1; PRINT a; \
    IF a<b THEN t; IF a=b THEN t; IF A(I+J)>=a THEN t; X=X+1:IF X>a THEN t; Y=Y+a:GOTO t; \
    IF X>a AND NOT(A(b)=0 OR Y=2) THEN t; \
    ON a GOTO t,900; GOSUB 950; ON a GOSUB 950,960; FOR I=1 TO 3:A(I)=a:NEXT I; \
    FOR I=X TO a STEP Y:A(I)=J:NEXT I; FOR J=3 TO 1 STEP -1:X=X+J:NEXT J; \
    FOR I=1 TO 4:I=I+1:NEXT I; FOR I=0 TO a:B(I,J)=X:NEXT I; FOR J=1 TO a:NEXT J; \
    READ X,A(I); READ Y:RESTORE";
const UNPAIRED_LOOPS: &str = "FOR J=1 TO 2; NEXT J";
const STRINGS: &str = "S$; T$; \"\"; \"12\"; V$(I); V$(I+1); W$(I,J); CHR$(65+a); MID$(S$,I,1); \
    MID$(T$,J+1); MID$(V$(J),a,b); LEFT$(S$,a); RIGHT$(T$,J); S$+T$; MID$(S$,J,1)+S$; \
    MID$(S$,I+1,J-1); LEFT$(MID$(S$,2),J); W$(J-1,a); RIGHT$(S$+T$,3); STR$(a)";
const STRING_STATEMENTS: &str = "S$=s; T$=T$+s; S$=s+u; V$(I)=V$(I)+s+u; V$(a)=s; W$(I,J)=s; IF s=u THEN t; \
    T$=V$(I):V$(I)=V$(J):V$(J)=T$; S$=V$(I+1):V$(I+1)=V$(J-Y):V$(J-Y)=S$; \
    T$=V$(a):V$(a)=V$(b):V$(b)=T$; T$=V$(I):V$(I)=V$(J):V$(I+1)=T$; IF s<u OR A(a)=b THEN t; \
    IF s<>u THEN t; IF s>u THEN t; X=(s<=u); X=LEN(s)+ASC(u); Y=VAL(s); READ S$,V$(I)";
const LATER_NUMBERS: &str = "(a MOD b); ((a)\\(b)); (a XOR b); FIX(a); INSTR(S$,T$); \
    INSTR(a,S$,V$(I))";
const TYPED_NUMBERS: &str = "K%; D#; CINT(a); K%+1; K%*K%";
const TYPED_STATEMENTS: &str = "K%=a; D#=a; IF s=LEFT$(S$,D#+1) THEN t; FOR K%=32765 TO a+32765:X=X+1:NEXT; \
    FOR Y=0 TO 1 STEP .3:X=X+Y:NEXT";
const EXTENDED_NUMBERS: &str =
    "MIN(a,b); ROUND(a); ROUND(a,b); DEEP(a,b); TOTAL(A(),a); (a ANDALSO b)";
const EXTENDED_STATEMENTS: &str = "SWAP A(I),X; SWAP V$(I),V$(a); SWAP X,Y; S$=s+WORD$(a); TURN A(),a,b; \
    GROW S$,s; GROW V$(I),u; BUMP I,a; BUMP A(I),a; X=a+BUMPED(J)+A(J); \
    S$=s+MIX$(u,S$,a)+T$; V$(I)=MIX$(s,u,2); X=LEN(MIX$(s,MIX$(u,T$,1),a)); \
    DO:X=X+1:LOOP UNTIL X>3; SELECT CASE a:CASE 1,b:Y=5:CASE IS>2:Y=6:END SELECT";
const PROCEDURES: &str = "FUNCTION DEEP(N,M)
IF N<1 OR N>4 THEN RETURN M/N
FOR K=1 TO 2:DEEP=DEEP+K*DEEP(N-1,N):NEXT
END FUNCTION
FUNCTION TOTAL(L(),N)
IF N>0 THEN RETURN L(N)+TOTAL(L(),N-1)
END FUNCTION
FUNCTION WORD$(N)
IF N>0 AND N<4 THEN RETURN CHR$(65+N)+WORD$(N-1)
END FUNCTION
FUNCTION MIX$(P$,Q$,N)
OWN$=OWN$+P$:MIX$=MIX$+Q$
IF N>0 AND N<4 THEN MIX$=Q$+MIX$(Q$,P$+OWN$,N-1)+OWN$
END FUNCTION
SUB TURN(L(),P,Q)
L(1)=L(1)+P
IF P<Q THEN TURN L(),Q,P
END SUB
SUB GROW(BYREF P$,Q$)
P$=P$+Q$:P$=MID$(P$,2)
END SUB
SUB BUMP(BYREF N,BY)
N=N+BY
END SUB
FUNCTION BUMPED(BYREF N)
FOR N=N+1 TO 2:NEXT
RETURN N
END FUNCTION";

fn one_of(lists: &[&'static str]) -> impl Strategy<Value = &'static str> + use<> {
    select(Vec::from_iter(
        lists.iter().flat_map(|list| list.split("; ")),
    ))
}

/// Jumps go only forward, so nearly every program ends. Most go on after an error.
fn program(dialect: Dialect) -> impl Strategy<Value = (Dialect, String)> {
    let (numbers, statements): (&'static [&str], &[&str]) = match dialect {
        Dialect::Hp => (&[NUMBERS], &[STATEMENTS]),
        Dialect::Extended => (
            &[NUMBERS, LATER_NUMBERS, EXTENDED_NUMBERS],
            &[STATEMENTS, STRING_STATEMENTS, EXTENDED_STATEMENTS],
        ),
        Dialect::Basic80 => (
            &[NUMBERS, LATER_NUMBERS, TYPED_NUMBERS],
            &[STATEMENTS, STRING_STATEMENTS, TYPED_STATEMENTS],
        ),
        Dialect::Dec => (&[NUMBERS], &[STATEMENTS, STRING_STATEMENTS]),
        _ => (&[NUMBERS], &[STATEMENTS, UNPAIRED_LOOPS, STRING_STATEMENTS]),
    };
    let number = select(Vec::from_iter(ATOMS.split(' ').map(String::from)))
        .prop_recursive(3, 8, 2, move |inner| {
            (one_of(numbers), inner.clone(), inner)
                .prop_map(|(form, a, b)| form.replace('a', &a).replace('b', &b))
        })
        .boxed();
    let strings = (one_of(&[STRINGS]), one_of(&[STRINGS]));
    let line = (
        one_of(statements),
        number.clone(),
        number,
        strings,
        1..4usize,
    );
    prop::collection::vec(line, 1..10).prop_map(move |lines| {
        let mut text = "1 DEF FNA(P)=A(P)+P\n2 DEF FNB(P)=1-P*2+P\n3 I=1:J=2:X=3:Y=2\n".to_string();
        if dialect != Dialect::Hp {
            text += "4 S$=\"ABCAB\":T$=\"AB\":V$(1)=T$:V$(2)=\"B\"\n905 PRINT V$(0),V$(1),V$(2),V$(3)\n";
        }
        for (at, (form, a, b, (s, u), ahead)) in lines.iter().enumerate() {
            let target = if at + ahead < lines.len() {
                10 + at + ahead
            } else {
                900
            };
            let statement = form
                .replace('s', s)
                .replace('u', u)
                .replace('t', &target.to_string())
                .replace('a', a)
                .replace('b', b);
            text += &format!("{} {statement}\n", 10 + at);
        }
        text += "900 PRINT I;J;X;Y;A(1);A(2);A(3);B(1,2);S$;T$\n910 END\n950 Y=Y+X:RETURN\n";
        text += "960 FOR Z=1 TO 2:IF Z=2 THEN RETURN\n961 NEXT Z\n962 DATA 1,-2.5,3,\"4\",1E39,6\n";
        text += match dialect {
            Dialect::Hp | Dialect::Extended => "",
            Dialect::Dec => "5 ON ERROR GOTO 970\n970 PRINT ERR;ERL:RESUME 900\n",
            Dialect::Apple => "5 ONERR GOTO 970\n970 PRINT PEEK(222):GOTO 900\n",
            _ => "5 ON ERROR GOTO 970\n970 PRINT ERR;ERL:RESUME NEXT\n",
        };
        if dialect == Dialect::Extended {
            for (at, line) in PROCEDURES.lines().enumerate() {
                text += &format!("{} {line}\n", 1000 + at);
            }
        }
        (dialect, text)
    })
}

fn programs() -> impl Strategy<Value = (Dialect, String)> {
    use Dialect::*;
    select(vec![Ms, Hp, Dec, Basic80, Extended, Apple]).prop_flat_map(program)
}

/// The output, the warnings and the ending, if the program ends.
fn outcome<N: Real>(code: &Rc<Code>, with_superinstructions: bool) -> Option<String> {
    let mut vm = Vm::<N>::new(Rc::clone(code), Settings::default());
    vm.warm_up = if with_superinstructions { 1 } else { i64::MAX };
    let mut events = String::new();
    for _ in 0..100 {
        match vm.run(100) {
            Event::Busy => {}
            Event::Ended(ending) => {
                return Some(format!("{}{events}{ending:?}", vm.devices.printer.text));
            }
            other => events += &format!("{other:?}"),
        }
    }
    None
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 700, max_shrink_iters: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn superinstructions_agree_with_execute((dialect, text) in programs()) {
        let program = Rc::new(detect::parse(Source::decode("", text.as_bytes()).unwrap(), Some(dialect)));
        let fault = program.statements.iter().find(|s| matches!(s.kind, Kind::Fault(_)));
        prop_assert!(fault.is_none(), "the dialect lacks something: {fault:?}");
        let code = Rc::new(compile(&program, Options::default()));
        let run = if code.is_wide { outcome::<f64> } else { outcome::<f32> };
        let plain = run(&code, false);
        prop_assume!(plain.is_some());
        prop_assert_eq!(&run(&code, true), &plain);
        // Instrumented code saves all that a call could change, and stores every result.
        let instrumented = Options { instrumented: true, ..Options::default() };
        let traced = run(&Rc::new(compile(&program, instrumented)), true);
        prop_assert!(traced.is_none() || traced == plain, "{traced:?} is not {plain:?}");
    }

    #[test]
    fn floor_is_the_standard_one(narrow in any::<f32>(), wide in any::<f64>(), near in -9e6..9e6f32) {
        prop_assert_eq!(Real::floor(narrow), narrow.floor());
        prop_assert_eq!(Real::floor(near), near.floor());
        prop_assert_eq!(Real::floor(wide), wide.floor());
    }
}
