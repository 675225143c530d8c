//! The tests that need Z3: the program that `Z3` names, or else `z3` on `PATH`. `cargo xtask test` fetches it.

mod against_interpreter;
mod passes;
mod rules;

use std::io::Write;
use std::process::{Command, Stdio};

use irpad_interp::refine::{Budget, Side};
use irpad_ir::Module;
use irpad_ir::intrinsics::Catalog;
use irpad_prove::{Solver, limits};
use irpad_syntax::ParseOptions;

struct Z3(String);

impl Z3 {
    /// Absent, with a word to say so, if the program cannot be run and nobody has named one.
    fn find() -> Option<Self> {
        let on_path = || Command::new("z3").arg("-version").output().is_ok().then(|| "z3".into());
        let found = std::env::var("Z3").ok().or_else(on_path).map(Self);
        if found.is_none() {
            eprintln!("skipped: z3 is not on PATH");
        }
        found
    }

    /// The solver's verdict alone, or why it has none.
    fn verdict(&mut self, before: Side, after: Side) -> String {
        let proof = irpad_prove::prove(before, after, Budget::default(), limits::EFFORT, self);
        proof.map_or_else(|reason| format!("no proof: {reason}"), |verdict| verdict.to_string())
    }
}

impl Solver for Z3 {
    fn answer(&mut self, script: &str) -> Result<String, String> {
        let mut z3 =
            Command::new(&self.0).arg("-in").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        z3.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
        Ok(String::from_utf8(z3.wait_with_output().unwrap().stdout).unwrap())
    }
}

fn parse(text: &str) -> Module {
    let parsed = irpad_syntax::parse(text.as_bytes(), &ParseOptions::new("test", &Catalog::complete()));
    assert!(!parsed.has_errors(), "{:?}\n{text}", parsed.diagnostics);
    parsed.module
}

fn side<'m>(module: &'m Module, name: &str) -> Side<'m> {
    Side { module, function: module.global_named(name).unwrap() }
}
