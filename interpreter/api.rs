//! The public API: load a listing, and run it on scripted input.

use std::fmt;
use std::rc::Rc;

use language::dialects::Dialect;
use language::resolve::Program as Tree;
use language::source::Source;
use language::{detect, include};
use play::script::Scripted;
use play::{Log, drive, epilogue};
use vm::Settings;
use vm::compile::{Options, compile};
use vm::random::Seed;

/// A listing that is ready to run, any number of times.
#[derive(Debug)]
pub struct Program {
    tree: Rc<Tree>,
}

/// Why a listing cannot run. It displays as the command line would show it.
#[derive(Clone, Debug)]
pub struct Refusal(String);

/// What a run takes from outside. Start from [`Script::default`] and set what you need.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Script {
    /// Replies, one to a line, and keys.
    pub input: String,
    /// As `--seed`.
    pub seed: u64,
    /// As `--max-steps`. Set it for a listing that you do not trust to end.
    pub max_steps: Option<u64>,
}

/// What a run gave.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Transcript {
    /// What the command line would print on stdout, with the replies echoed.
    pub output: String,
    /// The run's warnings, and the error that ended it if one did.
    pub messages: String,
    /// The command line's exit status: 0 at the end, 1 for an error, 3 if the input ran out.
    pub status: u8,
}

impl Program {
    /// Reads the bytes of a listing. Messages call it `name`. With no `dialect`, the listing's
    /// own text decides.
    pub fn load(name: &str, listing: &[u8], dialect: Option<Dialect>) -> Result<Self, Refusal> {
        let source = Source::decode(name, listing).map_err(Refusal)?;
        let tree = include::expand(detect::parse(source, dialect), &mut play::games::library);
        let errors: Vec<String> = tree
            .refusals()
            .iter()
            .map(|e| e.render(&tree.listing, false))
            .collect();
        if errors.is_empty() {
            Ok(Self {
                tree: Rc::new(tree),
            })
        } else {
            Err(Refusal(errors.join("\n")))
        }
    }

    /// Runs the program with no terminal and no files, on a virtual clock.
    pub fn run(&self, script: &Script) -> Transcript {
        let Script {
            ref input,
            seed,
            max_steps,
        } = *script;
        let code = compile(
            &self.tree,
            Options {
                instrumented: max_steps.is_some(),
                ..Options::default()
            },
        );
        let arguments = vec![self.tree.listing.source.name.clone()];
        let settings = Settings {
            seed: Seed::Given(seed),
            max_steps,
            arguments,
            ..Settings::default()
        };
        let mut world = Scripted::new(input.as_bytes());
        let ending = drive(
            &mut *vm::new(Rc::new(code), settings),
            &mut world,
            &mut Log::Off,
        );
        world
            .messages
            .extend(epilogue(&ending, &self.tree, false).map(|text| text + "\n"));
        Transcript {
            output: world.output,
            messages: world.messages,
            status: ending.status(),
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}
