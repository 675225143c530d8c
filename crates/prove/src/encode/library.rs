//! The functions of the C library whose meaning is known. A call of any other is a call of an unknown function.

use irpad_interp::Scalar;
use irpad_interp::decoded::{CallSite, FloatOp, LaneOp, Lanewise, float_op};
use irpad_ir::{BinaryOp, InstId};

use super::Encoder;
use super::integer::overflows;
use super::objects::Kind;
use crate::Result;
use crate::term::{Choice, Side, Term};
use crate::value::{Lane, Value};

/// What `malloc` gives at the least, in bytes.
const HEAP_ALIGN: u64 = 8;
/// How far a string is followed.
const MOST_CHARACTERS: u64 = 128;

impl<'t> Encoder<'t> {
    /// Absent if the function is not known by this name and type, or not on these arguments.
    pub(super) fn library_call(
        &mut self,
        inst: InstId,
        site: &CallSite,
        args: &[Value<'t>],
    ) -> Result<Option<Value<'t>>> {
        use Scalar::{Int, Pointer};
        let module = self.program.module;
        let name = module.callee(inst).map_or(&b""[..], |callee| module.name_bytes(callee));
        let scalar = |arg: &Value<'t>| if let &Value::Lane(lane) = arg { Some(lane) } else { None };
        let (Ok(name), Some(lanes)) =
            (str::from_utf8(name), args.iter().map(scalar).collect::<Option<Vec<_>>>())
        else {
            return Ok(None);
        };
        let (types, word): (Vec<_>, _) =
            (lanes.iter().map(|lane| lane.scalar).collect(), self.world.pointer_bits);
        let result = site.result.scalar().ok().filter(|_| site.result.lanes().is_none());
        let is_size = |bits: &u32| *bits == word;
        let lane = match (name, &types[..], result) {
            ("malloc", [Int(size)], Some(Pointer(_))) if is_size(size) => {
                let size = self.byte_count(lanes[0]);
                self.heap_object(inst, Kind::Heap, size, self.terms.bool(false))
            }
            ("realloc", [Pointer(_), Int(size)], Some(Pointer(_)))
                if is_size(size) && module.is_zero(module.call_args(inst)[0]) =>
            {
                let size = self.byte_count(lanes[1]);
                self.heap_object(inst, Kind::Heap, size, self.terms.bool(false))
            }
            ("calloc", [Int(count), Int(size)], Some(Pointer(_))) if is_size(count) && is_size(size) => {
                let (count, size) = (self.byte_count(lanes[0]), self.byte_count(lanes[1]));
                self.heap_object(
                    inst,
                    Kind::Zeroed,
                    count * size,
                    overflows(BinaryOp::Mul, false, count, size),
                )
            }
            ("free", [Pointer(_)], None) if site.result.size == 0 => {
                self.free(lanes[0]);
                return Ok(Some(Value::void()));
            }
            ("memcpy" | "memmove", [Pointer(_), Pointer(_), Int(size)], Some(Pointer(_)))
                if is_size(size) =>
            {
                self.transfer(args, name == "memmove", [1, 1]);
                lanes[0]
            }
            ("memset", [Pointer(_), Int(32), Int(size)], Some(Pointer(_))) if is_size(size) => {
                self.set(args, 1);
                lanes[0]
            }
            ("abs" | "labs" | "llabs", [argument @ Int(_)], Some(result)) if *argument == result => {
                let bits = lanes[0].bits;
                Lane::int(bits.is_negative().ite(bits.number(0) - bits, bits))
                    .or_poison(lanes[0].poison | bits.equals(bits.signed_min()))
            }
            (_, [Int(_)], Some(Int(32))) if let Some(bits) = on_a_number(name, lanes[0].bits) => {
                Lane::int(bits).or_poison(lanes[0].poison)
            }
            ("strcpy" | "stpcpy", [Pointer(_), Pointer(_)], Some(Pointer(_)))
                if let Some(length) = self.string_function("strlen", &lanes[1..], Int(word))? =>
            {
                let size = length.plus(self.world.offset(1));
                self.transfer(&[args[0].clone(), args[1].clone(), size.into()], false, [1, 1]);
                if name == "strcpy" { lanes[0] } else { lanes[0].plus(length.bits) }
            }
            (_, [Scalar::Float(_), ..], Some(result))
                if let Some(op) = self.math_op(inst, name, &types, result) =>
            {
                self.scalar(&op, &lanes)?
            }
            (_, [Pointer(_), ..], Some(result))
                if let Some(lane) = self.string_function(name, &lanes, result)? =>
            {
                lane
            }
            _ => return Ok(None),
        };
        Ok(Some(lane.into()))
    }

    fn heap_object(&mut self, inst: InstId, kind: Kind, size: Term<'t>, must_fail: Term<'t>) -> Lane<'t> {
        self.uses_heap = true;
        let (pointer, fails) = self.allocate(inst, kind, size, HEAP_ALIGN, false);
        self.set_alive(fails | must_fail, pointer.object, false);
        Lane::new(pointer.scalar, pointer.bits).or_else(fails | must_fail, pointer)
    }

    fn free(&mut self, pointer: Lane<'t>) {
        let pointer = self.definite(pointer);
        self.uses_heap = true;
        let frees = !self.is_null(pointer);
        self.undefined_if(
            frees
                & !(pointer.bits.is_zero() & self.is_on_heap(pointer.object) & self.is_alive(pointer.object)),
        );
        self.set_alive(frees, pointer.object, false);
    }

    /// The intrinsic of the same name, where the call cannot set `errno`.
    fn math_op(&self, inst: InstId, name: &str, operands: &[Scalar], result: Scalar) -> Option<Lanewise> {
        let module = self.program.module;
        let name = match result.bits() {
            32 => name.strip_suffix('f')?,
            64 => name,
            _ => name.strip_suffix('l')?,
        };
        let op = float_op(name)?;
        let (count, may_set_errno) = match op {
            FloatOp::Abs | FloatOp::Integral(_) => (1, false),
            FloatOp::CopySign => (2, false),
            FloatOp::Sqrt | FloatOp::Math(..) => (1, true),
            FloatOp::Math2(..) => (2, true),
            _ => return None,
        };
        let fits = operands == vec![result; count] && !(may_set_errno && module.touches_memory(inst));
        let (op, flags, operands) = (LaneOp::Float(op), module[inst].flags, operands.into());
        fits.then_some(Lanewise { op, flags, flushes: false, operands, result, lanes: None })
    }

    /// The functions that only read strings, where the number of bytes that they may read has a plain bound.
    fn string_function(&mut self, name: &str, args: &[Lane<'t>], result: Scalar) -> Result<Option<Lane<'t>>> {
        use Scalar::{Int, Pointer};
        let (terms, types): (_, Vec<_>) = (self.terms, args.iter().map(|arg| arg.scalar).collect());
        let (strings, length, ends_at_zero) = match (name, &types[..], result) {
            ("strlen", [_], Int(_)) | ("strchr" | "strrchr", [_, Int(32)], Pointer(_)) => (1, None, true),
            ("strnlen", [_, Int(_)], Int(_)) => (1, Some(args[1]), true),
            ("memchr", [_, Int(32), Int(_)], Pointer(_)) => (1, Some(args[2]), false),
            ("strcmp", [_, Pointer(_)], Int(32)) => (2, None, true),
            ("strncmp" | "memcmp" | "bcmp", [_, Pointer(_), Int(_)], Int(32)) => {
                (2, Some(args[2]), name == "strncmp")
            }
            _ => return Ok(None),
        };
        // Zero is one thing that Before may give. Whatever else it may do only allows After more.
        let may_pick = self.side == Side::Before && !self.is_alone();
        if may_pick && strings == 2 && args[0].usual() == args[1].usual() {
            return Ok(Some(Lane::int(terms.int(32, 0))));
        }
        let Some(bound) = self.bound(&args[..strings], length) else { return Ok(None) };
        let length = length.map_or(self.world.offset(0).all_ones(), |length| self.byte_count(length));
        let starts: Vec<_> =
            args[..strings].iter().map(|&start| self.accessed(!length.is_zero(), start, 1)).collect();
        if strings == 2 && !ends_at_zero {
            starts.iter().for_each(|&start| self.access(terms.bool(true), start, length, false));
        }
        let wanted = matches!(result, Pointer(_)).then(|| self.definite(args[1]).bits.extract(0, 8));
        let (zero, mut goes_on) = (Lane::new(result, terms.int(result.bits(), 0)), terms.bool(true));
        // What each byte makes the result if the function stops there, with the condition for that.
        let (mut stops, mut last_found) = (Vec::new(), zero);
        for at in (0..=bound).map(|at| self.world.offset(at)) {
            let count = Lane { bits: at.resize(result.bits(), false), ..zero };
            stops.push((goes_on & at.equals(length), if name == "strnlen" { count } else { zero }));
            goes_on = goes_on & !at.equals(length);
            if goes_on.is_false() {
                break;
            }
            let mut character = |start: &Lane<'t>| {
                let byte = self.load_lane(goes_on, start.plus(at), Int(8))?;
                Ok(self.settle(&byte.into()).lane(0))
            };
            let bytes = starts.iter().map(&mut character).collect::<Result<Vec<_>>>()?;
            let (a, poison) = (bytes[0].bits, terms.any(bytes.iter().map(|byte| byte.poison)));
            let (found, value) = match (wanted, bytes.get(1)) {
                (Some(wanted), _) => (a.equals(wanted), starts[0].plus(at)),
                (_, Some(b)) => (
                    !a.equals(b.bits),
                    Lane::int(a.below(b.bits).ite(zero.bits.all_ones(), zero.bits.number(1))),
                ),
                _ => (a.is_zero(), count),
            };
            let is_end = terms.bool(ends_at_zero) & a.is_zero();
            // `strrchr` goes on to the end, and gives the last that it found.
            last_found = value.or_else(found, last_found);
            let (found, at_end) =
                if name == "strrchr" { (terms.bool(false), last_found) } else { (found, zero) };
            stops.extend([
                (goes_on & poison, Lane::poison(terms, result)),
                (goes_on & found, value),
                (goes_on & is_end, at_end),
            ]);
            goes_on = goes_on & !poison & !found & !is_end;
        }
        let lane = stops.into_iter().rfold(zero, |later, (stops, value)| value.or_else(stops, later));
        Ok(Some(if strings == 2 {
            Lane { bits: self.any_of_the_sign(lane.bits, name != "bcmp"), ..lane }
        } else {
            lane
        }))
    }

    /// An offset at which a scan has stopped, or has left its object.
    fn bound(&self, strings: &[Lane<'t>], length: Option<Lane<'t>>) -> Option<u64> {
        let largest = |string: &Lane<'t>| {
            let sizes = super::objects::candidates(string.object)
                .into_iter()
                .map(|object| self.size_of(object).as_u64());
            sizes.collect::<Option<Vec<_>>>()?.into_iter().max()
        };
        let bounds = strings.iter().filter_map(largest).chain(length.and_then(|length| length.bits.as_u64()));
        bounds.min().filter(|&bound| bound <= MOST_CHARACTERS)
    }

    /// C fixes only whether a comparison's result is zero, and for most its sign.
    fn any_of_the_sign(&self, result: Term<'t>, keeps_sign: bool) -> Term<'t> {
        let other = self.choice(Choice::Other, result);
        let has_sign = !self.terms.bool(keeps_sign) | other.is_negative().equals(result.is_negative());
        (!result.is_zero() & !other.is_zero() & has_sign).ite(other, result)
    }
}

/// The functions from one integer to an `int`.
fn on_a_number<'t>(name: &str, bits: Term<'t>) -> Option<Term<'t>> {
    let int = |value: u32| bits.terms.int(32, value.into());
    match (name, bits.width()) {
        ("toascii", 32) => Some(bits & int(0x7f)),
        ("ffs", 32) | ("ffsl", 32 | 64) | ("ffsll", 64) => {
            Some((0..bits.width()).rfold(int(0), |rest, at| bits.bit(at).ite(int(at + 1), rest)))
        }
        _ => None,
    }
}
