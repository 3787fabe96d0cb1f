//! The ways of making a new game from an old one.

use std::collections::HashSet;
use std::rc::Rc;

use rand::RngExt;

use super::archive::{Archive, Record};
use super::game::{Game, Moment, Script};
use super::goals::near_misses;
use super::player::{Player, Style};
use super::replies::{LARGEST, is_key, plain_text};
use crate::play::Reply;
use crate::random::{Generator, LEVELS, below, draw, number_of, one_of, pick};

pub struct Search<'a> {
    pub player: Player<'a>,
    pub archive: Archive,
    /// For each comparison, how often it has been attempted.
    pub attempts: Vec<usize>,
}

/// A number in a game that can be turned up or down.
#[derive(Clone, Copy)]
enum Parameter {
    /// One of the values in a reply.
    Value(usize),
    /// One of the game's random numbers. It is turned by levels.
    Number(usize),
}

impl Search<'_> {
    pub fn play(&mut self, script: Script, style: &Style) -> Rc<Game> {
        let first_new = script.kept.len();
        let game = Rc::new(self.player.play(script, style));
        self.archive.add(&game, first_new, &mut self.player);
        game
    }

    /// Plays a game again, with a change at or before the moment.
    pub fn vary(&mut self, (game, turn): &Moment, style: &Style) {
        let rng = &mut self.player.rng;
        let changed = turn_before(*turn, rng);
        let drawn = game.drawn_before(changed)..game.turns[changed].drawn;
        let mut script = game.script(changed, *turn);
        match rng.random_range(0..8) {
            // Go on from that turn in another way.
            0 => script = game.script(changed + 1, changed),
            // Another reply, and then anything.
            1 => {
                script.replies.clear();
                script.numbers.truncate(drawn.start);
            }
            // Another reply or none, and then the same ones.
            2 if changed > 0 && rng.random_bool(0.4) => _ = script.replies.remove(0),
            2 | 3 if changed > 0 => script.replies[0].1 = None,
            // The same replies, with other random numbers in that turn.
            4..7 if !drawn.is_empty() => {
                for _ in 0..one_of(rng, [1, 1, 2, 4]) {
                    let at = drawn.start + below(rng, drawn.len());
                    script.numbers[at] = draw(style.bias, &script.numbers[..at], rng);
                }
            }
            // The same replies, with other random numbers from there on.
            _ => {
                let kept = drawn.start + below(rng, drawn.len() + 1);
                script.numbers.truncate(kept);
            }
        }
        self.play(script, style);
    }

    /// Gives a word that a comparison expects, and its near misses, in place of a reply.
    pub fn try_words(&mut self, record: &Record, style: &Style) {
        let ((game, turn), rng) = (&record.moment, &mut self.player.rng);
        let words = &self.player.sites.words[&record.mark.site];
        let misses = pick(rng, words).map_or(Vec::new(), |word| near_misses(word));
        let old = &game.turns[*turn];
        let mut values: Vec<&str> = old.reply.text().split(',').collect();
        let at = below(rng, values.len());
        if !self.player.replies.takes_text(old.asker, values.len(), at) {
            return;
        }
        for miss in &misses {
            values[at] = miss;
            let reply = match old.reply {
                Reply::Key(_) if is_key(miss) => Reply::Key(miss.clone()),
                Reply::Line(_) if plain_text(miss).as_ref() == Some(miss) => {
                    Reply::Line(values.join(","))
                }
                _ => continue,
            };
            let mut script = game.script(*turn, *turn);
            script.replies[0].1 = Some(reply);
            self.play(script, style);
        }
    }

    /// Turns one number of a game until the two sides of a comparison meet, by the secant method,
    /// and then tries the numbers on each side of that one.
    pub fn solve(&mut self, record: &Record, style: &Style) {
        const STEPS: usize = 5;
        let ((game, turn), rng) = (&record.moment, &mut self.player.rng);
        let changed = turn_before(*turn, rng);
        let Some((parameter, start)) = choose_parameter(game, changed, rng) else {
            return;
        };
        let stride = match parameter {
            Parameter::Value(_) => (start.abs() * one_of(rng, [0.0, 0.05, 0.3])).ceil() + 1.0,
            Parameter::Number(_) => f64::from(LEVELS / one_of(rng, [3, 10, 100])),
        };
        let mut next = start + stride * one_of(rng, [-1.0, 1.0]);

        let mut gap_at = |setting: f64| {
            let mut script = game.script(changed, *turn);
            set_parameter(&mut script, parameter, setting);
            gap_near(&self.play(script, style), record)
        };
        let (mut last, mut last_gap) = (start, record.mark.gap);
        for _ in 0..STEPS {
            let Some(gap) = gap_at(next) else { return };
            if gap == last_gap {
                return;
            }
            let root = (next - gap * (next - last) / (gap - last_gap)).round();
            if root == next {
                gap_at(root - 1.0);
                gap_at(root + 1.0);
                return;
            }
            (last, last_gap, next) = (next, gap, root);
        }
    }
}

/// Games that only bring other values, for a listing that has few branches and much arithmetic.
/// Many values may make it fail, so these are the games that got furthest among more.
pub fn fresh_games(player: &mut Player, count: usize) -> Vec<Game> {
    const MOST_WORK: u64 = 30_000_000;
    const TRIES_FOR_EACH: usize = 10;
    const TURNS: usize = 30;
    let (mut games, limit) = (Vec::new(), player.work() + MOST_WORK);
    while games.len() < count * TRIES_FOR_EACH && player.work() < limit {
        games.push(player.play(Script::default(), &Style::fair(TURNS)));
    }
    // With no reply to tell them apart, the long plays are enough.
    games.retain(|game| game.turns.len() > 1);
    games.sort_by_key(|game| game.turns.len());
    games.split_off(games.len().saturating_sub(count))
}

/// Games with a fraction in one reply, if those reach a part of the listing that whole numbers do
/// not, such as the coins in a program that gives change. A stray line or two is no sign that the
/// listing expects fractions, and a port may well refuse them.
pub fn games_with_fractions(player: &mut Player, archive: &Archive) -> Vec<Game> {
    const MOST_WORK: u64 = 2_000_000;
    const LEAST_STATEMENTS: usize = 3;
    let (olds, limit) = (archive.games(), player.work() + MOST_WORK);
    let (mut games, mut found) = (Vec::new(), HashSet::new());
    for _ in (0..200).filter(|_| !olds.is_empty()) {
        let old = &olds[below(&mut player.rng, olds.len())];
        let turn = below(&mut player.rng, old.turns.len());
        let (Reply::Line(line), true) = (&old.turns[turn].reply, player.work() < limit) else {
            continue;
        };
        let Ok(whole) = line.parse::<u16>() else {
            continue;
        };
        let mut script = old.script(turn, old.turns.len() - 1);
        let cents = 1 + below(&mut player.rng, 99);
        script.replies[0].1 = Some(Reply::Line(format!("{whole}.{cents:02}")));
        let game = player.play(script, &Style::fair(0));
        let before = found.len();
        let statements = game.turns.iter().flat_map(|it| &player.routes[it.route]);
        found.extend(statements.copied().filter(|&at| archive.runs[at] == 0));
        if found.len() > before {
            games.push(game);
        }
    }
    if found.len() < LEAST_STATEMENTS {
        games.clear();
    }
    games
}

/// `turn` or an earlier one. The nearer, the likelier.
fn turn_before(turn: usize, rng: &mut Generator) -> usize {
    let furthest = one_of(rng, [0, 1, 3, 10, turn, turn]).min(turn);
    turn - below(rng, furthest + 1)
}

/// A parameter in one turn, and its setting now.
fn choose_parameter(game: &Game, turn: usize, rng: &mut Generator) -> Option<(Parameter, f64)> {
    let drawn = game.drawn_before(turn)..game.turns[turn].drawn;
    if let Reply::Line(line) = &game.turns[turn].reply
        && (drawn.is_empty() || rng.random_bool(0.6))
    {
        let values: Vec<&str> = line.split(',').collect();
        let at = below(rng, values.len());
        if let Ok(value) = values[at].parse::<f64>()
            && value.abs() < LARGEST
        {
            return Some((Parameter::Value(at), value));
        }
    }
    if drawn.is_empty() {
        return None;
    }
    let at = drawn.start + below(rng, drawn.len());
    let level = (game.numbers[at] * f64::from(LEVELS)).floor();
    Some((Parameter::Number(at), level))
}

fn set_parameter(script: &mut Script, parameter: Parameter, setting: f64) {
    match parameter {
        Parameter::Number(at) => script.numbers[at] = number_of((setting as u32).min(LEVELS - 1)),
        Parameter::Value(at) => {
            if let (_, Some(Reply::Line(line))) = &mut script.replies[0] {
                let whole = (setting.clamp(1.0 - LARGEST, LARGEST - 1.0) as i64).to_string();
                let mut values: Vec<&str> = line.split(',').collect();
                values[at] = &whole;
                *line = values.join(",");
            }
        }
    }
}

/// The gap at the record's comparison, in the turn of `game` that is nearest to the record's own.
fn gap_near(game: &Game, record: &Record) -> Option<f64> {
    let turn = record.moment.1;
    let nearby = [turn, turn + 1, turn.saturating_sub(1), turn + 2];
    nearby.into_iter().find_map(|turn| {
        let marks = game.turns.get(turn)?.marks.iter();
        let gaps = marks
            .filter(|it| it.site == record.mark.site)
            .map(|it| it.gap);
        gaps.min_by(|a, b| a.abs().total_cmp(&b.abs()))
    })
}
