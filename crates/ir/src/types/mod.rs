//! Types, and the table that interns them.

mod sized;
mod target;

use std::ops::Index;

use cranelift_entity::PrimaryMap;
pub use target::{TargetType, TargetTypeProperties};

use crate::{FxIndexSet, Name};

id!(TypeId);
id!(NamedStructId);

keywords! {
    FloatKind {
        Half = "half",
        BFloat = "bfloat",
        Float = "float",
        Double = "double",
        X86Fp80 = "x86_fp80",
        Fp128 = "fp128",
        PpcFp128 = "ppc_fp128",
    }
}

impl FloatKind {
    pub fn bits(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Float => 32,
            Self::Double => 64,
            Self::X86Fp80 => 80,
            Self::Fp128 | Self::PpcFp128 => 128,
        }
    }
}

/// The length of a vector: `min`, times `vscale` if it is scalable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lanes {
    pub min: u32,
    pub scalable: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Label,
    Metadata,
    Token,
    X86Amx,
    Int(u32),
    /// `b8` and the like, which LLVM has from version 23.
    Byte(u32),
    Float(FloatKind),
    Pointer {
        address_space: u32,
    },
    Vector {
        element: TypeId,
        lanes: Lanes,
    },
    Array {
        element: TypeId,
        len: u64,
    },
    Struct(StructType),
    /// A struct with an identity of its own; see [`Types::structure`].
    Named(NamedStructId),
    Function(FunctionType),
    Target(Box<TargetType>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StructType {
    pub fields: Box<[TypeId]>,
    pub packed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FunctionType {
    pub ret: TypeId,
    pub params: Box<[TypeId]>,
    pub variadic: bool,
}

#[derive(Clone, Debug)]
pub struct NamedStruct {
    /// Absent for `%0 = type …`.
    pub name: Option<Name>,
    /// The number that the text gave it in place of a name.
    pub number: u32,
    /// Absent while it is opaque.
    pub body: Option<StructType>,
}

macro_rules! common_types {
    ($($index:literal $name:ident = $ty:expr,)*) => {
        impl TypeId {
            $(pub const $name: Self = Self($index);)*
        }

        impl Default for Types {
            fn default() -> Self {
                Self { interned: [$($ty,)*].into_iter().collect(), named: PrimaryMap::new(), sized: Default::default() }
            }
        }
    };
}

common_types! {
    0 VOID = Type::Void,
    1 LABEL = Type::Label,
    2 METADATA = Type::Metadata,
    3 TOKEN = Type::Token,
    4 PTR = Type::Pointer { address_space: 0 },
    5 I1 = Type::Int(1),
    6 I8 = Type::Int(8),
    7 I16 = Type::Int(16),
    8 I32 = Type::Int(32),
    9 I64 = Type::Int(64),
    10 FLOAT = Type::Float(FloatKind::Float),
    11 DOUBLE = Type::Float(FloatKind::Double),
}

/// All types of a module. Equal types have equal ids.
#[derive(Clone)]
pub struct Types {
    interned: FxIndexSet<Type>,
    pub named: PrimaryMap<NamedStructId, NamedStruct>,
    /// No later change to a type can make these wrong.
    sized: sized::KnownSized,
}

impl Index<TypeId> for Types {
    type Output = Type;

    #[inline]
    fn index(&self, id: TypeId) -> &Type {
        &self.interned[id.0 as usize]
    }
}

impl Types {
    /// LLVM's limit on the width of an integer.
    pub const MAX_INT_BITS: u32 = 1 << 23;

    pub fn intern(&mut self, ty: Type) -> TypeId {
        TypeId(self.interned.insert_full(ty).0 as u32)
    }

    /// Every type so far. A type comes after those that it is built from, named structs' bodies apart.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = TypeId> + use<> {
        (0..self.interned.len() as u32).map(TypeId)
    }

    pub fn int(&mut self, bits: u32) -> TypeId {
        match bits {
            1 => TypeId::I1,
            8 => TypeId::I8,
            32 => TypeId::I32,
            64 => TypeId::I64,
            _ => self.intern(Type::Int(bits)),
        }
    }

    pub fn pointer(&mut self, address_space: u32) -> TypeId {
        if address_space == 0 { TypeId::PTR } else { self.intern(Type::Pointer { address_space }) }
    }

    pub fn vector(&mut self, element: TypeId, lanes: Lanes) -> TypeId {
        self.intern(Type::Vector { element, lanes })
    }

    pub fn array(&mut self, element: TypeId, len: u64) -> TypeId {
        self.intern(Type::Array { element, len })
    }

    pub fn literal_struct(&mut self, fields: &[TypeId], packed: bool) -> TypeId {
        self.intern(Type::Struct(StructType { fields: fields.into(), packed }))
    }

    pub fn function(&mut self, ret: TypeId, params: &[TypeId], variadic: bool) -> TypeId {
        self.intern(Type::Function(FunctionType { ret, params: params.into(), variadic }))
    }

    /// A new, opaque struct.
    pub fn new_named(&mut self, name: Option<Name>, number: u32) -> TypeId {
        let id = self.named.push(NamedStruct { name, number, body: None });
        self.intern(Type::Named(id))
    }

    /// `scalar`, in as many lanes as `shape` has.
    pub fn with_shape_of(&mut self, shape: TypeId, scalar: TypeId) -> TypeId {
        self.lanes(shape).map_or(scalar, |lanes| self.vector(scalar, lanes))
    }

    /// A vector's element, or else the type itself.
    pub fn scalar(&self, ty: TypeId) -> TypeId {
        if let Type::Vector { element, .. } = self[ty] { element } else { ty }
    }

    pub fn lanes(&self, ty: TypeId) -> Option<Lanes> {
        if let Type::Vector { lanes, .. } = self[ty] { Some(lanes) } else { None }
    }

    pub fn int_bits(&self, ty: TypeId) -> Option<u32> {
        if let Type::Int(bits) = self[ty] { Some(bits) } else { None }
    }

    pub fn float_kind(&self, ty: TypeId) -> Option<FloatKind> {
        if let Type::Float(kind) = self[ty] { Some(kind) } else { None }
    }

    pub fn address_space(&self, ty: TypeId) -> Option<u32> {
        if let Type::Pointer { address_space } = self[ty] { Some(address_space) } else { None }
    }

    /// The fields of a struct, literal or named, unless it is opaque.
    pub fn structure(&self, ty: TypeId) -> Option<&StructType> {
        match &self[ty] {
            Type::Struct(body) => Some(body),
            &Type::Named(id) => self.named[id].body.as_ref(),
            _ => None,
        }
    }

    pub fn as_function(&self, ty: TypeId) -> Option<&FunctionType> {
        if let Type::Function(function) = &self[ty] { Some(function) } else { None }
    }

    /// For a type that is known to be a function's: a function's value type, or a call's signature.
    pub fn signature(&self, ty: TypeId) -> &FunctionType {
        self.as_function(ty).expect("a function type")
    }

    /// How many members an array, a struct or a fixed vector has.
    pub fn member_count(&self, ty: TypeId) -> Option<u64> {
        match self[ty] {
            Type::Array { len, .. } => Some(len),
            Type::Vector { lanes, .. } => (!lanes.scalable).then_some(lanes.min.into()),
            _ => self.structure(ty).map(|body| body.fields.len() as u64),
        }
    }

    /// The type of a member. Only a struct's index is checked.
    pub fn member(&self, ty: TypeId, index: u64) -> Option<TypeId> {
        match self[ty] {
            Type::Array { element, .. } | Type::Vector { element, .. } => Some(element),
            _ => self.structure(ty)?.fields.get(usize::try_from(index).ok()?).copied(),
        }
    }

    /// The types that `ty` is directly built from, a named struct's fields included.
    pub fn parts(&self, ty: TypeId) -> impl DoubleEndedIterator<Item = TypeId> {
        let (first, rest): (_, &[TypeId]) = match &self[ty] {
            Type::Array { element, .. } | Type::Vector { element, .. } => (Some(*element), &[]),
            Type::Function(function) => (Some(function.ret), &function.params),
            Type::Target(target) => (None, &target.types),
            _ => (None, self.structure(ty).map_or(&[], |body| &body.fields)),
        };
        first.into_iter().chain(rest.iter().copied())
    }

    pub fn is_int(&self, ty: TypeId) -> bool {
        matches!(self[ty], Type::Int(_))
    }

    pub fn is_float(&self, ty: TypeId) -> bool {
        matches!(self[ty], Type::Float(_))
    }

    pub fn is_pointer(&self, ty: TypeId) -> bool {
        matches!(self[ty], Type::Pointer { .. })
    }

    pub fn is_vector(&self, ty: TypeId) -> bool {
        matches!(self[ty], Type::Vector { .. })
    }

    pub fn is_struct(&self, ty: TypeId) -> bool {
        matches!(self[ty], Type::Struct(_) | Type::Named(_))
    }

    pub fn is_aggregate(&self, ty: TypeId) -> bool {
        self.is_struct(ty) || matches!(self[ty], Type::Array { .. })
    }

    pub fn is_int_or_vector(&self, ty: TypeId) -> bool {
        self.is_int(self.scalar(ty))
    }

    pub fn is_float_or_vector(&self, ty: TypeId) -> bool {
        self.is_float(self.scalar(ty))
    }

    pub fn is_pointer_or_vector(&self, ty: TypeId) -> bool {
        self.is_pointer(self.scalar(ty))
    }

    /// Whether an instruction can produce it.
    pub fn is_first_class(&self, ty: TypeId) -> bool {
        match self[ty] {
            Type::Void | Type::Function(_) => false,
            Type::Named(id) => self.named[id].body.is_some(),
            _ => true,
        }
    }

    /// The width of a number or of a vector of numbers (for `vscale` 1). Zero for all else, pointers too.
    pub fn primitive_bits(&self, ty: TypeId) -> u64 {
        match self[ty] {
            Type::Int(bits) | Type::Byte(bits) => bits.into(),
            Type::Float(kind) => kind.bits().into(),
            Type::X86Amx => 8192,
            Type::Vector { element, lanes } => self.primitive_bits(element) * u64::from(lanes.min),
            _ => 0,
        }
    }

    /// Whether a call, `phi` or `select` of this type takes fast-math flags.
    pub fn takes_fast_math(&self, mut ty: TypeId) -> bool {
        if let Type::Struct(StructType { fields, .. }) = &self[ty] {
            let same = fields.windows(2).all(|pair| pair[0] == pair[1]);
            return same && fields.first().is_some_and(|&field| self.is_float_or_vector(field));
        }
        while let Type::Array { element, .. } = self[ty] {
            ty = element;
        }
        self.is_float_or_vector(ty)
    }
}
