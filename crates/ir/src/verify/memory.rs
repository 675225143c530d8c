//! Instructions that allocate, address, read or write memory.

use super::type_facts::TypeFacts;
use super::{Check, OrFail, Verifier};
use crate::{Atomic, AtomicOrdering, AttrKind, Constant, Flags, InstId, Op, RmwOp, Type, TypeId, Use, Value};

impl Verifier<'_> {
    pub(super) fn memory_operation(&self, id: InstId) -> Check {
        use AtomicOrdering::*;
        let (module, types, inst) = (self.module, self.types, &self.module[id]);
        let ty = |value| module.type_of(value);
        match (&inst.op, module.operands(id)) {
            (&Op::Alloca { allocated, .. }, &[count]) => self.alloca(id, allocated, count),
            (&Op::Load { atomic, .. }, &[address]) => {
                ensure!(types.is_pointer(ty(address)), "Load operand must be a pointer.");
                ensure!(self.is_sized(inst.ty), "loading unsized types is not allowed");
                let releases = matches!(atomic, Some(Atomic { ordering: Release | AcqRel, .. }));
                ensure!(!releases, "Load cannot have Release ordering");
                atomic.map_or(Ok(()), |_| self.atomic_access("load", inst.ty))
            }
            (&Op::Store { atomic, .. }, &[value, address]) => {
                ensure!(types.is_pointer(ty(address)), "Store operand must be a pointer.");
                ensure!(self.is_sized(ty(value)), "storing unsized types is not allowed");
                let acquires = matches!(atomic, Some(Atomic { ordering: Acquire | AcqRel, .. }));
                ensure!(!acquires, "Store cannot have Acquire ordering");
                atomic.map_or(Ok(()), |_| self.atomic_access("store", ty(value)))
            }
            (Op::Fence(atomic), []) => {
                ensure!(
                    atomic.ordering > Monotonic,
                    "fence instructions may only have acquire, release, acq_rel, or seq_cst ordering."
                );
                Ok(())
            }
            (Op::CmpXchg { .. }, &[_, expected, _]) => {
                let comparable = types.is_int(ty(expected)) || types.is_pointer(ty(expected));
                ensure!(comparable, "cmpxchg operand must have integer or pointer type");
                self.atomic_size(ty(expected))
            }
            (&Op::AtomicRmw { op, atomic, .. }, &[_, value]) => {
                ensure!(atomic.ordering != Unordered, "atomicrmw instructions cannot be unordered.");
                self.read_modify_write(op, ty(value))
            }
            (&Op::GetElementPtr { source }, [base, indices @ ..]) => {
                self.address(source, ty(*base), indices, inst.ty)
            }
            (op, _) => Err(fault!("Wrong number of operands for {}", op.keyword())),
        }
    }

    fn alloca(&self, id: InstId, allocated: TypeId, count: Value) -> Check {
        let (module, types) = (self.module, self.types);
        ensure!(self.is_sized(allocated), "Cannot allocate unsized type");
        ensure!(!self.type_is(allocated, TypeFacts::NOT_LOCAL), "Alloca has illegal target extension type");
        ensure!(types.is_int(module.type_of(count)), "Alloca array size must have integer type");
        if module[id].flags.contains(Flags::SWIFTERROR) {
            ensure!(types.is_pointer(allocated), "swifterror alloca must have pointer type");
            ensure!(module.as_u64(count) == Some(1), "swifterror alloca must not be array allocation");
            self.swifterror_uses(id.into())?;
        }
        if let Some("amdgcn" | "r600") = module.triple.split('-').next() {
            ensure!(
                types.address_space(module[id].ty) == Some(5),
                "alloca on amdgpu must be in addrspace(5)"
            );
        }
        Ok(())
    }

    /// The slot lives in a register, so its address must not escape.
    pub(super) fn swifterror_uses(&self, slot: Value) -> Check {
        for Use { user, index } in self.module.uses(slot) {
            let is_unmarked = || {
                let site = self.call_site(user);
                site.is_some_and(|site| {
                    index < site.args.len() && !site.param_has(index, AttrKind::SwiftError)
                })
            };
            let message = match self.module[user].op {
                Op::Store { .. } if self.module.operands(user).get(1) != Some(&slot) => {
                    "swifterror value should be the second operand when used by stores"
                }
                Op::Call(_) | Op::Invoke(_) if is_unmarked() => {
                    "swifterror value when used in a callsite should be marked with swifterror attribute"
                }
                Op::Load { .. } | Op::Store { .. } | Op::Call(_) | Op::Invoke(_) => continue,
                _ => "swifterror value can only be loaded and stored from, or as a swifterror argument!",
            };
            return Err(fault!("{message}").at(self.span(user)));
        }
        Ok(())
    }

    fn atomic_access(&self, name: &str, ty: TypeId) -> Check {
        let lane = &self.types[self.types.scalar(ty)];
        ensure!(
            matches!(lane, Type::Int(_) | Type::Byte(_) | Type::Float(_) | Type::Pointer { .. }),
            "atomic {name} operand must have integer, pointer, floating point, or vector type!"
        );
        self.atomic_size(ty)
    }

    fn atomic_size(&self, ty: TypeId) -> Check {
        let bits = self.layout.size_in_bits(self.types, ty);
        ensure!(bits >= 8, "atomic memory access' size must be byte-sized");
        ensure!(bits.is_power_of_two(), "atomic memory access' operand must have a power-of-two size");
        Ok(())
    }

    fn read_modify_write(&self, op: RmwOp, ty: TypeId) -> Check {
        let types = self.types;
        let (valid, wanted) = match op {
            RmwOp::Xchg => (!types.is_vector(ty) && !types.is_aggregate(ty), "integer or floating point"),
            _ if op.is_float() => {
                (types.is_float_or_vector(ty), "floating-point or fixed vector of floating-point")
            }
            _ => (types.is_int(ty), "integer"),
        };
        ensure!(valid, "atomicrmw {} operand must have {wanted} type!", op.keyword());
        self.atomic_size(ty)
    }

    fn address(&self, source: TypeId, base: TypeId, indices: &[Value], result: TypeId) -> Check {
        let (module, types) = (self.module, self.types);
        ensure!(types.is_pointer_or_vector(base), "GEP base pointer is not a vector or a vector of pointers");
        ensure!(self.is_sized(source), "GEP into unsized type!");
        ensure!(
            !(types.is_struct(source) && self.type_is(source, TypeFacts::SCALABLE)),
            "getelementptr cannot target structure that contains scalable vectortype"
        );
        ensure!(types.scalar(base) == types.scalar(result), "GEP address space doesn't match type");
        let fits = |ty| !types.is_vector(ty) || types.lanes(ty) == types.lanes(result);
        ensure!(fits(base), "Vector GEP result width doesn't match operand's");
        let mut reached = source;
        for (position, &index) in indices.iter().enumerate() {
            ensure!(types.is_int_or_vector(module.type_of(index)), "GEP indexes must be integers");
            ensure!(fits(module.type_of(index)), "Invalid GEP index vector width");
            if position > 0 {
                let field = if types.is_struct(reached) { self.uniform_index(index) } else { Some(0) };
                let member = field.and_then(|field| types.member(reached, field));
                reached = member.or_fail("Invalid indices for GEP pointer type!")?;
            }
        }
        Ok(())
    }

    fn uniform_index(&self, index: Value) -> Option<u64> {
        match *self.module.constant(index)? {
            Constant::Splat(lane) => self.module.as_u64(lane),
            Constant::Zero => Some(0),
            _ => self.module.as_u64(index),
        }
    }
}
