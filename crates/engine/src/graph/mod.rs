//! Graphs of functions, and what is divergent in them.

use irpad_protocol::message::Answer;
use irpad_protocol::permalink::Work;

use crate::Missing;
use crate::test::Test;

pub fn answer(_: &Test, _: &Work, _: &str) -> Result<Answer, Missing> {
    Ok(Answer::Failed("this build draws no graphs".into()))
}
