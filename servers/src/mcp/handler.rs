//! The catalogue in rmcp's terms.

use std::path::PathBuf;
use std::sync::{Arc, Weak};

use brukit_core::{Caller, Client};
use rmcp::model::{self, CallToolResult, ContentBlock, ProgressNotificationParam};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::runtime::Handle;
use tokio::sync::mpsc;

use super::admission::{Admission, Turn};
use super::roots::Roots;
use crate::catalogue::{Dispatcher, Effect, Product, Reply, Tool};

type Context = RequestContext<RoleServer>;
type Page = Option<model::PaginatedRequestParams>;

const MARKDOWN: &str = "text/markdown";
/// Progress beyond this many unsent notifications is dropped.
const PROGRESS_BACKLOG: usize = 256;

pub(super) struct Handler<P> {
    dispatcher: Arc<Dispatcher<P>>,
    admission: Admission,
    roots: Arc<Roots>,
}

impl<P> Handler<P> {
    pub(super) fn new(dispatcher: Arc<Dispatcher<P>>, admission: Admission) -> Self {
        Self { dispatcher, admission, roots: Arc::default() }
    }
}

impl<P: Product> ServerHandler for Handler<P> {
    fn get_info(&self) -> model::ServerConfig {
        let mut capabilities = model::ServerCapabilities::builder().enable_tools().enable_prompts().build();
        capabilities.resources = (!P::resources().is_empty()).then(Default::default);
        model::ServerConfig::new(capabilities)
            .with_server_info(model::Implementation::new(P::NAME, env!("CARGO_PKG_VERSION")))
            .with_instructions(self.dispatcher.instructions())
    }

    async fn list_tools(&self, _: Page, _: Context) -> Result<model::ListToolsResult, ErrorData> {
        Ok(model::ListToolsResult::with_all_items(self.dispatcher.tools().iter().map(describe).collect()))
    }

    async fn call_tool(
        &self,
        request: model::CallToolRequestParams,
        context: Context,
    ) -> Result<model::CallToolResponse, ErrorData> {
        let effect = self.dispatcher.find(&request.name).map_or(Effect::Read, |tool| tool.effect);
        let arguments = request.arguments.unwrap_or_default();
        let Some(turn) = context.ct.run_until_cancelled(self.admission.wait(effect, &arguments)).await else {
            return Err(ErrorData::internal_error("The call was cancelled before it started.", None));
        };
        let client = context.client_info().filter(|info| !info.name.is_empty()).map(|info| Client {
            name: info.name.clone(),
            version: Some(info.version.clone()).filter(|version| !version.is_empty()),
        });
        let (progress, mut updates) = mpsc::channel(PROGRESS_BACKLOG);
        let turn = Arc::new(turn);
        let caller = Arc::new(Peer {
            context: context.clone(),
            progress,
            turn: Arc::downgrade(&turn),
            roots: self.roots.clone(),
            runtime: Handle::current(),
        });
        let dispatcher = self.dispatcher.clone();
        let mut work = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            let tool = dispatcher.find(&request.name)?;
            brukit_core::Result::Ok(dispatcher.call(tool, arguments, client, caller))
        });
        let outcome = loop {
            tokio::select! {
                // Progress goes first, because none may follow the answer.
                biased;
                Some(update) = updates.recv() => drop(context.peer.notify_progress(update).await),
                outcome = &mut work => break outcome,
            }
        };
        let outcome = outcome.map_err(|_| ErrorData::internal_error("The call was cut short.", None))?;
        let outcome = outcome
            .map_err(|unknown: brukit_core::Error| ErrorData::invalid_params(unknown.to_string(), None))?;
        Ok(result(outcome).into())
    }

    async fn on_roots_list_changed(&self, _: NotificationContext<RoleServer>) {
        self.roots.forget();
    }

    async fn list_prompts(&self, _: Page, _: Context) -> Result<model::ListPromptsResult, ErrorData> {
        let prompts = P::prompts().into_iter().map(|prompt| {
            let arguments = prompt.arguments.iter().map(|argument| {
                model::PromptArgument::new(argument.name)
                    .with_description(argument.description)
                    .with_required(argument.required)
            });
            model::Prompt::new(prompt.name, Some(prompt.description), Some(arguments.collect()))
        });
        Ok(model::ListPromptsResult::with_all_items(prompts.collect()))
    }

    async fn get_prompt(
        &self,
        request: model::GetPromptRequestParams,
        _: Context,
    ) -> Result<model::GetPromptResponse, ErrorData> {
        let invalid = |message: String| ErrorData::invalid_params(message, None);
        let prompt = P::prompts().into_iter().find(|prompt| prompt.name == request.name);
        let prompt = prompt.ok_or_else(|| invalid(format!("There is no prompt {:?}.", request.name)))?;
        let given = request.arguments.unwrap_or_default();
        let lookup =
            |name: &str| given.get(name)?.as_str().filter(|text| !text.trim().is_empty()).map(str::to_owned);
        if let Some(missing) = prompt.arguments.iter().find(|it| it.required && lookup(it.name).is_none()) {
            return Err(invalid(format!("{} needs {}.", prompt.name, missing.name)));
        }
        let text = (prompt.render)(&lookup).map_err(|error| invalid(error.to_string()))?;
        let messages = vec![model::PromptMessage::new_text(model::Role::User, text)];
        Ok(model::GetPromptResult::new(messages).with_description(prompt.description).into())
    }

    async fn list_resources(&self, _: Page, _: Context) -> Result<model::ListResourcesResult, ErrorData> {
        let resources = P::resources().into_iter().map(|resource| {
            model::Resource::new(resource.uri, resource.name)
                .with_description(resource.description)
                .with_mime_type(MARKDOWN)
        });
        Ok(model::ListResourcesResult::with_all_items(resources.collect()))
    }

    async fn read_resource(
        &self,
        request: model::ReadResourceRequestParams,
        _: Context,
    ) -> Result<model::ReadResourceResponse, ErrorData> {
        let Some(resource) = P::resources().into_iter().find(|resource| resource.uri == request.uri) else {
            return Err(ErrorData::resource_not_found(
                format!("There is no resource {:?}.", request.uri),
                None,
            ));
        };
        let contents = model::ResourceContents::text(resource.text, resource.uri).with_mime_type(MARKDOWN);
        Ok(model::ReadResourceResult::new(vec![contents]).into())
    }
}

/// A tool as `tools/list` shows it. It has no output schema, because the 1.x TypeScript client
/// would hold failures to that schema as well.
pub(crate) fn describe<P: Product>(tool: &Tool<P>) -> model::Tool {
    let annotations = model::ToolAnnotations::new().open_world(tool.effect == Effect::Run);
    let annotations = match tool.effect {
        Effect::Read => annotations.read_only(true),
        Effect::Add => annotations.destructive(false),
        Effect::Delete => annotations.destructive(true),
        // A tool counts as destructive unless it says otherwise, and the list has no bytes to spare.
        Effect::Write | Effect::Run => annotations,
    };
    model::Tool::new(tool.name, tool.description, tool.listed_schema()).with_annotations(annotations)
}

fn result(outcome: Result<Reply, String>) -> CallToolResult {
    match outcome {
        Ok(Reply::Json(value)) => CallToolResult::structured(value),
        Ok(Reply::Text { text, images }) => {
            let images = images.into_iter().map(|image| ContentBlock::image(image.base64, image.mime_type));
            CallToolResult::success(std::iter::once(ContentBlock::text(text)).chain(images).collect())
        }
        Err(text) => CallToolResult::error(vec![ContentBlock::text(text)]),
    }
}

/// The client, as a use case sees it.
struct Peer {
    context: Context,
    progress: mpsc::Sender<ProgressNotificationParam>,
    /// Weak, because a use case may keep its caller after the call, and the turn must end with the call.
    turn: Weak<Turn>,
    roots: Arc<Roots>,
    runtime: Handle,
}

impl Caller for Peer {
    fn is_cancelled(&self) -> bool {
        self.context.ct.is_cancelled() || self.turn.upgrade().is_some_and(|turn| turn.is_abandoned())
    }

    fn progress(&self, done: u64, total: Option<u64>, message: &str) {
        if let Some(token) = self.context.meta.get_progress_token() {
            let mut update = ProgressNotificationParam::new(token, done as f64).with_message(message);
            update.total = total.map(|total| total as f64);
            drop(self.progress.try_send(update));
        }
    }

    fn start_waiting(&self) -> bool {
        self.turn.upgrade().is_some_and(|turn| turn.start_waiting())
    }

    fn roots(&self) -> Vec<PathBuf> {
        self.roots.get(&self.context, &self.runtime)
    }
}
