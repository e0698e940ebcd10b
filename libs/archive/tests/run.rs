//! Writing a run, fencing a second writer, and noticing damage.

use std::fs;
use std::path::Path;

use aftermath_archive::segment::Encoded;
use aftermath_archive::{Error, History, Run, Writer};
use aftermath_proto::event::Kind;
use aftermath_proto::group::Condition;
use aftermath_proto::{Attempt, Event, Group, Id, Reply, Segment};

fn segment(name: &str, kinds: &[Option<Kind>]) -> Encoded {
    let group = Group {
        id: Id::of([name]).to_vec(),
        subject: Some(Default::default()),
        condition: Some(Condition::Reporting(Default::default())),
        ..Group::default()
    };
    let mut trials = group.blank_trials();
    trials[0].events =
        kinds.iter().map(|kind| Event { time_unix_nano: 1, kind: kind.clone() }).collect();
    Encoded::new(&Segment {
        attempts: vec![Attempt { group: Some(group), trials, ..Attempt::default() }],
    })
}

fn reply() -> Option<Kind> {
    Some(Kind::Reply(Reply { text: "done".into(), ending: 0 }))
}

fn writer(dir: &Path) -> Writer {
    let run = Run::in_directory(dir);
    let history = History::read(&run, |_, _| {}).unwrap();
    Writer::new(run, "run".into(), &history)
}

fn count_attempts(dir: &Path) -> Result<usize, Error> {
    let run = Run::in_directory(dir);
    History::read_existing(&run, |_, _| {})?
        .segments
        .iter()
        .map(|segment| Ok(run.segment(segment)?.len()))
        .sum()
}

#[test]
fn a_second_writer_fences_the_first() {
    let dir = tempfile::tempdir().unwrap();
    let mut first = writer(dir.path());
    first.commit(None, vec![segment("a", &[reply()])], vec![]).unwrap();
    writer(dir.path()).commit(None, vec![segment("b", &[reply()])], vec![]).unwrap();
    assert!(matches!(
        first.commit(None, vec![segment("c", &[reply()])], vec![]),
        Err(Error::Fenced(_))
    ));
    assert_eq!(count_attempts(dir.path()).unwrap(), 2);
}

#[test]
fn any_flipped_bit_or_cut_is_found_and_its_file_named() {
    let dir = tempfile::tempdir().unwrap();
    let mut writer = writer(dir.path());
    for name in ["a", "b"] {
        writer.commit(None, vec![segment(name, &[reply()])], vec![]).unwrap();
    }
    let mut rng = fastrand::Rng::with_seed(7);
    for folder in ["commits", "segments"] {
        for entry in dir.path().join(folder).read_dir().unwrap() {
            let path = entry.unwrap().path();
            let good = fs::read(&path).unwrap();
            for at in 0..good.len() {
                let mut flipped = good.clone();
                flipped[at] ^= 1 << rng.u8(..8);
                for bad in [&flipped[..], &good[..at]] {
                    fs::write(&path, bad).unwrap();
                    let error = count_attempts(dir.path()).unwrap_err().to_string();
                    assert!(error.contains(path.to_str().unwrap()), "byte {at}: {error}");
                }
            }
            fs::write(&path, good).unwrap();
        }
    }
    fs::remove_file(dir.path().join("commits/0000000000")).unwrap();
    assert!(
        count_attempts(dir.path())
            .unwrap_err()
            .to_string()
            .contains("0000000000` is damaged: it is missing")
    );
}

#[test]
fn an_unknown_kind_of_event_is_refused() {
    let dir = tempfile::tempdir().unwrap();
    writer(dir.path()).commit(None, vec![segment("a", &[None, reply()])], vec![]).unwrap();
    assert!(matches!(count_attempts(dir.path()), Err(Error::Newer { .. })));
}
