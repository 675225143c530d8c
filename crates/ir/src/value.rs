use crate::MetadataId;

id!(InstId);
id!(ArgId);
id!(BlockId);
id!(GlobalId);
id!(ConstId);

/// Anything that can be an operand. Constants are interned, so equal constants are equal values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Inst(InstId),
    Arg(ArgId),
    Block(BlockId),
    Global(GlobalId),
    Const(ConstId),
    Metadata(MetadataId),
}

impl Value {
    /// Whether it is known without running the function. A global stands for its address, so it is.
    pub fn is_constant(self) -> bool {
        matches!(self, Self::Global(_) | Self::Const(_))
    }

    pub fn is_local(self) -> bool {
        matches!(self, Self::Inst(_) | Self::Arg(_) | Self::Block(_))
    }
}

macro_rules! conversions {
    ($($variant:ident($id:ty) $accessor:ident,)*) => {$(
        impl From<$id> for Value {
            fn from(id: $id) -> Self {
                Self::$variant(id)
            }
        }

        impl Value {
            pub fn $accessor(self) -> Option<$id> {
                if let Self::$variant(id) = self { Some(id) } else { None }
            }
        }
    )*};
}

conversions! {
    Inst(InstId) as_inst,
    Arg(ArgId) as_arg,
    Block(BlockId) as_block,
    Global(GlobalId) as_global,
    Const(ConstId) as_const,
    Metadata(MetadataId) as_metadata,
}
