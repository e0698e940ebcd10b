//! `--format junit`: a suite for each gate, and a test for each of its rows.
//!
//! Names hold no figures, so that a CI system can follow a test from run to run.

use std::io;

use aftermath_eval::{Judgement, Outcome, RowVerdict};
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use crate::gates::{row_name, witness};
use crate::text::printable;

type Xml = Writer<Vec<u8>>;

struct Suite {
    name: String,
    tests: Vec<Test>,
}

struct Test {
    /// Never a user's text: Jenkins splits it at dots.
    class: String,
    name: String,
    outcome: Outcome,
    message: String,
    trial: Option<String>,
}

/// The first suite says whether the results are whole, so that a file is never empty, or green for want of trials.
pub(crate) fn render(gates: &[Judgement], is_complete: bool, caveats: &[String]) -> String {
    let outcome = if is_complete { Outcome::Passed } else { Outcome::Unjudged };
    let complete = of_run("every planned trial has a result", outcome, &caveats.join(" "));
    let mut suites = vec![Suite { name: "run".into(), tests: vec![complete] }];
    suites.extend(gates.iter().map(suite));
    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 2);
    write(&mut xml, &suites).expect("memory takes any document");
    String::from_utf8_lossy(&xml.into_inner()).into_owned() + "\n"
}

fn of_run(name: &str, outcome: Outcome, message: &str) -> Test {
    Test { class: "run".into(), name: name.into(), outcome, message: message.into(), trial: None }
}

fn suite(gate: &Judgement) -> Suite {
    let name = format!("{} can be judged", gate.gate);
    let whole = gate.doubt.iter().map(|doubt| of_run(&name, Outcome::Unjudged, doubt));
    let row = |finding: &RowVerdict| Test {
        class: finding.row.track.to_string(),
        name: format!("{}: fail if {}", row_name(finding), gate.gate),
        outcome: finding.outcome,
        message: finding.reason.clone(),
        trial: finding.witness.as_ref().map(witness),
    };
    let tests = whole.chain(gate.findings.iter().map(row)).collect();
    Suite { name: format!("fail if {}", gate.gate), tests }
}

fn write(xml: &mut Xml, suites: &[Suite]) -> io::Result<()> {
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let all = suites.iter().flat_map(|suite| &suite.tests);
    write_counted(xml, "testsuites", "aftermath", all, |xml| {
        suites.iter().try_for_each(|suite| {
            write_counted(xml, "testsuite", &suite.name, suite.tests.iter(), |xml| {
                suite.tests.iter().try_for_each(|test| write_test(xml, test))
            })
        })
    })
}

fn write_counted<'a>(
    xml: &mut Xml,
    element: &str,
    name: &str,
    tests: impl Iterator<Item = &'a Test> + Clone,
    content: impl FnOnce(&mut Xml) -> io::Result<()>,
) -> io::Result<()> {
    let count = |outcome| tests.clone().filter(|test| test.outcome == outcome).count().to_string();
    xml.create_element(element)
        .with_attribute(("name", &*legal(name)))
        .with_attribute(("tests", &*tests.clone().count().to_string()))
        .with_attribute(("failures", &*count(Outcome::Tripped)))
        .with_attribute(("errors", &*count(Outcome::Unjudged)))
        // A replay's bytes do not depend on the clock, but some readers require a time.
        .with_attribute(("time", "0"))
        .write_inner_content(content)
        .map(drop)
}

fn write_test(xml: &mut Xml, test: &Test) -> io::Result<()> {
    let message = legal(&test.message);
    let outcome = |xml: &mut Xml| {
        let element = match test.outcome {
            Outcome::Passed => xml.create_element("system-out"),
            Outcome::Unjudged => xml.create_element("error"),
            Outcome::Tripped => xml.create_element("failure"),
        };
        let kind = test.outcome.to_string();
        let attributes = [("type", &*kind), ("message", &*message)];
        let attributes = attributes.into_iter().filter(|_| test.outcome != Outcome::Passed);
        // GitLab shows the text and not the attribute.
        let see = test.trial.iter().map(|trial| format!("\nSee trial {}", legal(trial)));
        let text = message.clone() + &see.collect::<String>();
        element.with_attributes(attributes).write_text_content(BytesText::new(&text)).map(drop)
    };
    xml.create_element("testcase")
        .with_attributes([
            ("classname", &*format!("aftermath.{}", test.class)),
            ("name", &*legal(&test.name)),
            ("time", "0"),
        ])
        .write_inner_content(outcome)
        .map(drop)
}

/// XML has no way to write most control characters, or these two, even as references.
fn legal(text: &str) -> String {
    printable(text).replace('\u{FFFE}', "\\u{fffe}").replace('\u{FFFF}', "\\u{ffff}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_gives_well_formed_xml_that_reads_back_as_text() {
        let pieces = "]]>|<![CDATA[|</error>|<!--|&#0;|&|\"|'|\0|\u{1b}|\r\n|\u{FFFE}|\u{FFFF}|é|𝄞";
        let pieces: Vec<&str> = pieces.split('|').collect();
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..300 {
            let text: String =
                (0..rng.usize(1..8)).map(|_| *rng.choice(&pieces).unwrap()).collect();
            let gate =
                Judgement { gate: text.clone(), doubt: Some(text.clone()), findings: vec![] };
            let xml = render(&[gate], true, std::slice::from_ref(&text));
            let document = roxmltree::Document::parse(&xml).unwrap();
            let elements: Vec<_> = document.descendants().filter(|it| it.is_element()).collect();
            let (error, shown) = (elements[6], Some(legal(&text)));
            assert_eq!((elements.len(), elements[0].attribute("errors")), (7, Some("1")));
            assert_eq!([error.attribute("message"), error.text()], [shown.as_deref(); 2]);
        }
    }
}
