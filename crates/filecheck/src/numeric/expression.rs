use irpad_source::Span;
use smallvec::SmallVec;

use super::{Digits, Format, Number};
use crate::checks::VariableId;
use crate::values::Values;

#[derive(Debug)]
pub struct Expression {
    /// In postfix order, so that a long sum needs no recursion.
    pub terms: Terms,
    pub format: Format,
}

pub type Terms = SmallVec<[Term; 3]>;

#[derive(Debug)]
pub enum Term {
    Literal(Number),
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
    TooWide,
}

impl Expression {
    pub fn variables(&self) -> impl Iterator<Item = (VariableId, Span)> {
        self.terms.iter().filter_map(|term| match *term {
            Term::Variable(variable, span) => Some((variable, span)),
            _ => None,
        })
    }

    /// The value, or every reason why there is none.
    pub fn evaluate(&self, values: &Values) -> Result<Number, Vec<Fault>> {
        let (mut stack, mut faults) = (SmallVec::<[Option<Number>; 4]>::new(), Vec::new());
        for term in &self.terms {
            let (value, fault) = match *term {
                Term::Literal(ref number) => (Some(number.clone()), None),
                Term::Variable(variable, span) => (
                    values.get(variable).and_then(|value| value.number.clone()),
                    Some(Fault::Undefined(span)),
                ),
                Term::Line(span) => {
                    (values.line.map(|line| Number::Small(line.into())), Some(Fault::Undefined(span)))
                }
                Term::Apply(operator) => match (stack.pop().flatten(), stack.pop().flatten()) {
                    (Some(right), Some(left)) => (left.apply(operator, right), Some(Fault::Overflow)),
                    _ => (None, None),
                },
            };
            faults.extend(fault.filter(|_| value.is_none()));
            stack.push(value);
        }
        match stack.pop().flatten() {
            Some(Number::TooWide) => Err(vec![Fault::TooWide]),
            value => value.ok_or(faults),
        }
    }

    /// The text that the input must hold.
    pub fn text(&self, values: &Values) -> Result<Digits, Vec<Fault>> {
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
}
