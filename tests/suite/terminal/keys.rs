//! Held keys, and editing a reply.

use super::Pty;

const SHOW_HELD: &str = "DO: CLS: CURSOR 1, 1\n\
    PRINT \"held\"; -KEYDOWN(\"left\"); -KEYDOWN(\"SPACE\"); \"typed \"; t$\n\
    t$ = t$ + LEFT$(INKEY$, 1): FRAME 60\nLOOP";

fn has_sent(pty: &Pty, text: &str) -> bool {
    String::from_utf8_lossy(&pty.bytes).contains(text)
}

#[test]
fn the_kitty_protocol_tells_which_keys_are_down_and_is_turned_off_again() {
    let mut pty = Pty::extended(SHOW_HELD);
    pty.until(|pty| has_sent(pty, "\x1b[?u")).press("\x1b[?0u");
    pty.until(|pty| has_sent(pty, "\x1b[>31u"));
    pty.press("\x1b[D\x1b[32;;32u").shows("held 1  1 typed L");
    pty.press("\x1b[1;1:3D").shows("held 0  1");
    pty.press("\x1b[O").shows("held 0  0");
    if !crate::support::is_ignored("INT") {
        assert_eq!(pty.press("\x1b[99;5u").exit_status(), 130);
        assert!(has_sent(&pty, "\x1b[<u"));
    }
}

#[test]
fn another_terminal_holds_a_key_until_its_repeat_is_overdue() {
    let mut pty = Pty::extended(SHOW_HELD);
    pty.shows("held 0  0")
        .press("\x1b[D")
        .shows("held 1  0")
        .shows("held 0  0 typed L");
    assert!(!has_sent(&pty, "\x1b[>"));
}

#[test]
fn replies_have_cursor_keys_and_history_on_the_screen_and_off_it() {
    for start in ["", "CURSOR 2, 1: "] {
        let program =
            "FOR i = 1 TO 3: PRINT i;: LINE INPUT \"> \"; a$: PRINT \"<\"; a$; \">\": NEXT";
        let mut pty = Pty::extended(&format!("{start}{program}"));
        pty.shows("1 >").until(|pty| !pty.has_first_modes());
        pty.press("o nrth\x1b[D\x1b[D\x1b[Do\x1b[Hg\r")
            .shows("1 > go north\n<go north>");
        pty.press("\x1b[A\x17east\r").shows("2 > go east");
        pty.press("x\x1b[A\x1b[A\x1b[B\x01\x1b[3~n\r")
            .shows("<no east>");
        assert_eq!(pty.exit_status(), 0);
    }
}

#[test]
fn a_reply_is_edited_across_the_right_edge() {
    let mut pty = Pty::extended("PRINT SPACE$(76);: LINE INPUT \">\"; a$: PRINT \"got \"; a$");
    pty.shows(">").until(|pty| !pty.has_first_modes());
    pty.press("abcdef\x7f\x7f\x7f\x7fXYZ\x01-\r")
        .shows("got -abXYZ");
    assert!(
        pty.text().replace('\n', "").contains(">-abXYZ"),
        "{}",
        pty.text()
    );
}
