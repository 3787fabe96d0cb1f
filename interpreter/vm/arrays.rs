//! DIM, and finding an element.

use std::mem::{replace, take};

use language::diagnostic::{Cause, counted};
use language::resolve::program::{SymbolId, Type};

use super::array::{Array, Dimension, IMPLIED_BOUND, Origin};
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

    /// The dimensions with these upper bounds. Where `lowest` has no bound, it is the dialect's.
    pub fn dimensions(
        &self,
        array: SymbolId,
        lowest: &[Operand],
        highest: &[Operand],
    ) -> Step<Vec<Dimension>> {
        let dimension = |(at, &highest): (usize, &Operand)| {
            let lowest = match lowest.get(at) {
                Some(&bound) => self.long(self.whole(self.number(bound)))? as i64,
                None => self.rules.resolving.lowest_subscript as i64,
            };
            let highest = self.whole(self.number(highest));
            if highest < lowest as f64 {
                let (name, bound) = (self.name_of(array), self.shown(highest));
                let message = format!("the bound {bound} of {name} is below {lowest}");
                return fault(Cause::Subscript, message);
            }
            let extent = ((highest - lowest as f64) as usize).saturating_add(1);
            Ok(Dimension { lowest, extent })
        };
        highest.iter().enumerate().map(dimension).collect()
    }

    /// From the dialect's lowest subscript up to `highest`.
    pub fn up_to(&self, highest: usize) -> Dimension {
        let lowest = self.rules.resolving.lowest_subscript;
        let (lowest, extent) = (lowest as i64, highest.saturating_add(1) - lowest);
        Dimension { lowest, extent }
    }

    pub fn dim(
        &mut self,
        array: SymbolId,
        bounds: &[Operand],
        has_lowest: bool,
        keeps: bool,
    ) -> Step {
        let (lowest, highest) = bounds.split_at(if has_lowest { bounds.len() / 2 } else { 0 });
        let dimensions = self.dimensions(array, lowest, highest)?;
        let exists = !self.arrays[array].dimensions.is_empty();
        let why = match self.arrays[array].origin {
            _ if keeps && exists => return self.preserve(array, &dimensions),
            Origin::Erased => return self.make(array, &dimensions),
            _ if !exists || self.rules.resolving.dim_declares => {
                return self.reshape(array, &dimensions);
            }
            Origin::Implied => {
                format!("using it before this DIM gave it the bound {IMPLIED_BOUND}")
            }
            Origin::Dim => "a DIM has run for it before".into(),
        };
        let message = format!("the array {} already exists: {why}", self.name_of(array));
        fault(Cause::Redimensioned, message)
    }

    pub fn erase(&mut self, array: SymbolId) {
        take(&mut self.arrays[array]).release(&mut self.memory);
    }

    /// Empties every element, and lets DIM run again.
    pub fn empty(&mut self, array: SymbolId) -> Step {
        let dimensions = self.arrays[array].dimensions.clone();
        self.erase(array);
        self.reshape(array, &dimensions)?;
        self.arrays[array].origin = Origin::Erased;
        Ok(())
    }

    /// Makes the array anew, unless it has these dimensions already.
    pub fn reshape(&mut self, array: SymbolId, dimensions: &[Dimension]) -> Step {
        if self.arrays[array].dimensions == dimensions {
            return Ok(());
        }
        self.make(array, dimensions)
    }

    fn make(&mut self, array: SymbolId, dimensions: &[Dimension]) -> Step {
        self.erase(array);
        self.arrays[array] = Array::new(dimensions, self.is_text(array), &mut self.memory)?;
        self.fuel -= self.arrays[array].count() as i64;
        Ok(())
    }

    /// Makes an array that is used with no DIM.
    pub fn imply(&mut self, array: SymbolId, rank: usize) -> Step {
        if self.arrays[array].dimensions.is_empty() {
            self.make(array, &vec![self.up_to(IMPLIED_BOUND); rank])?;
            self.arrays[array].origin = Origin::Implied;
        }
        Ok(())
    }

    /// Lengthens a list that has no DIM.
    fn grow(&mut self, array: SymbolId, subscript: usize) -> Step {
        if let (Origin::Implied, &[old]) = (
            self.arrays[array].origin,
            &self.arrays[array].dimensions[..],
        ) && old.extent <= subscript
        {
            self.preserve(array, &[self.up_to(subscript.max(2 * old.extent - 1))])?;
            self.arrays[array].origin = Origin::Implied;
        }
        Ok(())
    }

    /// Gives an array other bounds, and keeps the elements that are within them.
    fn preserve(&mut self, array: SymbolId, dimensions: &[Dimension]) -> Step {
        self.check_rank(array, dimensions.len())?;
        let (is_text, old) = (self.is_text(array), &mut self.arrays[array]);
        if let ([was], [is]) = (&old.dimensions[..], dimensions)
            && was.lowest == is.lowest
            && was.extent <= is.extent
        {
            old.origin = Origin::Dim;
            return old.resize(dimensions, is_text, &mut self.memory);
        }
        let mut new = Array::new(dimensions, is_text, &mut self.memory)?;
        new.take_from(old);
        self.fuel -= new.count() as i64;
        replace(old, new).release(&mut self.memory);
        Ok(())
    }

    fn check_rank(&self, array: SymbolId, rank: usize) -> Step {
        let has = self.arrays[array].dimensions.len();
        if has == rank {
            return Ok(());
        }
        let (name, has) = (self.name_of(array), counted(has, "subscript"));
        fault(Cause::Subscript, format!("{name} has {has}, not {rank}"))
    }

    /// The index of an element among the array's cells.
    pub fn locate(&mut self, array: SymbolId, subscripts: &[Operand]) -> Step<usize> {
        self.imply(array, subscripts.len())?;
        if let (true, &[subscript]) = (self.rules.running.lists_grow, subscripts) {
            self.grow(array, self.number(subscript) as usize)?;
        }
        self.check_rank(array, subscripts.len())?;
        let mut index = 0;
        for (position, dimension) in self.arrays[array].dimensions.iter().enumerate() {
            let subscript = self.whole(self.number(subscripts[position]));
            let Some(offset) = dimension.offset(subscript as i64) else {
                return fault(
                    Cause::Subscript,
                    self.out_of_range(array, subscripts, position),
                );
            };
            index = index * dimension.extent + offset;
        }
        Ok(index)
    }

    #[cold]
    fn out_of_range(&self, array: SymbolId, subscripts: &[Operand], position: usize) -> String {
        let dimension = self.arrays[array].dimensions[position];
        let (lowest, highest) = (dimension.lowest, dimension.highest());
        let which = match subscripts.len() {
            1 => "the subscript".into(),
            _ => format!("subscript {}", position + 1),
        };
        let why = match self.arrays[array].origin {
            Origin::Implied => ", as the array has no DIM",
            Origin::Dim | Origin::Erased => "",
        };
        let element = self.element_name(array, subscripts);
        format!("{element} is out of range: {which} must be {lowest} to {highest}{why}")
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

    /// For LBOUND and UBOUND.
    pub fn dimension(&self, args: &[Operand]) -> Step<Dimension> {
        let dimensions = &self.arrays[args[0].array()].dimensions;
        if dimensions.is_empty() {
            let name = self.name_of(args[0].array());
            let message = format!("{name} has no bounds until its DIM has run");
            return fault(Cause::Subscript, message);
        }
        let given = |&number: &Operand| self.ranged(number, "the dimension", 1, dimensions.len());
        Ok(dimensions[args.get(1).map_or(Ok(1), given)? - 1])
    }

    pub fn get(&mut self, to: Operand, array: SymbolId, subscripts: &[Operand]) -> Step {
        let index = self.locate(array, subscripts)?;
        let array = &self.arrays[array];
        if let Operand::Text(to) = to {
            let to = &mut self.texts[to as usize];
            self.fuel -= copy(&array.texts[index], to, &mut self.memory)?;
        } else {
            self.numbers[usize::from(to.reg())] = array.numbers[index];
        }
        Ok(())
    }

    pub fn put(&mut self, from: Operand, array: SymbolId, subscripts: &[Operand]) -> Step {
        let index = self.locate(array, subscripts)?;
        let array = &mut self.arrays[array];
        if let Operand::Text(from) = from {
            let from = &self.texts[from as usize];
            self.fuel -= copy(from, &mut array.texts[index], &mut self.memory)?;
        } else {
            array.numbers[index] = self.numbers[usize::from(from.reg())];
        }
        Ok(())
    }
}
