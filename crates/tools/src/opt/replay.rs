//! An `opt` command once more, a pass at a time, for whoever wants to see the module on the way.

use std::io;

use irpad_ir::Module;
use irpad_passes::{Context, Options, Stage, Watcher};

use super::{Request, Run};
use crate::ir_file::IrFile;
use crate::{Host, IrSettings};

pub struct Replay {
    /// As the first pass finds it.
    pub input: Module,
    pub stages: Vec<Stage>,
    options: Options,
}

impl Replay {
    /// Absent if the command does not get as far as its passes.
    pub fn new(args: &[String], input: &[u8], settings: &IrSettings) -> Option<Self> {
        let host = &mut OneFile { input, settings };
        let request = Request::parse(args, host).ok()?;
        let file = IrFile::read(host, &request.input).ok()?;
        let input = Run::new(&request, host).read(&file).ok()?;
        let options = Options { catalog: settings.catalog.clone(), ..request.options };
        Some(Self { input, stages: request.pipeline.stages, options })
    }

    pub fn run(&self, Stage { pass, lanes }: Stage, module: &mut Module, watcher: Watcher) {
        let (options, watcher) = (self.options.clone(), Some(watcher));
        (pass.run)(module, &mut Context { options, lanes, watcher, ..Context::default() });
    }
}

struct OneFile<'a> {
    input: &'a [u8],
    settings: &'a IrSettings,
}

impl Host for OneFile<'_> {
    fn stdin(&mut self) -> io::Result<Vec<u8>> {
        Ok(self.input.into())
    }

    fn read(&mut self, _: &str) -> io::Result<Vec<u8>> {
        self.stdin()
    }

    fn write(&mut self, _: &str, _: &[u8]) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn env(&self, _: &str) -> Option<String> {
        None
    }

    fn ir_settings(&self) -> IrSettings {
        self.settings.clone()
    }
}
