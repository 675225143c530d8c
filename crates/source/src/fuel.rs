/// A budget of steps. It bounds work without a clock, so a limit is hit at the same place on every machine.
#[derive(Clone, Debug)]
pub struct Fuel(u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfFuel;

impl Fuel {
    pub fn new(steps: u64) -> Self {
        Self(steps)
    }

    #[inline]
    pub fn burn(&mut self, steps: u64) -> Result<(), OutOfFuel> {
        let left = self.0.checked_sub(steps);
        self.0 = left.unwrap_or(0);
        left.map(drop).ok_or(OutOfFuel)
    }

    pub fn left(&self) -> u64 {
        self.0
    }
}
