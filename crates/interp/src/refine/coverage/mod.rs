//! The list of what the checks model. Whatever it does not name is a [`Gap`], which holds back a verdict.
//!
//! The decoder is the list of types, instructions, flags and intrinsics: a run stops at any other. This file has
//! the constructs that a run would pass over in silence.

mod attributes;
mod pointers;

use irpad_ir::{
    AttrKind, CastOp, Constant, Flags, FloatKind, GlobalId, GlobalKind, InstId, Linkage, MdKind, Module, Op,
    TailKind, TypeId, Value,
};
use rustc_hash::FxHashSet;

pub use self::attributes::{
    describe_call, is_address_taken, limits_callees, returned_argument, same_attributes, same_interface,
};
use crate::libc;
use crate::program::{Program, global_name};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Gap {
    pub kind: GapKind,
    /// The construct, such as "the attribute 'returned'".
    pub name: String,
    pub subject: Subject,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// An attribute of the function that is checked, or of one of its parameters.
    OwnAttribute(AttrKind),
    /// A function that the interpreter's library has.
    Library,
    /// An `inttoptr` in a function's body.
    IntToPtr,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GapKind {
    /// Its meaning is not modelled.
    Unknown,
    /// It may make poison or undefined behaviour that no run notices. In Before it may excuse any difference,
    /// and in After it may be a fault.
    Promise,
    /// A promise about overlapping accesses, which is checked on a counterexample and not on other runs.
    Aliasing,
    /// It allows several surroundings, such as other threads, and a run tries only one. A counterexample stands.
    Surroundings,
}

/// Each construct of a program that is not modelled in full, once.
pub fn gaps(program: &Program) -> Vec<Gap> {
    let module = program.module;
    let mut finder = Finder {
        program,
        module,
        gaps: Vec::new(),
        seen: FxHashSet::default(),
        seen_types: FxHashSet::default(),
    };
    let mut globals: Vec<_> = program.addresses.keys().copied().collect();
    globals.sort_unstable();
    globals.into_iter().for_each(|id| finder.global(id));
    for routine in &program.routines {
        finder.definition(routine.function);
        module.function_insts(routine.function).for_each(|inst| finder.instruction(inst));
    }
    finder.gaps
}

struct Finder<'a> {
    program: &'a Program<'a>,
    module: &'a Module,
    gaps: Vec<Gap>,
    /// The constants that have been looked at.
    seen: FxHashSet<Value>,
    seen_types: FxHashSet<TypeId>,
}

impl Finder<'_> {
    fn add(&mut self, kind: GapKind, name: impl Into<String>) {
        self.add_once(Gap { kind, name: name.into(), subject: Subject::Other });
    }

    fn add_once(&mut self, gap: Gap) {
        if !self.gaps.contains(&gap) {
            self.gaps.push(gap);
        }
    }

    /// Whether nothing is known or promised of a function but its type.
    fn is_plain_declaration(&self, id: GlobalId) -> bool {
        let name = String::from_utf8_lossy(self.module.name_bytes(id.into()));
        self.program.is_missing(id)
            && !name.starts_with("llvm.")
            && !libc::is_known_to_llvm(&name)
            && self.module.function(id).attributes == Default::default()
    }

    fn entry(&self) -> GlobalId {
        self.program.routines[0].function
    }

    fn global(&mut self, id: GlobalId) {
        use Linkage::*;
        let (module, global) = (self.module, &self.module[id]);
        let is_final = match global.linkage {
            External | Private | Internal | AvailableExternally | LinkOnceOdr | WeakOdr => true,
            // Whichever definition the linker takes, a variable may hold anything by now.
            Weak | LinkOnce | Common => global.as_variable().is_some_and(|variable| !variable.constant),
            Appending | ExternWeak => false,
        };
        if !is_final && (id != self.entry() || module.is_used(id.into())) {
            let (linkage, name) = (global.linkage.keyword(), global_name(module, id));
            self.add(GapKind::Unknown, format!("the '{linkage}' linkage of {name}"));
        }
        match &global.kind {
            GlobalKind::Variable(variable) => {
                if variable.externally_initialized {
                    self.add(GapKind::Unknown, "'externally_initialized'");
                }
                variable.initializer.into_iter().for_each(|value| self.constant(value));
                self.gaps
                    .iter_mut()
                    .filter(|gap| gap.subject == Subject::IntToPtr)
                    .for_each(|gap| gap.subject = Subject::Other);
            }
            GlobalKind::Function(function) if function.prefix.or(function.prologue).is_some() => {
                self.add(GapKind::Unknown, "prefix or prologue data");
            }
            GlobalKind::Function(function) if global.is_declaration() && function.intrinsic.is_none() => {
                self.declaration(id);
                if let Some(kind) = library_gap(module.name_bytes(id.into())) {
                    let name = format!("the library function {}", global_name(module, id));
                    self.add_once(Gap { kind, name, subject: Subject::Library });
                }
            }
            _ => {}
        }
        if global.attachments.get(MdKind::ABSOLUTE_SYMBOL).is_some() {
            self.add(GapKind::Unknown, "the metadata !absolute_symbol");
        }
    }

    fn constant(&mut self, root: Value) {
        let (module, mut pending) = (self.module, vec![root]);
        while let Some(value) = pending.pop() {
            if !value.is_constant() || !self.seen.insert(value) {
                continue;
            }
            self.ty(module.type_of(value));
            match (value, module.constant(value)) {
                (Value::Global(id), _) if let GlobalKind::Alias { aliasee } = module[id].kind => {
                    self.global(id);
                    pending.push(aliasee);
                }
                (_, Some(Constant::Expr(expr))) if expr.in_range.is_some() => {
                    self.add(GapKind::Promise, "'inrange'");
                }
                // The loader works it out once, from where it has put the global.
                (_, Some(Constant::Expr(expr)))
                    if matches!(expr.op, Op::Cast(CastOp::PtrToInt | CastOp::PtrToAddr))
                        && !crate::program::reachable_from(module, vec![value]).is_empty() =>
                {
                    self.add(GapKind::Unknown, "the address of a global as a constant number");
                }
                (_, Some(Constant::Expr(expr))) => self.operation(&expr.op),
                (_, Some(Constant::BlockAddress(_))) => self.add(GapKind::Unknown, "'blockaddress'"),
                (_, Some(Constant::DsoLocalEquivalent(_) | Constant::NoCfi(_))) => {
                    self.add(GapKind::Unknown, "another address of a function");
                }
                _ => {}
            }
            pending.extend(module.constant(value).into_iter().flat_map(Constant::operands));
        }
    }

    fn ty(&mut self, ty: TypeId) {
        let types = &self.module.types;
        let is_elsewhere = |part| types.address_space(types.scalar(part)).is_some_and(|space| space != 0);
        if types.is_aggregate(ty) && self.seen_types.insert(ty) && types.contains(ty, is_elsewhere) {
            self.add(GapKind::Surroundings, "another address space");
        }
        let lane = types.scalar(ty);
        match (types.address_space(lane), types.float_kind(lane)) {
            // Null may be an object's address there.
            (Some(space @ 1..), _) => self.add(GapKind::Surroundings, format!("address space {space}")),
            (_, Some(FloatKind::PpcFp128)) => self.add(GapKind::Unknown, "the type ppc_fp128"),
            _ => {}
        }
    }

    fn operation(&mut self, op: &Op) {
        let kind = match op {
            Op::Cast(CastOp::AddrSpaceCast) => GapKind::Unknown,
            Op::Load { atomic: Some(_), .. } | Op::Store { atomic: Some(_), .. } => {
                return self.add(GapKind::Surroundings, "an atomic access");
            }
            Op::Cast(CastOp::IntToPtr) => {
                return self.add_once(Gap {
                    kind: GapKind::Surroundings,
                    name: "'inttoptr'".into(),
                    subject: Subject::IntToPtr,
                });
            }
            Op::Fence(_) | Op::CmpXchg { .. } | Op::AtomicRmw { .. } | Op::Invoke(_) | Op::VaArg => {
                GapKind::Surroundings
            }
            _ => return,
        };
        self.add(kind, format!("'{}'", op.keyword()));
    }

    fn instruction(&mut self, inst: InstId) {
        let (module, data) = (self.module, &self.module[inst]);
        self.ty(data.ty);
        self.operation(&data.op);
        module.operands(inst).iter().for_each(|&operand| self.constant(operand));
        if data.flags.intersects(Flags::SWIFTERROR | Flags::INALLOCA) {
            self.add(GapKind::Unknown, "an alloca that a calling convention owns");
        }
        if is_volatile(module, inst) {
            self.add(GapKind::Surroundings, "a volatile access");
            // A run counts volatile loads and stores, into which a pass may turn this.
            if data.op.as_call().is_some() {
                self.add(GapKind::Promise, "a volatile memory intrinsic");
            }
        }
        for (kind, _) in data.attachments.iter() {
            if let Some(gap) = metadata_gap(module, inst, kind) {
                let name = String::from_utf8_lossy(module.metadata.kind_name(kind));
                self.add(gap, format!("the metadata !{name}"));
            }
        }
        let Some(call) = data.op.as_call() else { return };
        self.call_site(inst, call);
        let intrinsic = module.called_intrinsic(inst).map(|intrinsic| intrinsic.name());
        if let Some((name, kind)) = intrinsic.zip(intrinsic.and_then(intrinsic_gap)) {
            self.add(kind, name);
        }
        if let Some(bundle) = call.bundles.first().filter(|_| intrinsic != Some("llvm.assume")) {
            self.add(GapKind::Unknown, format!("the operand bundle \"{}\"", module.names.text(bundle.tag)));
        }
        let callee = module.callee(inst).and_then(Value::as_global);
        if callee.is_some_and(|id| module[id].is_declaration() && !self.is_plain_declaration(id))
            && module.called_function(inst).is_none()
        {
            self.add(GapKind::Unknown, "a call whose type is not that of its callee");
        }
        let is_tail = matches!(call.tail, Some(TailKind::Tail | TailKind::MustTail));
        if is_tail && pointers::may_reach_callers_stack(module, inst) {
            self.add(GapKind::Promise, "'tail' on a call that can reach an alloca");
        }
    }
}

fn is_volatile(module: &Module, inst: InstId) -> bool {
    let is_transfer = |name: &str| name.starts_with("llvm.mem") || name == "llvm.experimental.memset.pattern";
    module[inst].flags.contains(Flags::VOLATILE)
        || module.called_intrinsic(inst).is_some_and(|callee| is_transfer(callee.name()))
            && module.call_args(inst).last().is_some_and(|&flag| !module.is_zero(flag))
}

fn metadata_gap(module: &Module, inst: InstId, kind: MdKind) -> Option<GapKind> {
    let name = module.called_intrinsic(inst).map_or("", |callee| callee.name());
    let is_traced = matches!(module[inst].op, Op::Load { .. } | Op::Store { .. })
        || module.vp_callee(inst).is_some()
        || name.starts_with("llvm.masked.");
    match kind {
        // These are hints, or are for tools.
        MdKind::DBG | MdKind::ASSIGN_ID | MdKind::PROF | MdKind::LOOP | MdKind::IRR_LOOP => None,
        MdKind::NONTEMPORAL | MdKind::UNPREDICTABLE | MdKind::MAKE_IMPLICIT => None,
        MdKind::ANNOTATION | MdKind::NOSANITIZE => None,
        // These are in `Promise`.
        MdKind::RANGE | MdKind::NONNULL | MdKind::NOUNDEF | MdKind::ALIGN => None,
        MdKind::DEREFERENCEABLE | MdKind::DEREFERENCEABLE_OR_NULL => None,
        MdKind::TBAA | MdKind::ALIAS_SCOPE | MdKind::NOALIAS | MdKind::INVARIANT_LOAD if is_traced => {
            Some(GapKind::Aliasing)
        }
        MdKind::TBAA | MdKind::ALIAS_SCOPE | MdKind::NOALIAS | MdKind::INVARIANT_LOAD => {
            Some(GapKind::Promise)
        }
        MdKind::TBAA_STRUCT | MdKind::INVARIANT_GROUP | MdKind::ACCESS_GROUP => Some(GapKind::Promise),
        MdKind::CALLEES | MdKind::CAPTURES | MdKind::NOFREE => Some(GapKind::Promise),
        _ => Some(GapKind::Unknown),
    }
}

/// The intrinsics that the interpreter runs by less than their whole meaning.
fn intrinsic_gap(name: &str) -> Option<GapKind> {
    match name.trim_start_matches("llvm.") {
        "invariant.start" | "invariant.end" => Some(GapKind::Promise),
        "va_start" | "va_copy" | "ubsantrap" | "sideeffect" | "load.relative" => Some(GapKind::Surroundings),
        "debugtrap" => Some(GapKind::Unknown),
        name => name.starts_with("experimental.constrained.").then_some(GapKind::Surroundings),
    }
}

/// The interpreter's library does as glibc does. A difference counts only through functions of which it also
/// knows what C leaves open. Any other may have another result in Before, which is as good as a promise.
fn library_gap(name: &[u8]) -> Option<GapKind> {
    #[rustfmt::skip]
    const MODELLED: &[&str] = &[
        "malloc", "calloc", "realloc", "free", "_Znwm", "_Znam", "_ZdlPv", "_ZdaPv", "_ZdlPvm", "_ZdaPvm",
        "exit", "abort", "__assert_fail", "printf", "puts", "putchar", "memcpy", "memmove", "memset", "memcmp",
        "bcmp", "memchr", "strlen", "strnlen", "strcmp", "strncmp", "strcpy", "stpcpy", "strncpy", "strcat",
        "strncat", "strchr", "strrchr", "strstr", "strspn", "strcspn", "strpbrk", "abs", "labs", "llabs",
    ];
    let is_modelled = match libc::Function::named(name)? {
        // C leaves the sign of a zero open in these two.
        libc::Function::Math(_) => !name.starts_with(b"fmin") && !name.starts_with(b"fmax"),
        _ => MODELLED.iter().any(|known| known.as_bytes() == name),
    };
    (!is_modelled).then_some(GapKind::Promise)
}
