//! The Apple II, the Commodores and the TRS-80, as far as a text game can tell them apart.
//!
//! On these machines the screen is memory, so all that is printed goes onto a [`Screen`]. While a
//! transcript can show what happens there, the screen stays out of sight, and the text is printed
//! too. The addresses are in the language's table of machines.

mod apple_dos;
mod commodore_files;
mod control_codes;
mod graphics;
mod keyboard;
mod memory;
mod printing;
mod video;

use std::collections::{HashMap, VecDeque};

use language::dialects::Rules;
use language::dialects::machines::Machine;

use super::screen::Screen;
use crate::real::Real;
use crate::state::Vm;
use crate::step::{Step, unexpected};
use video::{Mode, Video, Visibility};

pub struct Micro {
    machine: &'static Machine,
    /// The screen, until it is shown.
    unseen: Screen,
    mode: Mode,
    /// The bytes that have been written, or that start as something other than 0.
    memory: HashMap<u16, u8>,
    /// Keys that have been seen, and that the program has yet to take.
    keys_waiting: VecDeque<char>,
    /// Which of a list of keys are held, as far as that has been asked.
    keys_held: Vec<bool>,
    /// The file that PRINT writes to, after CMD or a WRITE of DOS's.
    output: Option<f64>,
    dos: apple_dos::Dos,
    bus: commodore_files::Bus,
}

impl Micro {
    pub fn new(rules: &Rules) -> Option<Box<Self>> {
        let (machine, (rows, columns)) = (rules.display.machine?, rules.display.size?);
        Some(Box::new(Self {
            machine,
            unseen: video::blank_screen(rows, columns),
            mode: Mode::new(machine, rows),
            memory: machine.initial.iter().copied().collect(),
            keys_waiting: VecDeque::new(),
            keys_held: Vec::new(),
            output: None,
            dos: Default::default(),
            bus: Default::default(),
        }))
    }

    /// The screen as it stands, to be shown from now on.
    pub fn reveal(&mut self) -> Screen {
        let blank = video::blank_screen(self.unseen.rows.len(), self.unseen.rows[0].len());
        std::mem::replace(&mut self.unseen, blank)
    }

    /// The turns of an empty loop that its printing has taken since this was last called.
    pub fn take_printing_cost(&mut self) -> f64 {
        std::mem::take(&mut self.mode.cost)
    }
}

impl<N: Real> Vm<N> {
    fn micro(&mut self) -> Step<&mut Micro> {
        self.devices
            .micro
            .as_deref_mut()
            .map_or_else(unexpected, Ok)
    }

    /// Works on the screen, and then shows it if a transcript will no longer do.
    fn video<T>(&mut self, action: impl FnOnce(&mut Video) -> T) -> Step<T> {
        // What a command at the prompt prints is no part of the game.
        let is_command = self.pc > self.code.starts[self.code.first_command] as usize;
        if !is_command {
            self.open_screen()?;
        }
        let devices = &mut self.devices;
        let Some(micro) = devices.micro.as_deref_mut() else {
            return unexpected();
        };
        let transcript = devices.screen.is_none().then_some(&mut devices.printer);
        let mut video = Video {
            screen: devices.screen.as_mut().unwrap_or(&mut micro.unseen),
            machine: micro.machine,
            mode: &mut micro.mode,
            pen: &mut devices.pen,
            transcript,
            visibility: Visibility::InTranscript,
        };
        let result = action(&mut video);
        let needs_screen = match video.visibility {
            Visibility::InTranscript => false,
            Visibility::OnlyAsStyle => devices.settings.has_player && !is_command,
            Visibility::OnlyOnScreen => true,
        };
        if needs_screen {
            devices.needs.screen = true;
            self.open_screen()?;
        }
        Ok(result)
    }
}
