//! The inputs of the Lanes view: a cell changes alone, and what is shown is what runs.

use std::rc::Rc;

use irpad_engine::Engine;
use irpad_protocol::meaning::{CellEdit, Lanes};
use irpad_protocol::message::{Answer, Query, Request};
use irpad_protocol::permalink::{LaneInputs, Work};

const FUNCTION: &str = "\
define <vscale x 2 x i32> @f(<vscale x 2 x i32> %a, <vscale x 2 x i1> %m, i32 %n, ptr %p) {
  %old = load i32, ptr %p
  %r = call <vscale x 2 x i32> @llvm.vp.add(<vscale x 2 x i32> %a, <vscale x 2 x i32> %a, <vscale x 2 x i1> %m, i32 %n)
  ret <vscale x 2 x i32> %r
}
";

fn ask(inputs: &str, query: Query) -> Answer {
    let lanes = Some(LaneInputs { function: "f".into(), inputs: inputs.into() });
    Engine::full().answer(&Request::new(Work { lanes, ..Work::new(FUNCTION) }, query)).unwrap()
}

fn lanes(inputs: &str) -> Rc<Lanes> {
    let Answer::Lanes(lanes) = ask(inputs, Query::Lanes) else { panic!("no lanes") };
    lanes.unwrap()
}

fn cells(inputs: &str, name: &str) -> String {
    lanes(inputs).inputs.iter().find(|input| input.name == name).unwrap().cells.join(" ")
}

fn set(inputs: &str, input: &str, index: usize, text: &str) -> Result<String, String> {
    let edit = CellEdit { function: "f".into(), input: input.into(), index, text: text.into() };
    let Answer::SetCell(set) = ask(inputs, Query::SetCell(edit)) else { panic!("no answer") };
    set.map(|lanes| lanes.inputs)
}

#[test]
fn a_text_that_is_not_one_value_is_refused() {
    assert_eq!(
        set("a = <5, 6, 7, 8>", "a", 1, "1o0").unwrap_err(),
        "'1o0' is no value for lane 1 of %a, which still holds 6: '1o0' is not an i32."
    );
    for input in ["vscale", "a", "m", "n", "p", "&0"] {
        for text in
            ["1o0", "1,000", "", "1 2", "1>", "<1>", "1; n = 2", "1\n2", "i32 [1]", "1] align 4", "&9"]
        {
            assert!(
                set("", input, 0, text).unwrap_err().starts_with(&format!("'{text}' is no value")),
                "{input}"
            );
        }
    }
    assert!(
        set("", "vscale", 0, "0").is_err() && set("", "m", 0, "2").is_err() && set("", "a", 4, "1").is_err()
    );
}

#[test]
fn a_value_changes_its_own_cell_and_no_other() {
    for given in ["", "<5, 6>; <true>; 2; i16 [1, 2] align 2", "%n = 1; &0+4; #0 = 9; gone = 1; m = <7>"] {
        let before = lanes(given);
        for (input, index, text) in
            [("a", 1, "-4"), ("m", 0, "false"), ("n", 0, "4"), ("p", 0, "null"), ("&0", 1, "poison")]
        {
            let mut expected = before.inputs.clone();
            expected.iter_mut().find(|it| it.name == input).unwrap().cells[index] = text.into();
            assert_eq!(
                lanes(&set(given, input, index, &format!(" {text}")).unwrap()).inputs,
                expected,
                "{given}"
            );
        }
    }
    assert_eq!(set("&0 = i16 [1, 2] align 2", "&0", 0, "3").unwrap(), "&0 = i16 [3, 2] align 2");
}

#[test]
fn lanes_outlast_a_smaller_vscale() {
    let narrow = set("a = <5, 6, 7, 8>", "vscale", 0, "1").unwrap();
    let edited = set(&narrow, "a", 0, "0").unwrap();
    assert_eq!(cells(&edited, "a"), "0 6");
    assert_eq!(cells(&set(&edited, "vscale", 0, "3").unwrap(), "a"), "0 6 7 8 0 6");
}

#[test]
fn only_bad_entries_fall_back_to_their_defaults() {
    let given = "a = <1.5>\np = &3\nn = 2\ngone = 1\n&3 = i32 [4]";
    assert_eq!(["a", "n", "p", "&3"].map(|name| cells(given, name)), [&cells("", "a"), "2", "&3", "4"]);
    let shown = lanes(given);
    let warning = shown.bad_inputs.as_ref().unwrap();
    assert!(warning.contains("a: '1.5' is not an i32") && warning.contains("gone: "), "{warning}");
    assert_eq!(shown.before, lanes("p = &3\nn = 2\n&3 = i32 [4]").before);
    assert_eq!(lanes(&set("a = <1.5>", "a", 0, "1").unwrap()).bad_inputs, None);
}
