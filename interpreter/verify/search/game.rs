//! A play as the search sees it: what each reply led to.

use std::rc::Rc;

use super::goals::Mark;
use crate::play::Reply;

#[derive(Clone, Default)]
pub struct Game {
    /// The first is the opening, which has no reply.
    pub turns: Vec<Rc<Turn>>,
    pub numbers: Vec<f64>,
}

/// A reply, and what the program did about it.
#[derive(Clone)]
pub struct Turn {
    /// The statement that asked.
    pub asker: usize,
    pub reply: Reply,
    /// Stands for the set of statements that ran.
    pub route: usize,
    pub marks: Vec<Mark>,
    /// How many random numbers the game had drawn when the turn ended.
    pub drawn: usize,
}

/// A game, and a turn in it that is worth coming back to.
pub type Moment = (Rc<Game>, usize);

/// What a new game takes from an old one.
#[derive(Clone, Default)]
pub struct Script {
    /// Turns that will go just as they did.
    pub kept: Vec<Rc<Turn>>,
    /// Replies for after those, each with the statement that is to get it. `None` is left open.
    pub replies: Vec<(usize, Option<Reply>)>,
    pub numbers: Vec<f64>,
}

impl Game {
    pub fn drawn_before(&self, turn: usize) -> usize {
        turn.checked_sub(1).map_or(0, |last| self.turns[last].drawn)
    }

    /// Keeps the turns before `changed`, and the replies and numbers up to `last`.
    pub fn script(&self, changed: usize, last: usize) -> Script {
        let turns = self.turns.iter().take(last + 1).skip(changed.max(1));
        let replies = turns.map(|turn| (turn.asker, Some(turn.reply.clone())));
        Script {
            kept: self.turns[..changed].to_vec(),
            replies: replies.collect(),
            numbers: self.numbers[..self.turns[last].drawn].to_vec(),
        }
    }

    pub fn replies(&self) -> Vec<Reply> {
        let turns = self.turns.iter().skip(1);
        turns.map(|turn| turn.reply.clone()).collect()
    }
}
