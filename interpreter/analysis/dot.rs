//! The flow graph in Graphviz's language, with a box for each straight run of statements.

use language::diagnostic::{excerpt, printable};
use language::resolve::Program;
use language::resolve::program::Kind;

use super::flow::{Flow, callees};

pub fn dot(program: &Program) -> String {
    let flow = Flow::new(program);
    let end = program.statements.len();
    let mut starts_box = vec![false; end + 1];
    for at in 0..end {
        let calls = callees(program, at);
        if flow.successors(at) != [at + 1] || !calls.is_empty() {
            let after = [at + 1];
            let starts = flow.successors(at).iter().chain(&calls).chain(&after);
            starts.for_each(|&start| starts_box[start] = true);
        }
    }

    let mut text = format!("digraph \"{}\" {{\n", quoted(&program.listing.source.name));
    text += "  node [shape=box, fontname=monospace];\n";
    let mut reaches_end = false;
    let statements: Vec<usize> = (0..end).collect();
    for run in statements.chunk_by(|_, &next| !starts_box[next]) {
        let (first, last) = (run[0], run[run.len() - 1]);
        let style = match flow.is_reachable(first) {
            true => "",
            false => ", color=gray, fontcolor=gray",
        };
        text += &format!("  s{first} [label=\"{}\"{style}];\n", label(program, run));
        for &next in flow.successors(last) {
            let note = match program.statements[last].kind {
                Kind::If { .. } if next == last + 1 => " [label=yes]",
                Kind::If { .. } => " [label=no]",
                _ => "",
            };
            text += &format!("  s{first} -> s{next}{note};\n");
            reaches_end |= next == end;
        }
        for entry in callees(program, last) {
            text += &format!("  s{first} -> s{entry} [style=dashed];\n");
        }
    }
    if reaches_end {
        text += &format!("  s{end} [label=end, shape=oval];\n");
    }
    text + "}\n"
}

fn label(program: &Program, run: &[usize]) -> String {
    // `NEXT I,J` is two statements, but is shown once.
    let written = run.chunk_by(|&a, &b| program.statements[a].span == program.statements[b].span);
    let row = |same: &[usize]| {
        let statement = &program.statements[same[0]];
        let number = program.line_label(same[0]).to_string();
        let text = excerpt(program.text(statement.span));
        let text = match statement.kind {
            Kind::Nothing => text.trim_start_matches(&number),
            _ => &text,
        };
        format!("{number} {}\\l", quoted(text.trim()))
    };
    written.map(row).collect()
}

/// Graphviz gives a meaning to backslashes, quotes and entities such as `&lt;`.
fn quoted(text: &str) -> String {
    printable(text)
        .replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('&', "&amp;")
}
