//! The module's target, and the disguise in which it gets past clang and the linker.

use irpad_target::{Arch, ObjectFormat, Triple};

use super::command_line::CommandLine;
use super::source::Header;
use super::{Stop, cannot};

pub struct Target {
    pub triple: Triple,
    /// What `opt` would print.
    pub header: Header,
    /// Names x86-64, which the linker accepts as a machine. Clang lacks that back end, and so keeps the data layout.
    pub for_clang: Header,
    /// Names WebAssembly, as the linker needs a back end.
    pub for_linker: Header,
}

impl Target {
    pub fn new(written: &Header, line: &CommandLine) -> Result<Self, Stop> {
        let triple = if line.triple.is_empty() {
            Triple::new(&written.triple)
        } else {
            Triple::normalized(&line.triple)
        };
        if triple.arch().is_none() && !matches!(triple.arch_name(), "" | "unknown") {
            return cannot(format!("knows no architecture '{}'", triple.arch_name()));
        }
        let stated = [&line.layout, &written.layout].into_iter().find(|layout| !layout.is_empty()).cloned();
        let layout = stated.or_else(|| triple.data_layout("")).unwrap_or_default();
        let header = Header { layout, triple: triple.to_string(), ..written.clone() };

        let for_clang = Header {
            layout: disguised_layout(&header.layout),
            triple: disguised_triple(&triple),
            // An empty name would give way to that of clang's input.
            source_filename: [&header.source_filename[..], b"-"]
                .into_iter()
                .find(|it| !it.is_empty())
                .unwrap_or_default()
                .into(),
        };
        let is_wide = matches!(triple.arch(), Some(Arch::X86_64 | Arch::AArch64 | Arch::Wasm64));
        let wasm = for_clang.triple.replacen("x86_64", if is_wide { "wasm64" } else { "wasm32" }, 1);
        let for_linker = Header { triple: wasm, ..for_clang.clone() };
        Ok(Self { triple, header, for_clang, for_linker })
    }

    pub fn is_wasm(&self) -> bool {
        matches!(self.triple.arch(), Some(Arch::Wasm32 | Arch::Wasm64))
    }

    /// Puts the true header on each module in a text.
    pub fn restore(&self, printed: &str) -> String {
        printed.replace(&self.for_linker.lines(), &self.header.lines())
    }
}

/// The linker refuses an empty layout. The bitcode reader adds `i128:128` after `i64:64`, but overlooks `i064:64`.
fn disguised_layout(layout: &str) -> String {
    if layout.is_empty() { "e".into() } else { layout.replace("-i64:64", "-i064:64") }
}

/// Keeps the system and the object format, by which passes know the library and the rules of linking.
fn disguised_triple(triple: &Triple) -> String {
    let format = match triple.object_format() {
        ObjectFormat::Coff => "coff",
        ObjectFormat::MachO => "macho",
        ObjectFormat::Wasm => "wasm",
        _ => "elf",
    };
    let [vendor, os] =
        [triple.vendor(), triple.os()].map(|part| if part.is_empty() { "unknown" } else { part });
    let stated = match triple.environment() {
        "" | "unknown" => format!("x86_64-{vendor}-{os}-{format}"),
        environment if environment.ends_with(format) => format!("x86_64-{vendor}-{os}-{environment}"),
        environment => format!("x86_64-{vendor}-{os}-{environment}-{format}"),
    };
    // Clang normalises a triple, which finds a system in `x86_64-linux-gnu`. To `opt`, that one names none.
    let normal = Triple::normalized(Triple::normalized(&stated).as_str());
    if normal.vendor() == vendor { normal.to_string() } else { format!("x86_64-unknown-unknown-{format}") }
}
