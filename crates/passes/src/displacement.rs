//! How far a `getelementptr` moves its pointer.

use irpad_ir::{DataLayout, Module, TypeId, Value};

/// `offset + Σ index × stride` bytes.
pub(crate) struct Displacement {
    pub offset: i64,
    pub strides: Vec<(Value, u64)>,
}

impl Displacement {
    /// `None` if the distance depends on `vscale`.
    pub fn of(module: &Module, layout: &DataLayout, source: TypeId, indices: &[Value]) -> Option<Self> {
        let (types, mut outer) = (&module.types, None);
        let (mut offset, mut strides) = (0i64, Vec::<(Value, u64)>::new());
        for &index in indices {
            let known = module.as_int(index).and_then(|index| index.resize(64, true).to_i64());
            let inner = outer.map_or(Some(source), |outer| types.member(outer, known.unwrap_or(0) as u64))?;
            let stride = layout.alloc_size(types, inner);
            match (known, outer.filter(|&outer| types.is_struct(outer))) {
                (Some(0), _) => {}
                _ if types.is_scalable(inner) => return None,
                (_, Some(structure)) => {
                    offset =
                        offset.wrapping_add_unsigned(layout.field_offset(types, structure, known? as usize));
                }
                (Some(index), _) => offset = offset.wrapping_add(index.wrapping_mul(stride as i64)),
                (None, _) => match strides.iter_mut().find(|entry| entry.0 == index) {
                    Some(entry) => entry.1 = entry.1.wrapping_add(stride),
                    None => strides.extend((stride > 0).then_some((index, stride))),
                },
            }
            outer = Some(inner);
        }
        Some(Self { offset, strides })
    }
}
