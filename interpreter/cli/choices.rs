//! Arguments that name one of the other crates' values.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use language::dialects::Dialect;
use port::Language;
use verify::compare::Aspect;

pub fn dialects() -> impl TypedValueParser<Value = Dialect> {
    one_of(Dialect::ALL.map(|dialect| (dialect.name(), dialect.description(), dialect)))
}

pub fn languages() -> impl TypedValueParser<Value = Language> {
    one_of([
        ("python", "Python 3.11 or later", Language::Python),
        ("rust", "Rust, for plain rustc", Language::Rust),
    ])
}

pub fn aspects() -> impl TypedValueParser<Value = Aspect> {
    one_of(Aspect::ALL.map(|aspect| (aspect.name(), "", aspect)))
}

/// Each row has a name, its help and its value.
fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    rows: [(&'static str, &'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    let names = rows.map(|(name, help, _)| match help {
        "" => PossibleValue::new(name),
        _ => PossibleValue::new(name).help(help),
    });
    PossibleValuesParser::new(names).try_map(move |name| {
        let row = rows.iter().find(|row| row.0 == name);
        row.map(|row| row.2).ok_or("there is no such value")
    })
}
