//! Target-independent intrinsics that belong to no larger family.

use super::floats;
use crate::verify::calls::CallSite;
use crate::verify::{Check, OrFail, Verifier};
use crate::{AttrKind, Constant, Linkage, Op, Through, TypeId};

/// Each immediate argument from the second on, with its name and the range that messages give for it.
pub fn immediates_at_most(site: CallSite, intrinsic: &str, limits: &[(&str, u64, &str)]) -> Check {
    for (index, &(role, most, range)) in (1..).zip(limits) {
        ensure!(site.immediate(index) <= most, "{role} argument to llvm.{intrinsic} must be {range}");
    }
    Ok(())
}

impl Verifier<'_> {
    pub(super) fn general(&mut self, site: CallSite, name: &str) -> Check {
        match name {
            "is.fpclass" => floats::class_mask(site, name),
            "fptrunc.round" => floats::rounded_truncation(site),
            "lrint" | "llrint" | "lround" | "llround" => self.rounding_to_integer(site),
            "experimental.vector.match" => self.vector_match(site),
            "localescape" => self.local_escape(site),
            "localrecover" => self.local_recover(site),
            "experimental.noalias.scope.decl" => self.scope_declaration(site),
            "experimental.guard" => self.has_deoptimization_state(site, "experimental_guard"),
            "experimental.deoptimize" => self.deoptimization(site),
            "callbr.landingpad" => self.branch_landing(site),
            "coro.id" => self.coroutine_info(site),
            "ptrmask" => self.pointer_mask(site),
            "preserve.array.access.index" | "preserve.struct.access.index" => self.has_element_type(site, 0),
            "prefetch" => immediates_at_most(
                site,
                name,
                &[("rw", 1, "0-1"), ("locality", 3, "0-3"), ("cache type", 1, "0-1")],
            ),
            _ if name.ends_with(".element.unordered.atomic") => self.atomic_block_copy(site, name),
            _ => self.integer_rule(site, name).and_then(|()| self.operand_rule(site, name)),
        }
    }

    fn integer_rule(&self, site: CallSite, name: &str) -> Check {
        let (types, result) = (self.types, site.signature.ret);
        let bits = types.int_bits(types.scalar(result)).map_or(0, u64::from);
        match name {
            "bswap" => ensure!(bits.is_multiple_of(16), "bswap must be an even number of bytes"),
            "ucmp" | "scmp" => {
                let (ours, theirs) = (types.lanes(result), types.lanes(site.arg_type(0)));
                ensure!(bits >= 2, "result type must be at least 2 bits wide");
                ensure!(
                    ours.is_some() == theirs.is_some(),
                    "ucmp/scmp argument and result types must both be either vector or scalar types"
                );
                ensure!(ours == theirs, "return type and arguments must have the same number of elements");
            }
            "smul.fix" | "smul.fix.sat" | "sdiv.fix" | "sdiv.fix.sat" => ensure!(
                site.immediate(2) < bits,
                "the scale of s[mul|div]_fix[_sat] must be less than the width of the operands"
            ),
            "umul.fix" | "umul.fix.sat" | "udiv.fix" | "udiv.fix.sat" => ensure!(
                site.immediate(2) <= bits,
                "the scale of u[mul|div]_fix[_sat] must be less than or equal to the width of the operands"
            ),
            "stepvector" => {
                ensure!(
                    bits >= 8,
                    "stepvector only supported for vectors of integers with a bitwidth of at least 8."
                );
            }
            "get.active.lane.mask" => ensure!(bits == 1, "get_active_lane_mask: element type is not i1"),
            "experimental.get.vector.length" => {
                ensure!(site.signed_immediate(1) > 0, "get_vector_length: VF must be positive");
            }
            "invariant.start" => {
                ensure!(
                    site.signed_immediate(0) >= -1,
                    "invariant_start parameter must be -1, 0 or a positive number"
                );
            }
            "get.dynamic.area.offset" => ensure!(
                types.int_bits(result) == Some(self.layout.pointer_bits(self.layout.alloca_address_space)),
                "get_dynamic_area_offset result type must be scalar integer matching alloca address space \
                 width"
            ),
            _ => {}
        }
        Ok(())
    }

    fn operand_rule(&self, site: CallSite, name: &str) -> Check {
        let (module, result) = (self.module, site.signature.ret);
        let stripped = |index| self.module.base_pointer(site.args[index], Through::ZeroOffsets);
        match name {
            "lifetime.start" | "lifetime.end" => ensure!(
                self.is_alloca(site.args[0]) || module.constant(site.args[0]) == Some(&Constant::Poison),
                "llvm.lifetime.start/end can only be used on alloca or poison"
            ),
            "stackprotector" => {
                ensure!(
                    self.is_alloca(stripped(1)),
                    "llvm.stackprotector parameter #2 must resolve to an alloca."
                );
            }
            "init.trampoline" => {
                ensure!(
                    self.as_function(stripped(1)).is_some(),
                    "llvm.init_trampoline parameter #2 must resolve to a function."
                );
            }
            "eh.exceptioncode" | "eh.exceptionpointer" => {
                ensure!(
                    self.op_of(site.args[0]) == Some(&Op::CatchPad),
                    "eh.exceptionpointer argument must be a catchpad"
                );
            }
            "threadlocal.address" => {
                let global = site.args[0]
                    .as_global()
                    .or_fail("llvm.threadlocal.address first argument must be a GlobalValue")?;
                ensure!(
                    module[global].thread_local.is_some(),
                    "llvm.threadlocal.address operand isThreadLocal() must be true"
                );
            }
            "thread.pointer" => ensure!(
                self.types.address_space(result) == Some(self.layout.globals_address_space),
                "llvm.thread.pointer intrinsic return type must be for the globals address space"
            ),
            "experimental.patchpoint" if site.call.convention.keyword() == Some("anyregcc") => {
                ensure!(
                    !self.types.is_aggregate(result),
                    "patchpoint: invalid return type used with anyregcc"
                );
            }
            "experimental.memset.pattern" => {
                ensure!(self.is_sized(site.arg_type(1)), "unsized types cannot be used as memset patterns");
            }
            "va_start" => ensure!(self.caller_type().variadic, "va_start called in a non-varargs function"),
            "reloc.none" => {
                ensure!(site.string_arg(0).is_some(), "llvm.reloc.none argument must be a metadata string")
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn has_element_type(&self, site: CallSite, index: usize) -> Check {
        let which = ["first", "second"][index];
        ensure!(
            site.element_type(index).is_some(),
            "Intrinsic requires elementtype attribute on {which} argument."
        );
        Ok(())
    }

    fn atomic_block_copy(&self, site: CallSite, name: &str) -> Check {
        let size = site.immediate(3);
        ensure!(
            size.is_power_of_two(),
            "element size of the element-wise atomic memory intrinsic must be a power of 2"
        );
        let pointers =
            if name.starts_with("memset") { &["destination"][..] } else { &["destination", "source"] };
        for (index, role) in pointers.iter().enumerate() {
            let align = self.module.attributes.int(site.call.attributes.param(index), AttrKind::Alignment);
            ensure!(align >= Some(size), "incorrect alignment of the {role} argument");
        }
        Ok(())
    }

    fn pointer_mask(&self, site: CallSite) -> Check {
        let (types, pointer, mask) = (self.types, site.arg_type(0), site.arg_type(1));
        let space = (types.address_space(types.scalar(pointer)))
            .or_fail("llvm.ptrmask intrinsic first argument must be pointer or vector of pointers")?;
        let same_use = types.is_vector(pointer) == types.is_vector(mask);
        ensure!(same_use, "llvm.ptrmask intrinsic arguments must be both scalars or both vectors");
        let same_length = types.lanes(pointer) == types.lanes(mask);
        ensure!(same_length, "llvm.ptrmask intrinsic arguments must have the same number of elements");
        ensure!(
            types.int_bits(types.scalar(mask)) == Some(self.layout.index_bits(space)),
            "llvm.ptrmask intrinsic second argument bitwidth must match pointer index type size of first \
             argument"
        );
        Ok(())
    }

    fn coroutine_info(&self, site: CallSite) -> Check {
        let (module, info) = (self.module, self.module.base_pointer(site.args[3], Through::ZeroOffsets));
        if module.is_zero(info) {
            return Ok(());
        }
        let is_final = |&id: &_| !self.is_interposable(id) && module[id].linkage != Linkage::Appending;
        let variable = info.as_global().filter(is_final).and_then(|id| module[id].as_variable());
        let contents =
            variable.filter(|it| it.constant && !it.externally_initialized).and_then(|it| it.initializer);
        let contents =
            contents.or_fail("info argument of llvm.coro.id must refer to an initialized constant")?;
        let (types, ty) = (self.types, module.type_of(contents));
        let is_data =
            !types.is_struct(ty) && types.parts(ty).all(|part| types.is_int(part) || types.is_float(part));
        ensure!(
            matches!(module.constant(contents), Some(Constant::Aggregate(_)))
                && types.is_aggregate(ty)
                && !is_data,
            "info argument of llvm.coro.id must refer to either a struct or an array"
        );
        Ok(())
    }

    fn has_deoptimization_state(&self, site: CallSite, name: &str) -> Check {
        ensure!(matches!(self.module[site.inst].op, Op::Call(_)), "{name} cannot be invoked");
        ensure!(site.bundle_count("deopt") == 1, "{name} must have exactly one \"deopt\" operand bundle");
        Ok(())
    }

    fn deoptimization(&self, site: CallSite) -> Check {
        let (module, result) = (self.module, site.signature.ret);
        self.has_deoptimization_state(site, "experimental_deoptimize")?;
        ensure!(
            result == self.caller_type().ret,
            "experimental_deoptimize return type must match caller return type"
        );
        let ret = (module[site.inst].next().filter(|&next| module[next].op == Op::Ret))
            .or_fail("calls to experimental_deoptimize must be followed by a return")?;
        ensure!(
            result == TypeId::VOID || module.operands(ret) == [site.inst.into()],
            "calls to experimental_deoptimize must be followed by a return of the value computed by \
             experimental_deoptimize"
        );
        Ok(())
    }

    fn branch_landing(&self, site: CallSite) -> Check {
        let module = self.module;
        let branch = site.args[0].as_inst().and_then(|branch| Some((branch, self.indirect_targets(branch)?)));
        let (branch, targets) = branch.or_fail("intrinstic requires callbr operand")?;
        let Some(block) = module[site.inst].block() else { return Ok(()) };
        let source =
            self.unique_predecessor(block).or_fail("Intrinsic in block must have 1 unique predecessor")?;
        ensure!(
            module[branch].block() == Some(source),
            "Intrinsic must have corresponding callbr in predecessor"
        );
        ensure!(
            targets.contains(&block.into()),
            "Intrinsic's corresponding callbr must have intrinsic's parent basic block in indirect \
             destination list"
        );
        ensure!(module[site.inst].previous().is_none(), "No other instructions may proceed intrinsic");
        Ok(())
    }
}
