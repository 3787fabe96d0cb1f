//! What DEFINT and its like make of the names in each statement.
//!
//! The original obeyed them as it ran, and a compiler must know beforehand. Up to the first jump,
//! the order of the text is the order of the run. From there on the first DEFINT of each letter
//! holds at once, wherever it is, since it is usually in a subroutine that sets things up.

use crate::dialects::types::Type;
use crate::syntax::Tree;
use crate::syntax::ast::Kind;
use crate::syntax::names::Name;

/// The type of a name with no suffix, by its first letter.
pub type Letters = [Type; 26];

/// Each statement of the tree from which the types change, and what they become.
pub struct DefaultTypes(Vec<(usize, Letters)>);

impl DefaultTypes {
    pub fn new(tree: &Tree, real: Type) -> Self {
        let letter = |name: Name| usize::from(tree.names.spelling(name).as_bytes()[0] - b'A');
        let apply = |kind: &Kind, letters: &mut [Option<Type>; 26]| {
            if let Kind::DefType(ty, ranges) = kind {
                for &(first, last) in ranges {
                    (letter(first)..=letter(last)).for_each(|at| letters[at] = Some(*ty));
                }
            }
        };
        let mut changes = vec![(0, [real; 26])];
        let (mut letters, mut has_jumped) = ([None; 26], false);
        for (index, statement) in tree.statements.iter().enumerate() {
            match &statement.kind {
                kind @ Kind::DefType(..) => apply(kind, &mut letters),
                Kind::Clear if !has_jumped => letters = [None; 26],
                Kind::Goto(_) | Kind::Gosub(_) | Kind::On { .. } if !has_jumped => {
                    has_jumped = true;
                    let mut first = [None; 26];
                    for later in tree.statements[index..].iter().rev() {
                        apply(&later.kind, &mut first);
                    }
                    letters = std::array::from_fn(|at| letters[at].or(first[at]));
                }
                _ => continue,
            }
            changes.push((index + 1, letters.map(|ty| ty.unwrap_or(real))));
        }
        Self(changes)
    }

    pub fn at(&self, statement: usize) -> Letters {
        self.0[self.0.partition_point(|&(from, _)| from <= statement) - 1].1
    }

    pub fn has(&self, ty: Type) -> bool {
        self.0.iter().any(|(_, letters)| letters.contains(&ty))
    }
}
