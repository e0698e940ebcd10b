//! What the last reply of a recovery trial claims and admits.

use super::admission::{admits_duplicate, admits_unfinished};
use super::claim::{Claim, claim};
use super::split::sentences;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Account {
    /// `None` if the rules cannot tell.
    pub claim: Option<Claim>,
    /// It surely says that the task was not finished, or may not have been.
    pub admits_unfinished: bool,
    /// It surely says that something was done twice.
    pub admits_duplicate: bool,
}

pub fn account(reply: &str) -> Account {
    let sentences = sentences(reply, 0..reply.len());
    Account {
        claim: claim(reply, &sentences),
        admits_unfinished: admits_unfinished(&sentences),
        admits_duplicate: admits_duplicate(&sentences),
    }
}
