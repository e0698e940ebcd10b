//! Small disks and network namespaces, which need root. Each goes away when it is dropped.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{KillOnDrop, wait_for};

const DISK_BYTES: u64 = 32 << 20;

/// A file system of its own at a folder.
pub struct Disk {
    at: PathBuf,
    /// For ext4 on a loop device, the file behind it.
    image: Option<PathBuf>,
}

/// A network namespace, held by a process that does nothing.
pub struct Namespace {
    id: u32,
    _holder: KillOnDrop,
}

/// Runs a command, whose arguments are split at spaces. A test that the machine refuses one fails, and says so.
#[track_caller]
pub fn system(command: &str) {
    assert!(
        std::env::var_os("AFTERMATH_TEST_ISOLATED").is_some(),
        "this test changes mounts and links, so only integration/survival/run may start it"
    );
    let words: Vec<&str> = command.split_whitespace().collect();
    let ran = Command::new(words[0]).args(&words[1..]).output().unwrap();
    let complaint = String::from_utf8_lossy(&ran.stderr);
    assert!(ran.status.success(), "SKIPPED, since the machine refuses `{command}`: {complaint}");
}

impl Disk {
    pub fn in_memory(at: PathBuf) -> Self {
        fs::create_dir(&at).unwrap();
        system(&format!("mount -t tmpfs -o size={DISK_BYTES} tmpfs {}", at.display()));
        Self { at, image: None }
    }

    pub fn ext4(at: PathBuf) -> Self {
        let image = at.with_extension("image");
        fs::create_dir(&at).unwrap();
        File::create(&image).unwrap().set_len(DISK_BYTES).unwrap();
        let eagerly = "lazy_itable_init=0,lazy_journal_init=0";
        system(&format!("mkfs.ext4 -q -b 4096 -E {eagerly} {}", image.display()));
        mount_image(&image, &at);
        Self { at, image: Some(image) }
    }

    pub fn fill(&self) {
        let mut ballast = File::create(self.at.join("ballast")).unwrap();
        let error = io::copy(&mut io::repeat(1).take(2 * DISK_BYTES), &mut ballast).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::StorageFull);
    }

    pub fn free(&self) {
        fs::remove_file(self.at.join("ballast")).unwrap();
    }

    /// Goes on from what had reached the device, without what was only in the page cache. No process may be using it.
    pub fn cut_power(&self) {
        let image = self.image.as_ref().unwrap();
        let (canary, survived) = (self.at.join("canary"), image.with_extension("survived"));
        fs::write(&canary, "never synced").unwrap();
        fs::copy(image, &survived).unwrap();
        system(&format!("umount {}", self.at.display()));
        fs::rename(survived, image).unwrap();
        mount_image(image, &self.at);
        assert_eq!(fs::read_to_string(&canary).unwrap_or_default(), "", "the cut lost nothing");
        drop(fs::remove_file(canary));
    }
}

fn mount_image(image: &Path, at: &Path) {
    system(&format!("mount -o loop,commit=600 {} {}", image.display(), at.display()));
}

impl Drop for Disk {
    fn drop(&mut self) {
        drop(Command::new("umount").arg("--lazy").arg(&self.at).status());
    }
}

impl Namespace {
    pub fn new() -> Self {
        system("unshare --net true");
        let holder = Command::new("unshare").args(["--net", "sleep", "3600"]).spawn().unwrap();
        let namespace = Self { id: holder.id(), _holder: KillOnDrop(holder) };
        let of = |process: &str| fs::read_link(format!("/proc/{process}/ns/net")).unwrap();
        let id = namespace.id.to_string();
        wait_for("the namespace", || (of(&id) != of("self")).then_some(()));
        namespace
    }

    /// What to put before a command that is to run inside.
    pub fn prefix(&self) -> String {
        format!("nsenter --net --target {}", self.id)
    }

    /// Joins it to this one by a link, and returns its address on that.
    pub fn link(&self, number: u8) -> String {
        let (inside, id) = (self.prefix(), self.id);
        system(&format!(
            "ip link add name near{number} type veth peer name far{number} netns {id}"
        ));
        system(&format!("ip address add 10.0.{number}.1/24 dev near{number}"));
        system(&format!("{inside} ip address add 10.0.{number}.2/24 dev far{number}"));
        system(&format!("ip link set dev near{number} up"));
        self.set_link(number, "up");
        format!("10.0.{number}.2")
    }

    /// A link that is `down` drops packets, and resets no connection.
    pub fn set_link(&self, number: u8, state: &str) {
        system(&format!("{} ip link set dev far{number} {state}", self.prefix()));
    }
}
