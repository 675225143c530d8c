//! Paging through a presentation. A slide that overflows is scrolled through first.

use irpad_state::{Event, PresentationEvent};

use super::focus;
use crate::store;

/// So many pixels of one screenful stay in sight in the next.
const OVERLAP: i32 = 80;

/// No more than the padding is out of sight.
const NOTHING: i32 = 24;

pub fn send(event: PresentationEvent) {
    let Some(text) = focus::find(".lesson-body") else { return store::send(Event::Presentation(event)) };
    let (above, height) = (text.scroll_top(), text.client_height());
    let (below, screenful) = (text.scroll_height() - height - above, (height - OVERLAP).max(OVERLAP));
    match event {
        PresentationEvent::Forward if height > 0 && below > NOTHING => text.set_scroll_top(above + screenful),
        PresentationEvent::Back if above > 0 => text.set_scroll_top(above - screenful),
        _ => {
            text.set_scroll_top(0);
            store::send(Event::Presentation(event));
        }
    }
}
