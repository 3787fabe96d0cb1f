//! GOSUB, ON and FOR.

use language::dialects::rules::OutOfRange;
use language::limits;
use language::resolve::program::SymbolId;

use super::frame::{Frame, Progression, find_loop, open_loop};
use super::real::Real;
use super::state::Vm;
use super::step::{Cause, Step, fault};
use crate::compile::code::{Address, Reg};

impl<N: Real> Vm<N> {
    pub fn check_depth(&self) -> Step {
        let limit = limits::CONTROL_DEPTH;
        if self.frames.len() < limit {
            return Ok(());
        }
        fault(
            Cause::Limit,
            format!("more than {limit} GOSUBs and FOR loops are open; is a RETURN missing?"),
        )
    }

    pub fn gosub(&mut self, target: Address) -> Step {
        self.check_depth()?;
        self.frames.push(Frame::Gosub {
            resume: self.pc as Address,
        });
        self.pc = target as usize;
        Ok(())
    }

    /// Drops the innermost GOSUB and the loops that it opened, and gives the place to go on from.
    pub fn pop_gosub(&mut self) -> Step<Address> {
        let depth = self
            .frames
            .iter()
            .rposition(|frame| !matches!(frame, Frame::For { .. }));
        let Some((depth, Frame::Gosub { resume })) = depth.map(|depth| (depth, self.frames[depth]))
        else {
            return fault(Cause::ReturnWithoutGosub, "RETURN without GOSUB");
        };
        self.frames.truncate(depth);
        Ok(resume)
    }

    pub fn on(&mut self, selector: f64, choices: &[Address], gosub: bool) -> Step {
        let choice = self.whole(selector);
        let (lowest, highest) = match self.rules.running.on_out_of_range {
            OutOfRange::FallsThrough => (f64::MIN, f64::MAX),
            OutOfRange::FallsThroughInByte => (0.0, 255.0),
            OutOfRange::Fails => (1.0, choices.len() as f64),
        };
        if choice < lowest || choice > highest {
            let value = self.shown(selector);
            return fault(
                Cause::Argument,
                format!("ON needs a value from {lowest} to {highest}, not {value}"),
            );
        }
        match (choice as usize)
            .checked_sub(1)
            .and_then(|index| choices.get(index))
        {
            Some(&target) if gosub => self.gosub(target)?,
            Some(&target) => self.pc = target as usize,
            None => {}
        }
        Ok(())
    }

    pub fn open_for(
        &mut self,
        counter: Reg,
        [from, limit, step]: [N; 3],
        tests_first: bool,
    ) -> Step {
        self.check_depth()?;
        let progression = Progression::new(limit, step);
        self.numbers[usize::from(counter)] = from;
        if !tests_first || progression.goes_on(from) {
            self.pc += usize::from(tests_first);
            open_loop(&mut self.frames, counter, self.pc as Address, progression);
        }
        Ok(())
    }

    pub fn next(&mut self, wanted: Option<Reg>) -> Step {
        let found = find_loop(&self.frames, wanted).map(|depth| (depth, self.frames[depth]));
        let Some((
            depth,
            Frame::For {
                counter,
                body,
                progression,
            },
        )) = found
        else {
            return fault(Cause::NextWithoutFor, "NEXT without FOR");
        };
        let again = progression.goes_on(self.advance(counter, progression.step)?);
        self.frames.truncate(depth + usize::from(again));
        if again {
            self.pc = body as usize;
        }
        Ok(())
    }

    pub fn loop_start(&mut self, id: u32, counter: Reg, [from, limit, step]: [N; 3]) {
        let endless = Progression {
            step,
            low: -N::MAX,
            high: N::MAX,
        };
        let progression = if step == N::ZERO {
            endless
        } else {
            Progression::new(limit, step)
        };
        self.loops[id as usize] = progression;
        self.numbers[usize::from(counter)] = from;
        self.pc += usize::from(progression.holds(from));
    }

    pub fn loop_next(&mut self, id: u32, counter: Reg, body: Address) -> Step {
        let progression = self.loops[id as usize];
        if progression.holds(self.advance(counter, progression.step)?) {
            self.pc = body as usize;
        }
        Ok(())
    }

    fn advance(&mut self, counter: Reg, step: N) -> Step<N> {
        let ty = self.code.program.symbol(SymbolId(counter)).ty;
        let value = self.converted(ty, (self.real(counter) + step).to_f64())?;
        self.set_number(counter, value)?;
        Ok(self.real(counter))
    }
}
