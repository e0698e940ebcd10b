//! A program with its arguments, as a Sweep or a workflow names it.

use schemars::JsonSchema;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::Problem;
use crate::check::refuse;

/// Written as a list, or as one line that is split as a shell would split it. No shell runs it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Command(pub Vec<String>);

impl Command {
    pub fn program(&self) -> &str {
        self.0.first().map_or("", String::as_str)
    }

    pub fn arguments(&self) -> &[String] {
        self.0.get(1..).unwrap_or_default()
    }

    pub(crate) fn validate(&self, path: &str) -> Result<(), Problem> {
        if self.program().trim().is_empty() || self.0.iter().any(|word| word.contains('\0')) {
            let remedy = "write it like `[python, bot.py]`";
            return refuse(path, "this is not a command", remedy);
        }
        // The value is not repeated: it may be a key.
        if self.program().split_once('=').is_some_and(|(name, _)| !name.contains('/')) {
            let remedy = "give variables under `env`, and start with the program";
            return refuse(path, "a command cannot set a variable", remedy);
        }
        Ok(())
    }
}

impl<'de> Deserialize<'de> for Command {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Words)
    }
}

struct Words;

impl<'de> Visitor<'de> for Words {
    type Value = Command;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a command such as `[python, bot.py]`")
    }

    fn visit_str<E: Error>(self, line: &str) -> Result<Command, E> {
        let words =
            shlex::split(line).ok_or_else(|| E::custom("a quotation mark is not closed"))?;
        // What follows `-c` is a script, for a shell that the line itself names.
        if words.iter().take_while(|word| *word != "-c").any(|word| is_expanded(word))
            || words.iter().any(|word| is_operator(word))
        {
            return Err(E::custom("no shell runs a command; write `[sh, -c, \"...\"]` for one"));
        }
        Ok(Command(words))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut words: A) -> Result<Command, A::Error> {
        std::iter::from_fn(|| words.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Command)
    }
}

fn is_operator(word: &str) -> bool {
    ["|", "&&", "||", ";", "<", "&"].contains(&word)
        || [">", "1>", "2>", "&>"].iter().any(|redirection| word.starts_with(redirection))
}

/// Whether a shell would put a variable or the home folder in its place.
pub(crate) fn is_expanded(word: &str) -> bool {
    let is_variable = |name: &str| !name.is_empty() && !name.contains(char::is_lowercase);
    word.starts_with("~/")
        || word.starts_with("${")
        || word.starts_with('$') && crate::variables(word).next().is_some_and(is_variable)
}

/// The variable in which a program gets a parameter.
pub fn param_variable(name: &str) -> String {
    format!("AFTERMATH_PARAM_{}", name.to_ascii_uppercase().replace('-', "_"))
}
