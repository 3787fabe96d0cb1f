//! Counts the memory in arrays and strings, which is all that a program can make grow.

use super::step::{Cause, Step, fault};

/// A string. Characters, not bytes, so that positions and lengths cost nothing to find.
pub type Text = Vec<char>;

/// A string that is being built gets room for this many characters, as it is likely to grow.
pub const ROOM_TO_GROW: usize = 24;

pub struct Memory {
    used: usize,
    limit: usize,
}

impl Memory {
    pub fn new(limit: usize) -> Self {
        Self { used: 0, limit }
    }

    pub fn free(&self) -> usize {
        self.limit - self.used
    }

    pub fn forget_all(&mut self) {
        self.used = 0;
    }

    /// Fails unless there is room for so many bytes more.
    pub fn check(&self, bytes: usize) -> Step {
        if bytes <= self.free() {
            return Ok(());
        }
        let limit = size(self.limit);
        fault(
            Cause::Memory,
            format!("this needs more than the {limit} of memory that --max-memory allows"),
        )
    }

    /// An empty vector with room for `count` items.
    pub fn allocate<T>(&mut self, count: usize) -> Step<Vec<T>> {
        let bytes = footprint::<T>(count);
        self.check(bytes)?;
        let mut vector = Vec::new();
        if vector.try_reserve_exact(count).is_err() {
            return fault(
                Cause::Memory,
                format!("the system has no more memory, after {}", size(self.used)),
            );
        }
        self.used += bytes;
        Ok(vector)
    }

    pub fn release<T>(&mut self, vector: Vec<T>) {
        self.used = self.used.saturating_sub(footprint::<T>(vector.capacity()));
    }

    /// Whether `text` has room for `length` characters, but not far more.
    #[inline]
    pub fn suits(text: &Text, length: usize) -> bool {
        (length..=4 * length + 256).contains(&text.capacity())
    }

    /// Empties `text`, and makes it suit `length`.
    #[inline]
    pub fn prepare(&mut self, text: &mut Text, length: usize) -> Step {
        text.clear();
        if !Self::suits(text, length) {
            self.release(std::mem::take(text));
            *text = self.allocate(length + length / 4)?;
        }
        Ok(())
    }
}

/// The fuel for work on this many characters, so that long strings cannot hold off Ctrl-C.
pub fn cost(length: usize) -> i64 {
    (length / 64) as i64
}

/// Returns the fuel that the copy costs.
#[inline]
pub fn copy(from: &[char], to: &mut Text, memory: &mut Memory) -> Step<i64> {
    memory.prepare(to, from.len())?;
    match from {
        // The commonest string is not worth a call of `memcpy`.
        &[only] => to.push(only),
        _ => to.extend_from_slice(from),
    }
    Ok(cost(from.len()))
}

fn footprint<T>(count: usize) -> usize {
    // About what an allocator adds, which matters in an array of short strings.
    const OVERHEAD: usize = 24;
    if count == 0 {
        0
    } else {
        count
            .saturating_mul(size_of::<T>())
            .saturating_add(OVERHEAD)
    }
}

fn size(bytes: usize) -> String {
    if bytes >= 1 << 20 {
        format!("{} MB", bytes >> 20)
    } else {
        format!("{bytes} bytes")
    }
}
