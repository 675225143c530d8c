//! What code generation for one function could rely on.

use crate::{Arch, Triple};

/// A triple with a function's `"target-cpu"` and `"target-features"`.
#[derive(Clone, Copy, Debug)]
pub struct Target<'a> {
    /// Absent without a triple, or if LLVM has no back end for it. Nothing is legal then.
    pub arch: Option<Arch>,
    pub cpu: &'a str,
    /// `+v,-c`. A later entry overrides an earlier one.
    pub features: &'a str,
}

/// Which VP intrinsics a back end selects as they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VpSupport {
    None,
    /// All but a product of lanes wider than one bit.
    AllButProduct,
    All,
}

impl Triple {
    /// The architecture, if a release build of LLVM 22 can generate code for it.
    pub fn back_end(&self) -> Option<Arch> {
        use Arch::*;
        self.arch().filter(|arch| !matches!(arch, Arc | Csky | Dxil | Spir | NameOnly))
    }
}

pub(crate) const RISCV_VECTOR_CPUS: &str = "andes-ax45mpv sifive-p470 sifive-p670 sifive-p870 sifive-x280 sifive-x390 \
    spacemit-x60 syntacore-scr7 tt-ascalon-d8 xiangshan-kunminghu";

pub(crate) const RISCV_SCALAR_CPUS: &str = "andes-45-series andes-a25 andes-a45 andes-ax25 andes-ax45 andes-n45 andes-nx45 \
    generic generic-ooo generic-rv32 generic-rv64 mips-p8700 rocket rocket-rv32 rocket-rv64 rp2350-hazard3 \
    sifive-7-series sifive-e20 sifive-e21 sifive-e24 sifive-e31 sifive-e34 sifive-e76 sifive-p450 sifive-p550 \
    sifive-s21 sifive-s51 sifive-s54 sifive-s76 sifive-u54 sifive-u74 syntacore-scr1-base syntacore-scr1-max \
    syntacore-scr3-rv32 syntacore-scr3-rv64 syntacore-scr4-rv32 syntacore-scr4-rv64 syntacore-scr5-rv32 \
    syntacore-scr5-rv64 veyron-v1 xiangshan-nanhu";

/// The features that imply `zve32x`, the smallest vector unit.
pub(crate) const RISCV_VECTOR_FEATURES: &str = "v zve32x zve32f zve64x zve64f zve64d rva23u64 rva23s64 zvbb zvbc zvfbfmin \
    zvfbfwma zvfh zvfhmin zvkb zvkg zvkn zvknc zvkned zvkng zvknha zvknhb zvks zvksc zvksed zvksg zvksh \
    experimental-zvbc32e experimental-zvfbfa experimental-zvfofp8min experimental-zvkgs experimental-zvqdotq \
    xandesvbfhcvt xandesvdot xandesvsinth xandesvsintload xsfmm128t xsfmm16t xsfmm32a16f xsfmm32a32f \
    xsfmm32a8f xsfmm32a8i xsfmm32t xsfmm64a64f xsfmm64t xsfmmbase xsfvcp xsfvfexp16e xsfvfexp32e xsfvfexpa \
    xsfvfexpa64e xsfvfnrclipxfqf xsfvfwmaccqqq xsfvqmaccdod xsfvqmaccqoq xsmtvdot xtheadvdot";

/// What `zve32x` needs. Taking away any other feature, even `v`, leaves what that feature implied.
const RISCV_VECTOR_BASIS: &str = "zve32x zvl32b zicsr";

pub(crate) fn lists(words: &str, word: &str) -> bool {
    words.split(' ').any(|listed| listed == word)
}

impl Target<'_> {
    pub fn vp_support(&self) -> VpSupport {
        match self.arch {
            Some(Arch::Ve) => VpSupport::All,
            _ if self.is_riscv() && self.has_riscv_vectors() => VpSupport::AllButProduct,
            _ => VpSupport::None,
        }
    }

    /// Whether [`Self::vp_support`] hangs on a processor that LLVM 22 does not know, and so ignores.
    pub fn has_unknown_cpu(&self) -> bool {
        let is_known = || [RISCV_VECTOR_CPUS, RISCV_SCALAR_CPUS].iter().any(|cpus| lists(cpus, self.cpu));
        self.is_riscv() && !self.cpu.is_empty() && !is_known() && !self.has_riscv_vectors()
    }

    /// The most bytes that `llvm.memcpy` and its kin may handle, on a target with no C library to call.
    pub fn memory_intrinsic_limit(&self) -> Option<u64> {
        match self.arch? {
            Arch::AmdGcn => Some(1024),
            Arch::R600 | Arch::Nvptx | Arch::Nvptx64 => Some(64),
            _ => None,
        }
    }

    fn is_riscv(&self) -> bool {
        matches!(self.arch, Some(Arch::RiscV32 | Arch::RiscV64))
    }

    fn has_riscv_vectors(&self) -> bool {
        let last_word = self.features.rsplit(',').find_map(|feature| match feature.split_at_checked(1)? {
            ("+", name) => lists(RISCV_VECTOR_FEATURES, name).then_some(true),
            ("-", name) => lists(RISCV_VECTOR_BASIS, name).then_some(false),
            _ => None,
        });
        last_word.unwrap_or_else(|| lists(RISCV_VECTOR_CPUS, self.cpu))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn riscv_keeps_vp_calls_with_any_vector_unit() {
        let keeps = |cpu, features| {
            Target { arch: Some(Arch::RiscV64), cpu, features }.vp_support() != VpSupport::None
        };
        assert!(keeps("", "+m,+v") && keeps("", "+zvfh") && keeps("sifive-x280", "") && keeps("", "+v,-v"));
        assert!(!keeps("", "") && !keeps("", "+v,-zve32x") && !keeps("sifive-x280", "-zvl32b"));
    }
}
