//! A port must do what the interpreter does, so these tests run both.

use std::fs;

use super::support::*;
use crate::support::project;

const MS: &str = r#"10 DEF FNA(X)=X*X+Y:DEF FNB(Y)=FNA(2)+Y:Y=100:PRINT FNA(1);FNB(1)
20 N=3:DIM A(N*2),B$(2,2):A(A(0))=4:B$(1,2)="Q":PRINT A(0),B$(1,2);C(10)
30 PRINT .5;-1/4;1E6;.005;123456.5;TAB(60);"T";SPC(2);POS(0)
40 READ A$,B,C$:RESTORE 60:READ D$:PRINT A$;B;C$;D$
50 DATA PLAIN,-1.5E1
60 DATA "12"
70 PRINT LEFT$(A$,2)+MID$(A$,2,2)+RIGHT$(A$,1)+MID$(A$,4);LEN(A$);ASC(A$);CHR$(66)
80 PRINT VAL("1 2X");STR$(7);12 AND 10;12 OR 3;NOT 5;1<2;"A"<A$;1<=>2;2^10;SGN(-3)
90 PRINT INT(-2.5);ABS(-2);SQR(16);SIN(0);COS(0);TAN(0);ATN(0);EXP(0);LOG(1)
100 FOR I=5 TO 1:PRINT I;:NEXT:PRINT I;RND(1);RND(0);RND(-1)
110 INPUT "THREE";I,A(I),E$:INPUT B:INPUT A$:PRINT A(2);E$;B;A$
120 IF N=0 AND A(-1)=0 THEN PRINT "BOTH SIDES ARE WORKED OUT"
"#;

#[test]
fn ms_matches() {
    Case::new("ms", MS).check("x\n2,9\n\"a, b\",more\n\nlow:er\n");
}

#[test]
fn hp_matches() {
    let listing = r#"10 DIM A$[6],M[2,2],N[2,2]
20 A$="ABCDEFGH"
30 A$[2,3]="x"
40 PRINT A$;A$[5];A$[6,8];"|";LIN(2);40000;1.5;1E7,1/0,3 MIN 4,3 MAX 4,NOT 2,5
50 MAT READ M
60 MAT N=M
70 MAT M=CON
80 MAT PRINT N;
90 MAT PRINT M
100 DATA 1,2,3,4
110 I=N[I+1,1]=2
120 FOR J=I TO 1
130 PRINT "NEVER"
140 NEXT J
150 INPUT A$,B
160 GOTO B OF 170,180
170 PRINT "ONE"
180 PRINT A$;N[1.4,.6];N[0,1]
"#;
    Case::new("hp", listing).check("\"A\"\"B\",?\nC\n1.6,7\n");
}

#[test]
fn a_for_with_no_next_skips_nothing() {
    Case::new("dec", "10 FOR J=5 TO 1\n20 PRINT J\n").check("");
}

#[test]
fn dec_matches() {
    let listing = r#"10 PRINT I; FOR I=1 TO 3
20 I%=7/2:PRINT I%;NUM$(PI);SEG$("ABCDE",2,3);MID("ABC",0,9);SPACE$(2);INSTR(2,"ABA","A")
30 CHANGE "HI" TO C:C(1)=C(1)+1:CHANGE C TO C$:PRINT C$;STRING$(2,65);FIX(-2.5)
40 LINPUT L$:G(500)=1:PRINT L$;G(500);G(900) UNLESS I=0
50 ON 3 GOTO 10,20
"#;
    Case::new("dec", listing).check("a, \"b\n");
}

#[test]
fn ecma55_matches() {
    let listing = "10 OPTION BASE 1\n20 FOR I=1 TO 2 STEP .25\n30 PRINT I*1E7,I/3E9,\n40 NEXT I\n\
        50 INPUT A,B$\n60 PRINT TAB(78);B$;TAB(3);A;RND\n70 PRINT C(0)\n80 END\n";
    Case::new("ecma55", listing).check("1\n1,low\n2,\"low\"\n");
}

#[test]
fn extended_matches() {
    let listing = r#"CONST TOP = 25
total = 1
FOR factor = 1 TO TOP: total = total * factor: NEXT
WHILE total > 1E20
  total = total / 7
  IF INT(total / 1E19) MOD 2 = 0 THEN
    PRINT UCASE$("évén"); total
  ELSEIF total > 1E23 THEN
    PRINT LCASE$("BIG")
  ELSE
    GOSUB odd
  END IF
WEND
END 7
odd: PRINT "odd"; INSTR("abc", "c"): RETURN
"#;
    Case::new("extended", listing).check("");
}

#[test]
fn errors_and_endings_match() {
    let endings = [
        "PRINT 1/Z",
        "A(-1)=0",
        "A(11)=0",
        "PRINT \"[\";MID$(\"A\",0,1)",
        "PRINT SQR(-1)",
        "GOTO 99",
        "RETURN",
        "NEXT",
        "READ A",
        "NOT BASIC",
        "STOP",
        "INPUT A",
        "ON -1 GOTO 10",
        "GOSUB 20",
        "A=RND(1):GOTO 20",
        "A$=A$+\"X\":GOTO 20",
        "DIM A(1):GOTO 20",
        "PRINT FNA(1):DEF FNA(X)=1",
        "PRINT A;:A=1:INPUT B:RUN",
        "FOR I=1 TO 2:CLEAR:NEXT",
    ];
    for ending in endings {
        Case::new("ms", &format!("10 PRINT \"OPEN\";\n20 {ending}\n")).check_python("1\n");
    }
    check_rust(
        &[(&Case::new("ms", "10 PRINT \"OPEN\";\n20 GOSUB 20\n"), "")],
        &[],
    );
}

#[test]
fn definitions_and_clears_happen_when_they_run() {
    let listing = "10 DIM A(2):A(1)=1:A$=\"X\":READ B:CLEAR:DIM A(3):READ C:PRINT A(1);A$;B;C\n\
        20 DEF FNA$(X$)=X$:PRINT FNA$(\"1\"):DEF FNA$(Y$)=X$+\"2\":PRINT FNA$(\"1\")\n\
        30 INPUT A:IF A THEN RUN\n40 PRINT FNB(1):END\n50 DEF FNB(X)=0:DATA 7\n";
    Case::new("ms", listing).check("1\n0\n");
}

#[test]
fn what_linters_dislike_is_rewritten() {
    let listing = "10 A=A:B=RND(1):IF A=A THEN IF 1=2 THEN PRINT\n20 IF A<B THEN A=B\n\
        30 IF 0<B AND B<1 THEN FOR A=A TO 2:PRINT A:NEXT\n40 FOR I=0 TO 2:L=1:NEXT\n";
    let cases = [listing, "10 PRINT", "", MS].map(|listing| Case::new("ms", listing));
    check_all(&cases.each_ref().map(|case| (case, ""))[..3]);
    lint(&cases.each_ref());
}

#[test]
fn the_listing_stays_text() {
    let listing = "REM \"\"\" */ \\\nREM type: int\nREM \u{202e}\u{c}coding: ascii\n\
        map = 1: drop = 1: match = 2: self = 3: show = 4: l = 5: l_ = 6\n\
        PRINT \"\"\"); {x} \\n ' \u{202e}\u{1b}# //\"; map; drop; match; self; show; l; l_\n\
        GOSUB a: END\na: REM main\nPRINT map; format(1); \"\\\": RETURN\n";
    Case::new("extended", listing).check("");
}

#[test]
fn wumpus_is_structured_and_plays_the_same() {
    let case = Case::new("ms", &game("wumpus"));
    assert!(!case.source("python").contains("dispatch loop"));
    let turns = (1..=20).map(|room| format!("M\n{room}\nS\n1\n{room}\nN\n"));
    let input = "Y\n".to_owned() + &turns.collect::<String>();
    case.check_python(&input);
    check_rust(&[(&case, &input)], &["--edition", "2021"]);
}

#[test]
fn deep_nesting_and_long_chains_stay_within_pythons_limits() {
    let loops = (0..30).map(|n| format!("FOR {}{}=1 TO 1", ["A", "B", "C"][n / 10], n % 10));
    let nested = loops
        .chain(["PRINT 1".into()])
        .chain((0..30).map(|_| "NEXT".into()));
    let tests = (0..100).map(|n| format!("IF RND(1)>.9 THEN {}", 200 - n));
    let ladder = tests.chain((0..100).map(|n| format!("PRINT {n};")));
    let chain = (0..1500).map(|n| format!("IF A={} THEN PRINT {n}:GOTO 1501", 1499 - n));
    let chain = numbered(chain.chain(["PRINT".into()]));
    let chain = Case::new("ms", &chain);
    let source = chain.source("python");
    assert!(!source.contains("dispatch loop"));
    chain.check_source(&source, "");
    for listing in [numbered(nested), numbered(ladder)] {
        Case::new("ms", &listing).check_python("");
    }
}

#[test]
fn basic80_matches() {
    let listing = r###"10 DEFDBL D:DEFINT I:D=1#/3:I=2.5:S!=D:PRINT D;I;S!;D*S!;EXP(D);CINT(-2.5)
20 PRINT 7\2;-7\2;-7 MOD 3;5 XOR 3;5 EQV 3;5 IMP 3;HEX$(-1);OCT$(8);&HFF
30 A$="ABCDEF":MID$(A$,2,2)="xyz":SWAP A$,B$:PRINT B$;INSTR(2,B$,"D");STRING$(2,"*-")
40 PRINT SPACE$(75);:PRINT USING "$$###.## \ \";12.345,"WORD":WRITE 1,"A"
50 WHILE I<5:I=I+1:WEND:DIM T(I):ERASE T:DIM T(2):PRINT I
55 PRINT "A";CHR$(9);"B":RANDOMIZE
60 FOR I=32766 TO 32767:PRINT I;:NEXT
"###;
    Case::new("basic80", listing).check("X\n5\n");
}

#[test]
fn the_micros_match() {
    let listing =
        "10 A%=-2.5:PRINT A%;1/3,1=1;1E9:PRINT .001;STR$(2);RND(1):INPUT A,B$:PRINT A;TAB(9);B$\n";
    let cases = ["trs80", "apple", "pet", "gwbasic"].map(|dialect| Case::new(dialect, listing));
    check_all(&cases.each_ref().map(|case| (case, "1\nB\n")));
}

#[test]
fn a_fractional_bound_is_made_whole() {
    let cases = ["dec", "hp"].map(|dialect| {
        Case::new(
            dialect,
            "10 DIM A(7.5)\n20 A(7)=2\n30 PRINT A(7)\n40 PRINT A(8)\n",
        )
    });
    check_all(&cases.each_ref().map(|case| (case, "")));
}

#[test]
fn an_overflow_is_noticed_where_it_happens() {
    let listing = "10 INPUT A\n20 B=A*A*A*A*A*A*A*A*A*A*A+A\n30 IF B/1E37>9 THEN PRINT \"LARGE\"\n40 PRINT B-B\n";
    let cases = ["ms", "basic80", "extended"].map(|dialect| Case::new(dialect, listing));
    check_all(&cases.each_ref().map(|case| (case, "1E30\n")));
}

#[test]
fn single_precision_is_rounded_at_every_step() {
    let listing = "10 FOR I=1 TO 30000:S=S+.1:NEXT:PRINT S;16777216+1-16777216\n";
    Case::new("ms", listing).check("");
}

#[test]
fn a_subroutine_may_leave_for_the_start_of_the_program() {
    let listing = "10 PRINT \"TITLE\":N=N+1\n20 FOR I=1 TO 3:GOSUB 50:NEXT\n30 GOTO 70\n\
        50 IF I<N THEN RETURN\n60 PRINT \"LOST\";I\n70 PRINT \"OVER\":IF N<5 THEN 10\n";
    let case = Case::new("ms", listing);
    case.check("");
    assert_eq!(case.draft(&[]).matches("TITLE").count(), 1);
}

#[test]
fn a_loop_may_borrow_the_body_of_another() {
    let cases = ["H=1", "H=RND(1)"].map(|set| {
        let listing = format!(
            "10 FOR I=1 TO 3:IF I=2 THEN {set}:GOTO 50\n20 NEXT I\n30 H=0\n\
             40 FOR I=5 TO 6\n50 PRINT I;\n60 IF H=1 THEN 30\n70 NEXT I\n"
        );
        Case::new("ms", &listing)
    });
    check_all(&cases.each_ref().map(|case| (case, "")));
}

/// This fails when a dialect's rule has changed and the runtime has not. A port to Rust is slow to
/// build, so only some are.
fn check_probes(folder: &str, dialect: &'static str, least: usize) {
    let entries = fs::read_dir(project("tests/probes").join(folder)).unwrap();
    let mut paths = Vec::from_iter(entries.map(|entry| entry.unwrap().path()));
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "bas"));
    paths.sort();
    let (mut matched, mut in_rust) = (0, Vec::new());
    for path in paths {
        let case = Case::new(dialect, "");
        case.folder.write("test.bas", fs::read(&path).unwrap());
        let port = case.translate(&["--to", "python"]);
        if port.status != 2 {
            let replies = fs::read_to_string(path.with_extension("in")).unwrap_or_default();
            case.check_source(&port.stdout, &replies);
            matched += 1;
            let is_chosen = matched % 16 == 0 || std::env::var_os("ALL_IN_RUST").is_some();
            if is_chosen && case.translate(&["--to", "rust"]).status == 0 {
                in_rust.push((case, replies));
            }
        }
    }
    assert!(matched >= least, "{matched}");
    check_rust(
        &Vec::from_iter(in_rust.iter().map(|(case, replies)| (case, &replies[..]))),
        &[],
    );
}

#[test]
fn each_probe_of_ms_is_matched_or_refused() {
    check_probes("altair", "ms", 100);
}

#[test]
fn each_probe_of_basic80_is_matched_or_refused() {
    check_probes("basic80", "basic80", 60);
}

#[test]
fn each_probe_of_dec_and_hp_is_matched_or_refused() {
    check_probes("dec", "dec", 25);
    check_probes("hp", "hp", 16);
}

#[test]
fn each_probe_of_qbasic_is_matched_or_refused() {
    check_probes("qbasic", "qbasic", 12);
}

#[test]
fn each_machine_has_its_own_margin() {
    let listing = "10 FOR I=1 TO 45:PRINT \"AB\";:NEXT:PRINT POS(0)\n\
        20 FOR I=1 TO 16:PRINT I*1234;:NEXT:PRINT\n\
        30 FOR I=1 TO 11:PRINT I,:NEXT:PRINT\n\
        40 PRINT TAB(30);\"X\";TAB(70);\"Y\";SPC(50);\"Z\"\n\
        50 FOR I=1 TO 9:A$=A$+\"0123456789\":NEXT:PRINT \"A\";A$;\"B\":PRINT LEFT$(A$,40)\n\
        60 PRINT LEFT$(A$,64):PRINT LEFT$(A$,40);\n";
    let cases = ["trs80", "apple", "pet", "gwbasic"].map(|dialect| Case::new(dialect, listing));
    check_all(&cases.each_ref().map(|case| (case, "")));
    Case::new("qbasic", listing).check_python("");
}
