//! Tells from another program's last words that the machine failed it.

/// As the C library, git and the shell word them.
const FAILURES: [&str; 12] = [
    "No space left on device",
    "Out of diskspace",
    "Disk quota exceeded",
    "File too large",
    "Read-only file system",
    "Input/output error",
    "Too many open files",
    "Cannot allocate memory",
    "Out of memory",
    "out of memory",
    "Resource temporarily unavailable",
    "Cannot fork",
];

pub fn names_machine_failure(text: &str) -> bool {
    FAILURES.iter().any(|failure| text.contains(failure))
}
