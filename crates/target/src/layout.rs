//! The data layout that `opt` gives a module that has a triple and no layout of its own.

use crate::{Arch, ObjectFormat, Triple};

/// The address spaces of Microsoft's `__ptr32` and `__ptr64`.
const MIXED_POINTERS: &str = "p270:32:32-p271:32:32-p272:64:64";
const GPU_VECTORS: &str = "v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024";

impl Triple {
    /// `None` if the architecture is unknown or has no layout. `abi` is the value of `-target-abi`, or empty.
    pub fn data_layout(&self, abi: &str) -> Option<String> {
        let order = if self.is_big_endian() { "E" } else { "e" };
        let arch = self.arch()?;
        let rest = match arch {
            Arch::AArch64 | Arch::AArch64Ilp32 => aarch64(self, arch),
            Arch::Arm => arm(self, abi),
            Arch::X86 | Arch::X86_64 => x86(self, arch == Arch::X86_64),
            Arch::RiscV32 | Arch::RiscV64 => riscv(self, arch == Arch::RiscV64, abi),
            Arch::Mips | Arch::Mips64 => mips(self, arch == Arch::Mips64, abi).to_owned(),
            Arch::PowerPc | Arch::PowerPc64 => power_pc(self, arch == Arch::PowerPc64, abi),
            Arch::Spir | Arch::Spirv | Arch::Spirv32 | Arch::Spirv64 => spirv(self, arch),
            Arch::SystemZ => format!(
                "{}{}-i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16-n32:64",
                mangling(self),
                when(self.os_is(&["zos"]), "-p1:32:32"),
            ),
            Arch::Wasm32 | Arch::Wasm64 => format!(
                "m:e-{}-p10:8:8-p20:8:8-i64:64-i128:128{}-n32:64-S128-ni:1:10:20",
                if arch == Arch::Wasm64 { "p:64:64" } else { "p:32:32" },
                when(self.os_is(&["emscripten"]), "-f128:64"),
            ),
            Arch::R600 => format!("m:e-p:32:32-i64:64-{GPU_VECTORS}-v2048:2048-n32:64-S32-A5-G1"),
            Arch::AmdGcn => format!(
                "m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-\
                 p8:128:128:128:48-p9:192:256:256:32-i64:64-{GPU_VECTORS}-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
            ),
            _ => fixed(arch)?.to_owned(),
        };
        Some(format!("{order}-{rest}"))
    }
}

fn fixed(arch: Arch) -> Option<&'static str> {
    Some(match arch {
        Arch::Arc => "m:e-p:32:32-i1:8:32-i8:8:32-i16:16:32-i32:32:32-f32:32:32-i64:32-f64:32-a:0:32-n32",
        Arch::Avr => "P1-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8:16-a:8",
        Arch::Bpf | Arch::LoongArch64 => "m:e-p:64:64-i64:64-i128:128-n32:64-S128",
        Arch::Csky => {
            "m:e-S32-p:32:32-i32:32:32-i64:32:32-f32:32:32-f64:32:32-v64:32:32-v128:32:32-a:0:32-Fi32-n32"
        }
        Arch::Dxil => {
            "m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64-v48:16:16-\
             v96:32:32-v192:64:64"
        }
        Arch::Hexagon => {
            "m:e-p:32:32:32-a:0-n16:32-i64:64:64-i32:32:32-i16:16:16-i1:8:8-f32:32:32-f64:64:64-v32:32:32-\
             v64:64:64-v512:512:512-v1024:1024:1024-v2048:2048:2048"
        }
        Arch::Lanai => "m:e-p:32:32-i64:64-a:0:32-n32-S64",
        Arch::LoongArch32 => "m:e-p:32:32-i64:64-n32-S128",
        Arch::M68k => "m:e-p:32:16:32-i8:8:8-i16:16:16-i32:16:32-n8:16:32-a:0:16-S16",
        Arch::Msp430 => "m:e-p:16:16-i32:16-i64:16-f32:16-f64:16-a:8-n8:16-S16",
        Arch::Nvptx => "p:32:32-p6:32:32-p7:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64",
        Arch::Nvptx64 => "p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64",
        Arch::Sparc => "m:e-p:32:32-i64:64-i128:128-f128:64-n32-S64",
        Arch::SparcV9 => "m:e-i64:64-i128:128-n32:64-S128",
        Arch::Ve => {
            "m:e-i64:64-n32:64-S128-v64:64:64-v128:64:64-v256:64:64-v512:64:64-v1024:64:64-v2048:64:64-\
             v4096:64:64-v8192:64:64-v16384:64:64"
        }
        Arch::XCore => "m:e-p:32:32-i1:8:32-i8:8:32-i16:16:32-i64:32-f64:32-a:0:32-n32",
        Arch::Xtensa => "m:e-p:32:32-i8:8:32-i16:16:32-i64:64-n32",
        _ => return None,
    })
}

fn when(condition: bool, text: &str) -> &str {
    if condition { text } else { "" }
}

fn mangling(triple: &Triple) -> &'static str {
    match triple.object_format() {
        ObjectFormat::Goff => "m:l",
        ObjectFormat::MachO => "m:o",
        ObjectFormat::Xcoff => "m:a",
        ObjectFormat::Coff if triple.is_windows() || triple.os_is(&["uefi"]) => {
            if triple.arch() == Some(Arch::X86) { "m:x" } else { "m:w" }
        }
        _ => "m:e",
    }
}

fn aarch64(triple: &Triple, arch: Arch) -> String {
    let start = match triple.object_format() {
        ObjectFormat::MachO => {
            format!("m:o{}-{MIXED_POINTERS}", when(arch == Arch::AArch64Ilp32, "-p:32:32"))
        }
        ObjectFormat::Coff => format!("m:w-{MIXED_POINTERS}-p:64:64-i32:32"),
        _ => {
            let pointer = when(triple.environment_is(&["gnu_ilp32"]), "-p:32:32");
            format!("m:e{pointer}-{MIXED_POINTERS}-i8:8:32-i16:16:32")
        }
    };
    format!("{start}-i64:64-i128:128-n32:64-S128-Fn32")
}

fn arm(triple: &Triple, abi: &str) -> String {
    let rest = match if abi.is_empty() { default_arm_abi(triple) } else { abi } {
        "aapcs16" => "i64:64-a:0:32-n32-S128",
        abi if abi.starts_with("apcs") => "f64:32:64-v64:32:64-v128:32:128-a:0:32-n32-S32",
        _ => "i64:64-v128:64:128-a:0:32-n32-S64",
    };
    format!("{}-p:32:32-Fi8-{rest}", mangling(triple))
}

fn default_arm_abi(triple: &Triple) -> &'static str {
    let version = triple.arch_name().split_once('v').map_or("", |(_, version)| version);
    let is_microcontroller = version.contains('m') && !version.starts_with('3');
    let is_bare_eabi = triple.environment_is(&["eabi"]) && !triple.environment_is(&["eabihf"]);
    if triple.object_format() == ObjectFormat::MachO {
        return match () {
            _ if is_bare_eabi || is_microcontroller || !crate::triple::is_os(triple.os()) => "aapcs",
            _ if version == "7k" => "aapcs16",
            _ => "apcs",
        };
    }
    let names_eabi = triple.environment_is(&["eabi", "gnueabi", "musleabi", "android", "ohos"]);
    if triple.os_is(&["netbsd"]) && !names_eabi { "apcs" } else { "aapcs" }
}

fn x86(triple: &Triple, is_64: bool) -> String {
    let (windows, mcu) = (triple.is_windows(), triple.os_is(&["elfiamcu"]));
    let msvc =
        windows && (triple.environment_is(&["msvc"]) || !crate::triple::is_environment(triple.environment()));
    let pointer = when(!is_64 || triple.environment_is(&["gnux32", "muslx32"]), "-p:32:32");
    let wide = match () {
        _ if is_64 || windows => "i64:64-i128:128",
        _ if mcu => "i64:32-f64:32",
        _ => "i128:128-f64:32:64",
    };
    let long_double = match () {
        _ if mcu => "f128:32",
        _ if is_64 || msvc || triple.is_darwin() => "f80:128",
        _ => "f80:32",
    };
    let stack = if (windows && !is_64) || mcu { "a:0:32-S32" } else { "S128" };
    let native = when(is_64, ":64");
    format!("{}{pointer}-{MIXED_POINTERS}-{wide}-{long_double}-n8:16:32{native}-{stack}", mangling(triple))
}

fn riscv(triple: &Triple, is_64: bool, abi: &str) -> String {
    let mangling = if triple.object_format() == ObjectFormat::MachO { "m:o" } else { "m:e" };
    let widths = if is_64 { "p:64:64-i64:64-i128:128-n32:64" } else { "p:32:32-i64:64-n32" };
    let stack = match abi {
        "ilp32e" => 32,
        "lp64e" => 64,
        _ => 128,
    };
    format!("{mangling}-{widths}-S{stack}")
}

fn mips(triple: &Triple, is_64: bool, abi: &str) -> &'static str {
    let implies_n32 = triple.environment_is(&["gnuabin32", "muslabin32"])
        || triple.as_str() == triple.arch_name() && triple.arch_name().starts_with("mipsn32");
    let abi = match abi {
        "" if implies_n32 => "n32",
        "" if is_64 => "n64",
        abi => abi,
    };
    match abi {
        "n32" => "m:e-p:32:32-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128",
        "n64" => "m:e-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128",
        _ => "m:m-p:32:32-i8:8:32-i16:16:32-i64:64-n32-S64",
    }
}

fn power_pc(triple: &Triple, is_64: bool, abi: &str) -> String {
    let aix = triple.os_is(&["aix"]);
    let old_freebsd = (triple.os().strip_prefix("freebsd"))
        .map(|version| version.split('.').next().and_then(|major| major.parse().ok()).unwrap_or(13) < 13);
    let elf_v2 = abi == "elfv2"
        || old_freebsd == Some(false)
        || triple.os_is(&["openbsd", "liteos"])
        || triple.environment_is(&["musl", "ohos"]);
    let function_pointer = match () {
        _ if is_64 && (aix || (triple.is_big_endian() && !elf_v2)) => "Fi64",
        _ if aix => "Fi32",
        _ => "Fn32",
    };
    format!(
        "{}{}-{function_pointer}-i64:64-{}{}{}",
        mangling(triple),
        when(!is_64 || triple.os_is(&["lv2"]), "-p:32:32"),
        if is_64 { "i128:128-n32:64" } else { "n32" },
        when(aix, "-f64:32:64"),
        when(is_64 && (aix || triple.os_is(&["linux"])), "-S128-v256:256:256-v512:512:512"),
    )
}

fn spirv(triple: &Triple, arch: Arch) -> String {
    let rest = match (arch, triple.vendor()) {
        (Arch::Spirv32, _) => "n8:16:32:64-G1",
        (Arch::Spirv, _) => "n8:16:32:64-G10",
        (_, "amd") if triple.os_is(&["amdhsa"]) => "n32:64-S32-G1-P4-A0",
        (_, "intel") => "n8:16:32:64-G1-P9-A0",
        _ => "n8:16:32:64-G1",
    };
    format!("{}i64:64-{GPU_VECTORS}-{rest}", when(arch == Arch::Spirv32, "p:32:32-"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_system_and_the_abi_change_the_layout() {
        let layout = |triple, abi| Triple::normalized(triple).data_layout(abi);
        assert_eq!(layout("riscv32", "ilp32e").unwrap(), "e-m:e-p:32:32-i64:64-n32-S32");
        assert_eq!(layout("armv7k-apple-watchos", "").unwrap(), "e-m:o-p:32:32-Fi8-i64:64-a:0:32-n32-S128");
        assert_eq!(layout("powerpc-ibm-aix", "").unwrap(), "E-m:a-p:32:32-Fi32-i64:64-n32-f64:32:64");
        assert_eq!(layout("unknown", ""), None);
    }

    #[test]
    fn a_modules_triple_is_not_normalized() {
        assert!(Triple::new("x86_64-windows-msvc").data_layout("").unwrap().starts_with("e-m:e-"));
        assert!(Triple::normalized("x86_64-windows-msvc").data_layout("").unwrap().starts_with("e-m:w-"));
    }
}
