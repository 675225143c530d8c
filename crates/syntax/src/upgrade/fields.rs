//! Reading and making the operands of a metadata tuple.

use irpad_ir::metadata::Field;
use irpad_ir::{Module, TypeId};

pub fn int_field(module: &mut Module, ty: TypeId, value: i64) -> Field {
    let value = module.int(ty, value);
    Field::Ref(module.metadata.add_value(value))
}

pub fn field_int(module: &Module, field: Field) -> Option<u64> {
    module.metadata_int(field.as_ref()?)?.to_u64()
}

pub fn field_text(module: &Module, field: Field) -> Option<String> {
    Some(String::from_utf8_lossy(module.metadata_string(field.as_ref()?)?).into_owned())
}

pub fn text_field(module: &mut Module, text: &str) -> Field {
    Field::Ref(module.add_metadata_string(text))
}
