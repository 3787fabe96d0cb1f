//! Records, references and declared types.

use super::support::*;

const RECORDS: &str = r#"TYPE spot
  row, col
END TYPE
TYPE monster
  name$, hp
  at AS spot
END TYPE
DIM SHARED lair AS spot
DIM horde(1 TO 3) AS monster
lair.row = 4: lair.col = 9
horde(1).name$ = "Troll": horde(1).hp = 10: horde(1).at = lair
FOR i = 2 TO 3: horde(i) = horde(i - 1): hurt horde(i), 2.5: NEXT
SWAP horde(1), horde(3)
go_home horde(2).at
halve horde(2).hp
PRINT horde(1).name$; horde(1).hp; horde(2).hp; horde(2).at.row; horde(3).at.row; lair.col

SUB hurt(victim AS monster, damage)
  victim.hp = victim.hp - damage
  victim.at.row = victim.at.row + 1
END SUB

SUB go_home(place AS spot)
  place = lair
  lair.col = 0
END SUB

SUB halve(BYREF n)
  n = n / 2
END SUB
"#;

#[test]
fn a_record_is_a_dataclass() {
    let case = Case::new("extended", RECORDS);
    case.check_python("");
    case.check_draft("");
    insta::assert_snapshot!(case.draft(&[]));
    assert!(
        case.translate(&["--to", "rust"])
            .stderr
            .contains("has no records")
    );

    let arrays = "TYPE t\nid AS INTEGER\ntag AS STRING * 3\nEND TYPE\nn = 2\nDIM a(-1 TO n) AS t, g(n, n) AS t\n\
        a(-1).tag = \"long\": a(2).id = 2.5: g(1, 2) = a(2)\nREDIM PRESERVE a(-1 TO 5)\ngrow a()\n\
        PRINT a(-1).tag; a(0).tag; a(2).id; a(5).id; g(1, 2).id; g(2, 1).id; LBOUND(a); UBOUND(a)\n\
        SUB grow(all() AS t)\nSTATIC calls\nDIM own AS t\ncalls = calls + 1: own.id = calls\nall(UBOUND(all)) = own\nEND SUB\n";
    let arrays = Case::new("extended", arrays);
    arrays.check_python("");
    arrays.check_draft("");
    lint(&[&case, &arrays]);
}

#[test]
fn a_reference_is_handed_back() {
    let listing = "DIM t(3)\ni = 1: a = 5: b = 7.5\nexchange a, b\nexchange i, t(i)\nexchange (a), 3\nadd_to s$\n\
        PRINT a; b; i; t(0); t(1); s$\n\
        SUB exchange(BYREF x, BYREF y)\nSWAP x, y\nEND SUB\nSUB add_to(BYREF s$)\nIF LEN(s$) < 3 THEN s$ = s$ + \"x\": add_to s$\nEND SUB\n";
    let types = "DIM n AS LONG, f AS SINGLE\nn = 70000.5: f = 1 / 3: k% = 3.5\nPRINT n; f; f * f; k%; HEX$(-1); CLNG(2.5)\nk% = n\n";
    let cases = [listing, types].map(|listing| Case::new("extended", listing));
    check_all(&cases.each_ref().map(|case| (case, "")));
    cases[0].check_draft("");
}

#[test]
fn a_reference_with_an_alias_is_refused() {
    let subs = "SUB both(BYREF a, BYREF b)\na = 1: PRINT b; g\nEND SUB\nFUNCTION f(BYREF n)\nn = 1: f = 2\nEND FUNCTION\n";
    for (call, why) in [
        ("both n, n", "another name"),
        ("both g, n", "another name"),
        ("both t(n), t(1)", "another name"),
        ("PRINT f(n)", "FUNCTION that sets"),
    ] {
        let case = Case::new(
            "extended",
            &format!("DIM SHARED g\nDIM t(3)\ng = 1: n = 1\n{call}\n{subs}"),
        );
        let run = case.translate(&["--to", "python"]);
        assert!(
            run.status == 2 && run.stderr.contains(why),
            "{}",
            run.stderr
        );
    }
}

#[test]
fn run_clears_a_record() {
    let listing =
        "TYPE t\nn\nEND TYPE\nDIM r AS t\nr.n = r.n + 1\nINPUT a\nIF a THEN RUN\nPRINT r.n\n";
    let case = Case::new("extended", listing);
    case.check_python("1\n0\n");
    case.check_draft("1\n0\n");
}

#[test]
fn qbasic_passes_a_copy_of_an_element() {
    let listing = "TYPE t\nn AS INTEGER\nEND TYPE\nDIM SHARED a(2) AS t\nDIM b(2) AS t\nbump b(1)\nPRINT b(1).n\n\
        SUB bump(r AS t)\nr.n = r.n + 1\nEND SUB\n";
    Case::new("qbasic", listing).check_python("");
    // The SUB would see the old value, and a port the new one.
    let aliased = listing
        .replace("bump b", "bump a")
        .replace("END SUB", "PRINT a(1).n\nEND SUB");
    let said = Case::new("qbasic", &aliased)
        .translate(&["--to", "python"])
        .stderr;
    assert!(said.contains("another name"), "{said}");
}
