//! Operations that treat each lane on its own, and how poison and `undef` pass through them.

use irpad_ir::arith::{Fault, Float, FloatClass};
use irpad_ir::{BinaryOp, CastOp, Flags, FloatPredicate, Int, IntPredicate};
use smallvec::SmallVec;

use super::float::{self, FloatOp};
use super::integer::IntOp;
use crate::choice::Choices;
use crate::stop::{Result, or_poison, undefined, unsupported};
use crate::{Datum, Object, Pointer, Scalar};

#[derive(Clone, Copy)]
pub enum LaneOp {
    Binary(BinaryOp),
    Cast(CastOp),
    ICmp(IntPredicate),
    FCmp(FloatPredicate),
    Int(IntOp),
    Float(FloatOp),
    PointerMask,
}

#[derive(Clone)]
pub struct Lanewise {
    pub op: LaneOp,
    pub flags: Flags,
    /// Whether a subnormal float may be taken for zero.
    pub flushes: bool,
    pub operands: SmallVec<[Scalar; 3]>,
    pub result: Scalar,
    /// Absent if the result is no vector.
    pub lanes: Option<usize>,
}

impl Lanewise {
    pub fn apply(&self, args: &[&Datum], choices: &mut Choices) -> Result<Datum> {
        let Some(lanes) = self.lanes else { return self.scalar(args, choices) };
        let mut result = Vec::with_capacity(lanes);
        for at in 0..lanes {
            result.push(self.lane(args, at, choices)?);
        }
        Ok(Datum::List(result.into()))
    }

    /// One lane of the result. Undefined behaviour names the lane.
    #[inline]
    pub fn lane(&self, args: &[&Datum], at: usize, choices: &mut Choices) -> Result<Datum> {
        let mut lanes = [&Datum::Poison; 3];
        for (lane, arg) in lanes.iter_mut().zip(args) {
            *lane = arg.lane(at);
        }
        self.scalar(&lanes[..self.operands.len()], choices).map_err(|stop| stop.in_lane(at))
    }

    pub fn compares_pointers(&self) -> bool {
        matches!((self.op, self.operands[0]), (LaneOp::ICmp(_), Scalar::Pointer(_)))
    }

    /// Whether a NaN that it gives may have several signs and payloads.
    pub fn is_arithmetic(&self) -> bool {
        !matches!(self.op, LaneOp::Float(FloatOp::Negate | FloatOp::Abs | FloatOp::CopySign))
    }

    pub fn is_division(&self) -> bool {
        use BinaryOp::*;
        matches!(self.op, LaneOp::Binary(UDiv | SDiv | URem | SRem))
    }

    #[inline]
    pub fn scalar(&self, args: &[&Datum], choices: &mut Choices) -> Result<Datum> {
        if args.iter().any(|arg| matches!(arg, Datum::Poison | Datum::Undef)) {
            return self.flawed(args, choices);
        }
        let result = self.defined(args, choices)?;
        choices.made |= matches!(result, Datum::Float(float) if float.is_nan()) && self.is_arithmetic();
        Ok(if self.flushes || self.flags.intersects(Flags::FAST) {
            self.relax(args, result, choices)
        } else {
            result
        })
    }

    fn flawed(&self, args: &[&Datum], choices: &mut Choices) -> Result<Datum> {
        if self.is_division() {
            let signed = matches!(self.op, LaneOp::Binary(BinaryOp::SDiv | BinaryOp::SRem));
            match args[1] {
                Datum::Int(divisor) if divisor.is_zero() => return or_poison(Err(Fault::DivisionByZero)),
                Datum::Int(divisor) if signed && divisor.is_all_ones() => {
                    return undefined(format!("signed division of {} by -1 may overflow", args[0].flaw()));
                }
                Datum::Int(_) => {}
                divisor => return undefined(format!("the divisor is {}", divisor.flaw())),
            }
        }
        if args.iter().any(|arg| arg.is_poison()) {
            return Ok(Datum::Poison);
        } else if choices.leave_open() {
            return Ok(if self.may_make_poison() { Datum::Poison } else { Datum::Undef });
        }
        let choose =
            |(arg, &scalar): (&&Datum, _)| if arg.is_undef() { choices.any(scalar) } else { (*arg).clone() };
        let chosen: SmallVec<[Datum; 3]> = args.iter().zip(&self.operands).map(choose).collect();
        self.scalar(&chosen.iter().collect::<SmallVec<[_; 3]>>(), choices)
    }

    fn may_make_poison(&self) -> bool {
        !self.flags.is_empty()
            || matches!(
                self.op,
                LaneOp::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr)
                    | LaneOp::Cast(CastOp::FpToSi | CastOp::FpToUi)
                    | LaneOp::Int(
                        IntOp::Abs
                            | IntOp::LeadingZeros
                            | IntOp::TrailingZeros
                            | IntOp::Saturating(BinaryOp::Shl, _)
                    )
            )
    }

    /// Applies fast-math flags and the denormal mode to an exact result.
    fn relax(&self, args: &[&Datum], result: Datum, choices: &mut Choices) -> Datum {
        let floats = || {
            args.iter()
                .copied()
                .chain([&result])
                .filter_map(|arg| if let &Datum::Float(float) = arg { Some(float) } else { None })
        };
        if floats().any(|float| float::breaks_promise(float, self.flags)) {
            return Datum::Poison;
        }
        if self.flushes
            && floats().any(|float| float.class() == FloatClass::Subnormal)
            && choices.leave_open()
        {
            return if self.may_make_poison() { Datum::Poison } else { Datum::Undef };
        }
        // A comparison is exact whatever its flags, and the sign of a zero does not change it.
        // A sum can only be contracted with a product, which is then open itself.
        let is_sum = matches!(self.op, LaneOp::Binary(BinaryOp::FAdd | BinaryOp::FSub));
        let rewrites = self.flags.intersects(Flags::REASSOC | Flags::ARCP | Flags::AFN)
            || self.flags.contains(Flags::CONTRACT) && !is_sum;
        let open = rewrites || self.flags.contains(Flags::NSZ) && floats().any(Float::is_zero);
        if !open || matches!(self.op, LaneOp::FCmp(_)) {
            result
        } else if !choices.leave_open() {
            match result {
                Datum::Float(zero)
                    if zero.is_zero() && self.flags.contains(Flags::NSZ) && choices.decide() =>
                {
                    Datum::Float(-zero)
                }
                _ => result,
            }
        } else if rewrites && self.flags.intersects(Flags::NNAN | Flags::NINF) {
            // Another order of evaluation may overflow.
            Datum::Poison
        } else {
            Datum::Undef
        }
    }

    #[inline]
    fn defined(&self, args: &[&Datum], choices: &mut Choices) -> Result<Datum> {
        use Datum as D;
        let flags = self.flags;
        or_poison(match (self.op, args) {
            (LaneOp::Binary(op), [D::Int(a), D::Int(b)]) => a.binary(op, flags, b).map(D::Int),
            (LaneOp::Binary(op), [D::Float(a), D::Float(b)]) => Ok(D::Float(a.binary(op, *b))),
            (LaneOp::ICmp(predicate), [D::Int(a), D::Int(b)]) => a.compare(predicate, flags, b).map(D::bool),
            (LaneOp::ICmp(predicate), [D::Pointer(a), D::Pointer(b)]) => {
                self.compare_pointers(predicate, *a, *b, choices)
            }
            (LaneOp::FCmp(predicate), [D::Float(a), D::Float(b)]) => Ok(D::bool(a.compare(predicate, *b))),
            (LaneOp::Cast(op), [from]) => self.cast(op, from, choices),
            (LaneOp::Int(op), _) => op.apply(args, self.result.bits()).map(D::Int),
            (LaneOp::Float(op), _) => return op.apply(args, self.result, choices),
            (LaneOp::PointerMask, [D::Pointer(pointer), D::Int(mask)]) => {
                let keep = mask.resize(64, true).to_u64().unwrap_or(u64::MAX);
                let masked = |address: u64| D::Pointer(pointer.plus((address & keep).wrapping_sub(address)));
                Ok(choices.address(*pointer, self.result.bits()).map_or(D::Undef, masked))
            }
            _ => return unsupported("operands of these types"),
        })
    }

    fn compare_pointers(
        &self,
        predicate: IntPredicate,
        a: Pointer,
        b: Pointer,
        choices: &mut Choices,
    ) -> std::result::Result<Datum, Fault> {
        let bits = self.operands[0].bits();
        let distinct = a.is_null() || b.is_null() || a.object != Object::None && b.object != Object::None;
        use IntPredicate::*;
        let near =
            a.base == b.base && a.offset.min(b.offset) >= 0 && matches!(predicate, Ugt | Uge | Ult | Ule);
        let is_equality = (distinct || a.base == b.base) && matches!(predicate, Eq | Ne);
        let settled = (near || is_equality) && self.flags.is_empty();
        if !settled && [a, b].iter().any(|&pointer| choices.address(pointer, bits).is_none()) {
            return Ok(if self.flags.is_empty() { Datum::Undef } else { Datum::Poison });
        }
        let [a, b] = [a, b].map(|pointer| Int::new(bits, pointer.address()));
        a.compare(predicate, self.flags, &b).map(Datum::bool)
    }

    #[inline]
    fn cast(&self, op: CastOp, from: &Datum, choices: &mut Choices) -> std::result::Result<Datum, Fault> {
        Ok(match (from, self.result) {
            (Datum::Int(int), Scalar::Int(bits)) => Datum::Int(int.cast(op, self.flags, bits)?),
            (Datum::Int(int), _) if self.flags.contains(Flags::NNEG) && int.is_negative() => Datum::Poison,
            (Datum::Int(int), Scalar::Float(kind)) => {
                Datum::Float(Float::from_int(kind, int, op == CastOp::SiToFp))
            }
            (Datum::Int(int), pointer) => {
                pointer.with_bits(int.resize(64, false).to_u64().unwrap_or(0).into())
            }
            (Datum::Float(float), Scalar::Float(kind)) => Datum::Float(float.convert(kind)),
            (Datum::Float(float), to) => Datum::Int(float.to_int(to.bits(), op == CastOp::FpToSi)?),
            (&Datum::Pointer(pointer), Scalar::Int(bits)) => choices
                .address(pointer, self.operands[0].bits())
                .map_or(Datum::Undef, |address| Datum::int(bits, address)),
            _ => from.clone(),
        })
    }
}
