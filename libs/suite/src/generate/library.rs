//! The templates and domains to draw from: the built-in ones, hidden by a user's of the same id.

use std::collections::BTreeMap;

use aftermath_spec::taxonomy::{Constraints, Domain, Template};
use aftermath_spec::{Problem, suggest};
use include_dir::{Dir, include_dir};

use crate::{Error, Kind, Source};

static FAILURES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates/failures");
static DOMAINS: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates/domains");
const CONSTRAINTS: &str = include_str!("../../templates/constraints.yaml");

#[derive(Clone, Debug, Default)]
pub struct Library {
    templates: BTreeMap<String, (Template, Origin)>,
    domains: BTreeMap<String, (Domain, Origin)>,
    constraints: Constraints,
}

/// The user's file that it came from; `None` if it is built in.
type Origin = Option<String>;

impl Library {
    pub fn built_in() -> Result<Self, Error> {
        let constraints = Source::new("the built-in constraints", CONSTRAINTS).parse()?;
        let mut library = Self { constraints, ..Self::default() };
        for (kind, dir) in [(Kind::Template, &FAILURES), (Kind::Domain, &DOMAINS)] {
            for file in dir.files() {
                library.insert(kind, &Source::built_in(file), None)?;
            }
        }
        Ok(library)
    }

    /// Returns whether the file is a template or a domain.
    pub(crate) fn add(&mut self, source: &Source) -> Result<bool, Error> {
        // Most files are neither, and need not be parsed twice.
        let may_be = ["Template", "Domain"].iter().any(|kind| source.text.contains(kind));
        match may_be.then(|| source.kind()) {
            Some(Ok(kind @ (Kind::Template | Kind::Domain))) => {
                self.insert(kind, source, Some(source.name.clone())).map(|()| true)
            }
            _ => Ok(false),
        }
    }

    /// In the order of their ids.
    pub fn templates(&self) -> impl Iterator<Item = &Template> {
        self.templates.values().map(|(template, _)| template)
    }

    pub fn domains(&self) -> impl Iterator<Item = &Domain> {
        self.domains.values().map(|(domain, _)| domain)
    }

    /// The file and the id of each of the user's own.
    pub fn users(&self) -> impl Iterator<Item = (&str, &str)> {
        let templates = self.templates.iter().map(|(id, (_, origin))| (origin, id));
        let domains = self.domains.iter().map(|(id, (_, origin))| (origin, id));
        templates.chain(domains).filter_map(|(origin, id)| Some((origin.as_deref()?, id.as_str())))
    }

    pub(super) fn constraints(&self) -> &Constraints {
        &self.constraints
    }

    /// The one of this id, or all.
    pub(super) fn domains_named(&self, id: Option<&str>) -> Result<Vec<Domain>, Problem> {
        let Some(id) = id else { return Ok(self.domains().cloned().collect()) };
        let (domain, _) = self.domains.get(id).ok_or_else(|| {
            let remedy = suggest(id, self.domains.keys());
            Problem::new("domain", format!("there is no domain `{id}`"), remedy)
        })?;
        Ok(vec![domain.clone()])
    }

    fn insert(&mut self, kind: Kind, source: &Source, origin: Origin) -> Result<(), Error> {
        let hidden = if kind == Kind::Template {
            let template: Template = source.parse()?;
            template.validate().map_err(|problem| source.error(problem))?;
            self.templates.insert(template.id.clone(), (template, origin)).and_then(|old| old.1)
        } else {
            let domain: Domain = source.parse()?;
            domain.validate().map_err(|problem| source.error(problem))?;
            self.domains.insert(domain.id.clone(), (domain, origin)).and_then(|old| old.1)
        };
        match hidden.filter(|file| *file != source.name) {
            Some(file) => {
                let message = format!("this id is also used by {file}");
                Err(source.error(Problem::new("id", message, "give each its own id")))
            }
            None => Ok(()),
        }
    }
}
