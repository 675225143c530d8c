//! What differs between the threads of a GPU that run in lockstep.

use crate::{Arch, Target};

/// What a target knows of an operation's result, whatever its operands are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variance {
    Uniform,
    /// With the reason, as a clause.
    Divergent(&'static str),
    /// Divergent if an operand is.
    AsOperands,
}

const THREAD_ID: Variance = Variance::Divergent("it is the thread's own number");
pub const ATOMIC: Variance =
    Variance::Divergent("threads take turns at an atomic, so each sees another value");

/// Names after `llvm.amdgcn.`; a star stands for any text. The first match counts.
const AMDGCN_INTRINSICS: &[(&str, Variance)] = &[
    ("workitem.* mbcnt.*", THREAD_ID),
    ("*.buffer.atomic.sub.clamp.u32", Variance::AsOperands),
    ("*.buffer.atomic.* flat.atomic.* global.atomic.* image.atomic.* ds.ordered.*", ATOMIC),
    (
        "interp.mov interp.p1 interp.p1.f16 interp.p2 interp.p2.f16 lds.direct.load lds.param.load",
        Variance::Divergent("it reads an input of the thread's own pixel"),
    ),
    (
        "if else loop init.whole.wave inverse.ballot live.mask ps.live",
        Variance::Divergent("it is the thread's own bit of a mask"),
    ),
    (
        "ds.load.* ds.read.* ds.swizzle global.load.tr* mfma.* mov.* permlane.* permlane16* permlane32.swap \
         permlanex16* smfmac.* swmmac.* update.dpp wmma.* writelane",
        Variance::Divergent("it hands each thread its own part of the wave's data"),
    ),
    ("call.whole.wave dead", Variance::Divergent("its result is in a vector register")),
    (
        "ballot cluster.workgroup.* fcmp icmp if.break readfirstlane readlane s.getpc s.getreg s.memrealtime \
         s.memtime workgroup.*",
        Variance::Uniform,
    ),
];

fn fits(pattern: &str, name: &str) -> bool {
    match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
        (Some(_), Some(_)) => name.contains(pattern.trim_matches('*')),
        (Some(end), None) => name.ends_with(end),
        (None, Some(start)) => name.starts_with(start),
        (None, None) => name == pattern,
    }
}

impl Target<'_> {
    /// Whether threads share a program counter, so that a branch can divide them.
    pub fn has_divergence(&self) -> bool {
        matches!(self.arch, Some(Arch::AmdGcn | Arch::Nvptx | Arch::Nvptx64))
    }

    /// Threads in one of AMDGPU's waves.
    pub fn wave_size(&self) -> u32 {
        // From gfx1010 on, a processor's number has four digits, or two before a dash.
        let number = self.cpu.strip_prefix("gfx").and_then(|rest| rest.split('-').next()).unwrap_or("");
        let is_recent = number.starts_with('1');
        match (self.feature("wavefrontsize32"), self.feature("wavefrontsize64")) {
            (_, Some(true)) => 64,
            (Some(true), _) => 32,
            _ if is_recent => 32,
            _ => 64,
        }
    }

    /// Whether a flat pointer to private memory has the thread's number in it.
    pub fn has_global_scratch(&self) -> bool {
        self.feature("globally-addressable-scratch").unwrap_or(self.cpu.starts_with("gfx125"))
    }

    fn feature(&self, name: &str) -> Option<bool> {
        let entry = self.features.rsplit(',').find(|entry| entry.get(1..) == Some(name))?;
        Some(entry.starts_with('+'))
    }

    /// Of a call to the intrinsic with this name, type suffixes aside.
    pub fn intrinsic_variance(&self, name: &str) -> Variance {
        if self.arch != Some(Arch::AmdGcn) {
            let is_id = name.starts_with("llvm.nvvm.read.ptx.sreg.tid.") || name.ends_with(".sreg.laneid");
            return if is_id {
                THREAD_ID
            } else {
                Variance::Divergent("NVPTX takes every call to be divergent")
            };
        }
        if name.starts_with("llvm.r600.read.tidig.") {
            return THREAD_ID;
        }
        let Some(name) = name.strip_prefix("llvm.amdgcn.") else { return Variance::AsOperands };
        let row = AMDGCN_INTRINSICS.iter().find(|row| row.0.split(' ').any(|pattern| fits(pattern, name)));
        row.map_or(Variance::AsOperands, |row| row.1)
    }

    /// Of a load from this address space. AMDGPU and NVPTX number these two alike.
    pub fn load_variance(&self, address_space: u32) -> Variance {
        match address_space {
            0 => Variance::Divergent("a flat address may lead to the thread's private memory"),
            5 => Variance::Divergent("it reads the thread's private memory"),
            _ => Variance::AsOperands,
        }
    }
}

/// Whether one of AMDGPU's registers, or a class of them such as `s`, holds one value for the whole wave.
pub fn is_scalar_register(name: &[u8]) -> bool {
    name.starts_with(b"vcc") || !matches!(name.first(), Some(b'v' | b'a' | b'V'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_feature_overrides_the_processors_wave_size() {
        let size = |cpu, features| Target { arch: Some(Arch::AmdGcn), cpu, features }.wave_size();
        assert_eq!([size("", ""), size("gfx90a", ""), size("gfx1100", "+wavefrontsize64")], [64; 3]);
        assert_eq!([size("gfx1030", ""), size("gfx11-generic", ""), size("", "+wavefrontsize32")], [32; 3]);
    }
}
