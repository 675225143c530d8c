//! Values to bytes and back.

use irpad_ir::Int;
use num_bigint::{BigInt, Sign};

use super::{Allocation, Memory, state};
use crate::choice::Choices;
use crate::ops::bitcast;
use crate::shape::{Form, Shape};
use crate::stop::Result;
use crate::{Datum, Object, Pointer, Scalar};

impl Memory {
    #[inline]
    pub fn load(&mut self, pointer: Pointer, shape: &Shape, choices: &mut Choices) -> Result<Datum> {
        if let Form::Scalar(scalar) = shape.form {
            return self.load_scalar(pointer, scalar, choices);
        }
        let members: Result<_> = match shape.form {
            Form::Vector(scalar, lanes) if scalar.bits() % 8 != 0 => {
                let load_byte = |at| self.load_scalar(pointer.plus(at), Scalar::Int(8), choices);
                let mut bytes = (0..shape.size).map(load_byte).collect::<Result<Vec<_>>>()?;
                if !(lanes as u32 * scalar.bits()).is_multiple_of(8) && choices.leave_open() {
                    bytes.fill(Datum::Poison);
                }
                Ok(bitcast::regroup(&bytes, 8, scalar, lanes, self.big_endian, choices).into())
            }
            Form::Vector(scalar, lanes) => (0..lanes as u64)
                .map(|lane| self.load_scalar(pointer.plus(lane * scalar.size()), scalar, choices))
                .collect(),
            _ => shape
                .members()
                .map(|(offset, member)| self.load(pointer.plus(offset), member, choices))
                .collect(),
        };
        members.map(Datum::List)
    }

    #[inline]
    pub fn store(
        &mut self,
        pointer: Pointer,
        shape: &Shape,
        datum: &Datum,
        choices: &mut Choices,
    ) -> Result<()> {
        let (scalar, bytes);
        let lanes = match shape.form {
            Form::Scalar(scalar) => return self.store_scalar(pointer, scalar, datum, choices),
            Form::Vector(lane, lanes)
                if !(lanes as u32 * lane.bits()).is_multiple_of(8) && choices.leave_open() =>
            {
                return self.fill(pointer, shape.size, 0, state::POISON);
            }
            Form::Vector(lane, _) if lane.bits() % 8 != 0 => {
                scalar = Scalar::Int(8);
                bytes =
                    bitcast::pack(datum.lanes(), lane.bits(), shape.size as usize, self.big_endian, choices);
                &bytes
            }
            Form::Vector(lane, _) => {
                scalar = lane;
                datum.lanes()
            }
            _ => {
                // The reference makes padding `undef`, and some readers of it poison. Neither is held against After.
                let is_padded = shape.members().map(|(_, member)| member.size).sum::<u64>() != shape.size;
                let padding = if is_padded && choices.leave_open() { state::POISON } else { state::UNDEF };
                self.fill(pointer, shape.size, 0, padding)?;
                let mut members = shape.members().zip(datum.lanes());
                return members.try_for_each(|((at, shape), datum)| {
                    self.store(pointer.plus(at), shape, datum, choices)
                });
            }
        };
        let mut lanes = (0..).zip(lanes);
        lanes.try_for_each(|(at, lane)| {
            self.store_scalar(pointer.plus(at * scalar.size()), scalar, lane, choices)
        })
    }

    /// The bytes and states of an access of at most 8 little-endian bytes, unless anything stands in its way.
    #[inline(always)]
    fn plain(&mut self, pointer: Pointer, size: u64, write: bool) -> Option<(&mut [u8], &mut [u8])> {
        let usual = size <= 8 && !self.big_endian;
        let (allocation, range) = self.permit(pointer, size, write).filter(|_| usual)?;
        Some((&mut allocation.bytes[range.clone()], &mut allocation.states[range]))
    }

    /// Bits that are all defined, and no pointer's.
    #[inline(always)]
    pub fn load_plain(&mut self, pointer: Pointer, size: u64) -> Option<u64> {
        let (bytes, states) = self.plain(pointer, size, false)?;
        (little_endian(states) == 0).then(|| little_endian(bytes))
    }

    #[inline(always)]
    pub fn load_pointer(&mut self, pointer: Pointer, bits: u32) -> Option<Pointer> {
        let (bytes, states) = self.plain(pointer, Scalar::Pointer(bits).size(), false)?;
        let address = states.iter().all(|&state| state < state::UNDEF).then(|| little_endian(bytes))?;
        Some(self.objects[pointer.slot as usize].pointer_at(pointer.offset as usize, bits, address))
    }

    #[inline(always)]
    pub fn store_plain(&mut self, pointer: Pointer, size: u64, bits: u64) -> Option<()> {
        let (bytes, states) = self.plain(pointer, size, true)?;
        put(bytes, states, bits, state::DEFINED);
        Some(())
    }

    #[inline]
    pub fn load_scalar(&mut self, pointer: Pointer, scalar: Scalar, choices: &mut Choices) -> Result<Datum> {
        let (slot, range) = self.locate(pointer, scalar.size(), false)?;
        let allocation = &self.objects[slot];
        let (bytes, states) = (&allocation.bytes[range.clone()], &allocation.states[range.clone()]);
        if !scalar.fills_bytes() && choices.leave_open() {
            // The result is defined only if a store of the same type wrote it.
            return Ok(Datum::Poison);
        }
        let summary = states.iter().fold(0, |all, state| all | state);
        if summary >= state::UNDEF {
            return Ok(self.decode_flawed(bytes, states, scalar, choices));
        }
        Ok(match (scalar, self.decode(bytes, scalar)) {
            (Scalar::Pointer(bits), Datum::Pointer(raw)) => {
                Datum::Pointer(allocation.pointer_at(range.start, bits, raw.address()))
            }
            // The bits of an address.
            _ if summary != state::DEFINED && choices.leave_open() => Datum::Undef,
            (_, datum) => datum,
        })
    }

    /// The pointer at this offset of an object, if all its bytes are there and defined.
    pub fn pointer_in(&self, object: &Allocation, at: usize) -> Option<Pointer> {
        let scalar = Scalar::Pointer(self.pointer_bits);
        let range = at..at + scalar.size() as usize;
        let defined = object.states.get(range.clone())?.iter().all(|&state| state < state::UNDEF);
        match self.decode(&object.bytes[range], scalar) {
            Datum::Pointer(raw) if defined => Some(object.pointer_at(at, self.pointer_bits, raw.address())),
            _ => None,
        }
    }

    #[inline]
    fn decode(&self, bytes: &[u8], scalar: Scalar) -> Datum {
        if bytes.len() > 16 {
            let from_bytes = if self.big_endian { BigInt::from_bytes_be } else { BigInt::from_bytes_le };
            return Datum::Int(Int::from_big(scalar.bits(), &from_bytes(Sign::Plus, bytes)));
        }
        let join = |bits: u128, byte: &u8| bits << 8 | u128::from(*byte);
        scalar.with_bits(match bytes.len() {
            _ if self.big_endian => bytes.iter().fold(0, join),
            ..=8 => little_endian(bytes).into(),
            _ => bytes.iter().rfold(0, join),
        })
    }

    /// A value is `undef` as a whole or not at all, so a few unwritten bytes, such as padding, are chosen.
    #[cold]
    fn decode_flawed(&self, bytes: &[u8], states: &[u8], scalar: Scalar, choices: &mut Choices) -> Datum {
        if states.iter().any(|state| state & state::POISON != 0) {
            return Datum::Poison;
        } else if states.iter().all(|&state| state == state::UNDEF) {
            return Datum::Undef;
        }
        let choose = |(&byte, &state)| {
            if state == state::UNDEF { choices.bits().map(|bits| bits as u8) } else { Some(byte) }
        };
        let chosen: Option<Vec<u8>> = bytes.iter().zip(states).map(choose).collect();
        chosen.map_or(Datum::Undef, |bytes| self.decode(&bytes, scalar))
    }

    #[inline]
    pub fn store_scalar(
        &mut self,
        pointer: Pointer,
        scalar: Scalar,
        datum: &Datum,
        choices: &mut Choices,
    ) -> Result<()> {
        let (slot, range) = self.locate(pointer, scalar.size(), true)?;
        let allocation = &mut self.objects[slot];
        let (bytes, states) = (&mut allocation.bytes[range.clone()], &mut allocation.states[range.clone()]);
        let (bits, state) = match datum {
            Datum::Int(int) => (int.narrow().unwrap_or(0).into(), state::DEFINED),
            Datum::Float(float) if float.is_nan() && choices.leave_open() => (0, state::UNDEF),
            Datum::Float(float) => (float.bits, state::DEFINED),
            Datum::Pointer(stored) => (stored.address().into(), state::DEFINED),
            Datum::Undef => (0, state::UNDEF),
            Datum::Poison | Datum::List(_) => (0, state::POISON),
        };
        if bytes.len() <= 8 {
            put(bytes, states, bits as u64, state);
        } else {
            let whole = if let Datum::Int(int) = datum { int.unsigned() } else { bits.into() };
            let (_, mut low_first) = whole.to_bytes_le();
            low_first.resize(bytes.len(), 0);
            bytes.copy_from_slice(&low_first);
            states.fill(state);
        }
        // The bits that fill up its most significant byte are open.
        if !scalar.fills_bytes() && choices.leave_open() {
            let known = if state == state::DEFINED { scalar.bits() % 8 } else { 0 };
            states[if self.big_endian { 0 } else { states.len() - 1 }] = state::partial(known);
        }
        if self.big_endian {
            bytes.reverse();
        }
        if let &Datum::Pointer(stored) = datum
            && stored.object != Object::None
        {
            states.fill(state::ADDRESS);
            states[0] = state::POINTER;
            allocation.pointers.insert(range.start, stored);
        }
        Ok(())
    }
}

#[inline(always)]
fn little_endian(bytes: &[u8]) -> u64 {
    match *bytes {
        [a] => a.into(),
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        [a, b, c, d, e, f, g, h] => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
        _ => bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)),
    }
}

/// For at most 8 bytes. With a size that is known at compile time, this is two moves.
#[inline(always)]
fn put(bytes: &mut [u8], states: &mut [u8], bits: u64, state: u8) {
    let size = bytes.len();
    let mut write = |size: usize| {
        bytes[..size].copy_from_slice(&bits.to_le_bytes()[..size]);
        states[..size].fill(state);
    };
    match size {
        1 => write(1),
        4 => write(4),
        8 => write(8),
        _ => write(size),
    }
}
