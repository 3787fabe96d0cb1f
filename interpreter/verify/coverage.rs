//! Which lines of the listing the plays ran. Remarks and DATA do not count.

use language::resolve::Program;

use super::clues;

pub struct Coverage {
    /// Each line's number, and how much of it ran.
    pub lines: Vec<(u32, Reach)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Never,
    Partly,
    Fully,
}

impl Coverage {
    pub fn new(program: &Program, has_run: impl Fn(usize) -> bool) -> Self {
        let statements = &program.statements;
        let code: Vec<usize> = (0..statements.len())
            .filter(|&at| clues::is_code(program, at))
            .collect();
        let lines = code.chunk_by(|&a, &b| statements[a].line == statements[b].line);
        let lines = lines.map(|line| {
            let reach = match line.iter().filter(|&&at| has_run(at)).count() {
                0 => Reach::Never,
                count if count < line.len() => Reach::Partly,
                _ => Reach::Fully,
            };
            (program.line_label(line[0]), reach)
        });
        Self {
            lines: lines.collect(),
        }
    }

    pub fn reached(&self) -> usize {
        self.lines
            .iter()
            .filter(|line| line.1 != Reach::Never)
            .count()
    }

    /// Rounded down, so that 100 means all.
    pub fn percent(&self) -> usize {
        (self.reached() * 100)
            .checked_div(self.lines.len())
            .unwrap_or(100)
    }
}
