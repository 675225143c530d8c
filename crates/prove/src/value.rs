//! IR values as terms.

use std::rc::Rc;

use irpad_interp::Scalar;
use irpad_interp::decoded::{Form, Shape};

use crate::term::{Term, Terms};
use crate::world::OBJECT_BITS;

#[derive(Clone, Copy, PartialEq)]
pub struct Lane<'t> {
    pub scalar: Scalar,
    /// Of a pointer, its offset in its object.
    pub bits: Term<'t>,
    /// The number of a pointer's object. It is 0 for null, and for all that is no pointer.
    pub object: Term<'t>,
    pub poison: Term<'t>,
}

#[derive(Clone, PartialEq)]
pub enum Value<'t> {
    Lane(Lane<'t>),
    /// The lanes of a vector, or the members of an aggregate. `void` is the empty list.
    List(Rc<[Value<'t>]>),
}

impl<'t> Lane<'t> {
    pub fn new(scalar: Scalar, bits: Term<'t>) -> Self {
        Self { scalar, bits, object: bits.terms.int(OBJECT_BITS, 0), poison: bits.terms.bool(false) }
    }

    pub fn int(bits: Term<'t>) -> Self {
        Self::new(Scalar::Int(bits.width()), bits)
    }

    pub fn poison(terms: &'t Terms, scalar: Scalar) -> Self {
        Self::new(scalar, terms.int(scalar.bits(), 0)).or_poison(terms.bool(true))
    }

    pub fn or_poison(self, condition: Term<'t>) -> Self {
        Self { poison: self.poison | condition, ..self }
    }

    pub fn plus(self, bytes: Term<'t>) -> Self {
        Self { bits: self.bits + bytes, ..self }
    }

    pub fn is_set(self) -> Term<'t> {
        self.bits.bit(0)
    }

    /// `self` where the condition holds, and otherwise `other`.
    pub fn or_else(self, condition: Term<'t>, other: Self) -> Self {
        // The bits under poison do not count.
        let (a, b) = match () {
            () if other.poison.is_true() => (self, self),
            () if self.poison.is_true() => (other, other),
            () => (self, other),
        };
        Self {
            scalar: self.scalar,
            bits: condition.ite(a.bits, b.bits),
            object: condition.ite(a.object, b.object),
            poison: condition.ite(self.poison, other.poison),
        }
    }

    pub fn terms(self) -> [Term<'t>; 3] {
        [self.bits, self.object, self.poison]
    }

    pub fn usual(self) -> Self {
        Self { bits: self.bits.usual(), object: self.object.usual(), poison: self.poison.usual(), ..self }
    }

    /// Whether it is poison, or this reading of it differs from the usual one.
    pub fn is_ill_defined(self) -> Term<'t> {
        let usual = self.usual();
        self.poison | !self.bits.equals(usual.bits) | !self.object.equals(usual.object)
    }
}

impl<'t> From<Lane<'t>> for Value<'t> {
    fn from(lane: Lane<'t>) -> Self {
        Self::Lane(lane)
    }
}

impl<'t> Value<'t> {
    pub fn void() -> Self {
        Self::List(Rc::new([]))
    }

    pub fn list(members: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::List(members.into_iter().map(Into::into).collect())
    }

    /// A value of this shape, made lane by lane in order.
    pub fn build(shape: &Shape, lane: &mut impl FnMut(Scalar) -> Lane<'t>) -> Self {
        match shape.form {
            Form::Scalar(scalar) => lane(scalar).into(),
            Form::Vector(scalar, lanes) => Self::list((0..lanes).map(|_| lane(scalar))),
            _ => Self::list(shape.members().map(|(_, member)| Self::build(member, lane))),
        }
    }

    pub fn members(&self) -> &[Self] {
        if let Self::List(members) = self { members } else { std::slice::from_ref(self) }
    }

    /// A vector's lane. A scalar stands in every lane.
    pub fn lane(&self, index: usize) -> Lane<'t> {
        match self {
            Self::Lane(lane) => *lane,
            Self::List(lanes) => lanes[index].lane(0),
        }
    }

    /// All its lanes, at any depth.
    pub fn lanes(&self) -> Vec<Lane<'t>> {
        match self {
            Self::Lane(lane) => vec![*lane],
            Self::List(members) => members.iter().flat_map(Self::lanes).collect(),
        }
    }

    pub fn map(&self, change: &mut impl FnMut(Lane<'t>) -> Lane<'t>) -> Self {
        match self {
            Self::Lane(lane) => change(*lane).into(),
            Self::List(members) => Self::list(members.iter().map(|member| member.map(change))),
        }
    }

    pub fn with_lanes(&self, lanes: Vec<Lane<'t>>) -> Self {
        let mut lanes = lanes.into_iter();
        self.map(&mut |old| lanes.next().unwrap_or(old))
    }

    pub fn or_else(&self, condition: Term<'t>, other: &Self) -> Self {
        let mut others = other.lanes().into_iter();
        self.map(&mut |lane| lane.or_else(condition, others.next().unwrap_or(lane)))
    }

    /// Replaces the readings of all its lanes together, so that lanes which share one still do.
    pub fn map_readings(&self, replace: impl FnMut(crate::term::Variable<'t>) -> Term<'t>) -> Self {
        let roots: Vec<_> = self.lanes().into_iter().flat_map(Lane::terms).collect();
        let Some(first) = roots.iter().find(|root| root.has_readings()) else { return self.clone() };
        let replaced = first.terms.map_readings(&roots, replace);
        let mut lanes = replaced.chunks_exact(3);
        self.map(&mut |lane| {
            lanes.next().map_or(lane, |new| Lane { bits: new[0], object: new[1], poison: new[2], ..lane })
        })
    }

    /// The same value at another use, where each `undef` in it may read otherwise.
    pub fn reread(&self, terms: &'t Terms) -> Self {
        self.map_readings(|reading| terms.variable(reading))
    }
}
