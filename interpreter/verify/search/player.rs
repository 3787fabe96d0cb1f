//! Plays a listing once: it follows a script for as long as that fits, and then improvises.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use rand::RngExt;
use vm::Settings;
use vm::compile::code::Code;
use vm::event::{Answer, Event, Request};

use super::game::{Game, Script, Turn};
use super::goals::Sites;
use super::replies::{ReplyGenerator, Source, any_key};
use crate::play::{Failure, Reply};
use crate::random::{Bias, Generator, draw, one_of, pick};
use crate::session::{Session, Stop};

// Work is the VM's own count: about one for each instruction, and more for strings and arrays.
/// A turn that takes more than this is taken to be endless.
const TURN_WORK: u64 = 2_000_000;
/// Past these a play gets no more replies, so that a slow port can still finish it soon.
const PLAY_WORK: u64 = 1_000_000;
const PLAY_BYTES: usize = 200_000;
/// What it costs to start a machine, and to choose a reply and note what it did.
const START_COST: u64 = 1_500;
const TURN_COST: u64 = 100;

pub const ENDLESS: &str = "it runs on for too long without asking or ending";

/// One game's way of improvising. Games that each lean one way find more than games that all mix.
#[derive(Clone)]
pub struct Style {
    pub bias: Bias,
    pub sources: Vec<Source>,
    /// The chance of answering a question as last time.
    pub repetition: f64,
    /// The chance of a reply from an earlier game.
    pub memory: f64,
    /// How many replies to give after the script's last.
    pub turns: usize,
}

impl Style {
    pub fn any(rng: &mut Generator) -> Self {
        use Bias::*;
        let weighted = |source| std::iter::repeat_n(source, one_of(rng, [0, 1, 1, 6]));
        let mut sources: Vec<Source> = Source::ALL.into_iter().flat_map(weighted).collect();
        sources.push(Source::Constant);
        Self {
            bias: one_of(rng, [Fair, Fair, Fair, Low, High, Extreme, Repeating]),
            sources,
            repetition: one_of(rng, [0.0, 0.0, 0.5, 0.9, 1.0]),
            memory: one_of(rng, [0.0, 0.3, 0.8, 0.95]),
            turns: one_of(rng, [3, 3, 10, 10, 40, 40, 300]),
        }
    }

    pub fn fair(turns: usize) -> Self {
        Self {
            bias: Bias::Fair,
            sources: Source::ALL.to_vec(),
            repetition: 0.1,
            memory: 0.3,
            turns,
        }
    }
}

pub struct Player<'a> {
    pub code: &'a Rc<Code>,
    pub replies: ReplyGenerator<'a>,
    pub rng: Generator,
    pub sites: Sites,
    /// Each different set of statements that a turn has run.
    pub routes: Vec<Vec<usize>>,
    route_index: HashMap<Vec<usize>, usize>,
    /// For each question, a reply for each route that it has led to. All the replies that a program
    /// rejects share one route, so most of these are good ones.
    remembered: HashMap<usize, Vec<Reply>>,
    /// For each statement that has failed, the shortest way there and how many games took any.
    pub failures: BTreeMap<usize, (Failure, usize)>,
    pub games: usize,
    pub has_finished: bool,
    pub has_screen: bool,
    work: u64,
}

impl<'a> Player<'a> {
    pub fn new(code: &'a Rc<Code>, rng: Generator) -> Self {
        Self {
            code,
            replies: ReplyGenerator::new(&code.program),
            rng,
            sites: Sites::new(&code.program),
            routes: Vec::new(),
            route_index: HashMap::new(),
            remembered: HashMap::new(),
            failures: BTreeMap::new(),
            games: 0,
            has_finished: false,
            has_screen: false,
            work: 0,
        }
    }

    pub fn work(&self) -> u64 {
        self.work + self.replies.work
    }

    pub fn play(&mut self, script: Script, style: &Style) -> Game {
        let settings = Settings {
            scripted: Some(script.numbers.clone()),
            arguments: vec![self.code.program.listing.source.name.clone()],
            ..Settings::default()
        };
        let mut session = Session::new(self.code, settings);
        let mut game = Game {
            turns: Vec::new(),
            numbers: script.numbers,
        };
        let most_turns = script.kept.len().max(1) + script.replies.len() + style.turns;
        let (mut pending, mut last_replies) = (&script.replies[..], HashMap::new());
        let (mut asker, mut reply) = (usize::MAX, Reply::Line(String::new()));
        loop {
            let kept = script.kept.get(game.turns.len());
            let heard = kept.is_none().then(|| reply.text().chars().collect());
            let stop = self.run_turn(&mut session, &mut game.numbers, heard, style.bias);
            let marks = self.sites.end_turn();
            // A port need not go wrong where the listing does, so such a turn is left out.
            if self.has_failed(&session, &stop, &game, &reply) && !game.turns.is_empty() {
                break;
            }
            let devices = session.machine.devices();
            game.turns.push(kept.cloned().unwrap_or_else(|| {
                let route = self.note_route(&devices.reached, asker, &reply);
                let drawn = devices.random.taken();
                Rc::new(Turn {
                    asker,
                    reply,
                    route,
                    marks,
                    drawn,
                })
            }));
            self.work += 20 + devices.reached.len() as u64 / 128;
            devices.reached.fill(false);
            let is_long = devices.work > PLAY_WORK || session.printed.len() > PLAY_BYTES;
            let (Stop::Asking(request), false) = (stop, is_long || game.turns.len() >= most_turns)
            else {
                break;
            };

            asker = session.statement();
            let kept = script.kept.get(game.turns.len()).map(|it| it.reply.clone());
            reply = kept
                .or_else(|| take_reply(&mut pending, asker))
                .unwrap_or_else(|| {
                    self.improvise(&mut session, &request, last_replies.get(&asker), style)
                });
            last_replies.insert(asker, reply.clone());
            let text = reply.text().to_string();
            session.machine.devices().answer = match request {
                Request::Key(limit) => session.clock.wait_for(Some(text), limit).ok(),
                _ => Some(Answer::Line(text)),
            };
        }

        let devices = session.machine.devices();
        self.games += 1;
        self.has_screen |= devices.screen.is_some();
        self.work += START_COST + self.code.ops.len() as u64 + devices.work;
        self.work += (session.printed.len() / 2 + game.numbers.len()) as u64;
        game.numbers.truncate(game.drawn_before(game.turns.len()));
        game
    }

    fn improvise(
        &mut self,
        session: &mut Session,
        request: &Request,
        previous: Option<&Reply>,
        style: &Style,
    ) -> Reply {
        let (rng, memories) = (&mut self.rng, self.remembered.get(&session.statement()));
        let previous = previous.filter(|_| rng.random_bool(style.repetition));
        let memories = memories.filter(|_| rng.random_bool(style.memory));
        match previous.or_else(|| pick(rng, memories?)) {
            Some(old) => old.clone(),
            None if matches!(request, Request::Key(_)) => Reply::Key(any_key(rng)),
            None => Reply::Line(self.replies.line(session, &style.sources, rng)),
        }
    }

    /// Runs until the program wants a reply, dealing it random numbers as it needs them. Its
    /// comparisons are noted if `reply` is given.
    fn run_turn(
        &mut self,
        session: &mut Session,
        numbers: &mut Vec<f64>,
        reply: Option<Vec<char>>,
        bias: Bias,
    ) -> Stop {
        let most_work = session.machine.devices().work + TURN_WORK;
        let deal = || {
            let dealt = numbers.len();
            for _ in 0..(dealt / 4).max(64) {
                numbers.push(draw(bias, numbers, &mut self.rng));
            }
            numbers[dealt..].to_vec()
        };
        let watch = |session: &mut Session, _: &Event| {
            let comparisons = &mut session.machine.devices().comparisons;
            self.work += 4 + 2 * comparisons.len() as u64;
            if let Some(reply) = &reply {
                comparisons.iter().for_each(|it| self.sites.note(it, reply));
            }
            comparisons.clear();
        };
        session.run_turn((most_work, session.printed.len() + PLAY_BYTES), deal, watch)
    }

    /// Notes how a turn has stopped, if the listing went wrong in it.
    fn has_failed(&mut self, session: &Session, stop: &Stop, game: &Game, reply: &Reply) -> bool {
        self.has_finished |= matches!(stop, Stop::Exited(_));
        let error = match stop {
            Stop::Failed(error) => error,
            // What a program prints before its first question can be compared, however long it is.
            Stop::Cut if !game.turns.is_empty() || session.printed.is_empty() => {
                &session.machine.report("endless", ENDLESS)
            }
            _ => return false,
        };
        let mut replies = game.replies();
        replies.extend(game.turns.first().map(|_| reply.clone()));
        let failure = Failure::new(&self.code.program, error, replies);
        let entry = self.failures.entry(session.statement());
        let (shortest, count) = entry.or_insert_with(|| (failure.clone(), 0));
        if failure.replies.len() < shortest.replies.len() {
            *shortest = failure;
        }
        (*count, self.work) = (*count + 1, self.work + START_COST);
        true
    }

    fn note_route(&mut self, reached: &[bool], asker: usize, reply: &Reply) -> usize {
        let mut key = vec![asker];
        key.extend((0..reached.len()).filter(|&at| reached[at]));
        self.work += TURN_COST + (reached.len() / 8 + key.len()) as u64;
        *self.route_index.entry(key).or_insert_with_key(|key| {
            let memories = self.remembered.entry(asker).or_default();
            memories.push(reply.clone());
            self.routes.push(key[1..].to_vec());
            self.routes.len() - 1
        })
    }
}

/// The script's reply for this question. A change earlier in the game may have made a few of its
/// replies needless, and those are passed over.
fn take_reply(pending: &mut &[(usize, Option<Reply>)], asker: usize) -> Option<Reply> {
    const MOST_SKIPPED: usize = 2;
    let mut next = pending.iter().take(MOST_SKIPPED + 1);
    let at = next.position(|(statement, _)| *statement == asker)?;
    let reply = pending[at].1.clone();
    *pending = &pending[at + 1..];
    reply
}
