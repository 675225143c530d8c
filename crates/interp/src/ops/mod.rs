//! Operations that only compute a value. Instructions and constant expressions share them.

pub mod address;
pub mod bitcast;
pub mod float;
pub mod integer;
pub mod lane;
pub mod vector;

use std::rc::Rc;

use irpad_ir::Flags;

use self::address::Address;
use self::lane::Lanewise;
use self::vector::VectorOp;
use crate::Datum;
use crate::choice::Choices;
use crate::memory::Memory;
use crate::shape::Shape;
use crate::stop::Result;

pub enum Pure {
    Lanewise(Lanewise),
    /// A struct of two results from the same operands, such as a sum and its carry.
    Pair(Box<[Lanewise; 2]>),
    Vector(VectorOp),
    Address(Address),
    /// The operand's lanes are this wide.
    BitCast(u32, Rc<Shape>),
    Select(Flags),
    Freeze(Rc<Shape>),
    ExtractValue(Box<[u32]>),
    InsertValue(Box<[u32]>),
    /// The first operand.
    Copy,
}

impl Pure {
    pub fn apply(&self, args: &[&Datum], memory: &Memory, choices: &mut Choices) -> Result<Datum> {
        Ok(match self {
            Self::Lanewise(op)
                if op.compares_pointers() && !is_settled(args, memory) && choices.leave_open() =>
            {
                let flags_may_fail = !op.flags.is_empty();
                let open = |lane: &Datum| {
                    if lane.is_poison() || flags_may_fail { Datum::Poison } else { Datum::Undef }
                };
                op.apply(args, choices)?.map_leaves(&mut |lane| open(lane))
            }
            Self::Lanewise(op) => op.apply(args, choices)?,
            Self::Pair(ops) => Datum::list([ops[0].apply(args, choices)?, ops[1].apply(args, choices)?]),
            Self::Vector(op) => op.apply(args, choices)?,
            Self::Address(address) => address.apply(args, memory, choices),
            Self::BitCast(bits, to) => {
                let count = to.lanes().unwrap_or(1);
                let mut lanes =
                    bitcast::regroup(args[0].lanes(), *bits, to.scalar()?, count, memory.big_endian, choices);
                if to.lanes().is_some() { Datum::list(lanes) } else { lanes.remove(0) }
            }
            Self::Select(flags) => {
                let chosen = select(args[0], args[1], args[2], choices);
                float::with_fast_math(chosen, *flags, choices)
            }
            Self::Freeze(shape) => {
                let mut leaves = args[0].leaves().into_iter();
                shape.build(&mut |scalar| match leaves.next() {
                    Some(Datum::Poison | Datum::Undef) | None => choices.frozen(scalar),
                    Some(leaf) => leaf.clone(),
                })
            }
            Self::ExtractValue(path) => {
                path.iter().fold(args[0], |outer, &index| outer.lane(index as usize)).clone()
            }
            Self::InsertValue(path) => insert(args[0], path, args[1]),
            Self::Copy => args[0].clone(),
        })
    }
}

/// Whether two pointers are equal, or unequal, wherever their objects lie.
fn is_settled(args: &[&Datum], memory: &Memory) -> bool {
    args[0].lanes().iter().zip(args[1].lanes()).all(|pair| match pair {
        (&Datum::Pointer(a), &Datum::Pointer(b)) => memory.settles_equality(a, b),
        _ => true,
    })
}

pub fn select(condition: &Datum, on_true: &Datum, on_false: &Datum, choices: &mut Choices) -> Datum {
    let pick = |take: bool| if take { on_true } else { on_false }.clone();
    match condition {
        Datum::Int(bit) => pick(!bit.is_zero()),
        Datum::List(bits) => Datum::list(
            bits.iter()
                .enumerate()
                .map(|(at, bit)| select(bit, on_true.lane(at), on_false.lane(at), choices)),
        ),
        Datum::Undef => choices.bits().map_or_else(|| either(on_true, on_false), |bits| pick(bits & 1 != 0)),
        _ => on_true.map_leaves(&mut |_| Datum::Poison),
    }
}

/// A value that allows all that `a` or `b` does.
fn either(a: &Datum, b: &Datum) -> Datum {
    match (a, b) {
        (Datum::List(a), Datum::List(b)) => Datum::list(a.iter().zip(b.iter()).map(|(a, b)| either(a, b))),
        (Datum::Poison, _) | (_, Datum::Poison) => Datum::Poison,
        _ if a == b => a.clone(),
        _ => Datum::Undef,
    }
}

fn insert(outer: &Datum, path: &[u32], member: &Datum) -> Datum {
    let Some((&index, rest)) = path.split_first() else { return member.clone() };
    Datum::list(
        (0..)
            .zip(outer.lanes())
            .map(|(at, old)| if at == index { insert(old, rest, member) } else { old.clone() }),
    )
}
