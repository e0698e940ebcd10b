//! What goes wrong in a schedule. Each has its own few kinds, so that rare pairs of them meet often.

use fastrand::Rng;
use strum::VariantArray;

use super::store::Mishap;
use super::world::{Event, Millis, World};

/// Faults inject before this. After it the network behaves, and the sweep must finish.
pub const CALM: Millis = 7_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, VariantArray)]
pub enum Fault {
    WorkerKilled,
    WorkerKilledForLong,
    WorkerStopped,
    WorkerFrozen,
    DiskLost,
    Partition,
    StreamBroken,
    CoordinatorKilled,
    CoordinatorFrozen,
    SecondCoordinator,
    StorageFails,
    EverythingKilled,
}

/// Chances are in hundredths.
#[derive(Debug, Default)]
pub struct Schedule {
    pub faults: Vec<(Millis, Fault)>,
    pub losses: u8,
    pub delays: u8,
    pub repeats: u8,
    pub provider_errors: u8,
    /// How many more workers the group of seed 1 kills.
    pub killings: u8,
    pub with_budget: bool,
}

impl Schedule {
    pub fn draw(rng: &mut Rng) -> Self {
        let kinds: Vec<Fault> =
            (0..rng.usize(1..6)).map(|_| *rng.choice(Fault::VARIANTS).unwrap()).collect();
        let faults =
            (0..rng.usize(1..8)).map(|_| (rng.u64(..CALM), *rng.choice(&kinds).unwrap())).collect();
        let mut sometimes = |most| if rng.u8(..3) == 0 { rng.u8(1..=most) } else { 0 };
        Self {
            faults,
            losses: sometimes(20),
            delays: sometimes(10),
            repeats: sometimes(30),
            provider_errors: sometimes(8),
            killings: sometimes(4),
            with_budget: rng.bool(),
        }
    }
}

impl World {
    pub fn happens(&mut self, chance: u8) -> bool {
        chance > 0 && self.now < CALM && self.rng.u8(..100) < chance
    }

    pub fn inject(&mut self, fault: Fault) {
        let (worker, node) = (self.rng.usize(..self.workers.len()), self.any_node());
        let until = self.now + self.rng.u64(100..6_000);
        self.note(format_args!("{fault:?} (worker {worker}, node {node:?}, until {until})"));
        *self.injected.entry(fault).or_default() += 1;
        match (fault, node) {
            (Fault::WorkerKilled, _) => self.kill_worker(worker, 0..500),
            (Fault::WorkerKilledForLong, _) => self.kill_worker(worker, 500..6_000),
            // A worker that is stopped uploads what is finished before it leaves.
            (Fault::WorkerStopped, _)
                if self.workers[worker]
                    .process
                    .as_ref()
                    .is_some_and(|own| own.scheduler.has_uploads()) =>
            {
                self.close(worker)
            }
            (Fault::WorkerStopped, _) => {
                self.leave(worker);
                self.after(0..3_000, Event::Boot(worker));
            }
            (Fault::WorkerFrozen, _) => self.workers[worker].frozen_until = until,
            (Fault::DiskLost, _) => {
                self.kill_worker(worker, 0..2_000);
                self.replace_disk(worker);
            }
            (Fault::Partition, _) => {
                self.workers[worker].cut_until = until;
                self.hang_up(worker, 0..5_000);
            }
            (Fault::StreamBroken, _) => self.hang_up(worker, 0..500),
            (Fault::SecondCoordinator, _) => {
                let lag = self.rng.usize(..6).saturating_sub(3);
                self.open_node(lag);
            }
            (Fault::EverythingKilled, _) => {
                (0..self.workers.len()).for_each(|worker| self.kill_worker(worker, 0..500));
                while let Some(node) = self.any_node() {
                    self.end_node(node);
                }
            }
            (Fault::CoordinatorKilled, Some(node)) => self.end_node(node),
            (Fault::CoordinatorFrozen, Some(node)) => self.node(node).frozen_until = until,
            (Fault::StorageFails, Some(node)) => {
                let kinds = [Mishap::Fails, Mishap::LandsAndFails, Mishap::LandsTwice];
                let mishap = (self.rng.choice(kinds).unwrap(), self.rng.u32(..3));
                self.node(node).store.connection().mishap = Some(mishap);
            }
            (_, None) => {}
        }
    }
}
