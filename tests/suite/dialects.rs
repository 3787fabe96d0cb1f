//! A small program for each feature of `hp`, `dec` and `ecma55`, and the choice among dialects.

use crate::support::{Folder, basic};

/// Numbers the lines 10, 20 and so on.
pub fn numbered(lines: &str) -> String {
    lines
        .lines()
        .zip(1..)
        .map(|(line, n)| format!("{} {}\n", n * 10, line.trim_start()))
        .collect()
}

/// The output with each run of spaces as one, for tests that are not about layout.
pub fn words(text: &str) -> String {
    text.lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect::<Vec<_>>()
        .join("|")
}

#[track_caller]
pub fn exact(dialect: &str, lines: &str, input: &str) -> String {
    let run = basic(&["--dialect", dialect], numbered(lines), input);
    assert_eq!((run.status, &*run.stderr), (0, ""), "{lines}");
    run.stdout
}

#[track_caller]
pub fn prints(dialect: &str, lines: &str, expected: &str) {
    assert_eq!(words(&exact(dialect, lines, "")), expected, "{lines}");
}

#[test]
fn hp_operators() {
    prints(
        "hp",
        "PRINT 1#2;2#2;2**3;NOT 0;NOT 5;2 AND 4;0 OR 7",
        "1 0 8 1 0 1 1",
    );
    prints(
        "hp",
        "PRINT 3 MIN 1+1;1 MAX 2 MAX 0;1 MAX 2=2;NOT 0+1",
        "2 2 1 2",
    );
    prints("hp", "A=B[2]=C=4\nD=(A=B[2])\nPRINT A;B(2);C;D", "4 4 4 1");
}

#[test]
fn hp_control() {
    prints(
        "hp",
        "GOTO 1.6 OF 20,30\nPRINT 1\nGOSUB 1 OF 60\nGOTO 9 OF 10\nEND\nPRINT 2\nRETURN!",
        "2",
    );
    prints(
        "hp",
        "FOR I=2 TO 1\nPRINT 0\nNEXT I\nPRINT I;FNA(2)\nDEF FNA(X)=X*X",
        "2 4",
    );
    prints(
        "hp",
        "A[19.6]=7\nDIM A[20]\nN=N+1\nIF N<2 THEN 20\nPRINT A[20]",
        "7",
    );
    assert!(
        basic(&["--dialect", "hp"], "10 A[0]=1", "")
            .stderr
            .contains("must be 1 to 10")
    );
}

#[test]
fn hp_strings() {
    let slices = "DIM A$[8]\nA$=\"ABCDEFGHIJ\"\nPRINT A$;\"/\";A$[2,3];\"/\";A$[7]\n\
                  A$[2,4]=\"X\"\nPRINT A$\nA$[3]=\"YZ\"\nPRINT A$;LEN(A$);A$[4,6];\".\"";
    assert_eq!(
        exact("hp", slices, ""),
        "ABCDEFGH/BC/GH\nAX  EFGH\nAXYZ 4    Z  .\n"
    );
    prints(
        "hp",
        "PRINT \"A\"'66'67\"D\";'69;UPS$(\"f\");NUM(\"A\");POS(\"ABC\",\"C\")",
        "ABCDEF 65 3",
    );
    let convert =
        "CONVERT 12.5 TO A$\nCONVERT A$ TO N\nPRINT A$;N*2\nCONVERT \"X\" TO N,60\nPRINT 0\nEND";
    prints("hp", convert, "12.5 25");
}

#[test]
fn hp_layout() {
    let numbers = "PRINT 1;-999;1000;40000;.5;1E6;\"X\"\nPRINT 1,2,3,4,5,6\nPRINT \"A\";SPA(2);\"B\";LIN(2);\"C\"";
    let expected = " 1    -999   1000     40000.      .5          1.00000E+06   X\n \
                    1              2              3              4              5             \n 6    \nA  B\n\nC\n";
    assert_eq!(exact("hp", numbers, ""), expected);
}

#[test]
fn hp_images() {
    let program = "PRINT USING 20;7,-2.345,\"ABCDE\",1,2\nIMAGE \"N=\",3D,X,SD.2D,2X,3A/2(DX)\n\
                   PRINT USING \"#,2D\";5\nPRINT USING \"D\";1,25";
    assert_eq!(
        exact("hp", program, ""),
        "N=  7 -2.35  ABC\n1 2 \n 51\n%25\n"
    );
}

#[test]
fn hp_input_and_time() {
    let output = exact(
        "hp",
        "INPUT A,B\nENTER 200,T,C$\nPRINT A+B;T;C$",
        "X\n1\n2,3\nA,B\n",
    );
    assert_eq!(
        words(&output),
        "?X|??1|??2,3|EXTRA INPUT - WARNING ONLY|A,B|3 0 A,B"
    );
    // 13:05:09 on 1 March 2024, a leap year.
    let folder = Folder::new();
    folder.write("t.bas", "10 PRINT TIM(0);TIM(1);TIM(2);TIM(3)");
    folder.write(
        "play",
        format!("retrobasic recording 1\n{}", "date 1709298309\n".repeat(4)),
    );
    assert_eq!(
        words(&folder.run(&["--replay", "play", "t.bas"], "").stdout),
        "5 13 61 24"
    );
}

#[test]
fn matrices() {
    for dialect in ["hp", "dec"] {
        let start = "DIM A(2,2),B(2,2),C(2,2),V(2)\nDATA 1,2,3,4,5,6\nMAT READ A,V\n";
        let shows = |statement: &str, expected: &str| {
            prints(
                dialect,
                &format!("{start}{statement}\nMAT PRINT C;"),
                expected,
            );
        };
        shows("MAT C=A*A", "7 10||15 22|");
        shows("MAT C=TRN(A)", "1 3||2 4|");
        shows("MAT C=INV(A)", "-2 1||1.5 -.5|");
        shows("MAT B=CON\nMAT C=A-B", "0 1||2 3|");
        shows("MAT B=IDN\nMAT B=(3)*B\nMAT C=A+B", "4 2||3 7|");
        shows("MAT C=A\nMAT C=ZER(1,3)", "0 0 0|");
        prints(
            dialect,
            &format!("{start}MAT V=A*V\nPRINT V(1);V(2)"),
            "17 39",
        );
    }
    assert_eq!(
        words(&exact(
            "hp",
            "DIM A[3]\nMAT INPUT A\nPRINT A[3]",
            "1,2\n3\n"
        )),
        "?1,2|??3|3"
    );
    assert_eq!(
        words(&exact("dec", "MAT INPUT A$\nPRINT NUM;A$(2)", "X,Y\n")),
        "? X,Y|2 Y"
    );
    prints(
        "dec",
        "DIM A(2,2)\nMAT READ A\nDATA 1,2,3,4\nMAT B=INV(A)\nPRINT DET",
        "-2",
    );
    assert!(
        basic(
            &["--dialect", "dec"],
            "10 MAT A=ZER(2,2)\n20 MAT B=INV(A)",
            ""
        )
        .stderr
        .contains("singular")
    );
}

#[test]
fn dec_syntax() {
    prints(
        "dec",
        "A=1\\B=2 ! NOTE\n&A+B;2**3 'NOTE\nA$='IT':PRINT A$;\"A\"\"B\"",
        "3 8|ITA\"B",
    );
    prints(
        "dec",
        "FOR I=1 TO 3 STE 2\\PRI I;\\NEX I\\GOS 30\\STO\nDAT 5\nREA A\\PR A\\GOT 40\nEND",
        "1 3 5",
    );
    prints(
        "dec",
        "LET A,B=2\\C=D=3\nON A THEN 30,40\nPRINT 0\nL ET E=A+B+C+D\\PRINT E",
        "10",
    );
    prints(
        "dec",
        "IF 0 THEN 20\\PRINT 1\nIF 0 THEN PRINT 2\\PRINT 3\nIF 0 THEN 10 ELSE PRINT 4",
        "1|4",
    );
    prints("dec", "IF 1 PRINT 1\nIF 0 PRINT 2", "1");
    let continued = basic(
        &["--dialect", "dec"],
        "10 PRINT 1;\n\t\\PRINT 2\n20 END",
        "",
    );
    assert_eq!((&*continued.stdout, &*continued.stderr), (" 1  2 \n", ""));
}

#[test]
fn dec_as_on_os8() {
    prints(
        "dec",
        "DIM A$(3,72)\\A$(2)=\"A\"&\"B\"\nIF 1 GOT O 40\nEND\nPRINT SEG$(A$(2),2,2)",
        "B",
    );
}

#[test]
fn dec_modifiers() {
    prints(
        "dec",
        "PRINT I; IF I<>2 FOR I=1 TO 3\nPRINT \"U\" UNLESS 1\\PRINT \"V\" UNLESS 0",
        "1 3 V",
    );
    prints("dec", "A=A+2 WHILE A<5\nB=B+1 UNTIL B=3\nPRINT A;B", "6 3");
}

#[test]
fn dec_values() {
    prints(
        "dec",
        "I%=7.9\nREAD J%\nDATA -2.5\nPRINT I%;J%;I%/2%;I%/2.;FIX(-1.5);PI",
        "7 -2 3 3.5 -1 3.14159",
    );
    let strings = "A$=\"HELLO\"\nPRINT LEFT(A$,2);RIGHT(A$,4);MID(A$,2,2);SEG$(A$,2,3);INSTR(4,A$,\"L\")\n\
                   PRINT ASCII(A$);ASC(*);#\"A\";ASC(BEL);STR$(1);STRING$(2,42);LEN(NUM$(1)+SPACE$(2))";
    prints("dec", strings, "HELOELEL 4|72 42 65 7 1** 5");
    prints(
        "dec",
        "CHANGE \"AB\" TO A\nA(2)=A(2)+1\nCHANGE A TO B$\nPRINT A(0);B$",
        "2 AC",
    );
    prints("dec", "A(3)=1\\A(40)=2\\PRINT A(3);A(40)", "1 2");
    let input = exact(
        "dec",
        "LINPUT A$\\INPUT LINE B$\\INPUT $C\\PRINT A$;B$;C",
        "A,\"B\nC:D\nE",
    );
    assert_eq!(input, "? A,\"B\n? C:D\nEA,\"BC:D\r\n 69 \n");
}

#[test]
fn dec_functions_of_several_lines() {
    let factorial = "PRINT 1+FNF(5);N;FNR$(\"ABC\")\nDEF FNF(N)\nFNF=1\nIF N>1 THEN FNF=N*FNF(N-1)\nFNEND\n\
                     DEF FNR$(A$)\nIF A$<>\"\" THEN FNR$=FNR$(RIGHT(A$,2))+LEFT(A$,1)\nFNEND";
    prints("dec", factorial, "121 0 CBA");
}

#[test]
fn dec_pictures() {
    let program = "PRINT USING \"A ##.## $$#,###.# **## #- !\\ \\.\",2.345,1234.5,7,-1,\"XY\",\"PQRS\"\n\
                   PRINT USING \"#.#^^^^\",1250,0";
    assert_eq!(
        exact("dec", program, ""),
        "A  2.35  $1,234.5 ***7 1- XPQR.\n1.3E 03\n0.0E 00\n"
    );
}

#[test]
fn dec_files_and_errors() {
    let program = "ON ERROR GOTO 40\nOPEN \"N\" FOR INPUT AS FILE 1%\\INPUT #1%,A\\PRINT A\nEND\n\
                   OPEN \"N\" FOR OUTPUT AS FILE 1\\PRINT #1,7\\CLOSE 1\\RESUME 20";
    prints("dec", program, "7");
}

#[test]
fn chain_stays_in_the_folder() {
    let folder = Folder::new();
    folder
        .write("in/NEXT.BAS", "10 PRINT A;\"SECOND\"")
        .write("out.bas", "10 PRINT \"OUT\"");
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path("out.bas"), folder.path("in/link.bas")).unwrap();
    let chain = |name: &str| {
        folder
            .write("in/a.bas", format!("10 A=1\\CHAIN \"{name}\""))
            .run(&["in/a.bas"], "")
    };
    assert_eq!(chain("next ").stdout, " 0 SECOND\n");
    for outside in ["../out", "link", "missing"] {
        let run = chain(outside);
        assert_eq!((run.status, &*run.stdout), (1, ""), "{outside}");
        assert!(
            run.stderr.contains("line 10: there is no"),
            "{}",
            run.stderr
        );
    }
}

#[test]
fn com_keeps_its_variables_across_chain() {
    let folder = Folder::new();
    folder
        .write(
            "a.bas",
            "10 COM A[3],N$[9]\n20 A[2]=B=7\n30 N$=\"KEPT\"\n40 CHAIN \"B\"",
        )
        .write("b.bas", "10 COM A[3],N$[9]\n20 PRINT N$;A[2];B");
    let run = folder.run(&["--dialect", "hp", "a.bas"], "");
    assert_eq!((&*words(&run.stdout), &*run.stderr), ("KEPT 7 0", ""));
}

#[test]
fn ecma55_runs() {
    let program =
        "OPTION BASE 1\nFOR I=2 TO 1\nNEXT I\nLET A(1.5)=1/3\nPRINT A(2),TAB(20);1E9;I\nSTOP\nEND";
    assert_eq!(
        exact("ecma55", program, ""),
        " .3333333           1.E+9  2 \n"
    );
    let run = basic(
        &["--dialect", "ecma55"],
        numbered("INPUT A,B\nPRINT -A/B\nEND"),
        "1\n1,X\n1,0\n",
    );
    assert!(run.stdout.ends_with("-1.797693E+308 \n"), "{}", run.stdout);
    assert_eq!((run.status, run.stderr.lines().count()), (0, 3));
    assert_eq!(
        exact("ecma55", "PRINT RND\nEND", ""),
        exact("ecma55", "PRINT RND\nEND", "")
    );
    let shuffled = || exact("ecma55", "RANDOMIZE\nPRINT RND;RND\nEND", "");
    assert_ne!(shuffled(), shuffled());
}

#[test]
fn ecma55_names_the_rule() {
    for (lines, rule) in [
        ("A=1\nEND", "begins with LET"),
        ("PRINT 1", "ends with END"),
        ("PRINT 1:PRINT 2\nEND", "one statement"),
        ("PRINT \"a\"\nEND", "no lower case"),
        ("LET AB=1\nEND", "a variable's name"),
        ("PRINT RND(1)\nEND", "RND has no argument"),
        ("GOTO 30\nFOR I=1 TO 2\nNEXT I\nEND", "no jump may enter"),
        ("IF A$<B$ THEN 20\nEND", "only with = and <>"),
    ] {
        let run = basic(&["--dialect", "ecma55"], numbered(lines), "");
        assert_eq!((run.status, &*run.stdout), (2, ""));
        assert!(
            run.stderr.contains(rule) && run.stderr.contains("ECMA-55 section"),
            "{}",
            run.stderr
        );
    }
}

#[test]
fn evidence_chooses_the_dialect() {
    for (lines, notice) in [
        ("GOTO 1 OF 20\nEND", "hp: line 10 uses GOTO..OF"),
        ("A[1]=2", "hp: line 10 uses [ ] subscripts"),
        ("X=A MAX B", "hp: line 10 uses MAX"),
        ("PRINT TIM(0)", "hp: line 10 uses TIM"),
        (
            "DIM A$(9)\nA$=\"ABCD\"\nPRINT A$(1,3)",
            "hp: line 30 uses a slice",
        ),
        ("A=B=RND(0)", "hp: line 10 uses RND(0) with chained"),
        ("A=1\\B=2\\C=3", "dec: line 10 uses `\\`"),
        ("RANDOMIZE\nA=1\\B=2", "dec: line 20 uses `\\`"),
        ("RANDOM\nA=RND", "dec: line 10 uses RANDOM"),
        ("A=4/2\\B=4/3", "dec: line 10 uses `\\`"),
        ("RANDOM:A=RND(6)", "trs80: line 10 uses RND(n) as a die"),
        ("F.I=1TO2:N.I", "trs80-level1: line 10 uses F."),
        (
            "OPEN \"R\",1,\"A\"\nFIELD 1,200 AS A$",
            "trs80: line 20 uses a record of 256",
        ),
        ("A=1:CLOSE:RANDOMIZE 1", "basic80: line 10 uses CLOSE"),
        (
            "FORI=1TO2:WHILEI<0:WEND:NEXTI",
            "basic80-v4: line 10 uses W",
        ),
        ("TEXT:PR#3", "apple: line 10 uses TEXT"),
        ("A=1:CLR", "pet: line 10 uses CLR"),
        (
            "PRINT \"{3 down}\"",
            "pet: line 10 uses Commodore's cursor codes",
        ),
        ("RANDOMIZE\nA=RND(X)", "dec: line 20 uses RND"),
        (
            "PRINT I FOR I=1 TO 2",
            "dec: line 10 uses a statement modifier",
        ),
        ("IF A=1 END", "trs80: line 10 uses IF without THEN"),
        ("MAT A=ZER", "dec: line 10 uses MAT"),
        (
            "DIM S$(5)\nS$(1)=\"A\"\nB=CLK(0)**2",
            "dec: line 30 uses CLK",
        ),
    ] {
        let run = basic(&[], numbered(lines), "");
        assert!(
            run.stderr.contains(&format!("running as {notice}")),
            "{lines}: {}",
            run.stderr
        );
        assert!(
            run.stderr.contains("--dialect") && run.stderr.lines().count() == 1,
            "{}",
            run.stderr
        );
    }
}

#[test]
fn one_typo_leaves_a_listing_microsoft() {
    for typo in [
        "IF A#1 THEN 10",
        "A=2**3",
        "A[1)=2",
        "A=1 FOR I=1 TO 2",
        "PRINT WAIT UNTIL DAWN\"",
        "PRIN 1",
        "PR!NT 1",
        "& FOR I=1 TO 2",
        "PRIN'T 1",
        "NEX'T",
        "A=B*2'3",
        "IFA=BTHEMPRINT1",
        "A%=\"X\"",
    ] {
        let run = basic(
            &[],
            numbered(&format!("A=B=0:PRINT A;RND(1)<1:END\n{typo}")),
            "",
        );
        assert_eq!((&*run.stdout, &*run.stderr), ("-1 -1 \n", ""), "{typo}");
    }
    assert!(
        basic(&[], "10 IF A#1 THEN 10", "")
            .stderr
            .contains("--dialect hp")
    );
    let doubt = basic(&[], "10 A=6\\B=2:PRINT", "").stderr;
    assert!(
        doubt.contains("warning") && doubt.contains("`\\` divides in ms"),
        "{doubt}"
    );
    // A program's own names are no evidence.
    let own = basic(&[], "10 DIM TIM(3):MAX=1:PRINT TIM(1);MAX;PI", "");
    assert_eq!((&*own.stdout, &*own.stderr), (" 0  1  0 \n", ""));
}

#[test]
fn no_clue_spans_two_lines() {
    assert_eq!(basic(&[], "5359 A=1\n5360 A=1\n53600 END", "").stderr, "");
}

#[test]
fn a_listing_with_one_kind_of_rnd_gets_new_numbers() {
    for call in ["RND(0)", "RND(-1)"] {
        let listing = format!("10 PRINT {call}={call}");
        assert_eq!(basic(&["--seed", "1"], &listing, "").stdout, " 0 \n");
        assert_eq!(basic(&["--dialect", "ms"], &listing, "").stdout, "-1 \n");
    }
}

#[test]
fn any_blank_may_stand_inside_a_word_that_shows_the_dialect() {
    for blank in [" ", "\t", "\u{a0}"] {
        let run = basic(&[], format!("10 T{blank}RON\n20 PRINT 1\n"), "");
        assert!(run.stderr.contains("line 10 uses TRON"), "{}", run.stderr);
    }
}
