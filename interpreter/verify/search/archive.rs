//! The games that are worth keeping: those that ran rare statements, or came nearest to a goal.

use std::collections::HashSet;
use std::rc::Rc;

use fixedbitset::FixedBitSet;

use super::game::{Game, Moment};
use super::goals::{Goal, Mark, WAYS};
use super::player::Player;
use crate::random::below;

const VISITS_KEPT: usize = 8;

#[derive(Clone)]
pub struct Record {
    pub moment: Moment,
    pub mark: Mark,
    /// The distance that a game must match to take the record, and the least there has been.
    bar: f64,
    least: f64,
}

pub struct Archive {
    /// For each statement, some of the turns that ran it.
    pub visits: Vec<Vec<Moment>>,
    /// For each statement, how many different routes hold it.
    pub runs: Vec<usize>,
    /// The statements that have run, in order of discovery.
    pub reached: Vec<usize>,
    /// For each goal, the nearest that any game has come.
    pub records: Vec<Option<Record>>,
    /// How many statements and goals have been reached.
    pub discoveries: usize,
    /// The comparisons at which a game has come nearer, since this was last emptied.
    pub advances: Vec<usize>,
    routes_seen: FixedBitSet,
}

impl Archive {
    pub fn new(statements: usize) -> Self {
        Self {
            visits: vec![Vec::new(); statements],
            runs: vec![0; statements],
            reached: Vec::new(),
            records: Vec::new(),
            discoveries: 0,
            advances: Vec::new(),
            routes_seen: FixedBitSet::new(),
        }
    }

    /// Keeps what is new in a game, whose turns before `first_new` are those of an older one.
    pub fn add(&mut self, game: &Rc<Game>, first_new: usize, player: &mut Player) {
        self.records.resize(player.sites.count * WAYS, None);
        self.routes_seen.grow(player.routes.len());
        for (index, turn) in game.turns.iter().enumerate().skip(first_new) {
            let moment = || Moment {
                game: Rc::clone(game),
                turn: index,
            };
            if !self.routes_seen.put(turn.route) {
                for &at in &player.routes[turn.route] {
                    // Every route that holds the statement has the same chance of being kept.
                    let slot = below(&mut player.rng, self.runs[at] + 1);
                    self.visit(at, slot, moment());
                }
            }
            for &mark in &turn.marks {
                let before = self.discoveries;
                self.offer(mark, moment());
                if mark.is_hit && self.discoveries > before {
                    player.remember(turn);
                }
            }
        }
    }

    fn offer(&mut self, mark: Mark, moment: Moment) {
        let (record, distance) = (&mut self.records[mark.goal.index()], mark.distance());
        let mut least = distance;
        if let Some(old) = record {
            // A tie goes to the newer game unless it is longer, so that the search keeps moving.
            let is_tie = distance == old.mark.distance();
            if distance > old.bar || (is_tie && moment.turn > old.moment.turn) {
                return;
            }
            if distance < old.least * 0.98 {
                self.advances.push(mark.goal.site);
            }
            self.discoveries += usize::from(mark.is_hit && !old.mark.is_hit);
            least = least.min(old.least);
            if is_tie {
                old.moment = moment;
                return;
            }
        } else {
            self.discoveries += 1;
        }
        *record = Some(Record {
            moment,
            mark,
            bar: distance,
            least,
        });
    }

    /// Lets a slightly worse game take the record, so that the search can leave a dead end.
    pub fn lower_bar(&mut self, goal: Goal) {
        if let Some(record) = &mut self.records[goal.index()] {
            record.bar *= 1.002;
        }
    }

    fn visit(&mut self, statement: usize, slot: usize, moment: Moment) {
        if self.runs[statement] == 0 {
            self.reached.push(statement);
            self.discoveries += 1;
        }
        self.runs[statement] += 1;
        let visits = &mut self.visits[statement];
        if visits.len() < VISITS_KEPT {
            visits.push(moment);
        } else if slot < VISITS_KEPT {
            visits[slot] = moment;
        }
    }

    /// Each game that is kept, once.
    pub fn games(&self) -> Vec<Rc<Game>> {
        let records = self.records.iter().flatten().map(|record| &record.moment);
        let moments = self.visits.iter().flatten().chain(records);
        let mut games: Vec<_> = moments.map(|moment| Rc::clone(&moment.game)).collect();
        let mut seen = HashSet::new();
        games.retain(|game| seen.insert(Rc::as_ptr(game)));
        games
    }

    /// The records of one comparison.
    pub fn records_of(&self, site: usize) -> impl Iterator<Item = &Record> {
        self.records.iter().skip(site * WAYS).take(WAYS).flatten()
    }
}
