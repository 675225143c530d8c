//! Which attributes are modelled. One that a run does not check is no gap where the body plainly keeps it.

use std::collections::BTreeSet;

use irpad_ir::attributes::{Captures, MemoryAccess, MemoryEffects};
use irpad_ir::{AttrKind, AttrList, AttrSet, Attribute, Call, GlobalId, InstId, Module, Op, Value};

use super::pointers::{self, Root};
use super::{Finder, Gap, GapKind, Subject, is_volatile};
use crate::program::code::Callee;
use crate::program::reachable;
use crate::refine::Side;

/// What the checks make of an attribute.
#[derive(PartialEq)]
enum Class {
    /// It does not change what the IR means, or every run applies it.
    Modelled,
    /// It says how a value is passed, so both ends must agree on it.
    Passing,
    Promise,
    /// It lets the surroundings be other than the usual ones, which are those of a run.
    Surroundings,
    /// It lets a function of the library's be any other of that name.
    NoLibrary,
    Unknown,
}

fn class(attribute: &Attribute) -> Class {
    use AttrKind::*;
    let Some(kind) = attribute.kind() else { return string_class(attribute) };
    match kind {
        NoUndef | NonNull | Alignment | Range | NoFpClass | Dereferenceable | DereferenceableOrNull => {
            Class::Modelled
        }
        NoReturn | WillReturn | VScaleRange | DenormalFpEnv => Class::Modelled,
        NullPointerIsValid | StrictFp => Class::Surroundings,
        NoBuiltin => Class::NoLibrary,
        // A run that ends has made progress, and none unwinds or calls back.
        MustProgress | NoUnwind | DeadOnUnwind | NoCallback => Class::Modelled,
        // For the inliner, the code generator and the sanitizers.
        AlwaysInline
        | InlineHint
        | NoInline
        | NoIpa
        | NoOutline
        | NoMerge
        | NoDuplicate
        | Cold
        | Hot
        | MinSize
        | OptimizeForSize
        | OptimizeNone
        | OptimizeForDebugging
        | OptForFuzzing
        | Convergent
        | NoDivergenceSource
        | Builtin
        | ImmArg
        | ElementType
        | UwTable
        | StackAlignment
        | NonLazyBind
        | NoRedZone
        | NoImplicitFloat
        | NoCfCheck
        | JumpTable
        | FnRetThunkExtern
        | HybridPatchable
        | NoProfile
        | SkipProfile
        | SafeStack
        | ShadowCallStack
        | SpeculativeLoadHardening
        | StackProtect
        | StackProtectReq
        | StackProtectStrong
        | SanitizeAddress
        | SanitizeHwAddress
        | SanitizeMemTag
        | SanitizeMemory
        | SanitizeThread
        | SanitizeType
        | NoSanitizeBounds
        | NoSanitizeCoverage
        | DisableSanitizerInstrumentation => Class::Modelled,
        ZExt | SExt | NoExt | InReg | ByVal | StructRet | Nest | SwiftSelf => Class::Passing,
        Memory
        | ReadNone
        | ReadOnly
        | WriteOnly
        | Captures
        | NoAlias
        | NoFree
        | NoSync
        | NoRecurse
        | Returned
        | DeadOnReturn
        | Writable
        | Initializes
        | Speculatable
        | NoCreateUndefOrPoison
        | AllocKind
        | AllocSize
        | AllocAlign
        | AllocatedPointer => Class::Promise,
        _ => Class::Unknown,
    }
}

fn string_class(attribute: &Attribute) -> Class {
    #[rustfmt::skip]
    const MODELLED: &[&str] = &[
        "denormal-fp-math", "denormal-fp-math-f32", "no-trapping-math", "target-cpu", "target-features",
        "target-abi", "tune-cpu", "frame-pointer", "min-legal-vector-width", "prefer-vector-width", "probe-stack",
        "stack-protector-buffer-size", "disable-tail-calls", "use-soft-float", "alloc-family",
        "uniform-work-group-size",
    ];
    match attribute {
        Attribute::String(key, _) if MODELLED.iter().any(|known| known.as_bytes() == &**key) => {
            Class::Modelled
        }
        Attribute::String(key, value) if key.ends_with(b"-fp-math") || key.ends_with(b"-fpmad") => {
            if &**value == b"false" { Class::Modelled } else { Class::Promise }
        }
        Attribute::String(key, _) if key.starts_with(b"no-builtin") => Class::NoLibrary,
        _ => Class::Unknown,
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Place {
    Function,
    Result,
    Parameter(usize),
}

impl Place {
    fn set(self, list: &AttrList) -> AttrSet {
        match self {
            Self::Function => list.function,
            Self::Result => list.ret,
            Self::Parameter(index) => list.param(index),
        }
    }
}

fn placed<'m>(module: &'m Module, list: &'m AttrList) -> impl Iterator<Item = (Place, &'m Attribute)> {
    let places =
        [Place::Function, Place::Result].into_iter().chain((0..list.params.len()).map(Place::Parameter));
    places.flat_map(move |place| module.attributes[place.set(list)].iter().map(move |one| (place, one)))
}

/// How a list has values passed, in a form that two modules can compare.
fn passing(module: &Module, list: &AttrList) -> Vec<(Place, String)> {
    let passed = placed(module, list).filter(|(_, attribute)| class(attribute) == Class::Passing);
    passed.map(|(place, attribute)| (place, module.attribute_text(attribute))).collect()
}

/// Whether a caller of one can call the other.
pub fn same_interface(before: Side, after: Side) -> bool {
    let [old, new] = [before, after].map(|Side { module, function }| {
        let (data, signature) =
            (module.function(function), module.types.signature(module[function].value_type));
        (data.convention, signature.variadic, passing(module, &data.attributes))
    });
    old == new
}

/// Whether the two functions have the attributes of this kind in the same places.
pub fn same_attributes(before: Side, after: Side, kind: AttrKind) -> bool {
    let [old, new] = [before, after].map(|Side { module, function }| {
        let all = placed(module, &module.function(function).attributes);
        all.filter(|(_, attribute)| attribute.kind() == Some(kind)).collect::<Vec<_>>()
    });
    old == new
}

/// How a call passes values, and what is promised of it beyond its values. Two modules can compare both.
pub fn describe_call(module: &Module, call: InstId) -> (String, Vec<String>) {
    use AttrKind::*;
    let texts = |is_wanted: &dyn Fn(&Attribute) -> bool| {
        let wanted = module
            .call_attributes(call)
            .flat_map(|list| placed(module, list))
            .filter(|(_, attribute)| is_wanted(attribute));
        let texts =
            wanted.map(|(place, attribute)| format!("{place:?} {}", module.attribute_text(attribute)));
        Vec::from_iter(texts.collect::<BTreeSet<_>>())
    };
    let types: Vec<_> =
        module.call_args(call).iter().map(|&argument| module.type_text(module.type_of(argument))).collect();
    let kind = module[call].op.as_call().map(|call| (call.convention, module.type_text(call.signature)));
    let passing = texts(&|attribute| class(attribute) == Class::Passing);
    let is_promise = |it: &Attribute| {
        class(it) == Class::Promise || matches!(it.kind(), Some(MustProgress | NoCallback | DeadOnUnwind))
    };
    (format!("{kind:?} {types:?} {passing:?}"), texts(&is_promise))
}

/// Whether a call's attributes, or its callee's, say something of the functions that the callee calls in turn.
pub fn limits_callees(module: &Module, call: InstId) -> bool {
    use AttrKind::*;
    let kinds = [NoUnwind, WillReturn, MustProgress, NoFree, NoSync, NoRecurse, NoCallback];
    module
        .call_attributes(call)
        .any(|list| kinds.iter().any(|&kind| module.attributes.has(list.function, kind)))
}

/// The position of the argument that a call promises to return.
pub fn returned_argument(module: &Module, call: InstId) -> Option<usize> {
    let is_marked = |index| module.call_argument_has(call, index, AttrKind::Returned);
    let mut arguments = module.call_args(call).iter().enumerate();
    arguments.position(|(index, &argument)| is_marked(index) && module.type_of(argument) == module[call].ty)
}

/// Whether anything but a call names the function.
pub fn is_address_taken(module: &Module, function: GlobalId) -> bool {
    let in_constant =
        |id| module.constant(Value::Const(id)).is_some_and(|it| it.operands().contains(&function.into()));
    module.uses(function.into()).any(|edge| !module.is_callee(edge))
        || module.constant_ids().any(in_constant)
        || module.globals().any(|id| module[id].operands().any(|operand| operand == function.into()))
}

impl Finder<'_> {
    fn name(&self, attribute: &Attribute) -> String {
        match attribute.kind() {
            Some(kind) => format!("the attribute '{}'", kind.keyword()),
            None => format!("the attribute {}", self.module.attribute_text(attribute)),
        }
    }

    fn add_attribute(&mut self, kind: GapKind, attribute: &Attribute) {
        self.add(kind, self.name(attribute));
    }

    fn gap_anywhere(&self, attribute: &Attribute) -> Option<GapKind> {
        let uses_library = || self.program.callees.iter().any(|callee| matches!(callee, Callee::Library(_)));
        match class(attribute) {
            Class::Unknown => Some(GapKind::Unknown),
            Class::Surroundings => Some(GapKind::Surroundings),
            Class::NoLibrary => uses_library().then_some(GapKind::Surroundings),
            Class::Modelled | Class::Passing | Class::Promise => None,
        }
    }

    /// What stands in for a declared function keeps its promises, unless they fix its result.
    pub(super) fn declaration(&mut self, function: GlobalId) {
        for (_, attribute) in placed(self.module, &self.module.function(function).attributes) {
            if let Some(gap) = self.gap_anywhere(attribute) {
                self.add_attribute(gap, attribute);
            }
        }
    }

    pub(super) fn definition(&mut self, function: GlobalId) {
        let (module, data) = (self.module, self.module.function(function));
        data.arguments.iter().for_each(|&argument| self.ty(module[argument].ty));
        for (place, attribute) in placed(module, &data.attributes) {
            let gap = match (class(attribute), attribute.kind(), place) {
                _ if let Some(gap) = self.gap_anywhere(attribute) => gap,
                // It also says that the memory is there, and aligned.
                (_, Some(AttrKind::StructRet), _) => GapKind::Promise,
                (_, Some(AttrKind::Dereferenceable | AttrKind::DereferenceableOrNull), Place::Result)
                    if pointers::returns_own_stack(module, function) =>
                {
                    GapKind::Promise
                }
                (_, Some(AttrKind::NoAlias), Place::Parameter(_))
                    if function == self.entry() && !may_recurse(module, function) =>
                {
                    GapKind::Aliasing
                }
                (Class::Promise, ..) if !self.plainly_keeps(function, place, attribute) => GapKind::Promise,
                _ => continue,
            };
            let subject = attribute
                .kind()
                .filter(|_| function == self.entry())
                .map_or(Subject::Other, Subject::OwnAttribute);
            self.add_once(Gap { kind: gap, name: self.name(attribute), subject });
        }
    }

    pub(super) fn call_site(&mut self, inst: InstId, call: &Call) {
        let module = self.module;
        let callee = module.called_function(inst);
        let own = callee.map(|callee| &module.function(callee).attributes);
        let is_intrinsic = module.called_intrinsic(inst).is_some();
        let has_stand_in = callee.is_some_and(|callee| self.program.is_missing(callee)) && !is_intrinsic;
        for (place, attribute) in placed(module, &call.attributes) {
            let repeats = own.is_some_and(|own| module.attributes[place.set(own)].contains(attribute));
            match class(attribute) {
                _ if let Some(gap) = self.gap_anywhere(attribute) => self.add_attribute(gap, attribute),
                Class::Promise if has_stand_in || repeats => {}
                // The library's allocators give fresh memory of the size that they are asked for.
                Class::Promise
                    if (place == Place::Result || attribute.kind() == Some(AttrKind::AllocSize))
                        && callee.is_some_and(|callee| allocates(module, callee)) => {}
                Class::Promise => self.add_attribute(GapKind::Promise, attribute),
                _ => {}
            }
        }
        // A call that says nothing passes values as its callee says, and the callee has no say in variable ones.
        let fixed = module.types.signature(call.signature).params.len();
        let mut given = passing(module, &call.attributes);
        given.retain(|(place, _)| !matches!(place, &Place::Parameter(index) if index >= fixed));
        let differs = match own {
            Some(own) => given.iter().any(|passed| !passing(module, own).contains(passed)),
            None => !given.is_empty(),
        };
        if differs && !is_intrinsic {
            self.add(
                GapKind::Unknown,
                "a call that may pass values in another way than its callee takes them",
            );
        }
    }

    fn plainly_keeps(&self, function: GlobalId, place: Place, attribute: &Attribute) -> bool {
        let module = self.module;
        let argument = |index: usize| Value::Arg(module.function(function).arguments[index]);
        let only = |index, access| pointers::keeps_access(module, argument(index), access);
        let insts =
            || self.program.routines.iter().flat_map(|routine| module.function_insts(routine.function));
        match (attribute, place) {
            (&Attribute::Int(AttrKind::Memory, bits), _) => {
                pointers::keeps_effects(module, function, MemoryEffects(bits))
            }
            (&Attribute::Int(AttrKind::Captures, bits), Place::Parameter(index)) => {
                pointers::keeps_captures(module, argument(index), Captures::unpack(bits))
            }
            (Attribute::Flag(AttrKind::ReadNone), Place::Parameter(index)) => only(index, MemoryAccess::None),
            (Attribute::Flag(AttrKind::ReadOnly), Place::Parameter(index)) => only(index, MemoryAccess::Read),
            (Attribute::Flag(AttrKind::WriteOnly), Place::Parameter(index)) => {
                only(index, MemoryAccess::Write)
            }
            (Attribute::Flag(AttrKind::Returned), Place::Parameter(index)) => module
                .function_insts(function)
                .all(|inst| module[inst].op != Op::Ret || module.operands(inst) == [argument(index)]),
            (Attribute::Flag(AttrKind::NoRecurse), _) => !may_recurse(module, function),
            (Attribute::Flag(AttrKind::NoFree), _) => !self.program.addresses.keys().any(|&id| {
                let name = module.name_bytes(id.into());
                matches!(name, b"free" | b"realloc") || name.starts_with(b"_Zd")
            }),
            (Attribute::Flag(AttrKind::NoSync), _) => {
                insts().all(|inst| !is_volatile(module, inst) && !is_atomic(&module[inst].op))
            }
            (Attribute::Flag(AttrKind::NoAlias), Place::Result) => {
                let results = module.function_insts(function).filter(|&inst| module[inst].op == Op::Ret);
                results.flat_map(|inst| pointers::roots(module, module.operands(inst)[0])).all(|root| {
                    matches!(root, Root::Result(call) if pointers::is_fresh_until_returned(module, call))
                })
            }
            _ => false,
        }
    }
}

pub(super) fn allocates(module: &Module, function: GlobalId) -> bool {
    module[function].is_declaration()
        && matches!(
            module.name_bytes(function.into()),
            b"malloc" | b"calloc" | b"realloc" | b"_Znwm" | b"_Znam"
        )
}

fn is_atomic(op: &Op) -> bool {
    matches!(op, Op::Fence(_) | Op::CmpXchg { .. } | Op::AtomicRmw { .. })
        || matches!(op, Op::Load { atomic: Some(_), .. } | Op::Store { atomic: Some(_), .. })
}

fn may_recurse(module: &Module, function: GlobalId) -> bool {
    let reached = reachable(module, std::iter::once(function));
    is_address_taken(module, function)
        || module
            .uses(function.into())
            .any(|edge| module.function_of(edge.user.into()).is_some_and(|user| reached.contains(&user)))
}
