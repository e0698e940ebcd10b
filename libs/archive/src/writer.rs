//! Adds commits to a run. Segments are durable before the commit that names them, and a commit is create-only, so
//! of two writers on one run only one can go on.

use aftermath_proto::{Account, Commit, Plan, SealedCommit};
use prost::Message;

use crate::run::commit_name;
use crate::segment::Encoded;
use crate::{Error, FORMAT, History, Run};

pub struct Writer {
    run: Run,
    run_id: String,
    next: u64,
    parent: Vec<u8>,
}

impl Writer {
    pub fn new(run: Run, run_id: String, history: &History) -> Self {
        Self { run, run_id, next: history.commits, parent: history.head.clone() }
    }

    pub fn commit(
        &mut self,
        plan: Option<Plan>,
        segments: Vec<Encoded>,
        accounts: Vec<Account>,
    ) -> Result<(), Error> {
        for segment in &segments {
            self.run.create_segment(&segment.entry.hash, &segment.bytes)?;
        }
        let commit = Commit {
            format: FORMAT,
            number: self.next,
            parent: self.parent.clone(),
            run_id: self.run_id.clone(),
            plan,
            segments: segments.into_iter().map(|segment| segment.entry).collect(),
            accounts,
        }
        .encode_to_vec();
        let hash = blake3::hash(&commit).as_bytes().to_vec();
        if !self.run.create(
            &commit_name(self.next),
            &SealedCommit { commit, hash: hash.clone() }.encode_to_vec(),
        )? {
            return Err(Error::Fenced(self.run.address()));
        }
        self.next += 1;
        self.parent = hash;
        Ok(())
    }
}
