//! Runs the programs that a built-in tool asks for: a solver, or an `opt` with more passes.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use irpad_lit::{Call, Exit};
use irpad_tools::Output;

use crate::child;
use crate::programs::Programs;

pub fn run(argv: &[String], stdin: &[u8]) -> io::Result<Output<()>> {
    let missing = || io::Error::new(io::ErrorKind::NotFound, "there is no such program");
    let program = Programs::default().find(&argv[0], Path::new(".")).ok_or_else(missing)?;
    let call = Call { argv, folder: ".", env: &BTreeMap::new(), stdin, joins_streams: false, named: &[] };
    let finished = child::run(&program, &call, None);
    if finished.exit == Exit::NotStarted {
        return Err(io::Error::other(String::from_utf8_lossy(&finished.stderr).trim()));
    }
    let status = u8::from(finished.exit != Exit::SUCCESS);
    Ok(Output { status, stdout: finished.stdout, stderr: finished.stderr, ..Output::default() })
}
