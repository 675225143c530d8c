//! Runs irpad's `opt` and LLVM's on a text.

use std::io::{self, Write};
use std::process::Command;

use irpad_ir::Module;
use irpad_tools::{Host, IrSettings, Output, Record};

struct Stdin<'a>(&'a str, IrSettings);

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

    fn ir_settings(&self) -> IrSettings {
        self.1.clone()
    }

    fn env(&self, _: &str) -> Option<String> {
        None
    }
}

pub fn seeds() -> std::ops::Range<u64> {
    let Ok(range) = std::env::var("IRPAD_SEEDS") else { return 0..6 };
    let (start, end) = range.split_once("..").expect("IRPAD_SEEDS is START..END");
    start.parse().unwrap()..end.parse().unwrap()
}

pub fn try_opt(args: &[&str], text: &str, settings: IrSettings) -> Output<Record> {
    let args: Vec<_> = args.iter().map(|&arg| arg.to_owned()).collect();
    irpad_tools::opt(&args, &mut Stdin(text, settings))
}

pub fn opt(args: &[&str], text: &str) -> Output<Record> {
    let output = try_opt(args, text, IrSettings::for_command_line());
    assert_eq!(output.status, 0, "{}", String::from_utf8_lossy(&output.stderr));
    output
}

pub fn ours(args: &[&str], text: &str) -> String {
    String::from_utf8(opt(args, text).stdout).unwrap()
}

pub fn module_after(args: &[&str], text: &str) -> Module {
    let Record::Opt(record) = opt(&[args, &["-disable-output"]].concat(), text).record else {
        panic!("no record")
    };
    std::rc::Rc::unwrap_or_clone(record.module.unwrap())
}

/// Absent if LLVM 22 is not installed.
pub fn llvm_opt(args: &[&str], text: &str) -> Option<std::process::Output> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(text.as_bytes()).unwrap();
    let output = Command::new("opt-22").args(args).stdin(file.reopen().unwrap()).output();
    let output = output.inspect_err(|_| eprintln!("skipped: opt-22 is not on PATH")).ok()?;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Some(output)
}

pub fn llvms(args: &[&str], text: &str) -> Option<String> {
    Some(String::from_utf8(llvm_opt(args, text)?.stdout).unwrap())
}

pub fn assert_same_functions(ours: &str, llvms: &str, seed: u64) {
    let pairs = ours.split("\n\n").zip(llvms.split("\n\n"));
    let differences: Vec<_> =
        pairs.filter(|(a, b)| a != b).map(|(a, b)| format!("got {a}\nwant {b}")).collect();
    assert!(differences.is_empty() && ours == llvms, "seed {seed}:\n{}", differences.join("\n\n"));
}
