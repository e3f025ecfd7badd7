//! A description as a whole: its servers, logins and operations.

use super::documents::{Documents, Version};
use super::node::Node;
use super::operation::Operation;
use super::routes::{Routes, outline};
use super::security::{self, Requirement};
use crate::text::json::spelled;
use crate::text::lines::clip;
use crate::{Code, Error, Result};

const MOST_OPERATIONS: usize = 5_000;
const METHODS: [&str; 9] = ["get", "put", "post", "delete", "options", "head", "patch", "trace", "query"];

/// What a description says.
pub(crate) struct Api<'a> {
    pub(crate) documents: &'a Documents,
    pub(crate) title: &'a str,
    pub(crate) docs: &'a str,
    /// Without a final slash, and with the defaults of their variables. One may be only a path.
    pub(crate) servers: Vec<String>,
    /// The ways to log in, of which one is needed where an operation does not say otherwise.
    pub(crate) security: Vec<Requirement<'a>>,
    /// In the order of the file.
    pub(crate) operations: Vec<Operation<'a>>,
    /// What should be operations and cannot be read.
    unread: Vec<Unread>,
}

/// An operation, or all those of a path, that cannot be read.
struct Unread {
    /// Empty for all the methods.
    method: String,
    path: String,
    reason: String,
}

impl<'a> Api<'a> {
    pub(crate) fn read(documents: &'a Documents) -> Result<Self> {
        let root = documents.root();
        let mut api = Self {
            documents,
            title: root.get("info").text("title"),
            docs: root.get("info").text("description"),
            servers: servers(root),
            security: security::requirements(root, root.get("security")),
            operations: Vec::new(),
            unread: Vec::new(),
        };
        if let Err(reason) = paths_of(root) {
            let hint = "Nothing was changed. Repair the description's paths.";
            return Err(Error::new(Code::ParseError, format!("/paths cannot be read: {reason}."), hint));
        }
        for (path, item) in root.get("paths").members().filter(|(path, _)| !path.starts_with("x-")) {
            api.add_path(path, item);
            if api.operations.len() > MOST_OPERATIONS {
                return Err(Error::new(
                    Code::LimitExceeded,
                    format!(
                        "The description has more than the {MOST_OPERATIONS} operations that it may have."
                    ),
                    "Nothing was changed. Split its paths over several descriptions.",
                ));
            }
        }
        Ok(api)
    }

    /// The operations under their indexes, on all the servers.
    pub(crate) fn routes(&self) -> Routes<'_> {
        let mut routes = Routes::default();
        for (number, operation) in self.operations.iter().enumerate() {
            routes.add(number, &operation.method, &operation.path);
        }
        for server in self.servers.iter().chain(self.operations.iter().filter_map(|it| it.server.as_ref())) {
            routes.add_server(server);
        }
        routes
    }

    /// What the description says of each tag.
    pub(crate) fn tag_docs(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.documents.root().get("tags").elements().map(|tag| (tag.text("name"), tag.text("description")))
    }

    /// A sentence for each operation and each reference that could not be read.
    pub(crate) fn problems(&self) -> Vec<String> {
        let unread = self.unread.iter().map(|Unread { method, path, reason }| {
            format!("{} was left out: {reason}.", clip(format!("{method} {path}").trim(), 200))
        });
        let mut problems: Vec<String> = unread.chain(self.documents.unfollowed().cloned()).collect();
        if self.documents.root().get("webhooks").exists() && self.operations.is_empty() {
            problems.push(
                "The description has only webhooks, which the API sends, so there is no request.".to_owned(),
            );
        }
        problems
    }

    /// Refuses a description that has nothing to send, unless it describes only what the API itself sends.
    pub(crate) fn require_operations(&self) -> Result<()> {
        if !self.operations.is_empty() || self.documents.root().get("webhooks").exists() {
            return Ok(());
        }
        let message = format!(
            "The file describes no operation. {}",
            self.problems().first().map_or("", String::as_str)
        );
        Err(Error::invalid(message.trim_end(), "Give an OpenAPI 3 or Swagger 2 file with paths."))
    }

    /// Whether an operation such as `GET /pets` may be among those that cannot be read.
    pub(crate) fn may_have(&self, label: &str) -> bool {
        let (method, path) = label.split_once(' ').unwrap_or_default();
        let is_it = |unread: &Unread| {
            outline(&unread.path) == outline(path) && (unread.method.is_empty() || unread.method == method)
        };
        self.unread.iter().any(is_it)
    }

    /// Whether a way to log in is behind a reference that leads nowhere.
    pub(crate) fn has_unknown_login(&self) -> bool {
        security::definitions(self.documents.root()).is_incomplete()
    }

    fn add_path(&mut self, path: &str, item: Node<'a>) {
        // Without the slash, the text would run on into the server's host name.
        let path = if path.starts_with('/') { path.to_owned() } else { format!("/{path}") };
        if let Err(reason) = object(item) {
            return self.unread.push(Unread { method: String::new(), path, reason });
        }
        let mut named: Vec<(&str, Node<'a>)> = item.members().collect();
        if item.reference().is_some() {
            let beside = METHODS.map(|method| (method, item.child(method)));
            let beside: Vec<_> = beside.into_iter().filter(|(_, node)| node.exists()).collect();
            named.retain(|(method, _)| beside.iter().all(|(own, _)| own != method));
            named.extend(beside);
        }
        named.retain(|(method, _)| METHODS.iter().any(|known| known.eq_ignore_ascii_case(method)));
        for (method, node) in named.into_iter().chain(item.get("additionalOperations").members()) {
            let (method, path) = (method.to_ascii_uppercase(), path.clone());
            match check(&method, item, node) {
                Ok(()) => {
                    self.operations.push(Operation::read(self.documents.root(), method, path, item, node))
                }
                Err(reason) => self.unread.push(Unread { method, path, reason }),
            }
        }
    }
}

fn paths_of(root: Node<'_>) -> Result<(), String> {
    if root.get("paths").exists() { object(root.get("paths")) } else { Ok(()) }
}

fn object(node: Node<'_>) -> Result<(), String> {
    match node.followed() {
        Ok(node) if node.value().is_object() => Ok(()),
        Ok(_) => Err("it is no object".to_owned()),
        Err(reason) => Err(format!("its reference was not followed, since {reason}")),
    }
}

/// Refuses an operation of which no request can be made.
fn check(method: &str, item: Node<'_>, operation: Node<'_>) -> Result<(), String> {
    object(operation)?;
    if method.is_empty() || !method.chars().all(|c| c.is_ascii_alphanumeric() || c == '-') {
        return Err("that is no HTTP method".to_owned());
    }
    for parameters in [item, operation].map(|owner| owner.get("parameters").resolved()) {
        if parameters.exists() && !parameters.value().is_array() {
            return Err("its parameters are no list".to_owned());
        }
        let mut found = parameters.elements().filter_map(|parameter| parameter.followed().ok());
        if found.any(|parameter| parameter.text("name").is_empty() || parameter.text("in").is_empty()) {
            return Err("one of its parameters lacks \"name\" or \"in\"".to_owned());
        }
    }
    Ok(())
}

/// The servers of a description, a path or an operation.
pub(super) fn servers(owner: Node<'_>) -> Vec<String> {
    if owner.version() == Version::Swagger2 {
        let path = owner.text("basePath").trim_matches('/');
        let path = if path.is_empty() { String::new() } else { format!("/{path}") };
        let scheme = owner.get("schemes").texts().next().unwrap_or("https");
        return match owner.text("host") {
            "" if path.is_empty() => Vec::new(),
            "" => vec![path],
            host => vec![format!("{scheme}://{host}{path}")],
        };
    }
    let url_of = |server: Node<'_>| {
        let mut url = server.text("url").trim().to_owned();
        for (name, variable) in server.get("variables").members() {
            let given = [variable.get("default")].into_iter().chain(variable.get("enum").elements());
            if let Some(value) = given.into_iter().find(|value| value.exists()) {
                let (place, value) = (format!("{{{name}}}"), spelled(value.value()));
                // One at a time, so that values which name each other cannot multiply.
                url = url.replacen(&place, clip(&value, 500), 1);
            }
        }
        url.trim_end_matches('/').to_owned()
    };
    owner.get("servers").elements().map(url_of).collect()
}
