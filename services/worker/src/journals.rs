//! A worker's journals for one run. New groups go to the newest; each is removed, whole, once none of its groups is held.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use aftermath_journal::Journal;
use aftermath_proto::journal_record::Kind;
use aftermath_proto::{JournalRecord, Parked};
use prost::Message;
use tokio::task::block_in_place;

use crate::Error;
use crate::scheduler::Recovered;

/// Small journals open quickly, and give their space back soon.
const ROTATE_BYTES: usize = 16 << 20;
const WORKER_ID: &str = "worker";

pub(crate) struct Journals {
    dir: PathBuf,
    pub worker_id: String,
    /// Those of an earlier process, which are only read.
    inherited: Vec<PathBuf>,
    open: BTreeMap<u64, Handle>,
    next_number: u64,
    _lock: File,
}

/// Appends to one journal.
#[derive(Clone)]
pub(crate) struct Handle {
    pub number: u64,
    journal: Arc<Mutex<Option<Journal>>>,
    written: Arc<AtomicUsize>,
}

impl Journals {
    /// Takes the directory for this process, and reads what an earlier one left for the run. It blocks.
    pub fn open(root: &Path, run_id: &str) -> Result<(Self, Recovered), Error> {
        // The id comes from the coordinator, and must not be able to name a path.
        let dir = root.join(run_id.replace(|c: char| !c.is_ascii_alphanumeric(), "_"));
        let lock = lock(root)?;
        let scan = || -> io::Result<_> {
            fs::create_dir_all(&dir)?;
            let mut journals = BTreeMap::new();
            let mut last_number = 0;
            for entry in fs::read_dir(&dir)? {
                let path = entry?.path();
                let Some(number) =
                    path.file_stem().and_then(|stem| stem.to_str()?.parse::<u64>().ok())
                else {
                    continue;
                };
                last_number = last_number.max(number);
                match path.extension() {
                    None => drop(journals.insert(number, path)),
                    Some(end) if end == "removed" => fs::remove_dir_all(path)?,
                    Some(_) => {}
                }
            }
            let mut recovered = Recovered::default();
            let mut inherited = Vec::new();
            for path in journals.into_values() {
                if recover(&path, &mut recovered)? {
                    inherited.push(path);
                }
            }
            recovered.count_death();
            File::open(root)?.sync_all()?;
            Ok((worker_id(&dir)?, inherited, last_number + 1, recovered))
        };
        let (worker_id, inherited, next_number, recovered) =
            scan().map_err(|source| Error::JournalDirectory { path: dir.clone(), source })?;
        let journals =
            Self { dir, worker_id, inherited, open: BTreeMap::new(), next_number, _lock: lock };
        Ok((journals, recovered))
    }

    /// The journal for groups that start now.
    pub fn current(&mut self) -> Result<Handle, Error> {
        if let Some(handle) = self.open.values().next_back().filter(|handle| !handle.is_full()) {
            return Ok(handle.clone());
        }
        let number = self.next_number;
        let journal = block_in_place(|| Journal::create(&self.dir.join(format!("{number:06}"))))?;
        let journal = Arc::new(Mutex::new(Some(journal)));
        let handle = Handle { number, journal, written: Arc::default() };
        self.next_number += 1;
        self.open.insert(number, handle.clone());
        Ok(handle)
    }

    /// Call it once what they held is durable elsewhere.
    pub fn remove_inherited(&mut self) {
        self.inherited.drain(..).for_each(|path| remove(&path));
    }

    pub fn remove_full(&mut self, in_use: impl Fn(u64) -> bool) {
        for (_, handle) in
            self.open.extract_if(.., |number, handle| handle.is_full() && !in_use(*number))
        {
            handle.close().inspect(|path| remove(path));
        }
    }

    /// Closes every journal, and removes those that are not in use. With none left, the run's folder goes too.
    pub fn close(self, in_use: impl Fn(u64) -> bool) {
        let mut any_left = !self.inherited.is_empty();
        for (number, handle) in self.open {
            if in_use(number) {
                // Closing writes it.
                drop(handle.append(Kind::Parked(Parked {})));
            }
            match handle.close() {
                Some(path) if !in_use(number) => remove(&path),
                _ => any_left = true,
            }
        }
        if !any_left {
            // A journal that was set aside keeps the folder.
            let removed = fs::remove_file(self.dir.join(WORKER_ID));
            drop(removed.and_then(|()| fs::remove_dir(&self.dir)));
        }
    }
}

impl Handle {
    /// Queues the record at once, and ends when it is durable.
    pub fn append(
        &self,
        kind: Kind,
    ) -> impl Future<Output = Result<(), aftermath_journal::Error>> + Send + use<> {
        let record = JournalRecord { kind: Some(kind) }.encode_to_vec();
        self.written.fetch_add(record.len(), Ordering::Relaxed);
        let durable = self.lock().as_ref().map(|journal| journal.append(record));
        async move {
            match durable {
                Some(durable) => durable.await,
                // Only a group that is being cancelled outlives its journal, and it must not act on this record.
                None => std::future::pending().await,
            }
        }
    }

    fn is_full(&self) -> bool {
        self.written.load(Ordering::Relaxed) >= ROTATE_BYTES
    }

    fn close(&self) -> Option<PathBuf> {
        let journal = self.lock().take();
        journal.map(Journal::close)
    }

    fn lock(&self) -> MutexGuard<'_, Option<Journal>> {
        self.journal.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// False if the journal would not open, and was set aside.
fn recover(path: &Path, recovered: &mut Recovered) -> io::Result<bool> {
    let decode = |record: &Vec<u8>| {
        JournalRecord::decode(record.as_slice()).map_err(|error| error.to_string())
    };
    let records = match aftermath_journal::read(path) {
        Err(aftermath_journal::Error::Full(_)) => return Err(io::ErrorKind::StorageFull.into()),
        read => read.map_err(|error| error.to_string()),
    };
    match records.and_then(|records| records.iter().map(decode).collect::<Result<Vec<_>, _>>()) {
        Ok(records) => {
            records.into_iter().for_each(|record| recovered.add(record));
            Ok(true)
        }
        Err(reason) => {
            let aside = path.with_extension("damaged");
            tracing::warn!(
                "{reason}; it is set aside as `{}`, and its groups will run again",
                aside.display()
            );
            fs::rename(path, aside).map(|()| false)
        }
    }
}

/// Renamed first, so that a crash cannot leave half a journal under a live name.
fn remove(path: &Path) {
    let doomed = path.with_extension("removed");
    if let Err(error) = fs::rename(path, &doomed).and_then(|()| fs::remove_dir_all(&doomed)) {
        tracing::warn!("cannot remove the journal `{}`: {error}", path.display());
    }
}

/// It is synced, since under a new id the worker's claims would be refused as another's, and their answers lost.
fn worker_id(dir: &Path) -> io::Result<String> {
    let path = dir.join(WORKER_ID);
    if let Some(id) =
        fs::read_to_string(&path).ok().and_then(|text| text.parse::<uuid::Uuid>().ok())
    {
        return Ok(id.simple().to_string());
    }
    let id = uuid::Uuid::new_v4().simple().to_string();
    let mut file = File::create(path)?;
    file.write_all(id.as_bytes())?;
    file.sync_data()?;
    File::open(dir)?.sync_all().map(|()| id)
}

/// Waits a moment, since a process that was just killed may still hold the lock.
fn lock(root: &Path) -> Result<File, Error> {
    let failed = |source| Error::JournalDirectory { path: root.into(), source };
    let directory = fs::create_dir_all(root).and_then(|()| File::open(root)).map_err(failed)?;
    for _ in 0..20 {
        match directory.try_lock() {
            Ok(()) => return Ok(directory),
            Err(fs::TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(50)),
            Err(fs::TryLockError::Error(source)) => return Err(failed(source)),
        }
    }
    Err(Error::JournalInUse(root.into()))
}
