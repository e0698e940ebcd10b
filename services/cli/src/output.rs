//! Standard output, and commands to suggest.

use std::io::{self, Write};

/// Unlike `print!`, it does not panic when the reader has gone.
pub fn print(text: impl AsRef<str>) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_ref().as_bytes())?;
    stdout.flush()
}

/// A command line that is safe to paste into a shell. It starts as this one did, so it works from a checkout too.
pub fn command<S: AsRef<str>>(args: impl IntoIterator<Item = S>) -> String {
    let program = std::env::args_os()
        .next()
        .map_or_else(|| "aftermath".into(), |name| name.to_string_lossy().into_owned());
    let quote = |word: &str| shlex::try_quote(word).map_or_else(|_| word.into(), String::from);
    args.into_iter().fold(quote(&program), |line, arg| format!("{line} {}", quote(arg.as_ref())))
}

/// The command that goes on from this one. With `--fresh` it would start over.
pub fn this_command() -> String {
    let args = std::env::args_os().skip(1).filter(|arg| arg != "--fresh");
    command(args.map(|arg| arg.to_string_lossy().into_owned()))
}
