//! How values change from one iteration to the next: not at all, or by a constant step.

use std::collections::BTreeMap;

use irpad_ir::{BinaryOp, CastOp, DataLayout, Flags, InstId, Module, Op, TypeId, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::shape::Shape;
use crate::predicate::guard;

/// How many instructions are looked through for one address.
const FUEL: u32 = 128;

/// How a value is brought to the width of an address.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Extension {
    /// It has that width already.
    None,
    Sign,
    Zero,
}

impl Extension {
    /// The flag by which arithmetic promises to give the same before and after the extension.
    pub fn flag(self) -> Flags {
        match self {
            Self::None => Flags::empty(),
            Self::Sign => Flags::NSW,
            Self::Zero => Flags::NUW,
        }
    }
}

/// A phi of the header, an integer or a pointer, that grows by a constant.
#[derive(Clone, Copy)]
pub(super) struct Induction {
    pub start: Value,
    pub step: i64,
    /// `nsw` and `nuw`, if it is poison or the loop over before it wraps in that sense.
    pub no_wrap: Flags,
}

/// `base + Σ factor × term + offset + stride × iteration`, where base and terms are invariant. It wraps as
/// addresses do.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Linear {
    pub base: Option<Value>,
    pub terms: BTreeMap<(Value, Extension), i64>,
    pub offset: i64,
    pub stride: i64,
}

impl Linear {
    fn plus(mut self, other: Self, factor: i64) -> Self {
        let add = |sum: &mut i64, part: i64| *sum = sum.wrapping_add(part.wrapping_mul(factor));
        add(&mut self.offset, other.offset);
        add(&mut self.stride, other.stride);
        other.terms.into_iter().for_each(|(term, part)| add(self.terms.entry(term).or_default(), part));
        self
    }
}

pub(super) struct Evolution {
    pub inductions: FxHashMap<InstId, Induction>,
    varying: FxHashSet<InstId>,
    /// Each invariant instruction of the loop, with the first that computes the same.
    pub invariants: FxHashMap<InstId, InstId>,
}

impl Evolution {
    pub fn of(module: &Module, layout: &DataLayout, shape: &Shape) -> Self {
        let mut found = Self {
            inductions: Default::default(),
            varying: Default::default(),
            invariants: Default::default(),
        };
        let mut computed = FxHashMap::default();
        for inst in shape.insts(module) {
            // The header always runs, so its loads can go first. Whether a store changes them is checked later.
            let is_early_load = matches!(module[inst].op, Op::Load { .. })
                && module[inst].block() == Some(shape.header())
                && guard::needed(module, inst).is_ok();
            let operands = module.operands(inst).iter().copied();
            if (is_early_load || guard::is_pure(module, inst))
                && operands.clone().all(|value| found.is_invariant(value))
            {
                let operands = Vec::from_iter(operands.map(|value| found.first(value)));
                let key = (&module[inst].op, module[inst].ty, module[inst].flags, operands);
                found.invariants.insert(inst, *computed.entry(key).or_insert(inst));
            } else {
                found.varying.insert(inst);
            }
        }
        for phi in module.phis(shape.header()) {
            if let Some((step, no_wrap)) = increment(module, layout, phi, shape.next(module, phi)) {
                found.inductions.insert(phi, Induction { start: shape.start(module, phi), step, no_wrap });
            }
        }
        found
    }

    pub fn is_invariant(&self, value: Value) -> bool {
        value.as_inst().is_none_or(|inst| !self.varying.contains(&inst))
    }

    fn first(&self, value: Value) -> Value {
        value.as_inst().and_then(|inst| self.invariants.get(&inst)).map_or(value, |&first| first.into())
    }

    /// Holds in each iteration in which the address is not poison.
    pub fn address(&self, module: &Module, layout: &DataLayout, address: Value) -> Option<Linear> {
        let bits = index_bits(module, layout, module.type_of(address)).filter(|&bits| bits <= 64)?;
        let mut linear = Reader { module, layout, evolution: self, bits, fuel: FUEL }.pointer(address)?;
        linear.stride = wrap(linear.stride, bits);
        Some(linear)
    }
}

/// The width in which a counter of this type counts.
pub(super) fn index_bits(module: &Module, layout: &DataLayout, ty: TypeId) -> Option<u32> {
    module.types.int_bits(ty).or_else(|| Some(layout.index_bits(module.types.address_space(ty)?)))
}

/// The signed number that has the low `bits` of `value`.
pub(super) fn wrap(value: i64, bits: u32) -> i64 {
    value << (64 - bits) >> (64 - bits)
}

/// The constant by which `next` exceeds `phi`, and the ways in which that sum promises not to wrap.
pub(super) fn increment(
    module: &Module,
    layout: &DataLayout,
    phi: InstId,
    next: Value,
) -> Option<(i64, Flags)> {
    let bits = index_bits(module, layout, module[phi].ty).filter(|bits| (2..=64).contains(bits))?;
    // Where addresses have more bits than offsets, their difference does not tell their order.
    if module.types.address_space(module[phi].ty).is_some_and(|space| layout.pointer_bits(space) != bits) {
        return None;
    }
    let (inst, phi) = (next.as_inst()?, Value::from(phi));
    let (number, flags) = (|value| module.as_int(value)?.to_i64(), module[inst].flags);
    // To `nuw`, a negative constant is a large one.
    let promised = |by: i64| flags & if by < 0 { Flags::NSW } else { Flags::NSW | Flags::NUW };
    let (step, no_wrap) = match (&module[inst].op, module.operands(inst)) {
        (Op::Binary(BinaryOp::Add), &[one, other]) if one == phi || other == phi => {
            let by = number(if one == phi { other } else { one })?;
            (by, promised(by))
        }
        (Op::Binary(BinaryOp::Sub), &[from, by]) if from == phi => {
            (number(by)?.checked_neg()?, promised(number(by)?))
        }
        (&Op::GetElementPtr { source }, &[base, by]) if base == phi && !module.types.is_scalable(source) => {
            let size = i64::try_from(layout.alloc_size(&module.types, source)).ok()?;
            (
                number(by)?.checked_mul(size)?,
                if flags.contains(Flags::NUSW) { Flags::NUW } else { Flags::empty() },
            )
        }
        _ => return None,
    };
    (step != 0 && step != i64::MIN && wrap(step, bits) == step).then_some((step, no_wrap))
}

struct Reader<'a> {
    module: &'a Module,
    layout: &'a DataLayout,
    evolution: &'a Evolution,
    bits: u32,
    fuel: u32,
}

impl Reader<'_> {
    fn pointer(&mut self, value: Value) -> Option<Linear> {
        self.fuel = self.fuel.checked_sub(1)?;
        let module = self.module;
        if let Some(inst) = value.as_inst() {
            if let Some(induction) = self.evolution.inductions.get(&inst) {
                return Some(Linear { stride: induction.step, ..self.pointer(induction.start)? });
            }
            if let Op::GetElementPtr { source } = module[inst].op
                && let Some(linear) = self.indexed(source, module.operands(inst))
            {
                return Some(linear);
            }
        }
        self.evolution
            .is_invariant(value)
            .then(|| Linear { base: Some(self.evolution.first(value)), ..Linear::default() })
    }

    fn indexed(&mut self, mut ty: TypeId, operands: &[Value]) -> Option<Linear> {
        let types = &self.module.types;
        let mut sum = self.pointer(operands[0]).filter(|_| !types.is_scalable(ty))?;
        for (position, &index) in operands[1..].iter().enumerate() {
            if position > 0 && types.is_struct(ty) {
                let field = self.module.as_u64(index)?;
                sum.offset =
                    sum.offset.wrapping_add(self.layout.field_offset(types, ty, field as usize) as i64);
                ty = types.member(ty, field)?;
                continue;
            }
            if position > 0 {
                ty = types.member(ty, 0).filter(|_| !types.is_vector(ty))?;
            }
            let bits = types.int_bits(self.module.type_of(index)).filter(|&bits| bits <= self.bits)?;
            let index =
                self.integer(index, if bits == self.bits { Extension::None } else { Extension::Sign })?;
            sum = sum.plus(index, self.layout.alloc_size(types, ty) as i64);
        }
        Some(sum)
    }

    fn integer(&mut self, value: Value, extension: Extension) -> Option<Linear> {
        if let Some(offset) = self.constant(value, extension) {
            return Some(Linear { offset, ..Linear::default() });
        }
        let term = self.evolution.is_invariant(value).then(|| (self.evolution.first(value), extension));
        let computed = value.as_inst().and_then(|inst| self.computed(inst, extension));
        computed.or_else(|| Some(Linear { terms: [(term?, 1)].into(), ..Linear::default() }))
    }

    fn constant(&self, value: Value, extension: Extension) -> Option<i64> {
        let int = self.module.as_int(value)?;
        if extension == Extension::Zero { int.to_u64().map(|number| number as i64) } else { int.to_i64() }
    }

    fn computed(&mut self, inst: InstId, extension: Extension) -> Option<Linear> {
        self.fuel = self.fuel.checked_sub(1)?;
        let module = self.module;
        if let Some(induction) = self.evolution.inductions.get(&inst) {
            let start = self.integer(induction.start, extension)?;
            return induction
                .no_wrap
                .contains(extension.flag())
                .then_some(Linear { stride: induction.step, ..start });
        }
        let flags = module[inst].flags;
        match (&module[inst].op, module.operands(inst)) {
            (Op::Cast(CastOp::SExt), &[narrow]) if extension != Extension::Zero => {
                self.integer(narrow, Extension::Sign)
            }
            (Op::Cast(CastOp::ZExt), &[narrow]) if flags.contains(Flags::NNEG) => {
                self.integer(narrow, Extension::Sign).or_else(|| self.integer(narrow, Extension::Zero))
            }
            (Op::Cast(CastOp::ZExt), &[narrow]) => self.integer(narrow, Extension::Zero),
            (&Op::Binary(op), &[left, right])
                if flags.contains(extension.flag()) || flags.contains(Flags::DISJOINT) =>
            {
                let (scaled, factor) = match op {
                    BinaryOp::Add | BinaryOp::Sub | BinaryOp::Or
                        if op != BinaryOp::Or || flags.contains(Flags::DISJOINT) =>
                    {
                        let sign = if op == BinaryOp::Sub { -1 } else { 1 };
                        return Some(
                            self.integer(left, extension)?.plus(self.integer(right, extension)?, sign),
                        );
                    }
                    BinaryOp::Mul if left.is_constant() => (right, self.constant(left, extension)?),
                    BinaryOp::Mul => (left, self.constant(right, extension)?),
                    BinaryOp::Shl => (left, 1i64.checked_shl(module.as_u64(right)?.try_into().ok()?)?),
                    _ => return None,
                };
                Some(Linear::default().plus(self.integer(scaled, extension)?, factor))
            }
            _ => None,
        }
    }
}
