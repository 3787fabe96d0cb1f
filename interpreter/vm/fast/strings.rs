//! The primitives for strings. Their operand `a` is an index into the parts, and any other strings
//! are the parts that follow that one.

use std::mem::{replace, swap, take};

use super::numbers::values;
use super::run::{Flow, Index, Operands, Part, Place, Run, Variables, go_on, go_to};
use crate::memory::{Memory, Text};
use crate::real::Real;

/// Work on a longer string costs fuel, which `execute` counts. No dialect's limit is below this.
const LONGEST: usize = 255;

static ASCII: [char; 128] = {
    let (mut characters, mut code) = (['\0'; 128], 0);
    while code < 128 {
        characters[code] = code as u8 as char;
        code += 1;
    }
    characters
};

values! { run, op, x;
    length => N::from_natural(run.text(op)?.len() as u64),
    first_code => N::from_natural((*run.text(op)?.first().filter(|c| c.is_ascii())?).into()),
    // VAL, of digits alone.
    digits => {
        let text = run.text(op).filter(|text| text.len() < 7)?;
        N::from_natural(text.iter().try_fold(0, |sum, c| Some(sum * 10 + c.to_digit(10)?))?.into())
    },
    // INSTR. `b` is the position to start from.
    find => {
        let ([text, wanted], start) = (run.both(op)?, run.variables.count(Index(op.b, -1))?);
        let (first, others) = wanted.split_first()?;
        let is_at = |&at: &usize| text[at] == *first && text[at + 1..].starts_with(others);
        N::from_natural((start..text.len()).find(is_at).map_or(0, |at| at as u64 + 1))
    },
    // -1, 0 or 1.
    order => {
        let [text, other] = run.both(op)?;
        N::from_f64((text.cmp(other) as i8).into())
    },

    // A string becomes the `b` parts that follow it, or has them added to its end.
    assign => {
        let place = run.join(op)?;
        run.deliver(place, x)?
    },
    append => {
        let (place, longest) = (run.join(op)?, run.variables.longest_string);
        push(run.variables.string_mut(place)?, run.scratch, longest, run.memory)?;
        x
    },
    read_text => {
        let item = run.data.get(*run.next_datum).map(|datum| &datum.item);
        let text = &item.filter(|item| !item.malformed && item.text.len() <= LONGEST)?.text;
        run.scratch.clear();
        text.chars().try_for_each(|c| push(run.scratch, &[c], LONGEST, run.memory))?;
        run.deliver(&run.parts.get(usize::from(op.a))?.place, x)?;
        *run.next_datum += 1;
        x
    },
    // Two elements of one array change places.
    swap_texts => {
        let [first, second] = run.parts.get(op.a.into()..)?.first_chunk()?;
        let ((array, i), (_, j)) = (run.variables.element(&first.place)?, run.variables.element(&second.place)?);
        let [first, second] = run.variables.array_mut(array)?.texts.get_disjoint_mut([i, j]).ok()?;
        swap(first, second);
        x
    },

    // A call gives `S[a]` the buffer of its twin `S[b]`, emptied if `c` says so, and then hands it
    // back. So most calls allocate nothing.
    save_text => {
        let texts = &mut run.variables.texts;
        let mut new = take(texts.get_mut(usize::from(op.b))?);
        if op.c != 0 {
            new.clear();
        }
        run.saved.texts.push(replace(texts.get_mut(usize::from(op.a))?, new));
        x
    },
    restore_text => {
        let texts = &mut run.variables.texts;
        let mut spent = replace(texts.get_mut(usize::from(op.a))?, run.saved.texts.pop()?);
        if Memory::suits(&spent, 0) {
            swap(&mut spent, texts.get_mut(usize::from(op.b))?);
        }
        run.memory.release(spent);
        x
    },
    swap_scratch => {
        swap(run.scratch, run.variables.texts.get_mut(usize::from(op.a))?);
        x
    },
}

impl<'a, N: Real> Run<'a, N> {
    /// `b` says whether to jump if they are the same, or if they are not.
    #[inline(always)]
    pub fn if_same(&mut self, op: &Operands<N>, x: N) -> Flow<N> {
        let [text, other] = self.both(op)?;
        // Most strings differ at once, so this is quicker than a call of `memcmp`.
        let is_same = text.len() == other.len() && text.iter().zip(other).all(|(a, b)| a == b);
        if is_same == (op.b != 0) {
            go_to(op.target, x)
        } else {
            go_on(x)
        }
    }

    /// `b` is the relation, as one bit each for less, equal and greater.
    #[inline(always)]
    pub fn if_ordered(&mut self, op: &Operands<N>, x: N) -> Flow<N> {
        let [text, other] = self.both(op)?;
        if op.b >> (text.cmp(other) as i8 + 1) & 1 != 0 {
            go_to(op.target, x)
        } else {
            go_on(x)
        }
    }

    #[inline(always)]
    fn text(&self, op: &Operands<N>) -> Option<&[char]> {
        self.variables.text(self.parts.get(usize::from(op.a))?)
    }

    #[inline(always)]
    fn both(&self, op: &Operands<N>) -> Option<[&[char]; 2]> {
        let [first, second] = self.parts.get(op.a.into()..)?.first_chunk()?;
        let first = self
            .variables
            .text(first)
            .filter(|text| text.len() <= LONGEST)?;
        Some([first, self.variables.text(second)?])
    }

    /// Joins the parts in the scratch string, and gives the place that they are for.
    #[inline(always)]
    fn join(&mut self, op: &Operands<N>) -> Option<&'a Place> {
        let (to, parts) = self.parts.get(op.a.into()..)?.split_first()?;
        self.scratch.clear();
        for part in parts.get(..op.b.into())? {
            push(
                self.scratch,
                self.variables.text(part)?,
                LONGEST,
                self.memory,
            )?;
        }
        Some(&to.place)
    }

    /// Moves the scratch string to a place. A buffer with much to spare stays, and is copied.
    #[inline(always)]
    fn deliver(&mut self, place: &Place, x: N) -> Option<N> {
        let (to, length) = (self.variables.string_mut(place)?, self.scratch.len());
        if self.scratch.capacity() <= 2 * length + SPARE_ROOM {
            swap(to, self.scratch);
            return Some(x);
        }
        if !Memory::suits(to, length) {
            renew(to, length, self.memory)?;
        }
        to.clear();
        push(to, self.scratch, LONGEST, self.memory).and(Some(x))
    }
}

impl<N: Real> Variables<'_, N> {
    #[inline(always)]
    fn biased(&self, Index(register, offset): Index) -> N {
        self.numbers[usize::from(register)] + (N::BIAS + N::from_f64(offset.into()))
    }

    /// A number of characters.
    #[inline(always)]
    fn count(&self, Index(register, offset): Index) -> Option<usize> {
        let count = self.numbers[usize::from(register)]
            .integer()
            .wrapping_add(offset.into());
        ((count as u64) < self.longest_string.min(1 << 20) as u64).then_some(count as usize)
    }

    /// The symbol of the array, and the index of a cell.
    #[inline(always)]
    fn element(&self, place: &Place) -> Option<(u16, usize)> {
        match *place {
            Place::List(array, i) => Some((array, self.array(array)?.in_list(self.biased(i))?)),
            Place::Table(array, i, j) => {
                let (i, j) = (self.biased(i), self.biased(j));
                Some((array, self.array(array)?.in_table(i, j)?))
            }
            Place::Register(_) | Place::Character(_) => None,
        }
    }

    #[inline(always)]
    fn string_mut(&mut self, place: &Place) -> Option<&mut Text> {
        if let Place::Register(slot) = *place {
            return self.texts.get_mut(slot as usize);
        }
        let (array, index) = self.element(place)?;
        self.array_mut(array)?.texts.get_mut(index)
    }

    #[inline(always)]
    fn text(&self, part: &Part) -> Option<&[char]> {
        let mut text: &[char] = if let Place::Register(slot) = part.place {
            self.texts.get(slot as usize)?
        } else if let Some((array, index)) = self.element(&part.place) {
            self.array(array)?.texts.get(index)?
        } else if let Place::Character(code) = part.place {
            std::slice::from_ref(ASCII.get(self.count(code)?)?)
        } else {
            return None;
        };
        if let Some(skip) = part.skip {
            text = &text[self.count(skip)?.min(text.len())..];
        }
        if let Some(keep) = part.keep {
            let count = self.count(keep)?.min(text.len());
            text = &text[if part.is_right { text.len() - count } else { 0 }..][..count];
        }
        Some(text)
    }
}

/// Adds to a string, unless it would be too long, or memory runs out.
#[inline(always)]
fn push(to: &mut Text, more: &[char], longest: usize, memory: &mut Memory) -> Option<()> {
    let length = Some(to.len() + more.len()).filter(|&length| length <= longest)?;
    if length > to.capacity() {
        renew(to, length, memory)?;
    }
    match more {
        // The commonest string is not worth a call of `memcpy`.
        &[only] => to.push(only),
        _ => to.extend_from_slice(more),
    }
    Some(())
}

const SPARE_ROOM: usize = 8;

/// Moves as much of a string as fits to a buffer that suits `length`.
#[cold]
#[inline(never)]
fn renew(text: &mut Text, length: usize, memory: &mut Memory) -> Option<()> {
    let mut buffer = memory.allocate(length + length / 2 + SPARE_ROOM / 2).ok()?;
    buffer.extend(text.iter().take(length));
    memory.release(replace(text, buffer));
    Some(())
}
