//! Which features a function has, as far as they decide what is done with masked accesses and reductions.

use crate::target::{RISCV_VECTOR_CPUS, lists};
use crate::{Arch, Target};

/// Rows of two lists: each name on the left brings the features on the right.
type Table = &'static [(&'static str, &'static str)];

const X86_FEATURES: Table = &[
    ("avx", "sse sse2 sse3 ssse3 sse4.1 sse4.2"),
    ("avx2 f16c fma fma4 sm3 vpclmulqdq xop", "avx"),
    ("avxifma avxneconvert avxvnni avxvnniint16 avxvnniint8 sha512 sm4 vaes", "avx2"),
    ("avx512f", "avx2 f16c fma"),
    (
        "avx512bw avx512cd avx512dq avx512ifma avx512vl avx512vnni avx512vp2intersect avx512vpopcntdq",
        "avx512f",
    ),
    ("avx512bf16 avx512bitalg avx512fp16 avx512vbmi avx512vbmi2", "avx512bw"),
    ("avx10.1 avx10.1-512 avx10.2 avx10.2-512", "avx512bf16 avx512vbmi2 avx512vl"),
];

const X86_CPUS: Table = &[
    (
        "bdver1 bdver2 bdver3 btver2 core-avx-i core_2nd_gen_avx core_3rd_gen_avx corei7-avx ivybridge sandybridge",
        "avx",
    ),
    (
        "bdver4 broadwell core-avx2 core_4th_gen_avx core_4th_gen_avx_tsx core_5th_gen_avx core_5th_gen_avx_tsx \
         gracemont grandridge haswell sierraforest x86-64-v3 znver1 znver2 znver3",
        "avx2",
    ),
    (
        "alderlake arrowlake arrowlake-s arrowlake_s clearwaterforest lunarlake meteorlake pantherlake raptorlake \
         skylake wildcatlake",
        "avx2 fast-gather",
    ),
    ("knl knm mic_avx512", "avx512f fast-gather"),
    ("cannonlake cascadelake skx skylake-avx512 skylake_avx512 x86-64-v4", "avx512bw avx512vl fast-gather"),
    ("cooperlake", "avx512bf16 avx512vl fast-gather"),
    (
        "icelake-client icelake-server icelake_client icelake_server rocketlake tigerlake",
        "avx512vbmi2 avx512vl fast-gather",
    ),
    (
        "diamondrapids emeraldrapids graniterapids graniterapids-d graniterapids_d novalake sapphirerapids",
        "avx10.1 fast-gather",
    ),
    ("znver4 znver5", "avx512bf16 avx512vbmi2 avx512vl"),
];

const AARCH64_FEATURES: Table = &[(
    "f32mm f64mm sme-fa64 sve-b16mm sve-f16f32mm sve2 sve2-aes sve2-bitperm sve2-sha3 sve2-sm4 sve2p1 sve2p2 sve2p3 \
     v9.7a",
    "sve",
)];

const AARCH64_CPUS: Table = &[
    ("a64fx", "sve"),
    (
        "ampere1c c1-nano c1-premium c1-pro c1-ultra cobalt-100 cortex-a320 cortex-a510 cortex-a520 cortex-a520ae \
         cortex-a710 cortex-a715 cortex-a720 cortex-a720ae cortex-a725 cortex-x2 cortex-x3 cortex-x4 cortex-x925 \
         fujitsu-monaka gb10 grace neoverse-512tvb neoverse-n2 neoverse-n3 neoverse-v1 neoverse-v2 neoverse-v3 \
         neoverse-v3ae olympus",
        "sve bf16",
    ),
];

const RISCV_FEATURES: Table = &[
    ("rva23u64 rva23s64", "v zvfhmin"),
    ("v", "zve64d"),
    ("zve64d", "zve64f"),
    ("zve64f", "zve64x zve32f"),
    ("zve64x", "zve32x zvl64b"),
    ("zve32f", "zve32x"),
    ("zvfh", "zvfhmin"),
    ("zvfbfwma", "zvfbfmin"),
    ("zvfhmin zvfbfmin", "zve32f"),
    ("zvl128b zvl256b zvl512b zvl1024b zvl2048b zvl4096b zvl8192b zvl16384b zvl32768b zvl65536b", "zvl64b"),
];

const ARM_FEATURES: Table = &[("mve.fp", "mve")];
const ARM_CPUS: Table = &[("cortex-m52 cortex-m55 cortex-m85 star-mc3", "mve")];
const SYSTEMZ_CPUS: Table = &[("z13 z14 z15 z16 z17 arch11 arch12 arch13 arch14 arch15", "vector")];

fn brought_by(table: Table, name: &str) -> impl Iterator<Item = &'static str> {
    table.iter().filter(move |row| lists(row.0, name)).flat_map(|row| row.1.split(' '))
}

fn implies(features: Table, name: &str, wanted: &str) -> bool {
    name == wanted || brought_by(features, name).any(|next| implies(features, next, wanted))
}

impl Target<'_> {
    /// The last entry that brings the feature, or takes away one that it needs, decides; else the processor does.
    pub(crate) fn has(&self, wanted: &str) -> bool {
        let (features, cpus): (Table, Table) = match self.arch {
            Some(Arch::X86 | Arch::X86_64) => (X86_FEATURES, X86_CPUS),
            Some(Arch::AArch64 | Arch::AArch64Ilp32) => (AARCH64_FEATURES, AARCH64_CPUS),
            Some(Arch::RiscV32 | Arch::RiscV64) => (RISCV_FEATURES, &[(RISCV_VECTOR_CPUS, "v zvfhmin")]),
            Some(Arch::Arm) => (ARM_FEATURES, ARM_CPUS),
            Some(Arch::SystemZ) => (&[], SYSTEMZ_CPUS),
            _ => (&[], &[]),
        };
        let last_word = self.features.rsplit(',').find_map(|entry| match entry.split_at_checked(1)? {
            ("+", name) => implies(features, name, wanted).then_some(true),
            ("-", name) => implies(features, wanted, name).then_some(false),
            _ => None,
        });
        last_word.unwrap_or_else(|| brought_by(cpus, self.cpu).any(|name| implies(features, name, wanted)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_feature_comes_and_goes_with_those_around_it() {
        let has_avx2 = |cpu, features| Target { arch: Some(Arch::X86_64), cpu, features }.has("avx2");
        assert!(has_avx2("haswell", "") && has_avx2("", "+avx512vl") && has_avx2("", "+avx512f,-avx512f"));
        assert!(!has_avx2("", "+avx") && !has_avx2("haswell", "-sse4.2") && !has_avx2("", "+avx2,-avx"));
    }
}
