//! irpad's own `opt`, which turns `-mcpu` and `-mattr` into attributes.

use std::io;

use irpad_tools::{Difference, Host, IrSettings, Output, Record};

pub fn opt(flags: &[String], input: &[u8], settings: &IrSettings) -> Output<Record> {
    irpad_tools::opt(flags, &mut OneInput { input, settings })
}

/// Has the same bytes under every name.
struct OneInput<'a> {
    input: &'a [u8],
    settings: &'a IrSettings,
}

impl Host for OneInput<'_> {
    fn stdin(&mut self) -> io::Result<Vec<u8>> {
        Ok(self.input.into())
    }

    fn read(&mut self, _path: &str) -> io::Result<Vec<u8>> {
        self.stdin()
    }

    fn write(&mut self, _path: &str, _bytes: &[u8]) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn env(&self, _name: &str) -> Option<String> {
        None
    }

    fn allows(&self, difference: Difference) -> bool {
        difference != Difference::Status
    }

    fn ir_settings(&self) -> IrSettings {
        self.settings.clone()
    }
}
