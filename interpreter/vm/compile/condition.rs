//! Compiles a condition to jumps, so that its truth is never made into a number.
//!
//! AND and OR evaluate both sides, and a subscript on either may be out of range. So the operands
//! of all the comparisons are evaluated first, and only the tests stop early, from last to first:
//!
//! ```text
//! IF X<1 OR A(X)=0 THEN 90      t = A(X)
//!                               if t = 0 goto 90
//!                               if X < 1 goto 90
//! ```

use language::resolve::program::{Expr, ExprKind, Operator, Relation};
use language::source::Span;

use super::code::{Address, Op, Operand};
use super::compiler::Compiler;

/// The two sides of each comparison that has been evaluated but not yet tested.
type Evaluated = Vec<(Operand, Operand)>;

impl Compiler<'_> {
    /// Jumps to `target` if the truth of `condition` is `when`.
    pub fn branch(&mut self, condition: &Expr, when: bool, target: Address) {
        let (mark, span) = (self.registers.mark(), condition.span);
        match &condition.kind {
            ExprKind::Not(inner) if inner.is_truth() => self.branch(inner, !when, target),
            ExprKind::Binary(operator, left, right) if may_skip_right(*operator, left, right) => {
                let deciding = matches!(operator, Operator::Or | Operator::OrElse);
                let past = self.new_label();
                self.branch(left, deciding, if when == deciding { target } else { past });
                self.branch(right, when, target);
                self.place(past);
            }
            _ if is_comparisons(condition) => {
                let mut evaluated = Evaluated::new();
                self.evaluate_sides(condition, &mut evaluated);
                self.test(condition, when, target, &mut evaluated);
            }
            _ => {
                let sides = self.compared(condition, &Expr::number(0.0, condition.ty, span), span);
                self.jump_if(Relation::NotEqual, when, sides, target, span);
            }
        }
        self.registers.release(mark);
    }

    pub fn compared(&mut self, left: &Expr, right: &Expr, span: Span) -> (Operand, Operand) {
        let (a, b) = (self.value(left), self.value(right));
        if self.options.comparisons {
            self.emit(Op::Compared(a, b), span);
        }
        (a, b)
    }

    fn evaluate_sides(&mut self, condition: &Expr, evaluated: &mut Evaluated) {
        match &condition.kind {
            ExprKind::Compare(_, left, right) => {
                evaluated.push(self.compared(left, right, condition.span));
            }
            ExprKind::Not(inner) => self.evaluate_sides(inner, evaluated),
            ExprKind::Binary(_, left, right) => {
                self.evaluate_sides(left, evaluated);
                self.evaluate_sides(right, evaluated);
            }
            _ => {}
        }
    }

    fn test(&mut self, condition: &Expr, when: bool, target: Address, evaluated: &mut Evaluated) {
        match &condition.kind {
            ExprKind::Not(inner) => self.test(inner, !when, target, evaluated),
            ExprKind::Binary(operator, left, right) => {
                let (deciding, past) = (*operator == Operator::Or, self.new_label());
                let decided = if when == deciding { target } else { past };
                self.test(right, deciding, decided, evaluated);
                self.test(left, when, target, evaluated);
                self.place(past);
            }
            &ExprKind::Compare(relation, ..) => {
                let sides = evaluated.pop().expect("each comparison was evaluated");
                self.jump_if(relation, when, sides, target, condition.span);
            }
            _ => {}
        }
    }

    #[rustfmt::skip]
    fn jump_if(&mut self, relation: Relation, when: bool, sides: (Operand, Operand), target: Address, span: Span) {
        let Some(relation) = (if when { Some(relation) } else { relation.opposite() }) else {
            return;
        };
        let jump = match sides {
            (Operand::Text(a), b) => Op::JumpIfTexts { relation, a, b: b.slot(), target },
            (a, b) => Op::JumpIf { relation, a: a.reg(), b: b.reg(), target },
        };
        self.emit(jump, span);
    }
}

/// One comparison, or several that AND, OR and NOT join. Among several, a call could change a
/// variable that has yet to be tested.
fn is_comparisons(condition: &Expr) -> bool {
    fn is_joined(part: &Expr) -> bool {
        match &part.kind {
            ExprKind::Compare(..) => !part.has_call(),
            ExprKind::Not(inner) => is_joined(inner),
            ExprKind::Binary(Operator::And | Operator::Or, left, right) => {
                is_joined(right) && is_joined(left)
            }
            _ => false,
        }
    }
    matches!(condition.kind, ExprKind::Compare(..)) || is_joined(condition)
}

/// ANDALSO and ORELSE say so. After AND or OR, skipping a side that can do nothing does not show.
fn may_skip_right(operator: Operator, left: &Expr, right: &Expr) -> bool {
    let could_fail = |part: &Expr| match &part.kind {
        ExprKind::Number(_) | ExprKind::Text(_) | ExprKind::Variable(_) => false,
        ExprKind::Convert(inner) => inner.ty > part.ty,
        _ => !part.is_truth(),
    };
    match operator {
        Operator::AndAlso | Operator::OrElse => true,
        Operator::And | Operator::Or => {
            right.is_truth() && !right.contains(could_fail) && left.is_truth()
        }
        _ => false,
    }
}
