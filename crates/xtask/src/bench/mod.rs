//! Times irpad beside LLVM 22 on generated inputs, once both have given the same answer.

mod features;
mod inputs;
mod measure;
mod reduce;
mod wasm;

use std::path::Path;

use anyhow::{Context, Result};
pub use wasm::run as run_in_wasm;

use crate::contest::Contest;
use measure::{Cost, ROUNDS};

/// One row of the table.
struct Outcome {
    title: String,
    llvm: Option<Cost>,
    irpad: Cost,
}

/// At a `scale` above 1 it times both sizes, and says how the costs grow from one to the other.
pub fn run(scale: usize, only: &str) -> Result<()> {
    let (contest, folder) = (Contest::prepare()?, tempfile::tempdir()?);
    println!("Time on the clock, the least of {ROUNDS} runs, and peak memory.");
    let small = table(&contest, folder.path(), 1, only)?;
    if scale > 1 {
        print_growth(&small, &table(&contest, folder.path(), scale, only)?);
    }
    if "reduce".contains(only) { reduce::run(&contest, folder.path()) } else { Ok(()) }
}

fn table(contest: &Contest, folder: &Path, scale: usize, only: &str) -> Result<Vec<Outcome>> {
    print_heading();
    let row = |make: inputs::Make| {
        let work = make(folder, scale)?;
        let (llvm, irpad) = measure::both(contest, &work, folder).with_context(|| work.title.clone())?;
        print_row(&work.title, llvm, irpad);
        Ok(Outcome { title: work.title, llvm, irpad })
    };
    inputs::ALL.into_iter().filter(|(name, _)| name.contains(only)).map(|(_, make)| row(make)).collect()
}

fn print_heading() {
    println!("\n| Work | LLVM 22 | irpad | Times as fast |\n|---|---|---|---|");
}

fn print_row(title: &str, llvm: Option<Cost>, irpad: Cost) {
    match llvm {
        Some(llvm) => {
            println!("| {title} | {llvm} | {irpad} | {:.1} |", llvm.time.div_duration_f64(irpad.time))
        }
        None => println!("| {title} | | {irpad} | |"),
    }
}

fn print_growth(small: &[Outcome], large: &[Outcome]) {
    println!("\n| Growth up to | LLVM 22's time | irpad's time | irpad's memory |\n|---|---|---|---|");
    for (small, large) in small.iter().zip(large) {
        println!(
            "| {} | {} | {:.1} | {:.1} |",
            large.title,
            large.llvm.zip(small.llvm).map_or(String::new(), |(large, small)| format!(
                "{:.1}",
                large.time.div_duration_f64(small.time)
            )),
            large.irpad.time.div_duration_f64(small.irpad.time),
            large.irpad.bytes as f64 / small.irpad.bytes as f64,
        );
    }
}
