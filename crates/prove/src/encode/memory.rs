//! What memory holds: a list of all writes, each under its condition, through which a read looks backwards.

use irpad_interp::Scalar;
use irpad_interp::decoded::{Effect, Form, Instruction, Shape};

use super::calls::Sight;
use super::objects::Kind;
use super::{Beyond, Encoder, Path, cut};
use crate::term::{Choice, Sort, Term};
use crate::value::{Lane, Value};
use crate::world::{OBJECT_BITS, reading};
use crate::{Result, not_modelled};

/// What wrote a byte. 1 to 7 are for the last byte of a value that fills only so many of its bits.
pub mod width {
    pub const BITS: u32 = 4;
    pub const WHOLE: u64 = 0;
    /// A number, stored by the function that is checked.
    pub const NUMBER: u64 = 8;
    /// An initializer, which suits a load of any width.
    pub const ANY: u64 = 9;
}

#[derive(Clone, Copy, PartialEq)]
pub struct Byte<'t> {
    pub data: Term<'t>,
    /// The object of the pointer that it is part of, or 0.
    pub object: Term<'t>,
    pub poison: Term<'t>,
    pub undef: Term<'t>,
    pub width: Term<'t>,
}

#[derive(Clone)]
pub struct Write<'t> {
    condition: Term<'t>,
    what: Written<'t>,
}

#[derive(Clone)]
enum Written<'t> {
    Bytes(Lane<'t>, std::rc::Rc<[Byte<'t>]>),
    /// So many bytes from a pointer on.
    Fill(Lane<'t>, Term<'t>, Byte<'t>),
    /// The same, with those from a second pointer on.
    Copy(Lane<'t>, Term<'t>, Lane<'t>),
    /// Whatever the unknown call of this number can reach.
    Call(Term<'t>, Sight<'t>),
}

/// A point of the run at which to look at memory.
#[derive(Clone)]
pub struct Moment<'t> {
    pub path: Path<'t>,
    pub writes: usize,
    pub lifetimes: usize,
}

impl<'t> Byte<'t> {
    /// The width of a byte from the surroundings, with all its parts.
    pub const BITS: u32 = 8 + 2 + 3 + OBJECT_BITS;

    pub fn unpack(bits: Term<'t>, may_be_undef: bool) -> Self {
        Self {
            data: bits.extract(0, 8),
            poison: bits.bit(8),
            undef: bits.terms.bool(may_be_undef) & bits.bit(9),
            width: bits.extract(10, 3).resize(width::BITS, false),
            object: bits.extract(13, OBJECT_BITS - 1).resize(OBJECT_BITS, false),
        }
    }

    pub fn number(data: Term<'t>) -> Self {
        let (terms, no) = (data.terms, data.terms.bool(false));
        Self {
            data,
            object: terms.int(OBJECT_BITS, 0),
            poison: no,
            undef: no,
            width: terms.int(width::BITS, width::NUMBER),
        }
    }

    /// A byte that nothing has written.
    pub fn unwritten(terms: &'t crate::term::Terms) -> Self {
        Self {
            undef: terms.bool(true),
            width: terms.int(width::BITS, width::ANY),
            ..Self::number(terms.int(8, 0))
        }
    }

    pub fn or_else(self, condition: Term<'t>, other: Self) -> Self {
        Self {
            data: condition.ite(self.data, other.data),
            object: condition.ite(self.object, other.object),
            poison: condition.ite(self.poison, other.poison),
            undef: condition.ite(self.undef, other.undef),
            width: condition.ite(self.width, other.width),
        }
    }

    pub fn is_partial(self) -> Term<'t> {
        self.width.by_cases(|width| !width.is_zero() & width.below(width.number(8)))
    }

    fn has_width(self, width: u64) -> Term<'t> {
        self.width.equals(self.width.number(width))
    }
}

impl<'t> Encoder<'t> {
    pub fn now(&self) -> Moment<'t> {
        Moment { path: self.path.clone(), writes: self.writes.len(), lifetimes: self.lifetimes.len() }
    }

    pub fn read(&mut self, moment: &Moment<'t>, writes: usize, at: Lane<'t>) -> Result<Byte<'t>> {
        let (mut newer, mut oldest) = (Vec::new(), None);
        for index in (0..writes).rev() {
            self.spend(1)?;
            let Write { condition, what } = self.writes[index].clone();
            let covers = |start: Lane<'t>, size| {
                same_object(start.object, at.object) & (at.bits - start.bits).below(size)
            };
            let hit = moment.path.given(condition)
                & match &what {
                    Written::Bytes(start, bytes) => covers(*start, self.world.offset(bytes.len() as u64)),
                    &Written::Fill(start, size, _) | &Written::Copy(start, size, _) => covers(start, size),
                    Written::Call(_, sight) => sight.includes(at.object) & self.is_writable(at.object),
                };
            if hit.is_false() {
                continue;
            }
            let byte = match what {
                Written::Bytes(start, bytes) => self.byte_at(&bytes, at.bits - start.bits)?,
                Written::Fill(.., byte) => byte,
                Written::Copy(to, _, from) => self.read(moment, index, from.plus(at.bits - to.bits))?,
                Written::Call(number, sight) => {
                    let bits =
                        self.terms.unknown("written", &[number, at.object, at.bits], Sort::Bits(Byte::BITS));
                    let object = sight.object_from(bits.extract(Byte::BITS - OBJECT_BITS, OBJECT_BITS));
                    Byte { object, ..Byte::unpack(bits, self.world.scope.undef) }
                }
            };
            if hit.is_true() {
                oldest = Some(byte);
                break;
            }
            newer.push((hit, byte));
        }
        let oldest = oldest.unwrap_or_else(|| self.first_byte(at));
        Ok(newer.into_iter().rfold(oldest, |older, (hit, byte)| byte.or_else(hit, older)))
    }

    fn byte_at(&mut self, bytes: &[Byte<'t>], offset: Term<'t>) -> Result<Byte<'t>> {
        if let Some(at) = offset.as_u64() {
            return Ok(bytes[at as usize]);
        }
        self.spend(bytes.len())?;
        // The offset is known to be in range, so its low bits decide.
        let low = offset.extract(0, (usize::BITS - (bytes.len() - 1).leading_zeros()).max(1));
        Ok((1..)
            .zip(&bytes[1..])
            .fold(bytes[0], |rest, (at, byte)| byte.or_else(low.equals(low.number(at)), rest)))
    }

    /// Before any write.
    fn first_byte(&self, at: Lane<'t>) -> Byte<'t> {
        let byte = |object| match self.local(object) {
            Some(local) if local.kind == Kind::Zeroed => {
                Byte { undef: self.terms.bool(false), ..Byte::unwritten(self.terms) }
            }
            Some(_) => Byte::unwritten(self.terms),
            None => self.world.initial_byte(object, at.bits),
        };
        let part = |part: fn(Byte<'t>) -> Term<'t>| at.object.by_cases(|object| part(byte(object)));
        Byte {
            data: part(|byte| byte.data),
            object: part(|byte| byte.object),
            poison: part(|byte| byte.poison),
            undef: part(|byte| byte.undef),
            width: part(|byte| byte.width),
        }
    }

    /// A byte as an `i8`, with a reading of its own if it is `undef`.
    pub fn byte_lane(&self, byte: Byte<'t>) -> Lane<'t> {
        let bits = if byte.undef.is_false() {
            byte.data
        } else {
            byte.undef.ite(reading(byte.data, self.side), byte.data)
        };
        Lane { object: byte.object, ..Lane::int(bits).or_poison(byte.poison) }
    }

    /// In the order of significance.
    fn read_bytes(&mut self, enabled: Term<'t>, pointer: Lane<'t>, size: u64) -> Result<Vec<Byte<'t>>> {
        self.access(enabled, pointer, self.world.offset(size), false);
        let (now, is_dormant) = (self.now(), self.is_dormant(pointer.object));
        let byte = |at| {
            let byte = self.read(&now, now.writes, pointer.plus(self.world.offset(at)))?;
            Ok(Byte { poison: byte.poison | is_dormant, ..byte })
        };
        let bytes = (0..size).map(byte).collect::<Result<_>>()?;
        Ok(self.low_first(bytes))
    }

    /// The bytes of a value with this many bits, as lanes.
    fn read_parts(&mut self, enabled: Term<'t>, pointer: Lane<'t>, bits: u32) -> Result<Vec<Lane<'t>>> {
        let bytes = self.read_bytes(enabled, pointer, bits.div_ceil(8).into())?;
        let (last, mut parts): (_, Vec<_>) =
            (bytes[bytes.len() - 1], bytes.iter().map(|&byte| self.byte_lane(byte)).collect());
        if self.is_alone() {
            // Some read the reference as making this poison, so nothing is ruled out on its account.
            let is_address = self.terms.any(bytes.iter().map(|byte| !byte.object.is_zero()));
            self.give_up_if(
                enabled & is_address,
                Beyond::Construct("a number that is loaded from a pointer"),
            );
        }
        if !bits.is_multiple_of(8) {
            // The result is defined only if a store of the same type wrote it.
            let is_other_type = !last.has_width((bits % 8).into()) & !last.has_width(width::ANY);
            parts.iter_mut().for_each(|part| *part = part.or_poison(is_other_type));
        }
        Ok(parts)
    }

    /// `pointer` is definite and aligned.
    pub(super) fn load_lane(
        &mut self,
        enabled: Term<'t>,
        pointer: Lane<'t>,
        scalar: Scalar,
    ) -> Result<Lane<'t>> {
        let Scalar::Pointer(_) = scalar else {
            return Ok(cut(&self.read_parts(enabled, pointer, scalar.bits())?, 0, scalar));
        };
        let bytes = self.read_bytes(enabled, pointer, scalar.size())?;
        let address = cut(&bytes.iter().map(|&byte| self.byte_lane(byte)).collect::<Vec<_>>(), 0, scalar);
        let is_made_up =
            |byte: &Byte<'t>| byte.has_width(width::NUMBER) & !byte.data.is_zero() & !byte.poison;
        self.give_up_if(
            enabled & self.terms.any(bytes.iter().map(is_made_up)),
            Beyond::Construct("a pointer that is loaded from a number"),
        );
        let is_whole = self.terms.all(bytes.iter().map(|byte| byte.object.equals(bytes[0].object)));
        let object = is_whole.ite(bytes[0].object, self.world.object(0));
        self.note_objects(object);
        Ok(Lane { bits: address.bits - self.start_of(object), object, ..address })
    }

    fn write_bytes(&mut self, enabled: Term<'t>, pointer: Lane<'t>, bytes: Vec<Byte<'t>>) {
        self.access(enabled, pointer, self.world.offset(bytes.len() as u64), true);
        let what = Written::Bytes(pointer, self.low_first(bytes).into());
        self.writes.push(Write { condition: self.path.reached & enabled, what });
    }

    /// The bytes of lanes that lie end to end, with the least significant first in both.
    fn to_bytes(&self, lanes: &[Lane<'t>]) -> Vec<Byte<'t>> {
        let bits = lanes.len() as u32 * lanes[0].scalar.bits();
        let byte = |low: u32| {
            let part = cut(lanes, low, Scalar::Int((bits - low).min(8)));
            let byte = match part.scalar.bits() {
                8 => Byte::number(part.bits),
                used => {
                    let filling = self.choice(Choice::Other, self.terms.int(8 - used, 0));
                    Byte {
                        width: self.terms.int(width::BITS, used.into()),
                        ..Byte::number(filling.concat(part.bits))
                    }
                }
            };
            Byte { poison: part.poison, ..byte }
        };
        (0..bits).step_by(8).map(byte).collect()
    }

    pub(super) fn store_lane(&mut self, enabled: Term<'t>, pointer: Lane<'t>, lane: Lane<'t>) -> Result<()> {
        self.spend(lane.scalar.size() as usize)?;
        if self.is_alone() && !lane.scalar.fills_bytes() {
            self.give_up_if(
                enabled,
                Beyond::Construct("where the bits of a value lie that does not fill its bytes"),
            );
        }
        let bytes = if let Scalar::Pointer(_) = lane.scalar {
            self.note_stored(pointer.object, lane.object);
            let of_pointer =
                |byte| Byte { object: lane.object, width: self.terms.int(width::BITS, width::WHOLE), ..byte };
            self.to_bytes(&[Lane { bits: self.address(lane), ..lane }]).into_iter().map(of_pointer).collect()
        } else {
            self.to_bytes(&[lane])
        };
        self.write_bytes(enabled, pointer, bytes);
        Ok(())
    }

    pub(super) fn load(&mut self, pointer: Lane<'t>, shape: &Shape, align: u64) -> Result<Value<'t>> {
        let (always, world) = (self.terms.bool(true), self.world);
        let pointer = self.accessed(always, pointer, align);
        match shape.form {
            Form::Scalar(scalar) => self.load_lane(always, pointer, scalar).map(Value::Lane),
            Form::Vector(scalar, lanes) if !scalar.fills_bytes() => {
                let parts = self.read_parts(always, pointer, lanes as u32 * scalar.bits())?;
                Ok(Value::list(self.low_first(
                    (0..lanes as u32).map(|at| cut(&parts, at * scalar.bits(), scalar)).collect(),
                )))
            }
            Form::Vector(scalar, lanes) => {
                let lane =
                    |at| self.load_lane(always, pointer.plus(world.offset(at * scalar.size())), scalar);
                (0..lanes as u64).map(lane).collect::<Result<Vec<_>>>().map(Value::list)
            }
            _ => {
                self.access(always, pointer, world.offset(shape.size), false);
                let member = |(offset, member)| self.load(pointer.plus(world.offset(offset)), member, 1);
                shape.members().map(member).collect::<Result<Vec<_>>>().map(Value::list)
            }
        }
    }

    pub(super) fn store(
        &mut self,
        pointer: Lane<'t>,
        shape: &Shape,
        align: u64,
        value: &Value<'t>,
    ) -> Result<()> {
        let (always, world) = (self.terms.bool(true), self.world);
        let pointer = self.accessed(always, pointer, align);
        match shape.form {
            Form::Vector(scalar, _) if !scalar.fills_bytes() => {
                self.write_bytes(always, pointer, self.to_bytes(&self.low_first(value.lanes())));
                Ok(())
            }
            Form::Scalar(scalar) | Form::Vector(scalar, _) => {
                (0..).zip(value.lanes()).try_for_each(|(at, lane)| {
                    self.store_lane(always, pointer.plus(world.offset(at * scalar.size())), lane)
                })
            }
            _ => {
                self.fill(pointer, world.offset(shape.size), Byte::unwritten(self.terms));
                let mut members = shape.members().zip(value.members());
                members.try_for_each(|((offset, shape), member)| {
                    self.store(pointer.plus(world.offset(offset)), shape, 1, member)
                })
            }
        }
    }

    fn fill(&mut self, start: Lane<'t>, size: Term<'t>, byte: Byte<'t>) {
        self.access(self.terms.bool(true), start, size, true);
        self.writes.push(Write { condition: self.path.reached, what: Written::Fill(start, size, byte) });
    }

    pub(super) fn copy(&mut self, to: Lane<'t>, from: Lane<'t>, size: Term<'t>) {
        let always = self.terms.bool(true);
        self.access(always, from, size, false);
        self.access(always, to, size, true);
        self.note_copied(to.object, from.object);
        self.writes.push(Write { condition: self.path.reached, what: Written::Copy(to, size, from) });
        let poison = Byte { poison: always, ..Byte::unwritten(self.terms) };
        let condition = self.path.reached & self.is_dormant(from.object);
        self.writes.extend(
            (!condition.is_false()).then_some(Write { condition, what: Written::Fill(to, size, poison) }),
        );
    }

    pub(super) fn let_call_write(&mut self, number: Term<'t>, sight: Sight<'t>) {
        self.writes.push(Write { condition: self.path.reached, what: Written::Call(number, sight) });
    }

    /// A number of bytes, which no object has if it does not fit an offset.
    pub(super) fn byte_count(&mut self, count: Lane<'t>) -> Term<'t> {
        let count = self.definite(count).bits;
        let cut = count.resize(self.world.pointer_bits, false);
        cut.resize(count.width(), false).equals(count).ite(cut, cut.all_ones())
    }

    pub(super) fn transfer(&mut self, args: &[Value<'t>], may_overlap: bool, aligns: [u64; 2]) {
        let size = self.byte_count(args[2].lane(0));
        let [to, from] = [0, 1].map(|at| self.accessed(!size.is_zero(), args[at].lane(0), aligns[at]));
        if !may_overlap {
            let is_near = (to.bits - from.bits).below(size) | (from.bits - to.bits).below(size);
            self.undefined_if(same_object(to.object, from.object) & is_near & !to.bits.equals(from.bits));
        }
        self.copy(to, from, size);
    }

    pub(super) fn set(&mut self, args: &[Value<'t>], align: u64) {
        let (size, value) = (self.byte_count(args[2].lane(0)), args[1].lane(0));
        let start = self.accessed(!size.is_zero(), args[0].lane(0), align);
        let width = self
            .terms
            .int(width::BITS, if value.bits.as_u64() == Some(0) { width::ANY } else { width::NUMBER });
        self.fill(
            start,
            size,
            Byte { poison: value.poison, width, ..Byte::number(value.bits.extract(0, 8)) },
        );
    }

    pub(super) fn effect(
        &mut self,
        effect: &Effect,
        instruction: &Instruction,
        args: &[Value<'t>],
    ) -> Result<Value<'t>> {
        match *effect {
            Effect::Nothing => {}
            Effect::Alloca { size, align, dormant } => {
                return Ok(self.alloca(instruction.inst, args[0].lane(0), size, align, dormant).into());
            }
            Effect::CopyArgument { size, align } => {
                let original = self.definite(args[0].lane(0));
                let copy = self.alloca(instruction.inst, Lane::int(self.world.offset(1)), size, align, false);
                self.copy(copy, original, self.world.offset(size));
                self.note_argument_copy(instruction.result, copy.object);
                return Ok(copy.into());
            }
            Effect::Copy { may_overlap, aligns } => self.transfer(args, may_overlap, aligns),
            Effect::Fill { align } => self.set(args, align),
            Effect::Lifetime { .. } if args[0].lane(0).poison.is_true() => {}
            Effect::Lifetime { alive } => {
                let start = Lane { bits: self.world.offset(0), ..args[0].lane(0) };
                let Some(size) = self.local(start.object).map(|local| local.size) else {
                    return not_modelled("a lifetime marker on what is no alloca");
                };
                self.set_alive(self.terms.bool(true), start.object, alive);
                let what = Written::Fill(start, size, Byte::unwritten(self.terms));
                self.writes.extend(alive.then_some(Write { condition: self.path.reached, what }));
            }
            _ => {
                let (module, inst) = (self.program.module, instruction.inst);
                return not_modelled(
                    module.called_intrinsic(inst).map_or(module[inst].op.keyword(), |callee| callee.name()),
                );
            }
        }
        Ok(Value::void())
    }
}

pub fn same_object<'t>(a: Term<'t>, b: Term<'t>) -> Term<'t> {
    match (a.as_int(), b.as_int()) {
        (Some(_), _) => b.by_cases(|object| object.equals(a)),
        (_, Some(_)) => a.by_cases(|object| object.equals(b)),
        _ => a.equals(b),
    }
}
