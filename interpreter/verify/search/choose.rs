//! Picks a few games that between them do all that the archive's do.
//!
//! This is set cover, done greedily: it takes the game that adds most for its length, until nothing
//! is left to add. Of games that run {1, 2}, {2, 3} and {1, 2, 4}, it takes the last and then the second.

use std::collections::HashSet;
use std::rc::Rc;

use fixedbitset::FixedBitSet;

use super::archive::Archive;
use super::game::Game;
use super::goals::WAYS;

/// Plays are added for goals until there are this many, and for routes until there are at least that many.
const MOST_PLAYS: usize = 48;
pub const ENOUGH_PLAYS: usize = 12;
/// Starting a port costs about as much as this many turns.
const START_TURNS: usize = 200;

pub fn choose(archive: &Archive, routes: &[Vec<usize>]) -> Vec<Rc<Game>> {
    let first_goal = archive.runs.len();
    let first_route = first_goal + archive.records.len();
    let count = first_route + routes.len();

    // Each game, and the statements, goals and routes that it has.
    let mut candidates = Vec::new();
    for game in archive.games() {
        let mut items = FixedBitSet::with_capacity(count);
        for turn in &game.turns {
            if !items.put(first_route + turn.route) {
                items.extend(routes[turn.route].iter().copied());
            }
            for mark in &turn.marks {
                let best = archive.records[mark.goal()].as_ref();
                if best.is_some_and(|best| mark.distance() <= best.mark.distance()) {
                    items.insert(first_goal + mark.goal());
                }
            }
        }
        candidates.push((game, items));
    }

    let (mut chosen, mut covered) = (Vec::new(), FixedBitSet::with_capacity(count));
    // A later test may hide what a comparison did at its limit, so more of them get more routes.
    let enough = (archive.records.len() / WAYS / 2).clamp(ENOUGH_PLAYS, MOST_PLAYS);
    for (wanted, most) in [
        (0..first_route, MOST_PLAYS),
        (0..first_goal, usize::MAX),
        (first_route..count, enough),
    ] {
        while chosen.len() < most {
            let mut pending = FixedBitSet::with_capacity(count);
            pending.insert_range(wanted.clone());
            pending.difference_with(&covered);
            let worth = |(game, items): &&(Rc<Game>, FixedBitSet)| {
                items.intersection_count(&pending) * 10_000 / (START_TURNS + game.turns.len())
            };
            let best = candidates.iter().max_by_key(worth);
            let Some((game, items)) = best.filter(|best| worth(best) > 0) else {
                break;
            };
            covered.union_with(items);
            chosen.push(Rc::clone(game));
        }
    }
    chosen
}

/// Only the last screen of a play is compared. So these are the games cut off after each turn that
/// ran something new, while what it drew is still to be seen.
pub fn beginnings(games: &[Rc<Game>], routes: &[Vec<usize>]) -> Vec<Game> {
    const MOST: usize = 64;
    let (mut shown, mut beginnings) = (HashSet::new(), Vec::new());
    for game in games {
        for (index, turn) in game.turns.iter().enumerate() {
            let before = shown.len();
            shown.extend(routes[turn.route].iter().copied());
            if shown.len() > before && beginnings.len() < MOST {
                beginnings.push(Game {
                    turns: game.turns[..=index].to_vec(),
                    numbers: game.numbers[..turn.drawn].to_vec(),
                });
            }
        }
    }
    beginnings
}
