//! The released Rust items, named with their exact types. The compiler does most of the checking: a
//! function that is never called here still fails the build if an item moves or changes.

#![allow(dead_code, clippy::type_complexity, reason = "these items only have to compile")]

use std::ffi::OsString;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use brukit_core::bruno::{Bruno, batch, environment, import, insight, items, run, structure};
use brukit_core::bruto::{self, Bruto};
use brukit_core::ports::process::{Child, Event, PrivateFolder, ProcessError, Processes};
use brukit_core::ports::revisions::{Checkout, Repositories};
use brukit_core::ports::secrets::{Secret, SecretStore};
use brukit_core::ports::storage::{
    Access, Contents, Entry, Fault, Kind, Limit, Lock, Metadata, Stamp, Storage, StorageError, Stream,
    TakeContents, Visit,
};
use brukit_core::ports::{Ports, audit::AuditLog, clock::Clock};
use brukit_core::registry::{self, Change, Launch, Probe, Registry, Target};
use brukit_core::{Call, Caller, Code, Error, Location, RelPath, Result};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

#[test]
fn the_error_codes_keep_their_names() {
    macro_rules! codes {
        ($($code:ident $name:literal)*) => { $(assert_eq!(json!(Code::$code), $name);)* };
    }
    codes! {
        InvalidArgument "INVALID_ARGUMENT" NotFound "NOT_FOUND" AlreadyExists "ALREADY_EXISTS"
        RevisionConflict "REVISION_CONFLICT" ConfirmationRequired "CONFIRMATION_REQUIRED"
        OptInRequired "OPT_IN_REQUIRED" PathNotAllowed "PATH_NOT_ALLOWED" ReservedName "RESERVED_NAME"
        MixedFormat "MIXED_FORMAT" ParseError "PARSE_ERROR" UnrepresentableValue "UNREPRESENTABLE_VALUE"
        LimitExceeded "LIMIT_EXCEEDED" CrossDeviceMoveUnsupported "CROSS_DEVICE_MOVE_UNSUPPORTED"
        TrashUnavailable "TRASH_UNAVAILABLE" SecretStoreUnavailable "SECRET_STORE_UNAVAILABLE"
        CliUnavailable "CLI_UNAVAILABLE" RunTimeout "RUN_TIMEOUT" RunFailed "RUN_FAILED" Refused "REFUSED"
        Busy "BUSY" PermissionDenied "PERMISSION_DENIED" IoError "IO_ERROR" Cancelled "CANCELLED"
        Internal "INTERNAL"
    }
}

/// Names the methods that serve as tools, each with its input.
macro_rules! tools {
    ($product:ident -> $result:ty: $($method:ident $input:ty,)*) => {
        $(tool::<$product, $input, $result>($product::$method);)*
    };
}

/// Names all the fields of a struct, which therefore can be built with a literal.
macro_rules! fields {
    ($($name:ident)::+ { $($field:ident: $type:ty),* $(,)? }) => {
        let _ = |$($field: $type),*| $($name)::+ { $($field),* };
    };
}

fn tool<P: Send + Sync, I: DeserializeOwned + JsonSchema + Send, R>(_: fn(&P, &Call, I) -> Result<R>) {}
fn future<T>(_: impl Future<Output = Result<T>> + Send) {}
fn plain<T: Clone + Debug + Send + Sync>() {}
fn key<T: Clone + Debug + Display + Ord + Hash + serde::Serialize + DeserializeOwned>() {}
fn any<T>() -> T {
    unreachable!("nothing here is called")
}

fn bruno_tools(bruno: &Arc<Bruno>, call: &Call) {
    tools! { Bruno -> Value:
        list_workspaces structure::ListWorkspaces, list_collections structure::ListCollections,
        list_items structure::ListItems, create_collection structure::CreateCollection,
        move_collection structure::MoveCollection, delete_collection structure::DeleteCollection,
        register_collection structure::ChangeRegistration, unregister_collection structure::ChangeRegistration,
        move_folder structure::MoveFolder, move_request structure::MoveRequest,
        delete_folder structure::DeleteItem, delete_request structure::DeleteItem,
        get_collection items::GetCollection, update_collection items::UpdateCollection,
        get_folder items::GetFolder, create_folder items::CreateFolder, update_folder items::UpdateFolder,
        get_request items::GetRequest, create_request items::CreateRequest, update_request items::UpdateRequest,
        list_environments environment::ListEnvironments, get_environment environment::GetEnvironment,
        create_environment environment::CreateEnvironment, update_environment environment::UpdateEnvironment,
        move_environment environment::MoveEnvironment, delete_environment environment::DeleteEnvironment,
        set_variables environment::SetVariables, delete_variables environment::DeleteVariables,
        set_secret environment::SetSecret, rename_secret environment::RenameSecret,
        delete_secret environment::DeleteSecret, search_requests insight::SearchRequests,
        check_collection insight::CheckCollection, rename_variable insight::RenameVariable, get_run run::GetRun,
    }
    future::<Value>(bruno.run_request(call, any::<run::RunRequest>()));
    future::<Value>(bruno.run_folder(call, any::<run::RunFolder>()));
    future::<Value>(bruno.run_collection(call, any::<run::RunCollection>()));
    future::<Value>(Bruno::import_requests(bruno, call, any::<import::ImportRequests>()));
    future::<String>(Bruno::ask_cli_version(bruno, any::<&dyn Caller>()));
    let conform: &batch::Conform<'_> = &|_: &str, _: &mut Map<String, Value>| Ok(());
    let _: Result<Value> = Bruno::apply_changes(bruno, call, any::<batch::ApplyChanges>(), conform);
}

fn bruno_beside_its_tools() {
    use environment::{Scope, SecretOrigin, SecretState};
    use insight::{Problem, Report, Severity};
    use structure::{CollectionReport, RootReport, Status, Survey, WorkspaceReport};
    let _: fn(&Bruno, &Call, Result<&Value, &Error>) -> Result<()> = Bruno::audit;
    let _: fn(&Bruno) -> Result<run::Cli> = Bruno::cli_status;
    let _: fn(&Bruno) -> Survey = Bruno::survey_workspaces;
    let _: fn(&Bruno, &Path, Option<&str>, &[String]) -> Result<Report> = Bruno::check_path;
    let _: fn(&Bruno, &Scope, Option<&str>) -> Result<(Vec<SecretState>, Vec<String>)> = Bruno::list_secrets;
    let _: fn(&Bruno, &Scope, &str, &str) -> Result<(String, bool)> = Bruno::declares_secret;
    let _: fn(&Bruno, &Scope, &str, &str) -> Result<bool> = Bruno::forget_secret;
    let _: fn(&Bruno, &Scope, Option<&str>, &SecretOrigin) -> Result<Vec<SecretState>> = Bruno::adopt_secrets;
    let _: (fn(&Report, Severity) -> usize, fn(&Report) -> Value) = (Report::count, Report::counts);
    let _: Result<Scope, _> =
        serde_json::from_value(json!([any::<SecretState>(), any::<Problem>(), any::<Status>()]));
    fields!(run::Cli { path: PathBuf, version: Option<String>, node: Option<PathBuf> });
    fields!(SecretState { environment: String, name: String, present: bool });
    fields!(SecretOrigin { folder: Option<PathBuf>, environment: Option<String> });
    fields!(Report { root: PathBuf, files: usize, problems: Vec<Problem>, warnings: Vec<String> });
    fields!(Problem { code: &'static str, severity: Severity, relative_path: RelPath, line: usize, message: String });
    fields!(Survey { workspaces: Vec<WorkspaceReport>, roots: Vec<RootReport>, has_default_roots: bool, problem: Option<Error> });
    fields!(RootReport { path: PathBuf, problem: Option<Error> });
    fields!(CollectionReport { path: PathBuf, name: String, format: Option<&'static str>, status: Status, problem: Option<Error> });
    fields!(WorkspaceReport { path: PathBuf, name: Option<String>, revision: Option<String>, status: Status,
        problem: Option<Error>, collections: Vec<CollectionReport> });
    let (Severity::Error | Severity::Warning | Severity::Info) = any();
    let (Status::Ok
    | Status::Missing
    | Status::NotCloned
    | Status::Invalid
    | Status::Unreadable
    | Status::NotAllowed) = any();
    plain::<(run::Cli, Scope, SecretState, SecretOrigin, Survey, Severity, brukit_core::bruno::Settings)>();
}

fn bruto_tools() {
    tools! { Bruto -> String:
        list_notes bruto::ListNotes, search_notes bruto::SearchNotes, get_context bruto::GetContext,
        get_history bruto::GetHistory, claim_note bruto::ClaimNote, set_status bruto::SetStatus,
        set_environment bruto::SetEnvironment, answer_note bruto::AnswerNote, create_note bruto::CreateNote,
        create_notes bruto::CreateNotes, connect_notes bruto::ConnectNotes,
    }
    tools! { Bruto -> bruto::Illustrated: get_note bruto::GetNote, }
    let _: fn(Ports, bruto::Settings) -> Bruto = Bruto::new;
    let _: fn(&Bruto) -> Result<bruto::Survey> = Bruto::survey;
    let _: fn(&Bruto, &Call, &Error) -> Result<()> = Bruto::log_refusal;
    fields!(bruto::Illustrated { text: String, images: Vec<bruto::Image> });
    fields!(bruto::Image { mime_type: &'static str, data: String });
    fields!(bruto::Survey { start: PathBuf, board: Option<PathBuf>, reason: String, work_folder: PathBuf, notes: Result<usize> });
    fields!(bruto::Settings { project: Option<PathBuf>, working_folder: PathBuf, worktree_board: bool,
        agent: Option<String>, board_limit: Limit, state_folder: PathBuf });
}

fn client_registry(it: &Registry, target: &Target) {
    use registry::{Client, Edit, Folders, Installation, Listed, State, Variable};
    let _: fn(Ports, Arc<dyn Processes>, PathBuf, Vec<(OsString, OsString)>) -> Registry = Registry::new;
    let _: fn(&Registry, &Target) -> Result<Vec<Listed>> = Registry::list;
    let _: fn(&Registry, &Target, &str, &Edit, bool) -> Result<Change> = Registry::edit;
    let _: fn(&Registry, &Target, &str, bool, bool) -> Result<Change> = Registry::switch;
    let _: fn(&Registry, &Target, &str, bool) -> Result<Change> = Registry::remove;
    future::<Change>(it.add(target, "", any::<&Launch>(), true));
    future::<Change>(it.install(target, "", any::<&Installation>(), true));
    future::<Option<Probe>>(it.test(target, "", true));
    let _: (fn(&str) -> Result<()>, &[(&str, Client)]) = (Variable::check_name, Client::NAMED);
    let _: (fn(Client) -> bool, fn(Client, &Folders) -> Result<Target>) = (Client::is_edited, Client::target);
    let _: fn(Client, &str, &Launch, &[&str]) -> Result<String> = Client::instructions;
    let _: (fn(PathBuf) -> Target, fn(&Target) -> &Path) = (Target::file, Target::path);
    let _: (fn(&Target) -> bool, fn(&Target) -> &'static str) = (Target::parks, Target::next_step);
    fields!(Change { diff: String, probe: Option<Probe> });
    fields!(Edit { command: Vec<String>, variables: Vec<Variable>, unset: Vec<String> });
    fields!(Folders { home: PathBuf, config: PathBuf, project: PathBuf });
    fields!(Launch { command: Vec<String>, variables: Vec<Variable> });
    fields!(Variable { name: String, value: Secret });
    fields!(Installation { launch: Launch, guessed: Vec<&'static str>, replace: bool });
    let Probe { server, tools, .. } = any();
    let _: (String, Vec<String>) = (server, tools);
    let Listed { name, state, command, args, env, reason, .. } = any();
    let _: (String, State, [Option<String>; 2], [Vec<String>; 2]) =
        (name, state, [command, reason], [args, env]);
    let _ = [State::Enabled, State::Disabled, State::Remote, State::Invalid];
    use Client::{Brainwrite, ClaudeCode, ClaudeDesktop, Codex, Cursor, Gemini, VsCode, Windsurf};
    let _ = [Brainwrite, ClaudeCode, ClaudeDesktop, Codex, Cursor, Gemini, VsCode, Windsurf];
}

fn errors_and_paths(error: Error, path: RelPath, at: Location) {
    let _: [Error; 2] = [Error::new(Code::Busy, "", String::new()), Error::invalid("", "")];
    let _: (Code, &str, &str, Value) = (error.code(), error.message(), error.hint(), error.to_json());
    let _: Box<dyn std::error::Error + Send + Sync> = Box::new(error.map_texts(|text: String| text));
    let _: [Error; 3] = [
        any::<StorageError>().into(),
        any::<ProcessError>().into(),
        any::<brukit_core::ports::secrets::SecretError>().into(),
    ];
    let _: (Result<RelPath>, Option<RelPath>) =
        (RelPath::parse(""), RelPath::between(Path::new(""), Path::new("")));
    let _: (&str, bool, RelPath, Option<RelPath>) =
        (path.as_str(), path.is_root(), path.join(&path), path.parent());
    let _: (&str, Option<&str>, RelPath) = (path.name(), path.parts().next_back(), RelPath::default());
    let _: (Location, &Path, &RelPath) = (Location::trusted(PathBuf::new()), at.root(), at.path());
    let _: (Location, Option<Location>, PathBuf) = (at.join(""), at.parent(), at.absolute());
    let _: (PathBuf, Vec<&str>) =
        (brukit_core::without_dots(Path::new("")), brukit_core::nearest("", [""], 1));
    let _: (&str, Stamp, Stamp) =
        (Secret::new(String::new()).expose(), Stamp::UNSETTLED, Stamp::settled([0; 4]));
    let _: (StorageError, Limit) = (Fault::NotFound.at(&at), Limit::NONE);
    key::<RelPath>();
    key::<Location>();
    plain::<(Error, Code, Secret, Contents, Entry, Fault, Limit, Event, Checkout, brukit_core::Client)>();
}

fn port_data() {
    fields!(Ports { storage: Arc<dyn Storage>, audit: Arc<dyn AuditLog>, repositories: Arc<dyn Repositories>, clock: Arc<dyn Clock> });
    fields!(Checkout { top: PathBuf, main: Option<PathBuf> });
    fields!(Contents { bytes: Vec<u8>, stamp: Stamp });
    fields!(Metadata { kind: Kind, len: u64, stamp: Stamp });
    fields!(Entry { path: RelPath, metadata: Metadata, fault: Option<Fault> });
    fields!(StorageError { path: PathBuf, fault: Fault });
    fields!(ProcessError { program: PathBuf, reason: String });
    let (Kind::File | Kind::Folder | Kind::Link | Kind::Special) = any();
    let (Visit::Skip | Visit::List | Visit::Enter) = any();
    let (Access::Default | Access::Private | Access::Like(_)) = any();
    let (Event::Output(_) | Event::Diagnostics(_) | Event::Exited { code: _ }) = any();
    use Fault::*;
    let (NotFound
    | AlreadyExists
    | Escapes
    | LinkLoop
    | NotAFile
    | NotAFolder
    | TooLarge { limit: _ }
    | PermissionDenied
    | ReadOnly
    | Full
    | CrossDevice
    | Locked
    | Trash { reason: _ }
    | Other { reason: _ }) = any();
}

fn adapters_and_configuration() {
    use brukit_config::{
        BrunoConfig, BrutoConfig, Config, ConfigError, Flag, Invocation, Provenance, Server,
    };
    let _: (Ports, Result<String, String>) = (brukit_adapters::ports(), brukit_adapters::trash_status());
    let _: Arc<dyn SecretStore> = Arc::new(brukit_adapters::Keychain::default());
    let _: [fn() -> ExitCode; 2] = [brukit::bruno_main, brukit::bruto_main];
    let _: fn(Server, &Invocation) -> Result<Config, ConfigError> = brukit_config::load;
    fields!(Provenance { key: &'static str, value: Value, source: String });
    fields!(Flag { name: &'static str, key: &'static str, value: Value, adds: bool });
    let Config {
        state_dir: _,
        data_dir: _,
        log_level: _,
        bruto,
        bruno,
        file: _,
        provenance: _,
        flags: _,
        warnings: _,
        ..
    } = any();
    let BrutoConfig {
        read_only: _,
        toolsets: _,
        project: _,
        worktree_board: _,
        agent: _,
        board_limit_bytes: _,
        ..
    } = bruto;
    let BrunoConfig {
        read_only: _,
        toolsets: _,
        workspace_paths: _,
        allowed_roots: _,
        desktop_dir: _,
        source_file_limit_bytes: _,
        collection_snapshot_limit_bytes: _,
        collection_snapshot_file_limit: _,
        cli_path: _,
        node_path: _,
        run_timeout_ms: _,
        run_output_limit_bytes: _,
        run_report_limit_bytes: _,
        run_concurrency: _,
        run_pass_env: _,
        allow_developer_sandbox: _,
        allow_insecure_tls: _,
        warm_cli: _,
        warm_cli_idle_ms: _,
        ..
    } = bruno;
}

/// Implements each port with the released methods alone, so a new method needs a default body.
struct Outside;

macro_rules! implement {
    ($port:ident: $(fn $method:ident($($argument:ty),*) -> $result:ty;)*) => {
        impl $port for Outside {
            $(fn $method(&self, $(_: $argument),*) -> $result { any() })*
        }
    };
}

type Stored<T> = Result<T, StorageError>;

implement! { Storage:
    fn canonicalize(&Path) -> Stored<PathBuf>;
    fn metadata(&Location) -> Stored<Option<Metadata>>;
    fn read(&Location, Limit) -> Stored<Option<Contents>>;
    fn read_many(&Location, &[&RelPath], Limit, &TakeContents<'_>) -> ();
    fn open(&Location) -> Stored<Option<Box<dyn Stream>>>;
    fn scan(&Location, Limit, &dyn Fn(&RelPath, Kind) -> Visit) -> Stored<Vec<Entry>>;
    fn lock(&Location) -> Stored<Lock>;
    fn create_file(&Location, &[u8], Access<'_>) -> Stored<()>;
    fn create_folder(&Location, Access<'_>) -> Stored<()>;
    fn replace(&Location, &Location) -> Stored<()>;
    fn rename(&Location, &Location) -> Stored<()>;
    fn sync_folder(&Location) -> Stored<()>;
    fn remove(&Location) -> Stored<()>;
    fn trash(&Location) -> Stored<()>;
}
implement! { AuditLog: fn append(&Location, &Value) -> Stored<()>; }
implement! { Repositories: fn checkout(&Path) -> Option<Checkout>; fn commit(&Path) -> Option<String>; }
implement! { Clock:
    fn now() -> jiff::Timestamp;
    fn elapsed() -> Duration;
    fn pause(Duration) -> ();
    fn new_id() -> String;
}
implement! { PrivateFolder:
    fn location() -> &Location;
    fn write(&RelPath, &mut dyn Read) -> Stored<()>;
    fn link(&RelPath, &Path) -> Stored<()>;
}

#[async_trait::async_trait]
impl Child for Outside {
    async fn send(&mut self, _: &[u8]) -> Result<(), ProcessError> {
        any()
    }

    async fn next(&mut self, _: Duration) -> Option<Event> {
        any()
    }

    async fn stop(&mut self) {}
}
