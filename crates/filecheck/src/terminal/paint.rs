/// The parameters of an ANSI escape, in LLVM's spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style(&'static str);

impl Style {
    pub const RESET: Self = Self("0");
    pub const BOLD: Self = Self("1");
    pub const GREY: Self = Self("0;1;30");
    pub const RED: Self = Self("0;1;31");
    pub const GREEN: Self = Self("0;1;32");
    pub const BLUE: Self = Self("0;1;34");
    pub const MAGENTA: Self = Self("0;1;35");
    pub const CYAN: Self = Self("0;1;36");
    pub const ON_CYAN: Self = Self("0;1;46");
}

/// Output that has colours, or leaves them out.
pub struct Painter {
    bytes: Vec<u8>,
    has_colour: bool,
}

impl Painter {
    pub fn new(has_colour: bool) -> Self {
        Self { bytes: Vec::new(), has_colour }
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    pub fn write(&mut self, text: impl AsRef<[u8]>) {
        self.bytes.extend_from_slice(text.as_ref());
    }

    pub fn repeat(&mut self, byte: u8, count: usize) {
        self.bytes.resize(self.bytes.len() + count, byte);
    }

    pub fn switch(&mut self, style: Style) {
        if self.has_colour {
            ["\x1b[", style.0, "m"].into_iter().for_each(|part| self.write(part));
        }
    }

    pub fn paint(&mut self, style: Style, text: impl AsRef<[u8]>) {
        self.switch(style);
        self.write(text);
        self.switch(Style::RESET);
    }
}
