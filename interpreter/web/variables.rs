//! The debugger's variables as the rows of a tree, in which arrays open.

use std::ops::Range;

use language::diagnostic::printable;
use serde_json::{Value, json};
use vm::{Machine, Variable};

/// A row opens into no more than about this many.
const MOST_PARTS: usize = 100;

struct Tree<'a> {
    machine: &'a dyn Machine,
    call: usize,
    /// The keys of the rows that are open.
    open: &'a [Value],
    rows: Vec<Value>,
}

/// The locals of an open call, if it has any, and then the main program's variables.
pub fn scopes(machine: &dyn Machine, call: usize, open: &[Value]) -> Value {
    let program = &machine.code().program;
    let owner = |variable: &Variable| program.symbol(variable.symbol).scope.owner();
    let variables = machine.variables(call);
    let scopes = variables
        .chunk_by(|a, b| owner(a) == owner(b))
        .map(|scope| {
            let mut tree = Tree {
                machine,
                call,
                open,
                rows: Vec::new(),
            };
            scope
                .iter()
                .for_each(|variable| tree.add_variable(variable));
            let name = match owner(&scope[0]) {
                Some(routine) => format!("In {}", program.routine(routine).name),
                None => "In the main program".into(),
            };
            json!({ "name": name, "rows": tree.rows })
        });
    scopes.collect()
}

impl Tree<'_> {
    /// Says whether the row is open.
    fn add(&mut self, key: String, depth: usize, name: &str, value: &str, has_parts: bool) -> bool {
        let is_open = has_parts.then(|| self.open.iter().any(|open| *open == key));
        let value = printable(value);
        let row =
            json!({ "key": key, "depth": depth, "name": name, "value": value, "isOpen": is_open });
        self.rows.push(row);
        is_open == Some(true)
    }

    fn add_variable(&mut self, variable: &Variable) {
        let (key, is_array) = (
            variable.symbol.0.to_string(),
            !variable.dimensions.is_empty(),
        );
        if self.add(key, 0, &variable.name, &variable.value, is_array) {
            let extents = variable.dimensions.iter().map(|&(_, extent)| extent);
            self.add_parts(variable, 0..extents.product(), 1);
        }
    }

    fn add_parts(&mut self, array: &Variable, cells: Range<usize>, depth: usize) {
        const PREVIEW: usize = 12;
        let step = part_size(array, cells.len());
        for first in cells.clone().step_by(step) {
            let part = first..cells.end.min(first + step);
            let shown = first..part.end.min(first + PREVIEW);
            let values = self.machine.elements(self.call, array.symbol, shown);
            let (mut name, mut value) = (element_name(array, first), values.join(", "));
            if part.len() > 1 {
                name += &format!(" to {}", subscripts(array, part.end - 1));
            }
            if part.len() > PREVIEW {
                value += ", ...";
            }
            let key = format!("{} {part:?}", array.symbol.0);
            if self.add(key, depth, &name, &value, part.len() > 1) {
                self.add_parts(array, part, depth + 1);
            }
        }
    }
}

/// How many of `count` cells go in each part: a table opens into its rows, and a long list into
/// hundreds.
fn part_size(array: &Variable, count: usize) -> usize {
    let mut size = 1;
    for &(_, extent) in array.dimensions.iter().rev() {
        if size * extent < count {
            size *= extent;
        } else {
            break;
        }
    }
    // An array's bound is usually round, and with subscript 0 it has one cell more.
    while count > size * (MOST_PARTS + 1) {
        size *= MOST_PARTS;
    }
    size
}

/// `(2,3)`
fn subscripts(array: &Variable, mut cell: usize) -> String {
    let mut subscripts = Vec::new();
    for &(lowest, extent) in array.dimensions.iter().rev() {
        subscripts.insert(0, (lowest + (cell % extent) as i64).to_string());
        cell /= extent;
    }
    format!("({})", subscripts.join(","))
}

fn element_name(array: &Variable, cell: usize) -> String {
    let name = array.name.split('(').next().unwrap_or_default();
    format!("{name}{}", subscripts(array, cell))
}
