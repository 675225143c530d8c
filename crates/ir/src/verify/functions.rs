//! A function's header, and the walk through its body.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::attributes::{Owner, Subject};
use super::{Check, Fault, Verifier, convergence, debug_info, exceptions};
use crate::{
    AttrKind, BlockId, Dominators, Function, FunctionType, GlobalId, InstId, Linkage, MdKind, Op, Type,
    TypeId, Value,
};

/// What is known of the function at hand.
#[derive(Default)]
pub struct Body {
    function: Option<GlobalId>,
    /// Not computed for a function whose values stay in their blocks.
    dominators: OnceCell<Dominators>,
    /// The numbers of unnamed values, for messages.
    slots: OnceCell<FxHashMap<Value, usize>>,
    pub exceptions: exceptions::Memory,
    pub convergence: convergence::Memory,
    pub debug_info: debug_info::FunctionMemory,
}

impl<'m> Verifier<'m> {
    pub(super) fn current(&self) -> GlobalId {
        self.body.function.expect("a function at hand")
    }

    pub(super) fn caller(&self) -> &'m Function {
        self.module.function(self.current())
    }

    pub(super) fn caller_type(&self) -> &'m FunctionType {
        self.types.signature(self.module[self.current()].value_type)
    }

    pub(super) fn dominators(&self) -> &Dominators {
        self.body.dominators.get_or_init(|| Dominators::new(self.module, self.current()))
    }

    /// `%name`, or the number that the value prints with.
    pub(super) fn local_name(&self, value: impl Into<Value>) -> String {
        let (module, value) = (self.module, value.into());
        let number_all = || {
            let all = module.locals(self.current());
            all.filter(|&v| module.name(v).is_none() && module.type_of(v) != TypeId::VOID).zip(0..).collect()
        };
        module.name_text(value).unwrap_or_else(|| {
            let slot = self.body.slots.get_or_init(number_all).get(&value);
            slot.map_or("an unnamed value".into(), |slot| format!("%{slot}"))
        })
    }

    pub(super) fn function(&mut self, id: GlobalId) {
        let (module, span) = (self.module, self.module[id].span);
        self.body = Body { function: Some(id), ..Body::default() };
        let function = self.caller();
        if let Some(&open) = function.blocks.iter().find(|&&block| module.terminator(block).is_none()) {
            let name = String::from_utf8_lossy(module.name_bytes(id.into()));
            let fault = fault!("Basic Block in function '{name}' does not have terminator!");
            return self.faults.push(fault.at(module[open].span));
        }
        self.report(span, |this| this.global(id));
        self.report(span, Self::header);
        self.report(span, |this| module[id].operands().try_for_each(|held| this.constant(held)));
        self.report(span, |this| this.function_attachments());
        self.report(
            span,
            |this| if function.blocks.is_empty() { this.declaration() } else { this.definition() },
        );
        self.report(span, |this| this.locations_are_in_function().map_err(Fault::in_debug_info));
        function.blocks.iter().for_each(|&block| self.block(block));
        self.report(span, |this| this.sibling_pads());
        self.convergence_regions();
    }

    fn header(&mut self) -> Check {
        let (id, function, signature) = (self.current(), self.caller(), self.caller_type());
        let attributes = &function.attributes;
        ensure!(self.module[id].linkage != Linkage::Common, "Functions may not have common linkage");
        let returns_in_memory = (0..2).any(|index| self.has(attributes.param(index), AttrKind::StructRet));
        ensure!(!returns_in_memory || signature.ret == TypeId::VOID, "Invalid struct return type!");
        let owner = if self.is_reserved(id) { Owner::Intrinsic } else { Owner::Plain };
        let subject = Subject { list: attributes, signature: self.module[id].value_type, owner };
        self.report(self.span(id), |this| this.attribute_list(subject, this.span(id)));
        self.attributes_of_function()?;
        self.convention(returns_in_memory)?;
        for &argument in &function.arguments {
            self.parameter(argument.into(), owner).map_err(|fault| fault.at(self.span(argument)))?;
        }
        if owner == Owner::Plain {
            ensure!(!self.is_token_like(signature.ret), "Function returns a token but isn't an intrinsic");
            ensure!(
                self.types[signature.ret] != Type::X86Amx,
                "Function returns a x86_amx but isn't an intrinsic"
            );
        }
        Ok(())
    }

    fn parameter(&self, argument: Value, owner: Owner) -> Check {
        let ty = self.module.type_of(argument);
        let is_naked = || self.has(self.caller().attributes.function, AttrKind::Naked);
        ensure!(!self.module.is_used(argument) || !is_naked(), "cannot use argument of naked function");
        ensure!(self.types.is_first_class(ty), "Function arguments must have first-class types!");
        if owner == Owner::Plain {
            ensure!(ty != TypeId::METADATA, "Function takes metadata but isn't an intrinsic");
            ensure!(!self.is_token_like(ty), "Function takes token but isn't an intrinsic");
            ensure!(self.types[ty] != Type::X86Amx, "Function takes x86_amx but isn't an intrinsic");
        }
        if self.argument_has(argument, AttrKind::SwiftError) {
            self.swifterror_uses(argument)
        } else {
            Ok(())
        }
    }

    fn convention(&self, returns_in_memory: bool) -> Check {
        let (function, signature) = (self.caller(), self.caller_type());
        let first = function.attributes.param(0);
        match function.convention.keyword().unwrap_or_default() {
            "x86_intrcc" => {
                let takes_frame = signature.params.is_empty() || self.has(first, AttrKind::ByVal);
                ensure!(takes_frame, "Calling convention parameter requires byval");
                return Ok(());
            }
            name @ ("spir_kernel" | "amdgpu_kernel" | "amdgpu_cs_chain" | "amdgpu_cs_chain_preserve") => {
                ensure!(signature.ret == TypeId::VOID, "Calling convention requires void return type");
                ensure!(!returns_in_memory, "Calling convention does not allow sret");
                if name != "spir_kernel" {
                    self.parameters_avoid_stack()?;
                }
            }
            "amdgpu_vs" | "amdgpu_hs" | "amdgpu_gs" | "amdgpu_ps" | "amdgpu_cs" => {
                ensure!(!returns_in_memory, "Calling convention does not allow sret");
                self.parameters_avoid_stack()?;
            }
            "amdgpu_gfx_whole_wave" => {
                let takes_mask = signature.params.first() == Some(&TypeId::I1);
                ensure!(takes_mask, "Calling convention requires first argument to be i1");
                let in_register = self.has(first, AttrKind::InReg);
                ensure!(!in_register, "Calling convention requires first argument to not be inreg");
            }
            "fastcc" | "coldcc" | "intel_ocl_bicc" | "ptx_kernel" | "ptx_device" => {}
            _ => return Ok(()),
        }
        ensure!(!signature.variadic, "Calling convention does not support varargs or perfect forwarding!");
        Ok(())
    }

    fn parameters_avoid_stack(&self) -> Check {
        for (&set, &ty) in self.caller().attributes.params.iter().zip(&self.caller_type().params) {
            for kind in [AttrKind::ByVal, AttrKind::Preallocated, AttrKind::InAlloca] {
                ensure!(!self.has(set, kind), "Calling convention disallows {}", kind.keyword());
            }
            let on_stack = self.types.address_space(ty) == Some(self.layout.alloca_address_space);
            ensure!(
                !(on_stack && self.has(set, AttrKind::ByRef)),
                "Calling convention disallows stack byref"
            );
        }
        Ok(())
    }

    fn declaration(&mut self) -> Check {
        let module = self.module;
        for (kind, node) in module[self.current()].attachments.iter() {
            if kind == MdKind::DBG && module.metadata.node(node).is_some_and(|node| node.distinct) {
                return Err(
                    fault!("function declaration may only have a unique !dbg attachment").in_debug_info()
                );
            }
            ensure!(kind != MdKind::PROF, "function declaration may not have a !prof attachment");
            self.node_graph(node, true);
        }
        ensure!(
            self.caller().personality.is_none(),
            "Function declaration shouldn't have a personality routine"
        );
        self.intrinsic_declaration()
    }

    fn definition(&mut self) -> Check {
        let (module, entry) = (self.module, self.caller().blocks[0]);
        ensure!(!self.is_reserved(self.current()), "llvm intrinsics cannot be defined!");
        if let Some(jump) = module.predecessors(entry).find_map(|block| module.terminator(block)) {
            let fault = fault!("Entry block to function must not have predecessors!").at(self.span(jump));
            return Err(fault.note_at(self.span(entry), "this block is the first, so it is the entry"));
        }
        let mut previous = None;
        for (kind, node) in module[self.current()].attachments.iter() {
            let repeats = previous.replace(kind) == Some(kind);
            match kind {
                MdKind::DBG => self.subprogram_of_definition(node, repeats).map_err(Fault::in_debug_info)?,
                MdKind::PROF => ensure!(!repeats, "function must have a single !prof attachment"),
                MdKind::KCFI_TYPE => ensure!(!repeats, "function must have a single !kcfi_type attachment"),
                _ => {}
            }
            self.node_graph(node, kind == MdKind::DBG);
        }
        Ok(())
    }

    fn block(&mut self, block: BlockId) {
        let module = self.module;
        self.report(self.span(block), |this| this.phis_match_predecessors(block));
        self.body.convergence.start_block();
        for inst in module.block_insts(block) {
            let span = module.source_span(inst);
            self.debug_records(inst);
            self.report(span, |this| {
                this.position(inst)?;
                this.instruction(inst)
            });
            self.report(span, |this| this.operands(inst, block));
            self.visited_insts.insert(inst);
            self.instruction_attachments(inst);
        }
    }

    fn position(&self, inst: InstId) -> Check {
        let (module, inst) = (self.module, &self.module[inst]);
        ensure!(
            !inst.op.is_terminator() || inst.next().is_none(),
            "Terminator found in the middle of a basic block!"
        );
        match inst.previous().filter(|&before| matches!(inst.op, Op::Phi) && module[before].op != Op::Phi) {
            Some(before) => Err(fault!("PHI nodes not grouped at top of basic block!")
                .note_at(self.span(before), "every phi of the block must come before this")),
            None => Ok(()),
        }
    }
}
