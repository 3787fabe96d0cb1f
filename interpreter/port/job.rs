//! What is being translated, and into what.

use language::dialects::Rules;
use language::resolve::Program as Basic;

use super::runtime::Runtime;
use super::value::Type;

/// What the stages before the emitter need to know of a language.
pub struct Backend {
    pub name: &'static str,
    pub comment_mark: &'static str,
    /// The text of its helpers, in the form that `runtime` describes.
    pub runtime: &'static str,
    /// Names that the port's own variables and functions must not have.
    pub reserved: &'static str,
    pub has_idiomatic_form: bool,
    /// `break` and `continue` can name any loop or block around them.
    pub has_labels: bool,
    pub has_loop_else: bool,
    /// A variable ends with the block that declares it.
    pub has_block_scopes: bool,
    /// Each item is printed before the next is evaluated.
    pub prints_in_turn: bool,
    /// A helper that takes a float takes an integer too.
    pub mixes_numbers: bool,
    /// Its type for a 32-bit float checks each result for overflow.
    pub checks_singles: bool,
    /// Its own division stops the program when the divisor is 0.
    pub division_raises: bool,
}

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub basic: &'a Basic,
    pub rules: &'a Rules,
    pub backend: &'a Backend,
    pub runtime: &'a Runtime,
    /// Byte-for-byte output and BASIC's run-time errors are given up.
    pub idiomatic: bool,
    /// The language's own printing and input take the place of BASIC's.
    pub plain_io: bool,
    /// The type of a plain number.
    pub real: Type,
}

impl<'a> Job<'a> {
    pub fn new(basic: &'a Basic, backend: &'a Backend, runtime: &'a Runtime) -> Self {
        let is_single = runtime.settings.is_on("SINGLE");
        Self {
            basic,
            rules: &basic.rules,
            backend,
            runtime,
            idiomatic: runtime.settings.is_on("IDIOMATIC"),
            plain_io: runtime.settings.is_on("PLAIN_IO"),
            real: if is_single {
                Type::Single
            } else {
                Type::Double
            },
        }
    }

    /// The line of a statement. The end of the program counts as its last line.
    pub fn line_of(&self, at: usize) -> u32 {
        let last = self.basic.statements.len().checked_sub(1);
        last.map_or(0, |last| self.basic.line_label(at.min(last)))
    }
}
