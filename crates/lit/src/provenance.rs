//! What a command or some bytes owe to programs that are not built in. It follows pipes, files and recordings.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Provenance {
    /// The last such program, or the toolchain that a recording names.
    pub maker: Option<String>,
    /// Why the result may differ from that of the tools that the line names, in a sentence.
    pub estimate: Option<String>,
    pub obstacle: Option<Obstacle>,
    /// The [`Finished::call`](crate::Finished::call) of each.
    pub calls: Vec<usize>,
}

/// Why a toolchain that has a program has no result of it. The greatest is the one to tell.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    /// The result has been asked for.
    Waiting,
    /// A sentence.
    Cannot(String),
    /// It tried. The cause is a clause.
    GaveUp(String),
}

impl Provenance {
    pub(crate) fn add(&mut self, other: &Self) {
        self.maker = other.maker.clone().or(self.maker.take());
        self.estimate = self.estimate.take().or_else(|| other.estimate.clone());
        self.obstacle = self.obstacle.take().max(other.obstacle.clone());
        for call in &other.calls {
            if !self.calls.contains(call) {
                self.calls.push(*call);
            }
        }
    }

    /// Whether a toolchain has taken the work on, however that ends.
    pub(crate) fn is_taken(&self) -> bool {
        match self.obstacle {
            Some(Obstacle::Cannot(_)) => false,
            Some(_) => true,
            None => self.maker.is_some(),
        }
    }
}
