use irpad_source::Span;
use num_bigint::{BigInt, Sign};

use super::Format;
use crate::checks::VariableId;
use crate::values::Values;

#[derive(Debug)]
pub struct Expression {
    /// In postfix order, so that a long sum needs no recursion.
    pub terms: Vec<Term>,
    pub format: Format,
}

#[derive(Debug)]
pub enum Term {
    Literal(BigInt),
    Variable(VariableId, Span),
    Line(Span),
    Apply(Operator),
}

#[derive(Clone, Copy, Debug)]
pub enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    Min,
    Max,
}

/// Why a variable or an expression has no value.
#[derive(Clone, Copy, Debug)]
pub enum Fault {
    /// The variable that is named here.
    Undefined(Span),
    /// FileCheck's word for a division by zero, or a negative number in an unsigned format.
    Overflow,
}

impl Expression {
    pub fn variables(&self) -> impl Iterator<Item = (VariableId, Span)> {
        self.terms.iter().filter_map(|term| match *term {
            Term::Variable(variable, span) => Some((variable, span)),
            _ => None,
        })
    }

    /// The value, or every reason why there is none.
    pub fn evaluate(&self, values: &Values) -> Result<BigInt, Vec<Fault>> {
        let (mut stack, mut faults) = (Vec::<Option<BigInt>>::new(), Vec::new());
        for term in &self.terms {
            let (value, fault) = match *term {
                Term::Literal(ref number) => (Some(number.clone()), None),
                Term::Variable(variable, span) => (
                    values.get(variable).and_then(|value| value.number.clone()),
                    Some(Fault::Undefined(span)),
                ),
                Term::Line(span) => (values.line.map(BigInt::from), Some(Fault::Undefined(span))),
                Term::Apply(operator) => match (stack.pop().flatten(), stack.pop().flatten()) {
                    (Some(right), Some(left)) => (operator.apply(left, right), Some(Fault::Overflow)),
                    _ => (None, None),
                },
            };
            faults.extend(fault.filter(|_| value.is_none()));
            stack.push(value);
        }
        stack.pop().flatten().ok_or(faults)
    }

    /// The text that the input must hold.
    pub fn text(&self, values: &Values) -> Result<String, Vec<Fault>> {
        self.format.write(&self.evaluate(values)?).ok_or_else(|| vec![Fault::Overflow])
    }
}

impl Operator {
    pub fn named(function: &[u8]) -> Option<Self> {
        Some(match function {
            b"add" => Self::Add,
            b"sub" => Self::Sub,
            b"mul" => Self::Mul,
            b"div" => Self::Div,
            b"min" => Self::Min,
            b"max" => Self::Max,
            _ => return None,
        })
    }

    fn apply(self, left: BigInt, right: BigInt) -> Option<BigInt> {
        Some(match self {
            Self::Add => left + right,
            Self::Sub => left - right,
            Self::Mul => left * right,
            Self::Div if right.sign() == Sign::NoSign => return None,
            Self::Div => left / right,
            Self::Min => left.min(right),
            Self::Max => left.max(right),
        })
    }
}
