//! Instructions and intrinsics on one float lane. A float is kept as its bits, since a NaN's bits can be seen.

use std::cmp::Ordering;

use irpad_interp::Scalar;
use irpad_interp::decoded::{FloatOp, LaneOp, Lanewise, NanRule};
use irpad_ir::arith::Round;
use irpad_ir::{BinaryOp, CastOp, Flags, FloatKind, FloatPredicate, Int};

use super::Encoder;
use crate::term::{Choice, Sort, Term};
use crate::value::{Lane, Value};
use crate::{Result, not_modelled};

const TO_BITS: &str = "fp.to_ieee_bv";
const REWRITES: Flags = Flags::REASSOC.union(Flags::ARCP).union(Flags::CONTRACT).union(Flags::AFN);

/// The widths of the exponent, and of the significand with its hidden bit.
#[derive(Clone, Copy)]
pub struct Format(u32, u32);

/// A float lane, in both forms.
#[derive(Clone, Copy)]
pub struct Float<'t> {
    format: Format,
    bits: Term<'t>,
    number: Term<'t>,
}

impl Format {
    fn of(scalar: Scalar) -> Result<Self> {
        match scalar {
            Scalar::Float(FloatKind::Half) => Ok(Self(5, 11)),
            Scalar::Float(FloatKind::BFloat) => Ok(Self(8, 8)),
            Scalar::Float(FloatKind::Float) => Ok(Self(8, 24)),
            Scalar::Float(FloatKind::Double) => Ok(Self(11, 53)),
            Scalar::Float(FloatKind::Fp128) => Ok(Self(15, 113)),
            Scalar::Float(kind) => not_modelled(format!("arithmetic on {}", kind.keyword())),
            _ => not_modelled("a float function of another type"),
        }
    }

    fn sort(self) -> Sort {
        Sort::Float(self.0, self.1)
    }

    fn apply<'t>(self, name: &str, operands: &[Term<'t>]) -> Term<'t> {
        operands[0].terms.float_operation(name, operands, self.sort())
    }

    /// From a float of another format, or a signed integer.
    fn convert<'t>(self, rounding: &str, from: Term<'t>) -> Term<'t> {
        self.apply(&format!("(_ to_fp {} {}) {rounding}", self.0, self.1), &[from])
    }

    fn convert_int<'t>(self, rounding: &str, from: Term<'t>, signed: bool) -> Term<'t> {
        self.convert(rounding, from.resize(from.width() + 1, signed))
    }

    /// Sees through the bits of an earlier result, so that a chain of operations stays one of floats.
    fn number(self, bits: Term) -> Term {
        let is_nan = |number| test("fp.isNaN", number);
        match (bits.as_ite(), bits.as_binary(BinaryOp::Xor), bits.as_binary(BinaryOp::And)) {
            (Some([condition, _, rest]), ..)
                if let Some(number) = rest.as_builtin(TO_BITS)
                    && number.sort() == self.sort()
                    && condition == is_nan(number) =>
            {
                number
            }
            (_, Some([rest, mask]), _) if mask == mask.signed_min() => {
                self.apply("fp.neg", &[self.number(rest)])
            }
            (.., Some([rest, mask])) if mask == !mask.signed_min() => {
                self.apply("fp.abs", &[self.number(rest)])
            }
            _ => self.apply(&format!("(_ to_fp {} {})", self.0, self.1), &[bits]),
        }
    }
}

fn test<'t>(name: &str, number: Term<'t>) -> Term<'t> {
    number.terms.builtin(name, &[number], Sort::Bool)
}

fn relation<'t>(name: &str, a: Term<'t>, b: Term<'t>) -> Term<'t> {
    a.terms.float_operation(name, &[a, b], Sort::Bool)
}

fn rounding(round: Round) -> &'static str {
    match round {
        Round::NearestTiesToEven => "RNE",
        Round::NearestTiesToAway => "RNA",
        Round::TowardPositive => "RTP",
        Round::TowardNegative => "RTN",
        Round::TowardZero => "RTZ",
    }
}

fn with_sign<'t>(bits: Term<'t>, sign: Term<'t>) -> Term<'t> {
    sign.concat(bits.extract(0, bits.width() - 1))
}

impl<'t> Float<'t> {
    pub fn of(lane: Lane<'t>) -> Result<Self> {
        Format::of(lane.scalar).map(|format| Self {
            format,
            bits: lane.bits,
            number: format.number(lane.bits),
        })
    }

    fn is_nan(self) -> Term<'t> {
        test("fp.isNaN", self.number)
    }

    fn is_zero(self) -> Term<'t> {
        test("fp.isZero", self.number)
    }

    fn is_signaling(self) -> Term<'t> {
        self.is_nan() & !self.bits.bit(self.format.1 - 2)
    }

    /// Whether it is in one of the classes of `llvm.is.fpclass` and `nofpclass`.
    pub fn is_in(self, classes: u64) -> Term<'t> {
        let terms = self.bits.terms;
        let either = |first: u32, second: u32, is_first: Term<'t>| {
            is_first.ite(terms.bool(classes >> first & 1 != 0), terms.bool(classes >> second & 1 != 0))
        };
        let magnitudes = (0..).zip(["fp.isZero", "fp.isSubnormal", "fp.isNormal", "fp.isInfinite"]);
        let is_negative = test("fp.isNegative", self.number);
        let numbers =
            magnitudes.map(|(rank, name)| test(name, self.number) & either(5 - rank, 6 + rank, is_negative));
        terms.any(numbers) | self.is_nan() & either(1, 0, self.bits.bit(self.format.1 - 2))
    }

    fn breaks(self, flags: Flags) -> Term<'t> {
        let is = |flag, name| self.bits.terms.bool(flags.contains(flag)) & test(name, self.number);
        is(Flags::NNAN, "fp.isNaN") | is(Flags::NINF, "fp.isInfinite")
    }

    /// The quiet bit and the payload of a NaN, cut or padded at the low end to fit a format.
    fn payload(self, format: Format) -> Term<'t> {
        let (own, wanted) = (self.format.1 - 1, format.1 - 1);
        match own.cmp(&wanted) {
            Ordering::Less => self.bits.extract(0, own).concat(self.bits.terms.int(wanted - own, 0)),
            _ => self.bits.extract(own - wanted, wanted),
        }
    }

    /// The integer, and whether it fits.
    fn to_int(self, round: Round, bits: u32, signed: bool) -> (Term<'t>, Term<'t>) {
        let (terms, format) = (self.bits.terms, self.format);
        let whole = format.apply(&format!("fp.roundToIntegral {}", rounding(round)), &[self.number]);
        let [least, most] =
            bounds(bits, signed).map(|bound| format.convert_int("RTZ", terms.constant(bound), signed));
        let name = format!("(_ fp.to_{}bv {bits}) {}", if signed { "s" } else { "u" }, rounding(round));
        let fits = relation("fp.leq", least, whole) & relation("fp.leq", whole, most);
        // SMT-LIB has no value for one that does not fit.
        (fits.ite(terms.builtin(&name, &[self.number], Sort::Bits(bits)), terms.int(bits, 0)), fits)
    }
}

fn bounds(bits: u32, signed: bool) -> [Int; 2] {
    if signed {
        [Int::signed_min(bits), Int::signed_max(bits)]
    } else {
        [Int::new(bits, 0), Int::all_ones(bits)]
    }
}

fn compare<'t>(predicate: FloatPredicate, a: Float<'t>, b: Float<'t>) -> Term<'t> {
    let (x, y) = (a.number, b.number);
    let outcomes =
        [relation("fp.eq", x, y), relation("fp.lt", y, x), relation("fp.lt", x, y), a.is_nan() | b.is_nan()];
    let accepted = (0..).zip(outcomes).filter(|(bit, _)| predicate as u32 >> bit & 1 != 0);
    x.terms.any(accepted.map(|(_, outcome)| outcome))
}

impl<'t> Encoder<'t> {
    /// The caller adds the poison of the operands.
    pub(super) fn float(&self, op: &Lanewise, args: &[Lane<'t>]) -> Result<Lane<'t>> {
        if op.flushes {
            return not_modelled("a denormal mode");
        }
        // Elsewhere the sign of a zero operand decides no more than that of a zero result.
        let sees_signs = matches!(op.op, LaneOp::Binary(BinaryOp::FDiv) | LaneOp::Float(FloatOp::CopySign));
        let operand = |&arg| if sees_signs { self.with_any_zero(arg, op.flags) } else { Ok(arg) };
        let args = args.iter().map(operand).collect::<Result<Vec<_>>>()?;
        let mut result = self.exactly(op, &args)?;
        if op.flags.intersects(REWRITES) && op.is_arithmetic() && matches!(op.result, Scalar::Float(_)) {
            result.bits = self.rewritten(op.flags, result.bits, &args);
        }
        for &arg in args.iter().filter(|arg| matches!(arg.scalar, Scalar::Float(_))) {
            if op.flags.intersects(Flags::NNAN | Flags::NINF) {
                result = result.or_poison(Float::of(arg)?.breaks(op.flags));
            }
        }
        Ok(self.with_fast_math(&result.into(), op.flags)?.lane(0))
    }

    /// Applies the flags that speak of a result.
    pub(super) fn with_fast_math(&self, value: &Value<'t>, flags: Flags) -> Result<Value<'t>> {
        let relax = |lane: Lane<'t>| match lane.scalar {
            Scalar::Float(_) if flags.intersects(Flags::NNAN | Flags::NINF | Flags::NSZ) => {
                Ok(self.with_any_zero(lane, flags)?.or_poison(Float::of(lane)?.breaks(flags)))
            }
            _ => Ok(lane),
        };
        Ok(value.with_lanes(value.lanes().into_iter().map(relax).collect::<Result<_>>()?))
    }

    fn with_any_zero(&self, lane: Lane<'t>, flags: Flags) -> Result<Lane<'t>> {
        if !flags.contains(Flags::NSZ) {
            return Ok(lane);
        }
        let sign = self.choice(Choice::ZeroSign, lane.bits.extract(lane.bits.width() - 1, 1));
        Ok(Lane {
            bits: Float::of(lane)?.is_zero().ite(with_sign(lane.bits.number(0), sign), lane.bits),
            ..lane
        })
    }

    /// What rewriting makes of a result is unknown, but is the same under the same flags. Any may go unused.
    fn rewritten(&self, flags: Flags, exact: Term<'t>, args: &[Lane<'t>]) -> Term<'t> {
        let allowed = self.terms.int(8, (flags & REWRITES).bits().into());
        let used = self.choice(Choice::Rewrite, allowed.number(0)) & allowed;
        let operands: Vec<_> = [used, exact].into_iter().chain(args.iter().map(|arg| arg.bits)).collect();
        // The operands of a sum or a product have no order.
        let operands = match operands[..] {
            [used, exact, a, b] if a.sort() == b.sort() => vec![used, exact, a & b, a | b],
            _ => operands,
        };
        used.is_zero().ite(exact, self.terms.unknown("rewritten", &operands, exact.sort()))
    }

    /// The bits of an arithmetic result.
    fn bits_of(&self, number: Term<'t>, format: Format, operands: &[Float<'t>]) -> Term<'t> {
        let bits = self.terms.builtin(TO_BITS, &[number], Sort::Bits(format.0 + format.1));
        test("fp.isNaN", number).ite(self.any_nan(format, operands), bits)
    }

    /// It has any sign. It is quiet with no payload, or takes that of an operand, made quiet or not.
    fn any_nan(&self, format: Format, operands: &[Float<'t>]) -> Term<'t> {
        let quiet = self.terms.constant(Int::signed_min(format.1 - 1));
        let wanted = self.choice(Choice::NanBits, self.terms.int(format.0 + format.1, 0));
        let payload = wanted.extract(0, format.1 - 1);
        let is_taken_from = |operand: &Float<'t>| {
            let own = operand.payload(format);
            operand.is_nan() & (payload.equals(own | quiet) | payload.equals(own) & !own.is_zero())
        };
        let payload = self.terms.any(operands.iter().map(is_taken_from)).ite(payload, quiet);
        wanted
            .extract(wanted.width() - 1, 1)
            .concat(self.terms.constant(Int::all_ones(format.0)).concat(payload))
    }

    /// Without regard to flags.
    fn exactly(&self, op: &Lanewise, args: &[Lane<'t>]) -> Result<Lane<'t>> {
        let (a, width) = (args[0].bits, op.result.bits());
        let lane = |bits| Lane::new(op.result, bits);
        match op.op {
            LaneOp::Float(FloatOp::Negate) => return Ok(lane(a ^ a.signed_min())),
            LaneOp::Float(FloatOp::Abs) => return Ok(lane(a & !a.signed_min())),
            LaneOp::Float(FloatOp::CopySign) if args[1].scalar == op.result => {
                return Ok(lane(with_sign(a, args[1].bits.extract(width - 1, 1))));
            }
            LaneOp::Cast(cast @ (CastOp::SiToFp | CastOp::UiToFp)) => {
                let format = Format::of(op.result)?;
                let bits = self.bits_of(format.convert_int("RNE", a, cast == CastOp::SiToFp), format, &[]);
                return Ok(
                    lane(bits).or_poison(self.terms.bool(op.flags.contains(Flags::NNEG)) & a.is_negative())
                );
            }
            _ => {}
        }
        let floats =
            args.iter().filter(|arg| matches!(arg.scalar, Scalar::Float(_))).map(|&arg| Float::of(arg));
        let floats = floats.collect::<Result<Vec<_>>>()?;
        Ok(match (op.op, &floats[..]) {
            (LaneOp::FCmp(predicate), &[a, b]) => lane(compare(predicate, a, b).to_bit()),
            (LaneOp::Float(FloatOp::IsClass), &[a]) if let Some(classes) = args[1].bits.as_u64() => {
                lane(a.is_in(classes).to_bit())
            }
            (LaneOp::Cast(cast @ (CastOp::FpToSi | CastOp::FpToUi)), &[a]) => {
                let (int, fits) = a.to_int(Round::TowardZero, width, cast == CastOp::FpToSi);
                lane(int).or_poison(!fits)
            }
            (LaneOp::Float(FloatOp::RoundToInt(round)), &[a]) => {
                let (int, fits) = a.to_int(round, width, true);
                lane(fits.ite(int, self.choice(Choice::Other, int.number(0))))
            }
            (LaneOp::Float(FloatOp::SaturateToInt(signed)), &[a]) => {
                let (int, fits) = a.to_int(Round::TowardZero, width, signed);
                let [least, most] = bounds(width, signed).map(|bound| self.terms.constant(bound));
                lane((fits | a.is_nan()).ite(int, a.bits.is_negative().ite(least, most)))
            }
            (LaneOp::Float(FloatOp::Extreme(side, rule)), &[a, b]) => lane(self.extreme(a, b, side, rule)),
            _ if let Some(number) = self.arithmetic(op, &floats)? => {
                lane(self.bits_of(number, Format::of(op.result)?, &floats))
            }
            _ => {
                let name = format!("{} {:?}", opaque_name(op.op)?, args[0].scalar);
                lane(self.terms.unknown(
                    &name,
                    &args.iter().map(|arg| arg.bits).collect::<Vec<_>>(),
                    Sort::Bits(width),
                ))
            }
        })
    }

    /// Absent if SMT-LIB does not have the operation.
    fn arithmetic(&self, op: &Lanewise, floats: &[Float<'t>]) -> Result<Option<Term<'t>>> {
        let Scalar::Float(_) = op.result else { return Ok(None) };
        let (format, numbers): (_, Vec<_>) =
            (Format::of(op.result)?, floats.iter().map(|float| float.number).collect());
        let name = match op.op {
            LaneOp::Binary(BinaryOp::FAdd) => "fp.add RNE",
            LaneOp::Binary(BinaryOp::FSub) => {
                return Ok(Some(
                    format.apply("fp.add RNE", &[numbers[0], format.apply("fp.neg", &numbers[1..])]),
                ));
            }
            LaneOp::Binary(BinaryOp::FMul) => "fp.mul RNE",
            LaneOp::Binary(BinaryOp::FDiv) => "fp.div RNE",
            LaneOp::Float(FloatOp::Sqrt) => "fp.sqrt RNE",
            LaneOp::Float(FloatOp::Fma) => "fp.fma RNE",
            LaneOp::Float(FloatOp::Integral(round)) => &format!("fp.roundToIntegral {}", rounding(round)),
            LaneOp::Cast(CastOp::FpExt | CastOp::FpTrunc) => {
                return Ok(Some(format.convert("RNE", numbers[0])));
            }
            LaneOp::Float(FloatOp::MulAdd) => {
                let apart =
                    format.apply("fp.add RNE", &[format.apply("fp.mul RNE", &numbers[..2]), numbers[2]]);
                let is_fused = self.choice(Choice::Other, self.terms.int(1, 0)).bit(0);
                return Ok(Some(is_fused.ite(format.apply("fp.fma RNE", &numbers), apart)));
            }
            _ => return Ok(None),
        };
        Ok(Some(format.apply(name, &numbers)))
    }

    fn extreme(&self, a: Float<'t>, b: Float<'t>, side: Ordering, rule: NanRule) -> Term<'t> {
        let (low, high) = if side == Ordering::Less { (a, b) } else { (b, a) };
        let zeros_in_order = a.is_zero() & b.is_zero() & low.bits.is_negative();
        let takes_first = b.is_nan() | relation("fp.lt", low.number, high.number) | zeros_in_order;
        let gives_nan = a.is_nan() & b.is_nan()
            | match rule {
                NanRule::Propagate => a.is_nan() | b.is_nan(),
                NanRule::Ignore => self.terms.bool(false),
                NanRule::IgnoreQuiet => {
                    (a.is_signaling() | b.is_signaling())
                        & self.choice(Choice::Other, self.terms.int(1, 0)).bit(0)
                }
            };
        gives_nan.ite(self.any_nan(a.format, &[a, b]), takes_first.ite(a.bits, b.bits))
    }
}

/// The operations of which the solver learns only that they are functions.
fn opaque_name(op: LaneOp) -> Result<&'static str> {
    Ok(match op {
        LaneOp::Binary(op) => op.keyword(),
        LaneOp::Float(FloatOp::Math(name, _) | FloatOp::Math2(name, _)) => name,
        LaneOp::Float(FloatOp::Canonicalize) => "canonicalize",
        LaneOp::Float(FloatOp::Fraction) => "modf",
        LaneOp::Float(FloatOp::Scale) => "ldexp",
        LaneOp::Float(FloatOp::Significand) => "frexp.significand",
        LaneOp::Float(FloatOp::Exponent) => "frexp.exponent",
        LaneOp::Float(FloatOp::PowerInt) => "powi",
        _ => return not_modelled("a float operation on these types"),
    })
}
