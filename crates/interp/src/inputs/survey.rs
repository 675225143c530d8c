//! What a function does with its arguments, which says what inputs are worth giving it.

use std::rc::Rc;

use irpad_ir::arith::Float;
use irpad_ir::{ArgId, AttrKind, Constant, GlobalId, InstId, Module, Op, TypeId, Use, Value, VpOp};
use rustc_hash::FxHashSet;

use crate::program::{Program, reachable};
use crate::shape::{Shape, Shapes};
use crate::stop::{Result, past_limit};
use crate::{Datum, Scalar, limits};

pub struct Survey {
    pub parameters: Vec<Parameter>,
    /// One for each parameter with a pointer in it, and a last one for pointers in buffers, if there are any.
    pub buffers: Vec<BufferPlan>,
    /// The function's own numbers.
    pub constants: Vec<Datum>,
    /// Whether two pointers may lead to one buffer without breaking a `noalias`.
    pub may_alias: bool,
    /// The variables that other modules may have changed.
    pub variables: Vec<(GlobalId, BufferPlan)>,
    /// The declared functions that have a result.
    pub results: Vec<(GlobalId, Parameter)>,
    /// Whether it may call any declared function.
    pub calls_out: bool,
    /// Whether such a function may have any [`Conduct`](super::Conduct).
    pub has_free_callees: bool,
}

pub struct Parameter {
    pub shape: Rc<Shape>,
    pub role: Role,
    pub may_be_poison: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// Of a call with this many lanes.
    Evl(usize),
    /// Between elements of this size.
    Stride(u64),
    /// Of a `getelementptr`.
    Index,
    /// Into this buffer.
    Pointer(usize),
}

pub struct BufferPlan {
    pub element: Scalar,
    pub len: usize,
}

/// How many values are followed from one argument, and how many constants are kept.
const REACH: usize = 64;
/// A larger variable keeps its initializer.
const MOST_VARIABLE_BYTES: u64 = 256;

impl Survey {
    pub fn of(module: &Module, id: GlobalId, vscale: u32) -> Result<Self> {
        let mut shapes = Shapes::new(module, vscale)?;
        let operands = module.function_insts(id).flat_map(|inst| module.operands(inst));
        let types: FxHashSet<_> = operands.map(|&value| module.type_of(value)).collect();
        let widest = types.iter().filter_map(|&ty| shapes.of_value(ty).ok()?.lanes()).max().unwrap_or(0);
        let len = (2 * widest).max(16);
        let mut survey = Self {
            parameters: Vec::new(),
            buffers: Vec::new(),
            constants: constants(module, id),
            may_alias: true,
            variables: Vec::new(),
            results: Vec::new(),
            calls_out: false,
            has_free_callees: false,
        };
        let mut weight = 0;
        for &argument in &module.function(id).arguments {
            weight += survey.add_parameter(&mut shapes, argument, len)?;
            if weight > limits::INPUT_LANES {
                return past_limit(limits::INPUT_LANES, "lanes in a function's inputs");
            }
        }
        if survey.buffers.iter().any(|plan| matches!(plan.element, Scalar::Pointer(_))) {
            survey.buffers.push(BufferPlan { element: Scalar::Int(32), len });
        }
        Ok(survey)
    }

    /// Adds the variables and functions that the function reaches, and that `is_shared` with another module.
    pub fn add_surroundings(
        &mut self,
        program: &Program,
        vscale: u32,
        is_shared: impl Fn(GlobalId) -> bool,
    ) -> Result<()> {
        let (module, entry) = (program.module, program.routines[0].function);
        let mut shapes = Shapes::new(module, vscale)?;
        let mut needs_buffer = false;
        for id in reachable(module, std::iter::once(entry)) {
            let ty = module[id].value_type;
            // `main` starts with the initializers.
            let may_change =
                !module[id].linkage.is_local() && is_shared(id) && module.name_bytes(entry.into()) != b"main";
            if module[id].as_variable().is_some_and(|variable| !variable.constant && may_change) {
                let size = shapes.in_memory(ty).map_or(0, |shape| shape.size);
                let element = shapes.scalar(ty).ok().filter(|it| it.fills_bytes()).unwrap_or(Scalar::Int(8));
                if (1..=MOST_VARIABLE_BYTES).contains(&size) {
                    needs_buffer |= matches!(element, Scalar::Pointer(_));
                    self.variables.push((id, BufferPlan { element, len: (size / element.size()) as usize }));
                }
            } else if program.is_missing(id) && module.function(id).intrinsic.is_none() {
                self.calls_out = true;
                let ty = module.types.signature(ty).ret;
                let Some(shape) = shapes.of_value(ty).ok().filter(|_| ty != TypeId::VOID) else { continue };
                needs_buffer |= module.types.contains(ty, |part| module.types.is_pointer_or_vector(part));
                self.results.push((
                    id,
                    Parameter { shape, role: Role::Pointer(self.buffers.len()), may_be_poison: true },
                ));
            }
        }
        self.buffers.extend(needs_buffer.then_some(BufferPlan { element: Scalar::Int(32), len: 16 }));
        Ok(())
    }

    /// Gives the lanes that it and its buffer have.
    fn add_parameter(&mut self, shapes: &mut Shapes, argument: ArgId, len: usize) -> Result<u64> {
        let module = shapes.module;
        let ty = module[argument].ty;
        let set =
            module.function(module[argument].function).attributes.param(module[argument].index as usize);
        let has = |kind| module.attributes.has(set, kind);
        let shape = shapes.of_value(ty)?;
        let (uses, mut weight) = (uses_of(module, argument.into()), shape.weight);
        let role = if module.types.contains(ty, |part| module.types.is_pointer_or_vector(part)) {
            let accessed = uses.iter().find_map(|&edge| shapes.scalar(accessed_type(module, edge)?).ok());
            let element = accessed.filter(|element| element.bits() % 8 == 0).unwrap_or(Scalar::Int(8));
            let pointee = [AttrKind::ByVal, AttrKind::StructRet]
                .iter()
                .find_map(|&kind| module.attributes.ty(set, kind));
            let promised = pointee.and_then(|ty| shapes.in_memory(ty).ok()).map(|shape| shape.stride());
            let bytes = promised
                .or([AttrKind::Dereferenceable, AttrKind::DereferenceableOrNull]
                    .iter()
                    .find_map(|&kind| module.attributes.int(set, kind)))
                .unwrap_or(0);
            let len = bytes.div_ceil(element.size()).max(len as u64).min(limits::INPUT_LANES);
            self.buffers.push(BufferPlan { element, len: len as usize });
            self.may_alias &= !has(AttrKind::NoAlias);
            weight += len;
            Role::Pointer(self.buffers.len() - 1)
        } else {
            let roles: Vec<_> = uses.iter().filter_map(|&edge| integer_role(shapes, edge)).collect();
            let fewest = roles
                .iter()
                .filter_map(|role| if let &Role::Evl(lanes) = role { Some(lanes) } else { None })
                .min();
            fewest
                .map(Role::Evl)
                .or(roles.first().copied())
                .filter(|_| module.types.is_int_or_vector(ty))
                .unwrap_or(Role::Plain)
        };
        self.parameters.push(Parameter { shape, role, may_be_poison: !has(AttrKind::NoUndef) });
        Ok(weight)
    }
}

/// The uses of a value, and of what merely passes it on.
fn uses_of(module: &Module, value: Value) -> Vec<Use> {
    let (mut values, mut uses, mut next) = (vec![value], Vec::new(), 0);
    while let Some(&value) = values.get(next) {
        for edge in module.uses(value).take(REACH) {
            let passes_on = match module[edge.user].op {
                Op::GetElementPtr { .. } => edge.index == 0,
                Op::Cast(_) | Op::Phi | Op::Freeze => true,
                Op::Select | Op::InsertElement | Op::ShuffleVector => {
                    module.types.is_pointer_or_vector(module.type_of(value))
                }
                _ => false,
            };
            let copies = if passes_on { vec![edge.user] } else { reloads(module, edge) };
            if copies.is_empty() {
                uses.push(edge);
            }
            for copy in copies.into_iter().map(Value::Inst) {
                if values.len() < REACH && !values.contains(&copy) {
                    values.push(copy);
                }
            }
        }
        next += 1;
    }
    uses
}

/// Unoptimized code keeps each argument in an `alloca`, and loads it from there.
fn reloads(module: &Module, edge: Use) -> Vec<InstId> {
    match (&module[edge.user].op, module.operands(edge.user)) {
        (Op::Store { .. }, &[_, Value::Inst(slot)])
            if edge.index == 0 && matches!(module[slot].op, Op::Alloca { .. }) =>
        {
            let users = module.uses(slot.into()).take(REACH).map(|edge| edge.user);
            users.filter(|&user| matches!(module[user].op, Op::Load { .. })).collect()
        }
        _ => Vec::new(),
    }
}

/// What is read or written, if the use is as an address.
fn accessed_type(module: &Module, edge: Use) -> Option<TypeId> {
    let data = &module[edge.user];
    let masked =
        || module.called_intrinsic(edge.user).is_some_and(|callee| callee.name().starts_with("llvm.masked."));
    let accesses = matches!(data.op, Op::Load { .. } | Op::Store { .. } | Op::AtomicRmw { .. })
        || module.vp_callee(edge.user).is_some_and(|vp| vp.op.pointer().is_some())
        || masked();
    match (data.ty, edge.index) {
        _ if !accesses => None,
        (TypeId::VOID, 1) => Some(module.type_of(module.operands(edge.user)[0])),
        (ty, 0) if module.types.is_struct(ty) => module.types.member(ty, 0),
        (ty, 0) => Some(ty),
        _ => None,
    }
}

fn integer_role(shapes: &mut Shapes, edge: Use) -> Option<Role> {
    let module = shapes.module;
    if let Op::GetElementPtr { .. } = module[edge.user].op {
        return Some(Role::Index);
    }
    let vp = module.vp_callee(edge.user)?;
    if edge.index == vp.evl || vp.op == VpOp::Splice && edge.index + 1 == vp.evl {
        let mask = module.call_args(edge.user)[vp.mask_or_condition()];
        return shapes.of_value(module.type_of(mask)).ok()?.lanes().map(Role::Evl);
    }
    let address = Use { index: vp.op.pointer()?, ..edge };
    let is_stride =
        matches!(vp.op, VpOp::StridedLoad | VpOp::StridedStore) && edge.index == address.index + 1;
    let element = shapes.scalar(accessed_type(module, address)?).ok()?;
    is_stride.then_some(Role::Stride(element.size()))
}

fn constants(module: &Module, function: GlobalId) -> Vec<Datum> {
    let mut seen = FxHashSet::default();
    let operands = module.function_insts(function).flat_map(|inst| module.operands(inst));
    let inner = |value: &Value| module.constant(*value).map_or(&[][..], Constant::operands);
    let lanes = operands.flat_map(|value| std::iter::once(value).chain(inner(value).iter().take(4)));
    let number = |&value: &Value| match *module.constant(value)? {
        Constant::Int(ref int) => Some(Datum::Int(int.clone())),
        Constant::Float(bits) => {
            Some(Datum::Float(Float::new(module.types.float_kind(module.type_of(value))?, bits)))
        }
        _ => None,
    };
    lanes.filter(|&&value| seen.insert(value)).filter_map(number).take(REACH).collect()
}
