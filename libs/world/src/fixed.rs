//! A world whose tools give one result, whatever they are asked.

use aftermath_proto::ToolResult;
use aftermath_proto::event::Kind;
use async_trait::async_trait;

use crate::error::Error;
use crate::world::{Call, Response, World};

#[derive(Default)]
pub struct FixedWorld(pub ToolResult);

#[async_trait]
impl World for FixedWorld {
    async fn call(&mut self, _: &Call, _: Option<usize>) -> Result<Response, Error> {
        Ok(self.0.clone().into())
    }

    fn take_facts(&mut self) -> Vec<Kind> {
        Vec::new()
    }
}
