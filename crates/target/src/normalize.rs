//! Puts a triple's parts into the order architecture, vendor, system, environment.

use crate::arch;
use crate::triple::{
    ObjectFormat, WINDOWS, is_environment, is_os, is_vendor, starts_with_any, stated_format,
};

const MINGW: &[&str] = &["mingw"];
const CYGWIN: &[&str] = &["cygwin", "msys"];

pub(crate) fn normalize(text: &str) -> String {
    let mut parts = Parts::new(text);
    parts.sort();
    let Parts { mut list, placed } = parts;
    if placed == [true, false, false, true] && list[1..3] == ["none", ""] {
        list.swap(1, 2);
    }
    let mut list: Vec<String> =
        list.into_iter().map(|part| if part.is_empty() { "unknown" } else { part }.to_owned()).collect();
    respell_environment(&mut list);
    respell_windows(&mut list);
    respell_dxil(&mut list);
    list.join("-")
}

struct Parts<'a> {
    list: Vec<&'a str>,
    /// Which positions hold a part of their own kind. Those no longer move.
    placed: [bool; 4],
}

impl<'a> Parts<'a> {
    fn new(text: &'a str) -> Self {
        let list: Vec<_> = text.split('-').collect();
        let kinds = [is_arch, is_vendor, is_os, is_environment];
        let placed = std::array::from_fn(|at| list.get(at).is_some_and(|part| kinds[at](part)));
        Self { list, placed }
    }

    fn sort(&mut self) {
        let kinds: [fn(&str) -> bool; 4] = [
            is_arch,
            is_vendor,
            |part| is_os(part) || starts_with_any(part, MINGW) || starts_with_any(part, CYGWIN),
            |part| is_environment(part) || stated_format(part).is_some(),
        ];
        for (home, is_kind) in kinds.into_iter().enumerate() {
            let found = (0..self.list.len()).find(|&at| !self.is_placed(at) && is_kind(self.list[at]));
            let Some(mut at) = found.filter(|_| !self.placed[home]) else { continue };
            if at > home {
                let part = std::mem::take(&mut self.list[at]);
                self.insert(home, part);
            }
            while at < home {
                self.insert(at, "");
                at = self.next_free(at);
            }
            self.placed[home] = true;
        }
    }

    fn is_placed(&self, at: usize) -> bool {
        self.placed.get(at) == Some(&true)
    }

    fn next_free(&self, after: usize) -> usize {
        (after + 1..4).find(|&at| !self.placed[at]).unwrap_or(after.max(3) + 1)
    }

    /// Pushes the free parts to the right, until a gap takes one up.
    fn insert(&mut self, mut at: usize, mut part: &'a str) {
        while at < self.list.len() {
            std::mem::swap(&mut part, &mut self.list[at]);
            if part.is_empty() {
                return;
            }
            at = self.next_free(at);
        }
        self.list.push(part);
    }
}

fn is_arch(part: &str) -> bool {
    arch::parse(part).is_some()
}

fn respell_environment(parts: &mut [String]) {
    let [_, vendor, _, environment, ..] = parts else { return };
    if let Some(version) = environment.strip_prefix("androideabi") {
        *environment = format!("android{version}");
    } else if vendor == "suse" && environment == "gnueabi" {
        *environment = "gnueabihf".to_owned();
    }
}

fn respell_windows(parts: &mut Vec<String>) {
    let Some(os) = parts.get(2) else { return };
    let stated = parts.get(3).map(String::as_str).filter(|part| is_environment(part));
    let format = parts[3..].iter().find_map(|part| stated_format(part));
    let format = format.filter(|&(format, _)| format != ObjectFormat::Coff).map(|(_, name)| name);
    let environment = match () {
        _ if starts_with_any(os, WINDOWS) => stated.or(format.is_none().then_some("msvc")),
        _ if starts_with_any(os, MINGW) => Some("gnu"),
        _ if starts_with_any(os, CYGWIN) => Some("cygnus"),
        _ => return,
    };
    let tail: Vec<_> =
        [Some("windows"), environment, format].into_iter().flatten().map(str::to_owned).collect();
    parts.splice(2.., tail);
}

/// Shader model 6.x implies DXIL 1.x.
fn respell_dxil(parts: &mut Vec<String>) {
    if parts[0] != "dxil" {
        return;
    }
    parts.truncate(4);
    if let Some(model) = parts.get(2).and_then(|os| os.strip_prefix("shadermodel")) {
        parts[0] = format!("dxilv1.{}", model.strip_prefix("6.").unwrap_or("0").replace('x', "9"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_move_to_their_places() {
        for (given, normal) in [
            ("x86_64", "x86_64"),
            ("x86_64-linux-gnu", "x86_64-unknown-linux-gnu"),
            ("linux-i386", "i386-unknown-linux"),
            ("amdgcn--", "amdgcn-unknown-unknown"),
            ("arm-none-eabi", "arm-unknown-none-eabi"),
            ("armv7-linux-androideabi21", "armv7-unknown-linux-android21"),
            ("i686-mingw32", "i686-unknown-windows-gnu"),
            ("x86_64-pc-win32", "x86_64-pc-windows-msvc"),
            ("x86_64-pc-win32-elf", "x86_64-pc-windows-elf"),
            ("riscv64-elf", "riscv64-unknown-unknown-elf"),
        ] {
            assert_eq!(normalize(given), normal);
        }
    }
}
