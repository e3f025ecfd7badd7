//! The variables that generated requests have in the place of values that only the user knows.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::bruno::analysis::credentials::is_literal;
use crate::bruno::analysis::credentials::replace::{Credential, replace_credentials, variable_name};
use crate::bruno::analysis::variables::free_name;
use crate::openapi::Documents;

/// The names that logins use. They are not numbered, so that a login which the user has set up is found.
const OF_LOGINS: [&str; 3] = ["token", "username", "password"];

/// Gives each credential's name one variable, which stays the same from sync to sync.
pub(crate) struct Placeholders<'a> {
    /// The variable for each name so far.
    pub(crate) given: BTreeMap<String, String>,
    /// The variables that this call has made.
    pub(crate) new: Vec<Credential>,
    /// The names that the logins of this API have.
    pub(crate) of_logins: BTreeSet<String>,
    /// Whether the collection has a variable, which may hold another service's secret.
    is_taken: &'a dyn Fn(&str) -> bool,
}

impl<'a> Placeholders<'a> {
    pub(crate) fn new(given: BTreeMap<String, String>, is_taken: &'a dyn Fn(&str) -> bool) -> Self {
        Self { given, new: Vec::new(), of_logins: BTreeSet::new(), is_taken }
    }

    /// `{{variable}}` for the credential that goes by `name` at the JSON `pointer` of a model.
    pub(super) fn for_credential(&mut self, name: &str, pointer: &str) -> String {
        format!("{{{{{}}}}}", self.variable(name, pointer))
    }

    /// Replaces the credentials in a model. Words of the API and made-up stand-ins are none.
    pub(super) fn take_from(&mut self, model: &mut Value, documents: &Documents) {
        replace_credentials(model, &mut |found| match found.is_sent {
            _ if !is_literal(found.value) || documents.lists_value(found.value) => None,
            true => Some(self.variable(found.name, found.pointer)),
            // An example is not sent, but Desktop can make a request of it.
            false => Some(format!("example_{}", variable_name(found.name))),
        });
    }

    fn variable(&mut self, name: &str, pointer: &str) -> String {
        let wanted = variable_name(name);
        if let Some(known) = self.given.get(&wanted) {
            return known.clone();
        }
        let variable = free_name(&wanted, |variable| {
            let is_login = self.of_logins.contains(variable) && OF_LOGINS.contains(&wanted.as_str());
            is_login || self.given.values().any(|own| own == variable) || (self.is_taken)(variable)
        });
        self.new.push(Credential::new(&variable, name, pointer));
        self.given.insert(wanted, variable.clone());
        variable
    }
}
