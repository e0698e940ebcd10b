//! Checks a workflow's tools, and the steps that build its repository.

use std::collections::BTreeMap;

use super::check_variable_name;
use crate::check::{Checked, check_name, refuse};
use crate::workflow::{Action, Step, Tool};
use crate::{Problem, Workflow};

const MAX_TOOLS: usize = 128;
/// Steps in one call, once every `call` is expanded.
const MAX_STEPS: usize = 64;

impl Workflow {
    pub(super) fn check_tools(&self) -> Checked {
        if self.tools.len() > MAX_TOOLS {
            return refuse("tools", format!("more than {MAX_TOOLS} tools"), "split the workflow");
        }
        self.check_repo()?;
        for (name, tool) in &self.tools {
            self.check_tool(name, tool)?;
        }
        let mut sizes = BTreeMap::new();
        for name in self.tools.keys() {
            self.count_steps(name, &mut sizes)?;
        }
        Ok(())
    }

    fn check_repo(&self) -> Checked {
        for (index, step) in self.repo.iter().enumerate() {
            let path = format!("repo/{index}");
            if matches!(check_one_action(&path, step)?, Action::Sql(_) | Action::Call(_))
                || step.effect.is_some()
            {
                let remedy = "use `git`, `write` or `append`, with no `effect`";
                return refuse(path, "this step does not build a repository", remedy);
            }
        }
        Ok(())
    }

    fn check_tool(&self, name: &str, tool: &Tool) -> Checked {
        let path = format!("tools/{name}");
        check_name(&path, name, &['-'])?;
        for arg in tool.args.keys() {
            check_variable_name(&format!("{path}/args/{arg}"), arg)?;
        }
        let bodies =
            [tool.read.is_some(), tool.sql.is_some(), tool.git.is_some(), !tool.steps.is_empty()];
        if bodies.iter().filter(|given| **given).count() != 1 {
            let remedy = "give it one of `read`, `sql`, `git` or `steps`";
            return refuse(path, format!("`{name}` needs exactly one body"), remedy);
        }
        if tool.effect.is_some() && tool.sql.is_none() && tool.git.is_none() {
            let remedy = "move it beside the `sql` or `git` that causes it";
            return refuse(format!("{path}/effect"), "this `effect` belongs to no step", remedy);
        }
        if tool.read.is_some()
            && (tool.key.is_some() || tool.verify.is_some() || tool.undo.is_some())
        {
            let remedy = "remove its `key`, `verify` and `undo`";
            return refuse(path, format!("`{name}` only reads"), remedy);
        }
        if let Some(key) = &tool.key {
            check_name(&format!("{path}/key"), key, &['-'])?;
            if tool.args.contains_key(key) {
                let message = format!("`{key}` is also a required argument");
                let remedy = "remove it from `args`: a key is an optional argument of its own";
                return refuse(format!("{path}/key"), message, remedy);
            }
        }
        for (index, step) in tool.steps.iter().enumerate() {
            check_one_action(&tool.step_path(name, index), step)?;
        }
        for (index, (action, effect)) in tool.actions().into_iter().enumerate() {
            self.check_step(&tool.step_path(name, index), tool, action, effect)?;
        }
        self.check_recovery_hints(&path, tool)
    }

    fn check_step(&self, path: &str, tool: &Tool, action: Action, effect: Option<&str>) -> Checked {
        match action {
            Action::Sql(_) => {}
            Action::Call(_) if effect.is_some() => {
                let remedy = "declare the effect in the tool that it calls";
                return refuse(path, "a `call` has no effect of its own", remedy);
            }
            Action::Call(callee) => {
                check_args_pass(path, tool, callee, self.mutating_tool(path, callee)?)?
            }
            Action::Git(_) | Action::Write(_) | Action::Append(_) | Action::Unlock(_)
                if self.repo.is_empty() =>
            {
                let remedy = "add `repo:` with the steps that build one";
                return refuse(path, "this step needs a repository", remedy);
            }
            Action::Git(_) | Action::Write(_) | Action::Append(_) | Action::Unlock(_) => {}
        }
        match effect {
            Some(effect) if effect.trim().is_empty() => {
                refuse(path, "the effect is empty", "name it, like `refund/$order`")
            }
            Some(effect) => self.check_variables(path, effect, Some(tool)),
            None => Ok(()),
        }
    }

    fn check_recovery_hints(&self, path: &str, tool: &Tool) -> Checked {
        let passes = |field: &str, callee: &str| {
            let path = format!("{path}/{field}");
            check_args_pass(&path, tool, callee, self.mutating_tool(&path, callee)?)
        };
        if let Some(undo) = &tool.undo {
            passes("undo", undo)?;
        }
        let Some(verify) = &tool.verify else { return Ok(()) };
        if let Some(repair) = &verify.repair {
            passes("verify/repair", repair)?;
        }
        let path = format!("{path}/verify/call");
        let read = self.tool(&path, &verify.call)?;
        if read.read.is_none() {
            let message = format!("`{}` is not a read", verify.call);
            return refuse(path, message, "name a tool that has `read`");
        }
        check_args_pass(&path, tool, &verify.call, read)
    }

    /// `sizes` holds `None` for the tools on the current chain of calls.
    fn count_steps<'a>(
        &'a self,
        name: &'a str,
        sizes: &mut BTreeMap<&'a str, Option<usize>>,
    ) -> Checked<usize> {
        let path = format!("tools/{name}/steps");
        match sizes.get(name) {
            Some(Some(size)) => return Ok(*size),
            Some(None) => {
                let message = format!("`{name}` ends up calling itself");
                return refuse(path, message, "break the cycle of `call` steps");
            }
            None => sizes.insert(name, None),
        };
        let mut size = 0;
        for (action, _) in self.tools[name].actions() {
            size += match action {
                Action::Call(callee) => self.count_steps(callee, sizes)?,
                _ => 1,
            };
        }
        if size > MAX_STEPS {
            let message = format!("`{name}` has more than {MAX_STEPS} steps");
            return refuse(path, message, "split the tool");
        }
        sizes.insert(name, Some(size));
        Ok(size)
    }
}

fn check_one_action<'a>(path: &str, step: &'a Step) -> Checked<Action<'a>> {
    let remedy = "give it one of `sql`, `git`, `write`, `append`, `unlock` or `call`";
    step.action().ok_or_else(|| Problem::new(path, "a step needs exactly one action", remedy))
}

fn check_args_pass(path: &str, caller: &Tool, name: &str, callee: &Tool) -> Checked {
    let mut args = callee.args.iter();
    if let Some((arg, kind)) = args.find(|(arg, kind)| caller.args.get(*arg) != Some(kind)) {
        let message = format!("`{name}` needs `{arg}: {kind}`, which this tool does not have");
        return refuse(path, message, "arguments pass by name: give both tools the same one");
    }
    Ok(())
}
