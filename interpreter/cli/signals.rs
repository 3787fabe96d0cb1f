//! Signals, as flags that the rest of the program looks at when it is safe to.
//!
//! A signal that the parent has asked to be ignored stays ignored.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Once};

use signal_hook::consts::SIGINT;
use signal_hook::{flag, low_level};

use super::system;

/// Ctrl-C is caught from the first use of this.
pub static SIGNALS: LazyLock<Signals> = LazyLock::new(|| {
    let signals = Signals::default();
    if !system::is_ignored(SIGINT) {
        _ = flag::register(SIGINT, Arc::clone(&signals.interrupt));
    }
    signals
});

#[derive(Default)]
pub struct Signals {
    interrupt: Arc<AtomicBool>,
    /// The signal that is to end the process once it has tidied up, or 0.
    fatal: Arc<AtomicUsize>,
    suspend: Arc<AtomicBool>,
    redraw: Arc<AtomicBool>,
    /// While the terminal is as we found it, Ctrl-Z does what it always does.
    terminal_is_normal: Arc<AtomicBool>,
    is_editing: Arc<AtomicBool>,
}

impl Signals {
    /// From now on a signal that would end the process waits for [`Self::obey_fatal`], so that the
    /// terminal can be restored and files and a recording saved.
    pub fn hold_fatal(&self) {
        static REGISTER: Once = Once::new();
        REGISTER.call_once(|| {
            let mut signals = system::FATAL_SIGNALS.to_vec();
            signals.retain(|&signal| !system::is_ignored(signal));
            for &signal in &signals {
                _ = flag::register_usize(signal, Arc::clone(&self.fatal), signal as usize);
            }
            _ = system::enforce(&signals, Arc::clone(&self.is_editing));
        });
    }

    /// Runs the line editor, which changes the terminal and looks at no flag.
    pub fn while_editing<T>(&self, edit: impl FnOnce() -> T) -> T {
        self.hold_fatal();
        self.is_editing.store(true, Relaxed);
        let result = edit();
        self.is_editing.store(false, Relaxed);
        result
    }

    pub fn guard_terminal(&self, is_changed: bool) {
        static REGISTER: Once = Once::new();
        self.terminal_is_normal.store(!is_changed, Relaxed);
        self.hold_fatal();
        REGISTER.call_once(|| {
            if let Some(signal) = system::suspend_signal()
                && !system::is_ignored(signal)
            {
                let is_normal = Arc::clone(&self.terminal_is_normal);
                _ = flag::register_conditional_default(signal, is_normal);
                _ = flag::register(signal, Arc::clone(&self.suspend));
            }
            for &signal in system::REDRAW_SIGNALS {
                _ = flag::register(signal, Arc::clone(&self.redraw));
            }
        });
        self.suspend.store(false, Relaxed);
    }

    pub fn should_stop(&self) -> bool {
        self.interrupt.load(Relaxed) || self.has_fatal()
    }

    pub fn has_fatal(&self) -> bool {
        self.fatal.load(Relaxed) != 0
    }

    /// Whether a wait should end, so that some signal can be dealt with.
    pub fn any_waiting(&self) -> bool {
        let for_terminal = self.suspend.load(Relaxed) || self.redraw.load(Relaxed);
        self.should_stop() || (for_terminal && !self.terminal_is_normal.load(Relaxed))
    }

    pub fn forget_interrupt(&self) {
        self.interrupt.store(false, Relaxed);
    }

    pub fn take_suspend(&self) -> bool {
        self.suspend.swap(false, Relaxed)
    }

    pub fn take_redraw(&self) -> bool {
        self.redraw.swap(false, Relaxed)
    }

    /// Does what a terminal does for Ctrl-C or Ctrl-Z, and gives whether the key was one of them.
    pub fn raise_for_key(&self, key: &str) -> bool {
        let signal = match key {
            "\x03" => Some(SIGINT),
            "\x1a" => system::suspend_signal(),
            _ => None,
        };
        signal.is_some_and(|signal| low_level::raise(signal).is_ok())
    }

    /// Returns after `fg`.
    pub fn suspend_now(&self) {
        if let Some(signal) = system::suspend_signal() {
            _ = low_level::emulate_default_handler(signal);
        }
    }

    /// Dies of a signal that was held back, so that the parent sees the true cause.
    pub fn obey_fatal(&self) {
        if let signal @ 1.. = self.fatal.load(Relaxed) {
            _ = low_level::emulate_default_handler(signal as i32);
        }
    }
}
