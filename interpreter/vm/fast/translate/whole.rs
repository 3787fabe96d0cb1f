//! Finds the numbers that can never have a fraction, so that subscripts need no test for one.
//!
//! Each variable, array and instruction is a node of a graph, with an edge to each that takes its
//! value. What cannot be reached from a source of fractions is whole. After `X=RND(1): Y=X+1:
//! I=INT(Y): J=I+1`, a fraction reaches X and Y, and INT keeps it from I and J.

use foldhash::HashMap;
use language::dialects::builtin::{Builtin, Gives};
use language::resolve::program::{Operator, Type};

use crate::compile::code::{CallSite, Code, FIRST_TEMPORARY, Op, Operand, Referent, Reg};

// A variable's node is its register. These come after those, and then one for each instruction.
const FRACTION: usize = 1 << 16;
/// Stands for everything that is passed by reference.
const REFERENCE: usize = FRACTION + 1;
const DATA: usize = FRACTION + 2;
const FIRST_RESULT: usize = FRACTION + 3;

pub struct Fractions {
    /// By node.
    is_reached: Vec<bool>,
    /// The temporary that each instruction sets, if it sets one.
    temporaries: Vec<Option<Reg>>,
}

impl Fractions {
    /// If the machine has `inherited` its variables from other code, any of them may have one.
    pub fn of(code: &Code, inherited: bool) -> Self {
        let program = &code.program;
        let mut graph = Graph {
            code,
            edges: Vec::new(),
            results: HashMap::default(),
            temporaries: Vec::new(),
        };
        let constants = code
            .constants
            .iter()
            .filter(|(_, value)| value.fract() != 0.0);
        let mut reached = Vec::from_iter(constants.map(|&(register, _)| usize::from(register)));
        let mut data = program
            .data
            .iter()
            .filter_map(|datum| datum.item.number(&program.rules));
        reached.extend(data.any(|value| value.fract() != 0.0).then_some(DATA));
        reached.extend(0..if inherited { program.symbols.len() } else { 0 });
        reached.push(FRACTION);
        // A call of a function with several DEFs may run any of them.
        for (routine, code) in program.routines.iter().zip(&code.routines) {
            let parameters = code.parameters.iter().filter(|_| routine.has_namesakes);
            reached.extend(parameters.filter_map(|&parameter| graph.node(parameter)));
        }
        code.ops.iter().for_each(|&op| graph.add(op));
        graph.edges.sort_unstable();

        let mut is_reached = vec![false; FIRST_RESULT + code.ops.len()];
        while let Some(node) = reached.pop() {
            let is_integer = program
                .symbols
                .get(node)
                .is_some_and(|it| it.ty <= Type::Long);
            if !is_integer && !std::mem::replace(&mut is_reached[node], true) {
                let edges = &graph.edges[graph.edges.partition_point(|edge| edge.0 < node)..];
                reached.extend(
                    edges
                        .iter()
                        .take_while(|edge| edge.0 == node)
                        .map(|edge| edge.1),
                );
            }
        }
        Self {
            is_reached,
            temporaries: graph.temporaries,
        }
    }

    /// For a temporary, this holds after the last instruction that has been [passed](Self::pass).
    pub fn is_whole(&self, register: Reg) -> bool {
        !self.is_reached[usize::from(register)]
    }

    pub fn pass(&mut self, address: usize) {
        if let Some(temporary) = self.temporaries[address] {
            self.is_reached[usize::from(temporary)] = self.is_reached[FIRST_RESULT + address];
        }
    }
}

struct Graph<'a> {
    code: &'a Code,
    edges: Vec<(usize, usize)>,
    /// For each temporary, the node of the instruction that set it last.
    results: HashMap<Reg, usize>,
    temporaries: Vec<Option<Reg>>,
}

impl Graph<'_> {
    fn node(&self, operand: Operand) -> Option<usize> {
        match operand {
            Operand::Text(_) => None,
            Operand::Array(array) => Some(array.0.into()),
            _ => Some(
                self.results
                    .get(&operand.reg())
                    .copied()
                    .unwrap_or(operand.reg().into()),
            ),
        }
    }

    fn join(&mut self, from: Option<usize>, to: Option<usize>) {
        self.edges.extend(from.zip(to));
    }

    fn add(&mut self, op: Op) {
        use Operand::{Array, Number};
        use Operator::*;
        let (code, result) = (self.code, FIRST_RESULT + self.temporaries.len());
        self.temporaries.push(None);
        let nodes =
            |operands: &[Operand]| Vec::from_iter(operands.iter().filter_map(|&it| self.node(it)));
        let (to, sources) = match op {
            Op::Move { to, from } => (to, nodes(&[from])),
            Op::Convert { ty, to, .. } if ty <= Type::Long => (Number(to), vec![]),
            Op::Convert { to, a, .. } | Op::Negate { to, a } => (Number(to), nodes(&[Number(a)])),
            Op::Not { to, .. } | Op::Compare { to, .. } | Op::CompareTexts { to, .. } => {
                (Number(to), vec![])
            }
            Op::Arithmetic { operator, to, a, b } => match operator {
                Divide | Power => (Number(to), vec![FRACTION]),
                IntegerDivide | And | Or | Xor | Eqv | Imp | AndAlso | OrElse => {
                    (Number(to), vec![])
                }
                Add | Subtract | Multiply | Mod | Remainder | Min | Max => {
                    (Number(to), nodes(&[Number(a), Number(b)]))
                }
            },
            Op::Builtin {
                builtin,
                to,
                arguments,
            } => match builtin.row().gives {
                _ if matches!(builtin, Builtin::Erase | Builtin::Empty) => return,
                _ if matches!(builtin, Builtin::Int | Builtin::Fix) => (to, vec![]),
                // Scaling to the places and back is not exact.
                _ if builtin == Builtin::Round && code.list(arguments).len() == 2 => {
                    (to, vec![FRACTION])
                }
                Gives::Whole | Gives::Integer => (to, vec![]),
                Gives::Same => (to, nodes(code.list(arguments))),
                Gives::Number | Gives::Single | Gives::Double => (to, vec![FRACTION]),
                // MAT sets its first argument.
                Gives::Text | Gives::Layout | Gives::Nothing => match code.list(arguments) {
                    &[array @ Array(_), ..] => (array, vec![FRACTION]),
                    _ => return,
                },
            },
            Op::Get { to, array, .. } => (to, nodes(&[Array(array)])),
            Op::Set { from, array, .. } => (Array(array), nodes(&[from])),
            Op::Fetch { to, .. } => (to, vec![REFERENCE]),
            Op::Store { from, .. } => return self.join(self.node(from), Some(REFERENCE)),
            Op::For {
                counter,
                from,
                step,
                ..
            }
            | Op::LoopStart {
                counter,
                from,
                step,
                ..
            } => (Number(counter), nodes(&[Number(from), Number(step)])),
            Op::Load { to, .. } => (Number(to), vec![FRACTION]),
            Op::Take { to, .. } => (to, vec![FRACTION]),
            Op::Read(to) => (to, vec![DATA]),
            Op::Call(site) => {
                let site = &code.calls[site as usize];
                let Some(result) = self.call(site) else {
                    return;
                };
                (site.to, vec![result])
            }
            _ => return,
        };
        if to.reg() >= FIRST_TEMPORARY {
            self.results.insert(to.reg(), result);
            self.temporaries[result - FIRST_RESULT] = Some(to.reg());
        }
        for source in sources {
            self.join(Some(source), self.node(to));
        }
    }

    /// Joins the arguments to the parameters, and gives the node of the result.
    fn call(&mut self, site: &CallSite) -> Option<usize> {
        let (code, callee) = (self.code, &self.code.routines[site.routine.0 as usize]);
        for (&argument, &parameter) in code.list(site.arguments).iter().zip(&callee.parameters) {
            let (outer, inner) = (self.node(argument), self.node(parameter));
            self.join(outer, inner);
            if let Operand::Array(_) = parameter {
                self.join(inner, outer);
            }
        }
        for &referent in &site.referents {
            let node = match referent {
                Referent::Global(symbol) | Referent::Element(symbol, _) => Some(symbol.0.into()),
                Referent::Lent(at) => self.node(code.list(site.live)[at]),
                Referent::Passed(_) => None,
            };
            self.join(node, Some(REFERENCE));
            self.join(Some(REFERENCE), node);
        }
        let result = self.node(callee.result?);
        if code.program.routine(site.routine).has_namesakes {
            Some(FRACTION)
        } else {
            result
        }
    }
}
