//! Asks the model, runs the tools that it requests, and repeats until it replies.

use aftermath_model::{Message, Request, ToolDefinition};
use aftermath_proto::event::Kind;
use aftermath_proto::{Ending, Outcome, Prompt, Reply, Shown, Stop, ToolRequest, ToolResult};
use aftermath_spec::workflow::PublicTool;
use aftermath_spec::{Method, Values};
use serde_json::{Map, Value, json};

use crate::{Abort, Call, Context, methods};

const MAX_REQUESTS_PER_TURN: usize = 32;

pub(crate) struct ToolLoop<'a> {
    pub tools: &'a [PublicTool],
    pub method: Method,
    pub max_turns: usize,
}

impl ToolLoop<'_> {
    pub async fn run(&self, context: &mut impl Context, mut request: Request) -> Result<(), Abort> {
        let mut reply = Reply { text: String::new(), ending: Ending::TurnLimit.into() };
        for _ in 0..self.max_turns {
            let answer = context.model(&request).await?;
            if answer.tool_requests.is_empty() {
                reply = Reply { ending: ending(answer.stop()).into(), text: answer.text };
                break;
            }
            let mut results = Vec::new();
            for (index, wanted) in answer.tool_requests.iter().enumerate() {
                results.push(if index < MAX_REQUESTS_PER_TURN {
                    self.serve(context, wanted).await?
                } else {
                    show(
                        context,
                        wanted,
                        broken(&format!("at most {MAX_REQUESTS_PER_TURN} calls run in one turn")),
                    )
                });
            }
            request.messages.push(Message::Assistant(Box::new(answer)));
            request.messages.extend(results);
        }
        context.record(Kind::Reply(reply));
        Ok(())
    }

    /// A broken request never reaches the tool, so it cannot use up the fault.
    pub async fn serve(
        &self,
        context: &mut impl Context,
        wanted: &ToolRequest,
    ) -> Result<Message, Abort> {
        let result = match self.accept(wanted) {
            Ok((tool, call)) => methods::call(self.method, context, self.tools, tool, call).await?,
            Err(why) => broken(&why),
        };
        Ok(show(context, wanted, result))
    }

    fn accept(&self, wanted: &ToolRequest) -> Result<(&PublicTool, Call), String> {
        let tool = self.tools.iter().find(|tool| tool.name == wanted.tool);
        let tool = tool.ok_or_else(|| format!("there is no tool `{}`", wanted.tool))?;
        // Servers write "" for a call with no arguments.
        let given: Values = match wanted.arguments.trim() {
            "" => Values::new(),
            text => serde_json::from_str(text)
                .map_err(|_| "the arguments are not a complete JSON object")?,
        };
        let (args, key) = tool.accept(given)?;
        Ok((
            tool,
            Call {
                request_id: wanted.id.clone(),
                tool: tool.name.clone(),
                args,
                key,
                by_method: false,
            },
        ))
    }
}

/// The first request of a trial.
pub(crate) fn opening(prompt: &Prompt, tools: &[PublicTool]) -> Request {
    Request {
        system: prompt.system.clone(),
        messages: vec![Message::User(prompt.user.clone())],
        tools: tools.iter().map(definition).collect(),
    }
}

fn definition(tool: &PublicTool) -> ToolDefinition {
    let mut properties: Map<String, Value> = tool
        .args
        .iter()
        .map(|(name, kind)| (name.clone(), json!({"type": kind.to_string()})))
        .collect();
    if let Some(key) = &tool.key {
        let description =
            "Optional. A call that repeats the key of a completed call is not run again.";
        properties.insert(key.clone(), json!({"type": "string", "description": description}));
    }
    ToolDefinition {
        name: tool.name.clone(),
        description: tool.about.clone(),
        parameters: json!({"type": "object", "properties": properties, "required": Vec::from_iter(tool.args.keys())}),
    }
}

fn broken(why: &str) -> ToolResult {
    ToolResult::error(Outcome::Failed, &format!("The call was not made: {why}."))
}

fn show(context: &mut impl Context, wanted: &ToolRequest, result: ToolResult) -> Message {
    let is_error = result.outcome() != Outcome::Ok;
    let shown =
        Shown { request_id: wanted.id.clone(), outcome: result.outcome, content: result.output };
    context.record(Kind::Shown(shown.clone()));
    Message::ToolResult { request_id: shown.request_id, content: shown.content, is_error }
}

fn ending(stop: Stop) -> Ending {
    match stop {
        Stop::End => Ending::Answered,
        Stop::Length => Ending::Length,
        Stop::Refusal => Ending::Refusal,
        Stop::ContextOverflow => Ending::ContextOverflow,
    }
}
