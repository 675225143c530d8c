//! How an attribute is written, in the output and in messages.

use std::io::Write;

use super::{
    ALLOC_KINDS, AttrKind, Attribute, BitNames, CAPTURE_COMPONENTS, Captures, DENORMAL_MODES, FLOAT_CLASSES,
    MemoryAccess, MemoryEffects, MemoryLocation, Pair, Payload,
};
use crate::text::write_quoted;
use crate::{Module, NamedStructId};

impl Module {
    /// An attribute, for a message.
    pub fn attribute_text(&self, attribute: &Attribute) -> String {
        let mut out = Vec::new();
        self.write_attribute(&mut out, attribute, false, &|id| self.types.named[id].number);
        String::from_utf8_lossy(&out).into_owned()
    }

    /// `in_group` is for `attributes #0 = { … }`, and `number` numbers the structs that have no name.
    pub fn write_attribute(
        &self,
        out: &mut Vec<u8>,
        attribute: &Attribute,
        in_group: bool,
        number: &dyn Fn(NamedStructId) -> u32,
    ) {
        out.extend_from_slice(attribute.kind().map_or("", AttrKind::keyword).as_bytes());
        _ = match *attribute {
            Attribute::Flag(_) | Attribute::Int(AttrKind::UwTable, 2) => Ok(()),
            Attribute::Int(kind, bytes) if kind.payload() == Payload::Align && in_group => {
                write!(out, "={bytes}")
            }
            Attribute::Int(AttrKind::Alignment, bytes) => write!(out, " {bytes}"),
            Attribute::Int(kind, payload) => write!(out, "({})", payload_text(kind.payload(), payload)),
            Attribute::Type(_, ty) => {
                out.push(b'(');
                self.write_type(out, ty, number);
                write!(out, ")")
            }
            Attribute::Range(ref range) => {
                write!(out, "(i{} {}, {})", range.0.bits(), range.0.signed(), range.1.signed())
            }
            Attribute::Initializes(ref ranges) => {
                write!(
                    out,
                    "({})",
                    joined(", ", ranges.iter().map(|(start, end)| format!("({start}, {end})")))
                )
            }
            Attribute::String(ref key, ref value) => return write_string(out, key, value),
        };
    }
}

fn write_string(out: &mut Vec<u8>, key: &[u8], value: &[u8]) {
    // LLVM escapes only the value. A key that is not text cannot go into the output as it is.
    match str::from_utf8(key) {
        Ok(key) => _ = write!(out, "\"{key}\""),
        Err(_) => write_quoted(out, key),
    }
    if !value.is_empty() {
        out.push(b'=');
        write_quoted(out, value);
    }
}

fn joined<T: std::borrow::Borrow<str>>(separator: &str, parts: impl IntoIterator<Item = T>) -> String {
    parts.into_iter().collect::<smallvec::SmallVec<[T; 6]>>().join(separator)
}

fn payload_text(kind: Payload, payload: u64) -> String {
    let Pair(first, second) = Pair::unpack(payload);
    match kind {
        Payload::AllocSize if second == u32::MAX => first.to_string(),
        Payload::AllocSize | Payload::VScaleRange => format!("{first},{second}"),
        Payload::AllocKind => format!("\"{}\"", bit_names(ALLOC_KINDS, payload, ",")),
        Payload::FloatClasses => bit_names(FLOAT_CLASSES, payload, " "),
        Payload::UnwindTable => "sync".into(),
        Payload::Memory => memory_effects(MemoryEffects(payload)),
        Payload::Captures => captures(Captures::unpack(payload)),
        Payload::Denormals => denormal_modes(payload),
        _ => payload.to_string(),
    }
}

fn bit_names(names: BitNames, mut bits: u64, separator: &str) -> String {
    if bits == 0 {
        return "none".into();
    }
    let present = names.iter().filter_map(|&(name, named)| {
        let is_set = bits & named == named;
        bits &= if is_set { !named } else { !0 };
        is_set.then_some(name)
    });
    joined(separator, present)
}

/// The access to most memory, then the locations that differ from it.
fn memory_effects(effects: MemoryEffects) -> String {
    let general = effects.at(MemoryLocation::Other);
    let first = (general != MemoryAccess::None || effects.0 == 0).then(|| general.keyword().to_owned());
    let exceptions = MemoryLocation::ALL.iter().filter(|&&location| effects.at(location) != general);
    let rest =
        exceptions.map(|&location| format!("{}: {}", location.keyword(), effects.at(location).keyword()));
    joined(", ", first.into_iter().chain(rest))
}

fn captures(Captures { other, ret }: Captures) -> String {
    let names = |bits| bit_names(CAPTURE_COMPONENTS, bits, ", ");
    match other {
        _ if other == ret => names(other),
        0 => format!("ret: {}", names(ret)),
        _ => format!("{}, ret: {}", names(other), names(ret)),
    }
}

fn denormal_modes(payload: u64) -> String {
    let [output, input, float_output, float_input, ..] = payload.to_le_bytes();
    let (general, for_float) = ([output, input], [float_output, float_input]);
    let names = |modes: [u8; 2]| {
        let shown = &modes[..if modes[0] == modes[1] { 1 } else { 2 }];
        joined("|", shown.iter().map(|&mode| DENORMAL_MODES[usize::from(mode)]))
    };
    match general {
        _ if general == for_float => names(general),
        [0, 0] => format!("float: {}", names(for_float)),
        _ => format!("{}, float: {}", names(general), names(for_float)),
    }
}
