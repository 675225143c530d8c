//! The type suffixes of an intrinsic's name.

use std::io::Write;

use super::Intrinsic;
use crate::{FloatKind, Module, Type, TypeId};

impl Module {
    /// The name that a declaration with these overloads, and so with this signature, must have.
    pub fn intrinsic_name(&self, intrinsic: Intrinsic, overloads: &[TypeId], signature: TypeId) -> Vec<u8> {
        let mut mangler = Mangler { module: self, name: intrinsic.name().into(), is_ambiguous: false };
        overloads.iter().for_each(|&ty| mangler.write(".", ty));
        if !mangler.is_ambiguous {
            return mangler.name;
        }
        let mut numbered = (0_u32..).map(|number| [&mangler.name, format!(".{number}").as_bytes()].concat());
        let is_free =
            |name: &Vec<u8>| self.global_named(name).is_none_or(|id| self[id].value_type == signature);
        numbered.find(is_free).expect("fewer globals than numbers")
    }
}

struct Mangler<'a> {
    module: &'a Module,
    name: Vec<u8>,
    /// Structs without a name all spell the same, so the name then needs a number.
    is_ambiguous: bool,
}

impl Mangler<'_> {
    fn write(&mut self, separator: &str, ty: TypeId) {
        let Module { types, names, .. } = self.module;
        self.put(separator);
        match &types[ty] {
            Type::Void => self.put("isVoid"),
            Type::Label => self.put("label"),
            Type::Metadata => self.put("Metadata"),
            Type::Token => self.put("token"),
            Type::X86Amx => self.put("x86amx"),
            Type::Int(bits) => self.put(format_args!("i{bits}")),
            Type::Byte(bits) => self.put(format_args!("b{bits}")),
            &Type::Float(kind) => self.put(float_suffix(kind)),
            Type::Pointer { address_space } => self.put(format_args!("p{address_space}")),
            &Type::Vector { element, lanes } => {
                self.put(format_args!("{}v{}", if lanes.scalable { "nx" } else { "" }, lanes.min));
                self.write("", element);
            }
            &Type::Array { element, len } => self.write(&format!("a{len}"), element),
            Type::Struct(_) => self.write_parts("sl_", ty, "s"),
            Type::Function(function) => {
                self.write_parts("f_", ty, if function.variadic { "varargf" } else { "f" })
            }
            &Type::Named(id) => {
                let name = types.named[id].name;
                self.is_ambiguous |= name.is_none();
                self.name.extend([&b"s_"[..], name.map_or(&[][..], |name| &names[name]), b"s"].concat());
            }
            Type::Target(target) => {
                self.name.extend([b"t", &*target.name].concat());
                target.types.iter().for_each(|&part| self.write("_", part));
                target.ints.iter().for_each(|int| self.put(format_args!("_{int}")));
                self.put("t");
            }
        }
    }

    fn write_parts(&mut self, open: &str, ty: TypeId, close: &str) {
        self.put(open);
        self.module.types.parts(ty).for_each(|part| self.write("", part));
        self.put(close);
    }

    fn put(&mut self, text: impl std::fmt::Display) {
        _ = write!(self.name, "{text}");
    }
}

pub(super) fn float_suffix(kind: FloatKind) -> &'static str {
    match kind {
        FloatKind::Half => "f16",
        FloatKind::BFloat => "bf16",
        FloatKind::Float => "f32",
        FloatKind::Double => "f64",
        FloatKind::X86Fp80 => "f80",
        FloatKind::Fp128 => "f128",
        FloatKind::PpcFp128 => "ppcf128",
    }
}
