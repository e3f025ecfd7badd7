//! A tool is one entry in a catalogue. MCP, `call`, `--read-only`, `--toolsets` and the reference
//! documentation all derive from that entry.

mod arguments;
mod dispatcher;
pub(crate) mod reference;
mod reply;
pub(crate) mod schema;

use std::borrow::Borrow;
use std::sync::{Arc, OnceLock};

use brukit_core::{Call, Error, Result};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

pub(crate) use dispatcher::{Dispatcher, Selection};
pub(crate) use reply::{Image, Reply, json_failure};

pub(crate) type Object = Map<String, Value>;

/// What one server offers.
pub(crate) trait Product: Send + Sync + Sized + 'static {
    /// The name of the binary.
    const NAME: &'static str;
    /// The workflow in a few lines, for a model. A line that names a withheld tool is left out.
    const INSTRUCTIONS: &'static str;
    /// The tools of the toolset `essential`, which cuts across the others.
    const ESSENTIAL: &'static [&'static str] = &[];
    /// Arguments that models pass on every call, and that a tool without them ignores.
    const HABITUAL_ARGUMENTS: &'static [&'static str] = &[];

    fn tools() -> Vec<Tool<Self>>;

    /// Learns which of its tools the user chose.
    fn offering(self, _tools: &[Tool<Self>]) -> Self {
        self
    }

    fn prompts() -> Vec<Prompt>;

    fn resources() -> Vec<Resource> {
        Vec::new()
    }

    /// The text of a failed call.
    fn failure(error: &Error) -> String;

    /// Sees the outcome of each call that is not a read, also if its arguments were refused.
    fn observe(&self, _call: &Call, _outcome: &mut Result<Reply>) {}

    /// Ends whatever outlives a call. It runs once, just before the process exits.
    fn shutdown(&self) {}
}

/// One tool of the product `P`.
pub(crate) struct Tool<P> {
    pub(crate) name: &'static str,
    pub(crate) effect: Effect,
    /// The group by which `--toolsets` selects it.
    pub(crate) toolset: &'static str,
    pub(crate) description: &'static str,
    make_schema: fn() -> Object,
    schema: OnceLock<Object>,
    handler: Box<Handler<P>>,
}

type Handler<P> = dyn Fn(&Dispatcher<P>, &Call) -> Result<Reply> + Send + Sync;

/// What calling a tool can do, which decides its annotations and whether `--read-only` keeps it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    Read,
    /// Writes, and leaves all that was there as it is.
    Add,
    Write,
    Delete,
    /// Sends requests to other machines.
    Run,
}

impl<P: Product> Tool<P> {
    /// A tool whose schema comes from the handler's input type. The handler runs on a thread of its
    /// own, and may block or use `Handle::current().block_on`. It takes the product as `&P`, or as
    /// `&Arc<P>` if its work outlives the call.
    pub(crate) fn new<Receiver, Input, Output>(
        name: &'static str,
        effect: Effect,
        toolset: &'static str,
        description: &'static str,
        handler: fn(&Receiver, &Call, Input) -> Result<Output>,
    ) -> Self
    where
        Receiver: 'static,
        Arc<P>: Borrow<Receiver>,
        Input: DeserializeOwned + JsonSchema + 'static,
        Output: Into<Reply> + 'static,
    {
        Self::composite(name, effect, toolset, description, move |dispatcher, call, input| {
            handler(dispatcher.product.borrow(), call, input)
        })
    }

    /// A tool that does the work of other tools, and so has to know which of them are offered.
    pub(crate) fn composite<Input, Output>(
        name: &'static str,
        effect: Effect,
        toolset: &'static str,
        description: &'static str,
        handler: impl Fn(&Dispatcher<P>, &Call, Input) -> Result<Output> + Send + Sync + 'static,
    ) -> Self
    where
        Input: DeserializeOwned + JsonSchema + 'static,
        Output: Into<Reply> + 'static,
    {
        let handler = move |dispatcher: &Dispatcher<P>, call: &Call| {
            Ok(handler(dispatcher, call, arguments::typed(&call.arguments)?)?.into())
        };
        let make_schema = schema::of::<Input>;
        Self {
            name,
            effect,
            toolset,
            description,
            make_schema,
            schema: OnceLock::new(),
            handler: Box::new(handler),
        }
    }

    pub(crate) fn schema(&self) -> &Object {
        self.schema.get_or_init(self.make_schema)
    }

    /// The schema for `tools/list`. It is not kept, since most tools are listed once and never called.
    pub(crate) fn listed_schema(&self) -> Object {
        schema::listed((self.make_schema)())
    }

    /// Checks `arguments` against the schema and puts right what clients commonly get wrong.
    pub(crate) fn conform(&self, arguments: &mut Object) -> Result<()> {
        let is_own = |name: &str| self.schema()["properties"].get(name).is_some();
        arguments.retain(|name, _| !P::HABITUAL_ARGUMENTS.contains(&name.as_str()) || is_own(name));
        arguments::conform(self.name, self.schema(), arguments)
    }
}

/// A message that a user can pick in their client.
pub(crate) struct Prompt {
    pub(crate) name: &'static str,
    pub(crate) description: &'static str,
    pub(crate) arguments: &'static [PromptArgument],
    pub(crate) render: fn(&Lookup<'_>) -> Result<String>,
}

/// Gives a prompt's arguments by name. The required ones are there.
type Lookup<'a> = dyn Fn(&str) -> Option<String> + 'a;

pub(crate) struct PromptArgument {
    pub(crate) name: &'static str,
    pub(crate) description: &'static str,
    pub(crate) required: bool,
}

/// A fixed Markdown page that a model can read.
pub(crate) struct Resource {
    pub(crate) uri: &'static str,
    pub(crate) name: &'static str,
    pub(crate) description: &'static str,
    pub(crate) text: &'static str,
}
