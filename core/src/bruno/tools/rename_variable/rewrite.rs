//! Renaming a variable in the model of one file.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::bruno::analysis::variables::{Action, Field, Mention, Role, fields};
use crate::text::lines::replace_ranges;

/// What to rename.
pub(super) struct Renaming<'a> {
    pub(super) name: &'a str,
    pub(super) new_name: &'a str,
    /// Other variables such as `name.id`, which are not a path into this one.
    pub(super) longer_names: BTreeSet<String>,
}

/// A model with the variable renamed.
pub(super) struct Rewritten {
    pub(super) model: Value,
    /// How many mentions changed.
    pub(super) count: usize,
    pub(super) doubts: Vec<Doubt>,
}

/// A place that may concern the variable, and was left as it is.
#[derive(Debug)]
pub(super) struct Doubt {
    pub(super) pointer: String,
    /// Its offset in the text at `pointer`, after the renaming.
    pub(super) offset: usize,
    pub(super) reason: &'static str,
}

impl Renaming<'_> {
    pub(super) fn rewrite(&self, before: &Value) -> Rewritten {
        let (mut model, mut count) = (before.clone(), 0);
        for field in fields(before).iter().filter(|field| field.text.contains(self.name) && !is_label(field))
        {
            let (text, mentions) = self.renamed(field);
            count += mentions;
            if let Some(slot) = model.pointer_mut(&field.pointer) {
                *slot = text.into();
            }
        }
        let doubts = fields(&model).iter().flat_map(|field| self.doubts(field)).collect();
        Rewritten { model, count, doubts }
    }

    /// A file's text with the variable renamed between all double braces.
    pub(super) fn respell(&self, text: &str) -> String {
        self.renamed(&Field::alone(text, Role::Template)).0
    }

    /// The text of `field` with the new name, and how often that is.
    fn renamed(&self, field: &Field<'_>) -> (String, usize) {
        let starts: Vec<usize> =
            field.mentions().iter().filter_map(|mention| self.sure_start(mention)).collect();
        let names = starts.iter().map(|&start| start..start + self.name.len());
        (replace_ranges(field.text, names.map(|name| (name, self.new_name))), starts.len())
    }

    /// Where the name starts, if a mention is certainly of this variable.
    pub(super) fn sure_start(&self, mention: &Mention<'_>) -> Option<usize> {
        let is_sure = mention.action != Action::MayEvaluate && !self.longer_names.contains(mention.name);
        if is_sure { mention.start_of(self.name) } else { None }
    }

    fn doubts(&self, field: &Field<'_>) -> Vec<Doubt> {
        let doubt = |offset, reason| Doubt { pointer: field.pointer.clone(), offset, reason };
        let mut doubts: Vec<_> = field
            .computed_access()
            .iter()
            .map(|access| {
                doubt(access.start, "This code reaches variables without spelling out their names.")
            })
            .collect();
        if !field.text.contains(self.name) {
            return doubts;
        }
        let mentions = field.mentions();
        let evaluated = mentions.iter().filter(|m| m.action == Action::MayEvaluate && m.name == self.name);
        doubts.extend(
            evaluated.map(|m| doubt(m.start, "This identifier in an expression may be the variable.")),
        );
        if matches!(field.role, Role::Script | Role::Expression) {
            let quotes = ['"', '\'', '`'];
            let quoted = field.text.match_indices(self.name).map(|(start, _)| start).filter(|&start| {
                let is_known = mentions.binary_search_by_key(&start, |mention| mention.start).is_ok();
                !is_known
                    && field.text[..start].ends_with(quotes)
                    && field.text[start + self.name.len()..].starts_with(quotes)
            });
            doubts.extend(quoted.map(|start| doubt(start, "This string in a script is the old name.")));
        }
        doubts
    }
}

/// Scripts and runs find requests by name and tag, so those stay even if they hold braces.
fn is_label(field: &Field<'_>) -> bool {
    ["/name", "/tags", "/meta"].iter().any(|label| field.pointer.starts_with(label))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn rename(model: &Value) -> Rewritten {
        Renaming { name: "user", new_name: "account", longer_names: ["user.flat".to_owned()].into() }
            .rewrite(model)
    }

    #[test]
    fn only_the_variable_changes() {
        let request = |n: &str| {
            json!({"name": "{{user}}", "request": {
                "url": format!("/user/{{{{{n}}}}}/{{{{{n}.id}}}}/{{{{$secrets.{n}.a}}}}/{{{{user.flat}}}}/{{{{userId}}}}"),
                "headers": [{"name": "user", "value": "{{process.env.user}} {{my.user}}"}],
                "vars": {"req": [{"name": n, "value": "user"}], "res": [{"name": n, "value": "res.body.user"}]},
                "tests": format!("const user = bru.getVar('{n}'); bru.setEnvVar( \"{n}\", user); bru.getProcessEnv('user')"),
            }})
        };
        let rewritten = rename(&request("user"));
        assert_eq!(rewritten.model, request("account"));
        assert_eq!((rewritten.count, rewritten.doubts.len()), (7, 0));
    }

    #[test]
    fn what_may_be_a_use_is_listed_and_left() {
        let model = json!({"request": {
            "tests": "const key = 'user'; bru.getVar(key)",
            "assertions": [{"name": "res.body.user", "value": "eq ${user}"}],
        }});
        let rewritten = rename(&model);
        assert_eq!(rewritten.model, model);
        assert_eq!(Vec::from_iter(rewritten.doubts.iter().map(|doubt| doubt.offset)), [24, 13, 5]);
    }
}
