//! What each instruction does.

use std::cmp::Ordering;

use language::diagnostic::{Cause, Diagnostic};

use super::event::{Ending, Event};
use super::real::Real;
use super::state::Vm;
use super::step::{Step, fault, raise, tell};
use crate::compile::code::{Address, Code, Op, Operand, Reg};

impl<N: Real> Vm<N> {
    #[inline(always)]
    pub fn execute(&mut self, op: &Op, code: &Code) -> Step {
        match *op {
            Op::Move {
                to: Operand::Text(to),
                from,
            } => self.substring(to, from, 0, usize::MAX)?,
            Op::Move { to, from } => self.numbers[usize::from(to.reg())] = self.real(from.reg()),
            Op::Load { to, constant } => {
                self.set_number(to, code.far_constants[constant as usize])?
            }
            Op::Convert { ty, to, a } => {
                self.set_number(to, self.converted(ty, self.real(a).to_f64())?)?
            }
            Op::Negate { to, a } => self.numbers[usize::from(to)] = -self.real(a),
            Op::Not { to, a } => self.not(to, self.real(a).to_f64())?,
            Op::Arithmetic { operator, to, a, b } => {
                self.arithmetic(operator, to, self.real(a), self.real(b))?
            }
            Op::Join { to, a, b } => self.join(to, a, b)?,
            Op::Compare { relation, to, a, b } => {
                self.set_truth(to, relation.holds(self.compare(a, b)))
            }
            Op::CompareTexts { relation, to, a, b } => {
                let holds = relation.holds(self.compare_texts(a, b));
                self.set_truth(to, holds);
            }
            Op::Builtin {
                builtin,
                to,
                arguments,
            } => self.builtin(builtin, to, code.list(arguments))?,

            Op::Dim {
                array,
                bounds,
                has_lowest,
                keeps,
            } => self.dim(array, code.list(bounds), has_lowest, keeps)?,
            Op::Fetch { to, depth } => self.fetch(to, depth)?,
            Op::Store { from, depth } => self.store_through(from, depth)?,
            Op::Get {
                to,
                array,
                subscripts,
            } => self.get(to, array, code.list(subscripts))?,
            Op::Set {
                from,
                array,
                subscripts,
            } => self.put(from, array, code.list(subscripts))?,

            Op::Jump(target) => self.pc = target as usize,
            Op::JumpIf {
                relation,
                a,
                b,
                target,
            } => self.jump_if(relation.holds(self.compare(a, b)), target),
            Op::JumpIfTexts {
                relation,
                a,
                b,
                target,
            } => {
                let holds = relation.holds(self.compare_texts(a, b));
                self.jump_if(holds, target);
            }
            Op::On {
                selector,
                gosub,
                first,
                count,
            } => {
                let choices = &code.choices[first as usize..][..usize::from(count)];
                self.on(self.real(selector).to_f64(), choices, gosub)?;
            }
            Op::Gosub(target) => self.gosub(target)?,
            Op::Return => self.pc = self.pop_gosub()? as usize,
            Op::For {
                counter,
                from,
                limit,
                step,
                tests_first,
            } => {
                self.open_for(
                    counter,
                    [from, limit, step].map(|r| self.real(r)),
                    tests_first,
                )?;
            }
            Op::Next { counter, .. } => self.next(counter)?,
            Op::LoopStart {
                id,
                counter,
                from,
                limit,
                step,
            } => {
                self.loop_start(id, counter, [from, limit, step].map(|r| self.real(r)));
            }
            Op::LoopNext { id, counter, body } => self.loop_next(id, counter, body)?,

            Op::Define(id) => self.meanings[code.program.routine(id).first.0 as usize] = Some(id),
            Op::Require(name) => _ = self.meaning(name)?,
            Op::Call(site) => self.call(&code.calls[site as usize], code)?,
            Op::Leave => self.leave(code)?,

            Op::Channel(number) => self.select_channel(number.map(|n| self.real(n).to_f64()))?,
            Op::Print(value) => self.print_value(value)?,
            Op::PrintLiteral(index) => self.print_string(&code.literals[index as usize])?,
            Op::PrintUsing {
                format,
                values,
                ends_line,
            } => self.print_using(format, code.list(values), ends_line)?,
            Op::NextZone => self.next_zone()?,
            Op::EndLine => self.end_line()?,
            Op::Input(site) => self.input(&code.inputs[site as usize])?,
            Op::Take { to, otherwise } => match self.devices.replies.pop() {
                Some(value) => self.set(to, &value)?,
                None => self.pc = otherwise as usize,
            },
            Op::Read(to) => {
                let value = self.read(matches!(to, Operand::Text(_)))?;
                self.set(to, &value)?;
            }
            Op::Restore(index) => self.next_datum = index as usize,

            Op::OnError { handler, is_local } => self.on_error(handler, is_local)?,
            Op::Resume { next } => self.resume(next)?,
            Op::ResumeAt(target) => self.resume_at(target)?,
            Op::Raise(index) => raise(code.faults[index as usize].clone())?,
            Op::Reset => self.close_all().map(|()| self.reset())?,
            Op::Stop => self.stop()?,
            Op::End(status) => self.end(status)?,
            Op::Ready => self.finish(0)?,

            Op::Statement(index) => self.begin_statement(index as usize)?,
            Op::Compared(a, b) => self.note_comparison(a, b),
            Op::Assigned {
                symbol,
                value,
                subscripts,
            } => self.note_assignment(symbol, value, code.list(subscripts))?,
        }
        Ok(())
    }

    /// No register holds NaN, so any two can be compared.
    fn compare(&self, a: Reg, b: Reg) -> Ordering {
        self.real(a)
            .partial_cmp(&self.real(b))
            .unwrap_or(Ordering::Equal)
    }

    fn jump_if(&mut self, condition: bool, target: Address) {
        if condition {
            self.pc = target as usize;
        }
    }

    fn stop(&mut self) -> Step {
        if !self.devices.settings.can_continue {
            self.close_all()?;
        }
        let note = Diagnostic::note(Cause::Stop, self.code.spans[self.pc - 1], "stopped by STOP");
        tell(Event::Ended(Ending::Stopped(note)))
    }

    fn end(&mut self, status: Option<Reg>) -> Step {
        let status = match status {
            Some(register) => self.ranged(Operand::Number(register), "an exit status", 0, 255)?,
            None => 0,
        };
        self.close_all()?;
        self.finish(status as u8)
    }

    fn finish(&mut self, status: u8) -> Step {
        // There may be no instruction after this one.
        self.pc -= 1;
        tell(Event::Ended(Ending::Finished(status)))
    }

    pub fn count_step(&mut self) -> Step {
        if let Some(limit) = self.devices.settings.max_steps
            && self.devices.steps >= limit
        {
            return fault(
                Cause::Limit,
                format!("the program has run the {limit} steps that --max-steps allows"),
            );
        }
        self.devices.steps += 1;
        Ok(())
    }

    fn begin_statement(&mut self, index: usize) -> Step {
        self.count_step()?;
        self.devices.reached[index] = true;
        if self.devices.prints_line_numbers {
            self.print_line_number(index)?;
        }
        if self.devices.tracing {
            tell(Event::Statement(index))
        } else {
            Ok(())
        }
    }
}
