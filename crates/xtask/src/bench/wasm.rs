//! The built site's full engine, in Node, beside the native `opt`.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use irpad_protocol::message::{Answer, Query, Reply, Request};
use irpad_protocol::permalink::Work;
use irpad_protocol::{decode, encode};
use walkdir::WalkDir;

use super::inputs;
use super::measure::{self, Cost, ROUNDS};
use crate::contest::EXPANDER;
use crate::llvm::Llvm;
use crate::process::{Run, command, root};

pub fn run() -> Result<()> {
    let (llvm, folder) = (Llvm::find()?, tempfile::tempdir()?);
    let (work, expected) = (inputs::vp_calls(folder.path(), 1)?, folder.path().join("llvm.out"));
    let mut native = Cost::UNKNOWN;
    for _ in 0..ROUNDS {
        native.include(measure::once(&mut llvm.tool("opt"), &work, &expected)?);
    }
    let text = format!("; RUN: opt -S {EXPANDER} < %s\n{}", fs::read_to_string(&work.input)?);
    let (output, in_wasm) = report_on(text, folder.path())?;
    ensure!(output == fs::read_to_string(expected)?, "the engine's output differs from LLVM's");
    super::print_heading();
    super::print_row(&format!("{}, in Wasm", work.title), Some(native), in_wasm);
    Ok(())
}

/// What the page would show as the test's output, and what the whole report costs.
fn report_on(text: String, folder: &Path) -> Result<(String, Cost)> {
    let (request, answer) = (folder.join("request"), folder.join("answer"));
    fs::write(&request, encode(&Request::new(Work::new(text), Query::Report)))?;
    let mut node = command("npx");
    node.args(["tsx", "tests/browser/time-engine.ts", &ROUNDS.to_string()]);
    let figures = node.args([&full_engine()?, &request, &answer]).read()?;
    let [microseconds, bytes] = serde_json::from_str(&figures)?;
    let Some(Reply::Answer(Answer::Report(report))) = decode(&fs::read_to_string(answer)?) else {
        bail!("the engine gave no report");
    };
    let output = report.view.output.as_ref().context("the engine's report has no output")?;
    Ok((output.text.clone(), Cost { time: Duration::from_micros(microseconds), bytes }))
}

fn full_engine() -> Result<PathBuf> {
    let mut files = WalkDir::new(root().join("dist")).into_iter().flatten();
    let script = files.find(|file| file.file_name() == "full-engine.js");
    Ok(script.context("dist/ has no full-engine.js")?.into_path())
}
