//! What a reply says.
