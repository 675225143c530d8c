//! The keywords that choose among the variants of one instruction.

use crate::{Type, TypeId, Types};

keywords! {
    BinaryOp {
        Add = "add",
        FAdd = "fadd",
        Sub = "sub",
        FSub = "fsub",
        Mul = "mul",
        FMul = "fmul",
        UDiv = "udiv",
        SDiv = "sdiv",
        FDiv = "fdiv",
        URem = "urem",
        SRem = "srem",
        FRem = "frem",
        Shl = "shl",
        LShr = "lshr",
        AShr = "ashr",
        And = "and",
        Or = "or",
        Xor = "xor",
    }
}

impl BinaryOp {
    pub fn is_float(self) -> bool {
        matches!(self, Self::FAdd | Self::FSub | Self::FMul | Self::FDiv | Self::FRem)
    }

    /// An integer division or remainder, for which a zero divisor is undefined behaviour.
    pub fn is_division(self) -> bool {
        matches!(self, Self::UDiv | Self::SDiv | Self::URem | Self::SRem)
    }

    pub fn allowed_flags(self) -> Flags {
        match self {
            Self::Add | Self::Sub | Self::Mul | Self::Shl => Flags::NUW | Flags::NSW,
            Self::UDiv | Self::SDiv | Self::LShr | Self::AShr => Flags::EXACT,
            Self::Or => Flags::DISJOINT,
            _ if self.is_float() => Flags::FAST,
            _ => Flags::empty(),
        }
    }
}

keywords! {
    CastOp {
        Trunc = "trunc",
        ZExt = "zext",
        SExt = "sext",
        FpToUi = "fptoui",
        FpToSi = "fptosi",
        UiToFp = "uitofp",
        SiToFp = "sitofp",
        FpTrunc = "fptrunc",
        FpExt = "fpext",
        PtrToInt = "ptrtoint",
        PtrToAddr = "ptrtoaddr",
        IntToPtr = "inttoptr",
        BitCast = "bitcast",
        AddrSpaceCast = "addrspacecast",
    }
}

impl CastOp {
    pub fn allowed_flags(self) -> Flags {
        match self {
            Self::Trunc => Flags::NUW | Flags::NSW,
            Self::ZExt | Self::UiToFp => Flags::NNEG,
            Self::FpTrunc | Self::FpExt => Flags::FAST,
            _ => Flags::empty(),
        }
    }

    pub fn is_valid(self, types: &Types, from: TypeId, to: TypeId) -> bool {
        let same_lanes = types.lanes(from) == types.lanes(to);
        let (source, result) = (types.scalar(from), types.scalar(to));
        let growth = types.primitive_bits(result).cmp(&types.primitive_bits(source));
        let valid = match (self, &types[source], &types[result]) {
            (Self::BitCast, ..) => return bitcast_is_valid(types, from, to),
            (Self::Trunc, Type::Int(_), Type::Int(_)) | (Self::FpTrunc, Type::Float(_), Type::Float(_)) => {
                growth.is_lt()
            }
            (Self::ZExt | Self::SExt, Type::Int(_), Type::Int(_))
            | (Self::FpExt, Type::Float(_), Type::Float(_)) => growth.is_gt(),
            (Self::UiToFp | Self::SiToFp, Type::Int(_), Type::Float(_))
            | (Self::FpToUi | Self::FpToSi, Type::Float(_), Type::Int(_))
            | (Self::PtrToInt | Self::PtrToAddr, Type::Pointer { .. }, Type::Int(_))
            | (Self::IntToPtr, Type::Int(_), Type::Pointer { .. }) => true,
            (Self::AddrSpaceCast, Type::Pointer { .. }, Type::Pointer { .. }) => source != result,
            _ => false,
        };
        valid && same_lanes
    }
}

fn bitcast_is_valid(types: &Types, from: TypeId, to: TypeId) -> bool {
    if [from, to].iter().any(|&ty| !types.is_first_class(ty) || types.is_aggregate(ty)) {
        return false;
    }
    let shape = |ty| types.lanes(ty).map_or((1, false), |lanes| (lanes.min, lanes.scalable));
    match (&types[types.scalar(from)], &types[types.scalar(to)]) {
        (source @ Type::Pointer { .. }, result @ Type::Pointer { .. }) => {
            source == result && shape(from) == shape(to)
        }
        (Type::Pointer { .. }, Type::Byte(_)) | (Type::Byte(_), Type::Pointer { .. }) => true,
        (Type::Pointer { .. }, _) | (_, Type::Pointer { .. }) => false,
        _ => types.primitive_bits(from) == types.primitive_bits(to) && shape(from).1 == shape(to).1,
    }
}

keywords! {
    IntPredicate {
        Eq = "eq",
        Ne = "ne",
        Ugt = "ugt",
        Uge = "uge",
        Ult = "ult",
        Ule = "ule",
        Sgt = "sgt",
        Sge = "sge",
        Slt = "slt",
        Sle = "sle",
    }
}

keywords! {
    /// As a number, a predicate is the set of outcomes it accepts: equal 1, greater 2, less 4, unordered 8.
    FloatPredicate {
        False = "false",
        Oeq = "oeq",
        Ogt = "ogt",
        Oge = "oge",
        Olt = "olt",
        Ole = "ole",
        One = "one",
        Ord = "ord",
        Uno = "uno",
        Ueq = "ueq",
        Ugt = "ugt",
        Uge = "uge",
        Ult = "ult",
        Ule = "ule",
        Une = "une",
        True = "true",
    }
}

keywords! {
    RmwOp {
        Xchg = "xchg",
        Add = "add",
        Sub = "sub",
        And = "and",
        Nand = "nand",
        Or = "or",
        Xor = "xor",
        Max = "max",
        Min = "min",
        UMax = "umax",
        UMin = "umin",
        FAdd = "fadd",
        FSub = "fsub",
        FMax = "fmax",
        FMin = "fmin",
        FMaximum = "fmaximum",
        FMinimum = "fminimum",
        UIncWrap = "uinc_wrap",
        UDecWrap = "udec_wrap",
        USubCond = "usub_cond",
        USubSat = "usub_sat",
    }
}

impl RmwOp {
    pub fn is_float(self) -> bool {
        (Self::FAdd..=Self::FMinimum).contains(&self)
    }
}

keywords! {
    AtomicOrdering {
        Unordered = "unordered",
        Monotonic = "monotonic",
        Acquire = "acquire",
        Release = "release",
        AcqRel = "acq_rel",
        SeqCst = "seq_cst",
    }
}

keywords! {
    TailKind {
        Tail = "tail",
        MustTail = "musttail",
        NoTail = "notail",
    }
}

bitflags::bitflags! {
    /// The promises that an instruction makes, and its yes-or-no options.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u32 {
        const REASSOC = 1;
        const NNAN = 1 << 1;
        const NINF = 1 << 2;
        const NSZ = 1 << 3;
        const ARCP = 1 << 4;
        const CONTRACT = 1 << 5;
        const AFN = 1 << 6;
        /// All the fast-math flags.
        const FAST = 0x7f;
        const NUSW = 1 << 7;
        /// Implies `nusw`.
        const INBOUNDS = 1 << 8 | 1 << 7;
        const NUW = 1 << 9;
        const NSW = 1 << 10;
        const EXACT = 1 << 11;
        const DISJOINT = 1 << 12;
        const NNEG = 1 << 13;
        const SAMESIGN = 1 << 14;
        const WEAK = 1 << 15;
        const VOLATILE = 1 << 16;
        const SWIFTERROR = 1 << 17;
        const INALLOCA = 1 << 18;
    }
}

impl Flags {
    /// In the order that they print; a keyword comes before those that it implies.
    pub const KEYWORDS: [(&str, Self); 20] = [
        ("fast", Self::FAST),
        ("reassoc", Self::REASSOC),
        ("nnan", Self::NNAN),
        ("ninf", Self::NINF),
        ("nsz", Self::NSZ),
        ("arcp", Self::ARCP),
        ("contract", Self::CONTRACT),
        ("afn", Self::AFN),
        ("inbounds", Self::INBOUNDS),
        ("nusw", Self::NUSW),
        ("nuw", Self::NUW),
        ("nsw", Self::NSW),
        ("exact", Self::EXACT),
        ("disjoint", Self::DISJOINT),
        ("nneg", Self::NNEG),
        ("samesign", Self::SAMESIGN),
        ("weak", Self::WEAK),
        ("volatile", Self::VOLATILE),
        ("inalloca", Self::INALLOCA),
        ("swifterror", Self::SWIFTERROR),
    ];
}
