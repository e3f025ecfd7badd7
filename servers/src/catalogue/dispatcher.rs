//! From a tool's name and arguments to its answer, for MCP and the command line alike.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use brukit_core::{Call, Caller, Client, Code, Error, Result, nearest};

use super::reply::bounded_text;
use super::{Effect, Object, Product, Reply, Tool};

/// A message may quote an argument, which can be of any length.
const LONGEST_MESSAGE: usize = 6_000;

/// A product with the tools that the user chose to offer.
pub(crate) struct Dispatcher<P> {
    pub(super) product: Arc<P>,
    tools: Vec<Tool<P>>,
    withheld: Vec<&'static str>,
}

/// The user's choice of tools.
pub(crate) struct Selection<'a> {
    pub(crate) read_only: bool,
    /// With none, or with `all`, every toolset.
    pub(crate) toolsets: &'a [String],
}

impl<P: Product> Dispatcher<P> {
    pub(crate) fn new(product: P, selection: &Selection<'_>) -> Result<Self> {
        let all = P::tools();
        let mut known: Vec<&str> = all.iter().map(|tool| tool.toolset).chain(["all"]).collect();
        if !P::ESSENTIAL.is_empty() {
            known.push("essential");
        }
        if let Some(unknown) = selection.toolsets.iter().find(|name| !known.contains(&name.as_str())) {
            known.sort_unstable();
            known.dedup();
            let hint = format!("Choose from: {}.", known.join(", "));
            return Err(Error::invalid(format!("There is no toolset {unknown:?}."), hint));
        }
        let is_chosen = |tool: &Tool<P>| {
            let names_it = |name: &String| match name.as_str() {
                "all" => true,
                "essential" => P::ESSENTIAL.contains(&tool.name),
                toolset => toolset == tool.toolset,
            };
            (selection.toolsets.is_empty() || selection.toolsets.iter().any(names_it))
                && (!selection.read_only || tool.effect == Effect::Read)
        };
        let (tools, withheld): (Vec<_>, Vec<_>) = all.into_iter().partition(is_chosen);
        Ok(Self {
            product: Arc::new(product.offering(&tools)),
            tools,
            withheld: withheld.iter().map(|tool| tool.name).collect(),
        })
    }

    pub(crate) fn product(&self) -> &P {
        &self.product
    }

    pub(crate) fn tools(&self) -> &[Tool<P>] {
        &self.tools
    }

    /// The lines of the product's instructions that are about offered tools.
    pub(crate) fn instructions(&self) -> String {
        let names_withheld_tool = |line: &str| {
            line.split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
                .any(|word| self.withheld.contains(&word))
        };
        P::INSTRUCTIONS.lines().filter(|line| !names_withheld_tool(line)).collect::<Vec<_>>().join("\n")
    }

    /// The offered tool of that name.
    pub(crate) fn find(&self, name: &str) -> Result<&Tool<P>> {
        self.tools.iter().find(|tool| tool.name == name).ok_or_else(|| {
            let hint = match nearest(name, self.tools.iter().map(|tool| tool.name), 3) {
                _ if self.withheld.contains(&name) => {
                    "The user switched it off with read-only mode or a choice of toolsets.".into()
                }
                near if near.is_empty() => "List the tools to see their names.".into(),
                near => format!("Did you mean {}?", near.join(" or ")),
            };
            Error::new(
                Code::NotFound,
                format!("There is no tool {:?}.", &name[..name.floor_char_boundary(100)]),
                hint,
            )
        })
    }

    /// Runs a tool to its end on this thread. A failure comes back as the text to show.
    pub(crate) fn call(
        &self,
        tool: &Tool<P>,
        mut arguments: Object,
        client: Option<Client>,
        caller: Arc<dyn Caller>,
    ) -> Result<Reply, String> {
        let conformed = tool.conform(&mut arguments);
        let call = Call { tool: tool.name, arguments, client, caller };
        let run = || catch_unwind(AssertUnwindSafe(|| (tool.handler)(self, &call)));
        let mut outcome = conformed.and_then(|()| run().unwrap_or_else(|_| Err(crashed(tool.name))));
        if tool.effect != Effect::Read {
            self.product.observe(&call, &mut outcome);
        }
        tracing::debug!(tool = tool.name, failure = ?outcome.as_ref().err().map(Error::code), "answered");
        outcome
            .map(|reply| reply.bounded(call.arguments.get("maxBytes").and_then(serde_json::Value::as_u64)))
            .map_err(|error| P::failure(&error.map_texts(|text| bounded_text(text, LONGEST_MESSAGE))))
    }
}

fn crashed(tool: &str) -> Error {
    Error::new(
        Code::Internal,
        format!("{tool} failed because of a bug in brukit."),
        "Read the file again to see its state, and please report the call that led to this.",
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalogue::Prompt;
    use crate::cli::Terminal;

    struct Fragile;

    #[derive(serde::Deserialize, schemars::JsonSchema)]
    struct Nothing {}

    impl Product for Fragile {
        const NAME: &'static str = "fragile";
        const INSTRUCTIONS: &'static str = "";

        fn tools() -> Vec<Tool<Self>> {
            vec![Tool::new("crash", Effect::Read, "all", "", |_: &Self, _, _: Nothing| -> Result<String> {
                panic!("on purpose")
            })]
        }

        fn prompts() -> Vec<Prompt> {
            Vec::new()
        }

        fn failure(error: &Error) -> String {
            error.to_string()
        }
    }

    #[test]
    fn a_panic_becomes_a_failure() {
        let dispatcher = Dispatcher::new(Fragile, &Selection { read_only: false, toolsets: &[] }).unwrap();
        let outcome =
            dispatcher.call(dispatcher.find("crash").unwrap(), Object::new(), None, Arc::new(Terminal));
        assert!(outcome.unwrap_err().starts_with("crash failed because of a bug"));
    }
}
