//! The primitives for strings. Their operand `a` is an index into the parts, and any other strings
//! are the parts that follow that one.
//!
//! Sorts and searches mostly use *plain* parts: all of a register, or of an element of a global list.
//! A primitive that can count on that is made from the same code, with `PLAIN` set.

use std::mem::{replace, swap, take};

use super::numbers::values;
use super::run::{Flow, Index, Operands, Part, Place, Run, Variables, go_on, go_to};
use crate::compile::code::ZERO;
use crate::frame::Reference;
use crate::memory::{Memory, Text};
use crate::real::{Real, cold_path};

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
        let ([text, wanted], start) = (run.both::<false>(op)?, run.variables.count(Index(op.b, ZERO), 1)?);
        let (first, others) = wanted.split_first()?;
        let is_at = |&at: &usize| text[at] == *first && text[at + 1..].starts_with(others);
        N::from_natural((start..text.len()).find(is_at).map_or(0, |at| at as u64 + 1))
    },
    // -1, 0 or 1.
    order => {
        let [text, other] = run.both::<false>(op)?;
        N::from_f64((text.cmp(other) as i8).into())
    },

    // Strings are joined in the scratch string, which each of these empties unless `b` says not to.
    join => { run.add_part::<false>(op, run.parts.get(usize::from(op.a))?)?; x },
    // The first string becomes that with the second added, or has all that added to its own end.
    assign => run.assign_to::<false>(op, x)?,
    assign_plain => run.assign_to::<true>(op, x)?,
    append => {
        let ([to, part], longest) = (run.pair(op)?, run.variables.longest_string);
        run.add_part::<false>(op, part)?;
        push(run.variables.string_mut::<false>(&to.place)?, run.scratch, longest, run.memory)?;
        x
    },
    read_text => {
        let item = run.data.get(*run.next_datum).map(|datum| &datum.item);
        let text = &item.filter(|item| !item.malformed && item.text.len() <= LONGEST)?.text;
        run.memory.prepare(run.scratch, text.len()).ok()?;
        run.scratch.extend(text.chars());
        run.deliver::<false>(&run.parts.get(usize::from(op.a))?.place, x)?;
        *run.next_datum += 1;
        x
    },
    // Two elements of one global list change places.
    swap_texts => {
        let [first, second] = run.pair(op)?;
        let (Reference::Element(array, i), Reference::Element(_, j)) = (run.variables.locate::<true>(&first.place)?, run.variables.locate::<true>(&second.place)?) else {
            return None;
        };
        let [first, second] = run.variables.arrays.get_mut(array)?.texts.get_disjoint_mut([i, j]).ok()?;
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
        run.variables.saved.texts.push(replace(texts.get_mut(usize::from(op.a))?, new));
        x
    },
    restore_text => {
        let texts = &mut run.variables.texts;
        let mut spent = replace(texts.get_mut(usize::from(op.a))?, run.variables.saved.texts.pop()?);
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

macro_rules! branches {
    ($($name:ident $test:ident $plain:literal,)*) => {$(
        #[inline(always)]
        pub fn $name(&mut self, op: &Operands<N>, x: N) -> Flow<N> {
            if $test(self.both::<$plain>(op)?, op.b) { go_to(op.target, x) } else { go_on(x) }
        }
    )*};
}

/// Most strings differ at once, so this is quicker than a call of `memcmp`.
#[inline(always)]
fn is_same([text, other]: [&[char]; 2], wanted: u16) -> bool {
    (text.len() == other.len() && text.iter().zip(other).all(|(a, b)| a == b)) == (wanted != 0)
}

/// The relation has one bit each for less, equal and greater.
#[inline(always)]
fn is_ordered([text, other]: [&[char]; 2], relation: u16) -> bool {
    relation >> (text.cmp(other) as i8 + 1) & 1 != 0
}

impl<'a, N: Real> Run<'a, N> {
    branches! {
        if_same is_same false,
        if_same_plain is_same true,
        if_ordered is_ordered false,
        if_ordered_plain is_ordered true,
    }

    #[inline(always)]
    fn assign_to<const PLAIN: bool>(&mut self, op: &Operands<N>, x: N) -> Option<N> {
        let [to, part] = self.pair(op)?;
        self.add_part::<PLAIN>(op, part)?;
        self.deliver::<PLAIN>(&to.place, x)
    }

    #[inline(always)]
    fn text(&self, op: &Operands<N>) -> Option<&[char]> {
        self.variables
            .text::<false>(self.parts.get(usize::from(op.a))?)
    }

    #[inline(always)]
    fn pair(&self, op: &Operands<N>) -> Option<&'a [Part; 2]> {
        self.parts
            .get(op.a.into()..usize::from(op.a) + 2)?
            .try_into()
            .ok()
    }

    #[inline(always)]
    fn both<const PLAIN: bool>(&self, op: &Operands<N>) -> Option<[&[char]; 2]> {
        let [first, second] = self.pair(op)?;
        let first = self
            .variables
            .text::<PLAIN>(first)
            .filter(|text| text.len() <= LONGEST)?;
        Some([first, self.variables.text::<PLAIN>(second)?])
    }

    #[inline(always)]
    fn add_part<const PLAIN: bool>(&mut self, op: &Operands<N>, part: &Part) -> Option<()> {
        if op.b == 0 {
            self.scratch.clear();
        }
        push(
            self.scratch,
            self.variables.text::<PLAIN>(part)?,
            LONGEST,
            self.memory,
        )
    }

    /// Gives the scratch string's buffer to a place. An array could have a million of them, so an
    /// element takes a copy instead of a buffer with much to spare.
    #[inline(always)]
    fn deliver<const PLAIN: bool>(&mut self, place: &Place, x: N) -> Option<N> {
        let (to, length) = (
            self.variables.string_mut::<PLAIN>(place)?,
            self.scratch.len(),
        );
        let spare = match place {
            Place::Register(_) => LONGEST,
            _ => 8 + 3 * to.capacity().min(8),
        };
        if self.scratch.capacity() <= 2 * length + spare {
            swap(to, self.scratch);
            return Some(x);
        }
        cold_path();
        if !Memory::suits(to, length) {
            renew(to, length, self.memory)?;
        }
        to.clear();
        push(to, self.scratch, LONGEST, self.memory).and(Some(x))
    }
}

impl<N: Real> Variables<'_, N> {
    #[inline(always)]
    fn biased(&self, Index(a, b): Index) -> u64 {
        (self.numbers[usize::from(a)] + self.numbers[usize::from(b)] + N::BIAS).bits()
    }

    /// A number of characters, from a count or a position that is at least `lowest`.
    #[inline(always)]
    fn count(&self, index: Index, lowest: u64) -> Option<usize> {
        let count = self.biased(index).wrapping_sub(N::BIAS.bits() + lowest);
        (count < self.longest_string as u64).then_some(count as usize)
    }

    /// The two commonest places are found here, with no call and no table of jumps.
    #[inline(always)]
    fn locate<const PLAIN: bool>(&self, place: &Place) -> Option<Reference> {
        match *place {
            Place::Register(slot) => Some(Reference::Register(slot as usize)),
            Place::List(array, i) => {
                let binding = if PLAIN {
                    array.into()
                } else {
                    self.binding(array)?
                };
                Some(Reference::Element(
                    binding,
                    self.arrays.get(binding)?.in_list(self.biased(i))?,
                ))
            }
            _ if PLAIN => None,
            _ => self.locate_other(place),
        }
    }

    #[cold]
    #[inline(never)]
    fn locate_other(&self, place: &Place) -> Option<Reference> {
        match *place {
            Place::Table(array, i, j) => {
                let (binding, i, j) = (self.binding(array)?, self.biased(i), self.biased(j));
                Some(Reference::Element(
                    binding,
                    self.arrays.get(binding)?.in_table(i, j)?,
                ))
            }
            Place::Referent(depth) => self.reference(depth),
            _ => None,
        }
    }

    #[inline(always)]
    fn string(&self, reference: Reference) -> Option<&Text> {
        match reference {
            Reference::Register(slot) => self.texts.get(slot),
            Reference::Element(array, index) => self.arrays.get(array)?.texts.get(index),
            Reference::Saved(index) => self.saved.texts.get(index),
        }
    }

    #[inline(always)]
    fn string_mut<const PLAIN: bool>(&mut self, place: &Place) -> Option<&mut Text> {
        match self.locate::<PLAIN>(place)? {
            Reference::Register(slot) => self.texts.get_mut(slot),
            Reference::Element(array, index) => self.arrays.get_mut(array)?.texts.get_mut(index),
            Reference::Saved(index) => self.saved.texts.get_mut(index),
        }
    }

    #[inline(always)]
    fn text<const PLAIN: bool>(&self, part: &Part) -> Option<&[char]> {
        let mut text: &[char] = match part.place {
            Place::Character(code) if !PLAIN => {
                std::slice::from_ref(ASCII.get(self.count(code, 0)?)?)
            }
            _ => self.string(self.locate::<PLAIN>(&part.place)?)?,
        };
        if let Some(start) = part.start.filter(|_| !PLAIN) {
            text = text.get(self.count(start, 1)?..).unwrap_or_default();
        }
        if let Some(keep) = part.keep.filter(|_| !PLAIN) {
            let count = self.count(keep, 0)?.min(text.len());
            text = if part.is_right {
                &text[text.len() - count..]
            } else {
                &text[..count]
            };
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

/// Moves as much of a string as fits to a buffer that suits `length`.
#[cold]
#[inline(never)]
fn renew(text: &mut Text, length: usize, memory: &mut Memory) -> Option<()> {
    let mut buffer = memory.allocate(length + length / 2 + 4).ok()?;
    buffer.extend(text.iter().take(length));
    memory.release(replace(text, buffer));
    Some(())
}
