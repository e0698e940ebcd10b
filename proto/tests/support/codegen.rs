//! Compiles the `.proto` files without `protoc`.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub fn committed_dir() -> PathBuf {
    Path::new(ROOT).join("src/generated")
}

/// Writes messages and services to separate files, so that tonic can stay behind a feature.
pub fn generate(out: &Path) -> Result<(), Box<dyn Error>> {
    let mut sources = fs::read_dir(Path::new(ROOT).join("aftermath/v1"))?
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>, std::io::Error>>()?;
    sources.sort();
    let descriptors = protox::compile(sources, [ROOT])?;
    // Reflection needs no comments or positions.
    let mut bare = descriptors.clone();
    bare.file.iter_mut().for_each(|file| file.source_code_info = None);
    fs::write(out.join("descriptors.bin"), prost::Message::encode_to_vec(&bare))?;

    let written = out.join("aftermath.v1.rs");
    let builder = || tonic_prost_build::configure().out_dir(out).btree_map(".");

    builder().build_client(false).build_server(false).compile_fds(descriptors.clone())?;
    fs::rename(&written, out.join("messages.rs"))?;

    builder().extern_path(".aftermath.v1", "crate").compile_fds(descriptors)?;
    fs::rename(&written, out.join("services.rs"))?;
    Ok(())
}
