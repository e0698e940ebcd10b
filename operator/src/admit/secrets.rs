//! Replaces each `secretKeyRef` with a variable, if the Secret allows the server that would get it.

use std::collections::BTreeMap;

use aftermath_spec::Problem;
use aftermath_spec::sweep::{ApiKey, Model, Provider, SecretKeyRef, Telemetry};
use k8s_openapi::api::core::v1::Secret;
use kube::ResourceExt;
use url::Url;

use super::{Obstacle, Reason, Variables, hosts};

const USE_A_SECRET: &str = "put the value in a Secret and write `{secretKeyRef: {name, key}}`";

/// The Secrets of one namespace.
pub struct Vault<'a> {
    pub namespace: &'a str,
    pub secrets: &'a BTreeMap<String, Secret>,
}

impl Vault<'_> {
    pub fn bind_keys(&self, models: &mut [Model]) -> Result<Variables, Obstacle> {
        let mut variables = Variables::new();
        for (index, model) in models.iter_mut().enumerate() {
            let path = format!("spec/models/{index}/apiKey");
            match (server(model), &mut model.api_key) {
                (None, key) => *key = None,
                (Some(server), Some(key)) => variables.extend([self.bind(&path, key, &server)?]),
                (Some(_), None) if model.base_url.is_some() => {}
                (Some(_), None) => {
                    return Err(
                        Problem::new(path, "a hosted model needs a key", USE_A_SECRET).into()
                    );
                }
            }
        }
        Ok(variables)
    }

    pub fn bind_headers(&self, telemetry: &mut Telemetry) -> Result<Variables, Obstacle> {
        let Telemetry { endpoint, headers, .. } = telemetry;
        headers
            .iter_mut()
            .map(|(name, key)| self.bind(&format!("spec/telemetry/headers/{name}"), key, endpoint))
            .collect()
    }

    fn bind(
        &self,
        path: &str,
        key: &mut ApiKey,
        server: &str,
    ) -> Result<(String, SecretKeyRef), Obstacle> {
        let source = key.secret_key_ref.clone();
        let source = source
            .ok_or_else(|| Problem::new(path, "a cluster cannot read `env`", USE_A_SECRET))?;
        let server = Url::parse(server)
            .map_err(|error| Problem::new(path, error.to_string(), "mend the server's address"))?;
        self.check(&source, &server)?;
        // Running workers follow an edited Sweep. With the server in the variable's name, an edit cannot make them
        // send a key that they already hold to a new one.
        let identity = format!("{}\n{}\n{}", source.name, source.key, hosts::entry_for(&server));
        let digest = blake3::hash(identity.as_bytes()).to_hex();
        let variable = format!("SWEEP_SECRET_{}", digest[..32].to_uppercase());
        *key = ApiKey::from_env(&variable);
        Ok((variable, source))
    }

    fn check(
        &self,
        SecretKeyRef { name, key }: &SecretKeyRef,
        server: &Url,
    ) -> Result<(), Obstacle> {
        let (namespace, annotation) = (self.namespace, hosts::ANNOTATION);
        let Some(secret) = self.secrets.get(name) else {
            return Err(Obstacle::new(
                Reason::SecretMissing,
                format!("the namespace `{namespace}` has no Secret `{name}`"),
                format!(
                    "run `kubectl -n {namespace} create secret generic {name} --from-literal={key}=...`"
                ),
            ));
        };
        let allowed = secret.annotations().get(annotation);
        if !allowed.is_some_and(|list| hosts::allows(list, server)) {
            let entry = hosts::entry_for(server);
            return Err(Obstacle::new(
                Reason::SecretNotAllowed,
                format!("the Secret `{name}` may not be sent to `{entry}`"),
                match allowed {
                    Some(_) => format!("its owner can add that to its `{annotation}` annotation"),
                    None => format!(
                        "its owner can run `kubectl -n {namespace} annotate secret {name} '{annotation}={entry}'`"
                    ),
                },
            ));
        }
        if !secret.data.as_ref().is_some_and(|data| data.contains_key(key)) {
            return Err(Obstacle::new(
                Reason::SecretMissing,
                format!("the Secret `{name}` has no key `{key}`"),
                format!("`kubectl -n {namespace} describe secret {name}` lists its keys"),
            ));
        }
        Ok(())
    }
}

/// Where a model's key would go. Scripted agents call nobody.
fn server(model: &Model) -> Option<String> {
    let usual = match model.provider {
        Provider::Openai | Provider::OpenaiResponses => "https://api.openai.com",
        Provider::Anthropic => "https://api.anthropic.com",
        Provider::Reference => return None,
    };
    Some(model.base_url.as_deref().unwrap_or(usual).into())
}
