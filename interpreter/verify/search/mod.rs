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

use super::failure::Failure;
use super::play::Play;
use super::random::{Generator, below, one_of, pick};
use archive::Archive;
use game::{Moment, Script};
use goals::Way;
use moves::Explorer;
use player::{ENDLESS, Player, Style};

/// The most work that may go into reaching statements, and then into comparisons: a few seconds.
/// Hammurabi's best ending usually takes about 35 million.
const MOST_WORK: u64 = 600_000_000;
const MOST_EDGE_WORK: u64 = 40_000_000;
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

pub struct Found {
    /// Shortest first.
    pub plays: Vec<Play>,
    pub failures: Vec<Failure>,
}

/// `code` must mark its comparisons. `progress` is told the share of the effort spent so far.
/// The error is a failure of the listing that no play gets past.
pub fn search(code: &Rc<Code>, seed: u64, progress: &mut dyn FnMut(f64)) -> Result<Found, Failure> {
    let count = code.program.statements.len();
    let mut search = Search {
        explorer: Explorer {
            player: Player::new(code, Generator::seed_from_u64(seed)),
            archive: Archive::new(count),
        },
        flow: Flow::new(&code.program),
        attempts: Vec::new(),
    };
    search.reach_statements(&mut |share| progress(0.8 * share));
    search.reach_edges(&mut |share| progress(0.8 + 0.2 * share));
    match search.dead_end() {
        Some(failure) => Err(failure),
        None => Ok(search.finish()),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Objective {
    Statements,
    Edges,
}

struct Search<'a> {
    explorer: Explorer<'a>,
    flow: Flow,
    /// For each comparison, how often it has been attempted.
    attempts: Vec<usize>,
}

impl Search<'_> {
    fn work(&self) -> u64 {
        self.explorer.player.work()
    }

    fn reach_statements(&mut self, progress: &mut dyn FnMut(f64)) {
        let count = self.explorer.archive.runs.len();
        let size = count as u64 + 10;
        let mut missing: Vec<_> = (0..count)
            .filter(|&at| self.flow.is_reachable(at))
            .collect();
        let (mut limit, mut round_limit, mut reached) = (PATIENCE * size, u64::MAX, 0);
        let (mut earlier, mut share) = (Vec::new(), 0.0f64);
        loop {
            let work_before = self.work();
            let is_advancing = self.step(Objective::Statements);
            let (work, archive) = (self.work(), &mut self.explorer.archive);
            if archive.reached.len() > reached || is_advancing {
                (reached, round_limit) = (archive.reached.len(), work + ROUND_PATIENCE * size);
                let before = missing.len();
                missing.retain(|&at| archive.runs[at] == 0);
                // A listing that has yielded slowly is worth more patience.
                if missing.len() < before {
                    limit = work + 11 * work_before + PATIENCE * size;
                }
            }
            limit = limit.min(MOST_WORK);
            if missing.is_empty() || work > limit {
                break;
            } else if work > round_limit {
                earlier.extend(archive.games());
                (*archive, reached) = (Archive::new(count), 0);
                self.attempts.clear();
            }
            share = share.max(work as f64 / limit as f64);
            progress(share);
        }
        let Explorer { player, archive } = &mut self.explorer;
        for game in earlier {
            archive.add(&game, 0, player);
        }
    }

    fn reach_edges(&mut self, progress: &mut dyn FnMut(f64)) {
        let (start, size) = (self.work(), self.explorer.archive.runs.len() as u64 + 10);
        let (mut limit, mut discoveries, mut share) = (0, None, 0.0f64);
        loop {
            let spent = self.work() - start;
            if discoveries != Some(self.explorer.archive.discoveries) {
                discoveries = Some(self.explorer.archive.discoveries);
                limit = MOST_EDGE_WORK.min(spent + EDGE_PATIENCE * size);
            }
            if spent > limit {
                return;
            }
            self.step(Objective::Edges);
            share = share.max(spent as f64 / limit as f64);
            progress(share);
        }
    }

    /// Plays a game or a few. Says whether one came nearer to a branch that has never been taken.
    fn step(&mut self, objective: Objective) -> bool {
        let rng = &mut self.explorer.player.rng;
        let (mut style, kind) = (Style::any(rng), rng.random_range(0..10));
        if kind < 5
            && let Some(site) = self.open_site(objective)
        {
            style.turns = style.turns.min(10);
            self.attempt(site, &style);
        } else if kind < 9
            && let Some(moment) = self.rare_moment()
        {
            self.explorer.vary(&moment, &style);
        } else {
            self.explorer.play(Script::default(), &style);
        }
        self.reward_advances()
    }

    /// Gives more attempts to the comparisons where they are paying off. Says whether one of those
    /// has only ever gone one way.
    fn reward_advances(&mut self) -> bool {
        let archive = &mut self.explorer.archive;
        let mut is_advancing = false;
        while let Some(site) = archive.advances.pop() {
            if let Some(attempts) = self.attempts.get_mut(site) {
                *attempts /= 2;
            }
            is_advancing |= archive.records_of(site).count() == 1;
        }
        is_advancing
    }

    /// A turn worth trying again: one that passed a branch never taken, or ran a rare statement.
    fn rare_moment(&mut self) -> Option<Moment> {
        let (archive, rng) = (&self.explorer.archive, &mut self.explorer.player.rng);
        let has_new_branch = |&at: &usize| {
            let mut successors = self.flow.successors(at).iter();
            successors.any(|&to| archive.runs.get(to) == Some(&0))
        };
        let (wants_branch, samples) = (rng.random(), one_of(rng, [2, 8, 32]));
        let mut statements = std::iter::from_fn(|| pick(rng, &archive.reached).copied());
        let statement = if wants_branch {
            statements.by_ref().take(100).find(has_new_branch)
        } else {
            None
        };
        let statement =
            statement.or_else(|| statements.take(samples).min_by_key(|&at| archive.runs[at]))?;
        pick(rng, &archive.visits[statement]).cloned()
    }

    /// A comparison with a goal that has not been hit, and that has had few attempts.
    fn open_site(&mut self, objective: Objective) -> Option<usize> {
        const SAMPLES: usize = 64;
        let Explorer { player, archive } = &mut self.explorer;
        self.attempts.resize(player.sites.count, 0);
        let mut best: Option<(usize, usize)> = None;
        for _ in 0..SAMPLES.min(player.sites.count * 2) {
            let site = below(&mut player.rng, player.sites.count);
            let (mut ways, mut hits, mut has_met) = (0, 0, false);
            for record in archive.records_of(site) {
                ways += 1;
                hits += usize::from(record.mark.is_hit);
                has_met |= record.mark.goal.way == Way::Equal;
            }
            // One that has only ever gone one way may hide statements, so it gets the most effort.
            let cost = match (ways, hits) {
                (0, _) => continue,
                _ if player.sites.words.contains_key(&site) => 16,
                (_, 3) => continue,
                (1, _) => 1,
                _ if has_met => 8,
                _ => 3,
            };
            // One that has gone both ways hides none, so it can wait until edges are the objective.
            let can_wait = ways > 1 && objective == Objective::Statements;
            let effort = self.attempts[site] * cost * if can_wait { 8 } else { 1 };
            if best.is_none_or(|(least, _)| effort < least) {
                best = Some((effort, site));
            }
        }
        let (_, site) = best?;
        self.attempts[site] += 1;
        Some(site)
    }

    fn attempt(&mut self, site: usize, style: &Style) {
        let Explorer { player, archive } = &mut self.explorer;
        let records: Vec<_> = archive.records_of(site).collect();
        let Some(record) = pick(&mut player.rng, &records).map(|&record| record.clone()) else {
            return;
        };
        if records.len() == 1 {
            archive.lower_bar(record.mark.goal);
        }
        if player.sites.words.contains_key(&site) {
            self.explorer.try_words(&record, style);
        } else if player.rng.random() {
            self.explorer.solve(&record, style);
        } else {
            self.explorer.vary(&record.moment, style);
        }
    }

    /// The failure that stands in the way, if no game has reached an end and most have failed.
    fn dead_end(&self) -> Option<Failure> {
        let Explorer { player, archive } = &self.explorer;
        let is_never_passed = |&(&at, (failure, _)): &(&usize, &(Failure, usize))| {
            failure.replies.is_empty() || archive.runs.get(at) == Some(&0)
        };
        let walls = || player.failures.iter().filter(is_never_passed).map(|w| w.1);
        let stopped: usize = walls().map(|(_, games)| games).sum();
        if player.has_finished || stopped * 3 < player.games {
            return None;
        }
        let (failure, _) = walls().max_by_key(|(_, games)| games)?;
        Some(failure.clone())
    }

    fn finish(self) -> Found {
        let Explorer {
            mut player,
            archive,
        } = self.explorer;
        let chosen = choose::choose(&archive, &player.routes);
        let mut games = Vec::new();
        for game in &chosen {
            let last = game.turns.len() - 1;
            games.push(player.play(game.script(last + 1, last), &Style::fair(TAIL_TURNS)));
        }
        for _ in 0..LONG_PLAYS {
            games.push(player.play(Script::default(), &Style::fair(LONG_PLAY_TURNS)));
        }
        let wanted = choose::ENOUGH_PLAYS.saturating_sub(games.len());
        games.extend(moves::fresh_games(&mut player, wanted));
        if player.has_screen {
            games.extend(choose::beginnings(&chosen, &player.routes));
        }
        // A long loop is stopped at any of its lines, so only the shortest way into one is told.
        let all = player.failures.values().map(|f| f.0.clone());
        let (endless, mut failures): (Vec<_>, Vec<_>) = all.partition(|f| f.message == ENDLESS);
        failures.dedup_by_key(|failure| failure.line);
        failures.extend(endless.into_iter().min_by_key(|f| f.replies.len()));
        games.extend(moves::games_with_fractions(&mut player, &archive));
        games.sort_by_key(|game| game.turns.len());

        let mut plays = Vec::new();
        for game in games {
            let play = Play {
                arguments: vec![player.program().listing.source.name.clone()],
                keep_case: false,
                replies: game.replies(),
                numbers: game.numbers,
            };
            if !plays.contains(&play) {
                plays.push(play);
            }
        }
        Found { plays, failures }
    }
}
