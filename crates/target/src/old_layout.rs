//! What LLVM adds to an old data layout when it reads it from bitcode. The reader of text adds nothing.

use crate::{Arch, Triple};

const POINTERS_OF_MIXED_SIZE: [&str; 3] = ["p270:32:32", "p271:32:32", "p272:64:64"];
const BUFFER_POINTERS: [&str; 3] = ["p7:160:256:256:32", "p8:128:128:128:48", "p9:192:256:256:32"];
const I128: &str = "i128:128";

impl Triple {
    pub fn upgraded_layout(&self, layout: &str) -> String {
        let mut parts = Parts(layout.split('-').filter(|part| !part.is_empty()).collect());
        match self.arch() {
            Some(Arch::X86 | Arch::X86_64) => self.upgrade_x86(&mut parts),
            Some(Arch::AArch64 | Arch::AArch64Ilp32) if !layout.is_empty() => {
                parts.append_unless("Fn32", "Fn32");
                parts.add_pointers_of_mixed_size();
            }
            Some(Arch::Spir | Arch::Spirv32 | Arch::Spirv64) => parts.append_unless("G", "G1"),
            Some(arch @ (Arch::R600 | Arch::AmdGcn)) => upgrade_amdgpu(arch, &mut parts),
            Some(Arch::RiscV64 | Arch::LoongArch64) if parts.0.last() != Some(&"n64") => {
                parts.replace("n64", "n32:64")
            }
            Some(Arch::Mips64) if parts.has("m:m") => {}
            Some(
                Arch::Sparc | Arch::SparcV9 | Arch::Mips64 | Arch::PowerPc64 | Arch::Wasm32 | Arch::Wasm64,
            ) => {
                if let Some(at) =
                    parts.0.iter().position(|part| *part == "i64:64").filter(|_| !parts.has(I128))
                {
                    parts.0.insert(at + 1, I128);
                }
            }
            _ => {}
        }
        if self.os_is(&["aix"]) && !layout.is_empty() && !parts.has("f64:32:64") {
            let at = parts.0.iter().position(|part| *part == "S128").unwrap_or(parts.0.len());
            parts.0.insert(at, "f64:32:64");
        }
        parts.0.join("-")
    }

    fn upgrade_x86(&self, parts: &mut Parts) {
        parts.add_pointers_of_mixed_size();
        // Only a layout in the usual order gets it: mangling, pointers and integers first.
        let is_early = |part: &&&str| part.starts_with(['m', 'p', 'i']);
        let early = parts.0.iter().skip(1).take_while(is_early).count();
        let is_in_order = parts.0.first() == Some(&"e") && early == parts.0.iter().filter(is_early).count();
        if is_in_order && !parts.has(I128) && !self.os_is(&["elfiamcu"]) {
            parts.0.insert(early + 1, I128);
        }
        let is_msvc = self.is_windows() && (self.environment().is_empty() || self.environment_is(&["msvc"]));
        if is_msvc && self.arch() == Some(Arch::X86) {
            parts.replace("f80:32", "f80:128");
        }
    }
}

fn upgrade_amdgpu(arch: Arch, parts: &mut Parts) {
    parts.append_unless("G", "G1");
    if arch == Arch::AmdGcn {
        parts.append_unless("ni", "ni:7:8:9");
        if let Some(last @ &mut ("ni:7" | "ni:7:8")) = parts.0.last_mut() {
            *last = "ni:7:8:9";
        }
        parts.replace("p8:128:128", BUFFER_POINTERS[1]);
        BUFFER_POINTERS.iter().for_each(|pointer| parts.append_unless(&pointer[..2], pointer));
    }
    if !parts.has("m:e") {
        parts.0.insert(0, "m:e");
    }
}

struct Parts<'a>(Vec<&'a str>);

impl<'a> Parts<'a> {
    fn has(&self, start: &str) -> bool {
        self.0.iter().any(|part| part.starts_with(start))
    }

    fn append_unless(&mut self, start: &str, part: &'a str) {
        if !self.has(start) {
            self.0.push(part);
        }
    }

    fn replace(&mut self, old: &str, new: &'a str) {
        self.0.iter_mut().filter(|part| **part == old).for_each(|part| *part = new);
    }

    fn add_pointers_of_mixed_size(&mut self) {
        let at = match self.0[..] {
            _ if self.has(POINTERS_OF_MIXED_SIZE[0]) => return,
            ["e" | "E", mangling, "p:32:32", _, ..] if mangling.starts_with("m:") => 3,
            ["e" | "E", mangling, _, ..] if mangling.starts_with("m:") => 2,
            _ => return,
        };
        self.0.splice(at..at, POINTERS_OF_MIXED_SIZE);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_layouts_gain_what_llvm_dis_shows() {
        for (triple, old, new) in [
            ("x86_64", "e-m:e-i64:64-n64", "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-n64"),
            ("x86_64", "e-p:64:64-S128-n8-i8:8", "e-p:64:64-S128-n8-i8:8"),
            ("aarch64", "e-i64:64", "e-i64:64-Fn32"),
            ("wasm32", "e-i64:64-n64", "e-i64:64-i128:128-n64"),
            ("r600", "", "m:e-G1"),
        ] {
            assert_eq!(Triple::new(triple).upgraded_layout(old), new);
        }
    }
}
