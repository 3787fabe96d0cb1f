//! DIM, and finding an element.

use std::mem::take;

use language::diagnostic::{Cause, counted};
use language::resolve::program::{SymbolId, Type};

use super::array::{Array, IMPLIED_BOUND, Origin};
use super::memory::copy;
use super::real::Real;
use super::state::Vm;
use super::step::{Step, fault};
use crate::compile::code::Operand;

impl<N: Real> Vm<N> {
    pub fn name_of(&self, symbol: SymbolId) -> &str {
        &self.code.program.symbol(symbol).name
    }

    pub fn is_text(&self, symbol: SymbolId) -> bool {
        self.code.program.symbol(symbol).ty == Type::Text
    }

    /// The dialect's lower bounds, for so many subscripts.
    fn usual_lowest(&self, rank: usize) -> Vec<i64> {
        vec![self.rules.resolving.lowest_subscript as i64; rank]
    }

    /// The extents that go with the upper bounds in `bounds`.
    pub fn extents_for(&self, array: SymbolId, bounds: &[Operand]) -> Step<Vec<usize>> {
        self.extents_from(array, &self.usual_lowest(bounds.len()), bounds)
    }

    fn extents_from(
        &self,
        array: SymbolId,
        lowest: &[i64],
        bounds: &[Operand],
    ) -> Step<Vec<usize>> {
        let extent = |(&lowest, &bound): (&i64, &Operand)| match self.whole(self.number(bound)) {
            bound if bound >= lowest as f64 => {
                Ok(((bound - lowest as f64) as usize).saturating_add(1))
            }
            bound => {
                let (name, bound) = (self.name_of(array), self.shown(bound));
                fault(
                    Cause::Subscript,
                    format!("the bound {bound} of {name} is below {lowest}"),
                )
            }
        };
        lowest.iter().zip(bounds).map(extent).collect()
    }

    pub fn dim(
        &mut self,
        array: SymbolId,
        bounds: &[Operand],
        has_lowest: bool,
        keeps: bool,
    ) -> Step {
        let (written, highest) = bounds.split_at(if has_lowest { bounds.len() / 2 } else { 0 });
        let mut lowest = self.usual_lowest(highest.len());
        for (low, &bound) in lowest.iter_mut().zip(written) {
            *low = self.long(self.whole(self.number(bound)))? as i64;
        }
        let extents = self.extents_from(array, &lowest, highest)?;
        let by = match self.arrays[array].origin {
            _ if keeps && !self.arrays[array].extents.is_empty() => {
                return self.preserve(array, &lowest, &extents);
            }
            Origin::Erased => {
                self.erase(array);
                return self.make(array, &lowest, &extents);
            }
            _ if self.arrays[array].extents.is_empty() || self.rules.resolving.dim_declares => {
                return self.make(array, &lowest, &extents);
            }
            Origin::Implied => {
                format!("using it before this DIM gave it the bound {IMPLIED_BOUND}")
            }
            Origin::Dim => "a DIM has run for it before".into(),
        };
        fault(
            Cause::Redimensioned,
            format!("the array {} already exists: {by}", self.name_of(array)),
        )
    }

    pub fn erase(&mut self, array: SymbolId) {
        take(&mut self.arrays[array]).release(&mut self.memory);
    }

    /// Empties every element, and lets DIM run again.
    pub fn blank(&mut self, array: SymbolId) -> Step {
        let (lowest, extents) = (
            self.arrays[array].lowest.clone(),
            self.arrays[array].extents.clone(),
        );
        self.erase(array);
        self.make(array, &lowest, &extents)?;
        self.arrays[array].origin = Origin::Erased;
        Ok(())
    }

    /// Makes the array anew, unless it has these extents already.
    pub fn reshape(&mut self, array: SymbolId, extents: &[usize]) -> Step {
        self.make(array, &self.usual_lowest(extents.len()), extents)
    }

    fn make(&mut self, array: SymbolId, lowest: &[i64], extents: &[usize]) -> Step {
        if self.arrays[array].extents != extents || self.arrays[array].lowest != lowest {
            self.erase(array);
            self.arrays[array] =
                Array::new(lowest, extents, self.is_text(array), &mut self.memory)?;
            self.fuel -= extents.iter().product::<usize>() as i64;
        }
        Ok(())
    }

    /// Makes an array that is used with no DIM.
    pub fn imply(&mut self, array: SymbolId, rank: usize) -> Step {
        if self.arrays[array].extents.is_empty() {
            self.reshape(
                array,
                &vec![IMPLIED_BOUND + 1 - self.rules.resolving.lowest_subscript; rank],
            )?;
            self.arrays[array].origin = Origin::Implied;
        }
        Ok(())
    }

    /// Lengthens a list that has no DIM.
    fn grow(&mut self, array: SymbolId, needed: usize) -> Step {
        if let (Origin::Implied, &[extent]) =
            (self.arrays[array].origin, &self.arrays[array].extents[..])
            && extent < needed
        {
            self.preserve(array, &self.usual_lowest(1), &[needed.max(2 * extent)])?;
            self.arrays[array].origin = Origin::Implied;
        }
        Ok(())
    }

    /// Gives an array other bounds, and keeps the elements that are within them.
    fn preserve(&mut self, array: SymbolId, lowest: &[i64], extents: &[usize]) -> Step {
        self.check_rank(array, extents.len())?;
        if !self.arrays[array].lengthen(lowest, extents, &mut self.memory)? {
            let mut new = Array::new(lowest, extents, self.is_text(array), &mut self.memory)?;
            new.take_from(&mut self.arrays[array]);
            self.erase(array);
            self.arrays[array] = new;
            self.fuel -= extents.iter().product::<usize>() as i64;
        }
        self.arrays[array].origin = Origin::Dim;
        Ok(())
    }

    fn check_rank(&self, array: SymbolId, rank: usize) -> Step {
        let has = self.arrays[array].extents.len();
        if has == rank {
            return Ok(());
        }
        fault(
            Cause::Subscript,
            format!(
                "{} has {}, not {rank}",
                self.name_of(array),
                counted(has, "subscript")
            ),
        )
    }

    /// The index of an element among the array's cells.
    #[inline]
    pub fn locate(&mut self, array: SymbolId, subscripts: &[Operand]) -> Step<usize> {
        if let (&[subscript], &[extent]) = (subscripts, &self.arrays[array].extents[..])
            && let Some(offset) = self
                .real(subscript.reg())
                .index(self.arrays[array].bases[0])
            && offset < extent
        {
            return Ok(offset);
        }
        self.locate_any(array, subscripts)
    }

    fn locate_any(&mut self, array: SymbolId, subscripts: &[Operand]) -> Step<usize> {
        self.imply(array, subscripts.len())?;
        if self.rules.running.lists_grow
            && let &[subscript] = subscripts
        {
            self.grow(array, (self.number(subscript) as usize).saturating_add(1))?;
        }
        self.check_rank(array, subscripts.len())?;
        let Array {
            extents, lowest, ..
        } = &self.arrays[array];
        let mut index = 0;
        for (position, (&subscript, &extent)) in subscripts.iter().zip(extents).enumerate() {
            let offset = self.whole(self.number(subscript)) - lowest[position] as f64;
            if offset < 0.0 || offset >= extent as f64 {
                return self.out_of_bounds(array, subscripts, position);
            }
            index = index * extent + offset as usize;
        }
        Ok(index)
    }

    #[cold]
    fn out_of_bounds<T>(
        &self,
        array: SymbolId,
        subscripts: &[Operand],
        position: usize,
    ) -> Step<T> {
        let (lowest, highest) = self.arrays[array].bounds(position);
        let which = match subscripts.len() {
            1 => "the subscript".into(),
            _ => format!("subscript {}", position + 1),
        };
        let why = if self.arrays[array].origin == Origin::Implied {
            ", as the array has no DIM"
        } else {
            ""
        };
        let element = self.element_name(array, subscripts);
        fault(
            Cause::Subscript,
            format!("{element} is out of range: {which} must be {lowest} to {highest}{why}"),
        )
    }

    /// `A(3,7)`, or `A` if there are no subscripts.
    pub fn element_name(&self, symbol: SymbolId, subscripts: &[Operand]) -> String {
        let values: Vec<String> = subscripts
            .iter()
            .map(|&s| self.shown(self.number(s)))
            .collect();
        let name = self.name_of(symbol);
        // The subscripts of a field come after the name of its record.
        let program = &self.code.program;
        let record = program
            .symbol(symbol)
            .record
            .map(|id| &program.records[id.0 as usize]);
        let (array, field) = name.split_at(record.map_or(name.len(), |record| record.name.len()));
        if values.is_empty() {
            name.into()
        } else {
            format!("{array}({}){field}", values.join(","))
        }
    }

    /// LBOUND and UBOUND.
    pub fn bounds_of(&self, array: SymbolId, dimension: Option<Operand>) -> Step<(i64, i64)> {
        let extents = &self.arrays[array].extents;
        if extents.is_empty() {
            return fault(
                Cause::Subscript,
                format!(
                    "{} has no bounds until its DIM has run",
                    self.name_of(array)
                ),
            );
        }
        let dimension =
            dimension.map_or(Ok(1), |n| self.ranged(n, "the dimension", 1, extents.len()))?;
        Ok(self.arrays[array].bounds(dimension - 1))
    }

    pub fn get(&mut self, to: Operand, array: SymbolId, subscripts: &[Operand]) -> Step {
        let index = self.locate(array, subscripts)?;
        let array = &mut self.arrays[array];
        match to {
            Operand::Text(to) => {
                self.fuel -= copy(
                    &array.texts[index],
                    &mut self.texts[to as usize],
                    &mut self.memory,
                )?
            }
            _ => self.numbers[usize::from(to.reg())] = array.numbers()[index],
        }
        Ok(())
    }

    pub fn put(&mut self, from: Operand, array: SymbolId, subscripts: &[Operand]) -> Step {
        let index = self.locate(array, subscripts)?;
        let array = &mut self.arrays[array];
        match from {
            Operand::Text(from) => {
                self.fuel -= copy(
                    &self.texts[from as usize],
                    &mut array.texts[index],
                    &mut self.memory,
                )?
            }
            _ => array.numbers()[index] = self.numbers[usize::from(from.reg())],
        }
        Ok(())
    }
}
