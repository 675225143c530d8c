//! An IR file as a tool reads it.

use irpad_source::{Diagnostic, LineIndex};

use crate::Host;

pub(crate) struct IrFile {
    /// For messages and `; ModuleID`.
    pub name: String,
    pub text: Vec<u8>,
    /// Whether the text came as a stand-in for bitcode.
    pub was_assembled: bool,
}

impl IrFile {
    /// `-` is standard input. An error is a whole message but for the tool's name.
    pub fn read(host: &mut dyn Host, path: &str) -> Result<Self, String> {
        let settings = host.ir_settings();
        let name = if path == "-" { "<stdin>" } else { path }.to_owned();
        let unreadable = |error| format!("{name}: error: Could not open input file: {error}");
        let bytes = host.input(path).map_err(unreadable)?;
        if bytes.len() > settings.size_limit {
            let limit = settings.size_limit >> 20;
            return Err(format!("{name}: error: the input is larger than the limit of {limit} MiB"));
        }
        if let Some(text) = crate::stand_in::to_text(&bytes) {
            return Ok(Self { name, text, was_assembled: true });
        }
        let text = (settings.decode)(bytes).map_err(unreadable)?;
        Ok(Self { name, text, was_assembled: false })
    }

    pub fn is_bitcode(&self) -> bool {
        self.text.starts_with(b"BC\xc0\xde") || self.text.starts_with(b"\xde\xc0\x17\x0b")
    }

    pub fn render(&self, diagnostics: &[Diagnostic]) -> String {
        if diagnostics.is_empty() {
            return String::new();
        }
        let index = LineIndex::new(&self.text);
        diagnostics.iter().map(|diagnostic| diagnostic.render(&self.name, &index)).collect()
    }
}
