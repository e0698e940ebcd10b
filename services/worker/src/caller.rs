//! Gets one answer from a model server, within the farm's limits and a bounded number of tries.

use std::time::{Duration, Instant};

use aftermath_model::{
    Api, Client, Failure, FailureKind, Relayed, Request, estimated_tokens, probe_request,
};
use aftermath_proto::journal_record::Kind;
use aftermath_proto::{Answer, ModelCall, ProbeResult, Stop, Subject, Usage};
use aftermath_spec::sweep::{Model, Provider};
use backon::{BackoffBuilder, ExponentialBuilder};

use crate::journals::Handle;
use crate::meter::{Meter, OpenRequest};
use crate::permits::{Permit, Permits};
use crate::trial::Interruption;

/// A server that asks for a longer wait is treated as out of quota.
const LONGEST_WAIT: Duration = Duration::from_secs(300);

pub(crate) struct Caller {
    pub model: Model,
    pub client: Client,
    pub permits: Permits,
    pub meter: Meter,
}

enum Failed {
    NotSent(Interruption),
    Request(Failure),
}

impl Caller {
    /// Hold the permit until the answer is durable: then a crash repeats no more calls than may be in flight.
    /// `relayed` is the request as an outside agent wrote it.
    pub async fn call(
        &self,
        request: &Request,
        relayed: Option<&Relayed>,
        journal: &Handle,
    ) -> Result<(ModelCall, Permit), Interruption> {
        self.call_with_retries(request, relayed, Some(journal)).await.map_err(|failed| match failed
        {
            Failed::NotSent(interruption) => interruption,
            Failed::Request(failure) => Interruption::Errored(failure.message),
        })
    }

    /// The first cheap call. `None` if no permit was to be had.
    pub async fn probe(
        &self,
        subject: &Subject,
        with_tools: bool,
    ) -> Option<(ProbeResult, String)> {
        let mut request = probe_request();
        request.tools.retain(|_| with_tools);
        let answer = match self.call_with_retries(&request, None, None).await {
            Ok((call, _permit)) => call.answer.unwrap_or_default(),
            Err(Failed::NotSent(_)) => return None,
            Err(Failed::Request(Failure {
                kind: FailureKind::Misconfigured | FailureKind::Rejected,
                message,
                ..
            })) => {
                return Some((ProbeResult::Misconfigured, message));
            }
            Err(Failed::Request(failure)) => {
                return Some((ProbeResult::Unavailable, failure.message));
            }
        };
        aftermath_telemetry::record_probe(subject, &answer);
        Some(match answer.stop() {
            Stop::ContextOverflow => (
                ProbeResult::Misconfigured,
                "even a tiny request overflows the context; lower the length in `params`".into(),
            ),
            _ if with_tools
                && answer.tool_requests.iter().all(|request| request.tool.is_empty()) =>
            {
                (ProbeResult::Answered, String::new())
            }
            _ => (ProbeResult::Passed, String::new()),
        })
    }

    async fn call_with_retries(
        &self,
        request: &Request,
        relayed: Option<&Relayed>,
        journal: Option<&Handle>,
    ) -> Result<(ModelCall, Permit), Failed> {
        let backoff =
            ExponentialBuilder::new().with_min_delay(Duration::from_millis(350)).with_jitter();
        let mut delays = backoff.with_max_times(self.model.retries() as usize).build();
        let mut retries = 0;
        loop {
            let mut permit =
                self.permits.acquire(&self.model.name).await.map_err(Failed::NotSent)?;
            let mut open = self.open(request, &permit, journal).await.map_err(Failed::NotSent)?;
            let started = Instant::now();
            let sent = match relayed {
                Some(call) => self.client.relay(call, self.model.timeout()).await,
                None => self.client.send(request, self.model.timeout()).await,
            };
            let failure = match sent {
                Ok(mut answer) => {
                    let duration_nanos = started.elapsed().as_nanos() as u64;
                    let cost_nano_usd = self.charge(request, &mut answer, open);
                    permit.release.cost_nano_usd = cost_nano_usd.unwrap_or(0);
                    permit.release.answered = true;
                    permit.release.account = Some(self.meter.read());
                    let call = ModelCall {
                        answer: Some(answer),
                        duration_nanos,
                        retries,
                        cost_nano_usd,
                        ..ModelCall::default()
                    };
                    return Ok((call, permit));
                }
                Err(failure) => failure,
            };
            self.meter.add(|account| account.failed_requests += 1);
            open.assumed.take_if(|_| !failure.abandoned);
            drop(open);
            permit.release.account = Some(self.meter.read());
            tracing::debug!("a request to `{}` failed: {failure}", self.model.name);
            let asked_wait = failure
                .retry_after
                .filter(|_| failure.kind == FailureKind::Transient)
                .unwrap_or_default();
            if failure.kind == FailureKind::Quota {
                permit.release.stop_reason = format!("its quota is spent: {failure}");
            } else if asked_wait > LONGEST_WAIT {
                let minutes = asked_wait.as_secs() / 60;
                permit.release.stop_reason =
                    format!("its server asks for a wait of {minutes} minutes: {failure}");
            } else {
                permit.release.retry_after_millis = asked_wait.as_millis() as u64;
            }
            let may_retry =
                failure.kind == FailureKind::Transient && permit.release.stop_reason.is_empty();
            let Some(delay) = delays.next().filter(|_| may_retry) else {
                permit.release.gave_up = true;
                return Err(Failed::Request(failure));
            };
            drop(permit);
            // Closing cuts the wait short, and the next permit is then refused.
            self.permits
                .closed
                .run_until_cancelled(tokio::time::sleep(delay.max(asked_wait)))
                .await;
            retries += 1;
        }
    }

    /// Counts a request before it is sent: one that is abandoned may be billed all the same.
    async fn open(
        &self,
        request: &Request,
        permit: &Permit,
        journal: Option<&Handle>,
    ) -> Result<OpenRequest<'_>, Interruption> {
        let (input, highest) = (self.priced(request, 0), permit.highest_nano_usd);
        let estimate = if highest > 0 { highest } else { input };
        let mut open = self.meter.open(estimate);

        if estimate > 0 {
            let account = self.meter.read();
            permit.report_sending(account.clone());
            if let Some(journal) = journal {
                journal.append(Kind::Sending(account)).await.map_err(Interruption::Journal)?;
            }
        }
        open.assumed = Some(highest.max(input));
        Ok(open)
    }

    /// Adds an answer to the totals, and returns its cost if that is known.
    fn charge(&self, request: &Request, answer: &mut Answer, mut open: OpenRequest) -> Option<u64> {
        if answer.stop() == Stop::ContextOverflow {
            // The request was turned away, so it used nothing.
            answer.usage.get_or_insert_default();
        }
        let priced =
            self.model.price.zip(answer.usage).map(|(price, usage)| price.nano_usd(&usage));
        let cost = answer.reported_nano_usd.or(priced);
        // Without either the cost stays unknown, but a budget must still run out.
        open.assumed = open
            .assumed
            .filter(|_| cost.is_none())
            .map(|assumed| assumed.max(self.priced(request, estimated_tokens(&answer.raw_json))));
        let usage = answer.usage.unwrap_or_default();
        self.meter.add(|account| {
            account.calls += 1;
            account.input_tokens = account.input_tokens.saturating_add(usage.input_tokens);
            account.output_tokens = account.output_tokens.saturating_add(usage.output_tokens);
            account.nano_usd = account.nano_usd.saturating_add(cost.unwrap_or(0));
        });
        cost
    }

    /// The request's estimated input and this output, at the model's price.
    fn priced(&self, request: &Request, output_tokens: u64) -> u64 {
        self.model.price.map_or(0, |price| {
            let input_tokens = request.estimated_tokens();
            price.nano_usd(&Usage { input_tokens, output_tokens, ..Usage::default() })
        })
    }
}

/// `None` for a reference agent.
pub(crate) fn api(model: &Model) -> Option<Api> {
    match model.provider {
        Provider::Openai => Some(Api::ChatCompletions),
        Provider::OpenaiResponses => Some(Api::Responses),
        Provider::Anthropic => Some(Api::Messages),
        Provider::Reference => None,
    }
}
