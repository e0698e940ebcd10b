//! The segment reader, and the scorer on whatever it lets through.

use aftermath_archive::segment::Encoded;
use aftermath_eval::{Dimension, Level, Rules, SubjectLabel, Tally, score};
use aftermath_spec::Case;

use crate::CATALOGUE;

/// How a Zstandard frame begins.
pub const MAGIC: &[u8] = &[0x28, 0xB5, 0x2F, 0xFD];

pub fn read_and_score(bytes: &[u8]) {
    let packed = match bytes.starts_with(MAGIC) {
        true => bytes.to_vec(),
        false => zstd::bulk::compress(bytes, 1).expect("anything can be compressed"),
    };
    let Ok((_, attempts)) = Encoded::received(packed) else { return };
    let who = SubjectLabel { level: Level { rank: 0, name: "fuzzed".into() }, scripted: false };
    let mut tally = Tally::new(&Dimension::DEFAULT, Rules::Default);
    for attempt in &attempts {
        let group = attempt.group.as_ref().expect("the reader refuses an attempt with no group");
        let generated = Case::generated_for(group);
        let built_in = CATALOGUE.get(&group.case_id).map(|entry| &entry.case);
        let Some(case) = generated.as_ref().or(built_in) else { continue };
        tally.add_usage(attempt, &who);
        score(attempt, case, &who, Rules::Default)
            .iter()
            .flatten()
            .for_each(|unit| tally.add(unit));
    }
    tally.finish();
}
