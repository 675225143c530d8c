//! Which masked accesses and reductions a back end takes as they are.

use crate::{Arch, Target};

/// The type of a lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Int(u32),
    /// An IEEE format of this many bits.
    Float(u32),
    BFloat,
    Pointer,
}

/// Where the enabled lanes are in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Addressing {
    /// Each at its own index: `llvm.masked.load` and `store`.
    Contiguous,
    /// Each at its own address: `gather` and `scatter`.
    Indexed,
    /// Side by side: `expandload` and `compressstore`.
    Packed,
}

/// A masked access to a vector of fixed length.
#[derive(Clone, Copy, Debug)]
pub struct MaskedAccess {
    pub addressing: Addressing,
    pub is_store: bool,
    pub element: Element,
    pub lanes: u32,
    /// Whether the alignment is at least the size of a lane.
    pub is_aligned: bool,
    /// From the function's `vscale_range`.
    pub least_vscale: u32,
}

impl Target<'_> {
    /// Absent for a vector unit that is not modelled.
    pub fn keeps_masked_access(&self, access: MaskedAccess) -> Option<bool> {
        use Element::*;
        Some(match self.arch {
            Some(Arch::X86 | Arch::X86_64) => self.x86_keeps(access),
            Some(Arch::AArch64 | Arch::AArch64Ilp32) => self.has("sve") && self.sve_keeps(access),
            Some(Arch::RiscV32 | Arch::RiscV64) => self.riscv_keeps(access),
            Some(Arch::Ve) => {
                access.addressing != Addressing::Packed
                    && matches!(access.element, Int(1 | 32 | 64) | Float(32 | 64) | Pointer)
            }
            _ if self.has_unmodelled_vectors() => return None,
            _ => false,
        })
    }

    /// Arm's MVE and Hexagon's HVX.
    pub fn has_unmodelled_vectors(&self) -> bool {
        match self.arch {
            Some(Arch::Arm) => self.has("mve"),
            Some(Arch::Hexagon) => self.features.contains("+hvx"),
            _ => false,
        }
    }

    fn x86_keeps(&self, access: MaskedAccess) -> bool {
        use {Addressing::*, Element::*};
        let is_wide = matches!(access.element, Int(32 | 64) | Float(32 | 64) | Pointer);
        let feature = match (access.addressing, access.element) {
            (Contiguous, Int(16 | 32 | 64)) if access.lanes == 1 => return self.has("cf") && self.has("avx"),
            _ if access.lanes == 1 => return false,
            (Contiguous, Int(8 | 16) | Float(16)) => "avx512bw",
            (Contiguous, BFloat) => "avx512bf16",
            (Packed, Int(8 | 16)) => "avx512vbmi2",
            (Packed, Pointer) => return false,
            _ if !is_wide => return false,
            (Contiguous, _) => "avx",
            (Packed, _) => "avx512f",
            (Indexed, _) if self.has("avx512f") => {
                return access.lanes != 2 && (access.lanes != 4 || self.has("avx512vl"));
            }
            (Indexed, _) => return !access.is_store && self.has("avx2") && self.has("fast-gather"),
        };
        self.has(feature)
    }

    /// SVE takes fixed vectors if its registers are known to be longer than Neon's, or if they fill a Neon one.
    fn sve_keeps(&self, access: MaskedAccess) -> bool {
        let lane_bits = match access.element {
            Element::Int(bits @ (1 | 8 | 16 | 32 | 64)) | Element::Float(bits @ (16 | 32 | 64)) => bits,
            Element::BFloat if self.has("bf16") => 16,
            Element::Pointer => 0,
            _ => return false,
        };
        let (bits, is_long) = (u64::from(lane_bits) * u64::from(access.lanes), access.least_vscale >= 2);
        match access.addressing {
            Addressing::Contiguous => is_long || bits == 128,
            Addressing::Indexed => is_long && access.lanes > 1,
            Addressing::Packed => access.is_store && lane_bits >= 32 && bits >= 128,
        }
    }

    fn riscv_keeps(&self, access: MaskedAccess) -> bool {
        let feature = match access.element {
            Element::Int(8 | 16 | 32) => "zve32x",
            Element::Pointer if self.arch == Some(Arch::RiscV32) => "zve32x",
            Element::Int(64) | Element::Pointer => "zve64x",
            Element::Float(16) => "zvfhmin",
            Element::BFloat => "zvfbfmin",
            Element::Float(32) => "zve32f",
            Element::Float(64) => "zve64d",
            _ => return false,
        };
        self.has(feature) && self.has("zvl64b") && (access.is_aligned || self.has("unaligned-vector-mem"))
    }

    /// `operation` is what follows `llvm.vector.reduce.`; `bits` is the size of the vector.
    pub fn keeps_reduction(&self, operation: &str, bits: u64) -> bool {
        match self.arch {
            Some(Arch::AArch64 | Arch::AArch64Ilp32 | Arch::Arm | Arch::Nvptx | Arch::Nvptx64) => true,
            Some(Arch::RiscV32 | Arch::RiscV64) => !matches!(operation, "mul" | "fmul"),
            Some(Arch::Ve) => matches!(operation, "add" | "and" | "or" | "xor" | "smax"),
            Some(Arch::LoongArch32 | Arch::LoongArch64) => operation != "mul" && !operation.starts_with('f'),
            Some(Arch::SystemZ) => operation == "add" && bits >= 128 && self.has("vector"),
            _ => false,
        }
    }

    /// Whether a reduction joins neighbouring lanes, and not the two halves of the vector.
    pub fn reduces_in_pairs(&self, operation: &str) -> bool {
        matches!(self.arch, Some(Arch::Wasm32 | Arch::Wasm64)) && operation == "fadd"
    }
}
