//! A triple's parts, read by their position as LLVM reads a module's `target triple`.

use std::fmt;

use crate::arch::{self, Arch};
use crate::normalize::normalize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectFormat {
    Coff,
    Elf,
    Goff,
    MachO,
    Spirv,
    Wasm,
    Xcoff,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Triple {
    text: String,
}

impl Triple {
    /// A triple as a module states it: `x86_64-linux-gnu` has the vendor `linux`.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into() }
    }

    /// A triple as `-mtriple` takes it: `x86_64-linux-gnu` is `x86_64-unknown-linux-gnu`.
    pub fn normalized(text: &str) -> Self {
        Self::new(normalize(text))
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    fn part(&self, position: usize) -> &str {
        self.text.splitn(4, '-').nth(position).unwrap_or_default()
    }

    pub fn arch_name(&self) -> &str {
        self.part(0)
    }

    pub fn vendor(&self) -> &str {
        self.part(1)
    }

    /// With its version, if it has one.
    pub fn os(&self) -> &str {
        self.part(2)
    }

    /// With its version and object format, if it has them.
    pub fn environment(&self) -> &str {
        self.part(3)
    }

    /// `None` if LLVM knows no such architecture.
    pub fn arch(&self) -> Option<Arch> {
        arch::parse(self.arch_name()).map(|(arch, _)| arch)
    }

    pub fn is_big_endian(&self) -> bool {
        arch::parse(self.arch_name()).is_some_and(|(_, big_endian)| big_endian)
    }

    /// Whether the system is one of these, of any version.
    pub fn os_is(&self, names: &[&str]) -> bool {
        starts_with_any(self.os(), names)
    }

    pub fn environment_is(&self, names: &[&str]) -> bool {
        starts_with_any(self.environment(), names)
    }

    pub fn is_darwin(&self) -> bool {
        self.os_is(APPLE_SYSTEMS)
    }

    pub fn is_windows(&self) -> bool {
        self.os_is(WINDOWS)
    }

    pub fn object_format(&self) -> ObjectFormat {
        use Arch::*;
        stated_format(self.environment()).map_or_else(
            || match self.arch() {
                None | Some(AArch64 | AArch64Ilp32 | Arm | X86 | X86_64) if !self.is_big_endian() => {
                    match () {
                        _ if self.is_windows() || self.os_is(&["uefi"]) => ObjectFormat::Coff,
                        _ if self.is_darwin() => ObjectFormat::MachO,
                        _ => ObjectFormat::Elf,
                    }
                }
                Some(Mips) if self.is_windows() && !self.is_big_endian() => ObjectFormat::Coff,
                Some(PowerPc | PowerPc64) if self.is_big_endian() && self.os_is(&["aix"]) => {
                    ObjectFormat::Xcoff
                }
                Some(PowerPc | PowerPc64) if self.is_big_endian() && self.is_darwin() => ObjectFormat::MachO,
                Some(SystemZ) if self.os_is(&["zos"]) => ObjectFormat::Goff,
                Some(Wasm32 | Wasm64) => ObjectFormat::Wasm,
                Some(Spirv | Spirv32 | Spirv64) => ObjectFormat::Spirv,
                _ => ObjectFormat::Elf,
            },
            |(format, _)| format,
        )
    }
}

impl fmt::Display for Triple {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

pub(crate) const WINDOWS: &[&str] = &["windows", "win32"];
const APPLE_SYSTEMS: &[&str] =
    &["darwin", "macos", "ios", "tvos", "watchos", "bridgeos", "driverkit", "xros", "visionos"];

pub(crate) fn starts_with_any(part: &str, names: &[&str]) -> bool {
    names.iter().any(|name| part.starts_with(name))
}

pub(crate) fn is_vendor(part: &str) -> bool {
    let names = "apple pc scei sie fsl ibm img mti nvidia csr amd mesa suse oe intel meta";
    names.split(' ').any(|name| name == part)
}

pub(crate) fn is_os(part: &str) -> bool {
    let names = "dragonfly freebsd fuchsia kfreebsd linux lv2 managarm netbsd openbsd solaris uefi zos haiku \
                 rtems aix cuda nvcl amdhsa ps4 ps5 elfiamcu mesa3d amdpal hermit hurd wasi emscripten \
                 shadermodel liteos serenity vulkan cheriotrtos";
    starts_with_any(part, WINDOWS)
        || starts_with_any(part, APPLE_SYSTEMS)
        || names.split(' ').any(|name| part.starts_with(name))
}

pub(crate) fn is_environment(part: &str) -> bool {
    let names = "eabi gnu code16 android musl msvc itanium cygnus coreclr simulator macabi pixel vertex \
                 geometry hull domain compute library raygeneration intersection anyhit closesthit miss \
                 callable mesh amplification rootsignature opencl ohos pauthtest llvm mlibc mtia";
    names.split(' ').any(|name| part.starts_with(name))
}

/// The object format that `part` ends in, with its name.
pub(crate) fn stated_format(part: &str) -> Option<(ObjectFormat, &'static str)> {
    let formats = [
        (ObjectFormat::Xcoff, "xcoff"),
        (ObjectFormat::Coff, "coff"),
        (ObjectFormat::Elf, "elf"),
        (ObjectFormat::Goff, "goff"),
        (ObjectFormat::MachO, "macho"),
        (ObjectFormat::Wasm, "wasm"),
        (ObjectFormat::Spirv, "spirv"),
    ];
    formats.into_iter().find(|(_, name)| part.ends_with(name))
}
