//! Some of the processors and features that LLVM 22 knows. Of any other name it may warn.

use crate::target::{RISCV_SCALAR_CPUS, RISCV_VECTOR_CPUS, RISCV_VECTOR_FEATURES, lists};
use crate::{Arch, Target};

const AMDGCN_CPUS: &str = "bonaire carrizo fiji generic gfx10-1-generic gfx10-3-generic gfx1010 gfx1011 gfx1012 \
    gfx1013 gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036 gfx11-generic gfx1100 gfx1101 gfx1102 gfx1103 \
    gfx1150 gfx1151 gfx1152 gfx1153 gfx12-generic gfx1200 gfx1201 gfx1250 gfx1251 gfx600 gfx601 gfx602 gfx700 gfx701 \
    gfx702 gfx703 gfx704 gfx705 gfx801 gfx802 gfx803 gfx805 gfx810 gfx9-4-generic gfx9-generic gfx900 gfx902 gfx904 \
    gfx906 gfx908 gfx909 gfx90a gfx90c gfx942 gfx950 hainan hawaii iceland kabini kaveri mullins oland pitcairn \
    polaris10 polaris11 stoney tahiti tonga verde";

const NVPTX_CPUS: &str = "sm_20 sm_21 sm_30 sm_32 sm_35 sm_37 sm_50 sm_52 sm_53 sm_60 sm_61 sm_62 sm_70 sm_72 sm_75 \
    sm_80 sm_86 sm_87 sm_89 sm_90 sm_90a sm_100 sm_100a sm_120 sm_120a";

const X86_CPUS: &str = "x86-64 x86-64-v2 x86-64-v3 x86-64-v4 haswell skylake skylake-avx512 znver3 znver4";
const X86_FEATURES: &str =
    "sse sse2 sse3 ssse3 sse4.1 sse4.2 avx avx2 avx512f avx512bw avx512dq avx512vl fma";

impl Target<'_> {
    /// Whether LLVM is sure to recognise the processor and each feature.
    pub fn has_only_familiar_names(&self) -> bool {
        let (cpus, features): (&[&str], &[&str]) = match self.arch {
            None => return true,
            Some(Arch::AmdGcn) => (&[AMDGCN_CPUS], &["wavefrontsize32 wavefrontsize64"]),
            Some(Arch::Nvptx | Arch::Nvptx64) => (&[NVPTX_CPUS], &[]),
            Some(Arch::X86 | Arch::X86_64) => (&[X86_CPUS], &[X86_FEATURES]),
            Some(Arch::AArch64) => (&["generic"], &["neon sve sve2"]),
            Some(Arch::RiscV32 | Arch::RiscV64) => {
                (&[RISCV_SCALAR_CPUS, RISCV_VECTOR_CPUS], &[RISCV_VECTOR_FEATURES, "m a f d c"])
            }
            Some(_) => (&[], &[]),
        };
        let is_in = |names: &[&str], name: &str| name.is_empty() || names.iter().any(|it| lists(it, name));
        is_in(cpus, self.cpu) && self.features.split(',').all(|it| is_in(features, it.get(1..).unwrap_or(it)))
    }
}
