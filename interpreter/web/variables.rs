//! The debugger's variables as the rows of a tree, in which arrays and records open.

use std::ops::Range;

use language::diagnostic::printable;
use language::resolve::Program;
use serde_json::{Value, json};
use vm::{Dimension, Machine, Variable};

/// A row opens into no more than about this many.
const MOST_PARTS: usize = 100;
/// How many elements or fields a row shows before it is opened.
const PREVIEW: usize = 12;

/// A variable or an array. A record has a leaf for each number or string in it, and anything else
/// is its own one leaf.
struct Item<'a> {
    name: &'a str,
    leaves: &'a [Variable],
    is_record: bool,
}

struct Tree<'a> {
    machine: &'a dyn Machine,
    program: &'a Program,
    call: usize,
    /// The keys of the rows that are open.
    open: &'a [Value],
    rows: Vec<Value>,
}

/// The locals of an open call, if it has any, and then the main program's variables.
pub fn scopes(machine: &dyn Machine, call: usize, open: &[Value]) -> Value {
    let program = &*machine.code().program;
    let symbol = |variable: &Variable| program.symbol(variable.symbol);
    let mut variables = machine.variables(call);
    let mut scopes = Vec::new();
    for scope in variables.chunk_by_mut(|a, b| symbol(a).scope.owner() == symbol(b).scope.owner()) {
        let name = match symbol(&scope[0]).scope.owner() {
            Some(routine) => format!("In {}", program.routine(routine).name),
            None => "In the main program".into(),
        };
        let mut tree = Tree {
            machine,
            program,
            call,
            open,
            rows: Vec::new(),
        };
        let record = |variable: &Variable| symbol(variable).record;
        let name_of = |variable: &Variable| match record(variable) {
            Some(id) => program.records[id.0 as usize].name.as_str(),
            None => symbol(variable).name.as_str(),
        };
        // A record's fields come together, in the order of its TYPE.
        scope.sort_by_key(|variable| (name_of(variable), record(variable), variable.symbol));
        for leaves in scope.chunk_by(|a, b| record(a).is_some() && record(a) == record(b)) {
            tree.add_item(&Item {
                name: name_of(&leaves[0]),
                leaves,
                is_record: record(&leaves[0]).is_some(),
            });
        }
        scopes.push(json!({ "name": name, "rows": tree.rows }));
    }
    scopes.into()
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

    fn add_item(&mut self, item: &Item) {
        let first = &item.leaves[0];
        let bounds = first.name.find('(').map_or("", |at| &first.name[at..]);
        let count = first.dimensions.iter().map(|it| it.extent).product();
        self.add_cells(item, 0..count, 0, &format!("{}{bounds}", item.name));
    }

    /// Adds a row for a run of an item's cells, and if it is open, the rows for its parts.
    fn add_cells(&mut self, item: &Item, cells: Range<usize>, depth: usize, name: &str) {
        let first = &item.leaves[0];
        let key = format!("{} {depth} {cells:?}", first.symbol.0);
        if cells.len() == 1 && item.is_record {
            return self.add_record(item, cells.start, depth, name, key);
        }
        let shown = cells.start..cells.end.min(cells.start + PREVIEW);
        let value = match item.is_record {
            true => format!("{} records", cells.len()),
            false => preview(
                self.machine.elements(self.call, first.symbol, shown),
                cells.len(),
            ),
        };
        if !self.add(key, depth, name, &value, cells.len() > 1) {
            return;
        }
        let step = part_size(first, cells.len());
        for start in cells.clone().step_by(step) {
            let part = start..cells.end.min(start + step);
            let mut name = format!("{}{}", item.name, subscripts(first, start));
            if part.len() > 1 {
                name += &format!(" to {}", subscripts(first, part.end - 1));
            }
            self.add_cells(item, part, depth + 1, &name);
        }
    }

    fn add_record(&mut self, item: &Item, cell: usize, depth: usize, name: &str, key: String) {
        let (machine, call) = (self.machine, self.call);
        let value = |leaf: &Variable| machine.elements(call, leaf.symbol, cell..cell + 1).concat();
        let values: Vec<String> = item.leaves.iter().map(value).collect();
        if self.add(
            key,
            depth,
            name,
            &preview(values.clone(), values.len()),
            true,
        ) {
            for (leaf, value) in item.leaves.iter().zip(values) {
                let path = &self.program.symbol(leaf.symbol).name;
                let field = path.find('.').map_or("", |dot| &path[dot..]);
                self.add(
                    format!("{} {cell}", leaf.symbol.0),
                    depth + 1,
                    field,
                    &value,
                    false,
                );
            }
        }
    }
}

/// The first few of `count` values.
fn preview(mut values: Vec<String>, count: usize) -> String {
    values.truncate(PREVIEW);
    values.extend((count > PREVIEW).then(|| "...".into()));
    values.join(", ")
}

/// How many of `count` cells go in each part: a table opens into its rows, and a long list into
/// hundreds.
fn part_size(array: &Variable, count: usize) -> usize {
    let mut size = 1;
    for &Dimension { extent, .. } in array.dimensions.iter().rev() {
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
    for &Dimension { lowest, extent } in array.dimensions.iter().rev() {
        subscripts.insert(0, (lowest + (cell % extent) as i64).to_string());
        cell /= extent;
    }
    format!("({})", subscripts.join(","))
}
