//! DIM, and finding an element.

use std::mem::take;

use language::diagnostic::counted;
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

    /// The extents that go with the upper bounds in `bounds`.
    pub fn extents_for(&self, array: SymbolId, bounds: &[Operand]) -> Step<Vec<usize>> {
        let lowest = self.rules.resolving.lowest_subscript;
        let extent = |&bound: &Operand| match self.whole(self.number(bound)) {
            bound if bound >= lowest as f64 => Ok((bound as usize - lowest).saturating_add(1)),
            bound => {
                let (name, bound) = (self.name_of(array), self.shown(bound));
                fault(
                    "subscript",
                    format!("the bound {bound} of {name} is below {lowest}"),
                )
            }
        };
        bounds.iter().map(extent).collect()
    }

    pub fn dim(&mut self, array: SymbolId, bounds: &[Operand]) -> Step {
        let extents = self.extents_for(array, bounds)?;
        let by = match self.arrays[array].origin {
            _ if self.arrays[array].extents.is_empty() || self.rules.resolving.dim_declares => {
                return self.reshape(array, &extents);
            }
            Origin::Erased => {
                self.erase(array);
                return self.reshape(array, &extents);
            }
            Origin::Implied => {
                format!("using it before this DIM gave it the bound {IMPLIED_BOUND}")
            }
            Origin::Dim => "a DIM has run for it before".into(),
        };
        fault(
            "redimensioned",
            format!("the array {} already exists: {by}", self.name_of(array)),
        )
    }

    pub fn erase(&mut self, array: SymbolId) {
        take(&mut self.arrays[array]).release(&mut self.memory);
    }

    /// Empties every element, and lets DIM run again.
    pub fn blank(&mut self, array: SymbolId) -> Step {
        let extents = self.arrays[array].extents.clone();
        self.erase(array);
        self.reshape(array, &extents)?;
        self.arrays[array].origin = Origin::Erased;
        Ok(())
    }

    /// Makes the array anew, unless it has these extents already.
    pub fn reshape(&mut self, array: SymbolId, extents: &[usize]) -> Step {
        if self.arrays[array].extents != extents {
            self.erase(array);
            self.arrays[array] = Array::new(extents, self.is_text(array), &mut self.memory)?;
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
            let mut longer = Array::new(
                &[needed.max(2 * extent)],
                self.is_text(array),
                &mut self.memory,
            )?;
            let mut old = take(&mut self.arrays[array]);
            longer.numbers()[..old.numbers().len()].swap_with_slice(old.numbers());
            longer.texts[..old.texts.len()].swap_with_slice(&mut old.texts);
            old.release(&mut self.memory);
            self.arrays[array] = Array {
                origin: Origin::Implied,
                ..longer
            };
        }
        Ok(())
    }

    /// The index of an element among the array's cells.
    #[inline]
    pub fn locate(&mut self, array: SymbolId, subscripts: &[Operand]) -> Step<usize> {
        if let (&[subscript], &[extent]) = (subscripts, &self.arrays[array].extents[..])
            && let Some(index) = self.small_integer(subscript)
            && let Some(offset) = index.checked_sub(self.rules.resolving.lowest_subscript)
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
        let (extents, lowest) = (
            &self.arrays[array].extents,
            self.rules.resolving.lowest_subscript as f64,
        );
        if extents.len() != subscripts.len() {
            let (name, has) = (self.name_of(array), counted(extents.len(), "subscript"));
            return fault(
                "subscript",
                format!("{name} has {has}, not {}", subscripts.len()),
            );
        }
        let mut index = 0;
        for (position, (&subscript, &extent)) in subscripts.iter().zip(extents).enumerate() {
            let offset = self.whole(self.number(subscript)) - lowest;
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
        let lowest = self.rules.resolving.lowest_subscript;
        let highest = self.arrays[array].extents[position] + lowest - 1;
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
            "subscript",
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
        if values.is_empty() {
            name.into()
        } else {
            format!("{name}({})", values.join(","))
        }
    }

    pub fn upper_bound(&self, array: SymbolId, dimension: Option<Operand>) -> Step<f64> {
        let extents = &self.arrays[array].extents;
        if extents.is_empty() {
            return fault(
                "subscript",
                format!(
                    "{} has no bounds until its DIM has run",
                    self.name_of(array)
                ),
            );
        }
        let dimension =
            dimension.map_or(Ok(1), |n| self.ranged(n, "the dimension", 1, extents.len()))?;
        Ok((extents[dimension - 1] + self.rules.resolving.lowest_subscript - 1) as f64)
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
