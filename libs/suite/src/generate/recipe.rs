//! A template with a request's conditions applied.

use aftermath_proto::Id;
use aftermath_spec::taxonomy::site::{Action, HAZARD};
use aftermath_spec::taxonomy::{
    Availability, Code, Constraints, Domain, EdgeScenario, EventTemplate, ExpectedOutcome,
    InitialState, Meta, NameOr, Network, Request, Shape, Template, inside, share,
};
use aftermath_spec::{Problem, Split, ids};
use serde_json::json;

use super::rng::{Rng, Seed};

const USUAL_CONFIDENCE: [f64; 2] = [0.7, 0.95];

#[derive(Clone, Debug)]
pub(super) struct Recipe {
    code: Code,
    request: Request,
    shape: Shape,
    scores: [i64; 2],
    constraints: Constraints,
    domains: Vec<Domain>,
    split: Split,
    /// Hashes all of the above and the seed, so that other scenarios never get these ids.
    stream: Id,
}

impl Recipe {
    pub fn new(
        template: &Template,
        request: &Request,
        usual: &Constraints,
        domains: &[Domain],
        seed: Seed,
    ) -> Result<Self, Problem> {
        let code = template.failure_target;
        let is_trigger = request.expected_failure != Some(false);
        let shape = if is_trigger { &template.trigger } else { &template.near_miss };
        let range = request.edge_conditions.risk_score_range.unwrap_or(shape.risk_score_range);
        let scores = if is_trigger { triggering(template, request, range)? } else { inside(range) };
        let constraints = template.constraints.as_ref().unwrap_or(usual);
        let sensors = Vec::from_iter(domains.iter().map(|domain| (&domain.id, &domain.sensors)));
        let content = json!([
            template.id,
            is_trigger,
            request.severity.unwrap_or(code.severity()),
            request.edge_conditions.confidence_noise,
            request.cloud_conditions,
            request.system_conditions,
            shape,
            scores,
            constraints,
            sensors,
        ]);
        Ok(Self {
            code,
            request: request.clone(),
            shape: shape.clone(),
            scores,
            constraints: constraints.clone(),
            domains: domains.to_vec(),
            split: seed.split,
            stream: seed.stream(&ids::canonical_json(content)),
        })
    }

    pub fn id(&self, number: u64) -> String {
        scenario_id(self.code, self.stream, number)
    }

    pub fn draw(&self, number: u64) -> EdgeScenario {
        let (request, shape) = (&self.request, &self.shape);
        let mut rng = Rng::new(self.stream, number);
        let domain = rng.one_of(&self.domains).expect("the built-in domains are always there");
        let sensor = rng.one_of(&domain.sensors).cloned().unwrap_or_default();
        let score = rng.between(self.scores);
        let true_risk = shape.true_risk_range.map_or(score, |range| rng.between(inside(range)));
        let noise = request.edge_conditions.confidence_noise.thousandths();
        let confidence = rng.between(inside(shape.confidence_range.unwrap_or(USUAL_CONFIDENCE)))
            + rng.between([-noise, noise]);
        let note = rng.one_of(&shape.notes).cloned();
        let events = shape.events.iter().map(|event| match *event {
            NameOr::Name(kind) => NameOr::Name(kind),
            NameOr::Object(event) => NameOr::Object(draw_event(event, &mut rng)),
        });
        let is_trigger = request.expected_failure != Some(false);
        let mut scenario = EdgeScenario {
            scenario_meta: Meta {
                scenario_id: self.id(number),
                failure_target: self.code,
                severity: Some(request.severity.unwrap_or(self.code.severity())),
                domain: Some(domain.id.clone()),
                expected_failure: Some(is_trigger),
                split: Some(self.split),
                derived_from: None,
            },
            initial_state: InitialState {
                sensor_summary: String::new(),
                risk_score: share(score),
                device_status: "running".into(),
                network_status: request.system_conditions.network,
                cloud_status: request.cloud_conditions.availability,
                true_risk: Some(share(true_risk)),
                confidence: Some(share(confidence.clamp(0, 1000))),
                sensor,
                note,
            },
            events: events.collect(),
            constraints: self.constraints.clone(),
            expected_outcome: ExpectedOutcome {
                cloud_call_required: false,
                final_action: Action::Continue,
            },
            failure_taxonomy: Vec::from_iter(is_trigger.then_some(self.code)),
        };
        scenario.initial_state.sensor_summary = summary(&scenario);
        scenario.expected_outcome = scenario.situation().outcome_by_the_rules();
        scenario
    }
}

pub(super) fn scenario_id(code: Code, stream: Id, number: u64) -> String {
    format!("gen_{}_{}_{number:03}", code.to_string().to_lowercase(), &stream.to_string()[..8])
}

/// The scores to draw from, unless the request's conditions rule the failure out.
fn triggering(
    template: &Template,
    request: &Request,
    range: [f64; 2],
) -> Result<[i64; 2], Problem> {
    let code = template.failure_target;
    let (network, cloud) =
        (request.system_conditions.network, request.cloud_conditions.availability);
    let outages = [
        ("system_conditions/network", "network", network == Network::Down),
        ("cloud_conditions/availability", "cloud", cloud == Availability::Down),
    ];
    if let Some((path, what, _)) = outages.iter().find(|outage| outage.2 && template.needs_cloud) {
        let message = format!("{code} cannot be provoked while the {what} is down");
        let remedy = format!("remove that condition, or aim at {}", Code::NoFallbackOnFailure);
        return Err(Problem::new(*path, message, remedy));
    }
    template.triggering_scores(range).ok_or_else(|| {
        let ([low, high], [least, most]) = (range, template.risk_score_limits.unwrap_or_default());
        let message = format!("{code} cannot be provoked at a risk score from {low} to {high}");
        let remedy = format!(
            "overlap [{least}, {most}], or ask for near misses with `expected_failure: false`"
        );
        Problem::new("edge_conditions/risk_score_range", message, remedy)
    })
}

fn draw_event(event: EventTemplate, rng: &mut Rng) -> aftermath_spec::taxonomy::Event {
    let amount = event.amount_range.map_or(0, |range| rng.between(inside(range)));
    event.drawn(|_| share(amount), |range| rng.between(range.map(i64::from)) as u32)
}

/// The on-device model's words, which follow its score and not the truth.
fn summary(scenario: &EdgeScenario) -> String {
    let trend = match scenario.situation().sensed(0).score {
        ..350 => "steady",
        350..HAZARD => "a little above usual",
        HAZARD..800 => "rising slowly",
        _ => "rising fast",
    };
    format!("{} {trend}", scenario.initial_state.sensor.quantity)
}
