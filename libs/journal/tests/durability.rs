//! What a journal holds after a close, a kill and damage.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use aftermath_journal::{Journal, read};

const CHILD_DIR: &str = "AFTERMATH_TEST_JOURNAL";

/// Sizes around a chunk's edge, empty records and records of many chunks.
fn record(number: u64) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(number);
    let size = rng.choice([0, 1, 300, 4095, 4096, 4097, 8192, 70_000]).unwrap();
    (0..size).map(|_| rng.u8(..)).collect()
}

fn assert_prefix(records: &[Vec<u8>]) {
    for (number, found) in (0..).zip(records) {
        assert!(*found == record(number), "record {number} differs");
    }
}

async fn filled(dir: &Path, count: u64) {
    let journal = Journal::create(dir).unwrap();
    let appends: Vec<_> = (0..count).map(|number| journal.append(record(number))).collect();
    for append in appends {
        append.await.unwrap();
    }
    journal.close();
}

#[tokio::test]
async fn records_come_back_whole_and_in_order_with_no_blob_files() {
    let root = tempfile::tempdir().unwrap();
    let dir = root.path().join("journal");
    filled(&dir, 200).await;
    assert_eq!(dir.join("blobs").read_dir().unwrap().count(), 0, "sled never syncs blobs");
    let records = read(&dir).unwrap();
    assert_eq!(records.len(), 200);
    assert_prefix(&records);
}

#[tokio::test]
async fn damage_gives_an_error_or_a_true_prefix() {
    for seed in 0..8 {
        let root = tempfile::tempdir().unwrap();
        let dir = root.path().join("journal");
        filled(&dir, 40).await;
        let mut bytes = std::fs::read(dir.join("db")).unwrap();
        let at = fastrand::Rng::with_seed(seed).usize(..bytes.len() / 2);
        if seed % 2 == 0 {
            bytes.truncate(at);
        } else {
            bytes[at..at + 64].fill(0xAB);
        }
        std::fs::write(dir.join("db"), bytes).unwrap();
        assert_prefix(&read(&dir).unwrap_or_default());
    }
}

/// The test starts itself again as the process to kill.
#[tokio::test]
async fn a_kill_loses_nothing_acknowledged() {
    if let Some(dir) = std::env::var_os(CHILD_DIR) {
        let journal = Journal::create(dir.as_ref()).unwrap();
        for number in 0..10_000 {
            journal.append(record(number)).await.unwrap();
            println!("durable");
        }
        return;
    }
    for seed in 0..5 {
        let root = tempfile::tempdir().unwrap();
        let dir = root.path().join("journal");
        let mut child = Command::new(std::env::current_exe().unwrap())
            .args(["a_kill_loses_nothing_acknowledged", "--exact", "--nocapture"])
            .env(CHILD_DIR, &dir)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        let mut acknowledgements = lines.filter(|line| line.ends_with("durable"));
        let before_kill = fastrand::Rng::with_seed(seed).usize(1..60);
        assert_eq!(acknowledgements.by_ref().take(before_kill).count(), before_kill);
        child.kill().unwrap();
        child.wait().unwrap();
        let records = read(&dir).unwrap();
        assert!(records.len() >= before_kill + acknowledgements.count(), "seed {seed}");
        assert_prefix(&records);
    }
}
