//! Single values and instructions, as LLVM prints them outside a module's text.

use irpad_ir::{GlobalId, InstId, Module, Value};

use super::slots::Watermark;
use super::{Printer, type_order};

/// Metadata and attribute groups are numbered as if the function at hand had the only body.
pub struct Excerpts<'a> {
    printer: Printer<'a>,
    outside_functions: Watermark,
}

impl<'a> Excerpts<'a> {
    pub fn new(module: &'a Module) -> Self {
        let printer = Printer::new(module, &type_order::named_structs(module));
        Self { outside_functions: printer.slots.watermark(), printer }
    }

    /// Chooses the function whose values are asked for next.
    pub fn enter(&mut self, function: GlobalId) {
        self.printer.slots.rewind(self.outside_functions);
        self.printer.slots.add_function(self.printer.module, function);
    }

    /// `%x`, `%0` or `true`.
    pub fn name(&mut self, value: Value) -> String {
        self.excerpt(|printer| printer.value(value))
    }

    /// With its type.
    pub fn operand(&mut self, value: Value) -> String {
        self.excerpt(|printer| printer.operand(value))
    }

    /// Indented, and without its debug records.
    pub fn instruction(&mut self, inst: InstId) -> String {
        self.excerpt(|printer| printer.instruction(inst))
    }

    /// The output is kept, as the printer copies types and constants from it.
    fn excerpt(&mut self, write: impl FnOnce(&mut Printer)) -> String {
        let start = self.printer.out.len();
        write(&mut self.printer);
        String::from_utf8_lossy(&self.printer.out[start..]).into_owned()
    }
}
