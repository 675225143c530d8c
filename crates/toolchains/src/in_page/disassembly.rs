//! Bitcode to text, by clang.

use irpad_protocol::jobs::{Content, Finished, Job};
use llvm_bitcode::Bitcode;

use super::{Attempt, Results, ask, bitcode, cannot, text};

const MODULE_BLOCK_ID: u32 = 8;
const MODULE_CODE_TRIPLE: u64 = 2;

const PRINT: &str = "clang -cc1 -x ir -emit-llvm -disable-llvm-passes -w /tmp/module.bc -o - -triple";

/// Clang gives every module a triple, in its normal form, so the module's own is put back afterwards.
const STAND_IN: &str = "x86_64-unknown-unknown";

pub fn run(module: &[u8], finished: Results) -> Attempt<Finished> {
    let Some(triple) = bitcode::unwrapped(module).and_then(triple_of) else {
        return cannot("finds this bitcode damaged");
    };
    let argv = PRINT
        .split(' ')
        .chain([if triple.is_empty() { STAND_IN } else { &triple }])
        .map(String::from)
        .collect();
    let mut result = ask(
        finished,
        Job { argv, files: vec![("/tmp/module.bc".into(), Content::new(module))], ..Job::default() },
    )?;
    let own = if triple.is_empty() { String::new() } else { format!("target triple = \"{triple}\"\n") };
    let printed = text(&result.stdout);
    let lines = printed
        .split_inclusive('\n')
        .map(|line| if line.starts_with("target triple = ") { &own } else { line });
    result.stdout = Content::Text(lines.collect());
    Ok((result, None))
}

fn triple_of(module: &[u8]) -> Option<String> {
    let stream = Bitcode::new(module).ok()?;
    let block =
        stream.elements.iter().filter_map(|it| it.as_block()).find(|block| block.id == MODULE_BLOCK_ID)?;
    let record =
        block.elements.iter().filter_map(|it| it.as_record()).find(|record| record.id == MODULE_CODE_TRIPLE);
    Some(record.iter().flat_map(|record| record.fields()).map(|&code| char::from(code as u8)).collect())
}
