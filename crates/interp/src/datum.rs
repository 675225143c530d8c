//! Values at run time.

use std::rc::Rc;

use irpad_ir::arith::Float;
use irpad_ir::{GlobalId, Int};

/// What an IR value holds. Poison and `undef` belong to single lanes: a vector is always a list.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Datum {
    Poison,
    Undef,
    Int(Int),
    Float(Float),
    Pointer(Pointer),
    /// The lanes of a vector, or the members of an array or a struct. `void` is the empty list.
    List(Rc<[Datum]>),
}

/// An address, and the one object that may be reached through it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pointer {
    pub object: Object,
    /// In bytes from the object's start, or from address zero if there is no object.
    pub offset: i64,
    /// The object's place in the table of objects.
    pub(crate) slot: u32,
    /// The object's address. No address is used twice, so this tells it from a later object in the same slot.
    pub(crate) base: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Object {
    /// Null, or made from an integer: it may reach whichever object is at its address.
    None,
    /// One of [`crate::Inputs::buffers`].
    Buffer(u32),
    Global(GlobalId),
    Stack,
    Heap,
}

impl Pointer {
    pub const NULL: Self = Self::new(Object::None, 0);

    /// For [`crate::Inputs`]: an address, or a place in a buffer.
    pub const fn new(object: Object, offset: i64) -> Self {
        Self { object, offset, slot: u32::MAX, base: 0 }
    }

    #[inline]
    pub fn address(self) -> u64 {
        self.base.wrapping_add_signed(self.offset)
    }

    #[inline]
    pub(crate) fn is_null(self) -> bool {
        self.address() == 0
    }

    #[inline]
    pub(crate) fn plus(self, bytes: u64) -> Self {
        Self { offset: self.offset.wrapping_add_unsigned(bytes), ..self }
    }
}

impl Datum {
    pub(crate) fn void() -> Self {
        Self::list([])
    }

    pub(crate) fn int(bits: u32, value: u64) -> Self {
        Self::Int(Int::new(bits, value))
    }

    pub(crate) fn bool(value: bool) -> Self {
        Self::int(1, value.into())
    }

    pub fn list(members: impl IntoIterator<Item = Self>) -> Self {
        Self::List(members.into_iter().collect())
    }

    /// A list's members. Anything else is its own only lane.
    pub fn lanes(&self) -> &[Self] {
        if let Self::List(lanes) = self { lanes } else { std::slice::from_ref(self) }
    }

    /// A vector's lane. A scalar stands in every lane.
    #[inline]
    pub(crate) fn lane(&self, index: usize) -> &Self {
        if let Self::List(lanes) = self { &lanes[index] } else { self }
    }

    /// The unsigned value of an integer, or `u64::MAX` if it is greater.
    pub(crate) fn count(&self) -> Option<u64> {
        if let Self::Int(int) = self { Some(int.to_u64().unwrap_or(u64::MAX)) } else { None }
    }

    /// Every lane and member that is not itself a list, in order.
    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::List(members) => members.iter().flat_map(Self::leaves).collect(),
            leaf => vec![leaf],
        }
    }

    pub(crate) fn any_leaf(&self, test: fn(&Self) -> bool) -> bool {
        if let Self::List(members) = self {
            members.iter().any(|member| member.any_leaf(test))
        } else {
            test(self)
        }
    }

    pub(crate) fn map_leaves(&self, change: &mut impl FnMut(&Self) -> Self) -> Self {
        match self {
            Self::List(members) => Self::list(members.iter().map(|member| member.map_leaves(change))),
            leaf => change(leaf),
        }
    }

    pub(crate) fn is_poison(&self) -> bool {
        matches!(self, Self::Poison)
    }

    pub(crate) fn is_undef(&self) -> bool {
        matches!(self, Self::Undef)
    }

    /// What to call a lane that has no definite value.
    pub(crate) fn flaw(&self) -> &'static str {
        match self {
            _ if self.any_leaf(Self::is_poison) => "poison",
            _ if self.any_leaf(Self::is_undef) => "undef",
            _ => "of the wrong type",
        }
    }
}
