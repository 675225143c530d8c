use std::cell::RefCell;

use gloo::timers::callback::Timeout;
use irpad_state::{Event, Timer};

use crate::store;

thread_local! {
    static RUNNING: RefCell<Vec<(Timer, Timeout)>> = RefCell::default();
}

pub fn start(timer: Timer, ms: u32) {
    stop(timer);
    let timeout = Timeout::new(ms, move || store::send(Event::Timer(timer)));
    RUNNING.with_borrow_mut(|running| running.push((timer, timeout)));
}

pub fn stop(timer: Timer) {
    RUNNING.with_borrow_mut(|running| running.retain(|(other, _)| *other != timer));
}
