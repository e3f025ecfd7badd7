//! The operation behind each request of a collection, over all its descriptions, as the request is
//! written and as it was sent.

use std::collections::HashMap;

use super::links::{Links, Listed};
use super::urls::template_of;
use crate::bruno::model::url::Url;
use crate::openapi::{Api, Routes};

/// An operation, by the index of its description and its own index in that.
pub(crate) type Number = (usize, usize);

/// What a request is to the descriptions at hand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Operation(Number),
    Unmatched,
    /// It belongs to an import of another description, or to an operation that cannot be read.
    Foreign,
}

pub(crate) struct Matcher<'a> {
    apis: &'a [Api<'a>],
    routes: Vec<Routes<'a>>,
    /// By the request's path, with the description whose import it belongs to.
    roles: HashMap<&'a str, (Role, Option<usize>)>,
    /// The operation that a request was made for, also where only its variables will make its URL fit.
    meant: HashMap<&'a str, Number>,
    /// The operations on record that cannot be read now, each with its requests.
    pub(crate) unread: Vec<(&'a str, Vec<Listed<'a>>)>,
}

impl<'a> Matcher<'a> {
    /// `links` are those of the imports, each with the index of its description. The requests that are
    /// `free` belong to no import, so any description may have their operation.
    pub(crate) fn new(apis: &'a [Api<'a>], links: Vec<(usize, Links<'a>)>, free: &[Listed<'a>]) -> Self {
        let mut matcher = Self {
            apis,
            routes: apis.iter().map(Api::routes).collect(),
            roles: HashMap::new(),
            meant: HashMap::new(),
            unread: Vec::new(),
        };
        for (api, Links { operations, removed, unmatched, .. }) in links {
            for (index, linked) in operations.iter().enumerate() {
                for Listed { path, method, url, .. } in &linked.requests {
                    // A sync also holds on to a request whose URL has come to fit no operation.
                    let (meant, template) = (&apis[api].operations[index], template_of(url));
                    let fits = meant.method.eq_ignore_ascii_case(method)
                        && matcher.routes[api].find_instead(index, method, &meant.path, &template).is_some();
                    let role = if fits { Role::Operation((api, index)) } else { Role::Unmatched };
                    matcher.roles.insert(path.as_str(), (role, Some(api)));
                    matcher.meant.insert(path.as_str(), (api, index));
                }
            }
            let (unread, removed): (Vec<_>, _) =
                removed.into_iter().partition(|(label, _)| apis[api].may_have(label));
            matcher.unread.extend(unread);
            for request in removed.into_iter().flat_map(|(_, requests)| requests).chain(unmatched) {
                matcher.roles.insert(request.path.as_str(), (Role::Unmatched, Some(api)));
            }
        }
        for request in free {
            let found = matcher.find(None, request.method, &template_of(request.url));
            matcher.meant.extend(found.map(|number| (request.path.as_str(), number)));
            matcher
                .roles
                .insert(request.path.as_str(), (found.map_or(Role::Unmatched, Role::Operation), None));
        }
        matcher
    }

    /// As its file has it.
    pub(crate) fn role(&self, request: &str) -> Role {
        self.roles.get(request).map_or(Role::Foreign, |(role, _)| *role)
    }

    /// The operation that got the request. Values and scripts can make that another than the one it is
    /// written for, and an environment can put any path before it.
    pub(crate) fn receiver(&self, request: &str, method: &str, url: &str) -> Option<Number> {
        let (&(_, owner), path) = (self.roles.get(request)?, Url::split(url).path);
        let Some(&(api, index)) = self.meant.get(request) else { return self.find(owner, method, path) };
        let meant = &self.apis[api].operations[index];
        if !meant.method.eq_ignore_ascii_case(method) {
            return self.find(owner, method, path);
        }
        self.routes[api].find_instead(index, method, &meant.path, path).map(|index| (api, index))
    }

    fn find(&self, owner: Option<usize>, method: &str, path: &str) -> Option<Number> {
        let mut allowed = self.routes.iter().enumerate().filter(|(api, _)| owner.is_none_or(|it| it == *api));
        allowed.find_map(|(api, routes)| Some((api, routes.find(method, path)?.0)))
    }
}
