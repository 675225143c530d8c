//! Where divergence starts and where it stops, by the target's rules.

use irpad_ir::{
    ArgId, AttrKind, BinaryOp, CastOp, Constant, GlobalId, InlineAsm, InstId, Module, Op, TypeId, Value,
};
use irpad_target::{ATOMIC, Arch, Target, Variance, is_scalar_register};

const VECTOR_REGISTER: Variance = Variance::Divergent("it reads a vector register");

pub(super) struct Sources<'a> {
    module: &'a Module,
    function: GlobalId,
    target: Target<'a>,
    /// What `!reqd_work_group_size` asks for, in x, y and z.
    group: Option<[u64; 3]>,
}

impl<'a> Sources<'a> {
    /// Absent if nothing can diverge.
    pub fn new(module: &'a Module, function: GlobalId, target: Target<'a>) -> Option<Self> {
        let sources = Self { module, function, target, group: required_group_size(module, function) };
        (target.has_divergence() && !(sources.is_amdgpu() && sources.has_one_thread())).then_some(sources)
    }

    fn is_amdgpu(&self) -> bool {
        self.target.arch == Some(Arch::AmdGcn)
    }

    fn has_one_thread(&self) -> bool {
        let attributes = self.module.function(self.function).attributes.function;
        let range = self.module.attributes.string(attributes, "amdgpu-flat-work-group-size");
        self.group.map_or(range == Some(b"1,1"), |group| group == [1; 3])
    }

    pub fn of_argument(&self, argument: ArgId) -> Variance {
        let function = self.module.function(self.function);
        let has = |kind| self.module.argument_has(argument, kind);
        match (self.is_amdgpu(), function.convention.keyword().unwrap_or_default()) {
            (false, "ptx_kernel") | (true, "amdgpu_kernel" | "spir_kernel") => Variance::Uniform,
            (false, _) => Variance::Divergent("each thread passes its own arguments to a device function"),
            _ if has(AttrKind::InReg) => Variance::Uniform,
            (_, convention) if convention.starts_with("amdgpu_") && has(AttrKind::ByVal) => Variance::Uniform,
            _ => Variance::Divergent("outside a kernel, an argument without `inreg` is in a vector register"),
        }
    }

    pub fn of_instruction(&self, inst: InstId) -> Variance {
        let (module, operands) = (self.module, self.module.operands(inst));
        match &module[inst].op {
            Op::Load { atomic: Some(_), .. } | Op::Store { atomic: Some(_), .. } | Op::Fence(_)
                if !self.is_amdgpu() =>
            {
                ATOMIC
            }
            Op::Load { .. } => self.target.load_variance(self.address_space(operands[0]).unwrap_or(0)),
            Op::AtomicRmw { .. } | Op::CmpXchg { .. } => ATOMIC,
            Op::Call(_) => self.of_call(inst, None),
            _ if !self.is_amdgpu() => Variance::AsOperands,
            Op::Invoke(_) => Variance::Divergent("the callee may return anything"),
            Op::Cast(CastOp::AddrSpaceCast) => self.of_pointer_cast(inst),
            Op::ExtractValue(path) if self.is_uniform_member(operands[0], path) => Variance::Uniform,
            &Op::Binary(op) if self.drops_lane_bits(op, operands[0], operands[1]) => Variance::Uniform,
            _ => Variance::AsOperands,
        }
    }

    /// `member` picks one of inline assembly's outputs.
    fn of_call(&self, call: InstId, member: Option<u32>) -> Variance {
        let module = self.module;
        match module.called_intrinsic(call).map(|intrinsic| intrinsic.name()) {
            Some(name) if !self.is_amdgpu() => self.target.intrinsic_variance(name),
            Some("llvm.read_register") if self.reads_vector_register(call) => VECTOR_REGISTER,
            Some("llvm.amdgcn.addrspacecast.nonnull") => self.of_pointer_cast(call),
            Some("llvm.amdgcn.workitem.id.y") if self.is_constant_in_wave(1) => Variance::AsOperands,
            Some("llvm.amdgcn.workitem.id.z") if self.is_constant_in_wave(2) => Variance::AsOperands,
            Some(name) => self.target.intrinsic_variance(name),
            None => match module.callee(call).and_then(|callee| module.constant(callee)) {
                Some(Constant::InlineAsm(asm)) if self.is_amdgpu() => of_assembly(asm, member),
                _ => Variance::Divergent("the callee may return anything"),
            },
        }
    }

    fn address_space(&self, pointer: Value) -> Option<u32> {
        self.module.types.address_space(self.module.types.scalar(self.module.type_of(pointer)))
    }

    fn of_pointer_cast(&self, cast: InstId) -> Variance {
        let spaces = [self.module.operands(cast)[0], cast.into()].map(|pointer| self.address_space(pointer));
        if spaces == [Some(5), Some(0)] && self.target.has_global_scratch() {
            return Variance::Divergent("a flat pointer to private memory has the thread's number in it");
        }
        Variance::AsOperands
    }

    fn reads_vector_register(&self, call: InstId) -> bool {
        let module = self.module;
        let name = module.call_args(call).first().and_then(|node| {
            module.metadata_string(module.metadata.tuple(node.as_metadata()?)?.first()?.as_ref()?)
        });
        module[call].ty == TypeId::I1 || name.is_some_and(|name| !is_scalar_register(name))
    }

    fn is_uniform_member(&self, aggregate: Value, path: &[u32]) -> bool {
        let call = aggregate.as_inst().filter(|&inst| matches!(self.module[inst].op, Op::Call(_)));
        let (Some(call), &[member]) = (call, path) else { return false };
        match self.module.called_intrinsic(call).map(|intrinsic| intrinsic.name()) {
            // The second member is the mask of the whole wave.
            Some(name) => matches!(name, "llvm.amdgcn.if" | "llvm.amdgcn.else") && member == 1,
            None => self.of_call(call, Some(member)) == Variance::Uniform,
        }
    }

    fn is_constant_in_wave(&self, dimension: usize) -> bool {
        let fills_waves = |x: u64| x.is_power_of_two() && x >= self.target.wave_size().into();
        self.group.is_some_and(|group| group[dimension] == 1 || fills_waves(group[0]))
    }

    /// Whether it keeps only those bits of the thread's number that number its wave.
    fn drops_lane_bits(&self, op: BinaryOp, left: Value, right: Value) -> bool {
        let module = self.module;
        let is_id = |value: Value| {
            let intrinsic = value.as_inst().and_then(|inst| module.called_intrinsic(inst));
            intrinsic.is_some_and(|intrinsic| intrinsic.name() == "llvm.amdgcn.workitem.id.x")
        };
        let dropped = match op {
            BinaryOp::LShr | BinaryOp::AShr if is_id(left) => module.as_u64(right).unwrap_or(0),
            BinaryOp::And if is_id(left) => low_zeros(module, right),
            BinaryOp::And if is_id(right) => low_zeros(module, left),
            _ => return false,
        };
        let splits_evenly = |[x, y, z]: [u64; 3]| x.is_power_of_two() || y <= 1 && z <= 1;
        dropped >= self.target.wave_size().ilog2().into() && self.group.is_some_and(splits_evenly)
    }
}

/// How many of the lowest bits are plainly zero.
fn low_zeros(module: &Module, value: Value) -> u64 {
    let shift = value.as_inst().filter(|&inst| module[inst].op == Op::Binary(BinaryOp::Shl));
    match shift {
        Some(shift) => module.as_u64(module.operands(shift)[1]).unwrap_or(0),
        None => module.as_u64(value).map_or(0, |bits| bits.trailing_zeros().into()),
    }
}

fn of_assembly(asm: &InlineAsm, member: Option<u32>) -> Variance {
    let outputs = asm.constraints.split(|&byte| byte == b',').filter_map(|item| item.strip_prefix(b"="));
    let is_scalar = |code: &[u8]| match code.strip_prefix(b"&").unwrap_or(code) {
        [b'{', register @ ..] => is_scalar_register(register),
        class => matches!(class, b"s" | b"r"),
    };
    let mut wanted = outputs.zip(0..).filter(|&(_, index)| member.is_none_or(|member| member == index));
    if wanted.all(|(code, _)| is_scalar(code)) { Variance::Uniform } else { VECTOR_REGISTER }
}

fn required_group_size(module: &Module, function: GlobalId) -> Option<[u64; 3]> {
    let mut attachments = module[function].attachments.iter();
    let (_, node) =
        attachments.find(|&(kind, _)| module.metadata.kind_name(kind) == b"reqd_work_group_size")?;
    let sizes = module.metadata.tuple(node)?.iter().map(|size| module.metadata_int(size.as_ref()?)?.to_u64());
    sizes.collect::<Option<Vec<_>>>()?.try_into().ok()
}
