//! How names and types are written. Messages need that as much as the printer does.

use std::io::Write;

use crate::{Module, NamedStructId, Type, TypeId, Value};

/// Whether a byte may stand in a name without quotes.
#[inline]
pub fn is_name_byte(byte: u8) -> bool {
    NAME_BYTES[usize::from(byte)]
}

static NAME_BYTES: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_');
        byte += 1;
    }
    table
};

/// The inside of a quoted string.
pub fn write_escaped(out: &mut Vec<u8>, text: &[u8]) {
    let is_plain = |byte| (b' '..=b'~').contains(&byte) & (byte != b'"') & (byte != b'\\');
    // Without an early exit, the compiler tests many bytes at once.
    if text.iter().fold(true, |all, &byte| all & is_plain(byte)) {
        return out.extend_from_slice(text);
    }
    for &byte in text {
        match byte {
            b'\\' => out.extend_from_slice(b"\\\\"),
            _ if is_plain(byte) => out.push(byte),
            _ => out.extend([b'\\', hex_digit(byte >> 4), hex_digit(byte & 15)]),
        }
    }
}

fn hex_digit(value: u8) -> u8 {
    b"0123456789ABCDEF"[usize::from(value)]
}

pub fn write_quoted(out: &mut Vec<u8>, text: &[u8]) {
    out.push(b'"');
    write_escaped(out, text);
    out.push(b'"');
}

/// A name without its sigil, in quotes if it needs them.
pub fn write_name(out: &mut Vec<u8>, name: &[u8]) {
    if name.first().is_some_and(|first| !first.is_ascii_digit())
        && name.iter().all(|&byte| is_name_byte(byte))
    {
        out.extend_from_slice(name);
    } else {
        write_quoted(out, name);
    }
}

impl Module {
    /// A type, for a message.
    pub fn type_text(&self, ty: TypeId) -> String {
        let mut out = Vec::new();
        self.write_type(&mut out, ty, &|id| self.types.named[id].number);
        String::from_utf8_lossy(&out).into_owned()
    }

    /// `%name` or `@name`, for a message. A value without a name gives nothing: its number depends on the text.
    pub fn name_text(&self, value: Value) -> Option<String> {
        let mut out = vec![if matches!(value, Value::Global(_)) { b'@' } else { b'%' }];
        write_name(&mut out, &self.names[self.name(value)?]);
        Some(String::from_utf8_lossy(&out).into_owned())
    }

    /// `number` numbers the structs that have no name.
    pub fn write_type(&self, out: &mut Vec<u8>, ty: TypeId, number: &dyn Fn(NamedStructId) -> u32) {
        let write_list = |out: &mut Vec<u8>, mut separator: &str, types: &[TypeId]| {
            for &ty in types {
                out.extend_from_slice(std::mem::replace(&mut separator, ", ").as_bytes());
                self.write_type(out, ty, number);
            }
        };
        _ = match &self.types[ty] {
            Type::Void => write!(out, "void"),
            Type::Label => write!(out, "label"),
            Type::Metadata => write!(out, "metadata"),
            Type::Token => write!(out, "token"),
            Type::X86Amx => write!(out, "x86_amx"),
            Type::Int(bits) => write!(out, "i{bits}"),
            Type::Byte(bits) => write!(out, "b{bits}"),
            Type::Float(kind) => write!(out, "{}", kind.keyword()),
            Type::Pointer { address_space: 0 } => write!(out, "ptr"),
            Type::Pointer { address_space } => write!(out, "ptr addrspace({address_space})"),
            &Type::Vector { element, lanes } => {
                _ = write!(out, "<{}{}", if lanes.scalable { "vscale x " } else { "" }, lanes.min);
                write_list(out, " x ", &[element]);
                write!(out, ">")
            }
            &Type::Array { element, len } => {
                _ = write!(out, "[{len}");
                write_list(out, " x ", &[element]);
                write!(out, "]")
            }
            Type::Struct(body) => {
                let (open, close) = if body.packed { ("<{", "}>") } else { ("{", "}") };
                out.extend_from_slice(open.as_bytes());
                write_list(out, " ", &body.fields);
                write!(out, "{}{close}", if body.fields.is_empty() { "" } else { " " })
            }
            &Type::Named(id) => {
                out.push(b'%');
                match self.types.named[id].name {
                    Some(name) => return write_name(out, &self.names[name]),
                    None => write!(out, "{}", number(id)),
                }
            }
            Type::Function(function) => {
                self.write_type(out, function.ret, number);
                out.extend_from_slice(b" (");
                write_list(out, "", &function.params);
                let dots = if function.params.is_empty() { "..." } else { ", ..." };
                write!(out, "{})", if function.variadic { dots } else { "" })
            }
            Type::Target(target) => {
                out.extend_from_slice(b"target(");
                write_quoted(out, &target.name);
                write_list(out, ", ", &target.types);
                target.ints.iter().for_each(|int| _ = write!(out, ", {int}"));
                write!(out, ")")
            }
        };
    }
}
