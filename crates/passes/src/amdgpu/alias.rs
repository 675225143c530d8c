//! A small alias analysis: address spaces, distinct objects, constant offsets and `!tbaa`'s types.

use irpad_ir::{
    AttrKind, CastOp, DataLayout, InstId, MdKind, MetadataId, Module, Op, Through, TypeId, Value,
};
use rustc_hash::FxHashSet;

use crate::displacement::Displacement;

/// How many steps of address arithmetic are looked through, and how many levels of `!tbaa`'s types.
const MAX_STEPS: usize = 6;
const MAX_TYPE_DEPTH: usize = 64;

/// The bytes at `base + offset + Σ index × scale`.
pub(super) struct Place {
    pub base: Value,
    offset: i64,
    terms: Vec<(Value, u64)>,
    /// Absent if they may lie anywhere in the object.
    size: Option<u64>,
    address_space: Option<u32>,
    access_type: Option<MetadataId>,
}

pub(super) struct Aliases<'a> {
    module: &'a Module,
    layout: DataLayout,
}

impl<'a> Aliases<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self { module, layout: module.layout() }
    }

    /// What `access` reads or writes.
    pub fn place_of(&self, access: InstId, address: Value, ty: TypeId) -> Place {
        let module = self.module;
        let tag = module[access].attachments.get(MdKind::TBAA);
        Place {
            size: (!module.types.is_scalable(ty)).then(|| self.layout.store_size(&module.types, ty)),
            access_type: tag.and_then(|tag| self.operand(tag, 1)),
            ..self.around(address)
        }
    }

    /// All that can be reached from an address.
    pub fn around(&self, address: Value) -> Place {
        let module = self.module;
        let address_space = module.types.address_space(module.type_of(address));
        let mut place =
            Place { base: address, offset: 0, terms: vec![], size: None, address_space, access_type: None };
        for source in module.pointer_chain(address, Through::AllOffsets).skip(1).take(MAX_STEPS) {
            if let Some((&Op::GetElementPtr { source: ty }, _, [_, indices @ ..])) =
                module.operation(place.base)
            {
                let Some(moved) = Displacement::of(module, &self.layout, ty, indices) else { break };
                place.offset = place.offset.wrapping_add(moved.offset);
                place.terms.extend(moved.strides);
            }
            place.base = source;
        }
        place.terms.sort_unstable();
        place
    }

    pub fn is_constant(&self, place: &Place) -> bool {
        let variable = place.base.as_global().and_then(|global| self.module[global].as_variable());
        variable.is_some_and(|variable| variable.constant)
            || matches!(self.module.types.address_space(self.module.type_of(place.base)), Some(4 | 6))
            || self.has(place.base, AttrKind::NoAlias) && self.has(place.base, AttrKind::ReadOnly)
    }

    /// `read` is in global memory.
    pub fn may_overlap(&self, read: &Place, written: &Place) -> bool {
        // Region, local and private memory are on the chip or the thread's own.
        !matches!(written.address_space, Some(2 | 3 | 5))
            && ![read.base, written.base].iter().any(|&base| self.module.is_undef_or_poison(base))
            && !self.have_unrelated_types(read, written)
            && if read.base == written.base {
                !lie_apart(read, written)
            } else {
                !self.is_other_object(read.base, written.base)
                    && !self.is_other_object(written.base, read.base)
            }
    }

    fn is_other_object(&self, one: Value, other: Value) -> bool {
        let is_object = |value: Value| self.has(value, AttrKind::NoAlias) || value.as_global().is_some();
        let comes_from_outside = other.as_inst().is_some_and(|inst| {
            matches!(self.module[inst].op, Op::Load { .. } | Op::Call(_) | Op::Cast(CastOp::IntToPtr))
        });
        is_object(one) && is_object(other)
            || self.has(one, AttrKind::NoAlias) && other.as_arg().is_some()
            || comes_from_outside && self.is_private(one)
    }

    /// Whether it is a `noalias` argument that is only loaded from and stored to, so that nothing else knows it.
    pub fn is_private(&self, object: Value) -> bool {
        let module = self.module;
        let (mut seen, mut pending) = (FxHashSet::default(), vec![object]);
        while let Some(pointer) = pending.pop() {
            for used in module.uses(pointer) {
                match (&module[used.user].op, used.index) {
                    (Op::Load { .. } | Op::AtomicRmw { .. } | Op::CmpXchg { .. }, 0)
                    | (Op::Store { .. }, 1) => {}
                    (Op::GetElementPtr { .. } | Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast), _) => {
                        pending.extend(seen.insert(used.user).then_some(Value::from(used.user)));
                    }
                    _ => return false,
                }
            }
        }
        self.has(object, AttrKind::NoAlias)
    }

    fn has(&self, value: Value, kind: AttrKind) -> bool {
        value.as_arg().is_some_and(|argument| self.module.argument_has(argument, kind))
    }

    /// Whether both types are in one tree, with neither above the other.
    fn have_unrelated_types(&self, one: &Place, other: &Place) -> bool {
        let [ones, others] = [one, other].map(|place| {
            let types = std::iter::successors(place.access_type, |&ty| self.operand(ty, 1));
            types.take(MAX_TYPE_DEPTH).collect::<Vec<_>>()
        });
        ones.last() == others.last() && !ones.ends_with(&others) && !others.ends_with(&ones)
    }

    fn operand(&self, node: MetadataId, index: usize) -> Option<MetadataId> {
        self.module.metadata.tuple(node)?.get(index)?.as_ref()
    }
}

/// For one base. An index that is an instruction may differ from one iteration to the next.
fn lie_apart(one: &Place, other: &Place) -> bool {
    let ends_before = |one: &Place, other: &Place| {
        one.size.is_some_and(|size| i128::from(one.offset) + i128::from(size) <= other.offset.into())
    };
    one.terms == other.terms
        && one.terms.iter().map(|term| term.0).chain([one.base]).all(|value| value.as_inst().is_none())
        && other.size.is_some()
        && (ends_before(one, other) || ends_before(other, one))
}
