//! The vector-predication (VP) intrinsics, one row each.
//!
//! A lane is enabled when its mask bit is set and its index is below the explicit vector length (EVL).

use crate::{BinaryOp, CastOp, FloatPredicate, GlobalId, InstId, IntPredicate, Module};

#[derive(Debug, PartialEq, Eq)]
pub struct VpIntrinsic {
    /// Without type suffixes.
    pub name: &'static str,
    pub op: VpOp,
    /// The mask's position among the arguments. `vp.select` and `vp.merge` have a condition instead.
    pub mask: Option<usize>,
    pub evl: usize,
}

/// What a VP intrinsic does to its enabled lanes. Each comment lists the arguments before the mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VpOp {
    FNeg,
    Binary(BinaryOp),
    Cast(CastOp),
    /// Two vectors and the predicate, as a metadata string.
    ICmp,
    FCmp,
    /// The arguments of the lane-wise intrinsic of this name.
    Call(&'static str),
    /// The start value and the vector.
    Reduce(Reduction),
    /// The condition and two vectors. Lanes past the EVL are poison.
    Select,
    /// The condition and two vectors. Lanes past the EVL come from the second.
    Merge,
    /// The address.
    Load,
    /// The address. Only the first lane must be readable; it also returns how many lanes it read.
    LoadFirstFault,
    /// The vector and the address.
    Store,
    /// The address and the distance between lanes, in bytes.
    StridedLoad,
    /// The vector, the address and the distance between lanes, in bytes.
    StridedStore,
    /// A vector of addresses.
    Gather,
    /// The vector and a vector of addresses.
    Scatter,
    /// The vector, and whether the result is poison when no enabled lane is set.
    CountTrailingZeros,
    /// The vector, whose lanes below the EVL change places.
    Reverse,
    /// Two vectors and an offset. The first vector's length stands between the mask and the EVL.
    Splice,
}

keywords! {
    /// What follows `llvm.vp.reduce.` or `llvm.vector.reduce.`.
    Reduction {
        Add = "add",
        Mul = "mul",
        And = "and",
        Or = "or",
        Xor = "xor",
        SMax = "smax",
        SMin = "smin",
        UMax = "umax",
        UMin = "umin",
        FAdd = "fadd",
        FMul = "fmul",
        FMax = "fmax",
        FMin = "fmin",
        FMaximum = "fmaximum",
        FMinimum = "fminimum",
    }
}

impl Reduction {
    /// The intrinsic that reduces all lanes.
    pub fn intrinsic(self) -> &'static str {
        match self {
            Self::Add => "llvm.vector.reduce.add",
            Self::Mul => "llvm.vector.reduce.mul",
            Self::And => "llvm.vector.reduce.and",
            Self::Or => "llvm.vector.reduce.or",
            Self::Xor => "llvm.vector.reduce.xor",
            Self::SMax => "llvm.vector.reduce.smax",
            Self::SMin => "llvm.vector.reduce.smin",
            Self::UMax => "llvm.vector.reduce.umax",
            Self::UMin => "llvm.vector.reduce.umin",
            Self::FAdd => "llvm.vector.reduce.fadd",
            Self::FMul => "llvm.vector.reduce.fmul",
            Self::FMax => "llvm.vector.reduce.fmax",
            Self::FMin => "llvm.vector.reduce.fmin",
            Self::FMaximum => "llvm.vector.reduce.fmaximum",
            Self::FMinimum => "llvm.vector.reduce.fminimum",
        }
    }

    /// How it joins two values: a [`VpOp::Binary`] or a [`VpOp::Call`].
    pub fn step(self) -> VpOp {
        match self {
            Self::Add => VpOp::Binary(BinaryOp::Add),
            Self::Mul => VpOp::Binary(BinaryOp::Mul),
            Self::And => VpOp::Binary(BinaryOp::And),
            Self::Or => VpOp::Binary(BinaryOp::Or),
            Self::Xor => VpOp::Binary(BinaryOp::Xor),
            Self::FAdd => VpOp::Binary(BinaryOp::FAdd),
            Self::FMul => VpOp::Binary(BinaryOp::FMul),
            Self::SMax => VpOp::Call("llvm.smax"),
            Self::SMin => VpOp::Call("llvm.smin"),
            Self::UMax => VpOp::Call("llvm.umax"),
            Self::UMin => VpOp::Call("llvm.umin"),
            Self::FMax => VpOp::Call("llvm.maxnum"),
            Self::FMin => VpOp::Call("llvm.minnum"),
            Self::FMaximum => VpOp::Call("llvm.maximum"),
            Self::FMinimum => VpOp::Call("llvm.minimum"),
        }
    }
}

impl VpOp {
    /// Which argument holds the address or addresses, whose `align` attribute the access obeys.
    pub fn pointer(self) -> Option<usize> {
        match self {
            Self::Load | Self::LoadFirstFault | Self::StridedLoad | Self::Gather => Some(0),
            Self::Store | Self::StridedStore | Self::Scatter => Some(1),
            _ => None,
        }
    }
}

impl VpIntrinsic {
    /// The row for a function's name, with or without type suffixes.
    pub fn named(name: &[u8]) -> Option<&'static Self> {
        if !name.starts_with(b"llvm.vp.") && !name.starts_with(b"llvm.experimental.vp.") {
            return None;
        }
        // The longest name wins: `llvm.vp.load.ff` is not `llvm.vp.load`.
        let mut ends = (0..=name.len()).rev().filter(|&end| name.get(end).is_none_or(|&byte| byte == b'.'));
        let find = |end| VP_INTRINSICS.binary_search_by(|row| row.name.as_bytes().cmp(&name[..end])).ok();
        ends.find_map(find).map(|index| &VP_INTRINSICS[index])
    }

    /// The position of the mask, or of the condition that stands in for it.
    pub fn mask_or_condition(&self) -> usize {
        self.mask.unwrap_or(0)
    }
}

impl Module {
    pub fn vp_intrinsic(&self, function: GlobalId) -> Option<&'static VpIntrinsic> {
        VpIntrinsic::named(self.name_bytes(function.into()))
    }

    /// The VP intrinsic that an instruction calls.
    pub fn vp_callee(&self, inst: InstId) -> Option<&'static VpIntrinsic> {
        self.vp_intrinsic(self.called_function(inst)?)
    }

    /// Of a call of `llvm.vp.icmp`, if it names a valid one.
    pub fn vp_int_predicate(&self, call: InstId) -> Option<IntPredicate> {
        IntPredicate::from_keyword(self.vp_predicate(call)?)
    }

    /// Of a call of `llvm.vp.fcmp`, if it names a valid one, which `true` and `false` are not.
    pub fn vp_float_predicate(&self, call: InstId) -> Option<FloatPredicate> {
        FloatPredicate::from_keyword(self.vp_predicate(call)?)
            .filter(|predicate| !matches!(predicate, FloatPredicate::False | FloatPredicate::True))
    }

    fn vp_predicate(&self, call: InstId) -> Option<&str> {
        str::from_utf8(self.metadata_string(self.call_args(call).get(2)?.as_metadata()?)?).ok()
    }
}

const fn row(name: &'static str, op: VpOp, mask: Option<usize>, evl: usize) -> VpIntrinsic {
    VpIntrinsic { name, op, mask, evl }
}

/// Sorted by name.
pub static VP_INTRINSICS: [VpIntrinsic; 94] = {
    use VpOp::*;
    [
        row("llvm.experimental.vp.reverse", Reverse, Some(1), 2),
        row("llvm.experimental.vp.splice", Splice, Some(3), 5),
        row("llvm.experimental.vp.strided.load", StridedLoad, Some(2), 3),
        row("llvm.experimental.vp.strided.store", StridedStore, Some(3), 4),
        row("llvm.vp.abs", Call("llvm.abs"), Some(2), 3),
        row("llvm.vp.add", Binary(BinaryOp::Add), Some(2), 3),
        row("llvm.vp.and", Binary(BinaryOp::And), Some(2), 3),
        row("llvm.vp.ashr", Binary(BinaryOp::AShr), Some(2), 3),
        row("llvm.vp.bitreverse", Call("llvm.bitreverse"), Some(1), 2),
        row("llvm.vp.bswap", Call("llvm.bswap"), Some(1), 2),
        row("llvm.vp.ceil", Call("llvm.ceil"), Some(1), 2),
        row("llvm.vp.copysign", Call("llvm.copysign"), Some(2), 3),
        row("llvm.vp.ctlz", Call("llvm.ctlz"), Some(2), 3),
        row("llvm.vp.ctpop", Call("llvm.ctpop"), Some(1), 2),
        row("llvm.vp.cttz", Call("llvm.cttz"), Some(2), 3),
        row("llvm.vp.cttz.elts", CountTrailingZeros, Some(2), 3),
        row("llvm.vp.fabs", Call("llvm.fabs"), Some(1), 2),
        row("llvm.vp.fadd", Binary(BinaryOp::FAdd), Some(2), 3),
        row("llvm.vp.fcmp", FCmp, Some(3), 4),
        row("llvm.vp.fdiv", Binary(BinaryOp::FDiv), Some(2), 3),
        row("llvm.vp.floor", Call("llvm.floor"), Some(1), 2),
        row("llvm.vp.fma", Call("llvm.fma"), Some(3), 4),
        row("llvm.vp.fmul", Binary(BinaryOp::FMul), Some(2), 3),
        row("llvm.vp.fmuladd", Call("llvm.fmuladd"), Some(3), 4),
        row("llvm.vp.fneg", FNeg, Some(1), 2),
        row("llvm.vp.fpext", Cast(CastOp::FpExt), Some(1), 2),
        row("llvm.vp.fptosi", Cast(CastOp::FpToSi), Some(1), 2),
        row("llvm.vp.fptoui", Cast(CastOp::FpToUi), Some(1), 2),
        row("llvm.vp.fptrunc", Cast(CastOp::FpTrunc), Some(1), 2),
        row("llvm.vp.frem", Binary(BinaryOp::FRem), Some(2), 3),
        row("llvm.vp.fshl", Call("llvm.fshl"), Some(3), 4),
        row("llvm.vp.fshr", Call("llvm.fshr"), Some(3), 4),
        row("llvm.vp.fsub", Binary(BinaryOp::FSub), Some(2), 3),
        row("llvm.vp.gather", Gather, Some(1), 2),
        row("llvm.vp.icmp", ICmp, Some(3), 4),
        row("llvm.vp.inttoptr", Cast(CastOp::IntToPtr), Some(1), 2),
        row("llvm.vp.is.fpclass", Call("llvm.is.fpclass"), Some(2), 3),
        row("llvm.vp.llrint", Call("llvm.llrint"), Some(1), 2),
        row("llvm.vp.load", Load, Some(1), 2),
        row("llvm.vp.load.ff", LoadFirstFault, Some(1), 2),
        row("llvm.vp.lrint", Call("llvm.lrint"), Some(1), 2),
        row("llvm.vp.lshr", Binary(BinaryOp::LShr), Some(2), 3),
        row("llvm.vp.maximum", Call("llvm.maximum"), Some(2), 3),
        row("llvm.vp.maxnum", Call("llvm.maxnum"), Some(2), 3),
        row("llvm.vp.merge", Merge, None, 3),
        row("llvm.vp.minimum", Call("llvm.minimum"), Some(2), 3),
        row("llvm.vp.minnum", Call("llvm.minnum"), Some(2), 3),
        row("llvm.vp.mul", Binary(BinaryOp::Mul), Some(2), 3),
        row("llvm.vp.nearbyint", Call("llvm.nearbyint"), Some(1), 2),
        row("llvm.vp.or", Binary(BinaryOp::Or), Some(2), 3),
        row("llvm.vp.ptrtoint", Cast(CastOp::PtrToInt), Some(1), 2),
        row("llvm.vp.reduce.add", Reduce(Reduction::Add), Some(2), 3),
        row("llvm.vp.reduce.and", Reduce(Reduction::And), Some(2), 3),
        row("llvm.vp.reduce.fadd", Reduce(Reduction::FAdd), Some(2), 3),
        row("llvm.vp.reduce.fmax", Reduce(Reduction::FMax), Some(2), 3),
        row("llvm.vp.reduce.fmaximum", Reduce(Reduction::FMaximum), Some(2), 3),
        row("llvm.vp.reduce.fmin", Reduce(Reduction::FMin), Some(2), 3),
        row("llvm.vp.reduce.fminimum", Reduce(Reduction::FMinimum), Some(2), 3),
        row("llvm.vp.reduce.fmul", Reduce(Reduction::FMul), Some(2), 3),
        row("llvm.vp.reduce.mul", Reduce(Reduction::Mul), Some(2), 3),
        row("llvm.vp.reduce.or", Reduce(Reduction::Or), Some(2), 3),
        row("llvm.vp.reduce.smax", Reduce(Reduction::SMax), Some(2), 3),
        row("llvm.vp.reduce.smin", Reduce(Reduction::SMin), Some(2), 3),
        row("llvm.vp.reduce.umax", Reduce(Reduction::UMax), Some(2), 3),
        row("llvm.vp.reduce.umin", Reduce(Reduction::UMin), Some(2), 3),
        row("llvm.vp.reduce.xor", Reduce(Reduction::Xor), Some(2), 3),
        row("llvm.vp.rint", Call("llvm.rint"), Some(1), 2),
        row("llvm.vp.round", Call("llvm.round"), Some(1), 2),
        row("llvm.vp.roundeven", Call("llvm.roundeven"), Some(1), 2),
        row("llvm.vp.roundtozero", Call("llvm.trunc"), Some(1), 2),
        row("llvm.vp.sadd.sat", Call("llvm.sadd.sat"), Some(2), 3),
        row("llvm.vp.scatter", Scatter, Some(2), 3),
        row("llvm.vp.sdiv", Binary(BinaryOp::SDiv), Some(2), 3),
        row("llvm.vp.select", Select, None, 3),
        row("llvm.vp.sext", Cast(CastOp::SExt), Some(1), 2),
        row("llvm.vp.shl", Binary(BinaryOp::Shl), Some(2), 3),
        row("llvm.vp.sitofp", Cast(CastOp::SiToFp), Some(1), 2),
        row("llvm.vp.smax", Call("llvm.smax"), Some(2), 3),
        row("llvm.vp.smin", Call("llvm.smin"), Some(2), 3),
        row("llvm.vp.sqrt", Call("llvm.sqrt"), Some(1), 2),
        row("llvm.vp.srem", Binary(BinaryOp::SRem), Some(2), 3),
        row("llvm.vp.ssub.sat", Call("llvm.ssub.sat"), Some(2), 3),
        row("llvm.vp.store", Store, Some(2), 3),
        row("llvm.vp.sub", Binary(BinaryOp::Sub), Some(2), 3),
        row("llvm.vp.trunc", Cast(CastOp::Trunc), Some(1), 2),
        row("llvm.vp.uadd.sat", Call("llvm.uadd.sat"), Some(2), 3),
        row("llvm.vp.udiv", Binary(BinaryOp::UDiv), Some(2), 3),
        row("llvm.vp.uitofp", Cast(CastOp::UiToFp), Some(1), 2),
        row("llvm.vp.umax", Call("llvm.umax"), Some(2), 3),
        row("llvm.vp.umin", Call("llvm.umin"), Some(2), 3),
        row("llvm.vp.urem", Binary(BinaryOp::URem), Some(2), 3),
        row("llvm.vp.usub.sat", Call("llvm.usub.sat"), Some(2), 3),
        row("llvm.vp.xor", Binary(BinaryOp::Xor), Some(2), 3),
        row("llvm.vp.zext", Cast(CastOp::ZExt), Some(1), 2),
    ]
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_found_by_its_name_with_suffixes() {
        for row in &VP_INTRINSICS {
            assert_eq!(VpIntrinsic::named(format!("{}.nxv4i32.p0", row.name).as_bytes()), Some(row));
        }
        assert_eq!(VpIntrinsic::named(b"llvm.vp.adder"), None);
    }
}
