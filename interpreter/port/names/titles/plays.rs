//! Names the loops of a game by how they nest.

use super::contents::Contents;
use super::titler::Titler;
use crate::code::{self, Op, RoutineKind, Stmt};
use crate::names::clue::Clue;
use crate::value::Value;

/// The parts of a game that ask something over and over, from the outside in.
const PLAYS: [&str; 3] = ["play_game", "play_round", "play_turn"];

impl Titler<'_> {
    /// Names the nameless parts that are the loops of the game, or their passes.
    pub(super) fn add_plays(&self, titles: &mut [Vec<Clue>]) {
        let mut parts = vec![Vec::new(); titles.len()];
        for (index, calls) in self.calls.iter().enumerate() {
            if let [only] = &calls[..] {
                parts[only.caller].push((index, only.is_repeated));
            }
        }
        let sizes = self.sizes_with_parts(&parts);
        let mut pending = vec![(0, 0)];
        // A game that starts again from inside a subroutine is a routine that never returns.
        if let Some(Op::Halt(Value::Call(game, _))) =
            self.program.routines[0].body.last().map(|last| &last.op)
            && self.program.routines[*game].kind == RoutineKind::Subroutine
            && self.asks[*game]
            && titles[*game].iter().all(is_vague)
        {
            titles[*game].splice(
                ..0,
                self.doing(PLAYS[0], &Contents::of(&self.program.routines[*game])),
            );
            pending = vec![(*game, 1)];
        }
        while let Some((caller, depth)) = pending.pop() {
            for &(index, is_repeated) in parts[caller].iter().filter(|part| self.asks[part.0]) {
                let routine = &self.program.routines[index];
                let is_most = |stmt: &Stmt| {
                    2 * code::size(std::slice::from_ref(stmt)) > code::size(&routine.body)
                };
                let is_loop = routine
                    .body
                    .iter()
                    .any(|stmt| matches!(stmt.op, Op::Loop(_)) && is_most(stmt));
                let is_play = routine.kind == RoutineKind::Lifted
                    && titles[index].iter().all(|title| is_vague(title) && is_loop)
                    && (is_loop || is_repeated)
                    && 2 * sizes[index] > sizes[caller];
                let depth = depth.max(usize::from(!is_loop));
                if is_play && let Some(name) = PLAYS.get(depth) {
                    titles[index].splice(..0, self.doing(name, &Contents::of(routine)));
                }
                if is_play {
                    pending.push((index, depth + 1));
                }
            }
        }
    }

    /// The size of each routine, with all that it alone calls.
    fn sizes_with_parts(&self, parts: &[Vec<(usize, bool)>]) -> Vec<usize> {
        let mut pending = Vec::from_iter((0..parts.len()).filter(|&at| self.calls[at].len() != 1));
        let mut outside_in = Vec::new();
        while let Some(index) = pending.pop() {
            outside_in.push(index);
            pending.extend(parts[index].iter().map(|part| part.0));
        }
        let mut sizes = vec![0; parts.len()];
        for index in outside_in.into_iter().rev() {
            let cut_out: usize = parts[index].iter().map(|part| sizes[part.0]).sum();
            sizes[index] = code::size(&self.program.routines[index].body) + cut_out;
        }
        sizes
    }
}

fn is_vague(title: &Clue) -> bool {
    title.phrase.short.starts_with("handle_")
}
