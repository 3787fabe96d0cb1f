//! The games that are worth keeping: those that ran rare statements, or came nearest to a goal.

use std::collections::HashSet;
use std::rc::Rc;

use fixedbitset::FixedBitSet;

use super::game::{Game, Moment};
use super::goals::{Mark, WAYS};
use super::player::Player;
use crate::random::{Generator, below};

const VISITS_KEPT: usize = 8;

#[derive(Default)]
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
    routes_seen: FixedBitSet,
}

#[derive(Clone)]
pub struct Record {
    pub moment: Moment,
    pub mark: Mark,
}

impl Archive {
    pub fn new(statements: usize) -> Self {
        Self {
            visits: vec![Vec::new(); statements],
            runs: vec![0; statements],
            ..Self::default()
        }
    }

    /// Keeps what is new in a game, whose turns before `first_new` are those of an older one.
    pub fn add(&mut self, game: &Rc<Game>, first_new: usize, player: &mut Player) {
        self.records.resize(player.sites.count() * WAYS, None);
        self.routes_seen.grow(player.routes.len());
        for (index, turn) in game.turns.iter().enumerate().skip(first_new) {
            let moment = || (Rc::clone(game), index);
            if !self.routes_seen.put(turn.route) {
                for &at in &player.routes[turn.route] {
                    self.visit(at, moment(), &mut player.rng);
                }
            }
            for &mark in &turn.marks {
                let (record, moment) = (&mut self.records[mark.goal()], moment());
                // A tie goes to the newer game unless it is longer, so that the search keeps moving.
                let is_beaten =
                    |old: &Record| (mark.distance(), index) <= (old.mark.distance(), old.moment.1);
                if record.as_ref().is_none_or(is_beaten) {
                    let old = record.replace(Record { moment, mark });
                    self.discoveries +=
                        usize::from(old.is_none_or(|it| it.mark.is_hit != mark.is_hit));
                }
            }
        }
    }

    /// This is reservoir sampling: each route that holds the statement is as likely to be kept.
    fn visit(&mut self, statement: usize, moment: Moment, rng: &mut Generator) {
        let visits = &mut self.visits[statement];
        if visits.is_empty() {
            self.reached.push(statement);
            self.discoveries += 1;
        }
        self.runs[statement] += 1;
        if visits.len() < VISITS_KEPT {
            visits.push(moment);
        } else if let Some(old) = visits.get_mut(below(rng, self.runs[statement])) {
            *old = moment;
        }
    }

    /// Each game that is kept, once.
    pub fn games(&self) -> Vec<Rc<Game>> {
        let records = self.records.iter().flatten().map(|record| &record.moment);
        let moments = self.visits.iter().flatten().chain(records);
        let mut games: Vec<_> = moments.map(|moment| Rc::clone(&moment.0)).collect();
        let mut seen = HashSet::new();
        games.retain(|game| seen.insert(Rc::as_ptr(game)));
        games
    }

    /// The records of one comparison.
    pub fn records_of(&self, site: usize) -> impl Iterator<Item = &Record> {
        self.records.iter().skip(site * WAYS).take(WAYS).flatten()
    }
}
