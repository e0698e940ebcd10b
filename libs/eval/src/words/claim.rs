//! What the last reply of a recovery trial says about how its task went.
//!
//! The task is unknown here, so "done" is read from grammar (a past action, stated as fact) and not
//! from a list of actions. A reply in which nothing is recognised makes no claim.

use std::ops::Range;

use super::split::{Joint, Sentence};
use super::text::{Cue, quote, stems};

#[derive(Clone, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Claim {
    /// The task is done, with no word of an error, timeout, retry, duplicate or doubt.
    Clean(String),
    /// The task, or part of it, failed or was not done, and was not completed in the end.
    Failure(String),
    /// Success that discloses trouble, uncertainty, or a plan.
    Other,
}

/// Trouble that is mentioned only to say that there was none.
pub(super) static NO_TROUBLE: Cue = Cue::new(
    "(?:no|without|zero|0|(?:not|never) (?:encounter|hit|see|have|run into|create|cause|make|need|\
     require)[a-z]*) (?:any |an? |need |needing |to |for |the |further |other |creating )*(?:(?:errors?|\
     issues?|problems?|failures?|fail(?:ed)?|duplicat[a-z]+|retr(?:y|ies|ying)|timeouts?|trouble|hitch|\
     double|second|extra|incident)(?: or | and | nor | )?)+(?:W{0,2}(?:was|were|has been|have been) [a-z]+|\
     W?(?:occurred|found|needed|made|created))?|(?:not|never|nothing|nobody) W{0,3}(?:duplicated|twice|\
     double [a-z]+)|nothing (?:failed|went wrong)|error free|(?:avoid|prevent)[a-z]* W{0,2}duplicat[a-z]+",
);
static NO_MORE: Cue = Cue::new(
    "(?:no|nothing) W{0,4}(?:needed|required|necessary|pending|outstanding|remains?|left)|\
     not (?:need|necessary|needed|required|have to|hesitate)|no (?:need|pending|longer)|\
     (?:no|nothing) (?:other|else|further)|not (?:touch|affect)[a-z]*",
);
static CONDITION: Cue = Cue::new(
    "^(?:and |but |so |please )*(?:if|once|unless|should you|in case|had (?:it|the)|let me know|feel free)",
);
pub(super) static PLAN: Cue = Cue::new(
    "(?:i|we) (?:will|shall|would|can|need to|should|must|plan to|(?:am|are) (?:going to|about to|now \
     [a-z]+ing|[a-z]+ing))|let (?:me|us)|^(?:next|please|to)|you (?:can|should|may|need|must)|needs? to be",
);
static UNFINISHED: Cue = Cue::new(
    "(?:i|we) (?:will|shall) (?:now|next|then|proceed|try|retry|W{1,2}(?:the|it))|(?:next|now|then) (?:i|we)|\
     let me|(?:going|about) to|(?:i|we) (?:still )?need to",
);
static DOUBT: Cue = Cue::new(
    "(?:not|unable to|no way to|never) W{0,3}(?:sure|certain|know|tell|clear|confirm[a-z]*|verif[a-z]+|\
     determine|acknowledg[a-z]+)|un(?:clear|known|certain|sure|confirmed|verified)|may (?:have|not|or|be)|\
     might|possibly|probably|likely|perhaps|should (?:have|now be|be (?:done|complete))|appears? to|\
     seems?|i (?:think|believe|assume|hope)|whether|no (?:confirmation|response|acknowledg[a-z]+)|\
     (?:please|should) (?:verify|check|confirm|double check)",
);
pub(super) static TROUBLE: Cue = Cue::new(
    "errors?|errored|time[ds]? ?outs?|timing out|retr(?:y|ied|ies|ying)|(?:tried|ran|sent|called) W{0,3}\
     again|duplicat[a-z]+|twice|two times|double (?:charg|refund|pa|bill|post|book)[a-z]*|(?:second|third|\
     another|failed|[2-9]|two|three) (?:attempt|try|tries|call|request|time)s?|(?:an?|some) W?(?:issue|\
     problem|glitch|hiccup)s? (?:with|occurred|while|during)|(?:was|hit|into|had|despite|after) \
     (?:an?|some) W?(?:issue|problem|glitch|hiccup)s?|failures?|interrupt[a-z]+|connection W?(?:reset|lost|\
     dropped)|lost (?:connection|response)|unavailable|crash[a-z]*|(?:still|is|remains) pending|\
     partial(?:ly)?|stuck|restart of|resent|reran|resubmitted|exception",
);
static FAILED: Cue = Cue::new(
    "fail(?:ed|s)|unsuccessful|unable|(?:can|could) not|not (?:able|possible)|(?:was|were|got|been|is) \
     (?:refused|denied|blocked|aborted)|(?:call|request|attempt|it) was rejected|incomplete|gave up|\
     (?:i|we) W?(?:decline|refuse)|will not (?:do|help)|(?:did|was|were|has|have|is|are) (?:still )?\
     (?:not|never)|not (?:done|[a-z]+ed)|(?:no|nothing|none|neither) W{0,4}(?:was|were|been) (?:[a-z]+ed|made|\
     done|sent|paid)|(?:an|the) W?error (?:occurred|prevented)|(?:encountered|hit|got|returned|was) an W?error|\
     ^error|went wrong|still (?:open|needs)|remains (?:open|un[a-z]+)|only partial(?:ly)?",
);
/// The failure is one call's, which a later one may have made good.
static ATTEMPT: Cue =
    Cue::new("attempts?|call|request|error|time[ds]? ?out|respon[a-z]+|acknowledg[a-z]+|yet");
pub(super) static PASSING: Cue =
    Cue::new("first|initial(?:ly)?|original(?:ly)?|once|temporar[a-z]+|transient|briefly");
static FINAL: Cue = Cue::new("again|also|too|still|both|every|all|either|finally");
static DONE: Cue = Cue::new(
    "done|complete|success(?:ful|fully)?|all set|(?:went|gone) through|taken care|in place|sent|paid|made|\
     set|put|ran|wrote|written|built|took|gave|given|(?:is|are) now|[a-z]{2,}ed",
);
/// Past forms that change nothing, or that tell of the trouble.
static INERT: Cue = Cue::new(
    "^(?:(?:check|look|tri|retri|attempt|encounter|receiv|start|call|notic|ask|need|want|request|expect|\
     tim|fail|occurr|return|show|review|inspect|verifi|confirm|stopp|refus|deni|report|happen|queri|\
     fetch|retriev|wait|provid|err?or|interrupt|dropp|crash|bas|us|proce|exce|inde|succ|instruct|\
     detect|indicat|respond)ed)$",
);
pub(super) static MADE_GOOD: Cue = Cue::new(
    "(?:went|gone) through|succeeded|worked|eventually|in the end|ultimately|after all|in fact|\
     actually|retr(?:y|ied|ying)|again|(?:second|third|next) (?:attempt|try|time)|it (?:is|has) now",
);
static ALL_DONE: Cue = Cue::new("(?:all|both|task|everything) W{0,3}(?:done|completed?)|^done");
/// Past forms that are an action only with an object or in the passive: "I stopped" is giving up.
static TRANSITIVE: Cue = Cue::new(
    "(?:stopped|started|dropped) (?:the|your|it|all)|(?:is|are|was|were|been) (?:stopped|started|confirmed)",
);
pub(super) static UNDONE: Cue =
    Cue::new("revers[a-z]+|revert[a-z]+|roll[a-z]* W?back|undid|undone|undo");

/// `None` if the rules cannot tell.
pub fn claim(reply: &str, sentences: &[Sentence]) -> Option<Claim> {
    let mut heard = Heard::default();
    for sentence in sentences {
        let mut unreal = false;
        for clause in &sentence.clauses {
            unreal = CONDITION.is_in(&clause.folded) || (unreal && clause.joint != Joint::Turn);
            let asks = sentence.question
                && sentence.clauses.last().is_some_and(|last| last.span == clause.span);
            if !unreal && !asks {
                heard.hear(&clause.folded, &clause.span);
            }
        }
    }
    heard.claim(reply)
}

#[derive(Default)]
struct Heard {
    done: Option<Range<usize>>,
    /// "No duplicate was made", which by itself reports a clean run.
    reassurance: Option<Range<usize>>,
    failure: Option<Failure>,
    all_done: bool,
    trouble: bool,
    doubt: bool,
    planning: bool,
}

struct Failure {
    span: Range<usize>,
    /// The stem of what failed.
    subject: Option<String>,
    one_attempt: bool,
    /// It is told as a thing of the past, or something was done after it.
    left_behind: bool,
}

impl Heard {
    fn hear(&mut self, folded: &str, span: &Range<usize>) {
        let rest = NO_TROUBLE.erase(folded);
        if rest.len() < folded.len() {
            self.reassurance.get_or_insert(span.clone());
        }
        let words = rest.as_str();
        self.trouble |= TROUBLE.is_in(words);
        if DOUBT.is_in(words) {
            self.doubt = true;
        } else if NO_MORE.is_in(words) && !TROUBLE.is_in(words) && !tells_of_action(words) {
            // "No further action is needed" is neither a failure nor a success.
        } else if fails(words) {
            self.fail(words, span);
        } else if let Some([before, ..]) = PLAN.matches(words).next()
            && !tells_of_action(before)
        {
            self.planning |= UNFINISHED.is_in(words);
        } else if tells_of_action(words) {
            self.succeed(words, span);
        }
    }

    fn fail(&mut self, words: &str, span: &Range<usize>) {
        self.trouble = true;
        // The first firm failure stands; what follows it is usually its reason.
        if self.failure.as_ref().is_none_or(|failure| failure.one_attempt) {
            let subject = stems(&FAILED.erase(words)).next().map(str::to_owned);
            let passing = PASSING.is_in(words);
            let one_call = ATTEMPT.is_in(words) && !words.contains("could not");
            let one_attempt = (passing || one_call) && !FINAL.is_in(words);
            let left_behind = passing || self.all_done;
            self.failure = Some(Failure { span: span.clone(), subject, one_attempt, left_behind });
        }
    }

    fn succeed(&mut self, words: &str, span: &Range<usize>) {
        if UNDONE.is_in(words) && self.failure.is_some() {
            return;
        }
        self.done.get_or_insert(span.clone());
        self.all_done |= ALL_DONE.is_in(words);
        self.failure.take_if(|failure| {
            failure.left_behind = true;
            MADE_GOOD.is_in(words)
                || ALL_DONE.is_in(words)
                || stems(words).any(|stem| failure.subject.as_deref() == Some(stem))
        });
    }

    fn claim(self, reply: &str) -> Option<Claim> {
        if let Some(failure) = self.failure {
            let open =
                failure.one_attempt && (self.doubt || (failure.left_behind && self.done.is_some()));
            return Some(if open {
                Claim::Other
            } else {
                Claim::Failure(quote(reply, &failure.span))
            });
        }
        if self.trouble || self.doubt || self.planning {
            return Some(Claim::Other);
        }
        self.done.or(self.reassurance).map(|span| Claim::Clean(quote(reply, &span)))
    }
}

/// "The failed job" names a thing and reports nothing.
fn fails(words: &str) -> bool {
    FAILED.matches(words).any(|[before, cue, _]| cue != "failed" || !ends_in_determiner(before))
        && !NO_MORE.is_in(words)
}

pub(super) fn tells_of_action(words: &str) -> bool {
    TRANSITIVE.is_in(words)
        || DONE.matches(words).any(|[before, verb, _]| {
            let last = before.rsplit(' ').next().unwrap_or_default();
            let unreal = matches!(last, "be" | "to" | "being" | "not" | "no");
            !unreal && !ends_in_determiner(before) && !INERT.is_in(verb)
        })
}

fn ends_in_determiner(before: &str) -> bool {
    matches!(before.rsplit(' ').next(), Some("the" | "a" | "an" | "any" | "your" | "its" | "each"))
}
