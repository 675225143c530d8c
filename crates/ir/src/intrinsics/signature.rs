//! From overload types to a function type, and back.

use std::fmt;

use smallvec::SmallVec;

use super::Intrinsic;
use crate::{FloatKind, FunctionType, Lanes, StructType, TargetType, Type, TypeId, Types};

/// The types that make a declaration's suffixes.
pub type Overloads = SmallVec<[TypeId; 4]>;

/// Why a function type does not fit an intrinsic. It displays as LLVM's verifier says it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mismatch {
    Return,
    /// The parameter at this position.
    Argument(usize),
    Variadic,
    /// Parameters or `...` are missing.
    TooFew,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Return => "Intrinsic has incorrect return type!",
            Self::Argument(_) => "Intrinsic has incorrect argument type!",
            Self::Variadic => "Intrinsic was not defined with variable arguments!",
            Self::TooFew => "Callsite was not defined with variable arguments!",
        })
    }
}

impl Intrinsic {
    /// The overload types for which it has this function type.
    pub fn match_signature(self, types: &Types, signature: TypeId) -> Result<Overloads, Mismatch> {
        let FunctionType { ret, ref params, variadic } = *types.signature(signature);
        let results = self.result_patterns();
        let fields = match &types[ret] {
            _ if results.len() == 1 => &[ret][..],
            Type::Struct(StructType { fields, packed: false }) if fields.len() == results.len() => fields,
            _ => return Err(Mismatch::Return),
        };
        let results =
            results.iter().copied().zip(fields).map(|(pattern, &ty)| (pattern, ty, Mismatch::Return));
        let arguments = self.parameter_patterns().zip(params).enumerate();
        let pairs =
            results.chain(arguments.map(|(at, (pattern, &ty))| (pattern, ty, Mismatch::Argument(at))));

        // A pattern may refer to an overload that comes after it, so all are bound before any is checked.
        let overloads: Overloads = pairs.clone().filter(|pair| binds(pair.0)).map(|pair| pair.1).collect();
        // Such a pattern is blamed last, since the overload itself may be what is wrong.
        let mut bound = 0;
        let misfits = pairs.clone().filter_map(|(pattern, ty, mismatch)| {
            bound += usize::from(binds(pattern));
            let looks_ahead =
                || !binds(pattern) && Shape::from_pattern(pattern, &overloads[..bound], types).is_none();
            (!fits(pattern, ty, &overloads, types)).then(|| (looks_ahead(), mismatch))
        });
        if let Some((_, mismatch)) = misfits.min_by_key(|misfit| misfit.0) {
            return Err(mismatch);
        }
        match self.parameter_patterns().count() {
            count if params.len() > count => Err(Mismatch::Argument(count)),
            count if params.len() == count && variadic == self.is_variadic() => Ok(overloads),
            _ if variadic => Err(Mismatch::Variadic),
            _ => Err(Mismatch::TooFew),
        }
    }

    /// Its function type, unless the overloads are too few or of the wrong kind to build one from.
    pub fn signature(self, types: &mut Types, overloads: &[TypeId]) -> Option<TypeId> {
        let mut unbound = overloads.iter().copied();
        let mut build = |pattern| match binds(pattern) {
            true => unbound.next(),
            false => Shape::from_pattern(pattern, overloads, types).map(|shape| shape.intern(types)),
        };
        let results: Overloads = self.result_patterns().into_iter().map(&mut build).collect::<Option<_>>()?;
        let params: Vec<_> = self.parameter_patterns().map(build).collect::<Option<_>>()?;
        let ret = if let [only] = results[..] { only } else { types.literal_struct(&results, false) };
        Some(types.function(ret, &params, self.is_variadic()))
    }

    /// Whether it returns several values, as a literal struct.
    pub fn has_several_results(self) -> bool {
        self.result_patterns().len() > 1
    }

    pub fn is_variadic(self) -> bool {
        self.slots().last().is_some_and(|slot| slot.pattern() == "...")
    }

    fn result_patterns(self) -> SmallVec<[&'static str; 2]> {
        self.slots().take(1).flat_map(|slot| slot.pattern().split(',')).collect()
    }

    fn parameter_patterns(self) -> impl Iterator<Item = &'static str> + Clone {
        self.slots().skip(1).map(|slot| slot.pattern()).filter(|&pattern| pattern != "...")
    }
}

/// Whether the pattern stands for an overload type of its own.
fn binds(pattern: &str) -> bool {
    pattern.starts_with("any") || pattern.starts_with("pointers")
}

fn fits(pattern: &str, ty: TypeId, overloads: &[TypeId], types: &Types) -> bool {
    match pattern {
        "any" => true,
        "anyint" => types.is_int_or_vector(ty),
        "anyfloat" => types.is_float_or_vector(ty),
        "anyvector" => types.is_vector(ty),
        "anyptr" => types.is_pointer(ty),
        _ => match pattern.strip_prefix("pointers:") {
            Some(slot) => {
                let lanes = overload(slot, overloads).and_then(|vector| types.lanes(vector));
                lanes.is_some() && lanes == types.lanes(ty) && types.is_pointer_or_vector(ty)
            }
            None => Shape::from_pattern(pattern, overloads, types) == Some(Shape::of(ty, types)),
        },
    }
}

fn overload(slot: &str, overloads: &[TypeId]) -> Option<TypeId> {
    overloads.get(slot.parse::<usize>().ok()?).copied()
}

/// A type that need not be interned, so that matching leaves the module as it is.
#[derive(PartialEq)]
struct Shape {
    scalar: Type,
    lanes: Option<Lanes>,
}

impl Shape {
    fn of(ty: TypeId, types: &Types) -> Self {
        Self { scalar: types[types.scalar(ty)].clone(), lanes: types.lanes(ty) }
    }

    fn intern(self, types: &mut Types) -> TypeId {
        let scalar = types.intern(self.scalar);
        self.lanes.map_or(scalar, |lanes| types.vector(scalar, lanes))
    }

    fn from_pattern(pattern: &str, overloads: &[TypeId], types: &Types) -> Option<Self> {
        let Some((relation, rest)) = pattern.split_once(':') else { return Self::fixed(pattern) };
        let (slot, argument) = rest.split_once(':').unwrap_or((rest, ""));
        let reference = overload(slot, overloads)?;
        let Self { scalar, lanes } = Self::of(reference, types);
        let bits = types.primitive_bits(types.scalar(reference)) as u32;
        let with_lanes = |min| Some(Lanes { min, ..lanes? });
        let (scalar, lanes) = match relation {
            "same" => (scalar, lanes),
            "element" => (lanes.and(Some(scalar))?, None),
            "lanes" => (Self::from_pattern(argument, overloads, types)?.scalar, lanes),
            "bits" => (Type::Int(bits), Some(lanes?)),
            "wider" if lanes.is_some() || types.is_int(reference) => (Type::Int(bits * 2), lanes),
            "narrower" => (narrower(&scalar)?, lanes),
            "split" => {
                let factor: u32 = argument.parse().ok()?;
                let scalar = (0..factor.ilog2()).try_fold(scalar, |scalar, _| narrower(&scalar))?;
                (scalar, with_lanes(lanes?.min.checked_mul(factor)?))
            }
            "part" => {
                let (count, factor) = (lanes?.min, argument.parse::<u32>().ok()?);
                (scalar, with_lanes(count.is_multiple_of(factor).then(|| count / factor)?))
            }
            _ => return None,
        };
        Some(Self { scalar, lanes })
    }

    fn fixed(word: &str) -> Option<Self> {
        let scalable = word.strip_prefix("nxv");
        let Some(vector) = scalable.or(word.strip_prefix('v')).filter(|_| word != "void") else {
            return Some(Self { scalar: scalar_named(word)?, lanes: None });
        };
        let (count, element) = vector.split_at(vector.find(|c: char| c.is_ascii_alphabetic())?);
        let lanes = Lanes { min: count.parse().ok()?, scalable: scalable.is_some() };
        Some(Self { scalar: scalar_named(element)?, lanes: Some(lanes) })
    }
}

fn narrower(scalar: &Type) -> Option<Type> {
    match *scalar {
        Type::Int(bits @ 2..) => Some(Type::Int(bits / 2)),
        Type::Float(FloatKind::Double) => Some(Type::Float(FloatKind::Float)),
        Type::Float(FloatKind::Float) => Some(Type::Float(FloatKind::Half)),
        _ => None,
    }
}

fn scalar_named(word: &str) -> Option<Type> {
    if let Some(&kind) = FloatKind::ALL.iter().find(|&&kind| super::mangle::float_suffix(kind) == word) {
        return Some(Type::Float(kind));
    }
    Some(match word {
        "void" => Type::Void,
        "metadata" => Type::Metadata,
        "token" => Type::Token,
        "x86amx" => Type::X86Amx,
        "{}" => Type::Struct(StructType { fields: [].into(), packed: false }),
        "aarch64svcount" => {
            let name = b"aarch64.svcount"[..].into();
            Type::Target(Box::new(TargetType { name, types: [].into(), ints: [].into() }))
        }
        _ => match word.split_at_checked(1)? {
            ("i", bits) => Type::Int(bits.parse().ok()?),
            ("p", space) => Type::Pointer { address_space: space.parse().ok()? },
            _ => return None,
        },
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::intrinsics::Catalog;

    #[test]
    fn a_mismatch_names_its_place() {
        let mut types = Types::default();
        let reduce = Catalog::default().lookup("llvm.vp.reduce.add").found().unwrap();
        let [vector, mask] =
            [TypeId::I8, TypeId::I1].map(|ty| types.vector(ty, Lanes { min: 4, scalable: true }));
        let mut outcome = |ret, params: &[TypeId]| {
            let signature = types.function(ret, params, false);
            reduce.match_signature(&types, signature).map(Overloads::into_vec)
        };
        assert_eq!(outcome(TypeId::I8, &[TypeId::I8, vector, mask, TypeId::I32]), Ok(vec![vector]));
        assert_eq!(outcome(TypeId::I1, &[TypeId::I8, vector, mask, TypeId::I32]), Err(Mismatch::Return));
        assert_eq!(
            outcome(TypeId::I8, &[TypeId::I8, vector, vector, TypeId::I32]),
            Err(Mismatch::Argument(2))
        );
        assert_eq!(outcome(TypeId::I8, &[TypeId::I8, vector, mask]), Err(Mismatch::TooFew));
    }

    #[test]
    fn every_row_gives_a_signature() {
        let mut types = Types::default();
        let overloads = [types.vector(TypeId::I64, Lanes { min: 840, scalable: true }); 16];
        for intrinsic in Catalog::complete().intrinsics() {
            let signature =
                intrinsic.signature(&mut types, &overloads).unwrap_or_else(|| panic!("{intrinsic:?}"));
            if !intrinsic.is_overloaded() {
                assert_eq!(
                    intrinsic.match_signature(&types, signature),
                    Ok(Overloads::new()),
                    "{intrinsic:?}"
                );
            }
        }
    }
}
