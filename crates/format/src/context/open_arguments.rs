//! The options in a tool's `schema` that are CTX's own: `allowAny`, `flexibleArg` and `blockedProperties`.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::{Problem, document};

/// `templates/placeholders.py` holds a call to them.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct OpenArguments {
    allow_any: bool,
    /// The argument that holds further ones.
    flexible_arg: Option<String>,
    blocked_properties: Vec<String>,
}

impl OpenArguments {
    /// Reads them, and leaves a schema that any client understands.
    pub fn take_from(schema: &mut Value) -> Result<Self, Problem> {
        let Some(fields) = schema.as_object_mut() else { return Ok(Self::default()) };
        let keys = ["allowAny", "flexibleArg", "blockedProperties"];
        let mut taken: Map<String, Value> = keys.into_iter().filter_map(|key| fields.shift_remove_entry(key)).collect();
        if !taken.is_empty() {
            fields.entry("type").or_insert("object".into());
        }
        taken.retain(|_, value| !value.is_null());
        document::typed(taken.into())
    }

    pub fn widen(&self, parameters: &mut Value) {
        if self.allow_any {
            parameters["additionalProperties"] = true.into();
        }
        if let Some(name) = self.flexible_arg.as_ref().filter(|name| parameters["properties"].get(name).is_none()) {
            parameters["properties"][name] =
                json!({"type": ["object", "string"], "description": "Further arguments, by name."});
        }
    }

    pub fn takes_undeclared(&self) -> bool {
        self.allow_any || self.flexible_arg.is_some()
    }
}
