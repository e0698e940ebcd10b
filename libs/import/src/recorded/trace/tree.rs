//! A trace's spans in order of start, each with what it inherits from its ancestors. Nothing here recurses.

use std::collections::HashMap;

use super::span::{Kind, Span};

pub(super) struct Tree {
    pub spans: Vec<Span>,
    /// One for each span.
    pub nodes: Vec<Node>,
    /// The names of the agents, each once.
    pub agents: Vec<String>,
    pub orphans: usize,
    pub cycles: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    /// `Other` for a span that repeats the call of another.
    pub kind: Kind,
    /// The nearest ancestor that is an agent, a model call or a tool call.
    pub within: Option<usize>,
    /// For a model call, the span around it that records the same call.
    pub wrapper: Option<usize>,
    /// The agent at work, and the one that it works for, as positions in `agents`.
    pub agent: Option<usize>,
    pub caller: Option<usize>,
}

impl Tree {
    pub fn new(mut spans: Vec<Span>) -> Self {
        spans.iter_mut().for_each(Span::settle);
        spans.sort_by_key(|span| span.start);
        let positions: HashMap<&str, usize> =
            spans.iter().enumerate().map(|(position, span)| (&*span.id, position)).collect();
        let mut parents: Vec<Option<usize>> =
            spans.iter().map(|span| positions.get(&*span.parent).copied()).collect();
        let is_orphan =
            |(span, parent): &(&Span, &Option<usize>)| !span.parent.is_empty() && parent.is_none();
        let orphans = spans.iter().zip(&parents).filter(is_orphan).count();
        let cycles = cut_cycles(&mut parents);

        let kinds: Vec<Kind> = spans.iter().map(Span::kind).collect();
        let blank = |&kind| Node { kind, within: None, wrapper: None, agent: None, caller: None };
        let mut nodes: Vec<Node> = kinds.iter().map(blank).collect();
        let (mut agents, mut known) = (Vec::new(), HashMap::new());
        for position in parents_first(&parents) {
            let (span, mut node) = (&spans[position], nodes[position]);
            if let Some(parent) = parents[position] {
                let above = nodes[parent];
                (node.agent, node.caller) = (above.agent, above.caller);
                node.within =
                    if kinds[parent] == Kind::Other { above.within } else { Some(parent) };
            }
            if let Some(name) = span.agent(node.kind) {
                let agent = *known.entry(name.clone()).or_insert_with(|| {
                    agents.push(name);
                    agents.len() - 1
                });
                if node.agent != Some(agent) {
                    (node.agent, node.caller) = (Some(agent), node.agent);
                }
            }
            // A framework and its client library may each record one call. The innermost model span is the request.
            match node.within.map(|outer| (outer, kinds[outer], node.kind)) {
                Some((outer, Kind::Model, Kind::Model)) => {
                    (nodes[outer].kind, node.wrapper) = (Kind::Other, Some(outer))
                }
                Some((outer, Kind::Tool, Kind::Tool)) if spans[outer].tool() == span.tool() => {
                    node.kind = Kind::Other
                }
                _ => {}
            }
            nodes[position] = node;
        }
        Self { spans, nodes, agents, orphans, cycles }
    }

    pub fn count(&self, kind: Kind) -> usize {
        self.nodes.iter().filter(|node| node.kind == kind).count()
    }

    /// The agents' spans that stand within no other's.
    pub fn outermost(&self) -> impl Iterator<Item = &Span> {
        let spans = self.spans.iter().zip(&self.nodes);
        let agents = spans.filter(|(_, node)| node.kind == Kind::Agent);
        agents.filter(|(_, node)| node.within.is_none()).map(|(span, _)| span)
    }

    /// A span that has lost its ancestors belongs to the trace's agent, if there is only one.
    pub fn role(&self, position: usize) -> &str {
        let only = (self.agents.len() == 1).then_some(0);
        self.nodes[position].agent.or(only).map_or("assistant", |agent| &self.agents[agent])
    }
}

/// Makes the earliest span of each cycle a root, and returns how many there were.
fn cut_cycles(parents: &mut [Option<usize>]) -> usize {
    let mut reached_from = vec![None; parents.len()];
    let mut cycles = 0;
    for start in 0..parents.len() {
        let mut next = Some(start);
        while let Some(position) = next.filter(|position| reached_from[*position].is_none()) {
            reached_from[position] = Some(start);
            next = parents[position];
        }
        if let Some(entry) = next.filter(|position| reached_from[*position] == Some(start)) {
            let around = std::iter::successors(parents[entry], |position| parents[*position]);
            let earliest = around.take_while(|position| *position != entry).fold(entry, usize::min);
            parents[earliest] = None;
            cycles += 1;
        }
    }
    cycles
}

fn parents_first(parents: &[Option<usize>]) -> Vec<usize> {
    let (mut order, mut is_listed) = (Vec::new(), vec![false; parents.len()]);
    for start in 0..parents.len() {
        let from = order.len();
        let ancestors = std::iter::successors(Some(start), |position| parents[*position]);
        order.extend(ancestors.take_while(|at| !std::mem::replace(&mut is_listed[*at], true)));
        order[from..].reverse();
    }
    order
}
