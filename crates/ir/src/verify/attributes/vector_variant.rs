//! The mangled names of the vector function ABI: `_ZGV`, an instruction set, a mask, a length, a token for
//! each parameter, `_`, the scalar function, and perhaps the vector function in parentheses.

use crate::verify::Verifier;
use crate::{FunctionType, Type, TypeId};

struct Variant {
    scalable: bool,
    /// Whether each parameter becomes a vector.
    widened: Vec<bool>,
}

impl Verifier<'_> {
    pub(super) fn is_vector_variant(&self, name: &str, signature: &FunctionType) -> bool {
        let Some(Variant { scalable, widened }) = demangle(name) else { return false };
        let parameters = signature.params.iter().zip(&widened).filter_map(|(&ty, &wide)| wide.then_some(ty));
        let results = match &self.types[signature.ret] {
            Type::Void => &[][..],
            Type::Struct(body) if !body.packed => &body.fields,
            _ => std::slice::from_ref(&signature.ret),
        };
        // The length of a scalable variant follows from the widths of its lanes.
        let mut lanes = parameters.chain(results.iter().copied()).peekable();
        let has_length = lanes.peek().is_some() && lanes.all(|lane| self.fills_scalable_lane(lane));
        widened.len() == signature.params.len() && (!scalable || has_length)
    }

    fn fills_scalable_lane(&self, ty: TypeId) -> bool {
        let types = self.types;
        types.is_pointer(ty) || !types.is_vector(ty) && matches!(types.primitive_bits(ty), 8 | 16 | 32 | 64)
    }
}

fn demangle(name: &str) -> Option<Variant> {
    let rest = name.strip_prefix("_ZGV")?;
    let (isa, rest) = rest.split_at_checked(if rest.starts_with("_LLVM_") { 6 } else { 1 })?;
    let rest = rest.strip_prefix(['M', 'N'])?;
    let (scalable, mut rest) = match rest.strip_prefix('x') {
        Some(rest) => matches!(isa, "s" | "r").then_some((true, rest))?,
        None => (false, number(rest).filter(|&(length, _)| length > 0)?.1),
    };
    let mut widened = Vec::new();
    while !rest.starts_with('_') {
        widened.push(rest.starts_with('v'));
        rest = after_parameter(rest)?;
    }
    let (scalar, vector) = rest[1..].split_once('(').map_or((&rest[1..], None), |(a, b)| (a, Some(b)));
    let redirects = vector.map_or(isa != "_LLVM_", |name| name.len() > 1 && name.ends_with(')'));
    (!widened.is_empty() && !scalar.is_empty() && redirects).then_some(Variant { scalable, widened })
}

fn after_parameter(text: &str) -> Option<&str> {
    let rest = match text.strip_prefix(['l', 'R', 'L', 'U']) {
        Some(step) => match step.strip_prefix('s') {
            Some(position) => number(position)?.1,
            None => step.strip_prefix('n').unwrap_or(step).trim_start_matches(|c: char| c.is_ascii_digit()),
        },
        None => text.strip_prefix(['v', 'u'])?,
    };
    match rest.strip_prefix('a') {
        Some(align) => number(align).filter(|(align, _)| align.is_power_of_two()).map(|(_, rest)| rest),
        None => Some(rest),
    }
}

fn number(text: &str) -> Option<(u64, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok()?, rest))
}
