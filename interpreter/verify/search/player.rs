//! Plays a listing once: it follows a script for as long as that fits, and then improvises.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use language::diagnostic::Diagnostic;
use language::resolve::Program;
use rand::RngExt;
use vm::compile::code::Code;
use vm::event::{Answer, Effect, Ending, Event, Request};
use vm::{Machine, Settings};

use super::game::{Game, Script, Turn};
use super::goals::Sites;
use super::replies::{Question, ReplyGenerator, Source, scaled};
use crate::failure::Failure;
use crate::outside::Outside;
use crate::play::Reply;
use crate::random::{Bias, Generator, draw, one_of, pick};
use crate::transcript::running_statement;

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
    code: &'a Rc<Code>,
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

/// A game in progress.
struct Session {
    machine: Box<dyn Machine>,
    outside: Outside,
    game: Game,
    printed: String,
}

enum Stop {
    Asking(Request),
    Finished,
    Failed(Diagnostic),
    Endless,
}

impl<'a> Player<'a> {
    pub fn new(code: &'a Rc<Code>, rng: Generator) -> Self {
        Self {
            code,
            replies: ReplyGenerator::new(&code.program),
            rng,
            sites: Sites::default(),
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

    pub fn program(&self) -> &'a Program {
        &self.code.program
    }

    /// Adds a reply that has hit the edge of a comparison, since the most that a game allows is
    /// often its best move.
    pub fn remember(&mut self, turn: &Turn) {
        let memories = self.remembered.entry(turn.asker).or_default();
        if !memories.contains(&turn.reply) {
            memories.push(turn.reply.clone());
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
        let mut session = Session {
            machine: vm::new(Rc::clone(self.code), settings),
            outside: Outside::default(),
            game: Game {
                turns: Vec::new(),
                numbers: script.numbers,
            },
            printed: String::new(),
        };
        let most_turns = script.kept.len().max(1) + script.replies.len() + style.turns;
        let (mut pending, mut last_turns) = (&script.replies[..], BTreeMap::new());
        let (mut asker, mut reply) = (usize::MAX, Reply::Line(String::new()));
        loop {
            let kept = script.kept.get(session.game.turns.len());
            let heard = kept.is_none().then(|| reply.text().chars().collect());
            let stop = self.run_turn(&mut session, heard, style.bias);
            if !self.end_turn(&mut session, &stop, kept, asker, reply) {
                break;
            }
            let Stop::Asking(request) = stop else { break };
            let machine = &mut *session.machine;
            let is_long = machine.devices().work > PLAY_WORK || session.printed.len() > PLAY_BYTES;
            if is_long || session.game.turns.len() >= most_turns {
                break;
            }

            asker = running_statement(machine);
            reply = if let Some(kept) = script.kept.get(session.game.turns.len()) {
                kept.reply.clone()
            } else if let Some(smaller) = self.second_try(&session.game, pending, asker) {
                smaller
            } else if let Some(scripted) = take_reply(&mut pending, asker) {
                scripted
            } else {
                let mut question = Question {
                    statement: asker,
                    wants_key: matches!(request, Request::Key(_)),
                    printed: &session.printed,
                    machine,
                };
                let mut previous = last_turns
                    .get(&asker)
                    .map(|&turn: &usize| &session.game.turns[turn].reply);
                // A reply after which the same question came again may have been refused.
                if last_turns.get(&asker) == Some(&(session.game.turns.len() - 1))
                    && style.repetition == 1.0
                {
                    previous = None;
                }
                self.improvise(&mut question, previous, style)
            };
            last_turns.insert(asker, session.game.turns.len());
            let text = reply.text().to_string();
            session.machine.devices().answer = match request {
                Request::Key(limit) => session.outside.clock.wait_for(Some(text), limit).ok(),
                _ => Some(Answer::Line(text)),
            };
        }

        let mut game = session.game;
        self.games += 1;
        self.has_screen |= session.machine.devices().screen.is_some();
        self.work += START_COST + self.code.ops.len() as u64 + session.machine.devices().work;
        self.work += (session.printed.len() / 2 + game.numbers.len()) as u64;
        game.numbers.truncate(game.drawn_before(game.turns.len()));
        game
    }

    /// If an amount has been refused where the script went on, it has most likely become too much.
    fn second_try(
        &mut self,
        game: &Game,
        pending: &[(usize, Option<Reply>)],
        asker: usize,
    ) -> Option<Reply> {
        let last = game.turns.last()?;
        if last.asker != asker || pending.first()?.0 == asker {
            return None;
        }
        let is_amount = last
            .reply
            .text()
            .parse::<u32>()
            .is_ok_and(|amount| amount > 10);
        is_amount.then(|| scaled(&last.reply, one_of(&mut self.rng, [0.95, 0.8, 0.5])))
    }

    fn improvise(
        &mut self,
        question: &mut Question,
        previous: Option<&Reply>,
        style: &Style,
    ) -> Reply {
        let rng = &mut self.rng;
        if let Some(previous) = previous
            && rng.random_bool(style.repetition)
        {
            return previous.clone();
        }
        if let Some(memories) = self.remembered.get(&question.statement)
            && rng.random_bool(style.memory)
            && let Some(memory) = pick(rng, memories)
        {
            return memory.clone();
        }
        self.replies.reply(question, &style.sources, rng)
    }

    /// Runs until the program wants a reply, dealing it random numbers as it needs them. Its
    /// comparisons are noted if `reply` is given.
    fn run_turn(&mut self, session: &mut Session, reply: Option<Vec<char>>, bias: Bias) -> Stop {
        const DEALT: usize = 64;
        let (machine, numbers) = (&mut *session.machine, &mut session.game.numbers);
        let most_work = machine.devices().work + TURN_WORK;
        let most_bytes = session.printed.len() + PLAY_BYTES;
        while machine.devices().work < most_work && session.printed.len() < most_bytes {
            let event = machine.run(2_000);
            let devices = machine.devices();
            if session.outside.files.keep(devices, &event).is_err() {
                break;
            }
            session.printed += &devices.printer.text;
            devices.printer.text.clear();
            if let Some(reply) = &reply {
                for comparison in &devices.comparisons {
                    self.sites.note(comparison, reply);
                }
            }
            self.work += 4 + 2 * devices.comparisons.len() as u64;
            devices.comparisons.clear();
            match event {
                Event::Ask(request) => match session.outside.answer(&request) {
                    Some(answer) => devices.answer = Some(answer),
                    None => return Stop::Asking(request),
                },
                Event::Effect(Effect::Sleep(seconds) | Effect::SleepUntilKey(seconds)) => {
                    session.outside.clock.sleep(seconds)
                }
                Event::Ended(Ending::Failed(error)) if error.code == "out-of-numbers" => {
                    let dealt = numbers.len();
                    for _ in 0..DEALT.max(dealt / 4) {
                        numbers.push(draw(bias, numbers, &mut self.rng));
                    }
                    devices.random.supply(&numbers[dealt..]);
                    self.work += TURN_COST;
                }
                Event::Ended(Ending::Failed(error)) => return Stop::Failed(error),
                Event::Ended(_) => return Stop::Finished,
                _ => {}
            }
        }
        Stop::Endless
    }

    /// Adds the turn to the game, and says whether it did. A port need not go wrong where the
    /// listing does, so such a turn is left out, unless it is the opening.
    fn end_turn(
        &mut self,
        session: &mut Session,
        stop: &Stop,
        kept: Option<&Rc<Turn>>,
        asker: usize,
        reply: Reply,
    ) -> bool {
        let marks = self.sites.end_turn();
        let is_opening = session.game.turns.is_empty();
        let error = match stop {
            Stop::Failed(error) => Some(error.clone()),
            // What a program prints before its first question can be compared, however long it is.
            Stop::Endless if !is_opening || session.printed.is_empty() => {
                Some(session.machine.report("endless", ENDLESS))
            }
            Stop::Asking(_) | Stop::Finished | Stop::Endless => None,
        };
        self.has_finished |= matches!(stop, Stop::Finished);
        if let Some(error) = error {
            let mut replies = session.game.replies();
            if !is_opening {
                replies.push(reply.clone());
            }
            let failure = Failure::new(&self.code.program, &error, replies);
            self.note_failure(running_statement(&*session.machine), failure);
            if !is_opening {
                return false;
            }
        }

        let devices = session.machine.devices();
        session.game.turns.push(match kept {
            Some(kept) => Rc::clone(kept),
            None => Rc::new(Turn {
                route: self.note_route(&devices.reached, asker, &reply),
                drawn: devices.random.taken(),
                asker,
                reply,
                marks,
            }),
        });
        self.work += 20 + devices.reached.len() as u64 / 128;
        devices.reached.fill(false);
        true
    }

    fn note_failure(&mut self, statement: usize, failure: Failure) {
        self.work += START_COST;
        let entry = self.failures.entry(statement);
        let (shortest, count) = entry.or_insert_with(|| (failure.clone(), 0));
        *count += 1;
        if failure.replies.len() < shortest.replies.len() {
            *shortest = failure;
        }
    }

    fn note_route(&mut self, reached: &[bool], asker: usize, reply: &Reply) -> usize {
        let mut key = vec![asker];
        key.extend((0..reached.len()).filter(|&at| reached[at]));
        self.work += TURN_COST + (reached.len() / 8 + key.len()) as u64;
        *self.route_index.entry(key).or_insert_with_key(|key| {
            self.remembered
                .entry(asker)
                .or_default()
                .push(reply.clone());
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
