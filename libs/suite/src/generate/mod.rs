//! Draws edge scenarios from templates. Each depends only on its recipe, its seed and its number.

mod library;
mod nearby;
mod recipe;
mod rng;
#[cfg(test)]
mod tests;

use aftermath_spec::taxonomy::{Code, EdgeScenario, Request};
use aftermath_spec::{Problem, suggest};
pub use library::Library;
pub use nearby::nearby;
use recipe::Recipe;
pub use rng::Seed;

/// An endless series of scenarios that target one code. Its templates take turns.
#[derive(Clone, Debug)]
pub struct Series {
    recipes: Vec<Recipe>,
}

/// An endless mix of series. Every stretch of it keeps to the weights, to within a scenario or so of each.
pub struct Generator {
    shares: Vec<Share>,
}

struct Share {
    series: Series,
    weight: f64,
    drawn: u64,
}

impl Series {
    pub fn new(
        code: Code,
        request: &Request,
        library: &Library,
        seed: Seed,
    ) -> Result<Self, Problem> {
        let mut templates: Vec<_> =
            library.templates().filter(|template| template.failure_target == code).collect();
        let ids: Vec<&str> = templates.iter().map(|template| template.id.as_str()).collect();
        templates.retain(|template| request.template.as_ref().is_none_or(|id| *id == template.id));
        let domains = library.domains_named(request.domain.as_deref())?;
        let (mut recipes, mut refusal) = (Vec::new(), None);
        for template in templates {
            match Recipe::new(template, request, library.constraints(), &domains, seed) {
                Ok(recipe) => recipes.push(recipe),
                Err(problem) => refusal = refusal.or(Some(problem)),
            }
        }
        if recipes.is_empty() {
            let id = request.template.as_deref().unwrap_or_default();
            let message = format!("{code} has no template `{id}`");
            return Err(refusal.unwrap_or(Problem::new("template", message, suggest(id, ids))));
        }
        Ok(Self { recipes })
    }

    pub fn scenario(&self, number: u64) -> EdgeScenario {
        self.recipe(number).draw(number)
    }

    pub fn id(&self, number: u64) -> String {
        self.recipe(number).id(number)
    }

    fn recipe(&self, number: u64) -> &Recipe {
        &self.recipes[(number % self.recipes.len() as u64) as usize]
    }

    /// The first scenario of each template, with how many of the first `count` come from it.
    pub fn samples(&self, count: u32) -> impl Iterator<Item = (EdgeScenario, u32)> {
        let turns = self.recipes.len() as u32;
        (0..turns.min(count))
            .map(move |first| (self.scenario(first.into()), (count - first).div_ceil(turns)))
    }
}

impl Generator {
    pub fn new(request: &Request, library: &Library, seed: Seed) -> Result<Self, Problem> {
        request.validate()?;
        let share = |(code, weight)| {
            Ok(Share { series: Series::new(code, request, library, seed)?, weight, drawn: 0 })
        };
        Ok(Self { shares: request.weights().into_iter().map(share).collect::<Result<_, _>>()? })
    }
}

impl Iterator for Generator {
    type Item = EdgeScenario;

    fn next(&mut self) -> Option<EdgeScenario> {
        // Sainte-Laguë's rule for seats: the next goes to the code that is furthest behind its weight.
        let due = |share: &Share| (share.drawn as f64 + 0.5) / share.weight;
        let share = self.shares.iter_mut().min_by(|a, b| due(a).total_cmp(&due(b)))?;
        share.drawn += 1;
        Some(share.series.scenario(share.drawn - 1))
    }
}
