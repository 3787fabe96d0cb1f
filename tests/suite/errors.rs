//! What a person reads when a program goes wrong, and the limits.

use std::io::Read;
use std::process::Stdio;

use crate::support::{Folder, basic};

#[test]
fn messages() {
    let listings = [
        "10 DIM A(3,5):GOSUB 20\n20 GOSUB 30\n30 I=6:PRINT A(2,I)",
        "10 A=1\n20 SCORE=5",
        "10 PRNT \"HELLO\"",
        "10 PRINT (1+2",
        "10 PRINT \"COST\"-5",
        "10 PRINT LEFT$(\"A\")",
        "10 GOTO 25\n20 END\n30 END",
        "10 READ A\n20 DATA TEN",
        "10 OUT 1,2",
        "10 PRINT 1E38*10",
        "10 GOSUB 10",
        "10 DEF FNA(X)=FNA(X)\n20 PRINT FNA(1)",
        "10 DIM A(1E9)",
        "10 HOME\n20 HGR",
        "10 B=20:GOTO B\n20 END",
        "10 DEF USR0=100",
        "10 KEY OFF:SCREEN 1",
        "10 PRINT UCASE$(\"a\")",
        "PRINT \"HELLO\"",
        "OPTION EXTENDED\nGOTO nowhere\nIF a THEN\nPRINT \"open\nCONST N = 1\nN = 2\nNEXT",
        "10 PRINT \"\x1b[2J\x07\"+1",
    ];
    let report = listings.map(|listing| {
        let run = basic(&[], listing, "");
        format!("exit {}\n{}", run.status, run.stderr)
    });
    insta::assert_snapshot!(report.join("\n"));
}

/// The program at the limit runs, and the one just past it gives `status` and `words`.
#[track_caller]
fn limit(make: impl Fn(usize) -> String, most: usize, status: i32, words: &str) {
    let (within, past) = (basic(&[], make(most), ""), basic(&[], make(most + 1), ""));
    assert_eq!(within.status, 0, "{}", within.stderr);
    assert_eq!(past.status, status, "{}", past.stderr);
    assert!(
        past.stderr.contains(words) && past.stderr.len() < 2000,
        "{}",
        past.stderr
    );
}

#[test]
fn limits_of_a_listing() {
    limit(
        |n| format!("10 REM{}", "X".repeat(n - 4)),
        16_384,
        2,
        "16384 bytes",
    );
    limit(
        |n| format!("10 A={}1", "-".repeat(n - 3)),
        1_000,
        2,
        "1000 tokens",
    );
    limit(
        |n| format!("10 PRINT {}1{}", "(".repeat(n), ")".repeat(n)),
        499,
        2,
        "1000 tokens",
    );
    limit(|n| format!("{n} END"), 999_999_999, 2, "999999999");
    let names = |n: usize| {
        (0..n).fold("OPTION EXTENDED\n".to_string(), |text, i| {
            text + &format!("v{i}=1\n")
        })
    };
    limit(names, 20_000, 2, "20000 different names");
    assert!(
        basic(&[], "\n".repeat((16 << 20) + 1), "")
            .stderr
            .contains("16 MB")
    );
    assert_eq!(
        basic(&[], format!("10 PRINT {}1", "(".repeat(100_000)), "").status,
        2
    );
}

#[test]
fn the_tokens_of_a_whole_program() {
    let lines = |n: usize| {
        (1..=n)
            .map(|line| format!("{line} {}\n", ":".repeat(1000)))
            .collect()
    };
    limit(lines, 2_000, 2, "2000000 tokens");
    let data = |n: usize| {
        (1..=n)
            .map(|line| format!("{line} DATA {}\n", ",".repeat(9_998)))
            .collect()
    };
    limit(data, 200, 2, "2000000 tokens and DATA items");
}

#[test]
fn the_rows_and_statements_of_a_whole_program() {
    limit(
        |n| "\n".repeat(n - 1) + "1 END\n",
        500_000,
        2,
        "500000 rows",
    );
    let lines = |n: usize, statement: &str| {
        let body = [statement; 500].join(":");
        (1..=n).fold("0 END\n".to_string(), |text, line| {
            text + &format!("{line} {body}\n")
        })
    };
    for (listing, words) in [
        (
            lines(1_000, "END"),
            "line 1000: this is over the limit of 500000 statements",
        ),
        (
            lines(50, ")"),
            "line 41: this is over the limit of 20000 faulty statements",
        ),
    ] {
        let run = basic(&[], listing, "");
        assert!(run.status == 2 && run.stderr.contains(words), "{run:?}");
    }
}

#[test]
fn limits_of_a_run() {
    limit(
        |n| format!("10 D=D+1:IF D<={n} THEN GOSUB 10"),
        100_000,
        1,
        "100000 GOSUBs",
    );
    let recursion =
        |n| format!("10 DEF FNA(X)\n20 IF X>1 THEN FNA=FNA(X-1)\n30 FNEND\n40 A=FNA({n})");
    limit(recursion, 20_000, 1, "20000 calls");
    let long = |n| format!("OPTION EXTENDED\na$ = \"x\" + STRING$({n} - 1, 65)");
    limit(long, 1 << 20, 1, "limit is 1048576");
    limit(
        |n| format!("10 A$=\"{}\"", "X".repeat(n)),
        255,
        1,
        "limit is 255",
    );
    limit(
        |n| format!("10 MAT A=ZER({n},1)\\MAT B=ZER(1,1)\\MAT C=A*B"),
        500,
        1,
        "500 rows",
    );
    let reply = |n: usize| basic(&[], "OPTION EXTENDED\nLINE INPUT a$", &"x".repeat(n)).status;
    assert_eq!((reply(1 << 20), reply((1 << 20) + 1)), (0, 1));
}

#[test]
fn steps_and_memory() {
    let steps = |n: &str| basic(&["--max-steps", n], "10 A=1:B=2\n20 PRINT A+B", "").status;
    assert_eq!((steps("3"), steps("2")), (0, 1));
    let doubling: String = (1..60)
        .map(|n| format!("DEF FNf{n}(x) = FNf{0}(x) + FNf{0}(x)\n", n - 1))
        .collect();
    let endless = format!("OPTION EXTENDED\nDEF FNf0(x) = x\n{doubling}PRINT FNf59(1)");
    assert!(
        basic(&["--max-steps", "999"], endless, "")
            .stderr
            .contains("999 steps")
    );
    let memory = |listing: &str| basic(&["--max-memory", "1M"], listing, "");
    assert_eq!(memory("10 DIM A(260000)").status, 0);
    assert!(memory("10 DIM A(263000)").stderr.contains("1 MB"));
    let fill = |cell: &str| {
        format!("OPTION EXTENDED\nDIM a$(999)\nFOR i=0 TO 999: a$({cell})=STRING$(999,65): NEXT")
    };
    assert!(memory(&fill("i")).stderr.contains("1 MB"));
    assert_eq!(memory(&fill("1")).status, 0);
}

#[test]
fn more_constants_than_registers() {
    let lines: String = (1..=50_000)
        .map(|n| format!("{n} A={n}.5:IF A-{n}.5 THEN STOP\n"))
        .collect();
    let run = basic(&[], lines + "50001 PRINT A", "");
    assert_eq!((&*run.stdout, &*run.stderr), (" 50000.5 \n", ""));
}

#[test]
fn a_reader_that_leaves_ends_the_run_quietly() {
    let folder = Folder::new();
    let mut command = folder
        .write("a.bas", "10 PRINT 1:GOTO 10")
        .command(&["a.bas"]);
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdout
        .take()
        .unwrap()
        .read_exact(&mut [0; 4])
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn a_missing_handler_is_fatal_where_a_handler_stays_armed() {
    let run = basic(&["--dialect", "apple"], "10 ONERR GOTO 50\n20 X=1/0\n", "");
    assert_eq!(run.status, 1);
    assert!(run.stderr.contains("there is no line 50"), "{}", run.stderr);
}

#[test]
fn an_error_at_the_start_of_a_file_may_come_before_its_nuls() {
    let run = basic(&["--dialect", "ecma55"], "\0\0\0b", "");
    assert_eq!(run.status, 2, "{}", run.stderr);
    assert!(run.stderr.contains(":1:1"), "{}", run.stderr);
}
