//! Expressions and conditions.

use language::dialects::builtin::{ACTS, Builtin, FAILS, Gives, READS};
use language::dialects::rules::Disk;
use language::resolve::program::{self as basic, Expr, ExprKind, Place};
use language::source::Span;

use super::lowerer::{Lowered, Lowerer};
use super::uses::place_in;
use crate::value::{Effect, Logic, Operator, Relation, Type, Value};

/// Python allows 200 nested brackets, and one operator can need three pairs.
const DEEPEST: usize = 60;
const LONGEST_CHAIN: usize = 90;

/// Whether `expr` nests no more than `levels` deep. A chain of sums needs no brackets.
fn fits(expr: &Expr, levels: usize, length: usize) -> bool {
    let inner = |expr: &Expr| levels > 0 && length > 0 && fits(expr, levels - 1, length - 1);
    match &expr.kind {
        ExprKind::Binary(basic::Operator::Add | basic::Operator::Subtract, left, right) => {
            length > 0 && fits(left, levels, length - 1) && inner(right)
        }
        ExprKind::Negate(only)
        | ExprKind::Not(only)
        | ExprKind::Convert(only)
        | ExprKind::Copy(only) => inner(only),
        ExprKind::Binary(_, left, right) | ExprKind::Compare(_, left, right) => {
            inner(left) && inner(right)
        }
        ExprKind::Element(_, list) | ExprKind::Builtin(_, list) | ExprKind::Call(_, list) => {
            list.iter().all(inner)
        }
        _ => true,
    }
}

pub fn whole(value: Value) -> Value {
    Value::pure("whole", Type::Int, [value])
}

pub fn relation(relation: basic::Relation) -> Option<Relation> {
    Some(match relation {
        basic::Relation::Less => Relation::Less,
        basic::Relation::LessOrEqual => Relation::LessOrEqual,
        basic::Relation::Equal => Relation::Equal,
        basic::Relation::NotEqual => Relation::NotEqual,
        basic::Relation::GreaterOrEqual => Relation::GreaterOrEqual,
        basic::Relation::Greater => Relation::Greater,
        basic::Relation::Always => return None,
    })
}

impl Lowerer<'_> {
    /// A whole expression, which is first checked for its depth.
    pub fn value(&mut self, expr: &Expr) -> Lowered<Value> {
        self.check_depth(expr)?;
        self.part(expr)
    }

    pub fn condition(&mut self, expr: &Expr) -> Lowered<Value> {
        self.check_depth(expr)?;
        self.test(expr)
    }

    fn check_depth(&self, expr: &Expr) -> Lowered<()> {
        if fits(expr, DEEPEST, LONGEST_CHAIN) {
            return Ok(());
        }
        let why = format!("it nests over {DEEPEST} operators, or chains over {LONGEST_CHAIN}");
        self.unsupported(expr.span, &why)
    }

    pub fn values(&mut self, list: &[Expr]) -> Lowered<Vec<Value>> {
        list.iter().map(|expr| self.value(expr)).collect()
    }

    pub fn subscripts(&mut self, list: &[Expr]) -> Lowered<Vec<Value>> {
        Ok(self.values(list)?.into_iter().map(whole).collect())
    }

    pub fn place(&mut self, place: &Place) -> Lowered<Value> {
        self.access(place.symbol, &place.subscripts, 0, place.span)
    }

    /// Where plain numbers are doubles, a single is one too, and is rounded each time that it is made.
    fn part(&mut self, expr: &Expr) -> Lowered<Value> {
        let value = self.unrounded(expr)?;
        let is_exact = value.constant().is_some_and(|n| f64::from(n as f32) == n);
        if !self.is_narrow(expr.ty) || place_in(expr).is_some() || is_exact {
            return Ok(value);
        }
        Ok(Value::fallible("to_single", Type::Double, [value]))
    }

    pub fn is_narrow(&self, ty: basic::Type) -> bool {
        ty == basic::Type::Single && self.job.real == Type::Double && !self.job.idiomatic
    }

    fn unrounded(&mut self, expr: &Expr) -> Lowered<Value> {
        let ty = self.type_of(expr.ty);
        if self.is_test(expr) {
            let truth = Value::pure("truth", Type::Int, [self.test(expr)?]);
            return Ok(self.program.converted(truth, ty));
        }
        Ok(match &expr.kind {
            // Adding zero makes -0 plain.
            ExprKind::Number(number) => Value::Number(number + 0.0, ty),
            ExprKind::Text(text) => {
                let fits = text.chars().count() <= self.rules.running.longest_string;
                match Value::Text(text.clone()) {
                    text if fits || self.job.idiomatic => text,
                    text => Value::fallible("limited", ty, [text]),
                }
            }
            ExprKind::Variable(symbol) | ExprKind::Array(symbol) => {
                self.access(*symbol, &[], 0, expr.span)?
            }
            ExprKind::Element(symbol, list) => self.access(*symbol, list, 0, expr.span)?,
            ExprKind::Reference(place) => self.place(place)?,
            ExprKind::Datum | ExprKind::Reply => {
                self.here.received.take().unwrap_or(Value::zero(ty))
            }
            ExprKind::Error => Value::zero(ty),
            // Every target language evaluates operands from left to right.
            ExprKind::Copy(inner) => self.part(inner)?,
            ExprKind::Convert(inner) => {
                let value = self.part(inner)?;
                let value = match expr.ty {
                    basic::Type::Long => Value::fallible("long", Type::Int, [value]),
                    basic::Type::Integer if self.rules.running.short_integers => {
                        Value::fallible("integer", Type::Int, [value])
                    }
                    basic::Type::Integer => Value::pure("fix", Type::Int, [value]),
                    _ => value,
                };
                self.program.converted(value, ty)
            }
            ExprKind::Negate(inner) => Value::Negate(Box::new(self.part(inner)?)),
            ExprKind::Not(inner) => {
                let inner = self.part(inner)?;
                self.bitwise("bit_not", vec![inner], expr)?
            }
            ExprKind::Binary(operator, left, right) => {
                let (left, right) = (self.part(left)?, self.part(right)?);
                self.binary(*operator, left, right, expr)?
            }
            ExprKind::Compare(..) => unreachable!("a comparison is a test"),
            ExprKind::Builtin(builtin, arguments) => {
                let arguments = Result::from_iter(arguments.iter().map(|one| self.part(one)))?;
                self.builtin(*builtin, arguments, ty, expr.span)?
            }
            ExprKind::Call(routine, arguments) => {
                let arguments = self.arguments(*routine, arguments, expr.span)?;
                self.call(*routine, arguments, expr.span)?
            }
        })
    }

    fn bitwise(&self, name: &'static str, arguments: Vec<Value>, expr: &Expr) -> Lowered<Value> {
        let bits = self.helper(name, arguments, Type::Int, Effect::Fails, expr.span)?;
        Ok(self.program.converted(bits, self.type_of(expr.ty)))
    }

    fn binary(&self, operator: basic::Operator, a: Value, b: Value, expr: &Expr) -> Lowered<Value> {
        use basic::Operator::*;
        let ty = self.type_of(expr.ty);
        let name = match operator {
            Add if ty == Type::Text => return Ok(self.joined(a, b)),
            Add => return Ok(Value::arithmetic(Operator::Add, a, b)),
            Subtract => return Ok(Value::arithmetic(Operator::Subtract, a, b)),
            Multiply => return Ok(Value::arithmetic(Operator::Multiply, a, b)),
            Min => return Ok(Value::pure("min", ty, [a, b])),
            Max => return Ok(Value::pure("max", ty, [a, b])),
            And => return self.bitwise("bit_and", vec![a, b], expr),
            Or => return self.bitwise("bit_or", vec![a, b], expr),
            Xor => return self.bitwise("bit_xor", vec![a, b], expr),
            Eqv => return self.bitwise("bit_eqv", vec![a, b], expr),
            Imp => return self.bitwise("bit_imp", vec![a, b], expr),
            AndAlso | OrElse => unreachable!("these are tests"),
            Divide => "divide",
            Power => "power",
            IntegerDivide => "quotient",
            Mod => "modulo",
            Remainder => "remainder",
        };
        self.helper(name, vec![a, b], ty, Effect::Fails, expr.span)
    }

    fn joined(&self, left: Value, right: Value) -> Value {
        let mut parts = match left {
            Value::Helper(helper, parts) if helper.name == "join" => parts,
            other => vec![other],
        };
        parts.push(right);
        Value::fallible("join", Type::Text, parts)
    }

    /// Whether its value can only be true or false.
    fn is_test(&self, expr: &Expr) -> bool {
        use basic::Operator::{And, Or};
        let is_logic = matches!(expr.kind, ExprKind::Not(_) | ExprKind::Binary(And | Or, ..));
        expr.is_truth() || (is_logic && self.rules.running.logic_bits.is_none())
    }

    fn test(&mut self, expr: &Expr) -> Lowered<Value> {
        use basic::Operator::{And, AndAlso, Or};
        Ok(match &expr.kind {
            ExprKind::Compare(written, left, right) => {
                let (left, right) = (self.part(left)?, self.part(right)?);
                self.comparison(*written, left, right)
            }
            ExprKind::Not(inner) if self.is_test(expr) => self.test(inner)?.negated(),
            ExprKind::Binary(operator, left, right) if self.is_test(expr) => {
                let (and, eager) = (
                    matches!(operator, And | AndAlso),
                    matches!(operator, And | Or),
                );
                let (left, right) = (self.test(left)?, self.test(right)?);
                Value::Logic(Logic { and, eager }, left.into(), right.into())
            }
            _ => {
                let zero = Value::zero(self.type_of(expr.ty));
                let value = self.part(expr)?;
                Value::compare(Relation::NotEqual, value, zero)
            }
        })
    }

    pub fn comparison(&self, written: basic::Relation, left: Value, right: Value) -> Value {
        let trims =
            self.rules.running.ignores_trailing_spaces && self.program.type_of(&left) == Type::Text;
        let trimmed = |value: Value| match value {
            _ if !trims => value,
            Value::Text(text) => Value::Text(text.trim_end_matches(' ').into()),
            value => Value::pure("trim_right", Type::Text, [value]),
        };
        match relation(written) {
            Some(relation) => Value::compare(relation, trimmed(left), trimmed(right)),
            None => Value::pure("always", Type::Flag, [left, right]),
        }
    }

    pub fn builtin(
        &self,
        builtin: Builtin,
        mut arguments: Vec<Value>,
        ty: Type,
        span: Span,
    ) -> Lowered<Value> {
        let (row, rules) = (builtin.row(), self.rules);
        let converted = |value| self.program.converted(value, ty);
        let rounded = |name, arguments: Vec<Value>| Value::pure(name, Type::Int, arguments);
        match (builtin, &arguments[..]) {
            (Builtin::Int | Builtin::Fix, _) => {
                return Ok(converted(rounded(row.helper, arguments)));
            }
            (Builtin::Round, [_]) if ty == self.job.real => {
                return Ok(converted(rounded("nearest", arguments)));
            }
            (Builtin::Abs | Builtin::Min | Builtin::Max, _) => {
                let arguments = Vec::from_iter(arguments.into_iter().map(converted));
                return Ok(Value::pure(row.helper, ty, arguments));
            }
            (Builtin::Pi, _) => return Ok(Value::Number(std::f64::consts::PI, ty)),
            (Builtin::Chr, [Value::Number(4.0, _)]) if rules.running.disk == Disk::AppleDos => {
                return self.lacks(span, "DOS commands");
            }
            (Builtin::Rnd, [only]) if self.is_ignored_by_rnd(only) => arguments.clear(),
            (Builtin::Pos, [only]) if only.is_harmless() => arguments.clear(),
            (Builtin::Tab, _) if rules.running.rounds_indexes && !rules.printing.rounds_tab => {
                let column = rounded("floor", arguments);
                arguments = vec![self.program.converted(column, self.job.real)];
            }
            _ => {}
        }
        let effect = match row.effects {
            effects if effects & (ACTS | READS) != 0 => Effect::Acts,
            effects if effects & FAILS != 0 => Effect::Fails,
            _ => Effect::None,
        };
        let gives = match row.gives {
            Gives::Whole | Gives::Integer => Type::Int,
            Gives::Layout | Gives::Nothing => Type::Nothing,
            Gives::Number | Gives::Same | Gives::Single | Gives::Double | Gives::Text => ty,
        };
        let value = self.helper(row.helper, arguments, gives, effect, span)?;
        Ok(if gives == Type::Int {
            converted(value)
        } else {
            value
        })
    }

    /// A call of the runtime's function for this name and these kinds of argument.
    pub fn helper(
        &self,
        name: &str,
        arguments: Vec<Value>,
        gives: Type,
        effect: Effect,
        span: Span,
    ) -> Lowered<Value> {
        let types = Vec::from_iter(arguments.iter().map(|value| self.program.type_of(value)));
        let is_wide = |ty: &Type| ty.is_float() && *ty != self.job.real;
        let find = |name: &str| self.job.runtime.form(name, &types);
        let has_wide = is_wide(&gives) || types.iter().any(is_wide);
        let wide = has_wide.then(|| find(&format!("{name}_double"))).flatten();
        let Some((function, parameters)) = wide.or_else(|| find(name)) else {
            let text = self.basic.text(span).trim_start_matches(['(', ' ']);
            let mut words = text.split(|c: char| !c.is_ascii_alphabetic() && c != '$');
            let word = match name {
                "fit" => "STRING * n".into(),
                _ => words.next().unwrap_or_default().to_uppercase(),
            };
            let has_other_form = self.job.runtime.has(name) || name.starts_with("mat_");
            let kind = if has_other_form { " of this kind" } else { "" };
            return self.lacks(span, &format!("{word}{kind}"));
        };
        let is_narrowed = |(to, from): (&Type, &Type)| to.is_float() && is_wide(from);
        let shows_digits = gives == Type::Text && parameters.iter().zip(&types).any(is_narrowed);
        if wide.is_none() && (is_wide(&gives) || shows_digits) {
            return self.lacks(span, "double-precision form of this");
        }
        let float = wide.map_or(self.job.real, |_| Type::Double);
        let arguments = parameters
            .iter()
            .zip(arguments)
            .map(|(ty, value)| match ty {
                Type::Int => whole(value),
                Type::Double => self.program.converted(value, float),
                _ => value,
            });
        Ok(Value::helper(function, gives, effect, arguments.collect()))
    }

    fn is_ignored_by_rnd(&self, argument: &Value) -> bool {
        let rules = self.rules.running;
        let (zero, negative) = (rules.rnd_zero_repeats, rules.rnd_negative_reseeds);
        match argument.constant() {
            Some(value) if rules.rnd_rolls_dice => (0.0..1.0).contains(&value),
            Some(value) => !(value == 0.0 && zero || value < 0.0 && negative),
            None => !zero && !negative && !rules.rnd_rolls_dice && argument.is_harmless(),
        }
    }
}
