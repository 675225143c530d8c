use irpad_ir::{Align, Atomic, BlockId, Call, DebugRecord, Inst, InstId, Op, TailKind, Type, TypeId, Value};

use super::Printer;

/// What starts the second line of an `invoke`, a `callbr` or a `landingpad`.
const CONTINUATION: &str = "\n          ";

impl Printer<'_> {
    pub(super) fn instruction_line(&mut self, id: InstId) {
        self.module[id].records.iter().for_each(|record| self.debug_record(record));
        self.instruction(id);
        self.text("\n");
    }

    pub(super) fn instruction(&mut self, id: InstId) {
        let inst = &self.module[id];
        self.text("  ");
        self.mapped(id, |printer| {
            if inst.ty != TypeId::VOID {
                printer.value(id.into());
                printer.text(" = ");
            }
            printer.opcode(inst);
            printer.after_opcode(inst, printer.module.operands(id));
            printer.attachments(", ", &inst.attachments);
        });
        self.relocation_comment(id);
    }

    fn debug_record(&mut self, record: &DebugRecord) {
        self.text("    #dbg_");
        self.text(record.kind.keyword());
        self.text("(");
        self.separated(", ", record.operands.iter().copied().chain(record.location), Self::metadata);
        self.text(")\n");
    }

    fn opcode(&mut self, inst: &Inst) {
        if let Some(tail) = inst.op.as_call().and_then(|call| call.tail) {
            self.word(tail.keyword());
        }
        self.text(inst.op.keyword());
        if let Op::Load { atomic: Some(_), .. } | Op::Store { atomic: Some(_), .. } = inst.op {
            self.text(" atomic");
        }
        self.flags(inst.flags);
        let variant = match inst.op {
            Op::ICmp(predicate) => predicate.keyword(),
            Op::FCmp(predicate) => predicate.keyword(),
            Op::AtomicRmw { op, .. } => op.keyword(),
            _ => return,
        };
        self.text(" ");
        self.text(variant);
    }

    fn after_opcode(&mut self, inst: &Inst, operands: &[Value]) {
        match &inst.op {
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => return self.call(inst, call, operands),
            &Op::Fence(atomic) => return self.atomic(Some(atomic)),
            Op::Unreachable => return,
            _ => self.text(" "),
        }
        match inst.op {
            Op::Ret if operands.is_empty() => self.text("void"),
            Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_) => {
                self.operand(operands[0]);
                self.text(", ");
                self.value(operands[1]);
            }
            Op::Cast(_) | Op::VaArg => {
                self.enclosed("", operands, if inst.op == Op::VaArg { ", " } else { " to " });
                self.ty(inst.ty);
            }
            Op::Phi => self.phi(inst.ty, operands),
            Op::Switch => self.switch(operands),
            Op::IndirectBr => {
                self.operand(operands[0]);
                self.enclosed(", [", &operands[1..], "]");
            }
            Op::ShuffleVector => self.shuffle_operands(operands),
            Op::ExtractValue(ref path) | Op::InsertValue(ref path) => {
                self.operands(operands);
                path.iter().for_each(|&index| self.numbered(", ", index));
            }
            Op::Alloca { allocated, align } => self.alloca(inst.ty, allocated, align, operands[0]),
            Op::GetElementPtr { source } => {
                self.ty(source);
                self.enclosed(", ", operands, "");
            }
            Op::Load { align, atomic } => {
                self.ty(inst.ty);
                self.text(", ");
                self.access(operands, atomic, align);
            }
            Op::Store { align, atomic } => self.access(operands, atomic, align),
            Op::AtomicRmw { align, atomic, .. } => self.access(operands, Some(atomic), align),
            Op::CmpXchg { align, success, failure } => {
                self.operands(operands);
                self.atomic(Some(success));
                self.text(" ");
                self.text(failure.keyword());
                self.numbered(", align ", align.bytes());
            }
            Op::LandingPad { cleanup } => self.landing_pad(inst.ty, cleanup, operands),
            Op::CatchSwitch { .. } | Op::CatchPad | Op::CleanupPad | Op::CatchRet | Op::CleanupRet => {
                self.funclet(&inst.op, operands);
            }
            _ => self.operands(operands),
        }
    }

    fn phi(&mut self, ty: TypeId, operands: &[Value]) {
        self.ty(ty);
        self.text(" ");
        self.separated(", ", operands.chunks(2), |printer, edge| {
            printer.text("[ ");
            printer.separated(", ", edge.iter().copied(), Self::value);
            printer.text(" ]");
        });
    }

    fn switch(&mut self, operands: &[Value]) {
        self.enclosed("", &operands[..2], " [");
        operands[2..].chunks(2).for_each(|case| self.enclosed("\n    ", case, ""));
        self.text("\n  ]");
    }

    fn alloca(&mut self, pointer: TypeId, allocated: TypeId, align: Align, count: Value) {
        self.ty(allocated);
        if self.module.type_of(count) != TypeId::I32 || self.module.as_u64(count) != Some(1) {
            self.enclosed(", ", &[count], "");
        }
        self.numbered(", align ", align.bytes());
        if let Some(address_space @ 1..) = self.module.types.address_space(pointer) {
            self.numbered(", addrspace(", address_space);
            self.text(")");
        }
    }

    fn access(&mut self, operands: &[Value], atomic: Option<Atomic>, align: Align) {
        self.operands(operands);
        self.atomic(atomic);
        self.numbered(", align ", align.bytes());
    }

    fn atomic(&mut self, atomic: Option<Atomic>) {
        let Some(Atomic { ordering, scope }) = atomic else { return };
        if let Some(scope) = scope {
            self.quoted(" syncscope(", &self.module.names[scope]);
            self.text(")");
        }
        self.text(" ");
        self.text(ordering.keyword());
    }

    fn landing_pad(&mut self, ty: TypeId, cleanup: bool, clauses: &[Value]) {
        self.ty(ty);
        if cleanup {
            self.text(CONTINUATION);
            self.text("cleanup");
        }
        for &clause in clauses {
            self.text(CONTINUATION);
            let is_filter = matches!(self.module.types[self.module.type_of(clause)], Type::Array { .. });
            self.enclosed(if is_filter { "filter " } else { "catch " }, &[clause], "");
        }
    }

    fn funclet(&mut self, op: &Op, operands: &[Value]) {
        let (pad, rest) = match op {
            Op::CatchPad | Op::CleanupPad => (operands[operands.len() - 1], &operands[..operands.len() - 1]),
            _ => (operands[0], &operands[1..]),
        };
        self.word(if op.is_pad() { "within" } else { "from" });
        self.value(pad);
        let unwind = match *op {
            Op::CatchRet => return self.enclosed(" to ", rest, ""),
            Op::CleanupRet => rest,
            Op::CatchSwitch { has_unwind } => {
                let (unwind, handlers) = rest.split_at(has_unwind.into());
                self.enclosed(" [", handlers, "]");
                unwind
            }
            _ => return self.enclosed(" [", rest, "]"),
        };
        self.enclosed(" unwind ", unwind, if unwind.is_empty() { "to caller" } else { "" });
    }

    fn call(&mut self, inst: &Inst, call: &Call, operands: &[Value]) {
        let module = self.module;
        let callee = operands[operands.len() - 1];
        self.calling_convention(call.convention);
        self.attributes(call.attributes.ret);
        if !matches!(inst.op, Op::CallBr(_)) {
            self.code_address_space(module.type_of(callee));
        }
        self.text(" ");
        self.ty(if module.types.signature(call.signature).variadic { call.signature } else { inst.ty });
        self.text(" ");
        self.value(callee);
        self.arguments(inst, call, callee, &operands[..call.arg_count as usize]);
        self.group_reference(call.attributes.function);
        if !call.bundles.is_empty() {
            self.text(" [ ");
            self.separated(", ", call.bundle_ranges(), |printer, (tag, range)| {
                printer.quoted("", &module.names[tag]);
                printer.enclosed("(", &operands[range], ")");
            });
            self.text(" ]");
        }
        if let [normal, others @ ..] = &operands[call.data_operand_count()..operands.len() - 1] {
            self.text(CONTINUATION);
            self.enclosed("to ", &[*normal], "");
            let (open, close) = if let Op::Invoke(_) = inst.op { (" unwind ", "") } else { (" [", "]") };
            self.enclosed(open, others, close);
        }
    }

    fn arguments(&mut self, inst: &Inst, call: &Call, callee: Value, arguments: &[Value]) {
        let module = self.module;
        let intrinsic = callee.as_global().and_then(|callee| module[callee].as_function()?.intrinsic);
        self.text("(");
        self.separated(", ", arguments.iter().enumerate(), |printer, (index, &argument)| {
            if let Some(label) = intrinsic.and_then(|it| it.argument_label(index, module.as_u64(argument)?)) {
                printer.text(&label);
            }
            printer.ty(module.type_of(argument));
            printer.attributes(call.attributes.param(index));
            printer.text(" ");
            printer.value(argument);
        });
        let in_variadic =
            |block: BlockId| module.types.signature(module[module[block].function].value_type).variadic;
        if call.tail == Some(TailKind::MustTail) && inst.block().is_some_and(in_variadic) {
            self.text(if arguments.is_empty() { "..." } else { ", ..." });
        }
        self.text(")");
    }

    /// After a `gc.relocate`: the base and derived pointers that its indices stand for.
    fn relocation_comment(&mut self, inst: InstId) {
        if let Some(pointers) = relocated_pointers(self.module, inst) {
            self.text(" ; (");
            self.separated(", ", pointers, |printer, pointer| match pointer {
                Some(pointer) => printer.value(pointer),
                None => printer.text("undef"),
            });
            self.text(")");
        }
    }
}

fn relocated_pointers(module: &irpad_ir::Module, inst: InstId) -> Option<[Option<Value>; 2]> {
    let &[token, base, derived] = module.call_args(inst) else { return None };
    if module.type_of(token) != TypeId::TOKEN
        || !module.name_bytes(module.callee(inst)?).starts_with(b"llvm.experimental.gc.relocate")
    {
        return None;
    }
    // On the way that an exception takes, the token is the landing pad of the statepoint's `invoke`.
    let statepoint = token.as_inst().and_then(|token| match module[token].op {
        Op::LandingPad { .. } => module.terminator(module.predecessors(module[token].block()?).next()?),
        _ => Some(token),
    });
    Some([base, derived].map(|index| {
        let statepoint = statepoint?;
        let mut bundles = module[statepoint].op.as_call()?.bundle_ranges();
        let live = bundles.find(|&(tag, _)| &module.names[tag] == b"gc-live");
        let pointers =
            live.map_or(module.call_args(statepoint), |(_, range)| &module.operands(statepoint)[range]);
        pointers.get(module.as_u64(index)? as usize).copied()
    }))
}
