//! The primitives for strings. They narrow a view and then use it, so `MID$(A$(I),J,1)="X"` copies
//! nothing.

use std::mem::{replace, swap, take};

use super::numbers::values;
use super::run::{ArrayTable, Flow, Operands, Run, View, go_on, go_to};
use crate::memory::{Memory, ROOM_TO_GROW, Text};
use crate::real::{EXACT_INDEXES, Real};

/// Work on a longer string costs fuel, which `execute` counts. No dialect's limit is below this.
const LONGEST: usize = 255;

values! { run, op, x;
    view => run.look_at(None, op.a.into(), x)?,
    // `a` is the array, and the last subscript is in the accumulator.
    view_at => {
        let (array, index) = run.in_text_list(op, x)?;
        run.look_at(Some(array), index, x)?
    },
    view2_at => {
        let (array, index) = run.in_text_table(op, x)?;
        run.look_at(Some(array), index, x)?
    },
    // MID$ is `skip` and `keep`, LEFT$ is `keep`, and RIGHT$ is `keep_last`.
    skip => {
        let count = count(x, 1)?.min(run.view.length);
        run.view.start += count;
        run.view.length -= count;
        x
    },
    keep => {
        run.view.length = count(x, 0)?.min(run.view.length);
        x
    },
    keep_last => {
        let count = count(x, 0)?.min(run.view.length);
        run.view.start += run.view.length - count;
        run.view.length = count;
        x
    },

    set_aside => {
        run.aside = run.view;
        x
    },
    length => N::from_natural(run.view.length as u64),
    first_code => N::from_natural((*viewed(run.view, run.texts, &run.arrays)?.first()?).into()),
    // VAL, of digits alone.
    digits => {
        let text = viewed(run.view, run.texts, &run.arrays).filter(|text| text.len() < 7)?;
        N::from_natural(text.iter().try_fold(0, |sum, c| Some(sum * 10 + c.to_digit(10)?))?.into())
    },
    // INSTR, from the position in the accumulator, of `S[a]`.
    find => {
        let ((text, part), start) = (run.both(op)?, count(x, 1)?);
        let (first, others) = part.split_first()?;
        let is_at = |&at: &usize| text[at] == *first && text[at + 1..].starts_with(others);
        N::from_natural((start..text.len()).find(is_at).map_or(0, |at| at as u64 + 1))
    },
    // The sign of the view against the other string.
    order => {
        let (text, other) = run.both(op)?;
        N::from_f64((text.cmp(other) as i8).into())
    },

    // These set `S[a]`.
    store_text => run.copy_to(None, op.a.into(), x)?,
    join_before => run.build(op.a, None, Some(op.b), x)?,
    join_after => run.build(op.a, Some(op.b), None, x)?,
    append => run.extend(op, x)?,
    character => {
        let code = x.index(0).filter(|&code| code < 128)?;
        let text = run.texts.get_mut(usize::from(op.a))?;
        prepare(text, 1, run.memory)?;
        text.push(char::from(code as u8));
        x
    },
    read_text => {
        let item = &run.data.get(*run.next_datum)?.item;
        let text = run.texts.get_mut(usize::from(op.a))?;
        (!item.malformed && item.text.len() <= LONGEST).then_some(())?;
        prepare(text, item.text.len(), run.memory)?;
        text.extend(item.text.chars());
        *run.next_datum += 1;
        x
    },

    // A call gives `S[a]` the buffer of its twin `S[b]`, emptied if `c` says so, and then hands it
    // back. So most calls allocate nothing.
    save_text => {
        let mut new = take(run.texts.get_mut(usize::from(op.b))?);
        if op.c != 0 {
            new.clear();
        }
        run.saved.texts.push(replace(run.texts.get_mut(usize::from(op.a))?, new));
        x
    },
    restore_text => {
        let mut spent = replace(run.texts.get_mut(usize::from(op.a))?, run.saved.texts.pop()?);
        if Memory::suits(&spent, 0) {
            swap(&mut spent, run.texts.get_mut(usize::from(op.b))?);
        }
        run.memory.release(spent);
        x
    },
    swap_scratch => {
        swap(run.scratch, run.texts.get_mut(usize::from(op.a))?);
        x
    },

    // An element becomes the view.
    set_text_at => {
        let (array, index) = run.in_text_list(op, x)?;
        run.copy_to(Some(array), index, x)?
    },
    // An element changes places with the one in view, which is in the same array.
    swap_text_at => {
        let (array, index) = run.in_text_list(op, x)?;
        let texts = &mut run.arrays.globals.get_mut(array)?.texts;
        let [first, second] = texts.get_disjoint_mut([index, run.view.index]).ok()?;
        swap(first, second);
        x
    },
    set_text2_at => {
        let (array, index) = run.in_text_table(op, x)?;
        run.copy_to(Some(array), index, x)?
    },
}

impl<N: Real> Run<'_, N> {
    #[inline(always)]
    pub fn if_same(&mut self, op: &Operands, x: N) -> Flow<N> {
        if self.is_same(op)? {
            go_to(op.target, x)
        } else {
            go_on(x)
        }
    }

    #[inline(always)]
    pub fn if_different(&mut self, op: &Operands, x: N) -> Flow<N> {
        if self.is_same(op)? {
            go_on(x)
        } else {
            go_to(op.target, x)
        }
    }

    /// `c` is the relation, as one bit each for less, equal and greater.
    #[inline(always)]
    pub fn if_ordered(&mut self, op: &Operands, x: N) -> Flow<N> {
        let (text, other) = self.both(op)?;
        if op.c >> (text.cmp(other) as i8 + 1) & 1 != 0 {
            go_to(op.target, x)
        } else {
            go_on(x)
        }
    }

    /// Most strings differ at once, so this is quicker than a call of `memcmp`.
    #[inline(always)]
    fn is_same(&self, op: &Operands) -> Option<bool> {
        let (text, other) = self.both(op)?;
        Some(text.len() == other.len() && text.iter().zip(other).all(|(a, b)| a == b))
    }

    /// The view, and `S[a]` or else, if `b` is 1, the view that was set aside.
    #[inline(always)]
    fn both(&self, op: &Operands) -> Option<(&[char], &[char])> {
        let text = viewed(self.view, self.texts, &self.arrays)?;
        let other = match op.b {
            0 => self.texts.get(usize::from(op.a))?,
            _ => viewed(self.aside, self.texts, &self.arrays)?,
        };
        (text.len() <= LONGEST).then_some((text, other))
    }

    #[inline(always)]
    fn look_at(&mut self, array: Option<usize>, index: usize, x: N) -> Option<N> {
        self.view = View {
            array,
            index,
            start: 0,
            length: whole(array, index, self.texts, &self.arrays)?.len(),
        };
        Some(x)
    }

    /// The global array that `a` stands for, and the index of its element `i`.
    #[inline(always)]
    fn in_text_list(&self, op: &Operands, i: N) -> Option<(usize, usize)> {
        let binding = *self.arrays.bindings.get(usize::from(op.a))?;
        let array = self.arrays.globals.get(binding)?;
        let (is_list, i) = (array.extents.len() == 1, i.index(array.bases[0])?);
        (is_list && i < EXACT_INDEXES).then_some((binding, i))
    }

    /// The same for its element `(R[b], j)`.
    #[inline(always)]
    fn in_text_table(&self, op: &Operands, j: N) -> Option<(usize, usize)> {
        let binding = *self.arrays.bindings.get(usize::from(op.a))?;
        let array = self.arrays.globals.get(binding)?;
        let &[rows, columns] = &array.extents[..] else {
            return None;
        };
        let within = |subscript: N, base: u64, extent: usize| {
            let index = subscript.index(base)?;
            (index < extent && index < EXACT_INDEXES).then_some(index)
        };
        let index = within(self.r(op.b), array.bases[0], rows)? * columns
            + within(j, array.bases[1], columns)?;
        Some((binding, index))
    }

    /// Makes a register or an element a copy of the view.
    #[inline(always)]
    fn copy_to(&mut self, array: Option<usize>, index: usize, x: N) -> Option<N> {
        let View { start, length, .. } = self.view;
        let (globals, from) = (&mut *self.arrays.globals, self.view.index);
        let (from, to) = match (self.view.array, array) {
            _ if length > LONGEST => return None,
            (None, None) if from == index => return self.build(index as u16, None, None, x),
            (None, None) => self.texts.get_disjoint_mut([from, index]).ok()?.into(),
            (None, Some(b)) => (
                self.texts.get_mut(from)?,
                globals.get_mut(b)?.texts.get_mut(index)?,
            ),
            (Some(a), None) => (
                globals.get_mut(a)?.texts.get_mut(from)?,
                self.texts.get_mut(index)?,
            ),
            (Some(a), Some(b)) if a == b => globals
                .get_mut(a)?
                .texts
                .get_disjoint_mut([from, index])
                .ok()?
                .into(),
            (Some(a), Some(b)) => {
                let [a, b] = globals.get_disjoint_mut([a, b]).ok()?;
                (a.texts.get_mut(from)?, b.texts.get_mut(index)?)
            }
        };
        let from = from.get(start..)?.get(..length)?;
        prepare(to, length, self.memory)?;
        push_all(to, from);
        Some(x)
    }

    /// `S[to] = S[before] + the view + S[after]`
    #[inline(always)]
    fn build(&mut self, to: u16, before: Option<u16>, after: Option<u16>, x: N) -> Option<N> {
        let text = viewed(self.view, self.texts, &self.arrays)?;
        let part = |slot: Option<u16>| match slot {
            Some(slot) => self.texts.get(usize::from(slot)).map(Vec::as_slice),
            None => Some(&[][..]),
        };
        let (before, after) = (part(before)?, part(after)?);
        let length = before.len() + text.len() + after.len();
        if length > LONGEST {
            return None;
        }
        prepare(self.scratch, length.max(ROOM_TO_GROW), self.memory)?;
        push_all(self.scratch, before);
        push_all(self.scratch, text);
        push_all(self.scratch, after);
        swap(self.scratch, self.texts.get_mut(usize::from(to))?);
        Some(x)
    }

    /// `S[a] += the view`, in place if that is one character and there is room for it.
    #[inline(always)]
    fn extend(&mut self, op: &Operands, x: N) -> Option<N> {
        if let &[only] = viewed(self.view, self.texts, &self.arrays)?
            && let Some(text) = self.texts.get_mut(usize::from(op.a))
            && text.len() < text.capacity().min(self.rules.running.longest_string)
        {
            text.push(only);
            return Some(x);
        }
        self.build(op.a, Some(op.a), None, x)
    }
}

/// A length or a position, less `lowest`.
#[inline(always)]
fn count<N: Real>(x: N, lowest: u64) -> Option<usize> {
    x.index(lowest).filter(|&count| count < LONGEST)
}

#[inline(always)]
fn whole<'t, N>(
    array: Option<usize>,
    index: usize,
    texts: &'t [Text],
    arrays: &'t ArrayTable<N>,
) -> Option<&'t Text> {
    match array {
        Some(array) => arrays.globals.get(array)?.texts.get(index),
        None => texts.get(index),
    }
}

#[inline(always)]
fn viewed<'t, N>(view: View, texts: &'t [Text], arrays: &'t ArrayTable<N>) -> Option<&'t [char]> {
    let text = whole(view.array, view.index, texts, arrays)?;
    text.get(view.start..)?.get(..view.length)
}

/// Empties `text`, and gives it room. If memory runs out, it is left as it was.
#[inline(always)]
fn prepare(text: &mut Text, length: usize, memory: &mut Memory) -> Option<()> {
    if Memory::suits(text, length) {
        text.clear();
        Some(())
    } else {
        replace_buffer(text, length, memory)
    }
}

#[cold]
#[inline(never)]
fn replace_buffer(text: &mut Text, length: usize, memory: &mut Memory) -> Option<()> {
    let buffer = memory.allocate(length + length / 4).ok()?;
    memory.release(std::mem::replace(text, buffer));
    Some(())
}

#[inline(always)]
fn push_all(to: &mut Text, from: &[char]) {
    match from {
        // The commonest strings are not worth a call of `memcpy`.
        [] => {}
        &[only] => to.push(only),
        _ => to.extend_from_slice(from),
    }
}
