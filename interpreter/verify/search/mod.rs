//! Finds plays that run every statement of a listing, and try every comparison at its edge.
//!
//! The `player` plays each `game`, inventing `replies`, and marks how near it came to the `goals`.
//! The `archive` keeps the best games, `moves` makes new ones from them, and at the end `choose`
//! picks a few. The effort is counted and not timed, so a seed always gives the same plays.
//!
//! It is fuzzing that is guided by coverage and by branch distance: how far the two sides of a
//! comparison are from meeting. Say that `IF Q*3>C` has always failed, and came nearest with Q at 7
//! and a gap of -39. That game is played again with 9 for the reply, and the gap is -33. The two
//! points give 20, where the sides are equal, and so 19, 20 and 21 are all tried.

mod archive;
mod choose;
mod game;
mod goals;
mod moves;
mod player;
mod replies;

use std::rc::Rc;

use analysis::flow::Flow;
use rand::{RngExt, SeedableRng};
use vm::compile::code::Code;

use crate::play::{Failure, Play};
use crate::random::{Generator, below, one_of, pick};
use archive::{Archive, Record};
use game::{Moment, Script};
use goals::Way;
use moves::Search;
use player::{ENDLESS, Player, Style};

/// The most work that may go into reaching statements, and then into comparisons: a few seconds.
const MOST_WORK: u64 = 600_000_000;
const MOST_EDGE_WORK: u64 = 150_000_000;
// These are for each statement of the listing.
/// How long the search for statements goes on after it last found one.
const PATIENCE: u64 = 250_000;
/// How long it stays with one archive. All the games in one descend from a few, and if those made
/// a bad start, a new archive does better than any mending.
const ROUND_PATIENCE: u64 = 30_000;
/// How long the search for the edges of comparisons goes on after it last found one.
const EDGE_PATIENCE: u64 = 60_000;
/// A game goes on for this long after the search left it, so that what it did has time to show.
const TAIL_TURNS: usize = 30;
/// Long plays with fair numbers, which try a port's tables and counters.
const LONG_PLAYS: usize = 4;
const LONG_PLAY_TURNS: usize = 1_000;

/// Plays, shortest first, and the places where the listing fails by itself.
type Found = (Vec<Play>, Vec<Failure>);

/// `code` must mark its comparisons. `progress` is told the share of the effort spent so far.
/// The error is a failure of the listing that no play gets past.
pub fn search(code: &Rc<Code>, seed: u64, progress: &mut dyn FnMut(f64)) -> Result<Found, Failure> {
    let mut search = Search {
        player: Player::new(code, Generator::seed_from_u64(seed)),
        archive: Archive::new(code.program.statements.len()),
        attempts: Vec::new(),
    };
    // The limits grow, but a progress bar should not go back.
    let mut most = 0.0f64;
    let mut show = |share: f64| {
        most = most.max(share.min(1.0));
        progress(most);
    };
    search.reach_statements(|share| show(0.8 * share));
    search.reach_edges(|share| show(0.8 + 0.2 * share));
    search.dead_end().map_or_else(|| Ok(search.finish()), Err)
}

impl Search<'_> {
    fn reach_statements(&mut self, mut progress: impl FnMut(f64)) {
        let (count, flow) = (
            self.archive.runs.len(),
            Flow::new(&self.player.code.program),
        );
        let mut missing = Vec::from_iter((0..count).filter(|&at| flow.is_reachable(at)));
        let size = count as u64 + 10;
        let (mut limit, mut round_limit, mut earlier) = (PATIENCE * size, u64::MAX, Vec::new());
        loop {
            let (work_before, reached) = (self.player.work(), self.archive.reached.len());
            self.step(true);
            let (work, missed) = (self.player.work(), missing.len());
            if self.archive.reached.len() > reached {
                round_limit = work + ROUND_PATIENCE * size;
                missing.retain(|&at| self.archive.runs[at] == 0);
            }
            // A listing that has yielded slowly is worth more patience.
            if missing.len() < missed {
                limit = work + 11 * work_before + PATIENCE * size;
            }
            if missing.is_empty() || work > limit.min(MOST_WORK) {
                break;
            } else if work > round_limit {
                earlier.extend(self.archive.games());
                (self.archive, self.attempts) = (Archive::new(count), Vec::new());
            }
            progress(work as f64 / limit.min(MOST_WORK) as f64);
        }
        for game in earlier {
            self.archive.add(&game, 0, &mut self.player);
        }
    }

    fn reach_edges(&mut self, mut progress: impl FnMut(f64)) {
        // Where the statements were hard to reach, so are the edges.
        let size = self.archive.runs.len() as u64 + 10;
        let patience = (EDGE_PATIENCE * size).max(self.player.work() / 2);
        let (start, mut spent, mut limit) = (self.player.work(), 0, patience);
        while spent < limit.min(MOST_EDGE_WORK) {
            let discoveries = self.archive.discoveries;
            self.step(false);
            spent = self.player.work() - start;
            if self.archive.discoveries > discoveries {
                limit = spent + patience;
            }
            progress(spent as f64 / limit.min(MOST_EDGE_WORK) as f64);
        }
    }

    /// Plays a game or a few.
    fn step(&mut self, wants_statements: bool) {
        let rng = &mut self.player.rng;
        let (mut style, kind) = (Style::any(rng), rng.random_range(0..10));
        if kind < 5
            && let Some(record) = self.open_record(wants_statements)
        {
            style.turns = style.turns.min(10);
            if self.player.sites.words.contains_key(&record.mark.site) {
                self.try_words(&record, &style);
            } else if self.player.rng.random() {
                self.solve(&record, &style);
            } else {
                self.vary(&record.moment, &style);
            }
        } else if kind < 9
            && let Some(moment) = self.rare_moment()
        {
            self.vary(&moment, &style);
        } else {
            self.play(Script::default(), &style);
        }
    }

    /// A turn that ran a statement that few others do.
    fn rare_moment(&mut self) -> Option<Moment> {
        let (archive, rng) = (&self.archive, &mut self.player.rng);
        let samples = (0..one_of(rng, [2, 8, 32])).filter_map(|_| pick(rng, &archive.reached));
        let rarest = samples.min_by_key(|&&at| archive.runs[at])?;
        pick(rng, &archive.visits[*rarest]).cloned()
    }

    /// A record of a comparison that has a goal left to hit, and that has had few attempts.
    fn open_record(&mut self, wants_statements: bool) -> Option<Record> {
        let Self {
            player,
            archive,
            attempts,
        } = self;
        let (sites, rng) = (&player.sites, &mut player.rng);
        attempts.resize(sites.count(), 0);
        let effort = |site: usize| {
            let marks = || archive.records_of(site).map(|record| record.mark);
            // One that has only ever gone one way may hide statements, so it is the cheapest.
            let ways = marks().count();
            let cost = match (ways, marks().filter(|mark| mark.is_hit).count()) {
                (0, _) => return None,
                _ if sites.words.contains_key(&site) => 16,
                (_, 3) => return None,
                (1, _) => 1,
                _ if marks().any(|mark| mark.way == Way::Equal) => 8,
                _ => 3,
            };
            let delay = if ways > 1 && wants_statements { 8 } else { 1 };
            Some((attempts[site] * cost * delay, site))
        };
        let samples = (0..64.min(sites.count() * 2)).map(|_| below(rng, sites.count()));
        let (_, site) = samples.filter_map(effort).min_by_key(|it| it.0)?;
        attempts[site] += 1;
        pick(rng, &Vec::from_iter(archive.records_of(site))).map(|&it| it.clone())
    }

    /// The failure that stands in the way, if no game has reached an end and most have failed.
    fn dead_end(&self) -> Option<Failure> {
        let mut walls = Vec::from_iter(&self.player.failures);
        walls.retain(|(at, it)| it.0.replies.is_empty() || self.archive.runs.get(**at) == Some(&0));
        let stopped: usize = walls.iter().map(|(_, (_, games))| games).sum();
        let (_, (failure, _)) = walls.iter().max_by_key(|(_, (_, games))| games)?;
        (!self.player.has_finished && stopped * 3 >= self.player.games).then(|| failure.clone())
    }

    fn finish(mut self) -> Found {
        let player = &mut self.player;
        let (chosen, mut games) = (choose::choose(&self.archive, &player.routes), Vec::new());
        for game in &chosen {
            let last = game.turns.len() - 1;
            games.push(player.play(game.script(last + 1, last), &Style::fair(TAIL_TURNS)));
        }
        for _ in 0..LONG_PLAYS {
            games.push(player.play(Script::default(), &Style::fair(LONG_PLAY_TURNS)));
        }
        let wanted = choose::ENOUGH_PLAYS.saturating_sub(games.len());
        games.extend(moves::fresh_games(player, wanted));
        if player.has_screen {
            games.extend(choose::beginnings(&chosen, &player.routes));
        }
        // A long loop is stopped at any of its lines, so only the shortest way into one is told.
        let all = player.failures.values().map(|f| f.0.clone());
        let (endless, mut failures): (Vec<_>, Vec<_>) = all.partition(|f| f.message == ENDLESS);
        failures.dedup_by_key(|failure| failure.line);
        failures.extend(endless.into_iter().min_by_key(|f| f.replies.len()));
        games.extend(moves::games_with_fractions(player, &self.archive));
        games.sort_by_key(|game| game.turns.len());

        let mut plays = Vec::new();
        for game in games {
            let play = Play {
                arguments: vec![player.code.program.listing.source.name.clone()],
                keep_case: false,
                replies: game.replies(),
                numbers: game.numbers,
            };
            if !plays.contains(&play) {
                plays.push(play);
            }
        }
        (plays, failures)
    }
}
