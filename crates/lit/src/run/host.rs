//! A built-in tool's surroundings in a `RUN:` line. Recordings come in here, as the tool reads.

use std::io;
use std::rc::Rc;

use irpad_tools::flags::undashed;
use irpad_tools::{Difference, Host, IrSettings, stand_in};

use super::Runner;
use super::files::{Data, Origin};
use super::invocation::{Invocation, STDERR};
use crate::Input;

pub struct ToolHost<'r, 'a> {
    pub runner: &'r mut Runner<'a>,
    pub invocation: &'r Invocation,
    pub stdin: &'r Data,
    /// Whether the tool judges its input. Only there does a recording fit, so that one paste is enough.
    pub takes_recordings: bool,
    /// Of all that the tool has read, and the tool itself.
    pub origin: Origin,
    pub inputs: Vec<Input>,
    pub written: Vec<(String, Rc<[u8]>)>,
}

impl ToolHost<'_, '_> {
    /// FileCheck stops before its input if its checks are malformed, or not written yet. A recording must still
    /// find its slot then, and the complaint must still be heard.
    pub fn offer_unread_input(&mut self) {
        let flags: Vec<&str> =
            self.invocation.argv.iter().flat_map(|word| undashed(word).splitn(2, '=')).collect();
        let path = flags.windows(2).rfind(|pair| pair[0] == "input-file").map_or("-", |pair| pair[1]);
        if self.origin.is_known() && self.inputs.iter().all(|input| input.path != path) {
            _ = self.input(path);
            self.origin.lacks.clear();
        }
    }

    /// `file` is where the bytes lie, unless they come through a pipe.
    fn receive(&mut self, path: &str, file: Option<&str>, mut data: Data) -> io::Result<Vec<u8>> {
        if self.takes_recordings && stand_in::to_text(&data.bytes).is_some() {
            data.origin.lacks.push("checking bitcode (pass -S for text)".into());
        }
        let is_made = !data.origin.steps.is_empty() || !data.origin.is_known();
        let slot =
            (self.takes_recordings && is_made).then(|| self.runner.recall_input(&mut data, file)).flatten();
        self.origin.add(&data.origin);
        self.inputs.push(Input { slot, ..self.runner.input(path, &data) });
        if data.origin.is_known() { Ok(data.bytes.to_vec()) } else { Err(io::ErrorKind::Unsupported.into()) }
    }
}

impl Host for ToolHost<'_, '_> {
    fn stdin(&mut self) -> io::Result<Vec<u8>> {
        self.receive("-", self.invocation.stdin.as_deref(), self.stdin.clone())
    }

    fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        if path == "/dev/stdin" {
            return self.stdin();
        }
        let data = self.runner.files.read(path)?;
        self.receive(path, Some(path), data)
    }

    fn write(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        let data = Data { bytes: bytes.into(), origin: self.origin.clone() };
        self.runner.files.write(path, &data)?;
        self.written.push((path.into(), data.bytes));
        Ok(())
    }

    fn takes_stand_ins(&self) -> bool {
        true
    }

    /// A built-in tool answers only where the test can see no difference from LLVM's. Where it might, the real
    /// tool is better if there is one.
    fn allows(&self, difference: Difference) -> bool {
        let (invocation, files) = (self.invocation, &self.runner.files);
        let program = &invocation.argv[0];
        let has_real_tool = || files.system.has_program(program, &files.folder);
        match difference {
            // The first is no stand-in for LLVM's tool, and the second will not run either way.
            _ if program == "irpad" || !self.origin.is_known() => true,
            Difference::Success => !(invocation.is_negated() && has_real_tool()),
            Difference::Possible => !has_real_tool(),
            Difference::Messages => !invocation.is_read(STDERR),
            Difference::Error => !(invocation.may_fail && invocation.is_read(STDERR) || has_real_tool()),
            Difference::Status => !(invocation.may_fail || has_real_tool()),
            Difference::Output => false,
        }
    }

    fn disassemble(&mut self, bitcode: &[u8]) -> Option<Vec<u8>> {
        self.runner.filter(&["llvm-dis".into()], bitcode, &mut self.origin).ok()
    }

    fn create_folder(&mut self, path: &str) -> io::Result<()> {
        let path = self.runner.files.resolve(path);
        self.runner.files.system.create_folder(&path)
    }

    fn ir_settings(&self) -> IrSettings {
        self.runner.files.system.ir_settings()
    }

    fn env(&self, name: &str) -> Option<String> {
        self.invocation.env.get(name).cloned().unwrap_or_else(|| self.runner.files.system.env(name))
    }
}
