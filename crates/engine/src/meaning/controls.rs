//! A function's inputs as the controls of the Lanes view.

use irpad_interp::{Buffer, Datum, Inputs};
use irpad_ir::{ArgId, GlobalId, Module, TypeId};
use irpad_protocol::meaning::{Control, Input};

use super::{MAX_CELLS, signs};

const MAX_VSCALE: u32 = 16;

pub fn controls(module: &Module, function: GlobalId, inputs: &Inputs) -> Vec<Input> {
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
    let arguments = &module.function(function).arguments;
    for (((name, &id), datum), limit) in
        Inputs::names(module, function).into_iter().zip(arguments).zip(&inputs.arguments).zip(limits)
    {
        let mut input = argument(module, name, id, datum, inputs.vscale);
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
    Input { name, label, control: Control::Text, cells: vec![text], is_list: false }
}

fn argument(module: &Module, name: String, id: ArgId, datum: &Datum, vscale: u32) -> Input {
    let (ty, is_unsigned) = (module[id].ty, signs::is_unsigned(module, id.into()));
    let show = |datum| signs::show(module, datum, is_unsigned);
    let mut input = single(name.clone(), format!("%{name}"), show(datum));
    let count = module
        .types
        .lanes(ty)
        .map(|lanes| lanes.min as usize * if lanes.scalable { vscale as usize } else { 1 });
    if let Some(count @ ..=MAX_CELLS) = count {
        input.cells = datum.lanes().iter().cycle().take(count).map(show).collect();
        input.is_list = true;
    }
    if module.types.scalar(ty) == TypeId::I1 && count <= Some(MAX_CELLS) {
        input.control = Control::Bits;
    }
    input
}

fn buffer(module: &Module, index: usize, buffer: &Buffer) -> Input {
    let (name, text) = (format!("&{index}"), buffer.show(module));
    let (Some((element, _)), 1..=MAX_CELLS) = (text.split_once(' '), buffer.values.len()) else {
        return single(name.clone(), name, text);
    };
    Input {
        label: format!("{name} {element}"),
        name,
        control: Control::Text,
        cells: buffer.values.iter().map(|value| value.show(module)).collect(),
        is_list: true,
    }
}
