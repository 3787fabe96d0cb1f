//! Windows.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::windows::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Component, Path, Prefix};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use crossterm_winapi::{ConsoleMode, Handle};
use play::keys::Input;

// Signals

pub const FATAL_SIGNALS: &[i32] = &[signal_hook::consts::SIGBREAK];
pub const REDRAW_SIGNALS: &[i32] = &[];

pub fn suspend_signal() -> Option<i32> {
    None
}

pub fn is_ignored(_: i32) -> bool {
    false
}

/// Nothing can hold back `taskkill /f`, so nothing has to be enforced.
pub fn enforce(_: &[i32], _: Arc<AtomicBool>) -> io::Result<()> {
    Ok(())
}

// The keyboard

pub type KeyEvents = fn(Duration) -> io::Result<Option<Input>>;

pub const KEY_EVENTS: Option<KeyEvents> = Some(|pause| {
    if !event::poll(pause)? {
        return Ok(None);
    }
    let held = |key: KeyEvent| match key.code {
        KeyCode::Char(character) => character.to_lowercase().collect(),
        _ => key_name(key),
    };
    Ok(Some(match event::read()? {
        Event::Key(key) if key.is_release() => Input::Up(held(key)),
        Event::Key(key) => Input::Down {
            key: held(key),
            typed: key_name(key),
        },
        Event::FocusLost => Input::LostFocus,
        _ => Input::Typed(String::new()),
    }))
});

fn key_name(key: KeyEvent) -> String {
    // AltGr arrives as Ctrl and Alt together, and types an ordinary character.
    let is_control =
        key.modifiers.contains(KeyModifiers::CONTROL) && !key.modifiers.contains(KeyModifiers::ALT);
    let name = match key.code {
        KeyCode::Char(letter) if is_control && letter.is_ascii_alphabetic() => {
            return char::from(letter as u8 % 32).into();
        }
        KeyCode::Char(character) => return character.into(),
        KeyCode::F(number @ 1..=12) => return format!("F{number}"),
        KeyCode::Enter => "\r",
        KeyCode::Tab => "\t",
        KeyCode::Backspace => "\x08",
        KeyCode::Esc => "\x1b",
        KeyCode::Up => "UP",
        KeyCode::Down => "DOWN",
        KeyCode::Left => "LEFT",
        KeyCode::Right => "RIGHT",
        KeyCode::Home => "HOME",
        KeyCode::End => "END",
        KeyCode::PageUp => "PAGEUP",
        KeyCode::PageDown => "PAGEDOWN",
        KeyCode::Insert => "INSERT",
        KeyCode::Delete => "DELETE",
        _ => "",
    };
    name.into()
}

/// Ctrl-C does not end a wait, so it is noticed this much later.
pub const LONGEST_WAIT: Duration = Duration::from_millis(50);

pub fn sleep(pause: Duration) {
    std::thread::sleep(pause);
}

/// A pipe cannot be polled, so this waits for as long as it takes.
pub fn read_input(buffer: &mut [u8], _: Duration) -> io::Result<Option<usize>> {
    io::stdin().read(buffer).map(Some)
}

pub fn discard_input() {
    while event::poll(Duration::ZERO).unwrap_or(false) && event::read().is_ok() {}
}

pub fn soften_raw_mode() -> io::Result<()> {
    const ENABLE_PROCESSED_INPUT: u32 = 1;
    let console = ConsoleMode::from(Handle::current_in_handle()?);
    console.set_mode(console.mode()? | ENABLE_PROCESSED_INPUT)
}

pub fn terminal_size() -> io::Result<(u16, u16)> {
    crossterm::terminal::size()
}

pub fn enable_escapes() -> bool {
    crossterm::ansi_support::supports_ansi()
}

// The user and files

/// Windows has no small number for a user, so this is made from the name.
pub fn user_id() -> u32 {
    let name = std::env::var("USERNAME").unwrap_or_default().to_lowercase();
    let mix = |id, byte| (id * 257 + u32::from(byte)) % 999_983;
    name.bytes().fold(0, mix)
}

/// Even to ask about `\\host\share` would send the user's credentials to that host, so names are
/// judged by their text, before the system sees them.
pub fn is_plain_path(path: &Path) -> bool {
    path.components().all(|part| match part {
        Component::Prefix(prefix) => matches!(prefix.kind(), Prefix::Disk(_)) && path.has_root(),
        Component::Normal(name) => is_plain_name(&name.to_string_lossy()),
        Component::RootDir => path.is_absolute(),
        Component::CurDir | Component::ParentDir => true,
    })
}

fn is_plain_name(name: &str) -> bool {
    // `nul.txt` is the device too.
    let stem = name.split('.').next().unwrap_or_default();
    let stem = stem.trim_end().to_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    let is_device = ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&&*stem)
        || port.is_some_and(|n| n.chars().count() == 1 && "0123456789¹²³".contains(n));
    // A colon names a hidden stream, and a dot or space at the end is dropped.
    !is_device && !name.contains([':', '*', '?', '<', '>', '"', '|']) && !name.ends_with(['.', ' '])
}

pub fn is_hidden(entry: &fs::DirEntry) -> bool {
    const HIDDEN: u32 = 2;
    entry.file_name().as_encoded_bytes().starts_with(b".")
        || entry
            .metadata()
            .is_ok_and(|file| file.file_attributes() & HIDDEN != 0)
}

pub fn use_ordinary_permissions(_: &mut tempfile::Builder) {}

pub fn private_permissions() -> Option<fs::Permissions> {
    None
}

/// It takes its permissions from the user's profile, which is private.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

pub fn share(_: &File) {}

pub fn open_itself(path: &Path, to_write: bool) -> io::Result<File> {
    const FILE_FLAG_OPEN_REPARSE_POINT: u32 = 0x0020_0000;
    File::options()
        .read(true)
        .write(to_write)
        .custom_flags(FILE_FLAG_OPEN_REPARSE_POINT)
        .open(path)
}
