//! How a description says that one logs in.

use super::documents::Version;
use super::node::Node;
use super::operation::Place;

/// Schemes that are all needed at once. With none, no login is.
pub(crate) type Requirement<'a> = Vec<Scheme<'a>>;

/// One way to show who is asking.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Scheme<'a> {
    /// An `Authorization` header that starts with this word, such as `basic`.
    Http(&'a str),
    Key {
        name: &'a str,
        place: Place,
    },
    OAuth2(Vec<Flow<'a>>),
    /// A token from a provider that has to be asked for its URLs.
    OpenIdConnect,
    /// A client certificate, or a scheme that the description does not define.
    Other(&'a str),
}

/// One way to get an OAuth 2 token. URLs that it has no use for are empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Flow<'a> {
    pub(crate) grant: Grant,
    pub(crate) authorization_url: &'a str,
    pub(crate) token_url: &'a str,
    pub(crate) refresh_url: &'a str,
    pub(crate) scopes: Vec<&'a str>,
}

/// The grants of OAuth 2. Those that need no browser come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Grant {
    ClientCredentials,
    Password,
    AuthorizationCode,
    Implicit,
}

/// The alternatives in a `security` list.
pub(super) fn requirements<'a>(root: Node<'a>, list: Node<'a>) -> Vec<Requirement<'a>> {
    let definitions = definitions(root);
    let read = |(name, scopes): (&'a str, Node<'a>)| scheme(name, definitions.get(name), scopes);
    list.elements().map(|requirement| requirement.members().map(read).collect()).collect()
}

pub(super) fn definitions(root: Node<'_>) -> Node<'_> {
    match root.version() {
        Version::Swagger2 => root.get("securityDefinitions"),
        _ if root.get("components").followed().is_err() => root.get("components"),
        _ => root.get("components").get("securitySchemes"),
    }
}

fn scheme<'a>(name: &'a str, definition: Node<'a>, scopes: Node<'a>) -> Scheme<'a> {
    match (definition.text("type"), Place::of(definition.text("in"))) {
        ("basic", _) => Scheme::Http("basic"),
        ("http", _) if !definition.text("scheme").is_empty() => Scheme::Http(definition.text("scheme")),
        ("apiKey", Some(place @ (Place::Header | Place::Query | Place::Cookie)))
            if !definition.text("name").is_empty() =>
        {
            Scheme::Key { name: definition.text("name"), place }
        }
        ("oauth2", _) => {
            let named = definition.get("flows").members().chain([(definition.text("flow"), definition)]);
            Scheme::OAuth2(named.filter_map(|(grant, node)| flow(grant, node, scopes)).collect())
        }
        ("openIdConnect", _) => Scheme::OpenIdConnect,
        _ => Scheme::Other(name),
    }
}

fn flow<'a>(grant: &str, node: Node<'a>, scopes: Node<'a>) -> Option<Flow<'a>> {
    let grant = match grant {
        "clientCredentials" | "application" => Grant::ClientCredentials,
        "password" => Grant::Password,
        "authorizationCode" | "accessCode" => Grant::AuthorizationCode,
        "implicit" => Grant::Implicit,
        _ => return None,
    };
    Some(Flow {
        grant,
        authorization_url: node.text("authorizationUrl"),
        token_url: node.text("tokenUrl"),
        refresh_url: node.text("refreshUrl"),
        scopes: scopes.texts().collect(),
    })
}
