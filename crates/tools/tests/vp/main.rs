//! Both expanders on generated calls of every VP intrinsic. `IRPAD_SEEDS=0..500` tries more.

mod generate;
mod record;
mod soundness;

use std::io::{self, Write};
use std::process::Command;

use irpad_ir::Module;
use irpad_tools::{Host, Output, Record};

struct Stdin<'a>(&'a str);

impl Host for Stdin<'_> {
    fn stdin(&mut self) -> io::Result<Vec<u8>> {
        Ok(self.0.into())
    }

    fn read(&mut self, _: &str) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn write(&mut self, _: &str, _: &[u8]) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn env(&self, _: &str) -> Option<String> {
        None
    }
}

fn seeds() -> std::ops::Range<u64> {
    let Ok(range) = std::env::var("IRPAD_SEEDS") else { return 0..6 };
    let (start, end) = range.split_once("..").expect("IRPAD_SEEDS is START..END");
    start.parse().unwrap()..end.parse().unwrap()
}

fn try_opt(args: &[&str], text: &str) -> Output<Record> {
    let args: Vec<_> = args.iter().map(|&arg| arg.to_owned()).collect();
    irpad_tools::opt(&args, &mut Stdin(text))
}

fn opt(args: &[&str], text: &str) -> Output<Record> {
    let output = try_opt(args, text);
    assert_eq!(output.status, 0, "{}", String::from_utf8_lossy(&output.stderr));
    output
}

fn ours(args: &[&str], text: &str) -> String {
    String::from_utf8(opt(args, text).stdout).unwrap()
}

fn module_after(args: &[&str], text: &str) -> Module {
    let Record::Opt(record) = opt(&[args, &["-disable-output"]].concat(), text).record else {
        panic!("no record")
    };
    record.module.unwrap()
}

/// Absent if LLVM 22 is not installed.
fn llvms(args: &[&str], text: &str) -> Option<String> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(text.as_bytes()).unwrap();
    let output = Command::new("opt-22").args(args).stdin(file.reopen().unwrap()).output();
    let output = output.inspect_err(|_| eprintln!("skipped: opt-22 is not on PATH")).ok()?;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Some(String::from_utf8(output.stdout).unwrap())
}

fn assert_same_functions(ours: &str, llvms: &str, seed: u64) {
    let pairs = ours.split("\n\n").zip(llvms.split("\n\n"));
    let differences: Vec<_> =
        pairs.filter(|(a, b)| a != b).map(|(a, b)| format!("got {a}\nwant {b}")).collect();
    assert!(differences.is_empty() && ours == llvms, "seed {seed}:\n{}", differences.join("\n\n"));
}

#[test]
fn the_pass_with_llvms_name_gives_llvms_bytes() {
    let modes = [("Discard", "Convert"), ("Convert", "Legal"), ("Discard", "Legal")];
    for seed in seeds() {
        let (text, (evl, mask)) = (generate::module(seed), modes[(seed as usize).saturating_sub(1) / 2 % 3]);
        let evl = format!("--expandvp-override-evl-transform={evl}");
        let mask = format!("--expandvp-override-mask-transform={mask}");
        let args = ["-S", "-passes=pre-isel-intrinsic-lowering", &evl, &mask];
        let Some(llvms) = llvms(&args, &text) else { return };
        assert_same_functions(&ours(&args, &text), &llvms, seed);
    }
}

#[test]
fn expand_vp_leaves_valid_ir_without_vp_calls() {
    for seed in seeds() {
        let expanded = ours(&["-S", "-passes=expand-vp,verify"], &generate::module(seed));
        let left = expanded.lines().find(|line| line.contains(" call ") && line.contains(".vp."));
        assert_eq!(left, None, "seed {seed}");
        if let Some(reread) = llvms(&["-S"], &expanded) {
            assert_same_functions(&expanded, &reread, seed);
        }
    }
}
