//! MAT and CHANGE, which work on whole arrays. MAT leaves out row and column 0.

use language::limits;
use language::resolve::program::SymbolId;

use super::linear::{Matrix, mismatch};
use crate::array::{Dimension, IMPLIED_BOUND};
use crate::compile::code::{InputSite, Op, Operand, Slot};
use crate::memory::copy;
use crate::real::Real;
use crate::state::Vm;
use crate::step::{Cause, Step, Value, fault};

impl<N: Real> Vm<N> {
    /// The array that is the first argument, with the new bounds that follow it if any do.
    fn resized(&mut self, args: &[Operand]) -> Step<SymbolId> {
        let array = args[0].array();
        if args.len() > 1 {
            self.reshape(array, &self.dimensions(array, &[], &args[1..])?)?;
        }
        Ok(array)
    }

    fn store(&mut self, array: Operand, result: Matrix) -> Step {
        let array = array.array();
        let dimensions = Vec::from_iter(result.bounds.iter().map(|&bound| self.up_to(bound)));
        self.reshape(array, &dimensions)?;
        let mut cells = self.cells(array)?.zip(result.values);
        cells.try_for_each(|(cell, value)| self.set_cell(array, cell, &Value::Number(value)))
    }

    pub fn mat_fill(&mut self, args: &[Operand], value: fn(usize, usize) -> f64) -> Step {
        let array = self.resized(args)?;
        let result = Matrix::from_fn(self.bounds(array)?, value);
        self.store(args[0], result)
    }

    pub fn mat_zeros(&mut self, args: &[Operand]) -> Step {
        let array = self.resized(args)?;
        let blank = if self.is_text(array) {
            Value::Text(Vec::new())
        } else {
            Value::Number(0.0)
        };
        self.cells(array)?
            .try_for_each(|cell| self.set_cell(array, cell, &blank))
    }

    pub fn mat_read(&mut self, args: &[Operand]) -> Step {
        let array = self.resized(args)?;
        for cell in self.cells(array)? {
            let value = self.read(self.is_text(array))?;
            self.set_cell(array, cell, &value)?;
        }
        Ok(())
    }

    pub fn mat_scale(&mut self, to: Operand, factor: f64, from: Operand) -> Step {
        let a = self.matrix(from)?;
        self.store(
            to,
            Matrix::from_fn(a.bounds.clone(), |r, c| factor * a.at(r, c)),
        )
    }

    pub fn mat_add(&mut self, args: &[Operand], sign: f64) -> Step {
        let (a, b) = (self.matrix(args[1])?, self.matrix(args[2])?);
        if a.shape() != b.shape() {
            return mismatch(&a, &b);
        }
        self.store(
            args[0],
            Matrix::from_fn(a.bounds.clone(), |r, c| a.at(r, c) + sign * b.at(r, c)),
        )
    }

    pub fn mat_multiply(&mut self, args: &[Operand]) -> Step {
        let product = self.matrix(args[1])?.product(&self.matrix(args[2])?)?;
        self.store(args[0], product)
    }

    pub fn mat_transpose(&mut self, args: &[Operand]) -> Step {
        let a = self.matrix(args[1])?;
        self.store(
            args[0],
            Matrix::from_fn(vec![a.shape().1, a.shape().0], |r, c| a.at(c, r)),
        )
    }

    pub fn mat_inverse(&mut self, args: &[Operand]) -> Step {
        let (inverse, determinant) = self.matrix(args[1])?.inverse()?;
        self.devices.library.determinant = determinant;
        self.store(args[0], inverse)
    }

    /// 1 if arrays have a row 0, which MAT leaves out.
    fn unused_rows(&self) -> usize {
        1 - self.rules.resolving.lowest_subscript
    }

    /// An array with no DIM has as many subscripts as the program gives it elsewhere, or two.
    fn bounds(&mut self, array: SymbolId) -> Step<Vec<usize>> {
        if self.arrays[array].dimensions.is_empty() {
            let rank = self.code.ops.iter().find_map(|op| match *op {
                Op::Get {
                    array: a,
                    subscripts,
                    ..
                }
                | Op::Set {
                    array: a,
                    subscripts,
                    ..
                } if a == array => Some(usize::from(subscripts.count)),
                _ => None,
            });
            self.imply(array, rank.unwrap_or(2))?;
        }
        if self.arrays[array].dimensions.len() > 2 {
            return fault(
                Cause::Matrix,
                format!("{} has more than two subscripts", self.name_of(array)),
            );
        }
        let dimensions = self.arrays[array].dimensions.iter();
        Ok(dimensions
            .map(|it| it.extent - self.unused_rows())
            .collect())
    }

    /// The indexes of the cells that MAT works on, row by row.
    fn cells(&mut self, array: SymbolId) -> Step<impl ExactSizeIterator<Item = usize> + use<N>> {
        let (bounds, skip) = (self.bounds(array)?, self.unused_rows());
        let columns = bounds.get(1).copied();
        // Work on a whole array is long enough for the driver to have a turn after it.
        self.fuel = self.fuel.min(0) - (bounds[0] * columns.unwrap_or(1)) as i64;
        Ok(
            (0..bounds[0] * columns.unwrap_or(1)).map(move |at| match columns {
                Some(columns) => (at / columns + skip) * (columns + skip) + at % columns + skip,
                None => at + skip,
            }),
        )
    }

    fn cell(&mut self, array: SymbolId, cell: usize) -> f64 {
        self.arrays[array].numbers[cell].to_f64()
    }

    fn set_cell(&mut self, array: SymbolId, cell: usize, value: &Value) -> Step {
        match value {
            Value::Number(number) => {
                let number = self.converted(self.code.program.symbol(array).ty, *number)?;
                self.arrays[array].numbers[cell] = self.narrowed(number)?;
            }
            Value::Text(text) => {
                _ = copy(text, &mut self.arrays[array].texts[cell], &mut self.memory)?
            }
        }
        // One warning of overflow is enough for a whole matrix.
        self.warnings.truncate(1);
        Ok(())
    }

    fn matrix(&mut self, array: Operand) -> Step<Matrix> {
        let array = array.array();
        let values = self
            .cells(array)?
            .map(|cell| self.cell(array, cell))
            .collect();
        Ok(Matrix {
            bounds: self.bounds(array)?,
            values,
        })
    }

    pub fn mat_input(&mut self, args: &[Operand]) -> Step {
        let array = self.resized(args)?;
        let (cells, replies) = (self.cells(array)?, self.rules.replies);
        let site = InputSite {
            prompt: replies.prompt.into(),
            texts: vec![self.is_text(array); cells.len()],
            ..InputSite::default()
        };
        let values = self.collect(&site, replies.mat_input_is_one_line)?;
        self.devices.library.input_count = values.len();
        cells
            .zip(values)
            .try_for_each(|(cell, value)| self.set_cell(array, cell, &value))
    }

    /// Rows are double-spaced, in zones or packed.
    pub fn mat_print(&mut self, array: SymbolId, in_zones: bool) -> Step {
        let (bounds, is_text) = (self.bounds(array)?, self.is_text(array));
        let is_column = bounds.len() == 1 && self.rules.printing.lists_print_down;
        let columns = if is_column {
            1
        } else {
            bounds[bounds.len() - 1]
        };
        for (at, cell) in self.cells(array)?.enumerate() {
            if self.devices.printer.text.len() > limits::FILE_BYTES {
                return fault(
                    Cause::Limit,
                    format!("MAT PRINT is limited to {} MB", limits::FILE_BYTES >> 20),
                );
            }
            let (printer, rules) = (&mut self.devices.printer, &self.devices.printing);
            if is_text {
                printer.characters(self.arrays[array].texts[cell].iter().copied(), rules);
            } else {
                printer.number(self.arrays[array].numbers[cell].to_f64(), rules);
            }
            if (at + 1) % columns == 0 {
                printer.end_line();
                printer.end_line();
            } else if in_zones {
                printer.next_zone(rules);
            }
        }
        Ok(())
    }

    /// The list for CHANGE, which has a length in element 0 and then `length` codes.
    fn code_list(&mut self, array: SymbolId, length: usize) -> Step {
        if self.arrays[array].dimensions.is_empty() {
            let (lowest, extent) = (self.up_to(1).lowest, length.max(IMPLIED_BOUND) + 1);
            self.reshape(array, &[Dimension { lowest, extent }])?;
        }
        if matches!(self.arrays[array].dimensions[..], [only] if only.extent > length) {
            return Ok(());
        }
        fault(
            Cause::Subscript,
            format!("CHANGE needs DIM {}({length}) or more", self.name_of(array)),
        )
    }

    pub fn unpack(&mut self, array: SymbolId, text: Operand) -> Step {
        let length = self.text(text).len();
        self.code_list(array, length)?;
        let codes = self.texts[text.slot() as usize]
            .iter()
            .map(|&c| u32::from(c));
        let cells = self.arrays[array].numbers.iter_mut();
        cells
            .zip([length as u32].into_iter().chain(codes))
            .for_each(|(cell, code)| *cell = N::from_f64(code.into()));
        Ok(())
    }

    pub fn pack(&mut self, to: Slot, array: SymbolId) -> Step {
        self.code_list(array, 0)?;
        let length = self.cell(array, 0) as usize;
        self.check_length(length)?;
        self.code_list(array, length)?;
        let character =
            |code: f64| char::from_u32(code as u32).unwrap_or(char::REPLACEMENT_CHARACTER);
        let text: Vec<char> = (1..=length)
            .map(|cell| character(self.cell(array, cell)))
            .collect();
        self.set_text(to, &text)
    }
}
