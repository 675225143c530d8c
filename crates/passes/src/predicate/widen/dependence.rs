//! Whether a loop's loads and stores may change order: widened, each runs for many iterations before the next.

use irpad_ir::{AttrKind, DataLayout, InstId, Module, Op, Through, Value};
use rustc_hash::FxHashMap;

use super::linear::{Evolution, Linear, index_bits, wrap};
use super::shape::Shape;
use crate::facts::calls::value_attribute;
use crate::predicate::{Obstacle, guard, refuse};

/// Each store is compared with each other access.
const MAX_ACCESSES: usize = 512;

pub(super) struct Access {
    inst: InstId,
    is_store: bool,
    /// In bytes.
    pub size: i64,
    object: Value,
    /// Absent if the addresses follow no known pattern.
    pub address: Option<Linear>,
}

pub(super) fn accesses(
    module: &Module,
    layout: &DataLayout,
    shape: &Shape,
    evolution: &Evolution,
    lanes: u32,
) -> Result<FxHashMap<InstId, Access>, Obstacle> {
    let mut all: Vec<Access> = Vec::new();
    for inst in
        shape.insts(module).filter(|&inst| matches!(module[inst].op, Op::Load { .. } | Op::Store { .. }))
    {
        if all.len() == MAX_ACCESSES {
            return refuse(format!("it has more than {MAX_ACCESSES} loads and stores"), None);
        }
        let (address, ty) = guard::access(module, inst);
        let later = Access {
            inst,
            is_store: matches!(module[inst].op, Op::Store { .. }),
            size: layout.store_size(&module.types, ty) as i64,
            object: object(module, evolution, address),
            address: evolution.address(module, layout, address).filter(|_| !module.types.is_scalable(ty)),
        };
        let bits = index_bits(module, layout, module.type_of(address)).unwrap_or(64);
        for earlier in all.iter().filter(|earlier| earlier.is_store || later.is_store) {
            if let Some(reason) = conflict(module, earlier, &later, lanes, bits) {
                return refuse(reason, [earlier.inst, inst]);
            }
        }
        all.push(later);
    }
    Ok(all.into_iter().map(|access| (access.inst, access)).collect())
}

/// Why `earlier` may not run for later iterations before `later` runs for this one.
fn conflict(module: &Module, earlier: &Access, later: &Access, lanes: u32, bits: u32) -> Option<String> {
    if lie_apart(module, earlier.object, later.object) || lie_apart(module, later.object, earlier.object) {
        return None;
    }
    match (&earlier.address, &later.address) {
        (Some(one), Some(other))
            if (one.base, &one.terms, one.stride) == (other.base, &other.terms, other.stride) =>
        {
            let overlaps = |&distance: &i64| {
                let ahead =
                    one.offset.wrapping_add(distance.wrapping_mul(one.stride)).wrapping_sub(other.offset);
                (1 - earlier.size..later.size).contains(&wrap(ahead, bits))
            };
            // Even with one lane, a load that moves before the loop passes the stores of earlier iterations.
            let distance = (1..i64::from(lanes.max(2))).find(overlaps)?;
            Some(format!(
                "iterations that are {distance} apart use the same memory, and one of them writes it"
            ))
        }
        _ if earlier.object == later.object => {
            Some("two accesses to one object may meet in different iterations".into())
        }
        _ => Some(
            "two pointers may lead to the same memory; 'restrict' in C, or 'noalias', would rule that out"
                .into(),
        ),
    }
}

/// The pointer that an address is computed from.
fn object(module: &Module, evolution: &Evolution, address: Value) -> Value {
    let base = |pointer| module.base_pointer(pointer, Through::AllOffsets);
    let before_loop = |pointer: &Value| Some(base(evolution.inductions.get(&pointer.as_inst()?)?.start));
    let pointer = base(address);
    before_loop(&pointer).unwrap_or(pointer)
}

/// Whether what is known of `one` shows that no write through either pointer is seen through the other.
fn lie_apart(module: &Module, one: Value, other: Value) -> bool {
    let variable = |value: Value| module[value.as_global()?].as_variable();
    // Made in this function, or reached only through this argument while the function runs.
    let is_own = |value: Value| {
        value_attribute(module, value, AttrKind::NoAlias).is_some()
            || value.as_inst().is_some_and(|inst| matches!(module[inst].op, Op::Alloca { .. }))
    };
    let is_object = |value| is_own(value) || variable(value).is_some();
    variable(one).is_some_and(|variable| variable.constant)
        || one != other && (is_object(one) && is_object(other) || is_own(one) && other.as_arg().is_some())
}
