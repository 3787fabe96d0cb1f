//! What each pass does to a small example. The snapshot has the code before and after, side by
//! side. It is in Rust's notation, which has labels, with a number on each variable.

use std::rc::Rc;

use language::dialects::Dialect;
use language::resolve::Program as Basic;
use language::source::Source;

use crate::code::{Op, Stmt};
use crate::graph::{self, Exit, Graph};
use crate::job::Job;
use crate::passes::{AFTER_NAMING, BEFORE_NAMING, Unit};
use crate::runtime::Runtime;
use crate::value::{Type, Value};
use crate::{Language, Options, emit, lower, settings};

/// A pass, and a listing whose lines are numbered from 1.
#[rustfmt::skip]
const EXAMPLES: &[(&str, &str)] = &[
    ("counted loops", "FOR I=1 TO 3:PRINT I:NEXT"),
    ("dead branches", "ON INT(RND(1)*2+1) GOTO 3,4|PRINT 0|PRINT 1|PRINT 2"),
    ("jump threading", "PRINT 0:GOTO 3|PRINT 1:END|GOTO 2"),
    ("conditions", "INPUT A:IF A<1 THEN 4|IF A>9 THEN 4|PRINT A|END"),
    ("structure", "INPUT A:IF A THEN 3|PRINT 2|PRINT 3:GOTO 2"),
    ("outlining", "INPUT A:IF A<0 THEN 6|IF A>9 THEN 1|INPUT B:IF B<0 THEN 6|IF B>9 THEN 3|GOTO 1|PRINT 1:PRINT 2:PRINT 3:PRINT 4:PRINT 5"),
    ("lifting", "FOR I=1 TO 3:FOR J=1 TO 3:IF A(I,J) THEN 3|NEXT J:NEXT I|PRINT 1:PRINT 2:PRINT 3:PRINT 4:PRINT 5:GOTO 1"),
    ("tidying", "INPUT A:IF A THEN PRINT 1:GOTO 3|PRINT 2|PRINT 3"),
    ("long routines", "A=1|REM SHOW THE RULES|{}|REM SHOW THE MAP|{}"),
    ("dead routines", "A=INT(RND(1)*2):IF A>5 THEN GOSUB 3|END|PRINT 1:RETURN"),
    ("dummies", "DEF FNR(X)=RND(1):PRINT FNR(1)"),
    ("dead stores", "A=1:A=2:PRINT A"),
    ("webs", "Q=1:PRINT Q:Q=2:PRINT Q"),
    ("truth values", "INPUT A:F=0:IF A>1 THEN F=1|IF F=1 THEN PRINT A"),
    ("parameters", "INPUT A:GOSUB 2:PRINT B:END|B=A*2:RETURN"),
    ("peephole", "INPUT A:IF A>9 THEN A=9|PRINT A"),
    ("inlining", "A=1:GOSUB 2:A=2:GOSUB 2:END|PRINT A:RETURN"),
    ("old replies", "INPUT A:PRINT A;POS(0)"),
    ("whole replies", "INPUT N:PRINT A(N)"),
    ("integers", "N=N+1:H=N/2:PRINT INT(N/3);H:GOTO 1"),
    ("signs", "INPUT X:PRINT X-(X=2)"),
    ("whole lines", "PRINT \"A\";:PRINT \"B\""),
    ("declarations", "INPUT A:B=1:IF A THEN B=2|PRINT B"),
    ("flags", "FOR I=1 TO 3:FOR J=1 TO 3:IF A(I,J) THEN 4|NEXT J:PRINT I|NEXT I|FOR K=1 TO 2:PRINT K:NEXT"),
];

/// A graph as statements, in which each node has a comment for its label.
fn flattened(graph: &Graph) -> Vec<Stmt> {
    let comment = |text: String| Op::Comment(text).at(None);
    let goto = |to: &usize| vec![comment(format!("goto {to}"))];
    let mut body = vec![Op::Do(Value::Named("run")).at(None)];
    for index in graph::reach(graph, &[0], |_| true).ones() {
        let exit = match &graph[index].exit {
            Exit::Goto(to) => goto(to)[0].op.clone(),
            Exit::Branch(test, yes, no) => Op::If(test.clone(), goto(yes), goto(no)),
            Exit::Switch(selector, cases, rest) => {
                let arms = cases.iter().map(|it| (vec![it.0.clone()], goto(&it.1)));
                let arms = arms.chain([(vec![], goto(rest))]);
                Op::Match(selector.clone(), arms.collect())
            }
            Exit::Each(count, pass, done) => {
                let each = Value::pure("count_by", Type::Flag, count.parts().map(Value::clone));
                Op::If(each, goto(pass), goto(done))
            }
            Exit::Leave(op) => op.clone(),
        };
        body.push(comment(format!("node {index}")));
        body.extend(graph[index].steps.iter().cloned().chain([exit.at(None)]));
    }
    body
}

/// The code of a draft after so many passes.
fn code_after(passes: usize, skipped: &[&str], listing: &str) -> Vec<String> {
    let source = Source::decode("example.bas", listing.as_bytes()).unwrap();
    let basic = Basic::new(Rc::new(source), Dialect::Ms.rules());
    let options = Options {
        idiomatic: true,
        ..Options::new(Language::Python)
    };
    let settings = settings::settings(&basic, &options);
    // The passes are Python's and the notation is Rust's, so both sets of helpers are needed.
    let helpers = [&emit::python::BACKEND, &emit::rust::BACKEND].map(|it| it.runtime);
    let runtime = Runtime::new(helpers.concat().leak(), "#", settings);
    let job = Job::new(&basic, &emit::python::BACKEND, &runtime);
    let mut unit = Unit::new(lower::lower(job).unwrap());
    let passes = BEFORE_NAMING.iter().chain(AFTER_NAMING).take(passes);
    for (_, pass) in passes.filter(|pass| !skipped.contains(&pass.0)) {
        pass(job, &mut unit);
    }
    for (index, routine) in unit.program.routines.iter_mut().enumerate() {
        routine.name = format!("routine_{index}");
        if let Some(graph) = unit.graphs.get(index).filter(|_| routine.body.is_empty()) {
            routine.body = flattened(graph);
        }
    }
    for (index, variable) in unit.program.variables.iter_mut().enumerate() {
        variable.name += &index.to_string();
    }
    let job = Job {
        backend: &emit::rust::BACKEND,
        ..job
    };
    let page = emit::rust::write(job, &unit.program).unwrap();
    let rows = page.rows.into_iter().map(|row| row.0);
    let code = rows.skip_while(|row| !row.starts_with("fn program"));
    let code = code.take_while(|row| !row.starts_with("// The helpers"));
    let count = format!("// routines: {}", unit.program.routines.len());
    code.filter(|row| !row.is_empty()).chain([count]).collect()
}

#[test]
fn each_pass_changes_its_example() {
    let names = Vec::from_iter(BEFORE_NAMING.iter().chain(AFTER_NAMING).map(|pass| pass.0));
    let (mut shown, mut idle) = (String::new(), Vec::<&str>::new());
    for (at, name) in names.iter().enumerate() {
        if names[..at].contains(name) {
            continue;
        }
        let example = EXAMPLES.iter().find(|it| it.0 == *name).expect(name);
        let lines = example.1.replace("{}", &["PRINT 1"; 24].join(":"));
        let lines = (1..).zip(lines.split('|'));
        let listing = String::from_iter(lines.map(|(n, line)| format!("{n} {line}\n")));
        // These would leave a small example no flag to show.
        let skipped: &[_] = match *name {
            "lifting" => &["outlining"],
            "flags" => &["outlining", "lifting"],
            _ => &[],
        };
        let [before, after] = [at, at + 1].map(|passes| code_after(passes, skipped, &listing));
        idle.extend((before == after).then_some(*name));
        shown += &format!("==== {name}\n{listing}\n");
        for row in 0..before.len().max(after.len()) {
            let [left, right] = [&before, &after].map(|code| code.get(row).map_or("", |row| row));
            shown += &format!("{}\n", format!("{left:60} | {right}").trim_end());
        }
    }
    insta::assert_snapshot!("passes", shown);
    assert!(idle.is_empty(), "{idle:?}");
}
