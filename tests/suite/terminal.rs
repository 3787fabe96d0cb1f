//! The binary in a real pseudo-terminal, read through a terminal emulator.
#![cfg(unix)]

mod keys;

use std::io::{Read, Write};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::support::{BINARY, Folder, is_ignored, signal};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

fn emulator(rows: u16, columns: u16) -> vt100::Parser {
    vt100::Parser::new(rows.try_into().unwrap(), columns.try_into().unwrap(), 0)
}

struct Pty {
    folder: Folder,
    master: Box<dyn MasterPty + Send>,
    child: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    emulator: vt100::Parser,
    bytes: Vec<u8>,
    first_modes: String,
}

impl Pty {
    fn start(listing: &str, args: &[&str]) -> Self {
        Self::spawn(listing, BINARY, args)
    }

    /// Runs a script in which `$0` is the binary.
    fn shell(listing: &str, script: &str) -> Self {
        Self::spawn(listing, "sh", &["-c", script, BINARY])
    }

    fn spawn(listing: &str, program: &str, args: &[&str]) -> Self {
        let folder = Folder::new();
        folder.write("a.bas", listing);
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let first_modes = format!("{:?}", pair.master.get_termios().unwrap());
        let mut command = CommandBuilder::new(program);
        command.args(args);
        command.cwd(folder.path(""));
        command.env("TERM", "xterm");
        command.env("RETROBASIC_DATA", folder.path("data"));
        command.env_remove("COLORTERM");
        command.env_remove("NO_COLOR");
        let child = pair.slave.spawn_command(command).unwrap();
        let (mut reader, keyboard) = (
            pair.master.try_clone_reader().unwrap(),
            pair.master.take_writer().unwrap(),
        );
        let (sender, output) = channel();
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = reader.read(&mut buffer) {
                _ = sender.send(buffer[..count].to_vec());
            }
        });
        let emulator = emulator(24, 80);
        Self {
            folder,
            master: pair.master,
            child,
            keyboard,
            output,
            emulator,
            bytes: vec![],
            first_modes,
        }
    }

    fn extended(program: &str) -> Self {
        Self::start(&format!("OPTION EXTENDED\n{program}"), &["a.bas"])
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    fn signal(&mut self, name: &str) -> &mut Self {
        signal(self.child.process_id().unwrap(), name);
        self
    }

    #[track_caller]
    fn until(&mut self, holds: impl Fn(&Self) -> bool) -> &mut Self {
        let start = Instant::now();
        while !holds(self) {
            assert!(
                start.elapsed() < PATIENCE,
                "the screen is:\n{}",
                self.text()
            );
            if let Ok(bytes) = self.output.recv_timeout(Duration::from_millis(10)) {
                self.emulator.process(&bytes);
                self.bytes.extend(bytes);
            }
        }
        self
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        self.until(|pty| pty.text().contains(text))
    }

    fn text(&self) -> String {
        self.emulator.screen().contents()
    }

    fn has_first_modes(&self) -> bool {
        format!("{:?}", self.master.get_termios().unwrap()) == self.first_modes
    }

    fn is_restored(&self) -> bool {
        let screen = self.emulator.screen();
        !screen.alternate_screen()
            && !screen.hide_cursor()
            && !screen.inverse()
            && self.has_first_modes()
    }

    /// Types a line at the READY prompt once it is listening, and waits for `response`.
    #[track_caller]
    fn enter(&mut self, line: &str, response: &str) -> &mut Self {
        self.until(|pty| !pty.has_first_modes())
            .press(&format!("{line}\r"))
            .shows(response)
    }

    #[track_caller]
    fn exit_status(&mut self) -> u32 {
        self.until(Self::is_restored)
            .child
            .wait()
            .unwrap()
            .exit_code()
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        _ = self.child.kill();
    }
}

const ECHO_KEYS: &str = "CURSOR OFF\nWHILE k$ <> \"q\"\n CLS: CURSOR 20, 60: COLOR 4: PRINT \"far away\"\n\
    CURSOR 1, 1: REVERSE ON: PRINT \"key <\"; k$; \">\"; SCREENWIDTH\n k$ = INKEY$(-1)\nWEND";

#[test]
fn keys_change_only_their_cells() {
    let mut pty = Pty::extended(ECHO_KEYS);
    pty.shows("far away")
        .press("\x1b[D")
        .shows("<LEFT>")
        .press("\x1bOA")
        .shows("<UP>");
    let screen = pty.emulator.screen();
    assert!(
        screen.alternate_screen() && screen.hide_cursor() && screen.cell(0, 0).unwrap().inverse()
    );
    assert_eq!(screen.cell(19, 59).unwrap().fgcolor(), vt100::Color::Idx(1));
    pty.press("a").shows("<a> 80").bytes.clear();
    let sent = String::from_utf8(pty.press("b").shows("<b>").bytes.clone()).unwrap();
    assert!(sent.len() < 30 && !sent.contains("key"), "{sent:?}");
    pty.press("\x0c")
        .until(|pty| String::from_utf8_lossy(&pty.bytes).contains("away"));
    assert_eq!(pty.press("q").exit_status(), 0);
}

#[test]
fn time_passes_without_keys() {
    let mut pty = Pty::extended(
        "CLS: k$ = INKEY$(.2): SLEEP .1: PRINT \"<\"; k$; INKEY$; \">\"; TIMER >= .3",
    );
    assert_eq!(pty.shows("<>-1").exit_status(), 0);
}

#[test]
fn robots_advance_in_real_time() {
    let mut pty = Pty::start("", &["--seed", "1", "robots", "-r", "0.1"]);
    assert_eq!(pty.shows("Another game?").press("\x03").exit_status(), 130);
}

#[test]
fn a_resize_redraws() {
    let mut pty = Pty::extended(ECHO_KEYS);
    let resize = |pty: &mut Pty, rows, cols| {
        pty.emulator = emulator(rows, cols);
        pty.master
            .resize(PtySize {
                rows,
                cols,
                ..PtySize::default()
            })
            .unwrap();
    };
    resize(pty.shows("far away"), 10, 40);
    assert!(!pty.shows("key <> 80").text().contains("far"));
    resize(&mut pty, 30, 100);
    pty.shows("far away").press("x").shows("<x> 100");
}

#[test]
fn suspending_gives_the_terminal_back() {
    let job_control = "set -m; \"$0\" a.bas; echo suspended; read reply; fg";
    let mut pty = Pty::shell(&format!("OPTION EXTENDED\n{ECHO_KEYS}"), job_control);
    pty.shows("far away").press("\x1a").shows("suspended");
    pty.until(Pty::is_restored).press("\r");
    assert_eq!(
        pty.shows("far away")
            .press("z")
            .shows("<z>")
            .press("q")
            .exit_status(),
        0
    );
}

#[test]
fn an_error_is_readable_afterwards() {
    let mut pty = Pty::extended(
        "CURSOR OFF: CURSOR 1, 1: REVERSE ON: PRINT \"go\": k$ = INKEY$(-1)\nPRINT 1 / 0",
    );
    assert_eq!(
        pty.shows("go")
            .press("x")
            .shows("line 3: division by zero")
            .exit_status(),
        1
    );
    assert_ne!(
        pty.emulator.screen().cell(1, 0).unwrap().fgcolor(),
        vt100::Color::Default
    );
}

#[test]
fn signals_restore_the_terminal() {
    let busy = "CURSOR OFF: CURSOR 1, 1: PRINT \"busy\"\nspin: GOTO spin";
    assert_eq!(
        Pty::extended(busy)
            .shows("busy")
            .press("\x03")
            .shows("at line 3")
            .exit_status(),
        130
    );
    let mut pty = Pty::extended(ECHO_KEYS);
    pty.shows("far away").signal("TERM").until(Pty::is_restored);
    assert!(pty.child.wait().unwrap().signal().is_some());
}

#[test]
fn input_on_the_screen_can_be_edited() {
    let mut pty = Pty::extended("CURSOR 5, 5: INPUT \"name\"; n$\nPRINT \"hello \"; n$; \"!\"");
    assert_eq!(
        pty.shows("name?")
            .press("Ax\x7fl")
            .shows("name? Al")
            .press("\r")
            .shows("hello Al!")
            .exit_status(),
        0
    );
}

#[test]
fn leaving_a_game_that_has_no_quit_command() {
    for (key, status) in [("\x04", 3), ("\x03", 130)] {
        let mut pty = Pty::start("", &["wumpus"]);
        assert_eq!(
            pty.shows("INSTRUCTIONS")
                .press("n\r")
                .shows("SHOOT OR MOVE")
                .press(key)
                .exit_status(),
            status
        );
    }
}

#[test]
fn pasted_lines_all_arrive() {
    Pty::start("", &[]).enter("10 A=40\r20 PRINT A+2\rRUN", " 42");
}

#[test]
fn type_break_inspect_continue_save_and_reload() {
    let mut pty = Pty::start("", &[]);
    pty.enter("10 A=6:PRINT \"SPIN\"+\"NING\"", "NING")
        .enter("20 IF B=0 THEN 20", "THEN 20");
    pty.enter("30 PRINT \"GOT\";A+B", "A+B")
        .enter("EDIT 30", "EDIT 30\n30 PRINT")
        .enter("\x7f\x7f*B", "A*B\nREADY");
    pty.enter("RUN", "SPINNING")
        .press("\x03")
        .shows("interrupted at line 20");
    pty.enter("PRINT \"A IS\";A", "A IS 6")
        .enter("B=7", "B=7\nREADY")
        .enter("CONT", "GOT 42");
    pty.enter("NEW", "Discard it?")
        .enter("n", "n\nREADY")
        .enter("SAVE mine", "saved mine.bas");
    let saved = "10 A=6:PRINT \"SPIN\"+\"NING\"\n20 IF B=0 THEN 20\n30 PRINT \"GOT\";A*B\n";
    assert_eq!(pty.folder.read("mine.bas"), saved);
    pty.enter("NEW", "NEW\nREADY")
        .enter("LOAD mine", "LOAD mine\nREADY")
        .enter("LIST", &format!("LIST\n{saved}READY"));
    assert_eq!(pty.enter("BYE", "BYE").exit_status(), 0);
}

const PRINT_KEYS: &str = "PRINT \"go\"; INKEY$: PRINT \"now\"\n\
    WHILE k$ <> \"q\": k$ = INKEY$(-1): PRINT \"<\"; k$; \">\";: WEND";

#[test]
fn named_unknown_and_broken_keys_leave_no_stray_letters() {
    let mut pty = Pty::extended(PRINT_KEYS);
    pty.shows("now")
        .press("\x1b[H\x1b[4~\x1b[5~\x1b[6~\x1b[2~\x1b[3~\x1b[[B\x1b[24~\x1b[?1;2$y\x1b[Z");
    pty.keyboard.write_all(b"\xe9ab").unwrap();
    pty.shows("<HOME><END><PAGEUP><PAGEDOWN><INSERT><DELETE><F2><F12><")
        .until(|pty| String::from_utf8_lossy(&pty.bytes).ends_with("<F12><\u{fffd}><a><b>"));
    pty.press("\x1b")
        .until(|pty| pty.bytes.ends_with(b"<\x1b>"));
}

#[test]
fn an_arrow_that_arrives_in_parts_is_one_key() {
    // A busy machine can stretch the gaps until they are those of three keys, so it tries again.
    loop {
        let mut pty = Pty::extended(PRINT_KEYS);
        pty.shows("now");
        let start = Instant::now();
        for part in ["\x1b", "[", "A"] {
            std::thread::sleep(Duration::from_millis(10));
            pty.press(part);
        }
        if start.elapsed() < Duration::from_millis(60) {
            pty.press("q").shows("now\n<UP><q>");
            return;
        }
    }
}

#[test]
fn a_signal_at_ready_restores_the_terminal() {
    for name in ["TERM", "HUP"].into_iter().filter(|name| !is_ignored(name)) {
        let mut pty = Pty::start("", &[]);
        pty.until(|pty| pty.emulator.screen().bracketed_paste())
            .signal(name)
            .until(|pty| pty.is_restored() && !pty.emulator.screen().bracketed_paste());
        assert!(pty.child.wait().unwrap().signal().is_some());
    }
}

#[test]
fn ctrl_z_with_no_shell_to_resume_does_nothing() {
    let mut pty = Pty::extended(ECHO_KEYS);
    pty.shows("far away").press("\x1a").press("z").shows("<z>");
    assert_eq!(pty.press("q").exit_status(), 0);
}

#[cfg(target_os = "linux")]
#[test]
fn ignored_signals_stay_ignored() {
    let listing = format!("OPTION EXTENDED\n{ECHO_KEYS}");
    let mut pty = Pty::shell(&listing, "trap '' HUP INT TERM; exec \"$0\" a.bas");
    pty.shows("far away").signal("HUP").signal("TERM");
    pty.signal("INT").press("z").shows("<z>");
    assert_eq!(pty.press("q").exit_status(), 0);
}

#[test]
fn typing_shows_when_the_output_goes_to_a_file() {
    let mut pty = Pty::shell("", "exec \"$0\" > out");
    pty.enter("PRINT 6*7", "PRINT 6*7\nREADY");
    assert_eq!(pty.enter("BYE", "BYE").exit_status(), 0);
    assert_eq!(pty.folder.read("out"), " 42 \n");
}

#[test]
fn lines_pasted_after_run_answer_input() {
    let lines = "10 INPUT \"N\";A\r20 INPUT B\r30 PRINT \"SUM\";A+B\rRUN\r40\r2\rLIST 20";
    for paste in [lines.into(), format!("\x1b[200~{lines}\x1b[201~")] {
        let mut pty = Pty::start("", &[]);
        pty.enter(&paste, "N? 40\n? 2\nSUM 42")
            .shows("20 INPUT B\nREADY");
    }
    let on_screen = "10 CURSOR 3,3:INPUT A:PRINT A+1;INKEY$(-1)\rRUN\r41\rK";
    Pty::start("", &[]).enter(&format!("\x1b[200~{on_screen}\x1b[201~"), " 42 K");
}

#[test]
fn a_dumb_terminal_gets_no_escapes() {
    let listing = "OPTION EXTENDED\nCOLOR 4: CLS: CURSOR 2, 2: PRINT \"one\": k$ = INKEY$(-1)\n\
                   INPUT \"two\"; n$: PRINT n$; \"!\": PRINT 1 / 0";
    let mut pty = Pty::shell(listing, "TERM=dumb exec \"$0\"");
    pty.shows("READY").press("LOAD a\rRUN\r").shows(" one");
    pty.press("k").shows("two?").press("hi\r").shows("hi!");
    pty.shows("^\nREADY").press("CLS: COLOR 2: PRINT 6 * 7\r");
    assert_eq!(pty.shows(" 42").press("BYE\r").exit_status(), 0);
    assert!(!pty.bytes.contains(&0x1b));
}

#[test]
fn input_on_the_screen_erases_a_word_or_the_line() {
    let mut pty = Pty::extended("CURSOR 5, 5: INPUT \"name\"; n$\nPRINT \"<\"; n$; \">\"");
    pty.shows("name?")
        .press("wrong words\x15Ada Byron \x17Lovelace\r")
        .shows("<Ada Lovelace>");
}

#[test]
fn an_unnumbered_program_is_listed_and_edited_by_its_rows() {
    let mut pty = Pty::start("OPTION EXTENDED\n\nPRINT \"is\"; 6 *\n", &[]);
    pty.enter("LOAD a", "LOAD a\nREADY")
        .enter("LIST", "   3 | PRINT")
        .enter("EDIT 3", "EDIT 3\nPRINT")
        .enter(" 7", "7\nREADY")
        .enter("RUN", "is 42")
        .enter("SAVE", "saved");
    let saved = "OPTION EXTENDED\n\nPRINT \"is\"; 6 * 7\n";
    assert_eq!(pty.folder.read("a.bas"), saved);
}

#[test]
fn save_asks_before_it_replaces_a_file_that_has_changed() {
    let mut pty = Pty::start("10 END\n", &[]);
    pty.enter("LOAD a", "LOAD a\nREADY");
    pty.folder.write("a.bas", "10 REM FROM AN EDITOR\n");
    pty.enter("SAVE", "a.bas has changed on disk")
        .enter("n", "n\nREADY");
    assert_eq!(pty.folder.read("a.bas"), "10 REM FROM AN EDITOR\n");
}

#[test]
fn rgb_falls_back_on_poorer_terminals() {
    let listing = "OPTION EXTENDED\nCOLOR RGB(255, 135, 0): PRINT \"orange\"";
    for (terminal, colour) in [
        ("COLORTERM=truecolor", vt100::Color::Rgb(255, 135, 0)),
        ("TERM=xterm-256color", vt100::Color::Idx(208)),
        ("TERM=linux", vt100::Color::Idx(9)),
        ("NO_COLOR=1", vt100::Color::Default),
    ] {
        let mut pty = Pty::shell(listing, &format!("{terminal} exec \"$0\" a.bas"));
        let screen = pty.shows("orange").emulator.screen();
        assert_eq!(screen.cell(0, 0).unwrap().fgcolor(), colour, "{terminal}");
    }
}

#[test]
fn keys_typed_ahead_are_dropped_at_a_terminal_but_not_in_a_pipe() {
    let program = "PRINT INKEY$(0); \"go\": a$ = INKEY$(-1): CLEAR KEYS: PRINT \"dropped\"\n\
                   PRINT \"<\"; a$; INKEY$(-1); \">\"";
    let mut pty = Pty::extended(program);
    pty.shows("go").press("abc").shows("dropped");
    pty.press("d").shows("<ad>");
    let piped = pty.folder.run(&["a.bas"], " abc");
    assert!(piped.stdout.ends_with("<ab>\n"));
}

#[test]
fn wide_characters_are_painted_whole() {
    Pty::extended(
        "CURSOR 1, 1: PRINT \"[漢字]|\": PRINT \"🍎🍎a\": k$ = INKEY$(-1)
         CURSOR 1, 3: PRINT \"字\": k$ = INKEY$(-1)",
    )
    .shows("[漢字]|\n🍎🍎a")
    .press("x")
    .shows("[ 字 ]|");
}

#[test]
fn a_key_ends_qbasics_sleep_and_stays_for_inkey() {
    let program = "PRINT \"one\": SLEEP: PRINT \"two\": SLEEP 999: PRINT \"got \"; INKEY$";
    Pty::start(program, &["a.bas"])
        .shows("one")
        .until(|pty| !pty.has_first_modes())
        .press("a")
        .shows("two")
        .press("b")
        .shows("got b");
}

#[test]
fn renum_shows_a_terminal_only_text() {
    let mut pty = Pty::start("1 REM \x1b]0;TITLE\x07\n", &["renum", "a.bas"]);
    pty.shows("10 REM ␛]0;TITLE␇");
}

#[test]
fn a_screen_that_is_taller_than_the_terminal_keeps_its_cursor_in_view() {
    let listing = "10 POKE 1024,1:FOR I=1 TO 30:PRINT I:NEXT:INPUT \"LAST\";A";
    let mut pty = Pty::start(listing, &["--dialect", "c64", "a.bas"]);
    pty.shows("LAST?").press("1\r").shows("has 25 rows");
}
