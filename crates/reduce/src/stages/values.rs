//! Instructions, their operands, and what a function takes and returns.

use irpad_ir::{AttrKind, AttrSet, Constant, GlobalId, InstId, Module, Op, TypeId, Use, Value};
use irpad_passes::{Context, Pass};

use super::globals::unused;
use super::{Sites, blocks, free_definitions, instructions};

fn is_removable(module: &Module, inst: InstId) -> bool {
    let op = &module[inst].op;
    !op.is_terminator() && !op.is_pad() && (module[inst].ty != TypeId::TOKEN || !module.is_used(inst.into()))
}

fn replace(module: &mut Module, inst: InstId, value: Value) {
    module.replace_all_uses(inst.into(), value);
    module.erase_inst(inst);
}

pub fn replace_by_zero(module: &mut Module, sites: &mut Sites) {
    for inst in sites.among(instructions(module).filter(|&inst| is_removable(module, inst))) {
        let ty = module[inst].ty;
        // A lifetime marker takes an `alloca` or poison, and nothing else.
        let is_slot = matches!(module[inst].op, Op::Alloca { .. });
        let value = if is_slot || !module.is_used(inst.into()) { module.poison(ty) } else { module.zero(ty) };
        replace(module, inst, value);
    }
}

pub fn replace_by_operand(module: &mut Module, sites: &mut Sites) {
    let substitute = |module: &Module, inst: InstId| {
        let fits = |&operand: &Value| {
            operand.is_local() && operand != inst.into() && module.type_of(operand) == module[inst].ty
        };
        module.operands(inst).iter().copied().find(fits).filter(|_| is_removable(module, inst))
    };
    for inst in sites.among(instructions(module).filter(|&inst| substitute(module, inst).is_some())) {
        substitute(module, inst).into_iter().for_each(|operand| replace(module, inst, operand));
    }
}

/// The value stays unknown to the passes, and all that computed it can go.
pub fn replace_by_argument(module: &mut Module, sites: &mut Sites) {
    for function in uncalled_definitions(module) {
        let is_site = |&inst: &InstId| is_removable(module, inst) && module.is_used(inst.into());
        for inst in sites.among(module.function_insts(function).filter(is_site)) {
            let (index, span) = (module.function(function).arguments.len(), module.source_span(inst));
            let argument = module.new_argument(function, index, module[inst].ty, span);
            module.function_mut(function).arguments.push(argument);
            module.take_name(argument.into(), inst.into());
            replace(module, inst, argument.into());
        }
        update_signature(module, function, None);
    }
}

pub fn zero_operands(module: &mut Module, sites: &mut Sites) {
    let uses = instructions(module)
        .flat_map(|user| (0..module.operands(user).len()).map(move |index| Use { user, index }));
    let is_site = |&at: &Use| {
        let operand = module.operands(at.user)[at.index];
        let is_value = matches!(operand, Value::Inst(_) | Value::Arg(_) | Value::Global(_));
        let names_something = |constant: &Constant| {
            matches!(constant, Constant::BlockAddress(_))
                || constant.operands().iter().any(|it| it.as_global().is_some())
        };
        let is_expression = module.constant(operand).is_some_and(names_something);
        (is_value || is_expression) && !module.is_callee(at) && module.type_of(operand) != TypeId::TOKEN
    };
    for Use { user, index } in sites.among(uses.filter(is_site)) {
        let zero = module.zero(module.type_of(module.operands(user)[index]));
        module.set_operand(user, index, zero);
    }
}

pub fn promote_slots(module: &mut Module, sites: &mut Sites) {
    let has_slot = instructions(module).any(|inst| matches!(module[inst].op, Op::Alloca { .. }));
    if let Some(mem2reg) = Pass::named("mem2reg")
        && has_slot
        && sites.takes()
    {
        (mem2reg.run)(module, &mut Context::default());
    }
}

pub fn return_nothing(module: &mut Module, sites: &mut Sites) {
    let has_result =
        |&function: &GlobalId| module.types.signature(module[function].value_type).ret != TypeId::VOID;
    for function in sites.among(uncalled_definitions(module).into_iter().filter(has_result)) {
        for inst in Vec::from_iter(module.function_insts(function).filter(|&inst| module[inst].op == Op::Ret))
        {
            module.set_operands(inst, &[]);
        }
        let mut attributes = std::mem::take(&mut module.function_mut(function).attributes);
        attributes.ret = AttrSet::default();
        for set in &mut attributes.params {
            *set = module.attributes.retain(*set, |attribute| attribute.kind() != Some(AttrKind::Returned));
        }
        module.function_mut(function).attributes = attributes;
        update_signature(module, function, Some(TypeId::VOID));
    }
}

/// A `ret` is the shortest way to keep a value alive.
pub fn return_value(module: &mut Module, sites: &mut Sites) {
    let free = free_definitions(module);
    for function in uncalled_definitions(module) {
        let is_void = module.types.signature(module[function].value_type).ret == TypeId::VOID;
        let is_site = |&inst: &InstId| {
            is_removable(module, inst) && module.is_used(inst.into()) && module[inst].op != Op::Phi
        };
        let candidates = module.function_insts(function).filter(|_| is_void && free.contains(&function));
        let Some(&kept) = sites.among(candidates.filter(is_site)).first() else { continue };
        let Some(block) = module[kept].block() else { continue };
        let poison = module.poison(module[kept].ty);
        for ret in Vec::from_iter(module.function_insts(function).filter(|&inst| module[inst].op == Op::Ret))
        {
            module.set_operands(ret, &[poison]);
        }
        while let Some(next) = module[kept].next().filter(|&next| !module[next].op.is_terminator()) {
            let poison = module.poison(module[next].ty);
            replace(module, next, poison);
        }
        blocks::replace_terminator(module, block, Op::Ret, &[kept.into()]);
        blocks::remove_unreachable(module, function);
        update_signature(module, function, Some(module[kept].ty));
    }
}

pub fn remove_arguments(module: &mut Module, sites: &mut Sites) {
    for function in uncalled_definitions(module) {
        let old = module.function(function).clone();
        let is_needed = |value: Value| module.is_used(value) || module.metadata.refers_to(value);
        let kept = old
            .arguments
            .iter()
            .enumerate()
            .filter(|(_, argument)| is_needed((**argument).into()) || !sites.takes());
        let (params, arguments): (Vec<_>, _) =
            kept.map(|(index, &argument)| (old.attributes.param(index), argument)).unzip();
        let function_itself = module.function_mut(function);
        (function_itself.attributes.params, function_itself.arguments) = (params.into(), arguments);
        update_signature(module, function, None);
    }
}

/// Their signatures are free to change.
fn uncalled_definitions(module: &Module) -> Vec<GlobalId> {
    unused(module)
        .into_iter()
        .filter(|&id| module[id].as_function().is_some() && !module[id].is_declaration())
        .collect()
}

/// Makes a function's type agree with its arguments.
fn update_signature(module: &mut Module, function: GlobalId, returned: Option<TypeId>) {
    let arguments = module.function(function).arguments.clone();
    (0..).zip(&arguments).for_each(|(index, &argument)| module[argument].index = index);
    let params = Vec::from_iter(arguments.iter().map(|&argument| module[argument].ty));
    let old = module.types.signature(module[function].value_type);
    let (returned, variadic) = (returned.unwrap_or(old.ret), old.variadic);
    module[function].value_type = module.types.function(returned, &params, variadic);
}
