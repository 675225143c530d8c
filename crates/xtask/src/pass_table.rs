//! Writes the tables of LLVM's passes, for `irpad_toolchains::in_page::passes` and `irpad_readers::dump`.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;

use anyhow::Result;

use crate::llvm::Llvm;
use crate::process::{Run, root};

const PATH: &str = "crates/toolchains/src/in_page/passes.txt";
const NAMES_PATH: &str = "crates/readers/src/dump/pass_names.txt";

/// Some of these would open a window, or crash.
const NOT_TRANSFORMING: [&str; 6] = ["print", "view-", "dot-", "trigger-", "require<", "invalidate<"];

const LOOP: &str = "define void @f(i1 %c) {\nentry:\n  br label %loop\nloop:\n  br i1 %c, label %loop, label %out\n\
    out:\n  ret void\n}\n";

pub fn generate() -> Result<()> {
    let listing = Llvm::find()?.tool("opt").arg("-print-passes").read()?;
    let mut table = "! Written by `cargo xtask tables` from LLVM 22's `opt -print-passes`.\n".to_owned();
    let mut heading = String::new();
    for line in listing.lines() {
        let Some(name) = line.strip_prefix("  ") else {
            heading = line.to_lowercase().replace("loopnest", "loop");
            continue;
        };
        let (unit, kind) = heading.split_once(' ').unwrap_or_default();
        match kind {
            "passes:" => writeln!(table, "{unit} {name}")?,
            "passes with params:" => writeln!(table, "{unit} {}<>", without_parameters(name))?,
            "analyses:" => writeln!(table, "{unit} require<{name}>\n{unit} invalidate<{name}>")?,
            _ => {}
        }
    }
    fs::write(root().join(NAMES_PATH), names_of_classes(&table)?)?;
    Ok(fs::write(root().join(PATH), table)?)
}

/// A dump calls a pass by its class, which `opt` tells only by running it.
fn names_of_classes(table: &str) -> Result<String> {
    let (llvm, folder) = (Llvm::find()?, tempfile::tempdir()?);
    fs::write(folder.path().join("loop.ll"), LOOP)?;
    let rows = table.lines().skip(1).filter_map(|row| row.trim_end_matches("<>").split_once(' '));
    let mut rows = Vec::from_iter(rows.filter(|(unit, name)| {
        *unit != "machine" && !NOT_TRANSFORMING.iter().any(|start| name.starts_with(start))
    }));
    // Where two names run one class, the shorter is the plain one.
    rows.sort_by_key(|(_, name)| name.len());
    let mut names = BTreeMap::new();
    for (unit, name) in rows {
        let element = match unit {
            "loop" if ["licm", "lnicm", "simple-loop-unswitch"].contains(&name) => {
                format!("loop-mssa({name})")
            }
            "loop" => format!("loop({name})"),
            _ => name.into(),
        };
        let flags = [&format!("-passes={element}"), "-print-before-all", "-disable-output", "loop.ll"];
        let dump = llvm.tool("opt").args(flags).current_dir(&folder).output()?.stderr;
        let dump = String::from_utf8_lossy(&dump);
        let classes =
            dump.lines().filter_map(|line| line.strip_prefix("; *** IR Dump Before ")?.split(" on ").next());
        let is_added = |class: &&str| unit == "loop" && ["LoopSimplifyPass", "LCSSAPass"].contains(class);
        let own = BTreeSet::from_iter(classes.filter(|class| !is_added(class)));
        if let [class] = Vec::from_iter(own)[..] {
            names.entry(class.to_owned()).or_insert(element);
        }
    }
    let rows = names.iter().map(|(class, name)| format!("{class} {name}\n"));
    Ok(["! Written by `cargo xtask tables` from LLVM 22's `opt -print-before-all`.\n".into()]
        .into_iter()
        .chain(rows)
        .collect())
}

/// A printer's first brackets belong to its name.
fn without_parameters(name: &str) -> &str {
    let skipped = usize::from(name.starts_with("print<"));
    name.match_indices('<').nth(skipped).map_or(name, |(at, _)| &name[..at])
}
