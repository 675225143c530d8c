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

const X86_64_CPUS: &str = "alderlake amdfam10 arrowlake arrowlake-s arrowlake_s athlon-fx athlon64 \
    athlon64-sse3 atom atom_sse4_2 atom_sse4_2_movbe barcelona bdver1 bdver2 bdver3 bdver4 bonnell broadwell \
    btver1 btver2 cannonlake cascadelake clearwaterforest cooperlake core-avx-i core-avx2 core2 \
    core_2_duo_sse4_1 core_2_duo_ssse3 core_2nd_gen_avx core_3rd_gen_avx core_4th_gen_avx core_4th_gen_avx_tsx \
    core_5th_gen_avx core_5th_gen_avx_tsx core_aes_pclmulqdq core_i7_sse4_2 corei7 corei7-avx diamondrapids \
    emeraldrapids generic goldmont goldmont-plus goldmont_plus gracemont grandridge graniterapids \
    graniterapids-d graniterapids_d haswell icelake-client icelake-server icelake_client icelake_server \
    ivybridge k8 k8-sse3 knl knm lunarlake meteorlake mic_avx512 nehalem nocona novalake opteron opteron-sse3 \
    pantherlake penryn raptorlake rocketlake sandybridge sapphirerapids sierraforest silvermont skx skylake \
    skylake-avx512 skylake_avx512 slm tigerlake tremont westmere wildcatlake x86-64 x86-64-v2 x86-64-v3 \
    x86-64-v4 znver1 znver2 znver3 znver4 znver5";

const RISCV32_CPUS: &str = "andes-a25 andes-a45 andes-n45 generic generic-rv32 rocket-rv32 rp2350-hazard3 \
    sifive-e20 sifive-e21 sifive-e24 sifive-e31 sifive-e34 sifive-e76 syntacore-scr1-base syntacore-scr1-max \
    syntacore-scr3-rv32 syntacore-scr4-rv32 syntacore-scr5-rv32";

/// These name only a way of scheduling, of no width.
const RISCV_TUNINGS: &str = "andes-45-series generic-ooo rocket sifive-7-series";

const MIPS64_CPUS: &str = "generic i6400 i6500 mips3 mips4 mips64 mips64r2 mips64r3 mips64r5 mips64r6 octeon \
    octeon+";

const LOONGARCH64_CPUS: &str = "generic generic-la64 la464 la664 loongarch64";

const X86_FEATURES: &str =
    "sse sse2 sse3 ssse3 sse4.1 sse4.2 avx avx2 avx512f avx512bw avx512dq avx512vl fma";

impl Target<'_> {
    /// Whether LLVM stops once a pass asks about this target, as the processor is unknown or has the wrong width.
    pub fn has_unfit_cpu(&self) -> bool {
        let is_among = |cpus| lists(cpus, self.cpu);
        let is_fit = match self.arch {
            _ if self.cpu.is_empty() => true,
            Some(Arch::X86_64) => is_among(X86_64_CPUS),
            Some(Arch::RiscV32) => is_among(RISCV32_CPUS),
            Some(Arch::RiscV64) => {
                let is_known = is_among(RISCV_SCALAR_CPUS) || is_among(RISCV_VECTOR_CPUS);
                self.cpu == "generic" || is_known && !is_among(RISCV32_CPUS) && !is_among(RISCV_TUNINGS)
            }
            Some(Arch::Mips64) => is_among(MIPS64_CPUS),
            Some(Arch::LoongArch64) => is_among(LOONGARCH64_CPUS),
            _ => true,
        };
        !is_fit
    }

    /// Whether LLVM is sure to recognise the processor and each feature.
    pub fn has_only_familiar_names(&self) -> bool {
        let (cpus, features): (&[&str], &[&str]) = match self.arch {
            None => return true,
            Some(Arch::AmdGcn) => (&[AMDGCN_CPUS], &["wavefrontsize32 wavefrontsize64"]),
            Some(Arch::Nvptx | Arch::Nvptx64) => (&[NVPTX_CPUS], &[]),
            Some(Arch::X86 | Arch::X86_64) => (&[X86_64_CPUS], &[X86_FEATURES]),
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
