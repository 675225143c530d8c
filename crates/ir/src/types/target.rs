//! The types that targets define.

use super::TypeId;

/// `target("name", types…, ints…)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TargetType {
    pub name: Box<[u8]>,
    pub types: Box<[TypeId]>,
    pub ints: Box<[u32]>,
}

/// What a target's type may be used for.
#[derive(Clone, Copy, Debug, Default)]
pub struct TargetTypeProperties {
    pub sized: bool,
    pub scalable: bool,
    pub zero_init: bool,
    pub global: bool,
    pub local: bool,
    pub vector_element: bool,
    pub token_like: bool,
}

impl TargetType {
    pub fn properties(&self) -> TargetTypeProperties {
        let none = TargetTypeProperties::default();
        let storable = TargetTypeProperties { sized: true, global: true, local: true, ..none };
        match &*self.name {
            b"spirv.Image" | b"spirv.SignedImage" | b"spirv.Type" => storable,
            b"spirv.IntegralConstant" | b"spirv.Literal" => none,
            b"spirv.Padding" | b"dx.Padding" | b"amdgcn.named.barrier" => {
                TargetTypeProperties { local: false, ..storable }
            }
            b"aarch64.svcount" | b"riscv.vector.tuple" => {
                TargetTypeProperties { scalable: true, zero_init: true, global: false, ..storable }
            }
            b"llvm.test.vectorelement" => {
                TargetTypeProperties { global: false, vector_element: true, ..storable }
            }
            name if name.starts_with(b"spirv.") => TargetTypeProperties { zero_init: true, ..storable },
            name if name.starts_with(b"dx.") => TargetTypeProperties { token_like: true, ..storable },
            _ => none,
        }
    }
}
