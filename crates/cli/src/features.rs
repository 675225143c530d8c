//! The features of `REQUIRES:` and its kin. irpad reads no `lit.cfg`, so it asks the LLVM that is installed.

use std::env::consts::{ARCH, OS};
use std::path::Path;
use std::process::Command;
use std::sync::OnceLock;

use irpad_lit::{Memory, Pattern};

use crate::programs::Programs;

#[derive(Default)]
pub struct Features {
    /// Found on first use, as most tests name no feature. None without `llvm-config`.
    of_llvm: OnceLock<Option<Vec<String>>>,
}

impl Features {
    /// Besides the system's and LLVM's features, a program's name holds if the program is there.
    pub fn has(&self, feature: &str, programs: &Programs) -> bool {
        let system = if OS == "macos" { "darwin" } else { OS };
        let of_system = [format!("system-{system}"), format!("{ARCH}-{system}")];
        let of_llvm = self.of_llvm.get_or_init(|| ask_llvm(programs));
        let is_listed = |pattern: Pattern| {
            of_system.iter().chain(of_llvm.iter().flatten()).any(|name| pattern.is_in(name))
        };
        Pattern::of_feature(feature).is_ok_and(is_listed)
            || (of_llvm.is_none() && Memory::has_feature(feature))
            || programs.find(feature, Path::new(".")).is_some()
    }
}

fn ask_llvm(programs: &Programs) -> Option<Vec<String>> {
    let mut command = Command::new(programs.find("llvm-config", Path::new("."))?);
    let answer = command.args(["--assertion-mode", "--host-target", "--targets-built"]).output().ok()?;
    let answer = String::from_utf8(answer.stdout).ok()?;
    let [assertions, triple, targets] = answer.lines().collect::<Vec<_>>()[..] else { return None };
    let mut features = vec![format!("target={triple}"), format!("host={triple}")];
    features.extend(["default_triple", "native", "object-emission"].map(String::from));
    features.extend((assertions == "ON").then(|| "asserts".into()));
    features.extend(targets.split(' ').map(|target| format!("{}-registered-target", target.to_lowercase())));
    Some(features)
}
