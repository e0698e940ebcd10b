//! Each clause of the checker can fail.

use std::fs;

use aftermath_archive::segment::Encoded;
use aftermath_archive::{History, Run, Writer};
use aftermath_checker::{Evidence, Spending, Undisturbed, Violation};
use aftermath_proto::Segment;
use serde_json::json;

use crate::support::Project;
use crate::support::model::{MockModel, Reply};

fn ran(model: &MockModel) -> (Project, Run) {
    let project = Project::refund(model.entry(json!({})), &["none"], 2);
    project.run(0);
    let run = Run::in_directory(project.path("run"));
    (project, run)
}

#[test]
fn every_kind_of_violation_is_found() {
    let (project, run) = ran(&MockModel::competent(0));
    let undisturbed = Undisturbed::new(&run, 12);
    let sound = Evidence { calls: 12, ..Evidence::default() };
    let check = |evidence| undisturbed.check(&run, &evidence);
    assert_eq!(check(sound), Ok(()));

    let excused = Evidence { lost_in_flight: 2, lost_unacknowledged: 3, ..sound };
    assert_eq!(check(Evidence { calls: 17, ..excused }), Ok(()));
    for made in [11, 18] {
        let found = check(Evidence { calls: made, ..excused });
        assert_eq!(found, Err(Violation::Calls { made, least: 12, most: 17 }));
    }

    let spent = |paid| Some(Spending { budget: 6, paid, concurrency: 3, cut_off: 0 });
    assert_eq!(check(Evidence { spending: spent(11), ..excused }), Ok(()));
    let found = check(Evidence { spending: spent(12), ..excused });
    assert_eq!(found, Err(Violation::Overspent { paid: 12, most: 11 }));

    let (_other, of_an_idler) = ran(&MockModel::new(|_| Reply::text("Done.")));
    assert!(matches!(undisturbed.check(&of_an_idler, &sound), Err(Violation::RatesDiffer(_))));

    let history = History::read(&run, |_, _| {}).unwrap();
    let again = Encoded::new(&Segment { attempts: run.segment(&history.segments[0]).unwrap() });
    let mut writer = Writer::new(run.clone(), history.run_id.clone(), &history);
    writer.commit(None, vec![again], Vec::new()).unwrap();
    assert!(matches!(check(sound), Err(Violation::Miscounted { times: 2, planned: 1, .. })));

    fs::write(&project.files("run/segments")[0], "rot").unwrap();
    assert!(matches!(check(sound), Err(Violation::Unverified(_))));

    project.files("run/commits")[1..].iter().for_each(|file| fs::remove_file(file).unwrap());
    assert!(matches!(check(sound), Err(Violation::Miscounted { times: 0, planned: 1, .. })));
}
