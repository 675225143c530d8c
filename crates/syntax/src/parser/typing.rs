//! The type rules of the operations that are both instructions and constant expressions.

use irpad_ir::{Constant, Lanes, MAX_WRITTEN_LANES, Module, Op, Type, TypeId, Value};

type Typed = Result<TypeId, &'static str>;

/// The type of the result, or what is wrong with the operands. A shuffle's mask is brought to its one form.
pub fn result_type(module: &mut Module, op: &Op, operands: &mut [Value]) -> Typed {
    if let &Op::GetElementPtr { source } = op {
        return address_type(module, source, operands);
    }
    let types: smallvec::SmallVec<[TypeId; 3]> =
        operands.iter().map(|&value| module.type_of(value)).collect();
    let element = |vector| module.types.is_vector(vector).then(|| module.types.scalar(vector));
    match (op, &types[..]) {
        (Op::Binary(_), &[left, right]) if left != right => Err("operands of constexpr must have same type"),
        (Op::Binary(_), &[ty, _]) if module.types.is_int_or_vector(ty) => Ok(ty),
        (Op::Binary(_), _) => Err("constexpr requires integer or integer vector operands"),
        (Op::ExtractElement, &[vector, index]) if module.types.is_int(index) => {
            element(vector).ok_or("invalid extractelement operands")
        }
        (Op::ExtractElement, _) => Err("invalid extractelement operands"),
        (Op::InsertElement, &[vector, lane, index])
            if element(vector) == Some(lane) && module.types.is_int(index) =>
        {
            Ok(vector)
        }
        (Op::InsertElement, _) => Err("invalid insertelement operands"),
        (_, &[.., mask])
            if module.types.member_count(mask) > Some(MAX_WRITTEN_LANES.into())
                && matches!(module.constant(operands[operands.len() - 1]), Some(Constant::Splat(_))) =>
        {
            Err("a shuffle's mask prints lane by lane, and the limit for a splat there is 65536 lanes")
        }
        (_, &[left, right, _]) if left == right => {
            shuffle_type(module, left, &mut operands[2]).ok_or("invalid shufflevector operands")
        }
        _ => Err("invalid shufflevector operands"),
    }
}

fn shuffle_type(module: &mut Module, input: TypeId, mask: &mut Value) -> Option<TypeId> {
    let mask_type = module.type_of(*mask);
    let (from, to) = (module.types.lanes(input)?, module.types.lanes(mask_type)?);
    if from.scalable != to.scalable || module.types.scalar(mask_type) != TypeId::I32 {
        return None;
    }
    let poison = module.poison(TypeId::I32);
    let lane = |&index: &Value| match module.constant(index)? {
        Constant::Undef | Constant::Poison => Some(poison),
        _ => (module.as_u64(index)? < 2 * u64::from(from.min) && !from.scalable).then_some(index),
    };
    *mask = match module.constant(*mask)? {
        Constant::Zero => *mask,
        Constant::Undef | Constant::Poison => module.poison(mask_type),
        Constant::Splat(index) => lane(index).and(Some(*mask))?,
        Constant::Aggregate(indices) => {
            let indices: Vec<Value> = indices.iter().map(lane).collect::<Option<_>>()?;
            module.aggregate(mask_type, &indices)
        }
        _ => return None,
    };
    Some(module.types.vector(module.types.scalar(input), to))
}

fn address_type(module: &mut Module, source: TypeId, operands: &[Value]) -> Typed {
    let types = &module.types;
    let base =
        operands.first().map(|&base| module.type_of(base)).filter(|&ty| types.is_pointer_or_vector(ty));
    let base = base.ok_or("base of getelementptr must be a pointer")?;
    let mut lanes: Option<Lanes> = types.lanes(base);
    for &index in &operands[1..] {
        let ty = module.type_of(index);
        if !types.is_int_or_vector(ty) {
            return Err("getelementptr index must be an integer");
        }
        if types.lanes(ty).is_some_and(|own| *lanes.get_or_insert(own) != own) {
            return Err("getelementptr vector index has a wrong number of elements");
        }
    }
    if operands.len() > 1 && !types.is_sized(source) {
        return Err("base element of getelementptr must be sized");
    }
    if types.is_struct(source) && types.is_scalable(source) {
        return Err("getelementptr cannot target structure that contains scalable vector type");
    }
    let member =
        |ty, &index| types.member(ty, if types.is_struct(ty) { field_index(module, index)? } else { 0 });
    operands.iter().skip(2).try_fold(source, member).ok_or("invalid getelementptr indices")?;
    let pointer = types.scalar(base);
    Ok(lanes.map_or(pointer, |lanes| module.types.vector(pointer, lanes)))
}

/// A struct takes a constant `i32`, or a fixed vector with the same one in each lane.
fn field_index(module: &Module, index: Value) -> Option<u64> {
    let ty = module.type_of(index);
    let is_scalable = matches!(module.types[ty], Type::Vector { lanes, .. } if lanes.scalable);
    match module.constant(index).filter(|_| module.types.scalar(ty) == TypeId::I32 && !is_scalable)? {
        Constant::Zero => Some(0),
        &Constant::Splat(lane) => module.as_u64(lane),
        _ => module.as_u64(index),
    }
}
