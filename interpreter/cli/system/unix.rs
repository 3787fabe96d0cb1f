//! Linux, macOS and the other Unixes.

use std::fs::{self, DirBuilder, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use play::keys::Input;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags};
use rustix::process;
use rustix::termios::{self, LocalModes, OptionalActions, OutputModes, QueueSelector};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH};

// Signals

pub const FATAL_SIGNALS: &[i32] = &[SIGTERM, SIGHUP, SIGQUIT];
pub const REDRAW_SIGNALS: &[i32] = &[SIGWINCH, SIGCONT];

/// Ctrl-Z, if there is a shell to say `fg` afterwards. Such a shell gives each job a process group
/// apart from that of the session's leader.
pub fn suspend_signal() -> Option<i32> {
    (process::getsid(None) != Ok(process::getpgrp())).then_some(SIGTSTP)
}

/// Whether the parent, such as `nohup`, has asked for this. Only Linux says so to safe code.
pub fn is_ignored(signal: i32) -> bool {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let mask = mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok());
    mask.is_some_and(|mask| mask >> (signal - 1) & 1 == 1)
}

/// Sees that a fatal signal ends the process even where the main thread cannot notice it: at once
/// in the line editor, and after a while if it is stuck, as on a full pipe.
pub fn enforce(signals: &[i32], is_editing: Arc<AtomicBool>) -> io::Result<()> {
    const GRACE: Duration = Duration::from_secs(5);
    const BRACKETED_PASTE_OFF: &[u8] = b"\x1b[?2004l\n";
    let first_modes = termios::tcgetattr(io::stdin());
    let mut signals = signal_hook::iterator::Signals::new(signals)?;
    thread::Builder::new().spawn(move || {
        let Some(signal) = signals.forever().next() else {
            return;
        };
        let start = Instant::now();
        while !is_editing.load(Relaxed) && start.elapsed() < GRACE {
            thread::sleep(Duration::from_millis(10));
        }
        if let Ok(modes) = first_modes {
            _ = termios::tcsetattr(io::stdin(), OptionalActions::Now, &modes);
        }
        if is_editing.load(Relaxed) {
            let terminal = File::options().write(true).open("/dev/tty");
            _ = terminal.and_then(|mut terminal| terminal.write_all(BRACKETED_PASTE_OFF));
        }
        _ = signal_hook::low_level::emulate_default_handler(signal);
    })?;
    Ok(())
}

// The keyboard

/// Waits up to so long for something from the keyboard.
pub type KeyEvents = fn(Duration) -> io::Result<Option<Input>>;

/// Here a terminal sends bytes, and the decoder for pipes reads them. crossterm's would take an
/// arrow that arrives in two parts for three keys, and lose the key after a byte that is not UTF-8.
pub const KEY_EVENTS: Option<KeyEvents> = None;

/// A signal ends any wait, so this matters only for one that comes just before a wait begins.
pub const LONGEST_WAIT: Duration = Duration::from_millis(250);

pub fn sleep(pause: Duration) {
    _ = poll(&mut [], Timespec::try_from(pause).as_ref().ok());
}

/// Reads stdin, or gives `None` if there is nothing to read within `pause`.
pub fn read_input(buffer: &mut [u8], pause: Duration) -> io::Result<Option<usize>> {
    let stdin = io::stdin();
    let files = &mut [PollFd::new(&stdin, PollFlags::IN)];
    match poll(files, Timespec::try_from(pause).as_ref().ok()) {
        Ok(0) | Err(rustix::io::Errno::INTR) => Ok(None),
        Ok(_) => Ok(Some(rustix::io::read(&stdin, buffer)?)),
        Err(error) => Err(error.into()),
    }
}

pub fn discard_input() {
    _ = termios::tcflush(io::stdin(), QueueSelector::IFlush);
}

/// In raw mode, keeps Ctrl-C and Ctrl-Z signals, so they work in a loop that never reads a key.
pub fn soften_raw_mode() -> io::Result<()> {
    let mut modes = termios::tcgetattr(io::stdin())?;
    modes.local_modes |= LocalModes::ISIG;
    modes.output_modes |= OutputModes::OPOST;
    termios::tcsetattr(io::stdin(), OptionalActions::Now, &modes)?;
    Ok(())
}

/// Columns and rows. crossterm's plain `size` would run `tput` if the terminal gave none.
pub fn terminal_size() -> io::Result<(u16, u16)> {
    crossterm::terminal::window_size().map(|size| (size.columns, size.rows))
}

/// Asks the system to pass escape sequences to the terminal, and says whether it will.
pub fn enable_escapes() -> bool {
    true
}

// The user and files

pub fn user_id() -> u32 {
    process::getuid().as_raw()
}

/// Whether a name can mean only an ordinary place on this machine's disks.
pub fn is_plain_path(_: &Path) -> bool {
    true
}

pub fn is_hidden(entry: &fs::DirEntry) -> bool {
    entry.file_name().as_encoded_bytes().starts_with(b".")
}

/// Gives a temporary file the mode of any new file, which the umask then narrows.
pub fn use_ordinary_permissions(builder: &mut tempfile::Builder) {
    builder.permissions(Permissions::from_mode(0o666));
}

/// Those of a file that only the user can read, where the folder does not see to that.
pub fn private_permissions() -> Option<Permissions> {
    Some(Permissions::from_mode(0o600))
}

/// Makes a folder, and any above it, that only the user can enter.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Lets other users open a lock that this one has made, whatever the umask.
pub fn share(lock: &File) {
    _ = lock.set_permissions(Permissions::from_mode(0o666));
}

/// Opens a file without following a link or waiting on a pipe.
pub fn open_itself(path: &Path, to_write: bool) -> io::Result<File> {
    let access = if to_write {
        OFlags::RDWR
    } else {
        OFlags::RDONLY
    };
    let flags = access | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    Ok(rustix::fs::open(path, flags, Mode::empty())?.into())
}
