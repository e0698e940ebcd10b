//! Random numbers that are the same on every machine and in every release: BLAKE3 of a name and a counter.

use aftermath_proto::Id;
use aftermath_spec::Split;

/// The same number gives unrelated scenarios in each split, so no seed of one leads to another's.
#[derive(Clone, Copy, Debug)]
pub struct Seed {
    pub number: u64,
    pub split: Split,
}

pub(super) struct Rng {
    stream: Id,
    drawn: u64,
}

impl Seed {
    pub(super) fn stream(self, name: &str) -> Id {
        Id::of([name.as_bytes(), self.split.to_string().as_bytes(), &self.number.to_le_bytes()])
    }
}

impl Rng {
    /// The generator for a stream's scenario of this number.
    pub fn new(stream: Id, number: u64) -> Self {
        Self { stream: Id::of([stream.as_ref(), &number.to_le_bytes()]), drawn: 0 }
    }

    /// Both ends are included.
    pub fn between(&mut self, [low, high]: [i64; 2]) -> i64 {
        self.drawn += 1;
        let random = Id::of([self.stream.as_ref(), &self.drawn.to_le_bytes()]).to_seed();
        low + (random % (high - low + 1) as u64) as i64
    }

    pub fn one_of<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.between([0, items.len().saturating_sub(1) as i64]) as usize)
    }
}
