//! The tables that are at hand.

use super::Intrinsic;
use super::table::Table;

const GENERIC: Table = Table(include_str!("tables/generic.txt"));

macro_rules! targets {
    ($($name:literal)*) => {
        const TARGETS: &[&str] = &[$($name,)*];

        impl Catalog {
            /// With every target. A program that never calls this embeds none of their tables.
            pub fn complete() -> Self {
                Self { targets: [$(Some(Table(include_str!(concat!("tables/", $name, ".txt")))),)*] }
            }
        }
    };
}

targets! {
    "aarch64" "amdgcn" "arm" "bpf" "dx" "hexagon" "loongarch" "mips" "nvvm" "ppc" "r600" "riscv" "s390" "spv" "ve"
    "wasm" "x86" "xcore"
}

/// The target-independent intrinsics, which is all that the default has, and those of some targets.
#[derive(Clone, Default)]
pub struct Catalog {
    targets: [Option<Table>; TARGETS.len()],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lookup {
    Found(Intrinsic),
    Unknown,
    /// The answer is in the table of this name, which is the file `tables/NAME.txt`.
    NotLoaded(&'static str),
}

impl Lookup {
    pub fn found(self) -> Option<Intrinsic> {
        if let Self::Found(intrinsic) = self { Some(intrinsic) } else { None }
    }
}

impl Catalog {
    /// Adds a fetched table for the rest of the program's life. Refuses a text that is not that table.
    pub fn add(&mut self, target: &str, text: String) -> Result<(), String> {
        let position = TARGETS.iter().position(|&name| name == target);
        let is_table = text.starts_with('!') && text.contains(&format!("\nllvm.{target}."));
        let position = position.filter(|_| is_table).ok_or(format!("not the intrinsic table of {target}"))?;
        self.targets[position].get_or_insert_with(|| Table(text.leak()));
        Ok(())
    }

    /// What a function's whole name means, with or without type suffixes.
    pub fn lookup(&self, name: impl AsRef<[u8]>) -> Lookup {
        let name = name.as_ref();
        let Some(rest) = name.strip_prefix(b"llvm.") else { return Lookup::Unknown };
        let first_word = rest.split(|&byte| byte == b'.').next();
        let table = match TARGETS.iter().position(|target| Some(target.as_bytes()) == first_word) {
            Some(position) => self.targets[position].ok_or(TARGETS[position]),
            None => Ok(GENERIC),
        };
        table.map_or_else(Lookup::NotLoaded, |table| table.find(name).map_or(Lookup::Unknown, Lookup::Found))
    }

    /// All that are loaded, the target-independent ones first.
    pub fn intrinsics(&self) -> impl Iterator<Item = Intrinsic> {
        [GENERIC].into_iter().chain(self.targets.iter().flatten().copied()).flat_map(Table::intrinsics)
    }

    /// The base name that an unknown name, type suffixes aside, is most likely a misspelling of.
    pub fn suggest(&self, name: &str) -> Option<&'static str> {
        let is_suffix = |word: &str| {
            let rest = ["nxv", "v", "i", "f", "bf", "p"].iter().find_map(|start| word.strip_prefix(start));
            rest.is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        };
        let words: Vec<_> = name.split('.').skip(1).take_while(|word| !is_suffix(word)).collect();
        let names = self.intrinsics().map(|intrinsic| &intrinsic.name()["llvm.".len()..]);
        let nearest = irpad_source::nearest(&words.join("."), names)?;
        self.lookup(format!("llvm.{nearest}")).found().map(Intrinsic::name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_found_by_its_name() {
        let catalog = Catalog::complete();
        assert!(catalog.intrinsics().count() > 15_000);
        catalog.intrinsics().for_each(|row| assert_eq!(catalog.lookup(row.name()), Lookup::Found(row)));
    }

    #[test]
    fn only_overloaded_names_take_suffixes() {
        let base = |name| Catalog::default().lookup(name).found().map(Intrinsic::name);
        assert_eq!(base("llvm.vp.load.ff.v4i32.p0"), Some("llvm.vp.load.ff"));
        assert_eq!(base("llvm.memcpy.p0.p0.i64"), Some("llvm.memcpy"));
        assert_eq!(
            ["llvm.trap.i32", "llvm.memcpy.element.p0", "llvm.", "llvm.zz", "trap"].map(base),
            [None; 5]
        );
    }

    #[test]
    fn a_targets_table_can_come_later() {
        let mut catalog = Catalog::default();
        assert_eq!(catalog.lookup("llvm.bpf.pseudo"), Lookup::NotLoaded("bpf"));
        assert!(catalog.add("bpf", "<!doctype html>".into()).is_err());
        catalog.add("bpf", include_str!("tables/bpf.txt").into()).unwrap();
        assert!(catalog.lookup("llvm.bpf.pseudo").found().is_some());
    }

    #[test]
    fn suggestions_ignore_suffixes() {
        assert_eq!(Catalog::default().suggest("llvm.vp.fdvi.nxv4f32"), Some("llvm.vp.fdiv"));
    }
}
