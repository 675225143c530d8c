//! The masked memory intrinsics, read into one form.

use irpad_ir::{Align, AttrKind, Builder, FloatKind, InstId, Lanes, Module, Type, TypeId, Value};
use irpad_target::{Addressing, Element, MaskedAccess};

use crate::facts::calls::intrinsic_name;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    Load,
    Store,
    /// A histogram's: joins what is in memory with a scalar, by this intrinsic or else by `add`.
    Update(Option<&'static str>),
}

pub(super) struct Access {
    pub call: InstId,
    pub action: Action,
    pub addressing: Addressing,
    pub lanes: Lanes,
    /// Among the call's arguments.
    positions: [usize; 3],
}

impl Access {
    pub fn read(module: &Module, call: InstId) -> Option<Self> {
        use {Action::*, Addressing::*};
        let (action, addressing) = match intrinsic_name(module, call) {
            "masked.load" => (Load, Contiguous),
            "masked.store" => (Store, Contiguous),
            "masked.gather" => (Load, Indexed),
            "masked.scatter" => (Store, Indexed),
            "masked.expandload" => (Load, Packed),
            "masked.compressstore" => (Store, Packed),
            "experimental.vector.histogram.add" => (Update(None), Indexed),
            "experimental.vector.histogram.uadd.sat" => (Update(Some("llvm.uadd.sat")), Indexed),
            "experimental.vector.histogram.umax" => (Update(Some("llvm.umax")), Indexed),
            "experimental.vector.histogram.umin" => (Update(Some("llvm.umin")), Indexed),
            _ => return None,
        };
        let positions = match action {
            Load => [0, 1, 2],
            Store => [1, 2, 0],
            Update(_) => [0, 2, 1],
        };
        let arguments = <[Value; 3]>::try_from(module.call_args(call)).ok()?;
        let lanes = module.types.lanes(module.type_of(arguments[positions[1]]))?;
        Some(Self { call, action, addressing, lanes, positions })
    }

    /// The address or addresses, the mask, and the data: what is stored, or what a load gives in disabled lanes.
    pub fn operands(&self, module: &Module) -> [Value; 3] {
        self.positions.map(|position| module.call_args(self.call)[position])
    }

    pub fn element_type(&self, module: &Module) -> TypeId {
        module.types.scalar(module.type_of(self.operands(module)[2]))
    }

    pub fn align(&self, module: &Module) -> Align {
        let set = module[self.call].op.as_call().map(|call| call.attributes.param(self.positions[0]));
        set.and_then(|set| Align::new(module.attributes.int(set, AttrKind::Alignment)?)).unwrap_or(Align::ONE)
    }

    /// What holds for the address of every lane.
    pub fn lane_align(&self, module: &Module) -> Align {
        let bytes = module.types.primitive_bits(self.element_type(module)) / 8;
        let step =
            Align::new(bytes & bytes.wrapping_neg()).filter(|_| self.addressing != Addressing::Indexed);
        self.align(module).min(step.unwrap_or(Align::MAX))
    }

    /// Absent for what no target keeps.
    pub fn shape(&self, b: &Builder, least_vscale: u32) -> Option<MaskedAccess> {
        let ty = self.element_type(b);
        let element = match b.types[ty] {
            _ if matches!(self.action, Action::Update(_)) => return None,
            Type::Int(bits) => Element::Int(bits),
            Type::Float(FloatKind::BFloat) => Element::BFloat,
            Type::Float(kind) => Element::Float(kind.bits()),
            Type::Pointer { .. } => Element::Pointer,
            _ => return None,
        };
        Some(MaskedAccess {
            addressing: self.addressing,
            is_store: self.action == Action::Store,
            element,
            lanes: self.lanes.min,
            is_aligned: self.align(b).bytes() >= b.layout().store_size(&b.types, ty),
            least_vscale,
        })
    }
}
