//! Makes a function, and all that it can reach, ready to run.

pub mod code;
mod constants;
mod decode;
pub mod intrinsics;
mod predicated;
pub mod promise;
mod pure;
mod x86;

use std::rc::Rc;

use irpad_ir::attributes::{MemoryAccess, MemoryEffects, MemoryLocation, Pair};
use irpad_ir::{AttrKind, Constant, GlobalId, GlobalKind, InstId, Module, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use self::code::{Callee, Operand, Routine};
use crate::choice::Choices;
use crate::memory::{Memory, Status, state};
use crate::shape::{Shape, Shapes};
use crate::stop::{Result, undefined, unsupported};
use crate::{Datum, Object, Pointer, Scalar, libc};

pub struct Program<'m> {
    pub module: &'m Module,
    /// The first is the one that runs.
    pub routines: Vec<Routine>,
    /// Routines that run before it.
    pub constructors: Vec<u32>,
    pub callees: Vec<Callee>,
    /// An index into `callees` for each function.
    pub callee_of: FxHashMap<GlobalId, u32>,
    pub constants: Vec<Datum>,
    pub constant_shapes: Vec<Rc<Shape>>,
    /// As it is before the first instruction.
    pub memory: Memory,
    pub addresses: FxHashMap<GlobalId, Pointer>,
    /// The variables that are only declared.
    pub externals: Vec<GlobalId>,
    pub parameters: Vec<Rc<Shape>>,
    pub result: Rc<Shape>,
    /// Whether `vscale` makes a difference.
    pub scalable: bool,
}

/// The most that is set aside for a variable that is only declared.
const STAND_IN_BYTES: u64 = 1 << 16;

/// A program in the making.
struct Loader<'m> {
    program: Program<'m>,
    shapes: Shapes<'m>,
    pooled: FxHashMap<Value, Operand>,
    pool_weight: u64,
    /// Whether the function that is being decoded may take subnormal floats for zero.
    flushes: bool,
}

impl<'m> Program<'m> {
    /// The variables in `extra` are loaded even if `entry` cannot reach them.
    pub fn load(module: &'m Module, entry: GlobalId, vscale: u32, extra: &[GlobalId]) -> Result<Self> {
        let mut loader = Loader::new(module, entry, vscale)?;
        let constructors =
            if module.name_bytes(entry.into()) == b"main" { constructors(module) } else { Vec::new() };
        let globals = reachable(module, [entry].iter().chain(extra).chain(&constructors).copied());
        let mut bodies = Vec::new();
        for &global in &globals {
            loader.place(global, &mut bodies)?;
        }
        for &global in &globals {
            loader.initialize(global);
        }
        for &function in &bodies {
            loader.flushes = flushes_subnormals(module, function);
            let routine = decode::routine(&mut loader, function);
            loader.program.routines.push(routine);
        }
        let routine_of = |function| bodies.iter().position(|body| body == function).map(|index| index as u32);
        let constructors = constructors.iter().filter_map(routine_of).collect();
        Ok(Self { constructors, scalable: loader.shapes.scalable, ..loader.program })
    }

    /// Whether a function has no body, and is not in the library either.
    pub fn is_missing(&self, function: GlobalId) -> bool {
        self.callee_of
            .get(&function)
            .is_some_and(|&index| matches!(self.callees[index as usize], Callee::Missing(_)))
    }
}

impl<'m> Loader<'m> {
    fn new(module: &'m Module, entry: GlobalId, vscale: u32) -> Result<Self> {
        let Some(function) = module[entry].as_function().filter(|function| !function.blocks.is_empty())
        else {
            return unsupported(format!("{}, which has no body", global_name(module, entry)));
        };
        let mut shapes = Shapes::new(module, vscale)?;
        let program = Program {
            module,
            routines: Vec::new(),
            constructors: Vec::new(),
            callees: Vec::new(),
            callee_of: FxHashMap::default(),
            constants: Vec::new(),
            constant_shapes: Vec::new(),
            memory: Memory::new(shapes.layout.big_endian, shapes.layout.pointer_bits(0).min(64)),
            addresses: FxHashMap::default(),
            externals: Vec::new(),
            parameters: function
                .arguments
                .iter()
                .map(|&arg| shapes.of_value(module[arg].ty))
                .collect::<Result<_>>()?,
            result: shapes.of_value(module.types.signature(module[entry].value_type).ret)?,
            scalable: false,
        };
        Ok(Self { program, shapes, pooled: FxHashMap::default(), pool_weight: 0, flushes: false })
    }

    /// Gives a global its address. A function with a body joins `bodies`.
    fn place(&mut self, id: GlobalId, bodies: &mut Vec<GlobalId>) -> Result<()> {
        let Program { module, memory, callees, callee_of, addresses, .. } = &mut self.program;
        let (global, name) = (&module[id], module.name_bytes(id.into()));
        let (mut size, mut align) = (0, 1);
        match &global.kind {
            GlobalKind::Function(_) => {
                callee_of.insert(id, callees.len() as u32);
                callees.push(if global.is_declaration() {
                    let missing = || Callee::Missing(String::from_utf8_lossy(name).into());
                    libc::Function::named(name).map_or_else(missing, Callee::Library)
                } else {
                    bodies.push(id);
                    Callee::Routine(bodies.len() as u32 - 1)
                });
            }
            GlobalKind::Variable(variable) => {
                let defined = variable.initializer.is_some() || libc::stream_named(name).is_some();
                if let Ok(shape) = self.shapes.in_memory(global.value_type) {
                    size = if defined { shape.stride() } else { shape.stride().min(STAND_IN_BYTES) };
                    align = self.shapes.layout.preferred_align(&module.types, global.value_type).bytes();
                    // LLVM counts on this for a large variable that names no alignment.
                    align = if size > 16 { align.max(16) } else { align };
                }
            }
            GlobalKind::Alias { .. } | GlobalKind::IFunc { .. } => return Ok(()),
        }
        let align = global.align.map_or(align, |align| align.bytes());
        let start = memory.allocate(Object::Global(id), size, align, state::DEFINED)?;
        if let Some(object) = memory.object_mut(start) {
            object.mergeable =
                global.unnamed_addr.is_some() && global.as_variable().is_none_or(|it| it.constant);
            object.status = if global.as_function().is_some() { Status::Function } else { Status::Writable };
        }
        addresses.insert(id, start);
        Ok(())
    }

    fn initialize(&mut self, id: GlobalId) {
        let module = self.program.module;
        let Some(variable) = module[id].as_variable() else { return };
        let start = self.program.addresses[&id];
        let written = match (variable.initializer, libc::stream_named(module.name_bytes(id.into()))) {
            (Some(value), _) => self.write_constant(start, value).is_ok(),
            (None, Some(stream)) => {
                let scalar = Scalar::Pointer(self.program.memory.pointer_bits);
                self.program.memory.store_scalar(start, scalar, &stream, &mut Choices::sample(0)).is_ok()
            }
            (None, None) => {
                self.program.externals.push(id);
                false
            }
        };
        if let Some(object) = self.program.memory.object_mut(start) {
            object.status = match (written, variable.constant) {
                (false, _) => Status::External,
                (true, true) => Status::Constant,
                (true, false) => Status::Writable,
            };
        }
    }
}

/// The roots and every global that they lead to, the first root first.
pub fn reachable(module: &Module, roots: impl Iterator<Item = GlobalId>) -> Vec<GlobalId> {
    reachable_from(module, roots.map(Value::Global).collect())
}

pub fn reachable_from(module: &Module, mut values: Vec<Value>) -> Vec<GlobalId> {
    let mut seen = FxHashSet::default();
    values.retain(|&root| seen.insert(root));
    let mut next = 0;
    while let Some(&value) = values.get(next) {
        let mut add =
            |value: Value| values.extend((value.is_constant() && seen.insert(value)).then_some(value));
        match (value, module.constant(value)) {
            (Value::Global(id), _) if module[id].as_function().is_some() => {
                module.function_insts(id).flat_map(|inst| module.operands(inst)).copied().for_each(add);
            }
            (Value::Global(id), _) => module[id].operands().for_each(add),
            (_, Some(&(Constant::DsoLocalEquivalent(id) | Constant::NoCfi(id)))) => add(id.into()),
            (_, constant) => constant.into_iter().flat_map(Constant::operands).copied().for_each(add),
        }
        next += 1;
    }
    values.into_iter().filter_map(Value::as_global).collect()
}

/// The functions in `llvm.global_ctors`, by priority.
pub fn constructors(module: &Module) -> Vec<GlobalId> {
    let members = |value| module.constant(value).map_or(&[][..], Constant::operands);
    let list = module.global_named("llvm.global_ctors").and_then(|id| module[id].as_variable()?.initializer);
    let mut entries: Vec<_> = list.into_iter().flat_map(members).map(|&entry| members(entry)).collect();
    entries.sort_by_key(|entry| entry.first().and_then(|&priority| module.as_u64(priority)));
    entries.iter().filter_map(|entry| entry.get(1)?.as_global()).collect()
}

fn flushes_subnormals(module: &Module, function: GlobalId) -> bool {
    let set = module.function(function).attributes.function;
    let modes = ["denormal-fp-math", "denormal-fp-math-f32"].map(|key| module.attributes.string(set, key));
    let flushes = |mode: &[u8]| mode.split(|&byte| byte == b',').any(|part| part != b"ieee");
    modes.into_iter().flatten().any(flushes) || module.attributes.has(set, AttrKind::DenormalFpEnv)
}

/// Whether its attributes promise that nothing is written through a function's argument.
pub fn is_read_only(module: &Module, function: GlobalId, argument: usize) -> bool {
    let attributes = &module.function(function).attributes;
    let has = |kind| module.attributes.has(attributes.param(argument), kind);
    let effects = module.attributes.int(attributes.function, AttrKind::Memory).map(MemoryEffects);
    let access = effects.map(|effects| effects.at(MemoryLocation::Argument));
    let promised = has(AttrKind::ReadOnly)
        || has(AttrKind::ReadNone)
        || matches!(access, Some(MemoryAccess::None | MemoryAccess::Read));
    promised && !has(AttrKind::ByVal)
}

/// The values of `vscale` that a function's attributes allow.
pub fn vscale_range(module: &Module, function: GlobalId) -> std::ops::RangeInclusive<u32> {
    let range = module.attributes.int(module.function(function).attributes.function, AttrKind::VScaleRange);
    let Pair(least, most) = range.map_or(Pair(1, 0), Pair::unpack);
    least..=if most == 0 { u32::MAX } else { most.max(least) }
}

pub fn check_convention(module: &Module, call: InstId, callee: GlobalId) -> Result<()> {
    if module[call].op.as_call().is_some_and(|call| call.convention != module.function(callee).convention) {
        return undefined(format!("the call's convention is not that of {}", global_name(module, callee)));
    }
    Ok(())
}

pub fn global_name(module: &Module, global: GlobalId) -> String {
    module.name_text(global.into()).unwrap_or_else(|| "an unnamed global".into())
}
