use cranelift_entity::packed_option::PackedOption;
use irpad_source::Span;
use smallvec::SmallVec;
use thin_vec::ThinVec;

use crate::origin::PackedOrigin;
use crate::uses::Operands;
use crate::{
    AtomicOrdering, Attachments, AttrList, BinaryOp, BlockId, CallingConv, CastOp, Flags, FloatPredicate,
    InstId, IntPredicate, MetadataId, Name, RmwOp, TailKind, TypeId,
};

/// An instruction. Its operands, name and place change through the [`crate::Module`], which keeps use lists,
/// symbol tables and order in step.
#[derive(Clone, Debug)]
pub struct Inst {
    pub op: Op,
    pub ty: TypeId,
    pub flags: Flags,
    pub attachments: Attachments,
    /// The `#dbg_` lines just before it.
    pub records: ThinVec<DebugRecord>,
    pub(crate) origin: PackedOrigin,
    pub(crate) name: PackedOption<Name>,
    pub(crate) operands: Operands,
    pub(crate) block: PackedOption<BlockId>,
    pub(crate) previous: PackedOption<InstId>,
    pub(crate) next: PackedOption<InstId>,
}

// Instructions are most of a module, and touching new memory is much of the time that a run takes.
const _: () = assert!(size_of::<Inst>() <= 72);

impl Inst {
    /// Absent before it is inserted and after it is erased.
    pub fn block(&self) -> Option<BlockId> {
        self.block.expand()
    }

    pub fn previous(&self) -> Option<InstId> {
        self.previous.expand()
    }

    pub fn next(&self) -> Option<InstId> {
        self.next.expand()
    }
}

/// What an instruction does. Each comment lists the operands.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// The value, if any.
    Ret,
    /// A block; or the condition, the block for true and the block for false.
    Br,
    /// The condition and the default block, then a constant and a block for each case.
    Switch,
    /// The address, then blocks.
    IndirectBr,
    /// Arguments, bundle operands, the normal block, the unwind block, the callee.
    Invoke(Box<Call>),
    /// Arguments, bundle operands, the default block, indirect blocks, the callee.
    CallBr(Box<Call>),
    Resume,
    Unreachable,
    /// The pad, then the unwind block unless it unwinds to the caller.
    CleanupRet,
    /// The pad and a block.
    CatchRet,
    /// The parent pad, the unwind block if there is one, then handlers.
    CatchSwitch {
        has_unwind: bool,
    },
    /// Arguments, then the parent pad.
    CleanupPad,
    /// Arguments, then the `catchswitch`.
    CatchPad,
    /// Clauses: one of array type is a filter, any other a catch.
    LandingPad {
        cleanup: bool,
    },
    FNeg,
    Binary(BinaryOp),
    Cast(CastOp),
    ICmp(IntPredicate),
    FCmp(FloatPredicate),
    /// The number of elements.
    Alloca {
        allocated: TypeId,
        align: Align,
    },
    /// The address.
    Load {
        align: Align,
        atomic: Option<Atomic>,
    },
    /// The value and the address.
    Store {
        align: Align,
        atomic: Option<Atomic>,
    },
    Fence(Atomic),
    /// The address, the expected value and the new one.
    CmpXchg {
        align: Align,
        success: Atomic,
        failure: AtomicOrdering,
    },
    /// The address and the value.
    AtomicRmw {
        op: RmwOp,
        align: Align,
        atomic: Atomic,
    },
    /// The base, then indices.
    GetElementPtr {
        source: TypeId,
    },
    /// A value and a block for each incoming edge.
    Phi,
    Select,
    Freeze,
    /// Arguments, bundle operands, the callee.
    Call(Box<Call>),
    VaArg,
    /// The vector and the index.
    ExtractElement,
    /// The vector, the element and the index.
    InsertElement,
    /// Two vectors and the mask, a constant whose lanes are integers or poison.
    ShuffleVector,
    ExtractValue(MemberPath),
    /// The aggregate and the member.
    InsertValue(MemberPath),
}

/// The indices that lead to a member of an aggregate.
pub type MemberPath = ThinVec<u32>;

impl Op {
    pub fn keyword(&self) -> &'static str {
        match self {
            Self::Ret => "ret",
            Self::Br => "br",
            Self::Switch => "switch",
            Self::IndirectBr => "indirectbr",
            Self::Invoke(_) => "invoke",
            Self::CallBr(_) => "callbr",
            Self::Resume => "resume",
            Self::Unreachable => "unreachable",
            Self::CleanupRet => "cleanupret",
            Self::CatchRet => "catchret",
            Self::CatchSwitch { .. } => "catchswitch",
            Self::CleanupPad => "cleanuppad",
            Self::CatchPad => "catchpad",
            Self::LandingPad { .. } => "landingpad",
            Self::FNeg => "fneg",
            Self::Binary(op) => op.keyword(),
            Self::Cast(op) => op.keyword(),
            Self::ICmp(_) => "icmp",
            Self::FCmp(_) => "fcmp",
            Self::Alloca { .. } => "alloca",
            Self::Load { .. } => "load",
            Self::Store { .. } => "store",
            Self::Fence(_) => "fence",
            Self::CmpXchg { .. } => "cmpxchg",
            Self::AtomicRmw { .. } => "atomicrmw",
            Self::GetElementPtr { .. } => "getelementptr",
            Self::Phi => "phi",
            Self::Select => "select",
            Self::Freeze => "freeze",
            Self::Call(_) => "call",
            Self::VaArg => "va_arg",
            Self::ExtractElement => "extractelement",
            Self::InsertElement => "insertelement",
            Self::ShuffleVector => "shufflevector",
            Self::ExtractValue(_) => "extractvalue",
            Self::InsertValue(_) => "insertvalue",
        }
    }

    pub fn is_terminator(&self) -> bool {
        use Op::*;
        matches!(
            self,
            Ret | Br
                | Switch
                | IndirectBr
                | Invoke(_)
                | CallBr(_)
                | Resume
                | Unreachable
                | CleanupRet
                | CatchRet
                | CatchSwitch { .. }
        )
    }

    /// Whether it begins the handling of an exception.
    pub fn is_pad(&self) -> bool {
        matches!(self, Self::LandingPad { .. } | Self::CatchSwitch { .. } | Self::CatchPad | Self::CleanupPad)
    }

    /// Whether it can have fast-math flags, when its result is of type `ty`.
    pub fn takes_fast_math(&self, types: &crate::Types, ty: TypeId) -> bool {
        match self {
            Self::FNeg | Self::FCmp(_) | Self::Cast(CastOp::FpTrunc | CastOp::FpExt) => true,
            Self::Binary(op) => op.is_float(),
            Self::Call(_) | Self::Phi | Self::Select => types.takes_fast_math(ty),
            _ => false,
        }
    }

    /// What `call`, `invoke` and `callbr` share.
    pub fn as_call(&self) -> Option<&Call> {
        if let Self::Call(call) | Self::Invoke(call) | Self::CallBr(call) = self { Some(call) } else { None }
    }

    pub fn as_call_mut(&mut self) -> Option<&mut Call> {
        if let Self::Call(call) | Self::Invoke(call) | Self::CallBr(call) = self { Some(call) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    /// A function type. It need not be the callee's.
    pub signature: TypeId,
    pub arg_count: u32,
    pub convention: CallingConv,
    pub tail: Option<TailKind>,
    pub attributes: AttrList,
    pub bundles: ThinVec<Bundle>,
}

impl Call {
    pub fn new(signature: TypeId, arg_count: usize) -> Self {
        Self {
            signature,
            arg_count: arg_count as u32,
            convention: CallingConv::C,
            tail: None,
            attributes: AttrList::default(),
            bundles: ThinVec::new(),
        }
    }

    /// Each bundle's tag, with the positions of its operands among the call's.
    pub fn bundle_ranges(&self) -> impl Iterator<Item = (Name, std::ops::Range<usize>)> {
        self.bundles.iter().scan(self.arg_count as usize, |next, bundle| {
            let start = std::mem::replace(next, *next + bundle.len as usize);
            Some((bundle.tag, start..*next))
        })
    }

    /// How many operands are arguments or belong to bundles.
    pub fn data_operand_count(&self) -> usize {
        self.bundles.iter().fold(self.arg_count, |count, bundle| count + bundle.len) as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bundle {
    pub tag: Name,
    pub len: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Atomic {
    pub ordering: AtomicOrdering,
    /// Absent for the whole system.
    pub scope: Option<Name>,
}

/// A power of two, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Align(u8);

impl Align {
    pub const ONE: Self = Self(0);
    /// The most that IR may ask for.
    pub const MAX: Self = Self(32);

    pub fn new(bytes: u64) -> Option<Self> {
        bytes.is_power_of_two().then(|| Self(bytes.trailing_zeros() as u8))
    }

    pub fn bytes(self) -> u64 {
        1 << self.0
    }
}

keywords! {
    /// What follows `#dbg_`.
    RecordKind {
        Value = "value",
        Declare = "declare",
        DeclareValue = "declare_value",
        Assign = "assign",
        Label = "label",
    }
}

/// A `#dbg_` line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DebugRecord {
    pub kind: RecordKind,
    /// As they print: value, variable and expression; for `assign` also id, address and its expression; for
    /// `label` the label alone.
    pub operands: SmallVec<[MetadataId; 4]>,
    /// Absent only where an old `llvm.dbg.*` call had none, which is invalid.
    pub location: Option<MetadataId>,
    pub span: Span,
}
