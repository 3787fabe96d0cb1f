//! Ports in other languages, as people write them, with no edit for `verify`.

use super::support::*;

const DICE: &str = r#"10 PRINT INT(RND(1)*6)+1;INT(RND(1)*10);2+3*RND(1);MID$("ABC",INT(RND(1)*3)+1,1)
20 INPUT "MORE";A
30 IF A>0 THEN 10
"#;

fn assert_passes(ports: &[(&str, &str)]) {
    for verdict in class_on(DICE, &["1", "2", "0"], ports, &["--loose"]) {
        assert_eq!(verdict["result"], "pass", "{verdict:#}");
    }
}

#[test]
fn python_is_given_the_numbers_and_does_not_sleep() {
    let hooked = r#"
import random, tempfile, time
from random import choice, random as rnd
while True:
    time.sleep(600)
    tempfile.NamedTemporaryFile().close()
    print(random.randint(1, 6), int(rnd() * 10), random.uniform(2, 5), choice("ABC"))
    if int(input("More? ")) <= 0: break
"#;
    let reads_the_file = r#"
import os
n = map(float, open(os.environ["RETROBASIC_RND"]))
while True:
    print(int(next(n) * 6) + 1, int(next(n) * 10), 2 + 3 * next(n), "ABC"[int(next(n) * 3)])
    if int(input("More? ")) <= 0: break
"#;
    let own_generator = hooked.replace("random.randint(1, 6)", "random.Random(7).randrange(1, 7)");
    if has(PYTHON) {
        assert_passes(&[
            ("a.py", hooked),
            ("b.py", reads_the_file),
            ("c.py", &own_generator),
        ]);
    }
}

#[test]
fn perl_is_given_the_numbers_and_does_not_sleep() {
    let port = r#"
use strict; use File::Temp; use Term::ReadLine; use Time::HiRes qw(usleep);
my $terminal = Term::ReadLine->new("dice");
do {
    File::Temp->new; sleep 600; usleep 600e6;
    print join(" ", int(rand 6) + 1, int(rand() * 10), 2 + rand(3), qw(A B C)[rand 3]), "\n";
} while ($terminal->readline("More? ") > 0);
"#;
    if has("perl") {
        assert_passes(&[("a.pl", port)]);
    }
}

#[test]
fn node_is_given_the_numbers_and_loses_no_reply() {
    let port = r#"
import readline from "node:readline/promises";
const lines = readline.createInterface({ input: process.stdin, output: process.stdout });
const below = (n) => Math.floor(Math.random() * n);
do {
  console.log(below(6) + 1, below(10), 2 + 3 * Math.random(), "ABC"[below(3)]);
  await new Promise((wake) => setTimeout(wake, 600e3));
} while (Number(await lines.question("More? ")) > 0);
lines.close();
"#;
    let staggered = r#"
const { setTimeout } = require("timers");
const lines = require("readline").createInterface({ input: process.stdin, output: process.stdout });
const below = (n) => Math.floor(Math.random() * n);
(async function round() {
  await require("fs/promises").readFile(__filename);
  const ask = () => lines.question("More? ", (a) => (a > 0 ? round() : (lines.close(), process.stdin.unref())));
  setTimeout(ask, 600e3);
  const tick = setInterval(() => {
    console.log(below(6) + 1, below(10), 2 + 3 * Math.random(), "ABC"[below(3)]);
    clearInterval(tick);
  }, 300e3);
})();
"#;
    if has("node") {
        assert_passes(&[("a.mjs", port), ("b.js", staggered)]);
    }
}

#[test]
fn a_crash_shows_its_message_and_the_ports_own_line() {
    if has("node") {
        let verdict = &class_of("10 PRINT 1\n", &[("a.js", "\nconsole.log(greeting);")], &[])[0];
        let errors = verdict["differences"][0]["stderr"].as_str().unwrap();
        assert!(
            errors.starts_with("a.js:2") && errors.contains("greeting is not defined"),
            "{errors}"
        );
        assert!(!errors.contains("node:"), "{errors}");
    }
}

#[test]
fn a_folder_of_java_is_built_and_given_the_numbers() {
    let game = r#"package dice;
import java.util.*;
public class Game {
    public static void main(String[] arguments) throws Exception {
        do {
            Thread.sleep(600_000);
            String line = Die.roll() + " " + new Random(1).nextInt(10) + " " + (2 + 3 * Math.random());
            System.out.print(line + " " + "ABC".charAt(Die.RANDOM.nextInt(3)) + "\nMore? ");
        } while (new Scanner(System.in).nextInt() > 0);
    }
}"#;
    let die = r#"package dice;
class Die {
    static final java.util.Random RANDOM = new java.util.Random();
    static int roll() {
        switch (RANDOM.hashCode()) { case 1: case 2: case 3: Thread.yield(); }
        return (int) (RANDOM.nextFloat() * 6) + 1;
    }
}"#;
    if has("javac") {
        assert_passes(&[
            ("class/ada/src/ada.java", game),
            ("class/ada/src/Die.java", die),
        ]);
    }
}

#[test]
fn rust_and_c_are_built() {
    let rust = r#"fn main() {
    let numbers = std::fs::read_to_string(std::env::var("RETROBASIC_RND").unwrap()).unwrap();
    println!("{}", numbers.lines().next().unwrap());
}"#;
    let c = "#include <stdio.h>\n#include <stdlib.h>\nint main(void) { printf(\"%g\", rand() / (RAND_MAX + 1.0)); }";
    if has("rustc") && has("cc") {
        let ports = [("a.rs", rust), ("b.c", c), ("c.c", "oops")];
        let verdicts = class_on("10 PRINT RND(1)\n", &[], &ports, &["--loose"]);
        let results: Vec<_> = verdicts.iter().map(|it| &it["result"]).collect();
        assert_eq!(results, ["pass", "pass", "error"]);
        assert!(verdicts[2]["error"].as_str().unwrap().contains("c.c:1"));
    }
}

#[test]
fn a_port_that_varies_or_draws_too_often_is_told_so() {
    if !has(PYTHON) {
        return;
    }
    let folder = folder_with("10 PRINT INT(RND(1)*1000)\n");
    folder.write("a.play", "retrobasic recording 1\nrnd 0.5\n");
    let report = |script| verify(&folder, &["a.play", "--loose"], &[PYTHON, "-c", script]).stdout;
    let varies = report("import os; print(int.from_bytes(os.urandom(8), 'big'))");
    assert!(
        varies.starts_with("The port's output varies from run to run."),
        "{varies}"
    );
    let twice = report("from random import *; random(); print(randrange(1000))");
    assert!(
        twice.contains(
            "1 random number: 1 at line 10.\nThe port drew 2 random numbers: 2 at <string>:1."
        ),
        "{twice}"
    );
    let crashes = report("import no_such_module");
    assert!(
        crashes.starts_with("The port differs") && crashes.contains("no_such_module"),
        "{crashes}"
    );
}

#[test]
fn a_picture_can_be_checked_without_the_echo() {
    if !has(PYTHON) {
        return;
    }
    let listing = "10 INPUT \"GO\";A$\n20 PRINT \"*\"\n30 PRINT TAB(3);\"*\"\n";
    let ports = [
        ("right.py", "input('GO? '); print('*'); print('   *')"),
        ("wrong.py", "input('GO? '); print('*'); print('  *')"),
    ];
    let verdicts = class_on(listing, &["YES"], &ports, &["--ignore", "echo"]);
    assert_eq!(verdicts[0]["result"], "pass", "{:#}", verdicts[0]);
    assert_eq!(differences(&verdicts[1]), ["wording 30"]);

    let exact = &class_on(listing, &["YES"], &ports[..1], &[])[0];
    assert_eq!(differences(exact), ["wording 10"]);
    assert_eq!(exact["would_pass_ignoring"], serde_json::json!(["echo"]));
}

#[test]
fn a_port_that_soon_strays_is_not_blamed_for_the_echo() {
    let listing = r#"10 INPUT "HOW MANY ARE PLAYING";N
20 PRINT "VERY GOOD, THEN WE BEGIN"
30 FOR I=1 TO 3:INPUT "ROLL";R:PRINT "PINS DOWN";R:NEXT
"#;
    let port = r#"input("HOW MANY ARE PLAYING? ")
print("\x1b[2JVERY GOOD, THEN WE BEGIN")
for pins in range(9):
    print("ROLL", pins, "PINS DOWN", pins)
"#;
    if has(PYTHON) {
        let verdict = &class_on(
            listing,
            &["2", "7", "8", "9"],
            &[("port.py", port)],
            &["--loose"],
        )[0];
        let found = differences(verdict);
        assert!(
            !found.is_empty() && found.iter().all(|one| one.ends_with(" 30")),
            "{verdict:#}"
        );
    }
}
