//! The link to the open work, and what Share offers. A link holds only what the page can show.

use std::rc::Rc;

use irpad_protocol::message::Query;
use irpad_protocol::permalink::{LaneInputs, Recording, Work};
use irpad_protocol::sharing::Sharing;

use crate::work::PAUSE_MS;
use crate::{Effect, Shown, State, Timer};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Link {
    #[default]
    Pending,
    /// With the fragment.
    Ready(String),
    /// With the reason.
    Unavailable(String),
}

#[derive(Default)]
pub struct Share {
    /// To the whole work.
    pub link: Link,
    /// The function that the dialog cuts the test down to.
    pub only: Option<String>,
    /// An error says why there is none.
    pub offer: Option<Result<Rc<Sharing>, String>>,
    /// What was on show when the link last went out of date.
    shown: Shown,
    /// Whether nothing has changed for long enough. Browsers refuse a burst of changes to the address.
    pub(crate) is_due: bool,
    /// For the address to take.
    pub(crate) new_fragment: Option<String>,
    /// When the version of the draft that the address holds was saved.
    pub(crate) linked_version: u64,
}

impl Share {
    /// The link that the dialog gives: to one function, or to the whole work.
    pub fn chosen_link(&self) -> Link {
        let Some(only) = &self.only else { return self.link.clone() };
        let excerpt = match &self.offer {
            Some(Ok(offer)) => offer.excerpt.as_ref().filter(|excerpt| excerpt.function == *only),
            Some(Err(cause)) => return Link::Unavailable(cause.clone()),
            None => None,
        };
        excerpt.map_or(Link::Pending, |excerpt| {
            excerpt.fragment.clone().map_or_else(Link::Unavailable, Link::Ready)
        })
    }
}

impl State {
    pub(crate) fn shared_work(&self) -> Work {
        Work {
            recordings: self.shared_recordings().cloned().collect(),
            lanes: self.shared_lanes().cloned(),
            ..self.work()
        }
    }

    /// Those that some `RUN:` line shows. Without a report, that could be any of this test's own.
    fn shared_recordings(&self) -> impl Iterator<Item = &Recording> {
        let results = &self.results;
        let is_shown = move |index: usize| match results.failure {
            Some(_) => !results.has_untried_recordings,
            None => results.report.recordings.iter().any(|state| state.index() == Some(index)),
        };
        self.made
            .recordings
            .iter()
            .enumerate()
            .filter(move |(index, _)| is_shown(*index))
            .map(|(_, recording)| recording)
    }

    fn shared_lanes(&self) -> Option<&LaneInputs> {
        let is_unnamed = |function: &str| function.parse::<u32>().is_ok();
        let is_in_test = |lanes: &&LaneInputs| {
            is_unnamed(&lanes.function) || self.made.text.contains(&format!("@{}(", lanes.function))
        };
        self.made.lanes.as_ref().filter(is_in_test)
    }

    /// All that the link to the whole work holds, each as a phrase.
    pub fn link_contents(&self) -> Vec<String> {
        let mut contents = vec![match (&self.lesson, self.is_printout()) {
            (Some(_), _) => "the test and its lesson".to_owned(),
            (None, true) => "all the text in Before".into(),
            (None, false) => "the test".into(),
        }];
        contents.extend(
            self.shared_recordings()
                .map(|recording| format!("the recorded output of `{}`", recording.command)),
        );
        let runs = (1..).zip(&self.results.report.runs).filter(|(_, run)| !run.recorded);
        contents.extend(
            runs.filter_map(|(number, run)| {
                Some(format!("RUN {number}'s output from {}", run.maker.as_ref()?))
            }),
        );
        contents.extend(self.made.after.as_ref().map(|_| "your hand-written After".into()));
        let set_lanes = self.shared_lanes().filter(|lanes| !lanes.inputs.is_empty());
        contents.extend(set_lanes.map(|lanes| format!("the inputs of `@{}` in Lanes", lanes.function)));
        contents
    }

    /// For work that has just been opened.
    pub(crate) fn start_link(&mut self) {
        self.share = Share { shown: self.shown.clone(), is_due: true, ..Share::default() };
    }

    pub(crate) fn start_sharing(&mut self) {
        (self.share.only, self.share.offer) = (None, None);
        self.scheduler.outdate(&|query| matches!(query, Query::Sharing { .. }));
        (self.share.is_due, self.is_typing) = (true, false);
        self.save();
    }

    pub(crate) fn link_changed(&mut self) {
        self.scheduler.outdate(&|query| matches!(query, Query::Link | Query::Sharing { .. }));
        // The reason stays, so that its banner does not flicker.
        if let Link::Ready(_) = self.share.link {
            self.share.link = Link::Pending;
        }
    }

    pub(crate) fn follow_with_link(&mut self) {
        if self.share.shown != self.shown {
            self.share.shown = self.shown.clone();
            self.link_changed();
            self.share.is_due = false;
            self.effects.push(Effect::StartTimer(Timer::Link, PAUSE_MS));
        }
    }

    pub(crate) fn on_link(&mut self, fragment: Result<String, String>) {
        if !self.is_arriving() {
            self.share.new_fragment = Some(fragment.clone().unwrap_or_default());
        }
        self.share.linked_version = self.drafts.slot.as_ref().map_or(0, |slot| slot.saved);
        self.share.link = fragment.map_or_else(Link::Unavailable, Link::Ready);
    }
}
