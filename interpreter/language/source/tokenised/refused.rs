//! The binary files that hold a program, and that retrobasic does not read.

const SAVE: &str = "load it there or in an emulator, and get text with SAVE \"NAME\",A";
const LIST: &str = "load it there or in an emulator, and LIST it to a file";

/// What a file is, and the way to get a program out of it.
pub type Refusal = (&'static str, &'static str);

/// A disk or a tape, known by its signature, its size or its extension.
pub fn image(name: &str, bytes: &[u8]) -> Option<Refusal> {
    const COMMODORE_DISK: Refusal = (
        "a Commodore disk image",
        "get a program out with `c1541 DISK.d64 -extract`, which comes with VICE, and run that",
    );
    const APPLE_DISK: Refusal = (
        "an Apple II disk image",
        "get a program out with AppleCommander (`ac -g DISK.dsk NAME`) or CiderPress, and run that",
    );
    const TRS80_TOOL: &str = "get a program out with `trs80-tool convert`, and run that";
    let starts = |any: &[&str]| any.iter().any(|it| bytes.starts_with(it.as_bytes()));
    let after_leader = |byte: u8| &bytes[bytes.iter().take_while(|&&one| one == byte).count()..];
    let has_leader = |byte: u8, sync: u8| {
        after_leader(byte).starts_with(&[sync]) && after_leader(byte).len() + 8 < bytes.len()
    };
    let extension = name.rsplit('.').next()?.to_ascii_lowercase();
    if !bytes.contains(&0) {
        return None;
    }
    Some(match (bytes.len(), &*extension) {
        _ if starts(&["C64 tape", "C64S tape"]) => (
            "a Commodore tape archive",
            "get a program out with `c1541 -format x,1 d64 x.d64 -tape NAME.t64 -extract`, which comes with VICE, and run that",
        ),
        _ if starts(&["C64-TAPE-RAW", "C16-TAPE-RAW"]) => (
            "a Commodore tape image",
            "get a program out with WAV-PRG, or load it in VICE and SAVE it, and run that",
        ),
        _ if starts(&["GCR-1541"]) => COMMODORE_DISK,
        _ if starts(&["WOZ1", "WOZ2", "2IMG"]) => APPLE_DISK,
        _ if has_leader(0, 0xA5) || has_leader(0x55, 0x7F) => ("a TRS-80 tape image", TRS80_TOOL),
        _ if has_leader(0x55, 0x3C) => ("a Color Computer tape image", LIST),
        _ if starts(&["ZXTape!"]) || bytes.starts_with(&[19, 0, 0]) => (
            "a Sinclair tape image",
            "get text with `listbasic`, which comes with Fuse",
        ),
        (174_848 | 175_531 | 196_608 | 349_696, _) | (_, "d64" | "d71" | "d81") => COMMODORE_DISK,
        (143_360 | 232_960, _) | (_, "do" | "po" | "nib" | "2mg") => APPLE_DISK,
        (161_280, _) => ("a Color Computer disk image", SAVE),
        (_, "atr" | "xfd") => ("an Atari disk image", LIST),
        (_, "ssd" | "dsd" | "uef") => ("a BBC disk or tape image", LIST),
        (89_600 | 102_400 | 204_800, _) | (_, "jv1" | "jv3" | "dmk") => {
            ("a TRS-80 disk image", TRS80_TOOL)
        }
        (_, "dsk" | "img" | "cas" | "tap" | "wav") => (
            "a disk or tape image",
            "get a program out with a tool for its machine, such as `trs80-tool` or `mtools`, and run that",
        ),
        _ => return None,
    })
}

/// A program in tokens that none of the formats could read.
pub fn program(bytes: &[u8]) -> Option<Refusal> {
    Some(match *bytes {
        // The byte-order marks of UTF-16.
        [0xFE, 0xFF, ..] | [0xFF, 0xFE] | [0xFF, 0xFE, _, 0 | 0x20, ..] => return None,
        [0xFE, ..] => (
            "a protected MBASIC or GW-BASIC program, saved with ,P",
            "get text from an unprotected copy with SAVE \"NAME\",A",
        ),
        _ if is_color_computer(bytes) => ("a tokenised Color Computer program", SAVE),
        [0xFF, ..] | [0xD3, 0xD3, 0xD3, ..] => (
            "a damaged program, or one tokenised by a Microsoft BASIC that retrobasic lacks",
            SAVE,
        ),
        [0xFC, 0, ..] => (
            "a QuickBASIC program in its fast form",
            "save it there as text",
        ),
        [0, 0, 0, 1, ..] => ("a tokenised Atari BASIC program", LIST),
        [b'\r', .., b'\r', 0xFF] => ("a tokenised BBC BASIC program", LIST),
        [1, 4 | 8 | 0x10 | 0x12 | 0x1C, ..] => (
            "a damaged Commodore program, or one with words that came after BASIC 2",
            "get text with `petcat -o NAME.bas -- NAME.prg`, which comes with VICE",
        ),
        _ => return None,
    })
}

/// It gives its length after the first byte, high byte first.
pub fn is_color_computer(bytes: &[u8]) -> bool {
    matches!(*bytes, [0xFF, high, low, ref rest @ ..] if usize::from(u16::from_be_bytes([high, low])) == rest.len())
}
