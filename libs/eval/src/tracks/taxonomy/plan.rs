//! The taxonomy track: the suites' edge scenarios as cells, and generated ones drawn only when their turn comes.
//!
//! A generated scenario is frozen in its own group, not in the plan, so a plan's size does not grow with `count`.

use std::sync::Arc;

use aftermath_proto::group::Condition;
use aftermath_proto::{Group, Subject, TaxonomyCondition};
use aftermath_spec::sweep::Taxonomy;
use aftermath_spec::taxonomy::{Code, EdgeScenario, Request};
use aftermath_spec::{Case, Problem, Split, ids};
use aftermath_suite::generate::{Seed, Series};
use aftermath_suite::{Catalogue, Generated, Plan};
use strum::VariantArray;

#[derive(Debug)]
struct Scenarios {
    series: Vec<Series>,
    count: u32,
    reruns: u32,
}

pub(super) fn add(plan: &mut Plan, catalogue: &Catalogue) -> Result<(), Problem> {
    let own: Vec<(&Case, &EdgeScenario)> = edge_scenarios(catalogue).collect();
    let Some(taxonomy) = plan.sweep.spec.taxonomy.clone() else {
        let note = "the suites' edge scenarios are left out, as the Sweep has no `taxonomy`";
        plan.notes.extend((!own.is_empty()).then(|| note.into()));
        return Ok(());
    };
    let codes = taxonomy.failures.as_deref().unwrap_or(Code::VARIANTS);
    let cases_before = plan.cases.len();
    for (case, scenario) in &own {
        let meta = &scenario.scenario_meta;
        let in_split = taxonomy.split.is_none_or(|own| meta.split.unwrap_or(Split::Dev) == own);
        if codes.contains(&meta.failure_target) && in_split {
            let condition = Condition::Taxonomy(scenario.condition(taxonomy.reruns));
            plan.add_case(case, std::iter::once(condition), 1);
        }
    }
    let Some(count) = taxonomy.count.or(own.is_empty().then_some(Taxonomy::USUAL_COUNT)) else {
        if plan.cases.len() > cases_before {
            return Ok(());
        }
        return Err(Problem::new(
            "spec/taxonomy",
            "none of the suites' edge scenarios has these failures and this split",
            "choose others, or give `count` to generate some",
        ));
    };
    let generated = Scenarios::new(&taxonomy, codes, count, catalogue)?;
    if let Some((case, _)) = own.iter().find(|(case, _)| generated.has(case.id())) {
        return Err(Problem::new(
            "spec/taxonomy/count",
            format!("`{}` is in a suite, and would be generated too", case.id()),
            "choose another `seed`, or leave `count` out",
        ));
    }
    plan.generated.push(Arc::new(generated));
    Ok(())
}

fn edge_scenarios(catalogue: &Catalogue) -> impl Iterator<Item = (&Case, &EdgeScenario)> {
    catalogue.entries().filter_map(|entry| match &entry.case {
        Case::Edge(scenario) => Some((&entry.case, &**scenario)),
        _ => None,
    })
}

impl Scenarios {
    fn new(
        taxonomy: &Taxonomy,
        codes: &[Code],
        count: u32,
        catalogue: &Catalogue,
    ) -> Result<Self, Problem> {
        let seed =
            Seed { number: taxonomy.seed.into(), split: taxonomy.split.unwrap_or(Split::Dev) };
        let series = |code: &Code| {
            let request = Request { domain: taxonomy.domain.clone(), ..Request::from(*code) };
            Series::new(*code, &request, &catalogue.library, seed).map_err(|problem| Problem {
                path: format!("spec/taxonomy/{}", problem.path),
                ..problem
            })
        };
        let series = codes.iter().map(series).collect::<Result<_, _>>()?;
        Ok(Self { series, count, reruns: taxonomy.reruns })
    }

    fn has(&self, id: &str) -> bool {
        let number = id.rsplit_once('_').and_then(|(_, number)| number.parse::<u32>().ok());
        number
            .filter(|number| *number < self.count)
            .is_some_and(|number| self.series.iter().any(|series| series.id(number.into()) == id))
    }

    fn condition(&self, scenario: &EdgeScenario) -> TaxonomyCondition {
        // A generated id is the name of its series, and then its number.
        let (series, _) = scenario.scenario_meta.scenario_id.rsplit_once('_').unwrap_or_default();
        TaxonomyCondition { series: series.into(), ..scenario.condition(self.reruns) }
    }
}

impl Generated for Scenarios {
    fn size(&self) -> (usize, u32) {
        (self.series.len(), self.count)
    }

    fn group(&self, subject: &Subject, series: usize, number: u32) -> Group {
        let scenario = self.series[series].scenario(number.into());
        let condition = self.condition(&scenario);
        let case = Case::Edge(Box::new(scenario));
        let condition = TaxonomyCondition { generated_json: case.freeze().json, ..condition };
        ids::group(subject, case.id(), case.setup(), number, Condition::Taxonomy(condition))
    }

    fn samples(&self) -> Vec<(Case, Condition, u32)> {
        let sample = |(scenario, count)| {
            let condition = Condition::Taxonomy(self.condition(&scenario));
            (Case::Edge(Box::new(scenario)), condition, count)
        };
        self.series.iter().flat_map(|series| series.samples(self.count)).map(sample).collect()
    }
}
