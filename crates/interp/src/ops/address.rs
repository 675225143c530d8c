//! `getelementptr`.

use irpad_ir::Flags;
use irpad_ir::arith::narrow;

use crate::choice::Choices;
use crate::memory::Memory;
use crate::{Datum, Object, Pointer, Scalar};

pub struct Address {
    /// One for each index.
    pub indices: Box<[Index]>,
    pub flags: Flags,
    pub index_bits: u32,
    pub lanes: Option<usize>,
}

#[derive(Clone, Copy)]
pub enum Index {
    /// The index counts elements of this size.
    Element(u64),
    /// The index names the field at this offset.
    Field(u64),
}

impl Address {
    #[inline]
    pub fn apply(&self, args: &[&Datum], memory: &Memory, choices: &mut Choices) -> Datum {
        let mut lane =
            |at| self.lane(args[0].lane(at), args[1..].iter().map(|arg| arg.lane(at)), memory, choices);
        match self.lanes {
            Some(lanes) => Datum::list((0..lanes).map(lane)),
            None => lane(0),
        }
    }

    fn lane<'a>(
        &self,
        base: &Datum,
        indices: impl Iterator<Item = &'a Datum>,
        memory: &Memory,
        choices: &mut Choices,
    ) -> Datum {
        let (mut pointer, mut open) = match *base {
            Datum::Pointer(pointer) => (pointer, false),
            Datum::Undef => (Pointer::NULL, choices.leave_open()),
            _ => return Datum::Poison,
        };
        for (&term, index) in self.indices.iter().zip(indices) {
            let index = match index {
                Datum::Int(int) if self.flags.is_empty() => int.resize(64, true).to_i64(),
                Datum::Int(int) => int.to_i64(),
                Datum::Undef => {
                    let chosen = choices.any(Scalar::Int(1)).count();
                    open |= chosen.is_none();
                    Some(-(chosen.unwrap_or(0) as i64))
                }
                _ => None,
            };
            let Some(offset) = index.and_then(|index| self.step(pointer, term, index, memory)) else {
                return Datum::Poison;
            };
            pointer.offset = offset;
        }
        match open {
            false => Datum::Pointer(pointer),
            true if self.flags.is_empty() => Datum::Undef,
            true => Datum::Poison,
        }
    }

    /// The offset after one more index. Absent if a flag's promise is broken.
    #[inline(always)]
    pub fn step(&self, from: Pointer, term: Index, index: i64, memory: &Memory) -> Option<i64> {
        let bits = self.index_bits;
        let (index, size) = match term {
            Index::Element(size) => (index, size),
            Index::Field(offset) => (1, offset),
        };
        let exact = i128::from(index) * i128::from(size);
        let offset = narrow::signed(bits, exact as u64);
        if exact == 0 {
            return Some(from.offset);
        }
        let mut to = from.plus(offset as u64);
        to.offset = if to.object == Object::None {
            // The bits of an address above the index's width stay as they are.
            from.offset ^ narrow::truncate(bits, (from.offset ^ to.offset) as u64) as i64
        } else {
            narrow::signed(bits, to.offset as u64)
        };
        let wraps = |offset: i128| (i128::from(narrow::truncate(bits, from.address())) + offset) >> bits != 0;
        let unsigned =
            || i128::from(narrow::truncate(bits, index as u64)).saturating_mul(size.into()).min(1 << 64);
        // An object that is gone keeps no size, and no access through the result can succeed.
        let outside = || match memory.object(from) {
            Some(object) => (from.offset as u64).max(to.offset as u64) > object.extent(),
            None => from.is_null(),
        };
        let broken = self.flags.contains(Flags::NUSW) && (exact != offset.into() || wraps(exact))
            || self.flags.contains(Flags::NUW) && wraps(unsigned())
            || self.flags.contains(Flags::INBOUNDS) && outside();
        (!broken).then_some(to.offset)
    }
}
