//! Builds the targets of `crates/fuzz` with libFuzzer, and runs them.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::cargo;
use crate::process::{Run, command, root};

/// Each target, and its longest input. Short inputs run more often, and make findings that are easy to read.
const TARGETS: [(&str, usize); 6] =
    [("ir", 5000), ("checks", 1500), ("regex", 120), ("run-lines", 500), ("link", 1500), ("pasted", 3000)];
/// Coverage counters, which stable Rust has. No sanitizer is needed, as no crate here has unsafe code.
const COVERAGE: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table";

#[derive(clap::Args)]
pub struct Fuzz {
    /// Run only this target
    #[arg(value_parser = TARGETS.map(|target| target.0))]
    target: Option<String>,
    /// How long each target runs
    #[arg(long, default_value_t = 900)]
    seconds: u32,
    /// For libFuzzer: more folders of seeds, or flags such as -fork=8
    #[arg(last = true)]
    more: Vec<String>,
}

impl Fuzz {
    pub fn run(self) -> Result<()> {
        let fuzzer = build()?;
        let is_wanted = |name: &str| self.target.as_ref().is_none_or(|wanted| wanted == name);
        for (name, longest) in TARGETS.into_iter().filter(|target| is_wanted(target.0)) {
            let folder = cargo::target_folder()?.join("fuzzing").join(name);
            fs::create_dir_all(folder.join("corpus"))?;
            command(&fuzzer)
                .env("IRPAD_FUZZ_TARGET", name)
                .args([folder.join("corpus"), root().join("tests"), root().join("crates/fuzz/seeds")])
                .arg(format!("-artifact_prefix={}/", folder.display()))
                .args([format!("-max_len={longest}"), format!("-max_total_time={}", self.seconds)])
                .args(["-timeout=30", "-rss_limit_mb=2048"])
                .args(&self.more)
                .current_dir(std::env::current_dir()?)
                .run()
                .with_context(|| {
                    format!("the target {name} stopped; its input is in {}", folder.display())
                })?;
        }
        Ok(())
    }
}

fn build() -> Result<PathBuf> {
    // Naming the target keeps the counters out of build scripts, which have no libFuzzer to link with.
    cargo::build_program(
        command("cargo")
            .args(["build", "--profile=fuzz", "--package=irpad-fuzz", "--features=libfuzzer", "--target"])
            .arg(cargo::host()?)
            .env("RUSTFLAGS", format!("--cfg fuzzing {COVERAGE}")),
    )
}
