//! Constants. Each has one form, the one that LLVM prints, so equal constants have equal ids.

use std::ops::Index;

use crate::{BlockId, ConstId, Flags, GlobalId, Int, Module, Op, Type, TypeId, Value};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Int(Int),
    /// The bits, in the type's format.
    Float(u128),
    /// `null`, `none` or `zeroinitializer`. Never a scalar number.
    Zero,
    Undef,
    Poison,
    /// The members of a struct, an array or a fixed vector, where no other variant fits.
    Aggregate(Box<[Value]>),
    /// An array of `i8` integers.
    Bytes(Box<[u8]>),
    /// A vector with this in every lane.
    Splat(Value),
    Expr(Box<ConstExpr>),
    BlockAddress(BlockId),
    DsoLocalEquivalent(GlobalId),
    NoCfi(GlobalId),
    /// The pointer, the key, the discriminator, the address discriminator and the deactivation symbol.
    PtrAuth(Box<[Value; 5]>),
    /// Not a constant in LLVM's terms, but as fixed as one. Only a call may use it, as its callee.
    InlineAsm(Box<InlineAsm>),
}

/// An instruction whose operands are constants.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ConstExpr {
    pub op: Op,
    pub flags: Flags,
    pub operands: Box<[Value]>,
    /// Of a `getelementptr`.
    pub in_range: Option<(Int, Int)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct InlineAsm {
    pub signature: TypeId,
    pub text: Box<[u8]>,
    pub constraints: Box<[u8]>,
    pub side_effects: bool,
    pub align_stack: bool,
    pub intel_dialect: bool,
    pub unwinds: bool,
}

impl Constant {
    /// The values written inside it. Globals and blocks that it merely names are not among them.
    pub fn operands(&self) -> &[Value] {
        match self {
            Self::Aggregate(members) => members,
            Self::Splat(lane) => std::slice::from_ref(lane),
            Self::Expr(expr) => &expr.operands,
            Self::PtrAuth(operands) => &operands[..],
            _ => &[],
        }
    }
}

impl Index<ConstId> for Module {
    type Output = Constant;

    #[inline]
    fn index(&self, id: ConstId) -> &Constant {
        &self.constants[id.as_u32() as usize].1
    }
}

impl Module {
    /// Takes the constant as it is; the methods below find the one form first.
    pub fn intern_constant(&mut self, ty: TypeId, constant: Constant) -> Value {
        ConstId::from_u32(self.constants.insert_full((ty, constant)).0 as u32).into()
    }

    /// Every constant so far, each after its operands.
    pub fn constant_ids(&self) -> impl Iterator<Item = ConstId> + use<> {
        (0..self.constants.len() as u32).map(ConstId::from_u32)
    }

    pub fn constant(&self, value: Value) -> Option<&Constant> {
        value.as_const().map(|id| &self[id])
    }

    pub fn int_constant(&mut self, value: Int) -> Value {
        let ty = self.types.int(value.bits());
        self.intern_constant(ty, Constant::Int(value))
    }

    /// An integer, or a vector with it in every lane.
    pub fn int(&mut self, ty: TypeId, value: i64) -> Value {
        let scalar = self.types.scalar(ty);
        let bits = self.types.primitive_bits(scalar) as u32;
        let lane = self.intern_constant(scalar, Constant::Int(Int::from_signed(bits, value)));
        self.splat(ty, lane)
    }

    /// A float with these bits, or a vector with it in every lane.
    pub fn float(&mut self, ty: TypeId, bits: u128) -> Value {
        let lane = self.intern_constant(self.types.scalar(ty), Constant::Float(bits));
        self.splat(ty, lane)
    }

    pub fn zero(&mut self, ty: TypeId) -> Value {
        let constant = match self.types[ty] {
            Type::Int(bits) | Type::Byte(bits) => Constant::Int(Int::new(bits, 0)),
            Type::Float(_) => Constant::Float(0),
            _ => Constant::Zero,
        };
        self.intern_constant(ty, constant)
    }

    pub fn undef(&mut self, ty: TypeId) -> Value {
        self.intern_constant(ty, Constant::Undef)
    }

    pub fn poison(&mut self, ty: TypeId) -> Value {
        self.intern_constant(ty, Constant::Poison)
    }

    /// `lane` in every lane of `ty`; `lane` itself if that is no vector.
    pub fn splat(&mut self, ty: TypeId, lane: Value) -> Value {
        if !self.types.is_vector(ty) {
            return lane;
        }
        let constant = self.filler(lane).unwrap_or(Constant::Splat(lane));
        self.intern_constant(ty, constant)
    }

    /// A struct, an array or a fixed vector.
    pub fn aggregate(&mut self, ty: TypeId, members: &[Value]) -> Value {
        let Some(&first) = members.first() else { return self.zero(ty) };
        let filler = self.filler(first);
        if let Some(filler) =
            filler.filter(|one| members.iter().all(|&m| self.filler(m).as_ref() == Some(one)))
        {
            return self.intern_constant(ty, filler);
        }
        let byte = |&member| self.as_u64(member).map(|value| value as u8);
        let compact = match self.types[ty] {
            Type::Vector { .. } => {
                members.iter().all(|&lane| lane == first).then_some(Constant::Splat(first))
            }
            Type::Array { element: TypeId::I8, .. } => {
                members.iter().map(byte).collect::<Option<_>>().map(Constant::Bytes)
            }
            _ => None,
        };
        self.intern_constant(ty, compact.unwrap_or_else(|| Constant::Aggregate(members.into())))
    }

    /// An array of `i8`.
    pub fn bytes(&mut self, bytes: &[u8]) -> Value {
        let ty = self.types.array(TypeId::I8, bytes.len() as u64);
        let all_zero = bytes.iter().all(|&byte| byte == 0);
        self.intern_constant(ty, if all_zero { Constant::Zero } else { Constant::Bytes(bytes.into()) })
    }

    /// The short form of an aggregate made only of members like this one.
    fn filler(&self, member: Value) -> Option<Constant> {
        match self.constant(member)? {
            Constant::Undef => Some(Constant::Undef),
            Constant::Poison => Some(Constant::Poison),
            _ => self.is_zero(member).then_some(Constant::Zero),
        }
    }

    /// Whether all its bits are known to be zero.
    pub fn is_zero(&self, value: Value) -> bool {
        match self.constant(value) {
            Some(Constant::Int(int)) => int.is_zero(),
            constant => matches!(constant, Some(Constant::Zero | Constant::Float(0))),
        }
    }

    pub fn as_int(&self, value: Value) -> Option<&Int> {
        if let Constant::Int(int) = self.constant(value)? { Some(int) } else { None }
    }

    pub fn as_u64(&self, value: Value) -> Option<u64> {
        self.as_int(value)?.to_u64()
    }

    /// A member or a lane of a constant, in whichever form that is stored.
    pub fn constant_member(&mut self, value: Value, index: u64) -> Option<Value> {
        let ty = self.type_of(value);
        let count = self.types.lanes(ty).map(|lanes| lanes.min.into()).or(self.types.member_count(ty))?;
        let member = self.types.member(ty, index).filter(|_| index < count)?;
        match *self.constant(value)? {
            Constant::Zero => Some(self.zero(member)),
            Constant::Undef => Some(self.undef(member)),
            Constant::Poison => Some(self.poison(member)),
            Constant::Aggregate(ref members) => Some(members[index as usize]),
            Constant::Bytes(ref bytes) => Some(self.int(member, bytes[index as usize].into())),
            Constant::Splat(lane) => Some(lane),
            _ => None,
        }
    }
}
