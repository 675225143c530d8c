//! The Lanes view: one function, its inputs as controls, and a run of each side.

use irpad_ir::{GlobalId, Module};
use irpad_protocol::meaning::{CellEdit, Lanes};
use irpad_protocol::permalink::{LaneInputs, Work};

use super::controls::controls;
use super::entries::Entries;
use super::execution::Run;
use super::{Side, Sides};

pub fn lanes(Sides { before, after, .. }: &Sides, work: &Work) -> Result<Lanes, String> {
    let functions: Vec<_> = before.functions().collect();
    let wanted = work.lanes.as_ref().and_then(|lanes| functions.iter().find(|f| f.1 == lanes.function));
    let (function, name) = wanted.or(functions.first()).ok_or("There is no function with a body to run.")?;
    let (module, function) = (&*before.module, *function);

    let (inputs, bad_inputs) = Entries::of(work, module, function, name).read()?;
    let first = Run::new(before, function, &inputs);
    let after = after.as_ref().map_err(String::clone).and_then(|after| {
        let (namesake, _) =
            after.functions().find(|f| f.1 == *name).ok_or(format!("After has no @{name}."))?;
        let signature = |module: &Module, function: GlobalId| module.type_text(module[function].value_type);
        if signature(&after.module, namesake) != signature(module, function) {
            return Err(format!("@{name} has another type in After."));
        }
        Ok(Run::new(after, namesake, &inputs).with_sign_of(&first).execution(Some(&first)))
    });
    Ok(Lanes {
        function: name.clone(),
        inputs: controls(module, function, &inputs),
        bad_inputs,
        before: first.execution(None),
        after,
        functions: functions.iter().map(|(_, name)| name.clone()).collect(),
    })
}

/// The work's inputs with new text in one cell. An error says why the cell stays as it is.
pub fn set_cell(before: &Side, work: &Work, edit: &CellEdit) -> Result<LaneInputs, String> {
    let (function, name) = before
        .functions()
        .find(|(_, name)| *name == edit.function)
        .ok_or_else(|| format!("The test no longer defines @{}.", edit.function))?;
    let entries = Entries::of(work, &before.module, function, &name);
    let (inputs, _) = entries.read()?;
    let input = controls(&before.module, function, &inputs)
        .into_iter()
        .find(|input| input.name == edit.input && edit.index < input.cells.len())
        .ok_or_else(|| format!("@{name} no longer has the cell in which '{}' was typed.", edit.text))?;
    let inputs = entries.with_cell(&input, edit.index, edit.text.trim()).map_err(|cause| {
        let cell = match input.is_list {
            true if input.name.starts_with('&') => format!("element {} of {}", edit.index, input.name),
            true => format!("lane {} of {}", edit.index, input.label),
            false => input.label.clone(),
        };
        format!(
            "'{}' is no value for {cell}, which still holds {}: {cause}.",
            edit.text, input.cells[edit.index]
        )
    })?;
    Ok(LaneInputs { function: name, inputs })
}
