//! The first part of a triple.

/// An architecture, without its byte order or version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arch {
    AArch64,
    /// AArch64 with 32-bit pointers.
    AArch64Ilp32,
    AmdGcn,
    Arc,
    /// Thumb too.
    Arm,
    Avr,
    Bpf,
    Csky,
    Dxil,
    Hexagon,
    Lanai,
    LoongArch32,
    LoongArch64,
    M68k,
    Mips,
    Mips64,
    Msp430,
    Nvptx,
    Nvptx64,
    PowerPc,
    PowerPc64,
    R600,
    RiscV32,
    RiscV64,
    Sparc,
    SparcV9,
    Spir,
    Spirv,
    Spirv32,
    Spirv64,
    SystemZ,
    Ve,
    Wasm32,
    Wasm64,
    X86,
    X86_64,
    XCore,
    Xtensa,
    /// One that LLVM can name but has no back end for.
    NameOnly,
}

/// Each architecture's little-endian spellings, then its big-endian ones.
const SPELLINGS: &[(Arch, &str, &str)] = &[
    (Arch::X86_64, "x86_64 x86_64h amd64", ""),
    (Arch::X86, "i386 i486 i586 i686 i786 i886 i986", ""),
    (Arch::AArch64, "aarch64 arm64 arm64e arm64ec aarch64_lfi", "aarch64_be"),
    (Arch::AArch64Ilp32, "aarch64_32 arm64_32", ""),
    (Arch::RiscV32, "riscv32", "riscv32be"),
    (Arch::RiscV64, "riscv64", "riscv64be"),
    (Arch::AmdGcn, "amdgcn", ""),
    (Arch::Arc, "arc", ""),
    (Arch::Arm, "arm thumb xscale", "armeb thumbeb xscaleeb"),
    (Arch::Avr, "avr", ""),
    (Arch::Bpf, "bpf bpfel bpf_le", "bpfeb bpf_be"),
    (Arch::Csky, "csky", ""),
    (Arch::Dxil, "dxil", ""),
    (Arch::Hexagon, "hexagon", ""),
    (Arch::Lanai, "", "lanai"),
    (Arch::LoongArch32, "loongarch32", ""),
    (Arch::LoongArch64, "loongarch64", ""),
    (Arch::M68k, "", "m68k"),
    (
        Arch::Mips,
        "mipsel mipsallegrexel mipsisa32r6el mipsr6el",
        "mips mipseb mipsallegrex mipsisa32r6 mipsr6",
    ),
    (
        Arch::Mips64,
        "mips64el mipsn32el mipsisa64r6el mips64r6el mipsn32r6el",
        "mips64 mips64eb mipsn32 mipsisa64r6 mips64r6 mipsn32r6",
    ),
    (Arch::Msp430, "msp430", ""),
    (Arch::Nvptx, "nvptx", ""),
    (Arch::Nvptx64, "nvptx64", ""),
    (Arch::PowerPc, "powerpcle ppcle ppc32le", "powerpc powerpcspe ppc ppc32"),
    (Arch::PowerPc64, "powerpc64le ppc64le", "powerpc64 ppu ppc64"),
    (Arch::R600, "r600", ""),
    (Arch::Sparc, "sparcel", "sparc"),
    (Arch::SparcV9, "", "sparcv9 sparc64"),
    (Arch::Spir, "spir spir64", ""),
    (Arch::Spirv, "spirv spirv1.5 spirv1.6", ""),
    (Arch::Spirv32, "spirv32", ""),
    (Arch::Spirv64, "spirv64", ""),
    (Arch::SystemZ, "", "s390x systemz"),
    (Arch::Ve, "ve", ""),
    (Arch::Wasm32, "wasm32", ""),
    (Arch::Wasm64, "wasm64", ""),
    (Arch::XCore, "xcore", ""),
    (Arch::Xtensa, "xtensa", ""),
    (Arch::NameOnly, "tcele amdil amdil64 hsail hsail64 shave renderscript32 renderscript64", "tce"),
];

/// The architecture of that name, and whether it is big-endian.
pub(crate) fn parse(name: &str) -> Option<(Arch, bool)> {
    let (base, big_endian_suffix) = match name.split_once('v') {
        Some((base @ ("arm" | "armeb" | "thumb" | "thumbeb"), version))
            if version.starts_with(['2', '3', '4', '5', '6', '7', '8', '9']) =>
        {
            (base, version.ends_with("eb"))
        }
        _ if name.starts_with("kalimba") => return Some((Arch::NameOnly, false)),
        _ => (without_shader_version(name), false),
    };
    let lists = |spellings: &str| !base.is_empty() && spellings.split(' ').any(|spelling| spelling == base);
    let &(arch, _, big) = SPELLINGS.iter().find(|(_, little, big)| lists(little) || lists(big))?;
    Some((arch, big_endian_suffix || lists(big)))
}

fn without_shader_version(name: &str) -> &str {
    match name.rsplit_once("v1.") {
        Some((base @ ("dxil" | "spirv32" | "spirv64"), minor)) if minor.len() == 1 => base,
        _ => name,
    }
}
