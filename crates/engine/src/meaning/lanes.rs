//! The Lanes view: one function, its inputs as controls, and a run of each side.

use irpad_interp::{Buffer, Datum, Inputs};
use irpad_ir::{GlobalId, Module, TypeId};
use irpad_protocol::meaning::{Control, Input, Lanes};
use irpad_protocol::permalink::Work;

use super::execution::Run;
use super::{MAX_CELLS, Sides};
use crate::test::Test;

const MAX_VSCALE: u32 = 16;

pub fn lanes(test: &Test, work: &Work) -> Result<Lanes, String> {
    let Sides { before, after } = Sides::of(test, work)?;
    let functions: Vec<_> = before.functions().collect();
    let wanted = work
        .lanes
        .as_ref()
        .and_then(|lanes| Some((functions.iter().find(|f| f.1 == lanes.function)?, &*lanes.inputs)));
    let ((function, name), entries) = wanted
        .or(functions.first().map(|first| (first, "")))
        .ok_or("There is no function with a body to run.")?;
    let (module, function) = (&*before.module, *function);

    let given = Inputs::parse(module, function, entries);
    let bad_inputs = given.as_ref().err().map(ToString::to_string);
    let inputs = given
        .or_else(|_| Inputs::sensible(module, function, None))
        .map_err(|stop| format!("@{name} cannot run: {stop}."))?;
    let first = Run::new(&before, function, &inputs);
    let after = after.and_then(|after| {
        let (namesake, _) =
            after.functions().find(|f| f.1 == *name).ok_or(format!("After has no @{name}."))?;
        let signature = |module: &Module, function: GlobalId| module.type_text(module[function].value_type);
        if signature(&after.module, namesake) != signature(module, function) {
            return Err(format!("@{name} has another type in After."));
        }
        Ok(Run::new(&after, namesake, &inputs).execution(Some(&first)))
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

fn controls(module: &Module, function: GlobalId, inputs: &Inputs) -> Vec<Input> {
    let mut controls = Vec::new();
    let types = || module.function(function).arguments.iter().map(|&argument| module[argument].ty);
    if types()
        .chain(module.function_insts(function).map(|inst| module[inst].ty))
        .any(|ty| module.types.is_scalable(ty))
    {
        let control = Control::Slider { min: 1, max: MAX_VSCALE.max(inputs.vscale) };
        controls
            .push(Input { control, ..single("vscale".into(), "vscale".into(), inputs.vscale.to_string()) });
    }
    let limits = inputs.length_limits(module, function);
    for (((name, ty), datum), limit) in
        Inputs::names(module, function).into_iter().zip(types()).zip(&inputs.arguments).zip(limits)
    {
        let mut input = argument(module, name, ty, datum, inputs.vscale);
        if let (Some(lanes), Ok(value)) = (limit, input.cells[0].parse::<u32>()) {
            input.control = Control::Slider { min: 0, max: value.max(lanes as u32) };
        }
        controls.push(input);
    }
    controls
        .extend(inputs.buffers.iter().enumerate().map(|(index, contents)| buffer(module, index, contents)));
    controls
}

fn single(name: String, label: String, text: String) -> Input {
    Input {
        name,
        label,
        control: Control::Text,
        open: String::new(),
        cells: vec![text],
        close: String::new(),
    }
}

fn argument(module: &Module, name: String, ty: TypeId, datum: &Datum, vscale: u32) -> Input {
    let mut input = single(name.clone(), format!("%{name}"), datum.show(module));
    let count = module
        .types
        .lanes(ty)
        .map(|lanes| lanes.min as usize * if lanes.scalable { vscale as usize } else { 1 });
    if let Some(count @ ..=MAX_CELLS) = count {
        input.cells = datum.lanes().iter().cycle().take(count).map(|lane| lane.show(module)).collect();
        (input.open, input.close) = ("<".into(), ">".into());
    }
    if module.types.scalar(ty) == TypeId::I1 && count <= Some(MAX_CELLS) {
        input.control = Control::Bits;
    }
    input
}

fn buffer(module: &Module, index: usize, buffer: &Buffer) -> Input {
    let (name, text) = (format!("&{index}"), buffer.show(module));
    let (Some(start), Some(end), 1..=MAX_CELLS) = (text.find('['), text.rfind(']'), buffer.values.len())
    else {
        return single(name.clone(), name, text);
    };
    Input {
        label: format!("{name} {}", text[..start].trim()),
        name,
        control: Control::Text,
        open: text[..=start].into(),
        cells: buffer.values.iter().map(|value| value.show(module)).collect(),
        close: text[end..].into(),
    }
}
