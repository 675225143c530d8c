use irpad_ir::{AttrSet, Attribute};

use super::Printer;

impl Printer<'_> {
    /// Each with a space before it.
    pub(super) fn attributes(&mut self, set: AttrSet) {
        for attribute in &self.module.attributes[set] {
            self.text(" ");
            self.attribute(attribute, false);
        }
    }

    /// ` #0`, unless the set is empty.
    pub(super) fn group_reference(&mut self, set: AttrSet) {
        if let Some(number) = self.slots.groups.get_index_of(&set) {
            self.numbered(" #", number);
        }
    }

    pub(super) fn attribute_groups(&mut self) {
        let (module, groups) = (self.module, self.slots.groups.clone());
        self.section(groups.into_iter().enumerate(), |printer, (number, set)| {
            printer.numbered("attributes #", number);
            printer.text(" = { ");
            printer.separated(" ", &module.attributes[set], |printer, attribute| {
                printer.attribute(attribute, true)
            });
            printer.text(" }");
        });
    }

    pub(super) fn attribute(&mut self, attribute: &Attribute, in_group: bool) {
        self.module.write_attribute(&mut self.out, attribute, in_group, &|id| self.slots.structs[id]);
    }
}
