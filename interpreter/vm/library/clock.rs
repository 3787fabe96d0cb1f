//! The clock, the calendar, and waiting.

use crate::compile::code::Operand;
use crate::event::{Answer, Effect, Event, Request};
use crate::real::Real;
use crate::state::Vm;
use crate::step::{Cause, Step, fault, tell, unexpected};

pub const SECONDS_A_DAY: f64 = 86_400.0;
/// What ENTER gives when no reply came in time.
const TIMED_OUT: f64 = -256.0;

impl<N: Real> Vm<N> {
    /// Seconds since the program started.
    pub fn clock(&mut self) -> Step<f64> {
        match self.ask(|_| Request::Clock)? {
            Answer::Clock(seconds) => Ok(seconds),
            _ => unexpected(),
        }
    }

    /// Seconds since 1970.
    pub fn date(&mut self, is_local: bool) -> Step<f64> {
        let request = if is_local {
            Request::LocalDate
        } else {
            Request::Date
        };
        match self.ask(|_| request)? {
            Answer::Date(seconds) => Ok(seconds),
            _ => unexpected(),
        }
    }

    pub fn time_taken(&mut self) -> Step<f64> {
        let now = self.clock()?;
        let (limit, start) = self.devices.library.stopwatch.take().unwrap_or_default();
        Ok(if now - start < limit {
            (now - start).floor()
        } else {
            TIMED_OUT
        })
    }

    /// Each frame ends one period after the last was due to, so small delays do not add up. A frame
    /// that is a whole period late starts the count afresh, or those after it would race.
    pub fn frame(&mut self, rate: f64) -> Step {
        if rate <= 0.0 {
            return self.bad_argument("FRAME needs a number of frames a second above 0", rate);
        }
        let (now, period) = (self.clock()?, 1.0 / rate);
        let end = match self.devices.library.frame_end {
            Some(last) if now < last + 2.0 * period => last + period,
            Some(_) => now,
            None => now + period,
        };
        self.devices.library.frame_end = Some(end);
        tell(Event::Effect(Effect::Sleep(
            (end - now).clamp(0.0, SECONDS_A_DAY),
        )))
    }

    pub fn pet_clock(&mut self) -> Step<f64> {
        Ok((self.clock()? + self.devices.library.clock_offset).rem_euclid(SECONDS_A_DAY))
    }

    pub fn set_pet_clock(&mut self, time: Operand) -> Step {
        let text = self.string(time);
        let (6, Ok(digits)) = (text.len(), text.parse::<u32>()) else {
            return fault(Cause::Argument, "TI$ takes six digits, as HHMMSS");
        };
        let seconds = digits / 10_000 * 3600 + digits / 100 % 100 * 60 + digits % 100;
        self.devices.library.clock_offset = f64::from(seconds) - self.clock()?;
        Ok(())
    }
}

/// The year, the month and the day of it from 1, and the day of the year from 1. It is right until
/// 2100.
fn calendar(seconds: f64) -> [u32; 4] {
    let (mut year, mut month, mut days, mut earlier) = (1970u32, 1, seconds as u32 / 86_400, 0);
    loop {
        let length = match month {
            2 => 28 + u32::from(year.is_multiple_of(4)),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        if days < length {
            return [year, month, days + 1, earlier + days + 1];
        }
        (month, days, earlier) = (month + 1, days - length, earlier + length);
        if month > 12 {
            (year, month, earlier) = (year + 1, 1, 0);
        }
    }
}

/// What TIM gives: minute, hour, day of the year, year of the century, second.
pub fn tim(seconds: f64) -> [u32; 5] {
    let ([year, .., day], time) = (calendar(seconds), seconds as u32);
    [time / 60 % 60, time / 3600 % 24, day, year % 100, time % 60]
}

pub fn time_text(seconds: f64) -> String {
    let [minute, hour, _, _, second] = tim(seconds);
    format!("{hour:02}:{minute:02}:{second:02}")
}

pub fn date_text(seconds: f64) -> String {
    let [year, month, day, _] = calendar(seconds);
    format!("{month:02}-{day:02}-{year}")
}

#[test]
fn dates_follow_the_calendar() {
    let dates = [0, 59, 364, 789, 790, 1095, 1096, 20_818]
        .map(|day| date_text(f64::from(day) * SECONDS_A_DAY));
    let wanted =
        "01-01-1970 03-01-1970 12-31-1970 02-29-1972 03-01-1972 12-31-1972 01-01-1973 12-31-2026";
    assert_eq!(dates.join(" "), wanted);
}
