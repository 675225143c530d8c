//! An IR file as a tool reads it.

use irpad_source::{Diagnostic, LineIndex};

use crate::{Difference, Host};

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
        let is_own_command = host.allows(Difference::Output);
        Self::read_for(host, path, is_own_command)
    }

    /// A command of irpad's own cannot be left to LLVM's tool, so real bitcode is disassembled for it.
    pub fn read_for(host: &mut dyn Host, path: &str, is_own_command: bool) -> Result<Self, String> {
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
        let file = Self { name, text, was_assembled: false };
        Ok(match (is_own_command && file.is_bitcode()).then(|| host.disassemble(&file.text)).flatten() {
            Some(text) => Self { text, was_assembled: true, ..file },
            None => file,
        })
    }

    pub fn contains(&self, word: &str) -> bool {
        memchr::memmem::find(&self.text, word.as_bytes()).is_some()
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
