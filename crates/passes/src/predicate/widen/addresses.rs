//! A load or a store for all lanes: contiguous, strided, or with an address for each lane.

use irpad_ir::{Align, BinaryOp, CastOp, InstId, TypeId, Value, VpOp};

use super::count::with_constant;
use super::emit::Emitter;
use super::linear::{Extension, Linear};
use crate::predicate::guard;

const START: &str = "address in the first iteration";
const FIRST_LANE: &str = "address of the first lane";
const ACCESS: &str = "access of the enabled lanes";

impl Emitter<'_, '_> {
    pub fn widen_access(&mut self, inst: InstId, mut align: Align, mask: Value) -> Value {
        let (address, lane_type) = guard::access(self.b, inst);
        let access = &self.plan.accesses[&inst];
        let stored = (self.b.operands(inst).len() == 2).then(|| self.vector(self.b.operands(inst)[0]));
        // Only a scatter says which of two lanes with one address writes last.
        let linear = access
            .address
            .as_ref()
            .filter(|linear| stored.is_none() || linear.stride.unsigned_abs() >= access.size as u64);
        let (ops, place) = match linear {
            None => ([VpOp::Gather, VpOp::Scatter], vec![self.vector(address)]),
            Some(linear) => {
                // The first lane may be disabled, and is then only as aligned as the stride makes it.
                align = Align::new(1 << linear.stride.trailing_zeros().min(32))
                    .map_or(align, |kept| kept.min(align));
                let (first, index_type) = self.first_lane(inst, linear, lane_type);
                let bits = self.b.layout().size_in_bits(&self.b.types, lane_type);
                if linear.stride == access.size && bits % 8 == 0 {
                    ([VpOp::Load, VpOp::Store], vec![first])
                } else {
                    (
                        [VpOp::StridedLoad, VpOp::StridedStore],
                        vec![first, self.b.int(index_type, linear.stride)],
                    )
                }
            }
        };
        (self.b.rule, self.b.source) = (ACCESS, inst);
        let position = usize::from(stored.is_some());
        let ty = if stored.is_some() { TypeId::VOID } else { self.b.types.vector(lane_type, self.lanes) };
        let result = self.vp(ops[position], ty, &[stored.as_slice(), &place].concat(), mask);
        self.b.align_argument(position, align);
        result
    }

    /// With the type of its offsets. It is not `inbounds`, for the lane may be disabled.
    fn first_lane(&mut self, inst: InstId, linear: &Linear, lane_type: TypeId) -> (Value, TypeId) {
        let base = self.scalar(linear.base.expect("an address has a base"));
        let space = self.b.types.address_space(self.b.type_of(base)).unwrap_or_default();
        let bits = self.b.layout().index_bits(space);
        let ty = self.b.types.int(bits);
        if let Some(&known) = self.addresses.get(linear) {
            return (known, ty);
        }
        let start = self.before_loop(START, inst, |this| this.start_address(base, linear, ty));
        (self.b.rule, self.b.source) = (FIRST_LANE, inst);
        let size = self.b.layout().alloc_size(&self.b.types, lane_type) as i64;
        let (unit, units) = if linear.stride % size == 0 {
            (lane_type, linear.stride / size)
        } else {
            (TypeId::I8, linear.stride)
        };
        let index = self.b.resize(self.index, ty);
        let offset = with_constant(self.b, BinaryOp::Mul, index, units);
        let first = if units == 0 { start } else { self.b.offset(unit, start, offset) };
        let name = [self.b.name_bytes(base), b".at"].concat();
        self.addresses.insert(linear.clone(), if units == 0 { first } else { self.b.named(first, name) });
        (first, ty)
    }

    fn start_address(&mut self, base: Value, linear: &Linear, ty: TypeId) -> Value {
        let mut offsets = Vec::new();
        for (&(term, extension), &factor) in &linear.terms {
            let term = self.scalar(term);
            let term =
                self.b.cast(if extension == Extension::Zero { CastOp::ZExt } else { CastOp::SExt }, term, ty);
            offsets.push(with_constant(self.b, BinaryOp::Mul, term, factor));
        }
        offsets.extend((linear.offset != 0).then(|| self.b.int(ty, linear.offset)));
        offsets.into_iter().fold(base, |address, offset| self.b.offset(TypeId::I8, address, offset))
    }
}
