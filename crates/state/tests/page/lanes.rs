//! Lanes shows the inputs that it runs, and loses none.

use irpad_protocol::meaning::CellEdit;
use irpad_state::{Event, LanesEvent, Tab};

use crate::DIVIDE;
use crate::browser::{Page, open};

fn in_lanes(text: &str) -> Page {
    let mut page = open(text);
    page.act(Event::ShowTab(Some(Tab::Lanes)));
    page
}

fn set(index: usize, text: &str) -> Event {
    Event::Lanes(LanesEvent::SetCell(CellEdit {
        function: "divide".into(),
        input: "a".into(),
        index,
        text: text.into(),
    }))
}

fn cells(page: &Page) -> Vec<String> {
    page.state.meaning.lanes.as_ref().unwrap().as_ref().unwrap().inputs[0].cells.clone()
}

#[test]
fn a_cell_that_is_no_value_is_refused_and_changes_no_other() {
    let mut page = in_lanes(DIVIDE);
    page.act(set(0, "77"));
    let good = cells(&page);
    for typed in ["1o0", "1,000"] {
        page.act(set(1, typed));
        assert!(page.state.meaning.refusal.as_ref().unwrap().contains(typed));
        assert_eq!(cells(&page), good);
    }
    page.act(set(1, "100"));
    assert_eq!(
        (&cells(&page)[..2], &page.state.meaning.refusal),
        (&["77".to_owned(), "100".into()][..], &None)
    );
}

#[test]
fn cells_that_are_set_faster_than_the_engine_answers_all_count() {
    let mut page = in_lanes(DIVIDE);
    (0..4).for_each(|index| page.send(set(index, "9")));
    page.settle();
    assert_eq!(cells(&page), ["9"; 4]);
}

#[test]
fn inputs_survive_another_function_and_a_reset_can_be_undone() {
    let mut page = in_lanes(&format!("{DIVIDE}define i8 @other(i8 %x) {{\n  ret i8 %x\n}}\n"));
    page.act(set(0, "77"));
    page.act(Event::Lanes(LanesEvent::Choose("other".into())));
    page.act(Event::Lanes(LanesEvent::Choose("divide".into())));
    assert_eq!(cells(&page)[0], "77");
    page.act(Event::Lanes(LanesEvent::ResetInputs));
    assert_ne!(cells(&page)[0], "77");
    page.act(Event::Undo);
    assert_eq!(cells(&page)[0], "77");
}

#[test]
fn a_link_lacks_the_inputs_of_a_function_that_is_gone() {
    let mut page = in_lanes(DIVIDE);
    page.act(set(0, "77"));
    assert!(page.linked().lanes.is_some());
    page.paste_over("define void @other() {\n  ret void\n} ; other");
    assert_eq!(page.linked().lanes, None);
}
