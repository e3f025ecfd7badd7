//! The catalogue of bruto-mcp.

use brukit_core::Error;
use brukit_core::bruto::Bruto;

use crate::catalogue::{Product, Prompt, Tool};

impl Product for Bruto {
    const NAME: &'static str = "bruto-mcp";
    const INSTRUCTIONS: &'static str = "";

    fn tools() -> Vec<Tool<Self>> {
        Vec::new()
    }

    fn prompts() -> Vec<Prompt> {
        Vec::new()
    }

    fn failure(error: &Error) -> String {
        error.to_string()
    }
}
